//! Guessing what each column of an input means: plain values, indices, a permutation or parents.

use std::collections::{BTreeMap, BTreeSet};

use super::grammar::{Grammar, Item, Lines, Placed, Shape};
use crate::input::layout::Piece;

const MAX_TAGS: usize = 6;

/// An item, the tag of its line if it has tags, and a place on the line. A row is one column.
pub type ColumnKey = (usize, Vec<u8>, usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Index { variable: usize, base: i128, doubt: u8 },
    Permutation(i128),
    Parents(i128),
}

#[derive(Default)]
pub struct Roles {
    tagged: BTreeSet<usize>,
    pub of_column: BTreeMap<ColumnKey, Role>,
}

/// What has been seen of one column.
#[derive(Default)]
struct Evidence {
    count: usize,
    has_zero: bool,
    /// For each variable: the largest value in thousandths of it, or `None` once one is outside it.
    fill: Vec<Option<i128>>,
}

impl Roles {
    /// `inputs` are the inputs that fit the grammar, with their items placed.
    pub fn guess(grammar: &Grammar, inputs: &[(&Lines, Vec<Placed>)]) -> Self {
        let each_place = || {
            inputs.iter().flat_map(|(lines, all)| all.iter().map(move |placed| (*lines, placed)))
        };
        let mut roles = Self::default();
        for item in 0..grammar.items.len() {
            let places = || each_place().filter(|(_, placed)| placed.item == item);
            let firsts = places().flat_map(|(lines, placed)| {
                placed.lines.clone().map(|line| lines.document.piece(lines.tokens[line].start))
            });
            roles.tagged.extend(looks_tagged(grammar, item, firsts).then_some(item));
            roles.of_column.extend(
                row_role(grammar, item, places()).map(|role| ((item, Vec::new(), 0), role)),
            );
        }
        let mut columns = BTreeMap::<ColumnKey, Evidence>::new();
        for (lines, placed) in each_place() {
            let sizes: Vec<Option<i128>> =
                placed.variables.iter().map(|&piece| lines.document.integer(piece)).collect();
            roles.each_token(grammar, lines, placed, |key, piece, _| {
                let value = lines.document.integer(piece);
                let evidence = columns.entry(key).or_default();
                evidence.fill.resize(sizes.len(), Some(0));
                (evidence.count, evidence.has_zero) =
                    (evidence.count + 1, evidence.has_zero || value == Some(0));
                for ((fill, size), &own) in
                    evidence.fill.iter_mut().zip(&sizes).zip(&placed.variables)
                {
                    let inside = value.zip(*size).filter(|&(value, size)| {
                        (0..=size).contains(&value) && size > 0 && own != piece
                    });
                    *fill =
                        fill.zip(inside).map(|(most, (value, size))| most.max(1000 * value / size));
                }
            });
        }
        roles.find_indices(grammar, &columns);
        roles
    }

    fn find_indices(&mut self, grammar: &Grammar, columns: &BTreeMap<ColumnKey, Evidence>) {
        let mut found: Vec<(&ColumnKey, usize, u8)> = Vec::new();
        for (key, evidence) in columns.iter().filter(|(key, _)| !self.of_column.contains_key(key)) {
            let item = grammar.items[key.0];
            let is_own_count = |variable: usize| {
                item.times.is_some_and(|times| times.variable == variable && times.offset == 0)
            };
            let fills = evidence.fill.iter().enumerate();
            let fills = fills.filter_map(|(variable, fill)| Some((variable, (*fill)?)));
            // Many indices would have reached further into their range.
            let plausible = fills.filter(|&(variable, fill)| {
                (fill >= 250 || evidence.count < 8) && !(grammar.has_cases && variable == 0)
            });
            let Some((variable, _)) = plausible.max_by_key(|&(variable, fill)| {
                (!is_own_count(variable), fill, usize::MAX - variable)
            }) else {
                continue;
            };
            let earlier =
                found.iter().filter(|(other, ..)| (other.0, &other.1) == (key.0, &key.1)).count();
            let is_record =
                item.times.is_some() && matches!(item.shape, Shape::Fields(_) | Shape::Any);
            found.push((key, variable, if is_record { 1 + earlier.min(2) as u8 } else { 3 }));
        }
        for &(key, variable, doubt) in &found {
            let mut peers = found
                .iter()
                .filter(|&&(other, to, its_doubt)| other == key || to == variable && its_doubt < 3);
            let base = i128::from(!peers.any(|(other, ..)| columns[*other].has_zero));
            self.of_column.insert(key.clone(), Role::Index { variable, base, doubt });
        }
    }

    /// Calls `visit` with the column, the piece and the line's number within the item, for every
    /// token but tags and a line's own count.
    pub fn each_token(
        &self,
        grammar: &Grammar,
        lines: &Lines,
        placed: &Placed,
        mut visit: impl FnMut(ColumnKey, usize, usize),
    ) {
        let (shape, is_tagged) =
            (grammar.items[placed.item].shape, self.tagged.contains(&placed.item));
        for (number, tokens) in lines.tokens[placed.lines.clone()].iter().enumerate() {
            let tag =
                if is_tagged { lines.document.bytes(tokens.start).to_vec() } else { Vec::new() };
            for (place, piece) in
                tokens.clone().enumerate().skip(usize::from(is_tagged || shape == Shape::Counted))
            {
                let place =
                    if matches!(shape, Shape::Row(_) | Shape::Counted) { 0 } else { place.min(12) };
                visit((placed.item, tag.clone(), place), piece, number);
            }
        }
    }
}

fn looks_tagged(grammar: &Grammar, item: usize, firsts: impl Iterator<Item = Piece>) -> bool {
    let (mut tags, mut count) = (Vec::new(), 0);
    for first in firsts {
        count += 1;
        let is_large = first.integer().is_some_and(|tag| !(0..=9).contains(&tag));
        if !tags.contains(&first) {
            tags.push(first);
        }
        if tags.len() > MAX_TAGS || is_large {
            return false;
        }
    }
    match grammar.items[item] {
        Item { times: None, .. } => false,
        Item { shape: Shape::Any, .. } => true,
        // A star's edges all start with its centre.
        Item { shape: Shape::Fields(2..), times: Some(times) } => {
            tags.iter().all(|tag| tag.integer().is_none())
                || count >= 12 && tags.len() > 1 && times.offset == 0
        }
        _ => false,
    }
}

fn row_role<'p>(
    grammar: &Grammar,
    item: usize,
    places: impl Iterator<Item = (&'p Lines, &'p Placed)>,
) -> Option<Role> {
    let (Shape::Row(size), None) = (grammar.items[item].shape, grammar.items[item].times) else {
        return None;
    };
    // A value that is no `u32` rules out both roles.
    let integers = |(lines, placed): (&Lines, &Placed)| {
        let value = |piece| u32::try_from(lines.document.integer(piece)?).ok();
        lines.tokens[placed.lines.start].clone().map(value).collect::<Option<Vec<u32>>>()
    };
    let rows: Vec<Vec<u32>> = places.map(integers).collect::<Option<_>>()?;
    let base = *rows.iter().flatten().min().filter(|base| (0..=1).contains(*base))?;
    let is_permutation = |row: &Vec<u32>| {
        let mut sorted = row.clone();
        sorted.sort_unstable();
        sorted.into_iter().eq(base..base + row.len() as u32)
    };
    let is_parents = |row: &Vec<u32>| row.iter().zip(base..).all(|(&parent, most)| parent <= most);
    match size.offset {
        0 if rows.iter().all(is_permutation) => Some(Role::Permutation(base.into())),
        -1 if rows.iter().all(is_parents) => Some(Role::Parents(base.into())),
        _ => None,
    }
}
