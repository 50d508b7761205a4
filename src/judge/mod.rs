//! Judging: one run of a program, and a whole submission over a test set.

mod evidence;
mod groups;
mod jury;
mod outcome;
mod reproduce;
mod runs;
mod testset;
mod time_limit;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::host::{CompileError, Compiled};
use crate::problem::Scoring;
use crate::util::{Error, Result, Verdict, parallel, text};
use evidence::Evidence;
pub use evidence::Window;
use groups::{Grade, GroupEvaluation};
pub use jury::{Caching, CheckerResult, Invalid, Jury, TestCase};
pub use outcome::Outcome;
pub use reproduce::{Reproducer, option};
pub use testset::{Locking, Test, TestSet, draw_of, write_out};
pub use time_limit::{MeasuredRuns, infer_time_limit};

/// How much to run of a submission that fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth<'a> {
    /// What the verdict and the score need.
    Decisive,
    /// The same, as if these verdicts were no failures.
    Past(&'a [Verdict]),
    /// Also the groups that cannot count.
    EveryGroup,
    EveryTest,
}

impl Depth<'_> {
    pub fn for_submission(runs_every_test: bool) -> Self {
        if runs_every_test { Self::EveryTest } else { Self::Decisive }
    }

    /// Whether a group that needs every test to pass ends at this verdict.
    fn ends_at(self, verdict: Verdict) -> bool {
        match self {
            Self::EveryTest => false,
            Self::Past(tolerated) if tolerated.contains(&verdict) => false,
            _ => verdict != Verdict::Accepted,
        }
    }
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
pub struct TestResult {
    pub name: String,
    /// The plan entry that the test comes from.
    pub entry: String,
    pub group: Option<String>,
    pub score: Option<f64>,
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

impl Failure {
    pub fn of_compile(CompileError(said): &CompileError, command: String) -> Self {
        Self {
            verdict: Verdict::CompileError,
            subject: String::new(),
            test: None,
            reason: text::head(said, 30),
            evidence: None,
            command,
        }
    }
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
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

impl Judgement {
    pub fn not_judged(source: &Path, error: Error) -> Self {
        Self {
            source: source.to_owned(),
            verdict: Err(error),
            graded: None,
            tests: Vec::new(),
            test_count: 0,
            overtime: None,
            groups: Vec::new(),
            score: None,
            failure: None,
        }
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

pub struct Judge<'a> {
    pub jury: &'a Jury<'a>,
    pub set: &'a TestSet,
    pub reproducer: &'a Reproducer,
    /// Whether to rerun a result near the time limit, with nothing else running.
    pub is_careful: bool,
    /// Runs that need not be made again.
    pub measured: &'a MeasuredRuns,
}

impl<'a> Judge<'a> {
    /// One that runs each test once, and trusts the result.
    pub fn plain(jury: &'a Jury<'a>, set: &'a TestSet, reproducer: &'a Reproducer) -> Self {
        static NONE: LazyLock<MeasuredRuns> = LazyLock::new(MeasuredRuns::default);
        Self { jury, set, reproducer, is_careful: false, measured: &NONE }
    }

    /// Compiles a few sources at a time and hands each to `then`. Compiling and running never
    /// overlap, so that compilers do not disturb the timings.
    pub fn for_each_compiled<S: Sync>(
        &self,
        items: &[S],
        compile: impl Fn(&S) -> Result<Compiled> + Sync,
        mut then: impl FnMut(&S, Result<Compiled>) -> Result<()>,
    ) -> Result<()> {
        let host = self.jury.host;
        for batch in items.chunks(4 * host.jobs) {
            host.progress.stage("compiling", Some(batch.len()));
            let compile = |item: &S| (compile(item), host.progress.step()).0;
            for (item, compiled) in batch.iter().zip(parallel::map(host.jobs, batch, compile)) {
                then(item, compiled)?;
            }
        }
        Ok(())
    }

    pub fn judge(&self, source: &Path, compiled: &Result<Compiled>, depth: Depth<'_>) -> Judgement {
        let (problem, test_count) = (self.jury.problem, self.set.tests.len());
        let (mut tests, mut groups, mut overtime) = (Vec::new(), Vec::new(), None);
        let grade = match compiled {
            Ok(Ok(program)) => {
                let mut own = GroupEvaluation::new(self, program, depth);
                own.hold().inspect(|_| {
                    (tests, groups, overtime) = (own.tests, own.groups, own.runs.overtime())
                })
            }
            Ok(Err(error)) => {
                let failure = Failure::of_compile(error, self.reproducer.judge(source, None));
                Ok(Grade {
                    verdict: Verdict::CompileError,
                    score: 0.0,
                    failure: Some(Arc::new(failure)),
                })
            }
            Err(error) => Err(Error::clone(error)),
        };
        let (source, verdict) = (source.to_owned(), grade.clone().map(|grade| grade.verdict));
        let mut judgement = Judgement {
            source,
            verdict,
            graded: None,
            tests,
            test_count,
            overtime,
            groups,
            score: None,
            failure: None,
        };
        let Ok(Grade { verdict, mut score, failure }) = grade else { return judgement };
        let is_graded =
            problem.groups.iter().any(|group| matches!(group.scoring, Scoring::Graded(_)));
        let is_rejected = is_graded
            && judgement
                .groups
                .first()
                .is_none_or(|whole| whole.verdict != Some(Verdict::Accepted));
        if is_rejected {
            score = 0.0;
        }
        let best = problem.best_score();
        let has_score = problem.is_scored
            && self.set.is_whole
            && verdict != Verdict::JudgeError
            && !(is_rejected && problem.is_lower_better);
        let falls_short = !self.set.is_whole || has_score && best.is_finite() && score != best;
        judgement.failure = failure
            .filter(|_| verdict != Verdict::Accepted || falls_short)
            .map(Arc::unwrap_or_clone);
        judgement.verdict =
            Ok(judgement.failure.as_ref().map_or(verdict, |failure| failure.verdict));
        judgement.graded = (is_graded && self.set.is_whole).then_some(verdict);
        judgement.score = has_score.then_some((score, best));
        judgement
    }
}
