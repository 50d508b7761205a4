//! Which of the allowed values to prefer for a field.

use super::outlook::Stage;
use super::wishes::{Style, Wish};
use super::{Generator, Step};
use crate::generators::arrays::{self, Shape};
use crate::generators::numbers::{self, Kind as Number};
use crate::generators::strings;
use crate::spec::expr::Expr;
use crate::spec::interval::Interval;
use crate::spec::model::{Field, FieldId, Kind, ROOT};

/// Sizes inside a `repeat` aim for no more than this many elements over all its passes.
const SHARED_ITEMS: i128 = 2_000_000;

#[derive(Clone, Copy)]
pub struct Taste {
    pub numbers: Shape,
    /// Keeps values within this distance of the one nearest to zero.
    pub window: Option<i128>,
    pub letters: strings::Shape,
    /// For a size, or the length of a string.
    pub size: Number,
    /// How many times the cap a size may be. Graphs need more edges than vertices.
    stretch: i128,
    is_square: bool,
}

const PLAIN: Taste = Taste {
    numbers: Shape::Each(Number::Uniform),
    window: None,
    letters: strings::Shape::Random,
    size: Number::Uniform,
    stretch: 1,
    is_square: true,
};

impl Taste {
    /// The part of `range` to draw from, of at least `least` values if it has them.
    pub fn within(&self, range: Interval, least: i128) -> Interval {
        let Some(window) = self.window.map(|window| window.max(least)) else { return range };
        let centre = 0.clamp(range.low, range.high);
        Interval::new(range.low.max(centre - window), range.high.min(centre + window))
    }
}

impl Generator<'_> {
    pub(super) fn taste(&mut self, id: FieldId) -> Taste {
        let field = &self.spec.fields[id];
        let mut taste = match (self.is_retrying, self.tastes[id]) {
            (true, _) => Taste {
                window: (self.style == Style::Small && self.sampler.coin())
                    .then_some(4 * self.size.1),
                ..PLAIN
            },
            (false, Some(taste)) => taste,
            (false, None) => {
                let taste = self.fresh_taste(field);
                *self.tastes[id].insert(taste)
            }
        };
        for wish in self.wishes.about(&field.name) {
            let end = if wish == Wish::Min { Number::Min } else { Number::Max };
            match wish {
                Wish::Min | Wish::Max => {
                    (taste.numbers, taste.size, taste.window) = (Shape::Each(end), end, None)
                }
                Wish::Numbers(shape) => (taste.numbers, taste.window) = (shape, None),
                Wish::Letters(shape) => taste.letters = shape,
                Wish::Within(..) | Wish::Tree(_) => {}
            }
        }
        taste
    }

    fn fresh_taste(&mut self, field: &Field) -> Taste {
        let end = |end| Taste { numbers: Shape::Each(end), size: end, ..PLAIN };
        match self.style {
            Style::Random => return PLAIN,
            Style::Min => return Taste { letters: strings::Shape::Equal, ..end(Number::Min) },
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
        let counts_edges = self.spec.all_edges().any(|edges| {
            !edges.is_tree
                && self.spec.blocks[edges.body]
                    .count
                    .iter()
                    .any(|count| count.slots().contains(&field.slot))
        });
        let stretch = if counts_edges { [1, 2, cap.min(30)][sampler.index(3)] } else { 1 };
        Taste { numbers, window, letters, size, stretch, is_square: self.sampler.coin() }
    }

    /// Chooses a single number, or a string's length, and tells the look-ahead.
    pub(super) fn value(&mut self, id: FieldId, range: Interval) -> Step<i128> {
        let (field, taste) = (&self.spec.fields[id], self.taste(id));
        let is_size = field.is_size || matches!(field.kind, Kind::Text(_));
        let is_wished = self.wishes.sets_value_of(&field.name);
        let sizes = (is_size && !is_wished).then(|| self.sizes(field, &taste));
        let shares = match self.outlook.stages[field.block] {
            Stage::Open(remaining) if sizes.is_some() && self.outlook.is_totalled(field.slot) => {
                remaining + 1
            }
            _ => 1,
        };
        let squarest = (sizes.is_some() && taste.is_square)
            .then(|| self.squarest(field, range, shares))
            .flatten();
        let kind = match taste.numbers {
            Shape::Each(kind @ (Number::Prime | Number::HighlyComposite | Number::NearPower)) => {
                kind
            }
            _ if is_size => taste.size,
            Shape::Each(kind) => kind,
            _ => Number::Uniform,
        };
        let (sampler, slack) = (&mut self.sampler, if is_wished { self.slack } else { 0 });
        let mut prefer = |allowed: Interval| {
            let mut from = if is_size { allowed } else { taste.within(allowed, 0) };
            match kind {
                Number::Min => from.low = from.high.min(from.low + slack),
                Number::Max => from.high = from.low.max(from.high - slack),
                _ => {}
            }
            if let Some(sizes) = sizes {
                // A limit on a total is shared among the passes still to come.
                let is_shared = allowed.high < range.high;
                let most = if is_shared {
                    allowed.low + (allowed.high - allowed.low + shares - 1) / shares
                } else {
                    allowed.high
                };
                let high = sizes
                    .high
                    .clamp(allowed.low, squarest.unwrap_or(most).clamp(allowed.low, allowed.high));
                from = Interval::new(sizes.low.clamp(allowed.low, high), high);
            }
            numbers::draw(kind, from.low, from.high, sampler)
                .unwrap_or_else(|| sampler.integer(from.low, from.high))
        };
        let first = (!is_size || !self.outlook.is_watched(field.slot)).then(|| prefer(range));
        let value = match first
            .filter(|&value| self.outlook.obstacle(field.slot, Interval::point(value)).is_none())
        {
            Some(value) => value,
            None => self.outlook.settle(field.slot, range, prefer)?,
        };
        self.outlook.choose(field.slot, value);
        Ok(value)
    }

    /// For the height of a table whose width is still to come: the most that keeps it square. Left
    /// to itself, the height would take all the cells that a rule allows.
    fn squarest(&mut self, height: &Field, range: Interval, shares: i128) -> Option<i128> {
        let slot_of = |size: &Expr| size.linear().map(|(slot, ..)| slot);
        let widths = self
            .spec
            .fields
            .iter()
            .filter(|table| table.rows.as_ref().and_then(slot_of) == Some(height.slot));
        let width = widths
            .filter_map(|table| slot_of(table.length.as_ref().unwrap_or(&table.high)))
            .find(|&width| width > height.slot)?;
        Some(self.outlook.balanced(height.slot, range, width) / shares.isqrt())
    }

    /// The range that a size aims for.
    pub(super) fn sizes(&self, field: &Field, taste: &Taste) -> Interval {
        let (low, high) = self.size;
        let budget = if low > 0 || self.style == Style::Max {
            SHARED_ITEMS
        } else {
            (4 * high).min(SHARED_ITEMS)
        };
        let share = if field.block == ROOT && field.is_single() {
            i128::MAX
        } else {
            (budget / self.repetitions.max(1)).max(4)
        };
        let high = (high * taste.stretch).min(share);
        if low > 0 && self.counts_cases_with_a_wish(field) {
            return Interval::point(1);
        }
        Interval::new(low.min(high), high)
    }

    /// A wished shape shows best in one large case, not in many tiny ones.
    fn counts_cases_with_a_wish(&self, size: &Field) -> bool {
        if self.wishes.named.is_empty() {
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
        let wished = shaped
            .map(|field| (&field.name, field.block))
            .chain(graphs)
            .filter(|(name, _)| self.wishes.about(name).next().is_some());
        let mut counts = wished
            .flat_map(|(_, block)| spec.ancestry(block))
            .filter_map(|block| spec.blocks[block].count.as_ref());
        counts.any(|count| count.slots().contains(&size.slot))
    }
}
