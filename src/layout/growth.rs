//! Making a dimension larger by repeating its items.

use std::collections::HashMap;

use super::{Document, Items, Layout, Piece};

impl Layout {
    /// `None` where repeating would break the structure, or make much more than `most_bytes`.
    pub fn repeated(&self, dimension: usize, size: usize, most_bytes: usize) -> Option<Vec<u8>> {
        let (dimension, pieces) = (&self.dimensions[dimension], &self.document.0);
        let extra = size.checked_sub(dimension.size).filter(|_| dimension.size > 0)?;
        let (mut inserted, mut replaced, mut room) =
            (HashMap::<usize, Vec<Piece>>::new(), HashMap::new(), most_bytes);
        let mut take = |count: usize| room.checked_sub(count).map(|left| room = left);
        if dimension.graphs.iter().any(|graph| graph.counted_by.is_none()) {
            return None;
        }
        for sequence in &dimension.sequences {
            let count = extra.checked_mul(sequence.stride)?;
            match &sequence.items {
                Items::Tokens(span) => {
                    take(2 * count)?;
                    inserted
                        .entry(span.end)
                        .or_default()
                        .extend(pieces[span.clone()].iter().cycle().take(count).cloned());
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
                        take(
                            block
                                .iter()
                                .map(
                                    |piece| {
                                        if let Piece::Text(text) = piece { text.len() } else { 2 }
                                    },
                                )
                                .sum(),
                        )?;
                        inserted.entry(*bounds.last()?).or_default().extend_from_slice(block);
                    }
                }
                Items::Permutation(..) | Items::Parents(..) => return None,
            }
        }
        replaced.extend(
            dimension.count.map(|count| (count, Piece::Number { value: size as i128, places: 0 })),
        );
        let mut grown = Vec::new();
        for at in 0..=pieces.len() {
            grown.extend(inserted.remove(&at).unwrap_or_default());
            grown.extend(replaced.remove(&at).or_else(|| pieces.get(at).cloned()));
        }
        Some(Document(grown).print(&[]))
    }
}
