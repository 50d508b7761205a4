//! Removing cases, elements, rows, vertices and characters, with their counts repaired.

use std::ops::Range;

use super::shrinker::{Shrinker, chunks};
use crate::input::layout::{Dimension, Layout, LayoutParser, Repair};

/// Up to this size every range is tried, since parity often rules out the aligned ones.
const SMALL: usize = 12;

impl Shrinker<'_> {
    pub fn remove_items(&mut self, parser: &LayoutParser<'_>, effort: usize) -> bool {
        let Some(mut layout) = parser(&self.best) else { return false };
        let (may_empty, most_items) = (self.may_empty, 2 * self.best.len());
        let mut has_improved = false;
        for index in 0..4 * effort {
            if index >= layout.dimensions.len() {
                break;
            }
            let candidates = |layout: &Layout| {
                // Items that take no room can be claimed in any number.
                let is_real = |dimension: &&Dimension| {
                    dimension.sequences.is_empty() || dimension.size <= most_items
                };
                let dimension = layout.dimensions.get(index).filter(is_real);
                dimension.map_or_else(Vec::new, |dimension| removals(dimension, effort, may_empty))
            };
            let apply = |layout: &Layout, (range, repair, doubt): &Removal| {
                layout.without(index, range.clone(), *repair, *doubt)
            };
            has_improved |= self.exhaust(parser, &mut layout, candidates, apply);
        }
        has_improved
    }
}

/// What to remove, how to mend references, and the most doubtful references to mend.
type Removal = (Range<usize>, Repair, u8);

fn removals(dimension: &Dimension, effort: usize, may_empty: bool) -> Vec<Removal> {
    let size = dimension.size;
    let mut ranges = chunks(size, effort);
    if size <= SMALL && effort > SMALL {
        ranges = (1..=size)
            .rev()
            .flat_map(|length| (0..=size - length).map(move |start| start..start + length))
            .collect();
    }
    ranges.retain(|range| may_empty || range.len() < size);
    let mut doubts: Vec<u8> =
        dimension.references.iter().map(|reference| reference.doubt).chain([0]).collect();
    doubts.sort_unstable_by(|a, b| b.cmp(a));
    doubts.dedup();
    let repairs = dimension.repairs();
    let ways: Vec<(Repair, u8)> = doubts
        .iter()
        .flat_map(|&doubt| repairs.iter().map(move |&repair| (repair, doubt)))
        .collect();
    ranges
        .into_iter()
        .flat_map(|range| ways.iter().map(move |&(repair, doubt)| (range.clone(), repair, doubt)))
        .collect()
}
