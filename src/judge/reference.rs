//! Getting an input's answer from the reference solution.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::checker::CheckerResult;
use super::evaluator::Evaluator;
use super::interactor::interact;
use super::manager::manage;
use super::programs::Caching;
use crate::checkers::Mismatch;
use crate::checkers::convention::TESTLIB_OUTPUT_FILE;
use crate::host::{Call, End, Program, Run, take_file};
use crate::problem::{Answers, Checker, Helper, Kind, Problem, TestCase, TestSettings};
use crate::util::{Error, ErrorKind, Result};

pub struct Reference<'a> {
    problem: &'a Problem,
    evaluator: Evaluator<'a>,
    substitute: OnceLock<Option<Arc<Program>>>,
}

impl<'a> Reference<'a> {
    pub fn new(problem: &'a Problem, evaluator: Evaluator<'a>) -> Self {
        Self { problem, evaluator, substitute: OnceLock::new() }
    }

    /// Where the policy allows, one that cannot be built here gives way to an accepted solution.
    pub fn program(&self, path: &Path) -> Result<Arc<Program>> {
        let programs = &self.evaluator.programs;
        let accepted = || self.problem.solutions.iter().filter(|solution| solution.is_model());
        let find = || {
            let other =
                accepted().find_map(|own| programs.helper(Helper::Reference, &own.source).ok())?;
            let (path, other_path) = (path.display(), other.path.display());
            programs
                .warn(format!("{path} cannot be built here, so {other_path} gives the answers"));
            Some(other)
        };
        programs.helper(Helper::Reference, path).or_else(|error| {
            let is_replaceable = self.problem.policy.answers_are_final
                && accepted().any(|own| own.source == path)
                && error.kind != ErrorKind::Host;
            is_replaceable.then(|| self.substitute.get_or_init(find).clone()).flatten().ok_or(error)
        })
    }

    /// For an input that is no test of the package.
    pub fn answer(&self, input: &[u8], caching: Caching) -> Result<Vec<u8>> {
        self.answer_within(input, &self.problem.settings, Duration::MAX, caching)
    }

    pub fn answer_within(
        &self,
        input: &[u8],
        settings: &TestSettings,
        time: Duration,
        caching: Caching,
    ) -> Result<Vec<u8>> {
        let (programs, kind) = (&self.evaluator.programs, &self.problem.rules.kind);
        let needs_none = kind.takes_outputs()
            && self.problem.reference.is_none()
            && matches!(self.problem.rules.checker, Checker::Program(..));
        if needs_none || kind.traits().answers == Answers::Empty {
            return Ok(Vec::new());
        }
        let path =
            settings.reference.as_ref().or(self.problem.reference.as_ref()).ok_or_else(|| {
                Error::usage("there is no reference solution to give the answer")
                    .hint("name one with --ref SOURCE, or with `reference` in problem.toml")
            })?;
        let (reference, mut limits) = (self.program(path)?, self.problem.rules.limits.for_helper());
        (limits.cpu, limits.wall) = (limits.cpu.min(time), limits.wall.min(time));
        let case = TestCase::new(input, b"", &settings.run);
        let files = self.evaluator.working_files(&case)?;
        let call = self.evaluator.solution_call(&case, &files, limits);
        if kind.has_answers() {
            let run = || self.evaluator.run_solution(&reference, call);
            return Ok(programs
                .run_cached(Helper::Reference, &reference, call, caching, run)?
                .stdout);
        }
        let run = || {
            let stdout = self.answer_from_partner(&reference, call, &case)?;
            Ok(Run { end: End::Exited(0), stdout, ..Run::default() })
        };
        // The answer depends on the partner too.
        let rules = programs.rules_digest()?;
        let key = Call { attachments: &[&rules.0], ..call };
        Ok(programs.run_cached(Helper::Reference, &reference, key, caching, run)?.stdout)
    }

    /// What the interactor or the manager writes for the checker when it talks to the reference.
    fn answer_from_partner(
        &self,
        reference: &Program,
        call: Call<'_>,
        case: &TestCase<'_>,
    ) -> Result<Vec<u8>> {
        let programs = &self.evaluator.programs;
        let mut pass = match &self.problem.rules.kind {
            Kind::Interactive(interactor, _) => {
                interact(programs, interactor, reference, call, case, &[])?
            }
            Kind::Communication(manager) => {
                manage(programs, manager, reference, call, |_| Ok(CheckerResult::Right(None)))?
            }
            Kind::Batch | Kind::NamedFiles(_) | Kind::MultiPass(_) | Kind::OutputOnly => {
                return Ok(Vec::new());
            }
        };
        match pass.result {
            Some(CheckerResult::Right(_)) => {
                Ok(take_file(&mut pass.feedback, TESTLIB_OUTPUT_FILE).unwrap_or_default())
            }
            Some(
                CheckerResult::Wrong(Mismatch { message: why, .. }) | CheckerResult::Unknown(why),
            ) => Err(Error::package(format!(
                "the reference {} is not accepted: {why}",
                reference.path.display()
            ))),
            None => Err(programs.failure(Helper::Reference, reference, &pass.run)),
        }
    }
}
