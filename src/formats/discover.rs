//! Telling what kind of package a folder is, and finding packages.

use std::path::{Path, PathBuf};

use super::{archive, folder, kattis, native, polygon};
use crate::problem::Problem;
use crate::util::{Error, Result, files};

/// Any of these makes a folder a package.
pub const MARKERS: [&str; 4] = [native::FILE, kattis::FILE, kattis::DOMJUDGE_FILE, polygon::FILE];
const SEARCH_DEPTH: usize = 3;

pub fn load(path: &Path) -> Result<Problem> {
    let root = root_of(path);
    let metadata =
        files::or_here(root).metadata().map_err(|cause| files::unreadable(root, cause))?;
    if !metadata.is_dir() {
        return Err(Error::usage(format!(
            "{} is a file, and a package is a folder",
            root.display()
        )));
    }
    let shown = files::or_here(root).display();
    let foreign = if is_kattis(root) {
        Some(kattis::load(root))
    } else {
        root.join(polygon::FILE).symlink_metadata().is_ok().then(|| polygon::load(root))
    };
    let foreign = foreign.transpose().map_err(Error::in_package)?;
    match foreign {
        base if has_manifest(root) => return native::load(root, base).map_err(Error::in_package),
        Some(problem) => return Ok(problem),
        None => {}
    }
    if let [first, ..] = &packages_in(root)[..]
        && first != root
    {
        return Err(Error::usage(format!("{shown} is a folder of packages"))
            .help(format!("name one, such as {}", first.display())));
    }
    let problem = folder::load(root).map_err(Error::in_package)?;
    if problem.tests.is_empty() {
        return Err(Error::usage(format!("{shown} has no {} and no NAME.in files", native::FILE))
            .hint("`rinkside new NAME` starts a package"));
    }
    Ok(problem)
}

pub fn is_kattis(root: &Path) -> bool {
    let has = |name| root.join(name).symlink_metadata().is_ok();
    has(kattis::FILE) || has(kattis::DOMJUDGE_FILE) && !has(polygon::FILE)
}

/// People also name a package by its manifest. The current folder is the empty path.
fn root_of(path: &Path) -> &Path {
    let root = if MARKERS.iter().any(|name| path.ends_with(name)) {
        path.parent().unwrap_or(path)
    } else {
        path
    };
    if root == Path::new(".") { Path::new("") } else { root.components().as_path() }
}

fn has_manifest(folder: &Path) -> bool {
    folder.join(native::FILE).symlink_metadata().is_ok()
}

fn is_package(folder: &Path) -> bool {
    MARKERS.iter().any(|name| folder.join(name).symlink_metadata().is_ok())
}

fn holds_inputs(folder: &Path) -> bool {
    let is_test = |path: &PathBuf| {
        folder::is_input(path) && ["ans", "out"].iter().any(|e| path.with_extension(e).exists())
    };
    files::entries(folder).unwrap_or_default().iter().any(is_test)
}

/// The packages in a folder of packages, or else just `path`.
pub fn packages_in(path: &Path) -> Vec<PathBuf> {
    fn search(folder: &Path, depth: usize) -> Vec<PathBuf> {
        if is_package(folder) {
            return vec![folder.to_owned()];
        }
        let entries =
            if depth == 0 { Vec::new() } else { files::entries(folder).unwrap_or_default() };
        let is_candidate =
            |path: &&PathBuf| !files::is_hidden(path) && !folder::is_input(path) && path.is_dir();
        // A zip file beside a folder of the same name is usually an export of it.
        let is_zipped = |path: &&PathBuf| {
            archive::is_archive(path)
                && !path.with_extension("").is_dir()
                && archive::holds_package(path)
        };
        let folders = entries.iter().filter(is_candidate).flat_map(|path| search(path, depth - 1));
        folders.chain(entries.iter().filter(is_zipped).cloned()).collect()
    }
    let root = root_of(path);
    let found = if holds_inputs(root) { Vec::new() } else { search(root, SEARCH_DEPTH) };
    if found.is_empty() { vec![root.to_owned()] } else { found }
}

/// The nearest package around the current folder, or that folder if it holds tests itself.
pub fn enclosing() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let steps_up = here.ancestors().position(is_package);
    let root = steps_up.map(|steps| std::iter::repeat_n("..", steps).collect());
    root.or_else(|| holds_inputs(&here).then(PathBuf::new))
}
