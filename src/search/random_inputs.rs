//! The inputs of `stress`: from the package's recipes, and from a spec at growing sizes.
//!
//! Input `i` depends only on the seed and `i`. Released seeds pin that.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::run::{Attempt, Draw, Source};
use crate::generators::iteration_seed;
use crate::input::spec::{SIZE_LEVELS, seed_at_level};
use crate::judge::{Helpers, Invalid};
use crate::problem::Recipe;
use crate::util::{Error, Result};

/// A spec's inputs go up a size level this often.
const ITERATIONS_PER_LEVEL: usize = 8;
/// The levels from here on are slow, so once they have been reached they come up rarely.
const FIRST_LARGE_LEVEL: usize = 10;
const LARGE_EVERY: usize = 64;
/// A reference that cannot answer this level is broken, not merely a brute force.
pub const LOWEST_CEILING: usize = 2;
/// The search gives up when it has found no valid input for this long.
const ALL_REFUSED_FOR: Duration = Duration::from_secs(5);
/// The bits of a seed that pick the recipe. The others can say how large the input is.
const RECIPE_BITS: u64 = (1 << 27) - 1;

fn level_of(iteration: usize) -> usize {
    match iteration / ITERATIONS_PER_LEVEL {
        reached if reached < FIRST_LARGE_LEVEL => reached,
        _ if iteration < FIRST_LARGE_LEVEL * ITERATIONS_PER_LEVEL + 8 => {
            FIRST_LARGE_LEVEL + iteration % ITERATIONS_PER_LEVEL / 2
        }
        _ if iteration.is_multiple_of(LARGE_EVERY) => {
            FIRST_LARGE_LEVEL + iteration / LARGE_EVERY % (SIZE_LEVELS.len() - FIRST_LARGE_LEVEL)
        }
        _ => iteration % FIRST_LARGE_LEVEL,
    }
}

/// The seed alone picks the recipe, so that `replay --seed` needs no `--gen`.
pub fn recipe_for(recipes: &[Arc<Recipe>], seed: u64) -> Result<&Arc<Recipe>> {
    let index = (seed & RECIPE_BITS).checked_rem(recipes.len() as u64).ok_or_else(|| {
        let help = "name one with --gen RECIPE (`rinkside gen --list` shows the built-in ones), a validator with --validator, or a folder of samples with -p";
        Error::usage("there is no generator, validator or test to draw inputs from").hint(help)
    })?;
    Ok(&recipes[index as usize])
}

pub struct RandomInputs<'a> {
    pub helpers: &'a Helpers<'a>,
    pub recipes: &'a [Arc<Recipe>],
    pub seed: u64,
    pub deadline: Option<Instant>,
    /// How many of the size levels are in use.
    pub levels: usize,
    /// The inputs from a spec that a validator program beside it has refused.
    pub refused: AtomicUsize,
    /// The first such refusal, and when it came.
    pub first_refusal: OnceLock<(Instant, Error)>,
    pub has_valid: AtomicBool,
}

impl RandomInputs<'_> {
    /// An input's recipe and seed, and its size level if the search chose that.
    pub fn origin(&self, number: usize) -> Result<(&Arc<Recipe>, u64, Option<usize>)> {
        let seed = iteration_seed(self.seed, number as u64);
        let recipe = recipe_for(self.recipes, seed)?;
        let level = recipe.takes_size_from_seed().then(|| level_of(number) % self.levels);
        Ok((recipe, level.map_or(seed, |level| seed_at_level(seed, level)), level))
    }
}

impl Source for RandomInputs<'_> {
    fn draw(&self, number: usize) -> Result<Draw<'_>> {
        if number > 0 && self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Ok(Draw::End);
        }
        self.origin(number).map(|(recipe, seed, _)| Draw::Recipe(recipe, seed))
    }

    fn observe(&self, number: usize, attempt: &Attempt, _: Duration) -> Result<()> {
        self.helpers.host.progress.step();
        match attempt {
            // A spec cannot know what a validator program beside it will refuse.
            Attempt::Refused(invalid @ Invalid::ByProgram(_))
                if self.origin(number)?.0.is_from_spec() =>
            {
                self.refused.fetch_add(1, Ordering::Relaxed);
                let (since, error) =
                    self.first_refusal.get_or_init(|| (Instant::now(), invalid.of_all_from_spec()));
                let is_hopeless =
                    !self.has_valid.load(Ordering::Relaxed) && since.elapsed() > ALL_REFUSED_FOR;
                if is_hopeless { Err(error.clone()) } else { Ok(()) }
            }
            Attempt::Refused(invalid) => Err(invalid.error("the input")),
            Attempt::Passed(_) | Attempt::Failed(_) => {
                self.has_valid.store(true, Ordering::Relaxed);
                Ok(())
            }
        }
    }
}
