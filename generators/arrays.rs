//! Lists of numbers.

use std::collections::HashSet;

use super::numbers::{self, Kind};
use super::sampler::Sampler;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Each(Kind),
    Equal,
    Sorted,
    Reversed,
    /// Two or three different values.
    Few,
}

pub const SHAPES: [(&str, Shape); 11] = [
    ("random", Shape::Each(Kind::Uniform)),
    ("min", Shape::Each(Kind::Min)),
    ("max", Shape::Each(Kind::Max)),
    ("extremes", Shape::Each(Kind::Extreme)),
    ("prime", Shape::Each(Kind::Prime)),
    ("highly-composite", Shape::Each(Kind::HighlyComposite)),
    ("near-power", Shape::Each(Kind::NearPower)),
    ("equal", Shape::Equal),
    ("sorted", Shape::Sorted),
    ("reversed", Shape::Reversed),
    ("few", Shape::Few),
];

/// Rare kinds are slow to find, so a long list repeats this many.
const POOL: usize = 1000;

/// `count` numbers in `low..=high`. Where the range has none of a kind, any number stands in.
pub fn draw(shape: Shape, count: usize, low: i128, high: i128, sampler: &mut Sampler) -> Vec<i128> {
    let (kind, different) = match shape {
        Shape::Each(kind @ (Kind::Uniform | Kind::Min | Kind::Max)) => (kind, count),
        Shape::Each(kind) => (kind, POOL),
        Shape::Equal => (Kind::Uniform, 1),
        Shape::Few => (Kind::Uniform, 2 + sampler.index(2)),
        Shape::Sorted | Shape::Reversed => (Kind::Uniform, count),
    };
    let one =
        |_| numbers::draw(kind, low, high, sampler).unwrap_or_else(|| sampler.integer(low, high));
    let mut values: Vec<i128> = (0..different.min(count)).map(one).collect();
    for _ in different..count {
        values.push(values[sampler.index(different)]);
    }
    order(shape, &mut values);
    values
}

/// Like `draw`, with no value twice. The range has to be large enough.
pub fn draw_distinct(
    shape: Shape,
    count: usize,
    low: i128,
    high: i128,
    sampler: &mut Sampler,
) -> Vec<i128> {
    let total = count as i128;
    let from_ends =
        |lowest: i128| (low..low + lowest).chain(high - (total - lowest) + 1..=high).collect();
    let mut values: Vec<i128> = match shape {
        Shape::Each(Kind::Min) => from_ends(total),
        Shape::Each(Kind::Max) => from_ends(0),
        Shape::Each(Kind::Extreme) => from_ends(total / 2),
        _ => {
            // Floyd's sampling: one draw for each value, however full the range gets.
            let mut taken = HashSet::new();
            let take = |top| {
                Some(sampler.integer(low, top))
                    .filter(|&v| taken.insert(v))
                    .or_else(|| taken.insert(top).then_some(top))
            };
            (high - total + 1..=high).filter_map(take).collect()
        }
    };
    sampler.shuffle(&mut values);
    order(shape, &mut values);
    values
}

fn order(shape: Shape, values: &mut [i128]) {
    match shape {
        Shape::Sorted => values.sort_unstable(),
        Shape::Reversed => values.sort_unstable_by(|a, b| b.cmp(a)),
        _ => {}
    }
}
