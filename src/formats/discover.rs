//! Finding packages.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::archive;
use super::folder::{holds_tests, is_input};
use super::format::{CONTEST_MARKERS, Format, MARKERS, is_marker};
use crate::util::{Found, files};

const SEARCH_DEPTH: usize = 3;

/// People also name a package by its manifest. The current folder is the empty path.
pub fn root_of(path: &Path) -> &Path {
    let root = if is_marker(path) { path.parent().unwrap_or(path) } else { path };
    if root == Path::new(".") { Path::new("") } else { root.components().as_path() }
}

/// Of the folder or the zip file.
pub fn name_of(package: &Path) -> String {
    let real = || files::or_here(package).canonicalize().unwrap_or_default();
    let path = if package.file_name().is_some() { package.to_owned() } else { real() };
    let name = if archive::has_archive_name(&path) { path.file_stem() } else { path.file_name() };
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// People also name a contest by its file.
pub fn contest_root(path: &Path) -> Option<&Path> {
    let is_file = CONTEST_MARKERS.iter().any(|name| path.ends_with(name));
    let root = root_of(if is_file { path.parent()? } else { path });
    (CONTEST_MARKERS.iter().any(|name| root.join(name).is_file()) && !is_package(root))
        .then_some(root)
}

pub fn is_contest(path: &Path) -> bool {
    contest_root(path).is_some()
}

fn is_package(folder: &Path) -> bool {
    Format::of_folder(folder) != Format::Folder
}

/// The packages in a folder of packages, or else just `path`.
pub fn packages_in(path: &Path) -> Vec<PathBuf> {
    let root = root_of(path);
    if is_package(root) || holds_tests(root) {
        return vec![root.to_owned()];
    }
    let is_skipped = |path: &Path| files::is_hidden(path) || is_input(path);
    let enters = |found: &Found| found.depth < SEARCH_DEPTH && !is_package(&found.path);
    // A zip file beside a folder of the same name is usually an export of it.
    let is_zipped = |path: &Path| {
        archive::is_archive(path)
            && !path.with_extension("").is_dir()
            && archive::holds_any(path, &MARKERS)
    };
    let found = files::walk(root, is_skipped, enters).flatten().map(|found| found.path);
    let mut found = Vec::from_iter(found.filter(|path| is_package(path) || is_zipped(path)));
    // In each folder, the zip files come last.
    let rank = |name: &OsStr| (archive::has_archive_name(name.as_ref()), name.to_owned());
    found.sort_by_cached_key(|path| Vec::from_iter(path.iter().map(rank)));
    if found.is_empty() { vec![root.to_owned()] } else { found }
}

/// The nearest package around the current folder, or that folder if it holds tests itself.
pub fn enclosing() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let steps_up = here.ancestors().position(is_package);
    let root = steps_up.map(|steps| std::iter::repeat_n("..", steps).collect());
    root.or_else(|| holds_tests(&here).then(PathBuf::new))
}
