//! Running a solution whose results vary on the chosen tests again, since one pass says little of it.

use std::time::{Duration, Instant};

use super::agreement::Agreement;
use super::context::Context;
use super::result::GrownTest;
use crate::judge::Outcome;
use crate::search::{Case, Tester};
use crate::util::{Result, Verdict, parallel, text};

/// What it takes to trust a test. Where these would take more than their share of the time, fewer tests are kept.
const LEAST_ROUNDS: usize = 12;
const LEAST_ROUNDS_SHARE: f64 = 0.5;
/// For solutions that are quick.
const MOST_ROUNDS: usize = 40;
const MOST_ROUNDS_SHARE: f64 = 0.1;
/// For telling whether one solution's results vary.
const PROBING_TIME: Duration = Duration::from_millis(500);
const MOST_PROBES: usize = 8;

/// Leaves out each test that such a solution fails even once.
pub fn drop_unsteady_tests(
    context: Context<'_>,
    agreement: &Agreement<'_>,
    tests: &mut Vec<GrownTest>,
) -> Result<()> {
    let (host, failures) = (context.helpers.host, agreement.failures());
    // Where no solution has failed any input, a failure by bad luck is too unlikely to pay for.
    if failures.iter().all(|(_, failure)| failure.is_none()) || host.progress.is_interrupted() {
        return Ok(());
    }
    let unsteady = parallel::try_map(host.jobs, &failures, |(tester, failure)| {
        Ok(varies(*tester, failure.as_ref(), tests)?.then_some(*tester))
    })?;
    let testers = Vec::from_iter(unsteady.into_iter().flatten());
    if testers.is_empty() {
        return Ok(());
    }
    let is_failed = |test: &GrownTest| {
        testers.iter().try_fold(false, |has_failed, tester| {
            Ok(has_failed || tester.outcome(&test.candidate)?.verdict != Verdict::Accepted)
        })
    };
    let (started, count, mut rounds) = (Instant::now(), tests.len(), 0);
    let share_gone = || started.elapsed().div_duration_f64(context.options.time);
    while (rounds < LEAST_ROUNDS || rounds < MOST_ROUNDS && share_gone() < MOST_ROUNDS_SHARE)
        && !host.progress.is_interrupted()
    {
        let mut failed = parallel::try_map(host.jobs, tests, is_failed)?.into_iter();
        tests.retain(|_| failed.next() == Some(false));
        rounds += 1;
        if rounds == 1 {
            let step = (share_gone() * LEAST_ROUNDS as f64 / LEAST_ROUNDS_SHARE).ceil() as usize;
            *tests = tests.drain(..).rev().step_by(step.max(1)).rev().collect();
        }
    }
    host.progress.warn(&format!(
        "these do not always give the same result, so they ran {} on each test, which left out {}: {}",
        text::plural(rounds + 1, "time"),
        text::plural(count - tests.len(), "test"),
        text::some_of(testers.iter().map(|own| own.program.path.display())),
    ));
    Ok(())
}

/// On the input that it failed, or else on a test of middle length.
fn varies(tester: Tester<'_>, failure: Option<&Case>, tests: &[GrownTest]) -> Result<bool> {
    let middle = tests.get(tests.len() / 2).map(|own| &own.candidate);
    let Some(input) = failure.map(|own| &*own.candidate).or(middle) else { return Ok(false) };
    let (result, started) = (|own: Outcome| (own.verdict, own.run.stdout), Instant::now());
    let first = failure.map_or_else(|| tester.outcome(input), |own| Ok(own.outcome.clone()));
    let first = result(first?);
    for _ in (0..MOST_PROBES).take_while(|_| started.elapsed() < PROBING_TIME) {
        if result(tester.outcome(input)?) != first {
            return Ok(true);
        }
    }
    Ok(false)
}
