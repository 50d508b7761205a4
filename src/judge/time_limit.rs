//! Inferring a time limit from the solutions that have to meet it, for a package that states none.

use std::collections::HashSet;
use std::time::Duration;

use serde::Serialize;

use super::compiling::build_tests_and_solutions;
use super::helpers::Helpers;
use super::runs::{MeasuredRuns, TestRun};
use super::testset::Locking;
use crate::host::{CacheKey, End, Host, Program};
use crate::problem::{Problem, ProblemLimits, Solution, Test, TestSet, TimeRule, rounded};
use crate::util::{Digest, Error, ErrorKind, Result, Verdict, limits, parallel};

/// The limit while measuring.
const GENEROUS: Duration = Duration::from_secs(60);
const WITHOUT_TESTS: Duration = Duration::from_secs(5);

/// It is cached, so that the limit stays put from one command to the next.
#[derive(Serialize)]
struct LongestRun {
    limits: ProblemLimits,
    program: Digest,
    tests: Vec<Digest>,
}

impl CacheKey for LongestRun {
    type Value = Option<Duration>;
}

pub fn infer_time_limit(problem: &mut Problem, host: &Host<'_>) -> Result<MeasuredRuns> {
    let mut measured = MeasuredRuns::new();
    let Some(TimeRule { factor, step }) = problem.time_rule.take() else { return Ok(measured) };
    if problem.unfinished.is_some() {
        // Samples say nothing of how long a solution takes on a large input.
        problem.rules.limits.time = WITHOUT_TESTS;
        let seconds = WITHOUT_TESTS.as_secs();
        problem.warnings.push(format!(
            "no time limit is stated, and there are no tests to infer one from; {seconds} s is used"
        ));
        return Ok(measured);
    }
    problem.rules.limits.time = GENEROUS;
    let slowest = slowest(&Helpers::keeping_warnings(problem, host)?, &mut measured)?;
    let steps = (slowest.as_secs_f64() * factor / step).ceil().max(1.0);
    let seconds = rounded(steps * step).clamp(0.001, limits::MAX_SECONDS);
    problem.rules.limits.time = Duration::from_secs_f64(seconds);
    let rule = format!("{factor} times the slowest run here that has to meet it, rounded up");
    problem.warnings.push(format!("no time limit is stated; {seconds} s is {rule}"));
    Ok(measured)
}

fn slowest(helpers: &Helpers<'_>, measured: &mut MeasuredRuns) -> Result<Duration> {
    let Helpers { problem, host, .. } = helpers;
    let bounds_time =
        |solution: &&Solution| problem.tests.iter().any(|test| solution.bounds_time(&test.name));
    let solutions = Vec::from_iter(problem.solutions.iter().filter(bounds_time));
    let sources = Vec::from_iter(solutions.iter().map(|solution| &solution.source));
    let (set, compiled) = build_tests_and_solutions(helpers, Locking::Check, &sources)?;
    let mut timed = Vec::new();
    for (solution, compiled) in solutions.iter().zip(compiled) {
        let mut seen = HashSet::new();
        let tests = set.tests.iter().filter(|test| solution.bounds_time(&test.plan.name));
        let tests = Vec::from_iter(
            tests.filter(|test| test.known_digest().is_none_or(|own| seen.insert(own))),
        );
        match compiled {
            // Leaving it out would give a lower limit.
            Err(error) if error.kind == ErrorKind::Host => return Err(error),
            Ok(Ok(program)) => timed.push((program, tests)),
            _ => {}
        }
    }
    let mut slowest = None;
    for (program, tests) in &timed {
        let digests = tests.iter().map(|test| set.digest(test)).collect::<Result<_>>()?;
        let key =
            LongestRun { limits: problem.rules.limits, program: program.identity, tests: digests };
        let measure = || longest_run(helpers, &set, program, tests, measured);
        slowest = slowest.max(host.cache.get_or_make(&key, measure)?);
    }
    slowest.ok_or_else(|| {
        Error::package("no time limit is stated, and no accepted solution runs here")
            .hint("give one with --time-limit")
    })
}

/// A run that never ends says nothing about the limit, and neither does one past the memory limit.
fn longest_run(
    Helpers { host, evaluator, .. }: &Helpers<'_>,
    set: &TestSet,
    program: &Program,
    tests: &[&Test],
    measured: &mut MeasuredRuns,
) -> Result<Option<Duration>> {
    host.progress.stage(&format!("timing {}", program.path.display()), Some(tests.len()));
    let run = |test: &Test| {
        let outcome = evaluator.evaluate(program, &set.case(test)?)?;
        host.progress.step();
        if outcome.verdict == Verdict::JudgeError {
            return Err(
                Error::package(outcome.reason).context(format_args!("test `{}`", test.plan.name))
            );
        }
        Ok((!matches!(outcome.run.end, End::Exceeded(_))).then(|| TestRun::new(outcome)))
    };
    let stops = |ran: &Result<_>| !matches!(ran, Ok(Some(_)));
    let runs = parallel::scan(host.jobs, tests.len(), |index| Some(run(tests[index])), stops);
    let mut longest = None;
    for (ran, test) in runs.into_iter().zip(tests) {
        let Some(ran) = ran? else { break };
        longest = longest.max(Some(ran.result.cpu));
        let digest = test.known_digest().filter(|_| ran.result.verdict == Verdict::Accepted);
        measured.extend(digest.map(|digest| ((program.identity, digest), ran)));
    }
    Ok(longest)
}
