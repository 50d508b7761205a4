//! Where an export goes.

use std::path::Path;

use crate::formats::archive::has_archive_name;
use crate::problem::ContestProblem;
use crate::util::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Kattis,
    Domjudge,
    Cms,
}

#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub target: Target,
    pub path: &'a Path,
    pub force: bool,
    /// Otherwise a scored problem becomes pass or fail.
    pub keeps_scores: bool,
    /// The problem's place in a contest that is exported.
    pub entry: Option<&'a ContestProblem>,
}

pub fn unsupported(what: &str) -> Error {
    Error::usage(format!("cannot export the package: the format has no place for {what}"))
}

impl<'a> Destination<'a> {
    pub fn new(target: Target, path: &'a Path, force: bool) -> Self {
        Self { target, path, force, keeps_scores: true, entry: None }
    }

    /// Whether the contest system typesets nothing itself.
    pub fn needs_finished_statement(&self) -> bool {
        self.target != Target::Kattis
    }

    /// The folder that a zip file has its entries in. `None` if it is no zip file.
    pub fn zip_folder(&self) -> Option<String> {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let folder =
            if self.target == Target::Domjudge { String::new() } else { format!("{stem}/") };
        self.is_zip().then_some(folder)
    }

    pub fn is_zip(&self) -> bool {
        self.target == Target::Domjudge || has_archive_name(self.path)
    }

    /// Whether the contest system works out a time limit for itself.
    pub fn infers_time_limit(&self) -> bool {
        self.target == Target::Kattis
    }
}
