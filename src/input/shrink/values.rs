//! Moving numbers towards zero and letters towards the start of their alphabet.

use std::collections::BTreeMap;
use std::ops::Range;

use super::shrinker::{Shrinker, chunks};
use crate::input::layout::{Column, Layout, LayoutParser, Piece};

type Changes = Vec<(usize, Piece)>;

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
            let numbers = |layout: &Layout| numbers(layout, layout.columns.get(column));
            let edits = |layout: &Layout| {
                let flattenings =
                    chunks(numbers(layout).len(), effort).into_iter().map(Bulk::Flatten);
                flattenings.chain([Bulk::Rank]).chain([1000, 10, 2].map(Bulk::Divide)).collect()
            };
            let apply = |layout: &Layout, edit: &Bulk| {
                layout.document.print(&in_bulk(&numbers(layout), edit))
            };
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
                let Some(group) = groups(&layout, is_together).into_iter().nth(place) else {
                    break;
                };
                let options = lowerings(&group);
                if self
                    .take_first(0, options.len(), |number| {
                        Some(layout.document.print(&options[number]))
                    })
                    .is_some()
                {
                    (layout, has_improved) = (parser(&self.best).unwrap_or_default(), true);
                } else {
                    place += 1;
                }
            }
        }
        has_improved
    }
}

fn numbers(layout: &Layout, column: Option<&Column>) -> Vec<Number> {
    let number = |&(piece, simplest): &(usize, i128)| match layout.document.0[piece] {
        Piece::Number { value, places } => Some(Number { piece, value, places, simplest }),
        _ => None,
    };
    column.into_iter().flat_map(|column| &column.numbers).filter_map(number).collect()
}

fn in_bulk(numbers: &[Number], edit: &Bulk) -> Changes {
    let mut ranked: Vec<i128> =
        numbers.iter().map(|number| number.value).filter(|_| matches!(edit, Bulk::Rank)).collect();
    ranked.sort_unstable();
    ranked.dedup();
    let rank = |value: i128| ranked.partition_point(|&other| other < value) as i128;
    let change = |(index, number): (usize, &Number)| {
        let value = match edit {
            Bulk::Flatten(range) => range.contains(&index).then_some(number.simplest)?,
            Bulk::Rank => number.simplest + rank(number.value) - rank(number.simplest),
            Bulk::Divide(by) => number.simplest + (number.value - number.simplest) / by,
        };
        (value.abs() < number.value.abs()).then(|| number.becomes(value))
    };
    numbers.iter().enumerate().filter_map(change).collect()
}

/// The numbers that can still be lowered, in the order of the input: alone, or with their equals.
fn groups(layout: &Layout, is_together: bool) -> Vec<Vec<Number>> {
    let mut all: Vec<Number> =
        layout.columns.iter().flat_map(|column| numbers(layout, Some(column))).collect();
    all.retain(|number| number.value != number.simplest || number.places > 0);
    all.sort_unstable_by_key(|number| number.piece);
    if !is_together {
        return all.into_iter().map(|number| vec![number]).collect();
    }
    let mut equals = BTreeMap::<_, Vec<Number>>::new();
    all.into_iter()
        .for_each(|number| equals.entry((number.value, number.places)).or_default().push(number));
    let mut groups: Vec<_> = equals.into_values().filter(|group| group.len() > 1).collect();
    groups.sort_unstable_by_key(|group| group[0].piece);
    groups
}

/// The boldest first, and ending as a bisection does.
fn lowerings(group: &[Number]) -> Vec<Changes> {
    let Number { value, places, .. } = group[0];
    let each = group.iter().map(|number| number.simplest);
    let simplest = each.max_by_key(|simplest| simplest.abs()).unwrap_or(0);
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
    let pieces = rounded.chain(values.map(|value| Piece::Number { value, places }));
    pieces.map(|piece| group.iter().map(|number| (number.piece, piece.clone())).collect()).collect()
}

/// In this range of the column's letters, those that are `from` (or any) become `to`.
struct Relettering {
    range: Range<usize>,
    from: Option<u8>,
    to: u8,
}

fn letter_edits(layout: &Layout, column: &Column, effort: usize) -> Vec<Relettering> {
    let letters: Vec<u8> =
        column.texts.iter().flat_map(|&piece| layout.document.0[piece].to_bytes()).collect();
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
        let mut text = layout.document.0[piece].to_bytes();
        for letter in &mut text {
            if edit.range.contains(&at) && edit.from.is_none_or(|from| from == *letter) {
                *letter = edit.to;
            }
            at += 1;
        }
        (piece, Piece::Text(text.into()))
    };
    layout.document.print(&column.texts.iter().map(change).collect::<Changes>())
}
