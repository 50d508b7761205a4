//! The one loop: draw an input, try the program on it, and stop at a failure that counts.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::case::{Case, Tester};
use super::oracle::{Candidate, Oracle};
use super::prefilter::Prefilter;
use crate::host::Program;
use crate::judge::{Caching, Helpers, Invalid};
use crate::problem::Recipe;
use crate::util::{Digest, Result, Verdict, parallel};

/// Generated inputs are told apart until this many differ.
const MANY_INPUTS: usize = 100;

/// An input as a source gives it.
pub enum Draw<'s> {
    /// Still to be generated, validated and answered.
    Recipe(&'s Recipe, u64),
    /// Still to be validated and answered. Most edits are invalid, and nobody asks why.
    Edit(&'s [u8]),
    Ready(Arc<Candidate>),
    /// Too large for a fork server, or wanted for its exact time.
    Heavy(Arc<Candidate>),
    /// There is none under this number.
    Nothing,
    /// There are no more, or no time for more.
    End,
}

pub enum Attempt {
    /// With the program's CPU time.
    Passed(Duration),
    Refused(Invalid),
    Failed(Box<Case>),
}

pub trait Source: Sync {
    fn draw(&self, number: usize) -> Result<Draw<'_>>;
    /// Hears how that input went, and how long it took to find out. An error ends the search.
    fn observe(&self, number: usize, attempt: &Attempt, took: Duration) -> Result<()>;
}

pub struct Search<'a> {
    pub tester: Tester<'a>,
    /// With one, a failure of another kind counts as a pass.
    pub like: Option<&'a Case>,
    prefilter: Prefilter<'a>,
    generated: Mutex<HashSet<Digest>>,
}

impl<'a> Search<'a> {
    pub fn new(tester: Tester<'a>) -> Self {
        Self {
            tester,
            like: None,
            prefilter: Prefilter::new(tester.oracle.helpers, tester.program),
            generated: Mutex::default(),
        }
    }

    /// How many different inputs the recipes gave, unless they gave many.
    pub fn few_inputs(&self) -> Option<usize> {
        Some(self.generated.lock().len()).filter(|count| *count < MANY_INPUTS)
    }

    /// Goes through `numbers` until `keep` makes something of a failure, and says how far that was.
    /// The earliest number wins, so `jobs` changes nothing.
    pub fn run<T: Send>(
        &self,
        source: &dyn Source,
        numbers: Range<usize>,
        jobs: usize,
        keep: impl Fn(usize, Case) -> Result<Option<T>> + Sync,
    ) -> (usize, Result<Option<T>>) {
        let try_on = |number, draw: Draw<'_>| {
            let started = Instant::now();
            let Some(attempt) = self.attempt(&draw)? else { return Ok(None) };
            source.observe(number, &attempt, started.elapsed())?;
            if let Attempt::Failed(case) = attempt { keep(number, *case) } else { Ok(None) }
        };
        let step = |offset: usize| {
            let number = numbers.start + offset;
            match source.draw(number) {
                Ok(Draw::End) => Some((number, Ok(None))),
                drawn => {
                    let stop = drawn.and_then(|draw| try_on(number, draw)).transpose()?;
                    Some((number + 1, stop.map(Some)))
                }
            }
        };
        parallel::scan(jobs, numbers.len(), step, |_| true).pop().unwrap_or((numbers.end, Ok(None)))
    }

    /// Fork servers may say that an input is of no interest. All else is left to ordinary runs.
    pub fn attempt(&self, draw: &Draw<'_>) -> Result<Option<Attempt>> {
        let guess = |helpers: &Helpers<'_>, program: &Program| {
            let oracle = Oracle { helpers, ..self.tester.oracle };
            self.attempt_with(Tester { oracle, program, ..self.tester }, draw)
        };
        let is_light = matches!(draw, Draw::Recipe(..) | Draw::Edit(_) | Draw::Ready(_));
        let is_alarm = match is_light.then(|| self.prefilter.guess(guess)).flatten() {
            Some(passed @ Ok(Some(Attempt::Passed(_)))) => return passed,
            Some(refused @ Ok(Some(Attempt::Refused(_)))) if matches!(draw, Draw::Edit(_)) => {
                return refused;
            }
            Some(Ok(Some(Attempt::Refused(_)))) | None => false,
            Some(_) => true,
        };
        let mut result = self.attempt_with(self.tester, draw);
        if let Ok(Some(Attempt::Failed(case))) = &result
            && self.like.is_some_and(|like| !like.is_like(&case.outcome))
        {
            result = Ok(Some(Attempt::Passed(case.outcome.run.cpu)));
        }
        if is_alarm && !matches!(result, Ok(Some(Attempt::Failed(_)))) {
            self.prefilter.was_wrong();
        }
        result
    }

    fn attempt_with(&self, tester: Tester<'_>, draw: &Draw<'_>) -> Result<Option<Attempt>> {
        let run = |candidate: Arc<Candidate>| {
            let outcome = tester.outcome(&candidate)?;
            Ok(Some(match outcome.verdict {
                Verdict::Accepted => Attempt::Passed(outcome.run.cpu),
                _ => Attempt::Failed(Box::new(Case { candidate, outcome })),
            }))
        };
        let (input, origin) = match draw {
            Draw::Recipe(recipe, seed) => {
                let generators = &tester.oracle.helpers.generators;
                let input = generators.generate(recipe, *seed, Caching::None)?;
                let digest = self.few_inputs().map(|_| Digest::of(&input));
                self.generated.lock().extend(digest);
                (input.into(), recipe.with_seed(*seed))
            }
            Draw::Edit(input) => (Cow::Borrowed(*input), String::new()),
            Draw::Ready(candidate) | Draw::Heavy(candidate) => return run(candidate.clone()),
            Draw::Nothing | Draw::End => return Ok(None),
        };
        match tester.oracle.validate(&input)? {
            Ok(()) => run(Arc::new(tester.oracle.answer(input.into_owned(), origin)?)),
            Err(invalid) => Ok(Some(Attempt::Refused(invalid))),
        }
    }
}
