//! Noting, while an input is read, the parts of it that can be drawn.

use super::reader::Reader;
use crate::input::picture::{Edge, Figure, Graph};
use crate::input::spec::model::{Edges, Field, Kind};

impl Reader<'_> {
    /// `figure` gets the words of each line since `start`.
    fn draw(&mut self, start: usize, figure: impl FnOnce(Vec<Vec<&str>>) -> Option<Figure>) {
        let Some(figures) = &mut self.figures else { return };
        let text = String::from_utf8_lossy(&self.cursor.input[start..self.cursor.at]);
        figures
            .extend(figure(text.lines().map(|line| line.split_whitespace().collect()).collect()));
    }

    pub fn draw_table(&mut self, field: &Field, start: usize) {
        let is_letters = matches!(field.kind, Kind::Text(_)) && field.length.is_none();
        let cells = |words: Vec<&str>| match is_letters {
            true => words.concat().chars().map(String::from).collect(),
            false => words.into_iter().map(String::from).collect(),
        };
        self.draw(start, |lines| Some(Figure::Grid(lines.into_iter().map(cells).collect())));
    }

    pub fn draw_edges(&mut self, edges: &Edges, start: usize) {
        let (size, base) = (edges.vertices.value(&self.values), edges.base);
        let edge = |words: Vec<&str>| {
            let [from, to, label @ ..] = &words[..] else { return None };
            Some(Edge { from: vertex(from, base)?, to: vertex(to, base)?, label: label.join(" ") })
        };
        self.draw(start, |lines| {
            Some(Figure::Graph(Graph {
                size: size.try_into().ok()?,
                base,
                edges: lines.into_iter().map(edge).collect::<Option<_>>()?,
                is_directed: edges.traits.directed,
                is_tree: edges.is_tree,
            }))
        });
    }

    #[inline]
    pub fn draw_parents(&mut self, field: &Field, start: usize) {
        if !field.pattern.parents {
            return;
        }
        let base = field.low.value(&self.values);
        self.draw(start, |lines| {
            let edge =
                |(parent, to)| Some(Edge { from: vertex(parent, base)?, to, label: String::new() });
            let edges: Vec<_> =
                lines.concat().into_iter().zip(1..).map(edge).collect::<Option<_>>()?;
            Some(Figure::Graph(Graph {
                size: edges.len() + 1,
                base,
                edges,
                is_directed: false,
                is_tree: true,
            }))
        });
    }
}

fn vertex(word: &str, base: i128) -> Option<usize> {
    word.parse::<i128>().ok()?.checked_sub(base)?.try_into().ok()
}
