//! Points or a polygon, to scale, with each point's number.

use maud::html;

use super::drawing::{Drawing, INK};

const MOST_POINTS: usize = 2000;
const MOST_NUMBERED: usize = 30;
const SIDE: f64 = 280.0;
const MARGIN: f64 = 20.0;

pub struct Plot {
    pub places: Vec<(f64, f64)>,
    pub is_polygon: bool,
}

impl Plot {
    pub fn draw(&self) -> Option<Drawing> {
        let ends = |axis: fn(&(f64, f64)) -> f64| {
            let values = || self.places.iter().map(axis);
            values().reduce(f64::min).zip(values().reduce(f64::max))
        };
        let ((left, right), (bottom, top)) = (ends(|place| place.0)?, ends(|place| place.1)?);
        let scale = SIDE / (right - left).max(top - bottom).max(1e-15);
        let on_page = |length: f64| (MARGIN + length * scale).round();
        let places = self.places.iter().map(|(x, y)| (on_page(x - left), on_page(top - y)));
        let places = Vec::from_iter(places);
        (places.len() <= MOST_POINTS).then(|| {
            let corners = Vec::from_iter(places.iter().map(|(x, y)| format!("{x},{y}")));
            let body = html! {
                @if self.is_polygon {
                    polygon points=(corners.join(" ")) fill="#bfe3f5" stroke=(INK) {}
                }
                @for (index, (x, y)) in places.iter().enumerate() {
                    circle cx=(x) cy=(y) r="3" {}
                    @if places.len() <= MOST_NUMBERED {
                        text x=(x) y=(y - 7.0) { (index + 1) }
                    }
                }
            };
            let (width, height) = (on_page(right - left) + MARGIN, on_page(top - bottom) + MARGIN);
            Drawing { width, height, body }
        })
    }
}
