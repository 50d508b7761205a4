//! A program's failure on an input, and the rule for believing it.

use std::sync::Arc;
use std::time::Duration;

use super::oracle::{Candidate, Oracle};
use crate::host::{Program, Run};
use crate::judge::{Helpers, Outcome};
use crate::problem::TestCase;
use crate::util::{Result, Verdict};

/// How often a failure has to repeat.
pub const REPEATS: usize = 2;

#[derive(Clone)]
pub struct Case {
    pub candidate: Arc<Candidate>,
    pub outcome: Outcome,
}

impl Case {
    /// The same verdict and, for a crash, the same signal or exit code.
    pub fn is_like(&self, other: &Outcome) -> bool {
        other.verdict == self.outcome.verdict
            && (other.verdict != Verdict::RuntimeError || other.run.end == self.outcome.run.end)
    }
}

/// Tries one program on new inputs.
#[derive(Clone, Copy)]
pub struct Tester<'a> {
    pub oracle: Oracle<'a>,
    pub program: &'a Program,
    /// Takes the place of the time limit.
    pub time: Duration,
}

impl<'a> Tester<'a> {
    pub fn new(oracle: Oracle<'a>, program: &'a Program) -> Self {
        Self { oracle, program, time: oracle.helpers.problem.rules.limits.time }
    }

    pub fn outcome(&self, Candidate { input, answer, .. }: &Candidate) -> Result<Outcome> {
        let Helpers { evaluator, problem, .. } = self.oracle.helpers;
        let case = TestCase::new(input, answer, &problem.settings.run);
        evaluator.evaluate_for(self.time, self.program, &case)
    }

    /// By one run, so it is still to be confirmed.
    pub fn failure(&self, candidate: &Arc<Candidate>) -> Result<Option<Case>> {
        let outcome = self.outcome(candidate)?;
        Ok((outcome.verdict != Verdict::Accepted)
            .then(|| Case { candidate: candidate.clone(), outcome }))
    }

    /// Whether the program fails in the same way again and again.
    pub fn confirms(&self, case: &Case) -> Result<bool> {
        // Each repeat of a timeout costs the whole limit.
        for _ in 0..if case.outcome.verdict == Verdict::TimeLimit { 1 } else { REPEATS } {
            if !case.is_like(&self.outcome(&case.candidate)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// For a problem whose answer is what a solution prints.
pub fn run_unjudged(
    helpers: &Helpers<'_>,
    program: &Program,
    input: &[u8],
    time: Duration,
) -> Result<Run> {
    let Helpers { evaluator, problem, .. } = helpers;
    let case = TestCase::new(input, b"", &problem.settings.run);
    let (files, mut limits) =
        (evaluator.working_files(&case)?, problem.rules.solution_limits(time, 0));
    limits.output = limits.output.max(problem.rules.limits.for_helper().output);
    evaluator.run_solution(program, evaluator.solution_call(&case, &files, limits))
}
