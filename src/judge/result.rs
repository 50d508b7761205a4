//! What the judge says of a submission.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::reproduce::Reproducer;
use crate::host::CompileError;
use crate::problem::TestSet;
use crate::util::{Error, Result, Verdict, text};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judgement {
    pub source: PathBuf,
    /// An error means that it could not be judged.
    pub verdict: Result<Verdict>,
    /// What the package's graders say. They can accept a submission that fails tests and loses points.
    pub graded: Option<Verdict>,
    /// Those that were run.
    pub tests: Vec<TestResult>,
    pub test_count: usize,
    /// The time that some run went past, even if it is not among `tests`.
    pub overtime: Option<Duration>,
    pub groups: Vec<GroupResult>,
    /// What it got and what it could have got, if the problem is scored and was judged whole.
    pub score: Option<(f64, f64)>,
    /// The one that decided the verdict.
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    /// The plan entry that the test comes from.
    pub entry: String,
    pub group: Option<String>,
    pub also_in: Vec<String>,
    /// In the first of its groups.
    pub score: Option<f64>,
    /// Whether it is accepted with only a share of its worth.
    pub is_partial: bool,
    pub verdict: Verdict,
    pub reason: String,
    /// The start of what a Kattis checker wrote for the judges.
    pub message: String,
    pub tolerance_used: Option<f64>,
    /// Of a failure, without the input.
    pub evidence: Option<Box<Evidence>>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    /// It would have run for longer, but it passed a limit.
    pub was_stopped: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    /// `None` if none of it was run.
    pub verdict: Option<Verdict>,
    /// Whether the groups that it requires were passed.
    pub counts: bool,
    pub has_subgroups: bool,
    pub score: f64,
    pub points: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub verdict: Verdict,
    /// Which input, as in "test `big-3`". Empty for a compile error.
    pub subject: String,
    pub test: Option<String>,
    pub reason: String,
    pub evidence: Option<Evidence>,
    pub command: String,
}

impl TestResult {
    pub fn is_in(&self, group: &str) -> bool {
        self.group.iter().chain(&self.also_in).any(|own| own == group)
    }
}

impl Failure {
    pub fn of_compile(CompileError(said): &CompileError, command: String) -> Self {
        Self::new(Verdict::CompileError, String::new(), text::head(said, 30), command)
    }

    pub fn new(verdict: Verdict, subject: String, reason: String, command: String) -> Self {
        Self { verdict, subject, test: None, reason, evidence: None, command }
    }
}

impl Judgement {
    pub fn not_judged(source: &Path, error: Error) -> Self {
        Self::new(source, Err(error))
    }

    /// Of no test as yet.
    pub fn new(source: &Path, verdict: Result<Verdict>) -> Self {
        let (graded, tests, test_count, overtime, groups, score, failure) = Default::default();
        let source = source.to_owned();
        Self { source, verdict, graded, tests, test_count, overtime, groups, score, failure }
    }

    pub fn failed_tests(&self) -> impl Iterator<Item = &TestResult> {
        self.tests.iter().filter(|result| result.verdict != Verdict::Accepted)
    }

    /// Makes it the judgement of a copy of the source, or of one that was judged elsewhere.
    pub fn readdress(&mut self, source: &Path, set: &TestSet, reproducer: &Reproducer) {
        self.source = source.to_owned();
        let Some(failure) = &mut self.failure else { return };
        failure.command = reproducer.judge(source, failure.test.as_deref());
        if let Some(test) = failure.test.as_deref().and_then(|name| set.test(name)) {
            failure.subject = test.describe();
        }
    }
}
