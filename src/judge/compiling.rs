//! Compiling a package's programs and building its tests together, so that no core waits.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::helpers::Helpers;
use super::testset::{Locking, build_tests};
use crate::host::{Compiled, ReadProgram};
use crate::problem::{Helper, TestSet};
use crate::util::{Result, parallel};

enum Step<'a> {
    Helper(Helper, &'a PathBuf),
    Solution(usize),
    Tests,
}

/// No solution is timed meanwhile, since compilers would disturb that.
pub fn build_tests_and_solutions(
    helpers: &Helpers<'_>,
    locking: Locking,
    sources: &[&PathBuf],
) -> Result<(TestSet, Vec<Result<Compiled>>)> {
    let Helpers { problem, host, programs, .. } = helpers;
    let read = Vec::from_iter(sources.iter().map(|source| programs.read_submission(source)));
    let shares_header =
        |index: &usize| read[*index].as_ref().is_ok_and(ReadProgram::includes_everything);
    let (sharing, others): (Vec<_>, Vec<_>) = (0..sources.len()).partition(shares_header);
    // The first of those may precompile the header, which the rest would wait for.
    let mut steps = Vec::from_iter(sharing.first().copied().map(Step::Solution));
    let needed = helpers.needed(problem.tests.iter().filter_map(|plan| plan.generator()));
    steps.extend(needed.into_iter().map(|(role, path)| Step::Helper(role, path)));
    steps.extend(others.iter().chain(sharing.iter().skip(1)).copied().map(Step::Solution));
    steps.push(Step::Tests);

    let compile = |index: usize| {
        let mut own = read[index].clone()?;
        own.source.similar_count = Some(sharing.len());
        programs.build(own, sources[index])
    };
    let (compiled, set) =
        (Vec::from_iter(sources.iter().map(|_| OnceLock::new())), OnceLock::new());
    let build = || build_tests(helpers, locking, &[]);
    let take = |index: usize| {
        let is_broken = match steps[index] {
            Step::Helper(role, path) => programs.helper(role, path).is_err(),
            Step::Solution(own) => compiled[own].set(compile(own)).is_err(),
            Step::Tests => return set.set(build()).ok().map(|()| false),
        };
        host.progress.step();
        Some(is_broken)
    };
    host.progress.stage("compiling", Some(steps.len() - 1));
    parallel::scan(host.jobs, steps.len(), take, |is_broken| *is_broken);
    // A broken helper has ended that early, and building the tests reports it.
    let set = set.into_inner().unwrap_or_else(build)?;
    let rest =
        |(index, own): (usize, OnceLock<_>)| own.into_inner().unwrap_or_else(|| compile(index));
    Ok((set, compiled.into_iter().enumerate().map(rest).collect()))
}
