//! Inferring the time limit while the rest of the package compiles.

use std::thread;

use crate::host::Host;
use crate::jobs::options::PackageOptions;
use crate::judge::{Helpers, MeasuredRuns, compile_ahead};
use crate::problem::Problem;
use crate::util::Result;

/// Settles the problem and hands it to `then`. A validator can take longer to compile than the
/// solutions take to run, and stored tests do not depend on it. `load` gives the problem once more.
pub fn settle_then<T>(
    options: &PackageOptions,
    mut problem: Problem,
    load: impl FnOnce() -> Result<Problem>,
    host: &Host<'_>,
    then: impl FnOnce(&Problem, &MeasuredRuns) -> T,
) -> Result<T> {
    let is_stored = problem.tests.iter().all(|test| test.draw().is_none());
    let overlaps =
        problem.time_rule.is_some() && host.jobs > 1 && is_stored && problem.open_groups.is_empty();
    let copy = overlaps.then(load).transpose()?;
    thread::scope(|scope| {
        if let Some(copy) = &copy {
            // Whatever goes wrong here goes wrong again in the verification, which reports it.
            let compile = || Helpers::keeping_warnings(copy, host).map(|own| compile_ahead(&own));
            let _ = thread::Builder::new().spawn_scoped(scope, compile);
        }
        let validators =
            if overlaps { std::mem::take(&mut problem.validators) } else { Vec::new() };
        let measured = options.settle(&mut problem, host)?;
        problem.validators.extend(validators);
        Ok(then(&problem, &measured))
    })
}
