//! Shrinking a failure: what the shrinker asks about each edit, and the order of its passes.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::case::{Case, Tester};
use super::oracle::{Candidate, Oracle};
use super::run::{Attempt, Draw, Search};
use super::small_inputs::{small_inputs, written_tests};
use crate::input::shrink::{Predicate, Shrinker};
use crate::input::spec::Spec;
use crate::judge::{Caching, Helpers};
use crate::util::{Error, ErrorKind, MIB, Progress, Result, Verdict, limits};

/// Trying other inputs seldom pays, so each go at it gets only this part of the time.
const SAMPLING_SHARE: u32 = 15;
const LEAST_SAMPLING_TIME: Duration = Duration::from_secs(2);
/// Above this size, a few small inputs are tried before any edit.
const LARGE_INPUT: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// No edit works any more.
    Finished,
    OutOfTime,
    Interrupted,
}

/// How shrinking went.
pub struct Shrinking {
    pub is_validated: bool,
    pub ending: Ending,
    pub elapsed: Duration,
}

struct StillFails<'a> {
    search: Search<'a>,
    progress: &'a dyn Progress,
    original_size: usize,
    deadline: Option<Instant>,
    host_failure: OnceLock<Error>,
}

impl StillFails<'_> {
    fn ending(&self) -> Ending {
        match self.deadline {
            _ if self.progress.is_interrupted() => Ending::Interrupted,
            Some(deadline) if Instant::now() >= deadline => Ending::OutOfTime,
            _ => Ending::Finished,
        }
    }
}

impl Predicate for StillFails<'_> {
    fn still_fails(&self, input: &[u8]) -> bool {
        self.progress.step();
        match self.search.attempt(&Draw::Edit(input)) {
            Err(error) if matches!(error.kind, ErrorKind::Host | ErrorKind::Toolchain) => {
                self.host_failure.get_or_init(|| error);
                false
            }
            attempt => matches!(attempt, Ok(Some(Attempt::Failed(_)))),
        }
    }

    fn should_stop(&self) -> bool {
        self.ending() != Ending::Finished || self.host_failure.get().is_some()
    }

    fn improved(&self, input: &[u8]) {
        let (now, before) = (input.len(), self.original_size);
        self.progress
            .relabel(&format!("tries; shrunk from {before} bytes to {now}; Ctrl-C keeps that"));
    }
}

/// Warns if not.
pub fn can_shrink(case: &Case, progress: &dyn Progress) -> bool {
    let fits = case.candidate.input.len() as u64 <= limits::SHRINK_BYTES;
    if !fits {
        let most = limits::SHRINK_BYTES / MIB;
        progress.warn(&format!("the input is not shrunk: the limit for that is {most} MiB"));
    }
    fits
}

/// `None` if the result does not fail reliably. `small` keeps other inputs for the next call.
pub fn shrink_case(
    tester: Tester<'_>,
    original: &Case,
    time: Duration,
    small: &OnceLock<Vec<Vec<u8>>>,
) -> Result<Option<(Case, Shrinking)>> {
    let Candidate { input, origin, .. } = &*original.candidate;
    let Helpers { host, problem, validators, reference, .. } = tester.oracle.helpers;
    let inferred = inferred_spec(tester.oracle.helpers, input)?;
    let started = Instant::now();
    host.progress.catch_interrupts();
    host.progress.stage("tries at shrinking", None);
    // An edit can make either program loop, and a smaller input should not take longer.
    reference.answer(input, Caching::None)?;
    let reference_time = 4 * started.elapsed() + Duration::from_secs(1);
    let oracle = Oracle { reference_time, inferred: inferred.as_ref(), ..tester.oracle };
    let limit = problem.rules.limits.time;
    let program_time = match original.outcome.verdict {
        // Shrinking to the very edge of the limit would give a failure that does not repeat.
        Verdict::TimeLimit => limit.mul_f64(1.25),
        _ => limit.min(4 * original.outcome.run.cpu + Duration::from_millis(250)),
    };
    let mut search = Search::new(Tester { oracle, time: program_time, ..tester });
    search.like = Some(original);
    let predicate = StillFails {
        search,
        progress: host.progress,
        original_size: input.len(),
        deadline: started.checked_add(time),
        host_failure: OnceLock::new(),
    };
    let sampling_time = (time / SAMPLING_SHARE).max(LEAST_SAMPLING_TIME);
    let (best, ending) = (run_passes(&predicate, input, small, sampling_time), predicate.ending());
    predicate.host_failure.into_inner().map_or(Ok(()), Err)?;
    let best = Oracle::new(tester.oracle.helpers).answer(best, origin.clone())?;
    let failure = tester.failure(&Arc::new(Candidate { is_shrunk: true, ..best }))?;
    match failure.filter(|case| case.outcome.verdict == original.outcome.verdict) {
        Some(case) if ending == Ending::Interrupted || tester.confirms(&case)? => {
            let is_validated = validators.exist();
            Ok(Some((case, Shrinking { is_validated, ending, elapsed: started.elapsed() })))
        }
        _ => Ok(None),
    }
}

/// For a package with no spec, if the input meets it. What a generator prints can go beyond the tests,
/// so with no validator it is only for a package that has no generator either.
fn inferred_spec(helpers: &Helpers<'_>, input: &[u8]) -> Result<Option<Arc<Spec>>> {
    let Helpers { problem, validators, generators, .. } = helpers;
    let has_generator = problem.stress.iter().any(|recipe| !recipe.is_auto());
    if problem.spec().is_some()
        || !generators.auto.is_possible()
        || has_generator && !validators.exist()
    {
        return Ok(None);
    }
    match generators.auto.small_spec() {
        Err(error) if error.kind == ErrorKind::Host => Err(error),
        spec => Ok(spec.ok().flatten().filter(|spec| spec.validate(input).is_ok())),
    }
}

fn run_passes(
    predicate: &StillFails<'_>,
    input: &[u8],
    small: &OnceLock<Vec<Vec<u8>>>,
    sampling_time: Duration,
) -> Vec<u8> {
    let (oracle @ Oracle { helpers, .. }, started) =
        (predicate.search.tester.oracle, Instant::now());
    let spec = helpers.problem.spec().or(oracle.inferred).map(|own| &**own);
    let is_enough = || predicate.should_stop() || started.elapsed() > sampling_time;
    let small = small.get_or_init(|| small_inputs(helpers, spec, is_enough));
    let drawn = small.iter().step_by(small.len() / 20 + 1).cloned();
    let parsers =
        oracle.parsers(input, || written_tests(helpers).into_iter().chain(drawn).collect());
    let mut shrinker =
        Shrinker::new(input.to_vec(), predicate, helpers.host.jobs, helpers.validators.exist());
    if input.len() > LARGE_INPUT {
        try_others(&mut shrinker, small, 2, 40, sampling_time);
    }
    shrinker.reduce(&parsers);
    // Edits get stuck where the failure needs all its parts; a fresh small input may not.
    if try_others(&mut shrinker, small, 50, 700, sampling_time) {
        shrinker.reduce(&parsers);
    }
    shrinker.best
}

/// `inputs` are sorted by length.
fn try_others(
    shrinker: &mut Shrinker<'_>,
    inputs: &[Vec<u8>],
    per_length: usize,
    most: usize,
    time: Duration,
) -> bool {
    let by_length =
        inputs.chunk_by(|a, b| a.len() == b.len()).flat_map(|alike| alike.iter().take(per_length));
    let chosen: Vec<&Vec<u8>> =
        by_length.take_while(|input| input.len() < shrinker.best.len()).take(most).collect();
    let started = Instant::now();
    let in_time = |number: usize| (started.elapsed() < time).then(|| chosen[number].clone());
    shrinker.take_first(0, chosen.len(), in_time).is_some()
}
