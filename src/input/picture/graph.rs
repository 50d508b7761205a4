//! A tree or a graph, with its vertices' numbers and its edges' labels.

use std::collections::HashMap;

use maud::{Markup, html};

use super::drawing::{Drawing, INK};
use super::placement::{self, Point};
use crate::util::text;

const MOST_VERTICES: usize = 60;
const MOST_EDGES: usize = 150;
const RADIUS: f64 = 12.0;
/// Leaves room for loops and bent edges.
const MARGIN: f64 = 40.0;

pub struct Graph {
    pub size: usize,
    /// The number of the first vertex.
    pub base: i128,
    pub edges: Vec<Edge>,
    pub is_directed: bool,
    pub is_tree: bool,
}

/// Its ends count from 0.
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: String,
}

impl Graph {
    pub fn draw(&self) -> Option<Drawing> {
        if !(1..=MOST_VERTICES).contains(&self.size) || self.edges.len() > MOST_EDGES {
            return None;
        }
        let ends = Vec::from_iter(self.edges.iter().map(|edge| (edge.from, edge.to)));
        let place = if self.is_tree { placement::in_levels } else { placement::by_springs };
        let mut points = place(self.size, &ends);
        let mut extent = [0.0; 2];
        for (axis, extent) in extent.iter_mut().enumerate() {
            let least = points.iter().map(|point| point[axis]).fold(f64::INFINITY, f64::min);
            points
                .iter_mut()
                .for_each(|point| point[axis] = (point[axis] - least + MARGIN).round());
            *extent = points.iter().map(|point| point[axis]).fold(0.0, f64::max) + MARGIN;
        }
        let mut earlier = HashMap::<_, u32>::new();
        let mut line = |edge: &Edge| {
            let count =
                earlier.entry((edge.from.min(edge.to), edge.from.max(edge.to))).or_default();
            *count += 1;
            self.line(edge, points[edge.from], points[edge.to], *count - 1)
        };
        let body = html! {
            @for edge in &self.edges { (line(edge)) }
            @for (vertex, [x, y]) in points.iter().enumerate() {
                circle cx=(x) cy=(y) r=(RADIUS) fill="#bfe3f5" stroke=(INK) {}
                text x=(x) y=(y + 4.0) { (self.base.saturating_add(vertex as i128)) }
            }
        };
        Some(Drawing { width: extent[0], height: extent[1], body })
    }

    /// `twins` edges between the same vertices are drawn already, so this one bends past them.
    fn line(&self, edge: &Edge, [x0, y0]: Point, [x1, y1]: Point, twins: u32) -> Markup {
        let label = |x: f64, y: f64| {
            html! {
                @if !edge.label.is_empty() {
                    text x=(x.round()) y=(y.round() + 4.0) font-size="10" fill="#8a3b00" stroke="#fff" stroke-width="3" paint-order="stroke" {
                        (text::snippet(edge.label.as_bytes(), 12))
                    }
                }
            }
        };
        if edge.from == edge.to {
            let radius = 9.0 + 3.0 * f64::from(twins.min(2));
            return html! {
                circle cx=(x0) cy=(y0 - 7.0 - radius) r=(radius) fill="none" stroke=(INK) {}
                (label(x0, y0 - 7.0 - 2.0 * radius))
            };
        }
        let side = if twins.is_multiple_of(2) == (edge.from < edge.to) { 1.0 } else { -1.0 };
        let bend = side * 28.0 * f64::from(twins.div_ceil(2)) / (x1 - x0).hypot(y1 - y0).max(1.0);
        let (x, y) = ((x0 + x1) / 2.0 - (y1 - y0) * bend, (y0 + y1) / 2.0 + (x1 - x0) * bend);
        let angle = (y1 - y).atan2(x1 - x).to_degrees().round();
        html! {
            path d=(format!("M{x0} {y0}Q{x:.0} {y:.0} {x1} {y1}")) fill="none" stroke=(INK) {}
            @if self.is_directed {
                path d=(format!("M-{RADIUS} 0l-9 -4v8z")) transform=(format!("translate({x1} {y1}) rotate({angle})")) {}
            }
            (label((x0 + x1) / 4.0 + x / 2.0, (y0 + y1) / 4.0 + y / 2.0))
        }
    }
}
