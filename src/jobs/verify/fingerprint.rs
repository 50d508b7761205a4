//! A hash of all that verifying one of our own packages depends on, taken without running anything.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::SystemTime;

use crate::host::toolchain::libraries;
use crate::host::{Cache, Table, file_stamp, host_stamp, locate};
use crate::problem::{Problem, Validator};
use crate::util::limits;
use crate::util::{Digest, Found, files};

const MOST_FILES: usize = 20_000;
/// A larger file is known by its times, once they are too old for another change to share them.
const SMALL_FILE: u64 = 64 << 10;
const SETTLED_SECONDS: i64 = 3;

/// `None` if the package reaches outside its folder, or if that cannot be told.
pub fn fingerprint(problem: &Problem, table: &Table, cache: &Cache) -> Option<Digest> {
    let root = problem.root.as_deref().filter(|_| problem.lock.is_some())?;
    let mut flags = problem.rules.flags.values().flat_map(|flags| &flags.words);
    let is_script = |validator: &Validator| matches!(validator, Validator::Checktestdata(_));
    if flags.any(|word| word.contains('/')) || problem.validators.iter().any(is_script) {
        return None;
    }
    let (programs, others) = problem.named_files();
    let inside = |path: &Path| files::inside(path.strip_prefix(root).ok()?);
    let is_inside = |path: &&Path| inside(path).is_some_and(|path| !path.starts_with(".git"));
    if !programs.iter().chain(&others).all(is_inside) {
        return None;
    }

    let languages = programs
        .iter()
        .map(|path| Some(table.identify(path).ok()?.0))
        .collect::<Option<BTreeSet<_>>>()?;
    let used =
        languages.iter().flat_map(|&id| table.0[id].uses.iter().map(String::as_str).chain([id]));
    let tool = |language| locate(language, cache).map_err(|error| error.message);
    let tools = Vec::from_iter(used.filter_map(|id| table.0.get(id)).map(tool));
    let (now, mut contents) = (SystemTime::UNIX_EPOCH.elapsed().ok()?.as_secs() as i64, Vec::new());
    let mut code = Vec::new();
    for found in files::walk(root, |path| path == root.join(".git"), |_| true) {
        let Found { path, .. } = found.ok().filter(|_| contents.len() < MOST_FILES)?;
        let is_code = programs.contains(&&*path) || table.is_header(&path);
        let bytes =
            files::read(&path, if is_code { limits::HEADER_BYTES } else { SMALL_FILE }, "").ok();
        code.extend(bytes.clone().filter(|_| is_code));
        let bytes = bytes.map(|bytes| Digest::of(&bytes));
        let stamp = (bytes.is_none() && path.is_file()).then(|| file_stamp(&path)).flatten();
        if stamp.as_ref().is_some_and(|stamp| now - stamp.changed.0 < SETTLED_SECONDS) {
            return None;
        }
        contents.push((path.into_os_string(), bytes, stamp));
    }
    let libraries = libraries::included_by(code.iter().map(Vec::as_slice));
    // The rules have what a contest shares.
    Some(Digest::of_value(&(host_stamp(), table, tools, contents, libraries, &problem.rules)))
}
