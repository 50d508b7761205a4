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
    /// By piece, once any has changed. Indices and sizes fit.
    numbers: Vec<Option<i32>>,
    replaced: HashMap<usize, Piece>,
    /// The items of other dimensions that have to go.
    knock_on: HashMap<usize, Vec<bool>>,
}

impl Dimension {
    pub fn repairs(&self) -> Vec<Repair> {
        let has_tree = self.graphs.iter().any(|graph| graph.counted_by.is_none());
        let can_drop = self.references.iter().any(|reference| reference.holder().is_some());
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
        let (dimension, dropped) = (&self.dimensions[dimension], vec![false; self.document.len()]);
        let (numbers, replaced, knock_on) = Default::default();
        let mut edits = Edits { layout: self, dropped, numbers, replaced, knock_on };
        let mut renumbering =
            Renumbering { removed: range, size: dimension.size, merged_into: HashMap::new() };
        if repair == Repair::Contract {
            for graph in &dimension.graphs {
                edits.contract(graph, &mut renumbering);
            }
        }
        for reference in dimension.references.iter().filter(|reference| reference.doubt <= doubt) {
            let Some(index) = edits.index_at(reference.piece(), reference.base()) else { continue };
            edits.set(reference.piece(), renumbering.new_index(index) as i128 + reference.base());
            if repair == Repair::Drop && renumbering.removed.contains(&index) {
                reference.holder().into_iter().for_each(|holder| edits.knock_out(holder));
            }
        }
        for (other, gone) in std::mem::take(&mut edits.knock_on) {
            let other = &self.dimensions[other];
            if !std::ptr::eq(other, dimension) {
                edits.remove(other, (0..gone.len()).filter(|&index| gone[index]));
            }
        }
        for sequence in &dimension.sequences {
            edits.renumber_in_place(sequence, &renumbering);
        }
        if dimension.sequences.is_empty() {
            edits.restate(dimension, renumbering.removed.len());
        } else {
            edits.remove(dimension, renumbering.removed);
        }
        self.document.print_with(|piece| match edits.replaced.get(&piece) {
            _ if edits.dropped[piece] => Edit::Drop,
            Some(other) => Edit::Replace(other.clone()),
            None => edits.numbers.get(piece).copied().flatten().map_or(Edit::Keep, |value| {
                Edit::Replace(Piece::Number { value: value.into(), places: 0 })
            }),
        })
    }
}

struct Renumbering {
    removed: Range<usize>,
    size: usize,
    /// Removed indices, and the index that stays in the place of each.
    merged_into: HashMap<u32, u32>,
}

impl Renumbering {
    fn new_index(&self, index: usize) -> usize {
        let heir = u32::try_from(index).ok().and_then(|own| self.merged_into.get(&own));
        let index = heir.map_or(index, |&heir| heir as usize);
        if self.removed.contains(&index) {
            return self.removed.start.min((self.size - self.removed.len()).saturating_sub(1));
        }
        if index >= self.removed.end { index - self.removed.len() } else { index }
    }
}

impl Edits<'_> {
    fn index_at(&self, piece: usize, base: i128) -> Option<usize> {
        usize::try_from(self.layout.document.integer(piece)? - base).ok()
    }

    fn set(&mut self, piece: usize, value: i128) {
        match i32::try_from(value) {
            Ok(small) => {
                self.numbers.resize(self.dropped.len(), None);
                self.numbers[piece] = Some(small);
            }
            Err(_) => _ = self.replaced.insert(piece, Piece::Number { value, places: 0 }),
        }
    }

    fn knock_out(&mut self, (dimension, index): (usize, usize)) {
        let gone = self.knock_on.entry(dimension).or_default();
        gone.resize(gone.len().max(index + 1), false);
        gone[index] = true;
    }

    fn restate(&mut self, dimension: &Dimension, fewer: usize) {
        let value = dimension.size.saturating_sub(fewer) as i128;
        dimension
            .count
            .into_iter()
            .for_each(|count| _ = self.replaced.insert(count, Piece::Number { value, places: 0 }));
    }

    /// `indices` are ascending.
    fn remove(&mut self, dimension: &Dimension, indices: impl Iterator<Item = usize> + Clone) {
        self.restate(dimension, indices.clone().count());
        for sequence in &dimension.sequences {
            let items = items_of(sequence, indices.clone(), dimension.size);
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
                    let text = self.layout.document.bytes(*piece);
                    let mut is_kept = vec![true; text.len()];
                    items.filter(|&at| at < text.len()).for_each(|at| is_kept[at] = false);
                    let kept = text.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept);
                    self.replaced.insert(*piece, Piece::Text(kept.map(|own| *own.0).collect()));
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
                kept.sort_by_cached_key(|&piece| self.index_at(piece, base));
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
        let edges = graph.edges.windows(2).map(|edge| ends(&edge[0]).unwrap_or_default());
        // No input has room for more vertices with edges than these hold.
        let edges = Vec::from_iter(edges.map(|(a, b)| (a as u32, b as u32)));
        let removed = renumbering.removed.clone();
        let is_removed = |vertex: u32| removed.contains(&(vertex as usize));
        let (mut inner, mut queue) = (Vec::new(), VecDeque::new());
        for (from, to) in
            edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).filter(|(_, to)| is_removed(*to))
        {
            if is_removed(from) { inner.push((from, to)) } else { queue.push_back((to, from)) }
        }
        inner.sort_by_key(|(from, _)| *from);
        while let Some((vertex, heir)) = queue.pop_front() {
            renumbering.merged_into.entry(vertex).or_insert_with(|| {
                let own = inner[inner.partition_point(|(from, _)| *from < vertex)..].iter();
                queue.extend(own.take_while(|own| own.0 == vertex).map(|own| (own.1, heir)));
                heir
            });
        }
        drop((inner, queue));
        let is_moved = |&(a, b): &(u32, u32)| is_removed(a) || is_removed(b);
        let pair = |&(a, b): &(u32, u32)| {
            let [a, b] = [a, b].map(|vertex| renumbering.new_index(vertex as usize) as u32);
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
fn items_of(
    sequence: &Sequence,
    indices: impl Iterator<Item = usize> + Clone,
    size: usize,
) -> impl Iterator<Item = usize> {
    let Sequence { stride, offset, .. } = *sequence;
    let start = move |index: usize| (index * stride).checked_add_signed(offset);
    let itemless = indices.clone().take_while(|&index| start(index).is_none()).count();
    let mut removed = indices.clone().peekable();
    let stand_ins = (0..size)
        .filter(move |index| removed.next_if_eq(index).is_none())
        .filter_map(start)
        .take(itemless);
    let starts = indices.filter_map(start).chain(stand_ins);
    starts.flat_map(move |first| first..first + stride)
}
