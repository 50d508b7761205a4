//! Bounds that a rule held back while one value at a time was changed, as `l <= r` holds back `l`.
//! Once the rules are known, whole inputs can be drawn that keep them.

use super::draft::{Basis, Draft, Kind};
use super::learner::Learner;
use super::size_probing::LARGEST_NUMBER;
use super::structure::Id;
use crate::input::spec::Expr;
use crate::util::Result;

/// It is more than any size in these recipes, and so more than an index can be.
const BEYOND_SIZES: i128 = 12;
const RECIPES: [&str; 3] =
    ["size=1..3 style=small", "size=2..4 style=random", "size=1..6 style=mixed"];
/// A size that is greater was not found by chance, and is costly to try again.
const MOST_RETRIED_SIZE: i128 = 100;
const EXACT_STEPS: usize = 12;

impl Learner<'_> {
    /// No input gets more than `most_bytes`. Returns whether a bound has moved.
    pub fn probe_held_bounds(&mut self, most_bytes: usize) -> Result<bool> {
        let is_probed =
            |&id: &Id| matches!(self.draft.fields[id].kind, Kind::Integer | Kind::Text(_));
        let (ids, mut has_moved) = (Vec::from_iter(self.draft.ids().filter(is_probed)), false);
        // In `a < b < c`, each high bound makes room for the one before it.
        let highs = ids.iter().rev().map(|&id| (id, 1));
        for (id, end) in highs.chain(ids.iter().map(|&id| (id, 0))) {
            if self.draft.fields[id].bases[end] == Basis::Probed {
                has_moved |= self.probe_held_bound(id, end, most_bytes)?
                    || end == 1 && self.probe_other_sizes(id)?;
            }
        }
        Ok(has_moved)
    }

    fn probe_held_bound(&mut self, id: Id, end: usize, most_bytes: usize) -> Result<bool> {
        let (before, sign) = (self.draft.clone(), if end == 0 { -1 } else { 1 });
        let Some(known) = before.spec() else { return Ok(false) };
        // All this is mirrored for a lower bound.
        let start = before.fields[id].bounds[end].constant().map_or(BEYOND_SIZES, |own| sign * own);
        let is_size = before.is_size(id);
        let most = match end {
            0 if before.is_text(id) => -1,
            0 if is_size => 0,
            _ if is_size && before.is_integer(id) && start > MOST_RETRIED_SIZE => start,
            _ if is_size || before.is_text(id) => most_bytes as i128,
            _ => LARGEST_NUMBER,
        };
        let with = |value: i128| {
            let mut draft = before.clone();
            draft.fields[id].bounds[end] = Expr::Constant(sign * value);
            draft
        };
        let allows = |learner: &mut Self, value: i128| {
            let is_new = |own: &Vec<u8>| own.len() <= most_bytes && known.validate(own).is_err();
            learner.accepts_some(&with(value), (id, &(sign * value).to_string()), is_new)
        };
        if start >= most || !allows(self, start + 1)? {
            return Ok(false);
        }
        let mut best = start + 1;
        for value in self.signed_ladder(best, most) {
            if !allows(self, value)? {
                best = self.exactly(best, value, EXACT_STEPS, allows)?;
                break;
            }
            best = value;
        }
        self.draft = with(best);
        Ok(true)
    }

    /// An index may have been tied to the wrong size.
    fn probe_other_sizes(&mut self, id: Id) -> Result<bool> {
        let before = self.draft.clone();
        let is_index = before.is_integer(id) && before.fields[id].bounds[1].linear().is_some();
        let Some(known) = before.spec().filter(|_| is_index) else { return Ok(false) };
        for bound in before.index_bounds(id, &[]) {
            let mut draft = before.clone();
            draft.fields[id].bounds[1] = bound;
            let is_new = |own: &Vec<u8>| known.validate(own).is_err();
            if draft.spec().is_some_and(|own| self.is_sound(&own, &known))
                && self.accepts_some(&draft, (id, "max"), is_new)?
            {
                self.draft = draft;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the validator accepts a wanted draw in which a field has this value.
    fn accepts_some(
        &mut self,
        draft: &Draft,
        (id, value): (Id, &str),
        is_wanted: impl Fn(&Vec<u8>) -> bool,
    ) -> Result<bool> {
        let Some(spec) = draft.spec() else { return Ok(false) };
        for recipe in RECIPES {
            let recipe = format!("{recipe} {}={value}", draft.fields[id].name);
            let input = (self.runs > 0).then(|| self.draw(&spec, &recipe)).flatten();
            if input.filter(&is_wanted).map_or(Ok(false), |own| self.accepts(&own))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
