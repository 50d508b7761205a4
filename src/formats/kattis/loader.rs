//! What the parts of the reader share.

use std::path::{Path, PathBuf};

use super::yaml::Yaml;
use crate::formats::links::{self, Boundary};
use crate::problem::Problem;
use crate::util::Result;

pub struct Loader<'a> {
    pub root: &'a Path,
    pub boundary: Boundary,
    pub config: Yaml,
    pub is_legacy: bool,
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
        links::entries(&self.root.join(folder), &mut self.problem.warnings)
    }

    pub fn read_yaml(&self, path: &Path) -> Result<Option<Yaml>> {
        self.boundary.check(path)?;
        path.is_file().then(|| Yaml::read(path, &self.problem.build)).transpose()
    }
}
