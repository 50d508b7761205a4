//! Inferring a time limit from the solutions that have to meet it, for a package that states none.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::jury::{Jury, TestCase};
use super::outcome::Outcome;
use super::runs::Ran;
use super::testset::{Locking, Test, TestSet};
use crate::host::{End, Host, Program};
use crate::problem::{Problem, Solution, TimeRule, rounded};
use crate::util::{Digest, Error, Key, Result, Verdict, limits, parallel};

/// The limit while measuring.
const GENEROUS: Duration = Duration::from_secs(60);

/// The accepted runs that inferring made, by the program's identity and the test's likeness.
#[derive(Default)]
pub struct MeasuredRuns(Mutex<HashMap<(Digest, Digest), Ran>>);

impl MeasuredRuns {
    pub fn get(&self, program: &Program, test: &Test) -> Option<Ran> {
        let runs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if runs.is_empty() {
            None
        } else {
            runs.get(&(program.identity, test.likeness()?)).cloned()
        }
    }

    fn keep(&self, program: &Program, test: &Test, outcome: Outcome) {
        if let Some(likeness) = test.likeness().filter(|_| outcome.verdict == Verdict::Accepted) {
            self.0
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert((program.identity, likeness), Ran::new(outcome));
        }
    }
}

/// The measurement is cached, so that the limit stays put from one command to the next.
pub fn infer_time_limit(problem: &mut Problem, host: &Host<'_>) -> Result<MeasuredRuns> {
    let measured = MeasuredRuns::default();
    let Some(TimeRule { factor, step }) = problem.time_rule.take() else { return Ok(measured) };
    problem.limits.time = GENEROUS;
    let steps = (slowest(problem, host, &measured)?.as_secs_f64() * factor / step).ceil().max(1.0);
    let seconds = rounded(steps * step).clamp(0.001, limits::MAX_SECONDS);
    problem.limits.time = Duration::from_secs_f64(seconds);
    problem.warnings.push(format!("no time limit is stated; {seconds} s is {factor} times the slowest run here that has to meet it, rounded up"));
    Ok(measured)
}

fn slowest(problem: &Problem, host: &Host<'_>, measured: &MeasuredRuns) -> Result<Duration> {
    let jury = Jury::new(problem, host)?.keeping_warnings();
    let set = TestSet::build(&jury, Locking::Check, &[])?;
    let tests_of = |solution: &Solution| {
        let mut seen = HashSet::new();
        let tests = set.tests.iter().filter(|test| solution.bounds_time(&test.plan.name));
        tests
            .filter(|test| test.likeness().is_none_or(|likeness| seen.insert(likeness)))
            .collect::<Vec<_>>()
    };
    host.progress.stage("compiling", None);
    let entrants = parallel::map(host.jobs, &problem.solutions, |solution| {
        let tests = Some(tests_of(solution)).filter(|tests| !tests.is_empty())?;
        Some((jury.compile(&solution.source).ok()?.ok()?, tests))
    });
    let mut times = Vec::new();
    for (program, tests) in entrants.iter().flatten() {
        let key =
            Key::new("slowest").part(format!("{:?}", problem.limits)).part(program.identity.0);
        let key = tests
            .iter()
            .try_fold(key, |key, test| set.identity(test).map(|identity| key.part(identity.0)))?;
        let time = host.cache.get_or_make(key.finish(), || {
            Ok(postcard::to_stdvec(&longest_run(&jury, &set, program, tests, measured)?)
                .unwrap_or_default())
        })?;
        times.extend(postcard::from_bytes::<Option<Duration>>(&time).unwrap_or_default());
    }
    times.into_iter().max().ok_or_else(|| {
        Error::package("no time limit is stated, and no accepted solution runs here")
            .hint("give one with --time-limit")
    })
}

/// A run that never ends says nothing about the limit, and neither does one past the memory limit.
fn longest_run(
    jury: &Jury<'_>,
    set: &TestSet,
    program: &Program,
    tests: &[&Test],
    measured: &MeasuredRuns,
) -> Result<Option<Duration>> {
    jury.host.progress.stage(&format!("timing {}", program.path.display()), Some(tests.len()));
    let time = |test: &Test| {
        let (input, answer) = (set.input(test)?, set.answer(test)?);
        let case = TestCase { input: &input, answer: &answer, settings: &test.plan.settings.run };
        let outcome =
            Outcome::within(jury.problem.limits.for_solution(answer.len()), jury, program, case)?;
        jury.host.progress.step();
        let has_ended = !matches!(outcome.run.end, End::Exceeded(_));
        if outcome.verdict == Verdict::JudgeError {
            return Err(
                Error::package(outcome.reason).context(format_args!("test `{}`", test.plan.name))
            );
        }
        let cpu = has_ended.then_some(outcome.run.cpu);
        measured.keep(program, test, outcome);
        Ok(cpu)
    };
    let stop = |time: &Result<Option<Duration>>| !matches!(time, Ok(Some(_)));
    let times = parallel::scan(jury.host.jobs, tests.len(), |index| Some(time(tests[index])), stop);
    Ok(times.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().max())
}
