//! Making a dimension larger by repeating its items.

use std::collections::HashMap;

use super::document::{Document, Piece};
use super::model::{Items, Layout};

fn least_bytes<'a>(pieces: impl IntoIterator<Item = &'a Piece>) -> usize {
    let size = |piece: &Piece| if let Piece::Text(text) = piece { text.len() + 1 } else { 2 };
    pieces.into_iter().map(size).sum()
}

impl Layout {
    /// A permutation goes on counting, and a tree grows a path. `None` if that would add much more
    /// than `most_bytes`.
    pub fn repeated(&self, dimension: usize, size: usize, most_bytes: usize) -> Option<Vec<u8>> {
        let (dimension, pieces) = (&self.dimensions[dimension], self.document.pieces());
        let extra = size.checked_sub(dimension.size).filter(|_| dimension.size > 0)?;
        let (mut inserted, mut replaced, mut room) =
            (HashMap::<usize, Vec<Piece>>::new(), HashMap::new(), most_bytes);
        let mut take = |count: usize| room.checked_sub(count).map(|left| room = left);
        let numbers = |base: i128| (dimension.size..size).map(move |index| index as i128 + base);
        let integer = |value| Piece::Number { value, places: 0 };
        for tree in dimension.graphs.iter().filter(|graph| graph.counted_by.is_none()) {
            let &[start, end] = tree.edges.last_chunk()?;
            let rest = pieces.get(start + 2..end)?;
            take(extra.checked_mul(4 + least_bytes(rest))?)?;
            let edge = |vertex| {
                [integer(vertex - 1), integer(vertex)].into_iter().chain(rest.iter().cloned())
            };
            inserted.entry(end).or_default().extend(numbers(tree.base).flat_map(edge));
        }
        for sequence in &dimension.sequences {
            let count = extra.checked_mul(sequence.stride)?;
            match &sequence.items {
                Items::Tokens(span) => {
                    let tokens = pieces[span.clone()].iter().cycle().take(count);
                    take(least_bytes(tokens.clone()))?;
                    inserted.entry(span.end).or_default().extend(tokens.cloned());
                }
                Items::Characters(piece) => {
                    take(count)?;
                    let old = pieces[*piece].to_bytes();
                    replaced.insert(
                        *piece,
                        Piece::Text(old.iter().cycle().take(old.len() + count).copied().collect()),
                    );
                }
                Items::Blocks(bounds) => {
                    for block in bounds.windows(2).cycle().take(count) {
                        let block = &pieces[block[0]..block[1]];
                        take(least_bytes(block))?;
                        inserted.entry(*bounds.last()?).or_default().extend_from_slice(block);
                    }
                }
                Items::Permutation(span, base) | Items::Parents(span, base) => {
                    take(2 * count)?;
                    let first = base - i128::from(matches!(sequence.items, Items::Parents(..)));
                    inserted.entry(span.end).or_default().extend(numbers(first).map(integer));
                }
            }
        }
        replaced.extend(dimension.count.map(|count| (count, integer(size as i128))));
        let mut grown = Document::default();
        for at in 0..=pieces.len() {
            let own = replaced.get(&at).or(pieces.get(at));
            inserted.get(&at).into_iter().flatten().chain(own).for_each(|piece| grown.push(piece));
        }
        Some(grown.print(&[]))
    }
}
