//! Judging: one run of a program, and a whole submission over a test set.

mod evidence;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::checkers::{Builtin, tokens};
use crate::error::{Error, Result};
use crate::jury::{Jury, Ruling};
use crate::package::Checker;
use crate::reproduce::Reproducer;
use crate::sandbox::{Limits, Run};
use crate::testset::{TestSet, draw_of};
use crate::toolchain::{Call, CompileError, Compiled, Program};
use crate::verdict::Verdict;
use crate::{parallel, text};
pub use evidence::{Evidence, Window};

/// The result of one run.
pub struct Outcome {
    pub verdict: Verdict,
    /// Why it is not accepted.
    pub reason: String,
    pub run: Run,
    /// Offsets into the answer and the output at which to show them.
    difference: Option<(usize, usize)>,
}

impl Outcome {
    pub fn new(jury: &Jury<'_>, program: &Program, input: &[u8], answer: &[u8]) -> Result<Self> {
        Self::within(jury.problem.limits.for_solution(answer.len()), jury, program, input, answer)
    }

    pub fn within(
        limits: Limits,
        jury: &Jury<'_>,
        program: &Program,
        input: &[u8],
        answer: &[u8],
    ) -> Result<Self> {
        let run = program.run(Call::new(input, limits))?;
        let (verdict, reason, difference) = match program.failure(&run, &limits) {
            Some(failure) => (failure.verdict, format!("the program {}", failure.reason), None),
            None => match jury.check(input, answer, &run.stdout)? {
                Ruling::Right => (Verdict::Accepted, String::new(), None),
                Ruling::Unknown(why) => (Verdict::JudgeError, why, None),
                Ruling::Wrong(mismatch) => {
                    let by_tokens =
                        || tokens::compare(answer, &run.stdout, |a, b| a == b).err()?.offsets;
                    (
                        Verdict::WrongAnswer,
                        mismatch.message,
                        Some(mismatch.offsets.or_else(by_tokens).unwrap_or_default()),
                    )
                }
            },
        };
        Ok(Self { verdict, reason, run, difference })
    }

    pub fn evidence(&self, jury: &Jury<'_>, input: &[u8], answer: &[u8]) -> Evidence {
        Evidence::new(
            input,
            answer,
            self,
            matches!(jury.problem.checker, Checker::Builtin(Builtin::Exact)),
        )
    }
}

#[derive(Clone, Debug)]
pub struct TestResult {
    pub name: String,
    /// The plan entry that the test comes from.
    pub entry: String,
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
    /// The one that decided the verdict.
    pub failure: Option<Failure>,
}

pub struct Judge<'a> {
    pub jury: &'a Jury<'a>,
    pub set: &'a TestSet,
    pub reproducer: &'a Reproducer,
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

    pub fn judge(&self, source: &Path, compiled: &Result<Compiled>, all_tests: bool) -> Judgement {
        let ran = match compiled {
            Ok(Ok(program)) => self.run_tests(program, all_tests),
            Ok(Err(error)) => Ok((
                Vec::new(),
                Some(Failure::of_compile(error, self.reproducer.judge(source, None))),
            )),
            Err(error) => Err(Error::clone(error)),
        };
        let (verdict, (tests, failure)) = match ran {
            Ok(ran) => {
                (Ok(ran.1.as_ref().map_or(Verdict::Accepted, |failure| failure.verdict)), ran)
            }
            Err(error) => (Err(error), (Vec::new(), None)),
        };
        Judgement {
            source: source.to_owned(),
            verdict,
            tests,
            test_count: self.set.tests.len(),
            failure,
        }
    }

    fn run_tests(
        &self,
        program: &Program,
        all_tests: bool,
    ) -> Result<(Vec<TestResult>, Option<Failure>)> {
        let (workshop, tests) = (self.jury.workshop, &self.set.tests);
        workshop.progress.stage(&program.path.to_string_lossy(), Some(tests.len()));
        // The earliest failure decides, but any JE comes first among all the tests: it voids the verdict.
        let deciding: Mutex<Option<((bool, usize), Failure)>> = Mutex::default();
        let run = |index: usize| -> Result<TestResult> {
            let test = &tests[index];
            let (input, answer) = (self.set.input(test)?, self.set.answer(test)?);
            let outcome = Outcome::new(self.jury, program, &input, &answer)?;
            let (name, verdict) = (test.plan.name.clone(), outcome.verdict);
            if verdict != Verdict::Accepted {
                let rank = (all_tests && verdict != Verdict::JudgeError, index);
                let mut deciding = deciding.lock().unwrap_or_else(PoisonError::into_inner);
                if deciding.as_ref().is_none_or(|(best, _)| rank < *best) {
                    let origin = draw_of(&test.plan)
                        .zip(test.seed)
                        .map(|(draw, seed)| format!(" ({})", draw.recipe.with_seed(seed)));
                    let failure = Failure {
                        verdict,
                        subject: format!("test `{name}`{}", origin.unwrap_or_default()),
                        reason: outcome.reason.clone(),
                        evidence: Some(outcome.evidence(self.jury, &input, &answer)),
                        command: self.reproducer.judge(&program.path, Some(&name)),
                    };
                    *deciding = Some((rank, failure));
                }
            }
            workshop.progress.step();
            let Outcome { reason, run: Run { cpu, wall, memory, .. }, .. } = outcome;
            Ok(TestResult {
                name,
                entry: test.plan.entry.clone(),
                verdict,
                reason,
                cpu,
                wall,
                memory,
            })
        };
        // A checker that hangs would otherwise do so on every test.
        let stops =
            |verdict| verdict == Verdict::JudgeError || verdict != Verdict::Accepted && !all_tests;
        let stop = |result: &Result<TestResult>| {
            result.as_ref().map_or(true, |result| stops(result.verdict))
        };
        let results = parallel::scan(workshop.jobs, tests.len(), |index| Some(run(index)), stop);
        let deciding = deciding.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok((results.into_iter().collect::<Result<_>>()?, deciding.map(|(_, failure)| failure)))
    }
}
