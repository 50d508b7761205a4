//! A spec in the making: a structure, each field's type and bounds, and rules.

use std::collections::BTreeSet;

use super::structure::{Id, Position, Structure};
use crate::input::spec::{Expr, Op};

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Integer,
    /// With this many places, at least and at most. The bounds are scaled by `BOUND_PLACES`.
    Decimal(u32, u32),
    Word(BTreeSet<Vec<u8>>),
    /// The bounds are of its length.
    Text(BTreeSet<u8>),
}

/// Where a bound or an alphabet comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// The examples have nothing beyond it.
    Seen,
    /// The validator refused what was just beyond it.
    Probed,
    /// The validator reads the field with it.
    Stated,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
    /// The lower one first.
    pub bounds: [Expr; 2],
    pub bases: [Basis; 2],
    /// Of the letters, the words or the number of places.
    pub kind_basis: Basis,
    /// Where it was taken for an index: its bound if that was a coincidence.
    pub greatest_seen: Option<i128>,
}

/// What a rule can be about, besides single numbers.
#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    /// Such as `sum`, of an array.
    Function(&'static str, Id),
    Letter(Id, u8),
    Formula(Expr),
    /// The greatest that a field is in any pass through a block.
    Greatest(Id, Id),
    /// Over all the passes through a block.
    Total(Id, Box<Measure>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// Such as `distinct` or `prime`, after a field.
    Modifier(Id, &'static str),
    /// `permutation` or `parents`, in place of an array's type.
    Indices(Id, &'static str),
    /// One end of a range is one further in.
    Narrower(Id, usize),
    /// The upper bound is this, and not a size.
    Ceiling(Id, i128),
    /// Between two single numbers, or a number and a constant. The sign is as a spec writes it.
    Compare(Expr, &'static str, Expr),
    Require(Measure, &'static str, Expr),
    /// A word for the graph, or the points, that the first two fields of a block's line are.
    Graph(Id, &'static str),
    Points(Id, &'static str),
    DistinctPasses(Id),
    Border(Id, u8),
    /// A field has only these values.
    OneOf(Id, BTreeSet<Vec<u8>>),
    /// A field is always at this end of its range.
    AtEnd(Id, usize),
    /// An alternative that is never to be drawn.
    Without(Vec<u8>),
}

#[derive(Clone)]
pub struct Draft {
    pub structure: Structure,
    pub positions: Vec<Position>,
    pub fields: Vec<Field>,
    pub rules: Vec<Rule>,
}

impl Draft {
    pub fn with(&self, rule: &Rule) -> Self {
        let mut draft = self.clone();
        draft.rules.push(rule.clone());
        draft
    }

    pub fn with_all(&self, rules: &[Rule]) -> Self {
        Self { rules: [&self.rules[..], rules].concat(), ..self.clone() }
    }

    pub fn without(&self, rule: &Rule) -> Self {
        let mut draft = self.clone();
        draft.rules.retain(|own| own != rule);
        draft
    }

    /// The fields that are in the input.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        (0..self.fields.len()).filter(|&id| !self.positions[id].is_counter)
    }

    pub fn is_integer(&self, id: Id) -> bool {
        self.fields[id].kind == Kind::Integer
    }

    pub fn is_text(&self, id: Id) -> bool {
        matches!(self.fields[id].kind, Kind::Text(_))
    }

    /// What a formula at this field may use.
    pub fn scope(&self, id: Id) -> Vec<Id> {
        let scope = self.positions[id].scope.iter().copied();
        scope.filter(|&own| self.is_integer(own) || self.is_text(own)).collect()
    }

    /// Whether it says how many of something there are, vertices included, or how long a text is.
    pub fn is_size(&self, id: Id) -> bool {
        let sets_length =
            |own: Id| self.is_text(own) && self.fields[own].bounds[1].slots().contains(&id);
        let is_vertex = |own: Id| {
            let is_in = |rule: &Rule| matches!(rule, Rule::Graph(block, _) if block + 1 == own);
            self.rules.iter().any(is_in) && self.fields[own].bounds[1].slots().contains(&id)
        };
        !self.positions[id].is_counter
            && (self.positions[id].is_size
                || self.ids().any(|own| sets_length(own) || is_vertex(own)))
    }

    /// The block whose only line has just this field: an array makes it a matrix, and a text of one
    /// length a grid.
    pub fn table_of(&self, id: Id) -> Option<&(Id, Expr)> {
        let (own, field) = (&self.positions[id], &self.fields[id]);
        let width =
            own.length.as_ref().or((self.is_text(id) && field.bounds[0] == field.bounds[1])
                .then_some(&field.bounds[1]))?;
        let block = own
            .blocks
            .last()
            .filter(|_| own.is_only_line && own.line == [id] && own.tag.is_none())?;
        let mut used =
            [width, &field.bounds[0], &field.bounds[1]].into_iter().flat_map(Expr::slots);
        used.all(|own| own != block.0).then_some(block)
    }

    /// The number of vertices and the first one's number, if these two fields can be an edge.
    pub fn vertices(&self, [from, to]: [Id; 2]) -> Option<(Expr, i128)> {
        let is_plain = |id: Id| {
            self.is_integer(id) && self.positions[id].length.is_none() && !self.is_size(id)
        };
        let base = self.fields[from].bounds[0].constant().filter(|base| (0..=1).contains(base))?;
        let [first, second] = [from, to].map(|id| self.fields[id].bounds[1].linear());
        let (size, times, plus) = second.filter(|own| own.0 != from).or(first)?;
        let is_shared = first.is_some_and(|own| own.0 == size || self.positions[own.0].is_counter);
        let is_outer = self.positions[size].blocks.len() < self.positions[from].blocks.len();
        (is_plain(from) && is_plain(to) && is_shared && is_outer)
            .then(|| (Expr::Constant(times).times(Expr::Slot(size)).plus(plus + 1 - base), base))
    }

    /// The most that a formula can be, or with `end` 0 the least, if all its parts are at that end.
    pub fn extreme(&self, formula: &Expr, end: usize) -> i128 {
        match formula {
            Expr::Constant(value) => *value,
            Expr::Slot(id) => self.extreme(&self.fields[*id].bounds[end], end),
            Expr::Binary(op, sides) => {
                let other = if matches!(op, Op::Subtract | Op::Divide) { 1 - end } else { end };
                op.apply(self.extreme(&sides.0, end), self.extreme(&sides.1, other))
            }
        }
    }
}
