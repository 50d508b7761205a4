//! Judging: one run of a program, and a whole submission over a test set.

mod evidence;
mod outcome;
mod sitting;
mod time_limit;

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::jury::Jury;
use crate::package::rounded;
use crate::reproduce::Reproducer;
use crate::testset::TestSet;
use crate::toolchain::{CompileError, Compiled};
use crate::verdict::Verdict;
use crate::{parallel, text};
pub use evidence::{Evidence, Window};
pub use outcome::Outcome;
use sitting::Sitting;
pub use time_limit::infer_time_limit;

/// How much to run of a submission that fails.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// What the verdict and the score need.
    Decisive,
    /// Also the groups that cannot count.
    EveryGroup,
    EveryTest,
}

#[derive(Clone, Debug)]
pub struct GroupResult {
    pub name: String,
    /// `None` if none of it was run.
    pub verdict: Option<Verdict>,
    /// Whether the groups that it requires were passed.
    pub counts: bool,
    pub score: f64,
    pub points: f64,
}

#[derive(Clone, Debug)]
pub struct TestResult {
    pub name: String,
    /// The plan entry that the test comes from.
    pub entry: String,
    pub group: Option<String>,
    pub score: Option<f64>,
    pub verdict: Verdict,
    pub reason: String,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub verdict: Verdict,
    /// Which input, as in "test `big-3`". Empty for a compile error.
    pub subject: String,
    pub reason: String,
    pub evidence: Option<Evidence>,
    pub command: String,
}

impl Failure {
    pub fn of_compile(CompileError(said): &CompileError, command: String) -> Self {
        Self {
            verdict: Verdict::CompileError,
            subject: String::new(),
            reason: text::head(said, 30),
            evidence: None,
            command,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Judgement {
    pub source: PathBuf,
    /// An error means that it could not be judged.
    pub verdict: Result<Verdict>,
    /// Those that were run.
    pub tests: Vec<TestResult>,
    pub test_count: usize,
    pub groups: Vec<GroupResult>,
    /// What it got and what it could have got, if the problem is scored and was judged whole.
    pub score: Option<(f64, f64)>,
    /// The one that decided the verdict.
    pub failure: Option<Failure>,
}

pub struct Judge<'a> {
    pub jury: &'a Jury<'a>,
    pub set: &'a TestSet,
    pub reproducer: &'a Reproducer,
    /// Whether to rerun a result near the time limit, with nothing else running.
    pub is_careful: bool,
}

impl Judge<'_> {
    /// Compiles a few sources at a time and hands each to `then`. Compiling and running never
    /// overlap, so that compilers do not disturb the timings.
    pub fn for_each_compiled<S: Sync>(
        &self,
        items: &[S],
        source: impl Fn(&S) -> &Path + Sync,
        mut then: impl FnMut(&S, Result<Compiled>) -> Result<()>,
    ) -> Result<()> {
        let workshop = self.jury.workshop;
        for batch in items.chunks(4 * workshop.jobs) {
            workshop.progress.stage("compiling", Some(batch.len()));
            let compile = |item: &S| (self.jury.compile(source(item)), workshop.progress.step()).0;
            for (item, compiled) in batch.iter().zip(parallel::map(workshop.jobs, batch, compile)) {
                then(item, compiled)?;
            }
        }
        Ok(())
    }

    pub fn judge(&self, source: &Path, compiled: &Result<Compiled>, depth: Depth) -> Judgement {
        let (mut tests, mut groups) = (Vec::new(), Vec::new());
        let failure = match compiled {
            Ok(Ok(program)) => Sitting::hold(self, program, depth).map(|mut sitting| {
                let failure = sitting.take_failure();
                (tests, groups) = (sitting.tests, sitting.groups);
                failure
            }),
            Ok(Err(error)) => {
                Ok(Some(Failure::of_compile(error, self.reproducer.judge(source, None))))
            }
            Err(error) => Err(Error::clone(error)),
        };
        let verdict = failure
            .as_ref()
            .map(|failure| failure.as_ref().map_or(Verdict::Accepted, |failure| failure.verdict))
            .map_err(Error::clone);
        let declared = &self.jury.problem.groups;
        let is_scored = self.set.is_whole
            && !declared.is_empty()
            && verdict.as_ref().is_ok_and(|&verdict| verdict != Verdict::JudgeError);
        let score = is_scored.then(|| {
            (
                rounded(groups.iter().map(|group| group.score).sum()),
                rounded(declared.iter().map(|group| group.points).sum()),
            )
        });
        let (source, test_count) = (source.to_owned(), self.set.tests.len());
        Judgement {
            source,
            verdict,
            tests,
            test_count,
            groups,
            score,
            failure: failure.ok().flatten(),
        }
    }
}
