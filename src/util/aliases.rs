//! A file of a zipped package lies in the cache, but is shown and named as `NAME.zip/FILE`.

use std::borrow::Cow;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use memchr::memmem;
use parking_lot::RwLock;

/// Each real folder, and its name for the user.
static ALIASES: RwLock<Vec<(PathBuf, PathBuf)>> = RwLock::new(Vec::new());

pub fn add(folder: &Path, alias: &Path) {
    let mut aliases = ALIASES.write();
    aliases.retain(|(_, known)| known != alias);
    aliases.push((folder.to_owned(), alias.to_owned()));
}

/// The text with the user's names in place of the real ones.
pub fn in_text(text: &[u8]) -> Cow<'_, [u8]> {
    let mut text = Cow::Borrowed(text);
    for (folder, alias) in ALIASES.read().iter() {
        let [folder, alias] = [folder, alias].map(|path| path.as_os_str().as_encoded_bytes());
        for at in Vec::from_iter(memmem::rfind_iter(&text, folder)) {
            text.to_mut().splice(at..at + folder.len(), alias.iter().copied());
        }
    }
    text
}

pub fn shown(path: &Path) -> PathBuf {
    OsString::from_vec(in_text(path.as_os_str().as_encoded_bytes()).into_owned()).into()
}

pub fn real(path: &Path) -> PathBuf {
    let resolve =
        |(folder, alias): &(PathBuf, PathBuf)| Some(folder.join(path.strip_prefix(alias).ok()?));
    ALIASES.read().iter().find_map(resolve).unwrap_or_else(|| path.to_owned())
}
