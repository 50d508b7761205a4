//! Other valid inputs, which show a format's structure and may fail too.

use std::collections::HashMap;

use crate::generators::iteration_seed;
use crate::input::spec::{Spec, SpecOptions};
use crate::judge::{Caching, Helpers};
use crate::problem::{Generator, Input, Recipe};

/// Of each built-in recipe, and of each of a spec's lowest size levels.
const CHEAP_DRAWS: u64 = 600;
const PROGRAM_DRAWS: u64 = 3;
const BYTES_PER_RECIPE: usize = 200_000;
const SMALL_LEVELS: usize = 3;
const SMALL_ARGUMENTS: [i64; 4] = [2, 3, 5, 10];
const TESTS: usize = 20;

/// Small generated inputs, the shortest first. Of each length, the plainest and commonest come first.
pub fn small_inputs(
    helpers: &Helpers<'_>,
    spec: Option<&Spec>,
    should_stop: impl Fn() -> bool,
) -> Vec<Vec<u8>> {
    let mut counts = HashMap::<Vec<u8>, usize>::new();
    let mut draw = |most: u64, make: &dyn Fn(u64) -> Option<Vec<u8>>| {
        let mut room = BYTES_PER_RECIPE;
        for seed in (0..most).map(|draw| iteration_seed(1, draw)).take_while(|_| !should_stop()) {
            let Some((input, left)) = make(seed)
                .and_then(|input| room.checked_sub(input.len()).map(|left| (input, left)))
            else {
                break;
            };
            *counts.entry(input).or_default() += 1;
            room = left;
        }
    };
    if let Some(spec) = spec {
        (0..SMALL_LEVELS).for_each(|level| {
            draw(CHEAP_DRAWS, &|seed| spec.generate(&SpecOptions::at_level(level), seed).ok())
        });
    }
    let generate =
        |recipe: &Recipe, seed| helpers.generators.generate(recipe, seed, Caching::None).ok();
    for recipe in &helpers.problem.stress {
        match recipe.generator {
            Generator::Family(..) => draw(CHEAP_DRAWS, &|seed| generate(recipe, seed)),
            Generator::Spec(..) | Generator::Auto => {}
            Generator::Program(_) => {
                let mut variants: Vec<Recipe> =
                    SMALL_ARGUMENTS.iter().map(|&most| recipe.with_arguments_up_to(most)).collect();
                variants.dedup_by_key(|variant| variant.to_string());
                variants
                    .iter()
                    .for_each(|variant| draw(PROGRAM_DRAWS, &|seed| generate(variant, seed)));
            }
        }
    }
    let mut inputs: Vec<(Vec<u8>, usize)> = counts.into_iter().collect();
    inputs.sort_by_cached_key(|(input, count)| {
        let different =
            input.iter().fold(0_u128, |seen, byte| seen | 1 << (byte % 128)).count_ones();
        (input.len(), different, std::cmp::Reverse(*count), input.clone())
    });
    inputs.into_iter().map(|(input, _)| input).collect()
}

/// Some of the package's written tests.
pub fn written_tests(helpers: &Helpers<'_>) -> Vec<Vec<u8>> {
    let given = helpers.problem.tests.iter().filter_map(|test| {
        if let Input::Given(data) = &test.input { data.read().ok() } else { None }
    });
    given.take(TESTS).filter(|input| input.len() <= BYTES_PER_RECIPE).collect()
}
