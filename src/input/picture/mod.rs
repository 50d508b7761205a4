//! Pictures for a page: those that a package brings, made safe, and drawings of grids, graphs and points.

mod drawing;
mod graph;
mod grid;
pub mod markup;
mod placement;
mod plot;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::html;

use crate::util::text;
use drawing::INK;
pub use graph::{Edge, Graph};
pub use plot::Plot;

const GAP: f64 = 16.0;
/// An input of many cases shows only its first figures.
const MOST_FIGURES: usize = 4;
const BITMAPS: [(&[u8], &str); 3] =
    [(b"\x89PNG\r\n", "png"), (b"\xff\xd8\xff", "jpeg"), (b"GIF8", "gif")];

pub enum Figure {
    Grid(Vec<Vec<String>>),
    Graph(Graph),
    Plot(Plot),
}

/// A `data:` address. In an `<img>` it can run nothing and load nothing.
#[derive(Clone)]
pub struct Picture(pub String);

impl Picture {
    /// An error completes "it …".
    pub fn of_file(bytes: &[u8], limit: u64) -> Result<Self, String> {
        if bytes.len() as u64 > limit {
            return Err(format!("is larger than {} MiB", limit >> 20));
        }
        if let Some((_, kind)) = BITMAPS.iter().find(|(start, _)| bytes.starts_with(start)) {
            return Ok(Self::new(kind, bytes));
        }
        let text = String::from_utf8(text::clean(bytes.to_vec()))
            .ok()
            .filter(|text| text.trim_start().starts_with('<'));
        let clean = markup::SVG.clean(text.ok_or("is not SVG, PNG, JPEG or GIF")?.trim_start())?;
        Ok(Self::new("svg+xml", clean.as_bytes()))
    }

    /// Side by side. `None` if all are too large to be of any use.
    pub fn of_figures(figures: &[Figure]) -> Option<Self> {
        let draw = |figure: &Figure| match figure {
            Figure::Grid(rows) => grid::draw(rows),
            Figure::Graph(graph) => graph.draw(),
            Figure::Plot(plot) => plot.draw(),
        };
        let drawings = Vec::from_iter(figures.iter().take(MOST_FIGURES).filter_map(draw));
        let height = drawings.iter().map(|drawing| drawing.height).reduce(f64::max)? + GAP;
        let left = |index: usize| {
            GAP / 2.0 + drawings[..index].iter().map(|drawing| drawing.width + GAP).sum::<f64>()
        };
        let width = left(drawings.len()) - GAP / 2.0;
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) }
                font-family="sans-serif" font-size="12" text-anchor="middle" fill=(INK) {
                @for (index, drawing) in drawings.iter().enumerate() {
                    g transform={ "translate(" (left(index)) " " (GAP / 2.0) ")" } { (drawing.body) }
                }
            }
        };
        Some(Self::new("svg+xml", svg.into_string().as_bytes()))
    }

    fn new(kind: &str, bytes: &[u8]) -> Self {
        Self(format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(bytes)))
    }
}
