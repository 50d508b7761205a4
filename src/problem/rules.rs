//! All that a verdict and a score depend on, besides the submission and the tests.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::helpers::{Checker, Helper};
use super::kind::Kind;
use super::planned::{PlannedTest, RunSettings};
use super::resources::ProblemLimits;
use super::scoring::{Group, rounded};
use crate::checkers::Builtin;
use crate::checkers::convention::Points;
use crate::host::Limits;
use crate::util::{MIB, Place};

/// The judge sees nothing else of a problem. The cache hashes this value and the queue sends it, each
/// with the `programs` that it names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct JudgingRules {
    pub kind: Kind,
    pub limits: ProblemLimits,
    pub checker: Checker,
    /// Kattis checkers that have to accept an output too.
    pub further_checkers: Vec<PathBuf>,
    pub objective: Objective,
    /// A group comes after its parent and after those that it requires. A pass-or-fail problem can
    /// have groups too, which only decide its verdict.
    pub groups: Vec<Group>,
    /// Whether a checker that accepts has to give a score.
    pub needs_checker_score: bool,
    pub testlib_points: Points,
    /// These replace the `flags` of their languages.
    pub flags: BTreeMap<String, Flags>,
    /// Whether submissions get a debug build.
    pub sanitizes: bool,
    /// Whether a C++ helper that does not compile is tried with flags that mimic other compilers.
    pub retries_helpers: bool,
    /// Whether each language's `icpc` settings apply.
    pub uses_icpc_settings: bool,
    /// How many decimals the total score is rounded to.
    pub score_precision: Option<u8>,
    /// Whether a solution may use files that it names itself, in place of the standard streams.
    pub allows_own_files: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Objective {
    #[default]
    PassOrFail,
    Maximise,
    Minimise,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flags {
    pub words: Vec<String>,
    /// Where the package gives them.
    #[serde(skip)]
    pub place: Option<Place>,
}

impl JudgingRules {
    /// The programs that have a say in a verdict or a score.
    pub fn programs(&self) -> impl Iterator<Item = (Helper, &PathBuf)> {
        let first = if let Checker::Program(path, _) = &self.checker { Some(path) } else { None };
        let checkers = first.into_iter().chain(&self.further_checkers);
        let graders = self.groups.iter().filter_map(|group| group.grading()?.program.as_ref());
        let graders = graders.map(|path| (Helper::Grader, path));
        checkers
            .map(|path| (Helper::Checker, path))
            .chain(self.kind.traits().partner)
            .chain(graders)
    }

    /// The built-in checker that a test gets, unless the checker is a program.
    pub fn builtin<'a>(&'a self, settings: &'a RunSettings) -> Option<&'a Builtin> {
        let Checker::Builtin(usual) = &self.checker else { return None };
        Some(settings.builtin.as_ref().unwrap_or(usual))
    }

    pub fn is_scored(&self) -> bool {
        self.objective != Objective::PassOrFail
    }

    pub fn is_graded(&self) -> bool {
        self.groups.iter().any(|group| group.grading().is_some())
    }

    /// The score of a perfect submission. It is infinite if there is no such thing.
    pub fn best_score(&self) -> f64 {
        let top = self.groups.iter().filter(|group| group.parent.is_none());
        self.total(top.map(|group| group.points).sum())
    }

    /// As CMS rounds it: once, and a half to the even digit.
    pub fn total(&self, sum: f64) -> f64 {
        let to = |decimals: u8| format!("{sum:.0$}", decimals.into()).parse().ok();
        rounded(self.score_precision.and_then(to).unwrap_or(sum))
    }

    /// Whether a submission of outputs needs one for the test. A sample that earns nothing does not.
    pub fn asks_output_for(&self, test: &PlannedTest) -> bool {
        !test.sample || self.groups.iter().any(|own| own.points > 0.0 && test.is_in(&own.name))
    }

    /// The place in `groups` of the test's own.
    pub fn group_of(&self, test: &PlannedTest) -> Option<usize> {
        self.groups.iter().position(|group| test.group.as_ref() == Some(&group.name))
    }

    /// For a solution that gets `cpu`. Unless the package sets an output limit, that leaves room for
    /// the answer twice over.
    pub fn solution_limits(&self, cpu: Duration, answer_size: usize) -> Limits {
        let twice_the_answer = (2 * answer_size as u64).div_ceil(MIB).max(8);
        let output = self.limits.output_mib.unwrap_or(twice_the_answer) * MIB;
        // Rapid exchanges with an interactor take five or six times the solution's own CPU time.
        let talks = self.kind.traits().partner.is_some();
        let wall = cpu * if talks { 8 } else { 2 };
        let wall = wall + Duration::from_secs(1);
        let limits_stderr = !self.limits.allows_any_stderr;
        Limits { cpu, wall, memory: self.limits.memory_mib * MIB, output, limits_stderr }
    }
}
