//! Making an input from a recipe and a seed.

use std::thread;
use std::time::{Duration, SystemTime};

use super::{Care, Jury, not_deterministic};
use crate::digest::Key;
use crate::error::Result;
use crate::package::{Generator, Recipe};
use crate::toolchain::{Call, Program};

impl Jury<'_> {
    pub fn generate(&self, recipe: &Recipe, seed: u64, care: Care) -> Result<Vec<u8>> {
        let path = match &recipe.generator {
            Generator::Family(family, values) => return family.generate(values, seed),
            Generator::Spec(spec, wishes) => return spec.generate(wishes, seed),
            Generator::Program(path) => path,
        };
        let (generator, arguments) = (self.program("generator", path)?, recipe.arguments(seed));
        let call =
            Call { arguments: &arguments, ..Call::new(b"", self.problem.limits.for_helper()) };
        let input = self.output("generator", &generator, call, care)?;
        if care == Care::Lasting && generator.may_read_clock {
            self.rule_out_clock(&generator, call, &input)?;
        }
        Ok(input)
    }

    /// Checks that the generator and the reference print again what they printed once.
    pub fn confirm(&self, recipe: &Recipe, seed: u64, input: &[u8], answer: &[u8]) -> Result<()> {
        if let Generator::Program(path) = &recipe.generator
            && self.generate(recipe, seed, Care::Quick)? != input
        {
            return Err(not_deterministic("generator", path));
        }
        match &self.problem.reference {
            Some(path) if self.answer(input, Care::Quick)? != answer => {
                Err(not_deterministic("reference", path))
            }
            _ => Ok(()),
        }
    }

    /// Two runs in a row do not expose `srand(time(0))`, so one more is made in the next second,
    /// once for each version of a generator.
    fn rule_out_clock(&self, generator: &Program, call: Call<'_>, input: &[u8]) -> Result<()> {
        let key = Key::new("ignores the clock").part(generator.identity.0).finish();
        let check = || {
            let into_second = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_millis();
            // `time()` can lag by a clock tick.
            thread::sleep(Duration::from_millis((1020 - into_second).into()));
            let same = self.output("generator", generator, call, Care::Quick)? == input;
            if same { Ok(Vec::new()) } else { Err(not_deterministic("generator", &generator.path)) }
        };
        self.workshop.store.get_or_make(key, check).map(drop)
    }
}
