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

/// A piece that holds an index into a dimension.
#[derive(Debug)]
pub struct Reference {
    pub piece: usize,
    /// The number of the first index.
    pub base: i128,
    /// The dimension and index of the item that the piece is in, such as a query.
    pub holder: Option<(usize, usize)>,
    /// 0 if it is known, and more the weaker the guess.
    pub doubt: u8,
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
    /// Each piece, and the value nearest to zero that it may have.
    pub numbers: Vec<(usize, i128)>,
    pub texts: Vec<usize>,
    /// The simplest letter first.
    pub alphabet: Vec<u8>,
}

/// One way of taking inputs apart: a spec's, or a guess.
pub type LayoutParser<'a> = Box<dyn Fn(&[u8]) -> Option<Layout> + Send + Sync + 'a>;
