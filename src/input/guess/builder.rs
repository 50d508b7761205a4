//! From a guessed grammar and roles to the layout of one input.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::grammar::{Grammar, Lines, Placed, Placement, Shape, Size};
use super::roles::{ColumnKey, Role, Roles};
use crate::input::layout::{Column, Dimension, Graph, Items, Layout, Reference, Sequence};

pub struct Builder<'a> {
    lines: &'a Lines,
    dimensions: Vec<Dimension>,
    /// The dimension that each counting piece states.
    stated_by: HashMap<usize, usize>,
    columns: BTreeMap<ColumnKey, Column>,
}

impl<'a> Builder<'a> {
    pub fn new(lines: &'a Lines) -> Self {
        Self { lines, dimensions: Vec::new(), stated_by: HashMap::new(), columns: BTreeMap::new() }
    }

    fn dimension(&mut self, count: usize) -> usize {
        let size = self
            .lines
            .document
            .integer(count)
            .and_then(|size| usize::try_from(size).ok())
            .unwrap_or(0);
        *self.stated_by.entry(count).or_insert_with(|| {
            self.dimensions.push(Dimension { count: Some(count), size, ..Dimension::default() });
            self.dimensions.len() - 1
        })
    }

    fn follow(&mut self, size: Size, placed: &Placed, items: Items) {
        let dimension = self.dimension(placed.variables[size.variable]);
        self.dimensions[dimension].sequences.push(Sequence {
            items,
            stride: 1,
            offset: size.offset,
        });
    }

    /// Items that nothing counts.
    pub fn free(&mut self, size: usize, items: Items) {
        if size > 1 {
            self.dimensions.push(Dimension {
                size,
                sequences: vec![Sequence::of(items)],
                ..Dimension::default()
            });
        }
    }

    /// The piece at which a line starts, or the end of them all.
    fn start_of(&self, line: usize) -> usize {
        self.lines.tokens.get(line).map_or(self.lines.document.len(), |tokens| tokens.start)
    }

    pub fn blocks(&self, lines: Range<usize>) -> Vec<usize> {
        (lines.start..=lines.end).map(|line| self.start_of(line)).collect()
    }

    pub fn add_all(&mut self, grammar: &Grammar, roles: &Roles, placement: &Placement) {
        let all = &placement.items;
        if grammar.has_cases {
            let starts = placement.case_starts.iter().map(|&line| self.start_of(line));
            let bounds = starts.chain([self.lines.document.len()]).collect();
            self.follow(Size { variable: 0, offset: 0 }, &all[0], Items::Blocks(bounds));
        }
        all.iter().for_each(|placed| self.add_sizes(grammar, roles, placed));
        // Headers come last: only by then is it known which of their tokens are sizes.
        for of_headers in [false, true] {
            let wanted = |placed: &&Placed| {
                matches!(grammar.items[placed.item].shape, Shape::Header(_)) == of_headers
            };
            all.iter().filter(wanted).for_each(|placed| self.add_values(grammar, roles, placed));
        }
    }

    fn add_sizes(&mut self, grammar: &Grammar, roles: &Roles, placed: &Placed) {
        let (item, lines) = (grammar.items[placed.item], self.lines);
        let role = |place: usize| roles.of_column.get(&(placed.item, Vec::new(), place)).copied();
        if let Some(times) = item.times {
            let bounds = self.blocks(placed.lines.clone());
            let vertices = match (role(0), role(1)) {
                (
                    Some(Role::Index { variable, base, .. }),
                    Some(Role::Index { variable: other, .. }),
                ) if variable == other => Some((variable, base)),
                _ => None,
            };
            let is_tree =
                vertices.is_some_and(|(variable, _)| times == Size { variable, offset: -1 });
            if let Some((variable, base)) = vertices
                .filter(|&(variable, _)| is_tree || variable != times.variable && times.offset == 0)
            {
                let counted_by =
                    (!is_tree).then(|| self.dimension(placed.variables[times.variable]));
                let vertices = self.dimension(placed.variables[variable]);
                // Pairs after a tree are queries on it, not more edges.
                if self.dimensions[vertices].graphs.is_empty() {
                    self.dimensions[vertices].graphs.push(Graph {
                        edges: bounds.clone(),
                        base,
                        counted_by,
                    });
                }
            }
            if !is_tree {
                self.follow(times, placed, Items::Blocks(bounds));
            }
        }
        for tokens in lines.tokens[placed.lines.clone()].iter().cloned() {
            match (item.shape, role(0)) {
                (Shape::Row(size), Some(Role::Permutation(base))) => {
                    self.follow(size, placed, Items::Permutation(tokens, base))
                }
                (Shape::Row(size), Some(Role::Parents(base))) => {
                    self.follow(size, placed, Items::Parents(tokens, base))
                }
                (Shape::Row(size), _) => self.follow(size, placed, Items::Tokens(tokens)),
                (Shape::Text(size), _) => {
                    self.follow(size, placed, Items::Characters(tokens.start))
                }
                (Shape::Counted, _) => {
                    let dimension = self.dimension(tokens.start);
                    self.dimensions[dimension]
                        .sequences
                        .push(Sequence::of(Items::Tokens(tokens.start + 1..tokens.end)));
                }
                _ => {}
            }
        }
    }

    fn add_values(&mut self, grammar: &Grammar, roles: &Roles, placed: &Placed) {
        let item = grammar.items[placed.item];
        let counter = item
            .times
            .filter(|times| times.offset == 0)
            .map(|times| self.dimension(placed.variables[times.variable]));
        roles.each_token(grammar, self.lines, placed, |key, piece, line| {
            if self.stated_by.contains_key(&piece) {
                return;
            }
            if let Some(&Role::Index { variable, base, doubt }) = roles.of_column.get(&key) {
                let count = placed.variables[variable];
                if item.times.is_some() || self.stated_by.contains_key(&count) {
                    let dimension = self.dimension(count);
                    self.dimensions[dimension].references.push(Reference::new(
                        piece,
                        base,
                        counter.zip(Some(line)),
                        doubt,
                    ));
                }
            }
            self.add_value(key, piece, matches!(item.shape, Shape::Text(_)));
        });
    }

    pub fn add_value(&mut self, key: ColumnKey, piece: usize, is_sized_text: bool) {
        let column = self.columns.entry(key).or_default();
        match self.lines.document.number(piece) {
            Some(_) if !is_sized_text => column.numbers.push(piece, 1),
            _ => {
                column.texts.push(piece);
                if !is_sized_text {
                    self.free(self.lines.document.bytes(piece).len(), Items::Characters(piece));
                }
            }
        }
    }

    /// Values stay among those that their column is known to allow: 0 only if it has 0 or less.
    pub fn finish(mut self) -> (Vec<Dimension>, Vec<Column>) {
        let document = &self.lines.document;
        for column in self.columns.values_mut() {
            let is_low = |piece| document.number(piece).is_some_and(|(value, _)| value <= 0);
            let has_zero = column.numbers.pieces().any(is_low);
            column.numbers.set_simplest((!has_zero).into());
            let letters = column.texts.iter().flat_map(|&piece| document.bytes(piece));
            column.alphabet = letters.copied().collect();
            column.alphabet.sort_unstable_by_key(|&letter| (letter != b'.', letter));
            column.alphabet.dedup();
            column.alphabet.shrink_to_fit();
        }
        (self.dimensions, self.columns.into_values().collect())
    }
}

pub fn layout(lines: Lines, build: impl FnOnce(&mut Builder<'_>, &Lines)) -> Layout {
    let mut builder = Builder::new(&lines);
    build(&mut builder, &lines);
    let (dimensions, columns) = builder.finish();
    Layout { document: lines.document, dimensions, columns }
}
