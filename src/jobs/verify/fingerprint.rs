//! A hash of all that verifying one of our own packages depends on, taken without running anything.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::host::{Cache, Table, file_stamp, host_stamp, locate};
use crate::problem::{Problem, Validator};
use crate::util::{Digest, Key, files};

const MOST_FILES: usize = 20_000;
/// A larger file is known by its times, once they are too old for another change to share them.
const SMALL_FILE: u64 = 64 << 10;
const SETTLED_SECONDS: i64 = 3;

/// `None` if the package reaches outside its folder, or if that cannot be told.
pub fn fingerprint(problem: &Problem, table: &Table, cache: &Cache) -> Option<Digest> {
    let root = problem.root.as_deref().filter(|_| problem.lock.is_some())?;
    if problem.validators.iter().any(|validator| matches!(validator, Validator::Checktestdata(_))) {
        return None;
    }
    let (programs, others) = problem.named_files();
    let is_inside = |path: &&Path| {
        path.strip_prefix(root)
            .ok()
            .and_then(files::inside)
            .is_some_and(|path| !path.starts_with(".git"))
    };
    if !programs.iter().chain(&others).all(is_inside) {
        return None;
    }
    let mut key = Key::new("package").part(host_stamp()).part(format!("{table:?}"));
    let languages = programs
        .iter()
        .map(|path| Some(table.identify(path).ok()?.0))
        .collect::<Option<BTreeSet<_>>>()?;
    let used =
        languages.iter().flat_map(|&id| table.0[id].uses.iter().map(String::as_str).chain([id]));
    for language in used.filter_map(|id| table.0.get(id)) {
        key = key.part(format!("{:?}", locate(language, cache).map_err(|error| error.message)));
    }
    let now = SystemTime::UNIX_EPOCH.elapsed().ok()?.as_secs() as i64;
    let (mut pending, mut room) = (files::entries(root).ok()?, MOST_FILES);
    while let Some(path) = pending.pop() {
        room = room.checked_sub(1)?;
        key = key.part(path.as_os_str().as_encoded_bytes());
        if path.is_dir() {
            pending.extend(if path == root.join(".git") {
                Vec::<PathBuf>::new()
            } else {
                files::entries(&path).ok()?
            });
        } else if let Ok(bytes) = files::read(&path, SMALL_FILE, "") {
            key = key.part(bytes);
        } else if let Some((stamp, changed)) = file_stamp(&path) {
            key = (now - changed >= SETTLED_SECONDS).then(|| key.part(stamp))?;
        }
    }
    Some(key.finish())
}
