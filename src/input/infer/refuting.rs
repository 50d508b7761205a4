//! Refuting guessed rules where the validator has one that no spec states. That one refuses nearly any draw
//! or edit, so every guess seems needed. Most such rules still hold if all the values move together.

use super::draft::{Draft, Rule};
use super::learner::Learner;
use crate::generators::Sampler;
use crate::input::related_edits::{magnified, negated, swapped};
use crate::util::Result;

const RUNS: usize = 24;
const TRIES_EACH: usize = 8;

impl Learner<'_> {
    pub fn drop_refuted_rules(&mut self) -> Result<()> {
        let bare = Draft { rules: Vec::new(), ..self.draft.clone() };
        let (Some(spec), mut sampler) = (bare.spec(), Sampler::new("refuting", self.seed)) else {
            return Ok(());
        };
        let fits = |input: &[u8]| spec.validate(input).is_ok();
        for turn in 0..RUNS {
            let Some(guessed) = self.draft.spec().filter(|_| !self.draft.rules.is_empty()) else {
                break;
            };
            let moved = |_| {
                let layout = spec.layout(&self.valid.get(sampler.index(self.valid.len()))?.text)?;
                let input = match turn % 3 {
                    0 => magnified(&layout, &mut sampler, &fits),
                    1 => Some(negated(&layout)),
                    _ => swapped(&layout, &mut sampler),
                };
                input.filter(|own| fits(own) && guessed.validate(own).is_err())
            };
            let Some(input) = (0..TRIES_EACH).find_map(moved) else { continue };
            self.runs += 1;
            if self.accepts(&input)? {
                let holds = |rule: &Rule| {
                    bare.with(rule).spec().is_none_or(|own| own.validate(&input).is_ok())
                };
                self.draft.rules.retain(holds);
            }
        }
        Ok(())
    }
}
