//! The parts of a layout.

use std::ops::Range;

use super::document::Document;

#[derive(Debug, Default)]
pub struct Layout {
    pub document: Document,
    /// Outer ones come before those inside them.
    pub dimensions: Vec<Dimension>,
    pub columns: Vec<Column>,
}

/// Something that the input has a number of: cases, array elements, vertices, rows.
#[derive(Debug, Default)]
pub struct Dimension {
    /// The piece that states the size, if one does.
    pub count: Option<usize>,
    pub size: usize,
    pub sequences: Vec<Sequence>,
    pub references: Vec<Reference>,
    pub graphs: Vec<Graph>,
}

/// `stride × size + offset` items that follow a dimension.
#[derive(Debug)]
pub struct Sequence {
    pub items: Items,
    pub stride: usize,
    pub offset: isize,
}

impl Sequence {
    pub fn of(items: Items) -> Self {
        Self { items, stride: 1, offset: 0 }
    }
}

#[derive(Debug)]
pub enum Items {
    Tokens(Range<usize>),
    /// A permutation of the indices, which start at this number.
    Permutation(Range<usize>, i128),
    /// The parent of each index but the first. The indices start at this number.
    Parents(Range<usize>, i128),
    /// The characters of one piece.
    Characters(usize),
    /// Runs of pieces: where each starts, and then where the last one ends.
    Blocks(Vec<usize>),
}

/// A piece that holds an index into a dimension. An input can have millions, so it is kept small.
#[derive(Debug)]
pub struct Reference {
    piece: u32,
    base: i64,
    holder: Option<(u32, u32)>,
    /// 0 if it is known, and more the weaker the guess.
    pub doubt: u8,
}

impl Reference {
    pub fn new(piece: usize, base: i128, holder: Option<(usize, usize)>, doubt: u8) -> Self {
        let holder = holder.map(|(dimension, index)| (dimension as u32, index as u32));
        Self { piece: piece as u32, base: base as i64, holder, doubt }
    }

    pub fn piece(&self) -> usize {
        self.piece as usize
    }

    /// The number of the first index.
    pub fn base(&self) -> i128 {
        self.base.into()
    }

    /// The dimension and index of the item that the piece is in, such as a query.
    pub fn holder(&self) -> Option<(usize, usize)> {
        self.holder.map(|(dimension, index)| (dimension as usize, index as usize))
    }
}

/// Edges between a dimension's indices. Each starts with two pieces that are also references.
#[derive(Debug)]
pub struct Graph {
    /// As in `Items::Blocks`.
    pub edges: Vec<usize>,
    pub base: i128,
    /// The dimension that counts the edges. A tree has none.
    pub counted_by: Option<usize>,
}

/// The pieces that hold one field's values, other than sizes.
#[derive(Clone, Debug, Default)]
pub struct Column {
    pub numbers: Numbers,
    pub texts: Vec<usize>,
    /// The simplest letter first.
    pub alphabet: Vec<u8>,
}

/// Pieces, each with the value nearest to zero that it may have.
#[derive(Clone, Debug, Default)]
pub struct Numbers {
    pieces: Vec<u32>,
    /// Each with the place in `pieces` from which it holds. Most columns have one.
    simplest: Vec<(usize, i128)>,
}

impl Numbers {
    pub fn push(&mut self, piece: usize, simplest: i128) {
        if self.simplest.last().is_none_or(|(_, last)| *last != simplest) {
            self.simplest.push((self.pieces.len(), simplest));
        }
        self.pieces.push(piece as u32);
    }

    pub fn set_simplest(&mut self, simplest: i128) {
        self.simplest = vec![(0, simplest)];
    }

    pub fn len(&self) -> usize {
        self.pieces.len()
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn pieces(&self) -> impl Iterator<Item = usize> {
        self.pieces.iter().map(|&piece| piece as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, i128)> {
        let (mut changes, mut simplest) = (self.simplest.iter().peekable(), 0);
        self.pieces().enumerate().map(move |(place, piece)| {
            simplest = changes.next_if(|(from, _)| *from == place).map_or(simplest, |own| own.1);
            (piece, simplest)
        })
    }
}

impl Layout {
    /// The pieces of each column that has numbers.
    pub fn number_columns(&self) -> Vec<Vec<usize>> {
        let columns = self.columns.iter().filter(|column| !column.numbers.is_empty());
        columns.map(|column| column.numbers.pieces().collect()).collect()
    }

    /// The pieces of all the columns' texts.
    pub fn texts(&self) -> Vec<usize> {
        self.columns.iter().flat_map(|column| column.texts.iter().copied()).collect()
    }
}

/// One way of taking inputs apart: a spec's, or a guess.
pub type LayoutParser<'a> = Box<dyn Fn(&[u8]) -> Option<Layout> + Send + Sync + 'a>;
