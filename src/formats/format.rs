//! Which format a package is in. Only this folder ever asks.

use std::path::Path;

use crate::problem::Problem;

pub const MANIFEST: &str = "problem.toml";
pub const KATTIS_FILE: &str = "problem.yaml";
/// A Kattis package that DOMjudge wrote may have only this.
pub const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
pub const POLYGON_FILE: &str = "problem.xml";
pub const LIBRARY_CHECKER_FILE: &str = "info.toml";
pub const LIBRARY_CHECKER_HASHES: &str = "hash.json";
pub const TPS_FILE: &str = "problem.json";
pub const CMS_FILE: &str = "task.yaml";
/// task-maker writes a `task.yaml` from either of the first two.
pub const CMS_FILES: [&str; 3] = ["task.toml", "task.yaml.orig", CMS_FILE];
pub const CONTEST_FILE: &str = "contest.toml";
pub const KATTIS_CONTEST_FILE: &str = "contest.yaml";
pub const KATTIS_PROBLEMS_FILE: &str = "problems.yaml";
/// Any of these makes a folder a contest.
pub const CONTEST_MARKERS: [&str; 3] = [CONTEST_FILE, KATTIS_CONTEST_FILE, KATTIS_PROBLEMS_FILE];
/// Any of these makes a folder a package.
pub const MARKERS: [&str; 9] = [
    MANIFEST,
    KATTIS_FILE,
    DOMJUDGE_FILE,
    POLYGON_FILE,
    LIBRARY_CHECKER_FILE,
    TPS_FILE,
    CMS_FILES[0],
    CMS_FILES[1],
    CMS_FILE,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Native,
    Kattis,
    Polygon,
    LibraryChecker,
    Tps,
    /// And task-maker's, which extends it.
    Cms,
    /// Tests and nothing else.
    Folder,
}

impl Format {
    /// A manifest beside another tool's package only adds to it.
    pub fn of_folder(root: &Path) -> Self {
        let order = [
            (KATTIS_FILE, Self::Kattis),
            (POLYGON_FILE, Self::Polygon),
            (DOMJUDGE_FILE, Self::Kattis),
            (MANIFEST, Self::Native),
        ];
        // These names alone are too common to go by.
        let has_any = |names: &[&str]| names.iter().any(|name| has(root, name));
        let is_cms = || has_any(&CMS_FILES) && has_any(&["gen", "input", "sol", "managers"]);
        let has_info = has(root, LIBRARY_CHECKER_FILE) && has(root, "sol/correct.cpp");
        match order.into_iter().find(|(name, _)| has(root, name)) {
            None | Some((_, Self::Native)) if has_info => Self::LibraryChecker,
            None | Some((_, Self::Native)) if has(root, TPS_FILE) && has(root, "subtasks.json") => {
                Self::Tps
            }
            None | Some((_, Self::Native)) if is_cms() => Self::Cms,
            found => found.map_or(Self::Folder, |(_, own)| own),
        }
    }

    /// Whether the problem comes from another tool's package.
    pub fn is_foreign(problem: &Problem) -> bool {
        !matches!(
            problem.root.as_deref().map(Self::of_folder),
            None | Some(Self::Native | Self::Folder)
        )
    }
}

pub fn has_manifest(root: &Path) -> bool {
    has(root, MANIFEST)
}

fn has(root: &Path, name: &str) -> bool {
    root.join(name).symlink_metadata().is_ok()
}

pub fn is_marker(path: &Path) -> bool {
    MARKERS.iter().any(|name| path.ends_with(name))
}
