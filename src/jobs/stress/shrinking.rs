//! Shrinking a counterexample: the oracle that the shrinker asks, and the order of its passes.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::{Case, Counterexample, Hunter};
use crate::host::{Limits, Program};
use crate::input::guess::guess_parsers;
use crate::input::layout::LayoutParser;
use crate::input::shrink::{Oracle, Shrinker};
use crate::judge::{Caching, Jury, Outcome};
use crate::search::{Prefilter, small_inputs, written_tests};
use crate::util::{Error, ErrorKind, Result, Verdict, limits};

/// Trying other inputs is a side bet, so it gets at most this long.
const SAMPLING_TIME: Duration = Duration::from_secs(2);
/// Above this size, a few small inputs are tried before any edit.
const LARGE_INPUT: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// No edit works any more.
    Finished,
    OutOfTime,
    Interrupted,
}

#[derive(Debug)]
pub struct Shrunk {
    pub case: Case,
    pub is_validated: bool,
    pub ending: Ending,
    pub elapsed: Duration,
}

struct Referee<'a> {
    hunter: &'a Hunter<'a>,
    program: &'a Program,
    prefilter: Prefilter<'a>,
    original: &'a Case,
    /// An edit can make either program loop, and a smaller input should not take longer.
    reference_time: Duration,
    program_time: Duration,
    deadline: Option<Instant>,
    host_failure: OnceLock<Error>,
}

impl Referee<'_> {
    fn judge(&self, input: &[u8]) -> Result<bool> {
        let is_dull = self.prefilter.finds_dull(|jury, program| {
            Ok(self
                .outcome(jury, program, input)?
                .is_none_or(|outcome| outcome.verdict == Verdict::Accepted))
        });
        if is_dull == Some(true) {
            return Ok(false);
        }
        let fails = self
            .outcome(self.hunter.jury, self.program, input)
            .map(|outcome| outcome.is_some_and(|outcome| self.original.is_like(&outcome)));
        if is_dull == Some(false) && !matches!(fails, Ok(true)) {
            self.prefilter.was_wrong();
        }
        fails
    }

    /// `None` if the input is invalid.
    fn outcome(&self, jury: &Jury<'_>, program: &Program, input: &[u8]) -> Result<Option<Outcome>> {
        if jury.validate(input, None, Caching::Quick)?.is_err() {
            return Ok(None);
        }
        let expected =
            jury.answer_within(input, &jury.problem.settings, self.reference_time, Caching::Quick)?;
        let usual = jury.problem.limits.for_solution(expected.len());
        let limits = Limits {
            cpu: self.program_time,
            wall: usual.wall.min(jury.problem.limits.wall_for(self.program_time)),
            ..usual
        };
        Outcome::within(limits, jury, program, jury.case(input, &expected)).map(Some)
    }

    fn ending(&self) -> Ending {
        match (self.hunter.jury.host.progress.is_interrupted(), self.deadline) {
            (true, _) => Ending::Interrupted,
            (_, Some(deadline)) if Instant::now() >= deadline => Ending::OutOfTime,
            _ => Ending::Finished,
        }
    }
}

impl Oracle for Referee<'_> {
    fn still_fails(&self, input: &[u8]) -> bool {
        self.hunter.jury.host.progress.step();
        self.judge(input).unwrap_or_else(|error| {
            if matches!(error.kind, ErrorKind::Host | ErrorKind::Toolchain) {
                self.host_failure.get_or_init(|| error);
            }
            false
        })
    }

    fn should_stop(&self) -> bool {
        self.ending() != Ending::Finished || self.host_failure.get().is_some()
    }

    fn improved(&self, input: &[u8]) {
        let (now, before) = (input.len(), self.original.input.len());
        self.hunter
            .jury
            .host
            .progress
            .relabel(&format!("tries; shrunk from {before} bytes to {now}; Ctrl-C keeps that"));
    }
}

impl Hunter<'_> {
    pub fn shrink(
        &self,
        program: &Program,
        found: &mut Counterexample,
        time: Duration,
    ) -> Result<()> {
        let (jury, original, started) = (self.jury, &found.case, Instant::now());
        let progress = jury.host.progress;
        if original.input.len() as u64 > limits::SHRINK_BYTES {
            progress.warn(&format!(
                "the input is not shrunk: the limit for that is {} MiB",
                limits::SHRINK_BYTES / limits::MIB
            ));
            return Ok(());
        }
        progress.catch_interrupts();
        progress.stage("tries at shrinking", None);
        jury.answer(&original.input, Caching::Quick)?;
        let reference_time = 4 * started.elapsed() + Duration::from_secs(1);
        let limit = jury.problem.limits.time;
        let program_time = match original.failure.verdict {
            // Shrinking to the very edge of the limit would give a failure that does not repeat.
            Verdict::TimeLimit => limit.mul_f64(1.25),
            _ => limit.min(
                4 * Outcome::new(jury, program, &original.input, &original.expected)?.run.cpu
                    + Duration::from_millis(250),
            ),
        };
        let deadline = started.checked_add(time);
        let referee = Referee {
            hunter: self,
            program,
            prefilter: Prefilter::new(jury, program),
            original,
            reference_time,
            program_time,
            deadline,
            host_failure: OnceLock::new(),
        };
        let is_validated = jury.has_validator();
        let best = self.run_passes(&referee, is_validated);
        let ending = referee.ending();
        if let Some(error) = referee.host_failure.into_inner() {
            return Err(error);
        }

        let describe =
            || ("the shrunk input".to_owned(), self.reproducer.replay_input(&program.path, &best));
        match self.try_input(program, &best, describe)? {
            Some(case)
                if case.failure.verdict == original.failure.verdict
                    && (ending == Ending::Interrupted || self.repeats(program, &case)?) =>
            {
                found.shrunk =
                    Some(Shrunk { case, is_validated, ending, elapsed: started.elapsed() });
            }
            _ => found.is_flaky = true,
        }
        Ok(())
    }

    fn run_passes(&self, referee: &Referee<'_>, is_validated: bool) -> Vec<u8> {
        let (jury, input) = (self.jury, &referee.original.input);
        let started = Instant::now();
        let is_enough = || referee.should_stop() || started.elapsed() > SAMPLING_TIME;
        let small = self.small_inputs.get_or_init(|| small_inputs(jury, is_enough));
        let parsers: Vec<LayoutParser<'_>> = match jury.problem.spec() {
            Some(spec) => vec![Box::new(|input| spec.layout(input))],
            None => {
                let drawn = small.iter().step_by(small.len() / 20 + 1).cloned();
                guess_parsers(
                    input,
                    &written_tests(jury).into_iter().chain(drawn).collect::<Vec<_>>(),
                    is_validated,
                )
            }
        };
        let mut shrinker = Shrinker::new(input.clone(), referee, jury.host.jobs, is_validated);
        if input.len() > LARGE_INPUT {
            try_others(&mut shrinker, small, 2, 40);
        }
        shrinker.reduce(&parsers);
        // Edits get stuck where the failure needs all its parts; a fresh small input may not.
        if try_others(&mut shrinker, small, 50, 700) {
            shrinker.reduce(&parsers);
        }
        shrinker.best
    }
}

/// `inputs` are sorted by length.
fn try_others(
    shrinker: &mut Shrinker<'_>,
    inputs: &[Vec<u8>],
    per_length: usize,
    most: usize,
) -> bool {
    let by_length =
        inputs.chunk_by(|a, b| a.len() == b.len()).flat_map(|alike| alike.iter().take(per_length));
    let chosen: Vec<&Vec<u8>> =
        by_length.take_while(|input| input.len() < shrinker.best.len()).take(most).collect();
    let started = Instant::now();
    shrinker
        .take_first(0, chosen.len(), |number| {
            (started.elapsed() < SAMPLING_TIME).then(|| chosen[number].clone())
        })
        .is_some()
}
