//! Collecting the mutations of one source.

use std::ops::Range;

use tree_sitter::Node;

use super::syntax::{self, Syntax};

pub struct Finder<'a> {
    pub syntax: Syntax<'a>,
    pub found: Vec<Mutation>,
}

impl Finder<'_> {
    pub fn add(&mut self, mistake: &'static str, edits: Vec<Edit>) {
        // Recovery from a syntax error can leave nodes in any order.
        let is_in_order = edits.iter().flat_map(|(span, _)| [span.start, span.end]).is_sorted();
        let changes =
            |(span, new): &Edit| self.syntax.source.get(span.clone()) != Some(new.as_bytes());
        if is_in_order && edits.iter().any(changes) {
            self.found.push(Mutation { mistake, edits });
        }
    }

    pub fn replace(&mut self, mistake: &'static str, node: Node<'_>, new: impl Into<String>) {
        self.add(mistake, vec![(node.byte_range(), new.into())]);
    }

    pub fn wrap(&mut self, mistake: &'static str, node: Node<'_>, before: &str, after: &str) {
        let Range { start, end } = node.byte_range();
        self.add(mistake, vec![(start..start, before.to_owned()), (end..end, after.to_owned())]);
    }

    /// Leaves only `part` of `whole`, in brackets if it could bind to a neighbour.
    pub fn reduce(&mut self, mistake: &'static str, whole: Node<'_>, part: Node<'_>) {
        let is_loose = syntax::operation(part).is_some()
            || part.kind().contains("conditional")
            || part.kind().contains("ternary");
        let [open, close] =
            if is_loose && syntax::operation(whole).is_none() { ["(", ")"] } else { ["", ""] };
        let (before, after) =
            (whole.start_byte()..part.start_byte(), part.end_byte()..whole.end_byte());
        self.add(mistake, vec![(before, open.to_owned()), (after, close.to_owned())]);
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mutation {
    pub mistake: &'static str,
    /// In order, and not overlapping.
    pub edits: Vec<Edit>,
}

impl Mutation {
    pub fn apply(&self, source: &[u8]) -> Vec<u8> {
        self.apply_within(source, 0..source.len())
    }

    /// What becomes of a `part` that holds all the edits.
    pub fn apply_within(&self, source: &[u8], part: Range<usize>) -> Vec<u8> {
        let (mut mutated, mut done) = (Vec::new(), part.start);
        for (span, replacement) in &self.edits {
            mutated.extend_from_slice(&source[done..span.start]);
            mutated.extend_from_slice(replacement.as_bytes());
            done = span.end;
        }
        [&mutated, &source[done..part.end]].concat()
    }

    pub fn line(&self, source: &[u8]) -> usize {
        let start = self.edits.first().map_or(0, |(span, _)| span.start);
        memchr::memchr_iter(b'\n', &source[..start]).count() + 1
    }
}

pub type Edit = (Range<usize>, String);
