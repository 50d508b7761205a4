//! What the parts of the reader share.

use std::path::{Path, PathBuf};

use crate::formats::links::{self, Boundary};
use crate::formats::yaml::Yaml;
use crate::host::Part;
use crate::problem::Problem;
use crate::util::{Result, text};

pub struct Loader<'a> {
    pub root: &'a Path,
    pub boundary: Boundary,
    pub config: Yaml,
    pub is_legacy: bool,
    /// Whether files with unusual names count as absent.
    pub ignores_odd_names: bool,
    /// The words of `type` and of `validation`.
    pub kinds: Vec<String>,
    pub problem: Problem,
}

pub const GENERATORS_FILE: &str = "generators/generators.yaml";

impl Loader<'_> {
    pub fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|given| given == kind)
    }

    pub fn warn(&mut self, warning: String) {
        links::warn_once(&mut self.problem.warnings, warning);
    }

    pub fn entries(&mut self, folder: impl AsRef<Path>) -> Vec<PathBuf> {
        let entries = links::entries(&self.root.join(folder), &mut self.problem.warnings);
        let name =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut parts = Vec::from_iter(entries.into_iter().map(|path| (name(&path), path)));
        self.drop_ignored_names(&mut parts);
        parts.into_iter().map(|(_, path)| path).collect()
    }

    pub fn drop_ignored_names(&mut self, parts: &mut Vec<Part>) {
        let is_plain = |name: &str| {
            // The format's own table of languages has `.c++`.
            let mut bytes = name.strip_suffix(".c++").unwrap_or(name).bytes();
            !name.starts_with('-')
                && bytes.all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
        };
        let is_ignored =
            |(name, _): &mut Part| self.ignores_odd_names && !name.split('/').all(is_plain);
        let ignored = Vec::from_iter(parts.extract_if(.., is_ignored).map(|(_, path)| path));
        self.warn_of_files(&ignored, "the format ignores such names");
    }

    /// One warning for all the files that are not used for one reason.
    pub fn warn_of_files(&mut self, paths: &[PathBuf], why: &str) {
        if !paths.is_empty() {
            self.warn(format!(
                "not used, since {why}: {}",
                text::some_of(paths.iter().map(|path| path.display()))
            ));
        }
    }

    pub fn read_yaml(&self, path: &Path) -> Result<Option<Yaml>> {
        self.boundary.check(path)?;
        path.is_file().then(|| Yaml::read(path, &self.problem.build)).transpose()
    }
}
