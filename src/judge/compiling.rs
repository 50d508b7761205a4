//! Compiling a package's programs and building its tests together, so that no core waits.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::helpers::Helpers;
use super::testset::{Locking, build_tests};
use crate::host::Compiled;
use crate::problem::{Helper, TestSet};
use crate::util::{Result, parallel};

enum Step<'a> {
    Helper(Helper, &'a PathBuf),
    Solution(usize),
    Tests,
}

/// Compiles solutions, knowing how many of the package's could share a precompiled header.
struct Solutions<'a> {
    helpers: &'a Helpers<'a>,
    sharing: Vec<&'a PathBuf>,
}

impl<'a> Solutions<'a> {
    fn new(helpers: &'a Helpers<'a>) -> Self {
        let shares = |source: &&PathBuf| {
            helpers.programs.read_submission(source).is_ok_and(|own| own.includes_everything())
        };
        let all = helpers.problem.solutions.iter().map(|solution| &solution.source);
        Self { helpers, sharing: all.filter(shares).collect() }
    }

    fn compile(&self, source: &Path) -> Result<Compiled> {
        let mut read = self.helpers.programs.read_submission(source)?;
        read.source.similar_count = Some(self.sharing.len());
        self.helpers.programs.build(read, source)
    }
}

/// No solution is timed meanwhile, since compilers would disturb that.
pub fn build_tests_and_solutions(
    helpers: &Helpers<'_>,
    locking: Locking,
    sources: &[&PathBuf],
) -> Result<(TestSet, Vec<Result<Compiled>>)> {
    let (Helpers { problem, host, programs, .. }, solutions) = (helpers, Solutions::new(helpers));
    let (sharing, others): (Vec<_>, Vec<_>) =
        (0..sources.len()).partition(|&index| solutions.sharing.contains(&sources[index]));
    // The first of those may precompile the header, which the rest would wait for.
    let mut steps = Vec::from_iter(sharing.first().copied().map(Step::Solution));
    let needed = helpers.needed(problem.tests.iter().filter_map(|plan| plan.generator()));
    steps.extend(needed.into_iter().map(|(role, path)| Step::Helper(role, path)));
    steps.extend(others.iter().chain(sharing.iter().skip(1)).copied().map(Step::Solution));
    steps.push(Step::Tests);

    let compiled = Vec::from_iter(sources.iter().map(|_| OnceLock::new()));
    let compile = |index: usize| solutions.compile(sources[index]);
    let (set, build) = (OnceLock::new(), || build_tests(helpers, locking, &[]));
    let is_broken = |index: usize| {
        match steps[index] {
            Step::Helper(role, path) if programs.helper(role, path).is_err() => return Some(()),
            Step::Helper(..) => {}
            Step::Solution(own) => _ = compiled[own].set(compile(own)),
            Step::Tests => _ = set.set(build()),
        }
        host.progress.step();
        None
    };
    host.progress.stage("compiling", Some(steps.len()));
    parallel::scan(host.jobs, steps.len(), is_broken, |()| true);
    // A broken helper has ended that early, and building the tests reports it.
    let set = set.into_inner().unwrap_or_else(build)?;
    let rest =
        |(index, own): (usize, OnceLock<_>)| own.into_inner().unwrap_or_else(|| compile(index));
    Ok((set, compiled.into_iter().enumerate().map(rest).collect()))
}

/// Fills the cache with the validators and the solutions that should fail, one at a time.
pub fn compile_ahead(helpers: &Helpers<'_>) {
    let (Helpers { problem, programs, .. }, solutions) = (helpers, Solutions::new(helpers));
    problem.validator_programs().for_each(|path| _ = programs.helper(Helper::Validator, path));
    let failing = problem.solutions.iter().filter(|solution| !solution.is_model());
    failing.rev().for_each(|solution| _ = solutions.compile(&solution.source));
}
