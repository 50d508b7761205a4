//! Inferring a time limit from the accepted solutions, for a package that states none.

use std::time::Duration;

use super::{Depth, Judge};
use crate::digest::Key;
use crate::error::{Error, Result};
use crate::jury::Jury;
use crate::package::Problem;
use crate::parallel;
use crate::reproduce::Reproducer;
use crate::testset::{Locking, TestSet};
use crate::verdict::Verdict;
use crate::workshop::Workshop;

/// The limit while measuring.
const GENEROUS: Duration = Duration::from_secs(60);

/// Sets the limit to the slowest accepted run times the package's factor, rounded up to whole
/// seconds. The measurement is cached, so that the limit stays put from one command to the next.
pub fn infer_time_limit(problem: &mut Problem, workshop: &Workshop<'_>) -> Result<()> {
    let Some(factor) = problem.time_factor.take() else { return Ok(()) };
    problem.limits.time = GENEROUS;
    let slowest = slowest_accepted(problem, workshop)?.as_secs_f64();
    let seconds = (slowest * factor).ceil().clamp(1.0, crate::limits::MAX_SECONDS);
    problem.limits.time = Duration::from_secs_f64(seconds);
    problem.warnings.push(format!("no time limit is stated; {seconds} s is {factor} times the slowest accepted run here, rounded up"));
    Ok(())
}

fn slowest_accepted(problem: &Problem, workshop: &Workshop<'_>) -> Result<Duration> {
    let jury = Jury::new(problem, workshop)?;
    let set = TestSet::build(&jury, Locking::Check, &[])?;
    let accepted: Vec<_> = problem
        .solutions
        .iter()
        .filter(|solution| solution.expect == [Verdict::Accepted])
        .collect();
    let mut compiled =
        parallel::map(workshop.jobs, &accepted, |solution| jury.compile(&solution.source));
    compiled.retain(|compiled| matches!(compiled, Ok(Ok(_))));
    let programs = || compiled.iter().flatten().flatten();
    let mut key =
        programs().fold(Key::new("slowest accepted"), |key, program| key.part(program.identity.0));
    key = key.part(format!("{:?}", problem.limits));
    for test in &set.tests {
        key = key.part(set.input(test)?).part(set.answer(test)?);
    }
    let microseconds = workshop.store.get_or_make(key.finish(), || {
        let judge =
            Judge { jury: &jury, set: &set, reproducer: &Reproducer::default(), is_careful: false };
        let results = compiled.iter().zip(programs()).flat_map(|(compiled, program)| {
            judge.judge(&program.path, compiled, Depth::Decisive).tests
        });
        let slowest = results
            .filter(|result| result.verdict == Verdict::Accepted)
            .map(|result| result.cpu)
            .max();
        let unknown = || {
            Error::package("no time limit is stated, and no accepted solution runs here")
                .hint("give one with --time-limit")
        };
        Ok(slowest.ok_or_else(unknown)?.as_micros().to_string().into_bytes())
    })?;
    Ok(Duration::from_micros(String::from_utf8_lossy(&microseconds).parse().unwrap_or_default()))
}
