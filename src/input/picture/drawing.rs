//! What the drawings of grids and graphs share.

use maud::Markup;

pub const INK: &str = "#1b2733";

pub struct Drawing {
    pub width: f64,
    pub height: f64,
    pub body: Markup,
}
