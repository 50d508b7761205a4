//! Removing some indices of a dimension, and repairing all that counts or points at them.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;

use super::document::{Edit, Piece};
use super::model::{Dimension, Graph, Items, Layout, Sequence};

/// What becomes of a reference to an index that is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repair {
    /// It moves along the edges to the nearest index that stays. That keeps a graph connected.
    Contract,
    /// It moves to the next index that stays. That keeps ranges in order.
    Slide,
    /// The edge or query that holds it goes too.
    Drop,
}

struct Edits<'a> {
    layout: &'a Layout,
    dropped: Vec<bool>,
    replaced: HashMap<usize, Piece>,
    /// The items of other dimensions that have to go.
    knock_on: HashMap<usize, Vec<bool>>,
}

impl Dimension {
    pub fn repairs(&self) -> Vec<Repair> {
        let has_tree = self.graphs.iter().any(|graph| graph.counted_by.is_none());
        let can_drop = self.references.iter().any(|reference| reference.holder.is_some());
        let options = [
            (Repair::Contract, !self.graphs.is_empty()),
            (Repair::Slide, !has_tree),
            (Repair::Drop, can_drop && !has_tree),
        ];
        options.into_iter().filter_map(|(repair, applies)| applies.then_some(repair)).collect()
    }
}

impl Layout {
    /// The input without `range` of a dimension. References more doubtful than `doubt` stay as they are.
    pub fn without(
        &self,
        dimension: usize,
        range: Range<usize>,
        repair: Repair,
        doubt: u8,
    ) -> Vec<u8> {
        let (dimension, dropped) =
            (&self.dimensions[dimension], vec![false; self.document.0.len()]);
        let mut edits =
            Edits { layout: self, dropped, replaced: HashMap::new(), knock_on: HashMap::new() };
        let mut renumbering =
            Renumbering { removed: range, size: dimension.size, merged_into: HashMap::new() };
        if repair == Repair::Contract {
            for graph in &dimension.graphs {
                edits.contract(graph, &mut renumbering);
            }
        }
        for reference in dimension.references.iter().filter(|reference| reference.doubt <= doubt) {
            let Some(index) = edits.index_at(reference.piece, reference.base) else { continue };
            edits.set(reference.piece, renumbering.new_index(index) as i128 + reference.base);
            if repair == Repair::Drop && renumbering.removed.contains(&index) {
                reference.holder.into_iter().for_each(|holder| edits.knock_out(holder));
            }
        }
        for (other, gone) in std::mem::take(&mut edits.knock_on) {
            let other = &self.dimensions[other];
            if !std::ptr::eq(other, dimension) {
                edits.remove(
                    other,
                    &(0..gone.len()).filter(|&index| gone[index]).collect::<Vec<_>>(),
                );
            }
        }
        for sequence in &dimension.sequences {
            edits.renumber_in_place(sequence, &renumbering);
        }
        if dimension.sequences.is_empty() {
            edits.restate(dimension, renumbering.removed.len());
        } else {
            edits.remove(dimension, &renumbering.removed.collect::<Vec<_>>());
        }
        self.document.print_with(|piece| match edits.replaced.get(&piece) {
            _ if edits.dropped[piece] => Edit::Drop,
            Some(other) => Edit::Replace(other),
            None => Edit::Keep,
        })
    }
}

struct Renumbering {
    removed: Range<usize>,
    size: usize,
    /// Removed indices, and the index that stays in the place of each.
    merged_into: HashMap<usize, usize>,
}

impl Renumbering {
    fn new_index(&self, index: usize) -> usize {
        let index = self.merged_into.get(&index).copied().unwrap_or(index);
        if self.removed.contains(&index) {
            return self.removed.start.min((self.size - self.removed.len()).saturating_sub(1));
        }
        if index >= self.removed.end { index - self.removed.len() } else { index }
    }
}

impl Edits<'_> {
    fn index_at(&self, piece: usize, base: i128) -> Option<usize> {
        usize::try_from(self.layout.document.0.get(piece)?.integer()? - base).ok()
    }

    fn set(&mut self, piece: usize, value: i128) {
        self.replaced.insert(piece, Piece::Number { value, places: 0 });
    }

    fn knock_out(&mut self, (dimension, index): (usize, usize)) {
        let gone = self.knock_on.entry(dimension).or_default();
        gone.resize(gone.len().max(index + 1), false);
        gone[index] = true;
    }

    fn restate(&mut self, dimension: &Dimension, fewer: usize) {
        dimension
            .count
            .into_iter()
            .for_each(|count| self.set(count, dimension.size.saturating_sub(fewer) as i128));
    }

    /// `indices` are ascending.
    fn remove(&mut self, dimension: &Dimension, indices: &[usize]) {
        self.restate(dimension, indices.len());
        for sequence in &dimension.sequences {
            let items = items_of(sequence, indices, dimension.size);
            match &sequence.items {
                Items::Tokens(pieces)
                | Items::Permutation(pieces, _)
                | Items::Parents(pieces, _) => {
                    items
                        .filter(|&item| item < pieces.len())
                        .for_each(|item| self.dropped[pieces.start + item] = true);
                }
                Items::Blocks(bounds) => {
                    for block in items.filter_map(|item| bounds.get(item..item + 2)) {
                        self.dropped[block[0]..block[1]].fill(true);
                    }
                }
                Items::Characters(piece) => {
                    let (gone, text): (HashSet<usize>, _) =
                        (items.collect(), self.layout.document.0[*piece].to_bytes());
                    let kept = text.into_iter().enumerate().filter(|(at, _)| !gone.contains(at));
                    self.replaced
                        .insert(*piece, Piece::Text(kept.map(|(_, letter)| letter).collect()));
                }
            }
        }
    }

    /// Mends the sequences whose values are indices of their own dimension.
    fn renumber_in_place(&mut self, sequence: &Sequence, renumbering: &Renumbering) {
        let removed = &renumbering.removed;
        match sequence.items {
            Items::Permutation(ref pieces, base) => {
                let mut kept: Vec<usize> = pieces
                    .clone()
                    .filter(|piece| !removed.contains(&(piece - pieces.start)))
                    .collect();
                kept.sort_by_key(|&piece| self.index_at(piece, base));
                kept.into_iter().zip(base..).for_each(|(piece, rank)| self.set(piece, rank));
            }
            Items::Parents(ref pieces, base) => {
                // Parents come first, so each index's nearest kept ancestor is known in time.
                let mut heir = vec![0];
                for (piece, child) in pieces.clone().zip(1..) {
                    let parent = self
                        .index_at(piece, base)
                        .and_then(|parent| heir.get(parent).copied())
                        .unwrap_or(0);
                    self.set(piece, parent as i128 + base);
                    let is_gone = removed.contains(&child);
                    heir.push(if is_gone { parent } else { renumbering.new_index(child) });
                }
            }
            _ => {}
        }
    }

    /// Merges each removed vertex into the nearest that stays, and drops the edges that then say nothing new.
    fn contract(&mut self, graph: &Graph, renumbering: &mut Renumbering) {
        let ends = |&start: &usize| {
            self.index_at(start, graph.base).zip(self.index_at(start + 1, graph.base))
        };
        let edges: Vec<(usize, usize)> =
            graph.edges.windows(2).map(|edge| ends(&edge[0]).unwrap_or_default()).collect();
        let removed = renumbering.removed.clone();
        let (mut neighbours, mut queue) = (HashMap::<usize, Vec<usize>>::new(), VecDeque::new());
        for (from, to) in
            edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).filter(|(_, to)| removed.contains(to))
        {
            if removed.contains(&from) {
                neighbours.entry(from).or_default().push(to)
            } else {
                queue.push_back((to, from))
            }
        }
        while let Some((vertex, heir)) = queue.pop_front() {
            renumbering.merged_into.entry(vertex).or_insert_with(|| {
                queue.extend(
                    neighbours.get(&vertex).into_iter().flatten().map(|&next| (next, heir)),
                );
                heir
            });
        }
        let is_moved = |&(a, b): &(usize, usize)| removed.contains(&a) || removed.contains(&b);
        let pair = |&(a, b): &(usize, usize)| {
            let [a, b] = [a, b].map(|vertex| renumbering.new_index(vertex));
            (a.min(b), a.max(b))
        };
        let mut present: HashSet<_> =
            edges.iter().filter(|edge| !is_moved(edge)).map(pair).collect();
        for (index, edge) in edges.iter().enumerate().filter(|(_, edge)| is_moved(edge)) {
            let (a, b) = pair(edge);
            if a == b || !present.insert((a, b)) {
                match graph.counted_by {
                    Some(counter) => self.knock_out((counter, index)),
                    None => self.dropped[graph.edges[index]..graph.edges[index + 1]].fill(true),
                }
            }
        }
    }
}

/// The items that go with `indices`. With a negative offset the first indices have none, so the
/// first that stay give up theirs.
fn items_of(sequence: &Sequence, indices: &[usize], size: usize) -> impl Iterator<Item = usize> {
    let Sequence { stride, offset, .. } = *sequence;
    let start = move |index: usize| (index * stride).checked_add_signed(offset);
    let itemless = indices.iter().filter(|&&index| start(index).is_none()).count();
    let stand_ins = (0..size)
        .filter(|index| indices.binary_search(index).is_err())
        .filter_map(start)
        .take(itemless);
    let starts = indices.iter().filter_map(move |&index| start(index)).chain(stand_ins);
    starts.flat_map(move |first| first..first + stride)
}
