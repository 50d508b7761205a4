//! Running a solution whose results vary on the chosen tests again, since one pass says little of it.

use std::time::{Duration, Instant};

use super::agreement::Agreement;
use super::context::Context;
use super::result::GrownTest;
use crate::util::{Result, Verdict, parallel, text};

const MOST_ROUNDS: usize = 40;
/// Of the time. No round starts after that.
const SHARE: f64 = 0.12;
/// A seed from the clock changes once a second.
const LEAST_TIME: Duration = Duration::from_secs(2);

/// Leaves out each test that such a solution fails even once.
pub fn drop_unsteady_tests(
    context: Context<'_>,
    agreement: &Agreement<'_>,
    tests: &mut Vec<GrownTest>,
) -> Result<()> {
    let (host, testers) = (context.helpers.host, agreement.unsteady_solutions()?);
    let (started, count, mut rounds) = (Instant::now(), tests.len(), 0);
    let time = context.options.time.mul_f64(SHARE).max(LEAST_TIME);
    let is_failed = |test: &GrownTest| {
        testers.iter().try_fold(false, |has_failed, tester| {
            Ok(has_failed || tester.outcome(&test.candidate)?.verdict != Verdict::Accepted)
        })
    };
    if testers.is_empty() {
        return Ok(());
    }
    while rounds < MOST_ROUNDS && started.elapsed() < time && !host.progress.is_interrupted() {
        let mut failed = parallel::try_map(host.jobs, tests, is_failed)?.into_iter();
        tests.retain(|_| failed.next() == Some(false));
        rounds += 1;
    }
    host.progress.warn(&format!(
        "these do not always give the same result, so each test was run {} on them, which left out {}: {}",
        text::plural(rounds + 1, "time"),
        text::plural(count - tests.len(), "test"),
        text::some_of(testers.iter().map(|own| own.program.path.display())),
    ));
    Ok(())
}
