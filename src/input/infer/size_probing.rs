//! Asking a validator for the bounds of the sizes.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use super::draft::Basis;
use super::learner::Learner;
use super::ranges::sightings;
use super::structure::Id;
use crate::input::layout::Piece;
use crate::input::spec::Expr;
use crate::util::Result;

pub const LARGEST_NUMBER: i128 = 10_i128.pow(18);
const LARGEST_SIZE: i128 = 10_000_000;
const HIGHEST_LOW: i128 = 20;
const SIZE_RECIPES: [&str; 3] =
    ["size=1..3 style=random", "size=2..4 style=small", "size=1..2 style=min"];

/// The greatest value that is not too large, if that is a step of the ladder or just below one.
fn limit_near(
    ladder: &[i128],
    mut is_too_large: impl FnMut(i128) -> Result<bool>,
) -> Result<Option<i128>> {
    let (mut low, mut high) = (0, ladder.len());
    while low < high {
        let middle = low.midpoint(high);
        if is_too_large(ladder[middle] - 2)? { high = middle } else { low = middle + 1 }
    }
    match low.checked_sub(1).map(|last| ladder[last]) {
        Some(near) if is_too_large(near + 1)? => Ok(Some(near - i128::from(is_too_large(near)?))),
        _ => Ok(None),
    }
}

impl Learner<'_> {
    /// A number that is too large is refused with the same words however large it is. One that is
    /// allowed is refused with other words, if at all, even where the rest of the input no longer fits it.
    pub fn probe_by_reasons(&mut self) -> Result<()> {
        let Some(example) = self.valid.iter().max_by_key(|own| own.text.len()).cloned() else {
            return Ok(());
        };
        let all = sightings(&self.draft.structure, std::slice::from_ref(&example));
        for id in Vec::from_iter(
            self.draft.ids().filter(|&id| self.draft.is_integer(id) && self.draft.is_size(id)),
        ) {
            let field = &self.draft.fields[id];
            let (Some(start), Basis::Seen, Some(seen)) =
                (field.bounds[1].constant(), field.bases[1], all[id].first())
            else {
                continue;
            };
            let ladder = Vec::from_iter(
                self.hints
                    .constants
                    .iter()
                    .copied()
                    .filter(|own| (start + 1..=LARGEST_SIZE).contains(own)),
            );
            let mut known = HashMap::new();
            let mut reasons = |value: i128| {
                if let Entry::Vacant(free) = known.entry(value) {
                    let input = example.with(seen.at, Piece::Number { value, places: 0 });
                    let all = (self.reasons)(&input)?.into_iter();
                    let without_value = |said: String| said.replace(&value.to_string(), "");
                    free.insert(Vec::from_iter(all.map(|own| own.map(without_value))));
                }
                Result::Ok(known[&value].clone())
            };
            let Some(&top) = ladder.last() else { continue };
            // One validator may check only the format, and another only a rule.
            let mut limits = Vec::new();
            for (place, too_large) in reasons(top + 17)?.into_iter().enumerate() {
                let is_too_large = |value| Ok(reasons(value)?.get(place) == Some(&too_large));
                limits.extend(limit_near(&ladder, is_too_large)?);
            }
            if let Some(limit) = limits.into_iter().min() {
                let field = &mut self.draft.fields[id];
                (field.bounds[1], field.bases[1]) = (Expr::Constant(limit), Basis::Probed);
            }
        }
        Ok(())
    }

    /// A lower bound can look too high while a rule is unknown, or while other values stay as large as they are.
    pub fn probe_lower_bounds_again(&mut self) -> Result<()> {
        for id in Vec::from_iter(self.draft.ids().filter(|&id| self.draft.is_integer(id))) {
            let is_bound = self.draft.fields.iter().any(|own| own.bounds[1].slots().contains(&id));
            let field = &self.draft.fields[id];
            let is_open = field.bases[0] == Basis::Probed && (is_bound || self.draft.is_size(id));
            let low = field.bounds[0].constant().filter(|&low| is_open && low <= HIGHEST_LOW);
            for value in (1..low.unwrap_or(0)).rev() {
                if !self.allows_size(id, 0, value)? {
                    break;
                }
                self.draft.fields[id].bounds[0] = Expr::Constant(value);
            }
        }
        Ok(())
    }

    /// Sizes cannot be edited alone, so whole inputs are drawn.
    pub fn probe_sizes(&mut self, most_tokens: i128) -> Result<()> {
        for id in Vec::from_iter(
            self.draft.ids().filter(|&id| self.draft.is_size(id) && self.draft.is_integer(id)),
        ) {
            for end in [1, 0] {
                let field = &self.draft.fields[id];
                let (Some(start), Basis::Seen) = (field.bounds[end].constant(), field.bases[end])
                else {
                    continue;
                };
                let mut values = vec![2; self.draft.fields.len()];
                let structure = self.draft.structure.clone();
                let mut fits = |value: &i128| {
                    values[id] = *value;
                    structure.tokens(&values).max(*value) <= most_tokens
                };
                let ladder = match end {
                    0 => Vec::from_iter((0..start.min(4)).rev()),
                    _ => self
                        .ladder(start, LARGEST_NUMBER)
                        .into_iter()
                        .take_while(&mut fits)
                        .collect(),
                };
                let (mut best, mut refused) = (start, None);
                for value in ladder {
                    if !self.allows_size(id, end, value)? {
                        refused = Some(value);
                        break;
                    }
                    best = value;
                }
                if let Some(refused) = refused.filter(|_| end == 1) {
                    best = self
                        .exactly(best, refused, 12, |own, value| own.allows_size(id, end, value))?;
                }
                let is_known = self.runs > 0 && (refused.is_some() || end == 0);
                let field = &mut self.draft.fields[id];
                (field.bounds[end], field.bases[end]) =
                    (Expr::Constant(best), if is_known { Basis::Probed } else { Basis::Seen });
            }
        }
        Ok(())
    }

    fn allows_size(&mut self, id: Id, end: usize, value: i128) -> Result<bool> {
        let mut draft = self.draft.clone();
        draft.fields[id].bounds[end] = Expr::Constant(value);
        // A later size may have to move with this one, as a connected graph's edges do.
        let mut moved = String::new();
        for later in draft.clone().ids().filter(|&later| later > id && self.draft.is_size(later)) {
            let field = &mut draft.fields[later];
            if let (Some(old), Basis::Seen) = (field.bounds[end].constant(), field.bases[end]) {
                let new = if end == 1 { old.max(value) } else { old.min((value - 1).max(0)) };
                field.bounds[end] = Expr::Constant(new);
                if new > old {
                    moved += &format!(" {}={}", field.name, new - 1);
                }
            }
        }
        let Some(spec) = draft.spec() else { return Ok(false) };
        for recipe in SIZE_RECIPES.iter().take(if value > 5000 { 1 } else { 3 }) {
            let recipe = format!("{recipe} {}={value}", draft.fields[id].name);
            let mut input = (self.runs > 0).then(|| self.draw(&spec, &recipe)).flatten();
            // Chance can miss the few values that are left for a later size.
            if input.is_none() && self.runs > 0 && !moved.is_empty() {
                input = self.draw(&spec, &(recipe + &moved));
            }
            if let Some(input) = input
                && self.accepts(&input)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The likely limits above `start`, in order.
    pub fn ladder(&self, start: i128, most: i128) -> Vec<i128> {
        let round = (1..=18).map(|zeros| 10_i128.pow(zeros));
        let all =
            BTreeSet::from_iter(self.hints.constants.iter().copied().chain(round).chain([most]));
        all.into_iter().filter(|own| (start.saturating_add(1)..=most).contains(own)).collect()
    }

    /// The same, for a limit that may be zero or negative.
    pub fn signed_ladder(&self, start: i128, most: i128) -> Vec<i128> {
        let small = [-2, -1, 0, 1].into_iter().filter(|own| (start + 1..=most).contains(own));
        small.chain(self.ladder(start.max(1), most)).collect()
    }

    /// The last allowed value from `best` towards `refused`. It is usually next to one of the two.
    pub fn exactly(
        &mut self,
        mut best: i128,
        mut refused: i128,
        steps: usize,
        mut allows: impl FnMut(&mut Self, i128) -> Result<bool>,
    ) -> Result<i128> {
        for step in 0..steps {
            let value = match step {
                _ if refused.abs_diff(best) <= 1 => break,
                0 => best + (refused - best).signum(),
                1 => refused - (refused - best).signum(),
                _ => best.midpoint(refused),
            };
            *if allows(self, value)? { &mut best } else { &mut refused } = value;
        }
        Ok(best)
    }
}
