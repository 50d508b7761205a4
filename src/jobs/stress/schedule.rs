//! Which inputs a stress test tries, in which order.
//!
//! Iteration `i` depends only on the seed and `i`, and the earliest failure wins, so the number of
//! threads changes nothing.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::{Attempt, Counterexample, Hunter};
use crate::generators::iteration_seed;
use crate::host::Program;
use crate::input::spec::{SIZE_LEVELS, seed_at_level};
use crate::judge::{Caching, Outcome};
use crate::problem::{Generator, Recipe};
use crate::search::Prefilter;
use crate::util::{Error, ErrorKind, Result, Verdict, parallel};

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub iterations: Option<usize>,
    pub time: Option<Duration>,
}

impl Budget {
    pub const USUAL: Self = Self { iterations: Some(5000), time: Some(Duration::from_secs(30)) };
}

/// A spec's inputs climb a rung this often.
const ITERATIONS_PER_RUNG: usize = 8;
/// The rungs from here on are slow, so once they have been climbed they come up rarely.
const FIRST_LARGE_RUNG: usize = 10;
const LARGE_EVERY: usize = 64;
/// A reference that cannot answer this rung is broken, not merely a brute force.
const LOWEST_CEILING: usize = 2;
/// The bits of a seed that pick the recipe. The others can say how large the input is.
const RECIPE_BITS: u64 = (1 << 27) - 1;

fn rung_of(iteration: usize) -> usize {
    match iteration / ITERATIONS_PER_RUNG {
        climbed if climbed < FIRST_LARGE_RUNG => climbed,
        _ if iteration < FIRST_LARGE_RUNG * ITERATIONS_PER_RUNG + 8 => {
            FIRST_LARGE_RUNG + iteration % ITERATIONS_PER_RUNG / 2
        }
        _ if iteration.is_multiple_of(LARGE_EVERY) => {
            FIRST_LARGE_RUNG + iteration / LARGE_EVERY % (SIZE_LEVELS.len() - FIRST_LARGE_RUNG)
        }
        _ => iteration % FIRST_LARGE_RUNG,
    }
}

enum Stop {
    OutOfTime,
    Found(Box<Counterexample>),
    /// With the rung, for an input whose size the search chose.
    Broken(Error, Option<usize>),
}

impl Hunter<'_> {
    /// The seed alone picks the recipe, so that `replay --seed` needs no `--gen`.
    pub fn recipe_for(&self, seed: u64) -> Result<&Arc<Recipe>> {
        let recipes = &self.jury.problem.stress;
        let index = (seed & RECIPE_BITS).checked_rem(recipes.len() as u64).ok_or_else(|| {
            Error::usage("there is no generator to draw inputs from")
                .hint("name one with --gen RECIPE (`rinkside gen --list` shows the built-in ones), or a spec with --validator")
        })?;
        Ok(&recipes[index as usize])
    }

    /// Returns the number of inputs tried, and the first failure.
    pub fn stress(
        &self,
        program: &Program,
        seed: u64,
        budget: Budget,
    ) -> Result<(usize, Option<Counterexample>)> {
        self.try_out_generators()?;
        let (host, started) = (self.jury.host, Instant::now());
        let label = budget.time.map_or_else(
            || "inputs".to_owned(),
            |time| format!("inputs, for up to {} s", time.as_secs_f64()),
        );
        host.progress.stage(&label, budget.iterations);
        let (most, mut done, mut levels) =
            (budget.iterations.unwrap_or(usize::MAX / 2), 0, SIZE_LEVELS.len());
        let (skipped, prefilter) = (AtomicUsize::new(0), Prefilter::new(self.jury, program));
        let all_passed = |tried: usize| match skipped.load(Ordering::Relaxed) {
            0 => Ok((tried, None)),
            skipped if skipped >= tried => Err(Error::package(
                "the validator program refused every input that the spec generated",
            )
            .hint("tighten the spec, or name a generator with --gen")),
            skipped => {
                host.progress.warn(&format!(
                    "the validator program refused {skipped} of the inputs that the spec generated"
                ));
                Ok((tried - skipped, None))
            }
        };
        loop {
            let iterate = |offset: usize| {
                let index = done + offset;
                if index > 0 && budget.time.is_some_and(|time| started.elapsed() >= time) {
                    return Some((index, Stop::OutOfTime));
                }
                let seed = iteration_seed(seed, index as u64);
                let level = self
                    .recipe_for(seed)
                    .is_ok_and(|recipe| recipe.takes_size_from_seed())
                    .then(|| rung_of(index) % levels);
                let seed = level.map_or(seed, |level| seed_at_level(seed, level));
                let passes = prefilter.finds_dull(|jury, program| {
                    let input = jury.generate(self.recipe_for(seed)?, seed, Caching::Quick)?;
                    let outcome = || {
                        Outcome::new(jury, program, &input, &jury.answer(&input, Caching::Quick)?)
                    };
                    Ok(jury.validate(&input, None, Caching::Quick)?.is_ok()
                        && outcome()?.verdict == Verdict::Accepted)
                });
                let tried = if passes == Some(true) {
                    Ok(Attempt::Passed)
                } else {
                    self.attempt(program, seed, None, true)
                };
                if passes == Some(false) && matches!(tried, Ok(Attempt::Passed)) {
                    prefilter.was_wrong();
                }
                host.progress.step();
                match tried {
                    Ok(Attempt::Passed) => None,
                    Ok(Attempt::Skipped) => {
                        skipped.fetch_add(1, Ordering::Relaxed);
                        None
                    }
                    Ok(Attempt::Failed(found)) => Some((index + 1, Stop::Found(found))),
                    Err(error) => Some((index + 1, Stop::Broken(error, level))),
                }
            };
            match parallel::scan(host.jobs, most - done, iterate, |_| true).pop() {
                None => return all_passed(most),
                Some((tried, Stop::OutOfTime)) => return all_passed(tried),
                Some((tried, Stop::Found(found))) => return Ok((tried, Some(*found))),
                Some((tried, Stop::Broken(error, Some(level @ LOWEST_CEILING..))))
                    if error.kind == ErrorKind::TooSlow =>
                {
                    let reason = error.message.lines().next().unwrap_or_default();
                    host.progress.warn(&format!("{reason}; going on with smaller inputs only"));
                    (done, levels) = (tried, level);
                }
                Some((_, Stop::Broken(error, _))) => return Err(error),
            }
        }
    }

    /// Names a generator program that is not deterministic, or that ignores its seed.
    fn try_out_generators(&self) -> Result<()> {
        for recipe in self
            .jury
            .problem
            .stress
            .iter()
            .filter(|recipe| matches!(recipe.generator, Generator::Program(_)))
        {
            let mut seen = HashSet::new();
            for seed in (0..8).map(|iteration| iteration_seed(0, iteration)) {
                seen.insert(
                    self.jury
                        .generate(recipe, seed, Caching::Lasting)
                        .map_err(|error| error.context(recipe.with_seed(seed)))?,
                );
                if seen.len() > 1 {
                    break;
                }
            }
            if seen.len() == 1 {
                self.jury.host.progress.warn(&format!(
                    "`{recipe}` gave one input for eight seeds; does it use its seed?"
                ));
            }
        }
        Ok(())
    }
}
