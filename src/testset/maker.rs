//! Making one test: get its input, validate it and answer it.

use std::collections::HashSet;

use super::shelf::{Held, Shelf};
use super::{Hashes, Test};
use crate::digest::Digest;
use crate::error::{Error, Kind, Result};
use crate::generators::test_seed;
use crate::jury::{Care, Invalid, Jury, Ruling};
use crate::package::{Data, Draw, PlannedTest};
use crate::text;

/// A generator that prints one input for this many seeds in a row ignores its seed.
const SAME_IN_A_ROW: u64 = 50;

pub struct Maker<'a> {
    pub jury: &'a Jury<'a>,
    pub shelf: &'a Shelf,
}

impl Maker<'_> {
    pub fn given(&self, plan: &PlannedTest, data: &Data) -> Result<Test> {
        let problem = self.jury.problem;
        let needs_no_look =
            problem.validators.is_empty() && problem.reference.is_none() && problem.lock.is_none();
        if let Some(answer) = plan.answer.clone().filter(|_| needs_no_look) {
            let (input, answer) = (Held::InPackage(data.clone()), Held::InPackage(answer));
            return Ok(Test { plan: plan.clone(), seed: None, input, answer, hashes: None });
        }
        self.validate(&data.read_for_validator()?, Care::Lasting)?;
        self.answered(plan, None, data.read()?)
    }

    pub fn seeded(&self, plan: &PlannedTest, draw: &Draw, seed: u64) -> Result<Test> {
        let make = || {
            let input = self.jury.generate(&draw.recipe, seed, Care::Lasting)?;
            self.validate(&input, Care::Lasting)?;
            self.answered(plan, Some(seed), input)
        };
        make().map_err(|error| error.context(draw.recipe.with_seed(seed)))
    }

    /// Draws until the input is not `taken` and its answer is one to keep.
    pub fn drawn(&self, plan: &PlannedTest, draw: &Draw, taken: &HashSet<Digest>) -> Result<Test> {
        let (mut tried, mut repeats) = (HashSet::new(), 0);
        for attempt in 0..draw.tries {
            let seed = test_seed(self.jury.problem.seed, &plan.name, attempt);
            // The first draw is made with care, so that a generator that ignores its seed is named for that.
            let care = if attempt == 0 { Care::Lasting } else { Care::Quick };
            let mut is_wanted = || -> Result<bool> {
                let input = self.jury.generate(&draw.recipe, seed, care)?;
                let hash = Digest::of(&input);
                repeats += u64::from(taken.contains(&hash));
                if !tried.insert(hash) || taken.contains(&hash) {
                    return Ok(false);
                }
                let Some(keep) = &draw.keep else { return Ok(true) };
                self.validate(&input, care)?;
                Ok(keep.holds(&self.jury.answer(&input, care)?))
            };
            if is_wanted().map_err(|error| error.context(draw.recipe.with_seed(seed)))? {
                return self.seeded(plan, draw, seed);
            }
            if tried.len() == 1 && attempt >= SAME_IN_A_ROW {
                break;
            }
        }
        let (recipe, different) = (&draw.recipe, text::plural(tried.len(), "different input"));
        Err(match &draw.keep {
            Some(keep) if repeats == 0 => {
                Error::package(format!("`{recipe}` gave {different}, and none has `{}`", keep.text))
                    .hint("change the recipe or `keep`, or raise `tries`")
            }
            _ => Error::package(format!(
                "`{recipe}` gave {different}, and every one that could be kept is already a test"
            ))
            .hint("lower `count`, widen the recipe, or make the generator use its seed"),
        })
    }

    fn validate(&self, input: &[u8], care: Care) -> Result<()> {
        self.jury
            .validate(input, care)?
            .map_err(|Invalid(why)| Error::package(format!("the input is invalid: {why}")))
    }

    fn answered(&self, plan: &PlannedTest, seed: Option<u64>, input: Vec<u8>) -> Result<Test> {
        let answer = match &plan.answer {
            Some(stated) => stated
                .read()
                .and_then(|stated| self.hold_reference_to(&input, &stated).map(|()| stated))?,
            None if self.jury.problem.reference.is_none() => {
                return Err(Error::package("it has no answer, and there is no reference solution to give one")
                    .hint("put NAME.ans beside NAME.in, or name a reference with --ref SOURCE or with `reference` in problem.toml"));
            }
            None => self.jury.answer(&input, Care::Lasting)?,
        };
        let hashes = Some(Hashes { input: Digest::of(&input), answer: Digest::of(&answer) });
        Ok(Test {
            plan: plan.clone(),
            seed,
            input: self.shelf.hold(input)?,
            answer: self.shelf.hold(answer)?,
            hashes,
        })
    }

    fn hold_reference_to(&self, input: &[u8], stated: &[u8]) -> Result<()> {
        let Some(reference) = &self.jury.problem.reference else { return Ok(()) };
        match self.jury.check(input, stated, &self.jury.answer(input, Care::Lasting)?)? {
            Ruling::Right => Ok(()),
            Ruling::Unknown(why) => Err(Error::package(why)),
            Ruling::Wrong(mismatch) => {
                let (reference, how) = (reference.display(), mismatch.message);
                Err(Error::new(
                    Kind::FalseClaim,
                    format!("the reference {reference} disagrees with the stated answer: {how}"),
                ))
            }
        }
    }
}
