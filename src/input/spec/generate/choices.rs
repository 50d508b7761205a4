//! Choosing each field's preference, and the sizes that follow from it.

use super::generator::{Generator, Step};
use super::lookahead::Stage;
use super::options::{FieldOption, Style};
use super::preference::{PLAIN, Preference};
use crate::generators::series::Window;
use crate::generators::{Kind as Number, Shape, arrays, numbers, strings};
use crate::input::spec::expr::{Expr, SlotId};
use crate::input::spec::interval::Interval;
use crate::input::spec::model::{Field, FieldId, Kind, ROOT};

/// A value that misses by no more than this is meant to be at the edge.
const NEAR: i128 = 3;

impl Generator<'_> {
    pub fn preference(&mut self, id: FieldId) -> Preference {
        let field = &self.spec.fields[id];
        let mut preference = match (self.is_retrying, self.preferences[id]) {
            (true, _) => Preference {
                window: (self.style == Style::Small && self.sampler.coin())
                    .then_some(4 * self.size.1),
                ..PLAIN
            },
            (false, Some(preference)) => preference,
            (false, None) => {
                let preference = self.fresh_preference(field);
                *self.preferences[id].insert(preference)
            }
        };
        for option in self.options.about(&field.name) {
            let end = if option == FieldOption::Min { Number::Min } else { Number::Max };
            match option {
                FieldOption::Min | FieldOption::Max => {
                    (preference.numbers, preference.size, preference.window) =
                        (Shape::Each(end), end, None)
                }
                FieldOption::Numbers(shape) => {
                    (preference.numbers, preference.window) = (shape, None)
                }
                FieldOption::Letters(shape) => preference.letters = shape,
                _ => {}
            }
        }
        if field.pattern.prime {
            preference.numbers = Shape::Each(Number::Prime);
            preference.window = preference.window.map(|window| window.max(FEW_PRIMES));
        }
        preference
    }

    pub fn fresh_preference(&mut self, field: &Field) -> Preference {
        let end = |end| Preference { numbers: Shape::Each(end), size: end, ..PLAIN };
        match self.style {
            Style::Random => return PLAIN,
            Style::Min => return Preference { letters: strings::Shape::Equal, ..end(Number::Min) },
            Style::Max => return end(Number::Max),
            Style::Small | Style::Mixed => {}
        }
        let (sampler, cap) = (&mut self.sampler, self.size.1.max(1));
        let is_small = self.style == Style::Small || sampler.index(3) == 0;
        let is_index = field.index_into.is_some()
            || field.pattern.permutation
            || matches!(field.kind, Kind::Word(_));
        let window = (is_small && !is_index).then(|| {
            [1, cap, cap, 3 * cap][sampler.index(4)]
                * 10_i128.pow(field.places().min(sampler.index(16) as u32))
        });
        let numbers = match sampler.index(if is_index { 6 } else { 4 }) {
            0 => Shape::Each(Number::Extreme),
            1 => arrays::SHAPES[sampler.index(arrays::SHAPES.len())].1,
            _ => PLAIN.numbers,
        };
        let letters = [
            strings::Shape::Few,
            strings::Shape::Equal,
            strings::SHAPES[sampler.index(strings::SHAPES.len())].1,
        ];
        let letters = letters[sampler.index(4).min(2)];
        let size =
            [Number::Max, Number::Max, Number::Extreme, Number::Uniform][sampler.index(6).min(3)];
        let mut graphs = self.spec.all_edges().filter(|edges| !edges.is_tree);
        let is_used = |count: &Expr| count.slots().contains(&field.slot);
        let counts_edges =
            graphs.any(|edges| self.spec.blocks[edges.body].count.iter().any(is_used));
        let stretch = if counts_edges { [1, 2, cap.min(30)][sampler.index(3)] } else { 1 };
        Preference { numbers, window, letters, size, stretch, is_square: self.sampler.coin() }
    }

    /// Chooses a single number, or a string's length, and tells the look-ahead.
    pub fn value(&mut self, id: FieldId, range: Interval) -> Step<i128> {
        let (field, preference) = (&self.spec.fields[id], self.preference(id));
        if let Some(value) = self.forced[id].take() {
            self.lookahead.choose(field.slot, value);
            return Ok(value);
        }
        let is_size = field.is_size || matches!(field.kind, Kind::Text(_));
        let preference = match self.plan {
            Some(plan) if is_size => Preference { is_square: plan.is_square, ..preference },
            Some(plan) => {
                let wanted = self.planned_value(plan, id, range);
                let wanted = match plan.fields[id].values.window {
                    Window::Whole => self.scaled_to_fit(field.slot, range, wanted)?,
                    _ => wanted,
                };
                return self.nearest_allowed(field.slot, range, wanted);
            }
            None => preference,
        };
        let has_options = self.options.sets_value_of(&field.name);
        let sizes = (is_size && !has_options).then(|| self.sizes(id, &preference));
        let shares = match self.lookahead.stages[field.block] {
            Stage::Open(remaining) if sizes.is_some() && self.lookahead.is_totalled(field.slot) => {
                remaining + 1
            }
            _ => 1,
        };
        let squarest = (sizes.is_some() && preference.is_square)
            .then(|| self.squarest(field, range, shares))
            .flatten();
        let kind = match preference.numbers {
            Shape::Each(kind @ (Number::Prime | Number::HighlyComposite | Number::NearPower)) => {
                kind
            }
            _ if is_size => preference.size,
            Shape::Each(kind) => kind,
            _ => Number::Uniform,
        };
        let (sampler, slack) = (&mut self.sampler, if has_options { self.slack } else { 0 });
        let mut prefer = |allowed: Interval| {
            let mut from = if is_size { allowed } else { preference.within(allowed, 0) };
            match kind {
                Number::Min => from.low = from.high.min(from.low + slack),
                Number::Max => from.high = from.low.max(from.high - slack),
                _ => {}
            }
            if let Some(sizes) = sizes {
                // A limit on a total is shared among the passes still to come.
                let is_shared = allowed.high < range.high;
                let share = || allowed.low + (allowed.high - allowed.low + shares - 1) / shares;
                let most = if is_shared { share() } else { allowed.high };
                let high = sizes
                    .high
                    .clamp(allowed.low, squarest.unwrap_or(most).clamp(allowed.low, allowed.high));
                from = Interval::new(sizes.low.clamp(allowed.low, high), high);
            }
            numbers::draw(kind, from.low, from.high, sampler)
                .unwrap_or_else(|| sampler.integer(from.low, from.high))
        };
        let first = (!is_size || !self.lookahead.is_watched(field.slot)).then(|| prefer(range));
        let value = match first
            .filter(|&value| self.lookahead.obstacle(field.slot, Interval::point(value)).is_none())
        {
            Some(value) => value,
            None => self.lookahead.settle(field.slot, range, prefer)?,
        };
        if let Some(plan) = self.plan {
            // That was the most that there is room for.
            let wanted = self.planned_size(plan, id, (range.low, value));
            return self.nearest_allowed(field.slot, range, wanted.min(range.high).max(range.low));
        }
        self.lookahead.choose(field.slot, value);
        Ok(value)
    }

    /// Values far outside what a rule leaves of the range would otherwise all end up at its edge.
    fn scaled_to_fit(&mut self, slot: SlotId, range: Interval, wanted: i128) -> Step<i128> {
        if self.lookahead.obstacle(slot, Interval::point(wanted)).is_none() {
            return Ok(wanted);
        }
        let share = (wanted - range.low) as f64 / (range.high - range.low).max(1) as f64;
        let scaled = |Interval { low, high }| match (low - NEAR..=high + NEAR).contains(&wanted) {
            true => wanted,
            false => low + (share * (high - low) as f64).round() as i128,
        };
        Ok(self.lookahead.settle(slot, range, scaled)?)
    }

    fn nearest_allowed(&mut self, slot: SlotId, range: Interval, wanted: i128) -> Step<i128> {
        self.cursors.latest = self.target(slot, wanted, range)?;
        Ok(self.cursors.latest)
    }

    /// For the height of a table whose width is still to come: the most that keeps it square. Left
    /// to itself, the height would take all the cells that a rule allows.
    pub fn squarest(&mut self, height: &Field, range: Interval, shares: i128) -> Option<i128> {
        let slot_of = |size: &Expr| size.linear().map(|(slot, ..)| slot);
        let has_height =
            |table: &&Field| table.rows.as_ref().and_then(slot_of) == Some(height.slot);
        let widths = self.spec.fields.iter().filter(has_height);
        let width = widths
            .filter_map(|table| slot_of(table.length.as_ref().unwrap_or(&table.high)))
            .find(|&width| width > height.slot)?;
        Some(self.lookahead.balanced(height.slot, range, width) / shares.isqrt())
    }

    /// The range that a size aims for.
    pub fn sizes(&self, id: FieldId, preference: &Preference) -> Interval {
        let field = &self.spec.fields[id];
        let (low, high) =
            self.plan.map_or(self.size, |plan| (plan.fields[id].cap, plan.fields[id].cap));
        let is_large = low > 0 || self.style == Style::Max;
        let budget = if is_large { SHARED_ITEMS } else { (4 * high).min(SHARED_ITEMS) };
        let is_alone = field.block == ROOT && field.is_single();
        let share = if is_alone { i128::MAX } else { (budget / self.repetitions.max(1)).max(4) };
        let high = (high * preference.stretch).min(share);
        if low > 0 && self.counts_cases_with_an_option(field) {
            return Interval::point(1);
        }
        Interval::new(low.min(high), high)
    }

    /// A requested shape shows best in one large case, not in many tiny ones.
    pub fn counts_cases_with_an_option(&self, size: &Field) -> bool {
        if self.options.named.is_empty() {
            return false;
        }
        let spec = self.spec;
        let shaped = spec
            .fields
            .iter()
            .filter(|field| !field.is_single() || matches!(field.kind, Kind::Text(_)));
        let graphs = spec
            .all_edges()
            .map(|edges| (&edges.name, spec.blocks[edges.body].parent.unwrap_or(ROOT)));
        let wanted = shaped
            .map(|field| (&field.name, field.block))
            .chain(graphs)
            .filter(|(name, _)| self.options.about(name).next().is_some());
        let mut counts = wanted
            .flat_map(|(_, block)| spec.ancestry(block))
            .filter_map(|block| spec.blocks[block].count.as_ref());
        counts.any(|count| count.slots().contains(&size.slot))
    }
}

/// A window this wide holds some.
const FEW_PRIMES: i128 = 20;
/// Sizes inside a `repeat` aim for no more than this many elements over all its passes.
pub const SHARED_ITEMS: i128 = 2_000_000;
