//! Moving numbers towards zero and letters towards the start of their alphabet.

use std::collections::BTreeSet;
use std::ops::Range;

use super::shrinker::{Shrinker, chunks};
use crate::input::layout::{Column, Layout, LayoutParser, Piece};

/// A number in the input, and the simplest that it may become.
#[derive(Clone, Copy)]
struct Number {
    piece: usize,
    value: i128,
    places: u32,
    simplest: i128,
}

impl Number {
    fn becomes(&self, value: i128) -> (usize, Piece) {
        (self.piece, Piece::Number { value, places: self.places })
    }
}

enum Bulk {
    Flatten(Range<usize>),
    /// Keeps the order of the values, which is often all that matters.
    Rank,
    Divide(i128),
}

impl Shrinker<'_> {
    pub fn simplify_values(&mut self, parser: &LayoutParser<'_>, effort: usize) -> bool {
        let Some(mut layout) = parser(&self.best) else { return false };
        let mut has_improved = false;
        for column in 0..layout.columns.len() {
            let edits = |layout: &Layout| {
                let Some(own) = layout.columns.get(column) else { return Vec::new() };
                let flattenings = chunks(own.numbers.len(), effort).into_iter().map(Bulk::Flatten);
                flattenings.chain([Bulk::Rank]).chain([1000, 10, 2].map(Bulk::Divide)).collect()
            };
            let apply =
                |layout: &Layout, edit: &Bulk| in_bulk(layout, &layout.columns[column], edit);
            has_improved |= self.exhaust(parser, &mut layout, edits, apply);

            let edits = |layout: &Layout| {
                let own = layout.columns.get(column);
                own.map_or_else(Vec::new, |column| letter_edits(layout, column, effort))
            };
            has_improved |= self.exhaust(parser, &mut layout, edits, |layout, edit| {
                relettered(layout, &layout.columns[column], edit)
            });
        }
        // Equal values go together first: they are often equal for a reason.
        for is_together in [true, false] {
            let mut place = 0;
            while place < 4 * effort && !self.predicate.should_stop() {
                let Some(Group { strictest, pieces }) = group(&layout, is_together, place) else {
                    break;
                };
                let options = lowerings(strictest);
                if self
                    .take_first(0, options.len(), |number| {
                        let change = |&piece: &u32| (piece as usize, options[number].clone());
                        Some(layout.document.print_changed(pieces.iter().map(change)))
                    })
                    .is_some()
                {
                    self.parse_again(parser, &mut layout);
                    has_improved = true;
                } else {
                    place += 1;
                }
            }
        }
        has_improved
    }
}

/// They are read as they are needed, since a large input has too many to hold.
fn numbers<'l>(layout: &'l Layout, column: &'l Column) -> impl Iterator<Item = Number> {
    column.numbers.iter().filter_map(|(piece, simplest)| {
        let (value, places) = layout.document.number(piece)?;
        Some(Number { piece, value, places, simplest })
    })
}

fn in_bulk(layout: &Layout, column: &Column, edit: &Bulk) -> Vec<u8> {
    let mut distinct = BTreeSet::new();
    if matches!(edit, Bulk::Rank) {
        distinct.extend(numbers(layout, column).map(|number| number.value));
    }
    let ranked = Vec::from_iter(distinct);
    let rank = |value: i128| ranked.partition_point(|&other| other < value) as i128;
    let change = |(index, number): (usize, Number)| {
        let value = match edit {
            Bulk::Flatten(range) => range.contains(&index).then_some(number.simplest)?,
            Bulk::Rank => number.simplest + rank(number.value) - rank(number.simplest),
            Bulk::Divide(by) => number.simplest + (number.value - number.simplest) / by,
        };
        (value.abs() < number.value.abs()).then(|| number.becomes(value))
    };
    layout.document.print_changed(numbers(layout, column).enumerate().filter_map(change))
}

/// Numbers with one value, which are lowered together.
struct Group {
    /// The one whose `simplest` suits them all.
    strictest: Number,
    /// Ascending.
    pieces: Vec<u32>,
}

/// Of the numbers that can still be lowered, alone or with their equals, the group at `place` in the input.
fn group(layout: &Layout, is_together: bool, place: usize) -> Option<Group> {
    let all = || {
        let all = layout.columns.iter().flat_map(|column| numbers(layout, column));
        all.filter(|number| number.value != number.simplest || number.places > 0)
    };
    let mut pieces = Vec::from_iter(all().map(|number| number.piece as u32));
    let value = |piece: u32| layout.document.bytes(piece as usize);
    if is_together {
        pieces.sort_unstable_by_key(|&piece| (value(piece), piece));
    }
    let groups = || {
        let groups = pieces.chunk_by(|&a, &b| is_together && value(a) == value(b));
        groups.filter(|group| group.len() > usize::from(is_together))
    };
    let mut firsts = Vec::from_iter(groups().map(|group| group[0]));
    let first = *(place < firsts.len()).then(|| firsts.select_nth_unstable(place).1)?;
    let pieces = groups().find(|group| group[0] == first)?.to_vec();
    let members = all().filter(|number| pieces.binary_search(&(number.piece as u32)).is_ok());
    let strictest = members.max_by_key(|number| (number.simplest.abs(), number.piece))?;
    Some(Group { strictest, pieces })
}

/// The boldest first, and ending as a bisection does.
fn lowerings(Number { value, places, simplest, .. }: Number) -> Vec<Piece> {
    let (gap, step) = (value - simplest, (value - simplest).signum());
    let shorter = [1_000_000, 1000, 10].map(|by| simplest + gap / by);
    let halves = (1..127)
        .map(|shift| gap / (1 << shift))
        .take_while(|&part| part != 0)
        .map(|part| value - part);
    let nearest = [simplest, simplest + step, simplest + 2 * step];
    let values = nearest.into_iter().chain(shorter).chain(halves).chain([value - 2 * step]);
    let values = values
        .filter(|other| (simplest.abs()..value.abs()).contains(&other.abs()))
        .chain((value < 0).then_some(-value));
    let rounded = (0..places)
        .map(|fewer| Piece::Number { value: value / 10_i128.pow(places - fewer), places: fewer });
    rounded.chain(values.map(|value| Piece::Number { value, places })).collect()
}

/// In this range of the column's letters, those that are `from` (or any) become `to`.
struct Relettering {
    range: Range<usize>,
    from: Option<u8>,
    to: u8,
}

fn letter_edits(layout: &Layout, column: &Column, effort: usize) -> Vec<Relettering> {
    let letters: Vec<u8> =
        column.texts.iter().flat_map(|&piece| layout.document.bytes(piece)).copied().collect();
    let Some(&first) = column.alphabet.first() else { return Vec::new() };
    let mut edits: Vec<_> = chunks(letters.len(), effort)
        .into_iter()
        .map(|range| Relettering { range, from: None, to: first })
        .collect();
    let simpler = |letter: u8| {
        column.alphabet.iter().copied().take_while(move |&other| other != letter).take(3)
    };
    for &from in column.alphabet.iter().filter(|letter| letters.contains(letter)) {
        edits.extend(simpler(from).map(|to| Relettering {
            range: 0..letters.len(),
            from: Some(from),
            to,
        }));
    }
    for (at, &letter) in letters.iter().enumerate().filter(|_| letters.len() <= 4 * effort) {
        edits.extend(simpler(letter).map(|to| Relettering { range: at..at + 1, from: None, to }));
    }
    edits
}

fn relettered(layout: &Layout, column: &Column, edit: &Relettering) -> Vec<u8> {
    let mut at = 0;
    let change = |&piece: &usize| {
        let mut text = layout.document.bytes(piece).to_vec();
        for letter in &mut text {
            if edit.range.contains(&at) && edit.from.is_none_or(|from| from == *letter) {
                *letter = edit.to;
            }
            at += 1;
        }
        (piece, Piece::Text(text.into()))
    };
    layout.document.print_changed(column.texts.iter().map(change))
}
