//! What `stress`, `replay` and `shrink` find.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::judge::{Evidence, Failure};
use crate::problem::{Problem, Recipe, TestCase};
use crate::search::{Candidate, Case, Shrinking};
use crate::util::Error;

#[derive(Default)]
pub struct StressResult {
    pub source: PathBuf,
    pub seed: Option<u64>,
    /// Whether it went through many inputs.
    pub is_stress: bool,
    pub iterations: usize,
    /// The further inputs that came from `auto`, after those of the generators.
    pub auto_iterations: usize,
    pub elapsed: Duration,
    pub found: Option<Counterexample>,
    /// Where the input went as a test of the package, and as a file.
    pub saved: Option<PathBuf>,
    pub written: Option<PathBuf>,
    /// Why it could not go there. The failure is still worth showing.
    pub save_error: Option<Error>,
}

pub struct Counterexample {
    pub case: FailedInput,
    /// The recipe and the seed, if the input was generated.
    pub origin: Option<(Arc<Recipe>, u64)>,
    /// Whether the program did not fail in the same way each time.
    pub is_flaky: bool,
    pub shrunk: Option<(FailedInput, Shrinking)>,
}

/// The three texts are empty for a source that does not compile.
pub struct FailedInput {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    pub output: Vec<u8>,
    pub failure: Failure,
}

impl FailedInput {
    pub fn new(case: &Case, problem: &Problem, subject: &str, command: String) -> Self {
        let (Candidate { input, answer, .. }, outcome) = (&*case.candidate, &case.outcome);
        let test = TestCase::new(input, answer, &problem.settings.run);
        let evidence = Evidence::new(&problem.rules, &test, outcome);
        let mut failure =
            Failure::new(outcome.verdict, subject.to_owned(), outcome.reason.clone(), command);
        failure.evidence = Some(evidence);
        Self {
            input: input.clone(),
            expected: answer.clone(),
            output: outcome.run.stdout.clone(),
            failure,
        }
    }
}
