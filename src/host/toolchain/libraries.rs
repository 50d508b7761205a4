//! Noticing an edit to a library that a program uses from outside its own folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::table::Language;
use crate::host::sandbox::file_stamp;
use crate::util::{Digest, files};

/// Compilers search it unasked, and people install libraries there by hand.
const LOCAL_HEADERS: &str = "/usr/local/include";
const MOST_FILES: usize = 200_000;

/// Covers the files under every path that the language exposes, or names in its flags or variables.
pub fn of_language(language: &Language, exposed: Vec<PathBuf>) -> Digest {
    let variables = language.env.iter().filter(|(name, _)| *name != "PATH");
    let words = language.flags.words().iter().chain(variables.map(|(_, value)| value));
    let parts = words.flat_map(|word| word.split([':', '=', ',']));
    let named = parts.filter_map(|part| Some(PathBuf::from(&part[part.find('/')?..])));
    stamp(named.chain(exposed).collect())
}

/// Covers the locally installed libraries whose headers these texts include.
pub fn included_by<'t>(texts: impl Iterator<Item = &'t [u8]>) -> Digest {
    included_from(Path::new(LOCAL_HEADERS), texts)
}

fn included_from<'t>(folder: &Path, texts: impl Iterator<Item = &'t [u8]>) -> Digest {
    let library = |line: &'t [u8]| {
        let rest = line.trim_ascii().strip_prefix(b"#")?.trim_ascii().strip_prefix(b"include")?;
        let name = rest.trim_ascii().get(1..)?.split(|byte| b"/>\"".contains(byte)).next()?;
        str::from_utf8(name).ok().filter(|name| !name.is_empty() && !name.starts_with('.'))
    };
    let names = texts.flat_map(|text| text.split(|&byte| byte == b'\n')).filter_map(library);
    stamp(names.map(|name| folder.join(name)).collect())
}

fn stamp(roots: BTreeSet<PathBuf>) -> Digest {
    let under = |root: &PathBuf| {
        let found = files::walk(root, |path| path.ends_with(".git"), |_| true).flatten();
        Vec::from_iter(found.map(|found| found.path).take(MOST_FILES + 1).chain([root.clone()]))
    };
    let paths = Vec::from_iter(roots.iter().filter(|root| root.exists()).flat_map(under));
    if paths.len() > MOST_FILES {
        // Too many to look at, so nothing is taken from the cache.
        return Digest(rand::random());
    }
    let files = paths.iter().filter(|path| path.is_file());
    Digest::of_value(&Vec::from_iter(files.map(|path| (path.as_os_str(), file_stamp(path)))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_edit_to_an_included_library_counts() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name, text: &str| files::replace(&folder.path().join(name), text.as_bytes());
        let now = || included_from(folder.path(), [&b" # include <acl/all>\n"[..]].into_iter());
        write("acl/deep/math.hpp", "1").unwrap();
        let before = now();
        write("other/a.h", "1").unwrap();
        assert_eq!(now(), before);
        write("acl/deep/math.hpp", "22").unwrap();
        assert_ne!(now(), before);
    }
}
