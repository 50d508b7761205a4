//! Which of the allowed values to prefer for a field.

use crate::generators::{Kind as Number, Shape, strings};
use crate::input::spec::interval::Interval;

#[derive(Clone, Copy)]
pub struct Preference {
    pub numbers: Shape,
    /// Keeps values within this distance of the one nearest to zero.
    pub window: Option<i128>,
    pub letters: strings::Shape,
    /// For a size, or the length of a string.
    pub size: Number,
    /// How many times the cap a size may be. Graphs need more edges than vertices.
    pub stretch: i128,
    pub is_square: bool,
}

pub const PLAIN: Preference = Preference {
    numbers: Shape::Each(Number::Uniform),
    window: None,
    letters: strings::Shape::Random,
    size: Number::Uniform,
    stretch: 1,
    is_square: true,
};

impl Preference {
    /// The part of `range` to draw from, of at least `least` values if it has them.
    pub fn within(&self, range: Interval, least: i128) -> Interval {
        let Some(window) = self.window.map(|window| window.max(least)) else { return range };
        let centre = 0.clamp(range.low, range.high);
        Interval::new(range.low.max(centre - window), range.high.min(centre + window))
    }
}
