//! What a package says about its programs that their file names do not.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::host::sandbox::File;

/// The language of a folder with a `build` or a `run` script.
pub const SCRIPT: &str = "script";
/// Stands for every language that has no included files of its own.
pub const ANY_LANGUAGE: &str = "";

/// A file's name within its program, and where it is.
pub type Part = (String, PathBuf);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Submission,
    Helper,
}

#[derive(Debug, Default)]
pub struct BuildSettings {
    /// The values of `{{name}}`.
    pub constants: BTreeMap<String, String>,
    /// Added to every submission, by language.
    pub included: BTreeMap<String, Vec<Part>>,
    pub graders: Option<Graders>,
    /// Searched for headers after a source's own folder.
    pub header_folder: Option<PathBuf>,
    pub tree: Option<SourceTree>,
    /// Whether the package's own judge runs Python submissions with PyPy.
    pub prefers_pypy: bool,

    programs: BTreeMap<PathBuf, ProgramSettings>,
}

/// The contestant writes a function, and one of these has the `main` that calls it.
#[derive(Clone, Debug)]
pub struct Graders {
    /// What a grader calls the solution's file, without its ending.
    pub module: String,
    /// One for each language.
    pub sources: Vec<PathBuf>,
    pub headers: Vec<PathBuf>,
}

/// A folder whose programs include each other's headers, also by paths with `..`.
#[derive(Debug)]
pub struct SourceTree {
    pub root: PathBuf,
    /// They count as files in `root`.
    pub made_headers: Vec<File>,
}

impl SourceTree {
    /// A source's path from the root, if it is under that.
    pub fn name_of(&self, source: &Path) -> Option<String> {
        let root = real(crate::util::files::or_here(&self.root));
        Some(real(source).strip_prefix(root).ok()?.to_str()?.to_owned())
    }
}

#[derive(Clone, Debug, Default)]
pub struct ProgramSettings {
    pub language: Option<String>,
    pub prefers_pypy: bool,
    /// The file, or the Java class, to start from.
    pub entry: Option<String>,
    /// After the language's own.
    pub flags: Vec<String>,
    /// A source with the `main` that calls this program. The headers beside it can be included.
    pub grader: Option<PathBuf>,
    pub has_broken_link: bool,
    /// Whether constants are filled in. They are not in a contestant's program.
    pub has_constants: bool,
    /// Every file of a program that has several.
    pub parts: Vec<Part>,
}

impl BuildSettings {
    pub fn of_program(&self, program: &Path) -> Option<&ProgramSettings> {
        if self.programs.is_empty() { None } else { self.programs.get(&real(program)) }
    }

    pub fn of_program_mut(&mut self, program: &Path) -> &mut ProgramSettings {
        self.programs.entry(real(program)).or_default()
    }

    pub fn included_in(&self, language: &str) -> &[Part] {
        let language = if language == "pypy" { "python" } else { language };
        self.included.get(language).or(self.included.get(ANY_LANGUAGE)).map_or(&[], Vec::as_slice)
    }

    pub fn fill_if(&self, has_constants: bool, bytes: Vec<u8>) -> Vec<u8> {
        if has_constants { self.fill(bytes) } else { bytes }
    }

    /// A name that is no constant stays as it is, and so does whatever a value holds.
    pub fn fill(&self, bytes: Vec<u8>) -> Vec<u8> {
        if self.constants.is_empty() {
            return bytes;
        }
        let (mut filled, mut rest) = (Vec::with_capacity(bytes.len()), &bytes[..]);
        while let Some(end) = memchr::memmem::find(rest, b"}}") {
            let known = memchr::memmem::rfind(&rest[..end], b"{{").and_then(|start| {
                Some((start, self.constants.get(str::from_utf8(&rest[start + 2..end]).ok()?)?))
            });
            match known {
                Some((start, value)) => filled.extend([&rest[..start], value.as_bytes()].concat()),
                None => filled.extend(&rest[..end + 2]),
            }
            rest = &rest[end + 2..];
        }
        filled.extend(rest);
        filled
    }
}

/// The command line may name a program by another path than the package does.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_constants_are_filled_in() {
        let constants = [("n", "5"), ("m", "{{n}}")].map(|(k, v)| (k.into(), v.into())).into();
        let filled = BuildSettings { constants, ..BuildSettings::default() }
            .fill(b"a = {{{n}}}; {{1, 2}} {{x}} {{m}} {{n".to_vec());
        assert_eq!(String::from_utf8(filled).unwrap(), "a = {5}; {{1, 2}} {{x}} {{n}} {{n");
    }
}
