//! A parsed spec. Its parts refer to each other by index.

use std::cmp::Ordering;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::expr::{Expr, SlotId};
use crate::generators::Traits;

pub type Span = Range<usize>;
pub type BlockId = usize;
pub type FieldId = usize;
pub type RuleId = usize;

pub const ROOT: BlockId = 0;
/// The first and the last element of an empty array.
pub const NO_ELEMENT: i128 = i128::MIN;

#[derive(Clone, Debug, Default)]
pub struct Spec {
    pub path: PathBuf,
    /// Changes with the spec's words, but not with its comments or spacing.
    pub fingerprint: String,
    pub text: Arc<str>,
    pub blocks: Vec<Block>,
    pub fields: Vec<Field>,
    /// A slot comes after all those that it depends on.
    pub slots: Vec<Slot>,
    pub rules: Vec<Rule>,
    pub groups: Vec<(String, Arc<Spec>)>,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub parent: Option<BlockId>,
    /// How often it repeats. The root and the alternatives of a `choose` have none.
    pub count: Option<Expr>,
    pub statements: Vec<Statement>,
    /// The totals that each pass through it adds to.
    pub feeds: Vec<SlotId>,
    /// The totals that start afresh with each pass through it.
    pub resets: Vec<SlotId>,
    /// Holds the number of the pass, from 1.
    pub counter: Option<FieldId>,
    pub across: Vec<Across>,
    pub span: Span,
}

/// What holds between the passes through a block.
#[derive(Clone, Debug)]
pub enum Across {
    /// The values that a single number takes.
    Column(FieldId, Pattern),
    Points(Points),
}

#[derive(Clone, Debug)]
pub struct Points {
    pub name: String,
    pub axes: [FieldId; 2],
    pub outline: Outline,
    /// Whether a polygon has no straight angle.
    pub is_strict: bool,
    /// `Greater` is counterclockwise, and `Equal` is either way.
    pub turning: Ordering,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    Any,
    Distinct,
    /// No three on a line.
    General,
    Simple,
    Convex,
}

impl Outline {
    pub fn is_polygon(self) -> bool {
        matches!(self, Self::Simple | Self::Convex)
    }
}

/// What a graph has besides its traits.
#[derive(Clone, Debug, Default)]
pub struct Structure {
    pub is_loopless: bool,
    /// Each edge has its smaller end first.
    pub is_ascending: bool,
    pub is_bipartite: bool,
    /// Edges join neighbours, when the vertices are set out in rows of this many.
    pub grid_width: Option<Expr>,
    /// The first of these vertices reaches the second.
    pub path: Option<[Expr; 2]>,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Line(Vec<Item>),
    /// A grid or a matrix.
    Table(FieldId),
    Edges(Edges),
    Repeat {
        body: BlockId,
        is_distinct: bool,
    },
    /// Each alternative starts with a line that starts with its tag.
    Choose(Vec<(String, BlockId)>),
    Require(RuleId),
}

#[derive(Clone, Debug)]
pub enum Item {
    Literal(String),
    Field(FieldId),
}

#[derive(Clone, Debug)]
pub struct Edges {
    pub name: String,
    pub vertices: Expr,
    pub traits: Traits,
    pub structure: Structure,
    pub is_tree: bool,
    pub base: i128,
    /// Repeats for each edge, and is one line: what follows the two vertices.
    pub body: BlockId,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub span: Span,
    pub block: BlockId,
    pub kind: Kind,
    /// The bounds of a number, of a string's length, or of a word's place in its list.
    pub low: Expr,
    pub high: Expr,
    /// Further bounds on a single value that rules set, for looking ahead.
    pub floors: Vec<Expr>,
    pub ceilings: Vec<Expr>,
    /// Lines of a table.
    pub rows: Option<Expr>,
    /// Elements on each line.
    pub length: Option<Expr>,
    pub pattern: Pattern,
    /// What a grid has all along its edge.
    pub border: Option<u8>,
    /// Holds the latest value that `low` and `high` bound.
    pub slot: SlotId,
    pub summaries: Vec<SlotId>,
    /// Whether it says how many of something there are.
    pub is_size: bool,
    /// Whether it counts passes, and is not in the input.
    pub is_counter: bool,
    /// The size that its values are indices into, and the number of the first index.
    pub index_into: Option<(SlotId, i128)>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Integer,
    /// With this many places, at least and at most. Values and bounds are scaled by the most.
    Decimal(u32, u32),
    Word(Vec<String>),
    Text(Alphabet),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Alphabet {
    pub letters: Vec<u8>,
    pub contains: Box<[bool; 256]>,
    pub written: String,
}

impl Alphabet {
    pub fn has(&self, byte: u8) -> bool {
        self.contains[usize::from(byte)]
    }
}

/// What holds among the elements of one field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    pub distinct: bool,
    pub ascending: bool,
    pub descending: bool,
    pub symmetric: bool,
    pub permutation: bool,
    /// Each element is below its own index.
    pub parents: bool,
    pub prime: bool,
    /// Of one string: its first letter opens a bracket, and its second closes one.
    pub balanced: bool,
    /// The range then holds only off the diagonal.
    pub zero_diagonal: bool,
}

impl Field {
    /// A single integer, with bounds still to be set.
    pub fn new(name: String, span: Span, block: BlockId) -> Self {
        Self {
            name,
            span,
            block,
            kind: Kind::Integer,
            low: Expr::Constant(0),
            high: Expr::Constant(0),
            floors: Vec::new(),
            ceilings: Vec::new(),
            rows: None,
            length: None,
            pattern: Pattern::default(),
            border: None,
            slot: 0,
            summaries: Vec::new(),
            is_size: false,
            is_counter: false,
            index_into: None,
        }
    }

    pub fn is_single(&self) -> bool {
        self.rows.is_none() && self.length.is_none()
    }

    /// The number of elements.
    pub fn count(&self) -> Expr {
        self.rows.iter().chain(&self.length).cloned().fold(Expr::Constant(1), Expr::times)
    }

    pub fn places(&self) -> u32 {
        if let Kind::Decimal(_, most) = self.kind { most } else { 0 }
    }
}

/// A number that expressions can use.
#[derive(Clone, Debug)]
pub enum Slot {
    Value(FieldId),
    /// Over the elements of one array, table or string.
    Summary(FieldId, Summary),
    /// Over the passes through `over`, within one pass through `within`.
    Total {
        fold: Fold,
        of: Expr,
        over: BlockId,
        within: BlockId,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Summary {
    Fold(Fold),
    Letters(Alphabet),
    Equal(i128),
    First,
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Min,
    Max,
}

impl Fold {
    /// Its value over nothing, with which bounds on `min` and `max` hold.
    pub fn start(self) -> i128 {
        match self {
            Self::Sum => 0,
            Self::Min => i128::MAX,
            Self::Max => i128::MIN,
        }
    }

    pub fn add(self, so_far: i128, value: i128) -> i128 {
        match self {
            Self::Sum => so_far.saturating_add(value),
            Self::Min => so_far.min(value),
            Self::Max => so_far.max(value),
        }
    }
}

impl Summary {
    pub fn start(&self) -> i128 {
        match self {
            Self::Fold(fold) => fold.start(),
            Self::First | Self::Last => NO_ELEMENT,
            Self::Letters(_) | Self::Equal(_) => 0,
        }
    }

    /// Takes in one element: its value, or a string's length and text.
    pub fn add(&self, so_far: i128, value: i128, text: &[u8]) -> i128 {
        match self {
            Self::Fold(fold) => fold.add(so_far, value),
            Self::Letters(letters) => {
                so_far + text.iter().filter(|&&byte| letters.has(byte)).count() as i128
            }
            Self::Equal(wanted) => so_far + i128::from(value == *wanted),
            Self::First if so_far != NO_ELEMENT => so_far,
            Self::First | Self::Last => value,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub holds: Expr,
    pub span: Span,
    pub block: BlockId,
    /// Set when a declaration implies the rule. Those guide generation, and validation has its own checks.
    pub implied: Option<String>,
    /// The parts of the rule that a message shows the values of.
    pub terms: Vec<(Span, Expr)>,
}

impl Spec {
    /// `block`, its parent, and so on up to the root.
    pub fn ancestry(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(block), |&block| self.blocks[block].parent)
    }

    /// The block in each pass through which the slot has one value.
    pub fn home_of(&self, slot: SlotId) -> BlockId {
        match self.slots[slot] {
            Slot::Value(field) | Slot::Summary(field, _) => self.fields[field].block,
            Slot::Total { within, .. } => within,
        }
    }

    pub fn reset_totals(&self, block: BlockId, values: &mut [i128]) {
        for &slot in &self.blocks[block].resets {
            if let Slot::Total { fold, .. } = self.slots[slot] {
                values[slot] = fold.start();
            }
        }
    }

    pub fn feed_totals(&self, block: BlockId, values: &mut [i128]) {
        for &slot in &self.blocks[block].feeds {
            if let Slot::Total { fold, of, .. } = &self.slots[slot] {
                values[slot] = fold.add(values[slot], of.value(values));
            }
        }
    }

    pub fn summaries<'s>(
        &'s self,
        field: &'s Field,
    ) -> impl Iterator<Item = (SlotId, &'s Summary)> {
        field.summaries.iter().filter_map(|&slot| match &self.slots[slot] {
            Slot::Summary(_, summary) => Some((slot, summary)),
            _ => None,
        })
    }

    pub fn all_edges(&self) -> impl Iterator<Item = &Edges> {
        let statements = self.blocks.iter().flat_map(|block| &block.statements);
        statements.filter_map(|statement| {
            if let Statement::Edges(edges) = statement { Some(edges) } else { None }
        })
    }
}
