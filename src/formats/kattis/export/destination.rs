//! Where an export goes, and what the format there has no place for.

use std::path::Path;

use super::writer::PackageWriter;
use crate::formats::archive::has_archive_name;
use crate::formats::format::Format;
use crate::problem::{ContestProblem, PlannedTest, Problem, TestSettings};
use crate::util::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Kattis,
    Domjudge,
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
        self.target == Target::Domjudge
    }

    pub fn is_zip(&self) -> bool {
        self.target == Target::Domjudge || has_archive_name(self.path)
    }

    /// Whether the contest system works out a time limit for itself.
    pub fn infers_time_limit(&self) -> bool {
        self.target == Target::Kattis
    }

    /// Refuses what cannot be done, before any work is.
    pub fn check(&self, problem: &Problem) -> Result<()> {
        let any_test =
            |has: fn(&TestSettings) -> bool| problem.tests.iter().any(|test| has(&test.settings));
        let lacks = [
            (
                problem.rules.kind.passes() > 1 && self.target == Target::Kattis,
                "multi-pass problems",
            ),
            (problem.rules.kind.named_files().is_some(), "input and output files"),
            (
                any_test(|settings| {
                    !settings.run.arguments.is_empty() || !settings.run.files.is_empty()
                }),
                "arguments and files for submissions",
            ),
            (
                any_test(|settings| !settings.arguments_by_validator.is_empty()),
                "flags for single validators",
            ),
            (
                !problem.build.included.is_empty() && self.target == Target::Domjudge,
                "included files",
            ),
            (
                !problem.rules.further_checkers.is_empty() && self.target == Target::Domjudge,
                "several output validators",
            ),
        ];
        let is_ungrouped =
            |test: &PlannedTest| !test.sample && problem.rules.group_of(test).is_none();
        if let Some(test) =
            problem.tests.iter().find(|test| !problem.rules.groups.is_empty() && is_ungrouped(test))
        {
            return Err(unsupported(&format!("`{}`, a test outside the groups", test.name)));
        }
        if let Some((_, what)) = lacks.iter().find(|(is_needed, _)| *is_needed) {
            return Err(unsupported(what));
        }
        let is_foreign = Format::is_foreign(problem);
        PackageWriter::check(self.path, self.is_zip(), self.force, problem.location(), is_foreign)
    }
}
