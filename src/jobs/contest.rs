//! Doing one job for each problem of a contest.

use crate::host::HostSettings;
use crate::problem::{Contest, ContestProblem};
use crate::util::{Diverted, Error, Result};

/// One problem's error does not stop the others, but Ctrl-C does. Errors and warnings name the problem.
pub fn each_problem<T>(
    settings: &HostSettings<'_>,
    contest: &Contest,
    mut job: impl FnMut(&HostSettings<'_>, &ContestProblem) -> Result<T>,
) -> Vec<Result<T>> {
    let run = |problem: &ContestProblem| {
        let label = problem.label();
        let warn = |warning: &str| settings.progress.warn(&format!("{label}: {warning}"));
        let progress = Diverted(settings.progress, &warn);
        let own = settings.with_progress(&progress);
        let done = settings.progress.stop_if_interrupted().and_then(|()| job(&own, problem));
        done.map_err(|error: Error| error.context(&label))
    };
    contest.problems.iter().map(run).collect()
}
