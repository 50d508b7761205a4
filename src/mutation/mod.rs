//! The mistakes that contestants make, as edits of a right program. `docs/harden.md` lists them.
//!
//! The grammars name their nodes alike, so one set of rules serves all five languages. An edit need
//! not compile: the compiler weeds those out.

mod expressions;
mod idle;
mod numbers;
mod statements;
mod syntax;
mod widths;

use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::Node;

pub use syntax::Language;
use syntax::Syntax;

/// A generated source can have far more places than there is time for.
const MOST_PER_FILE: usize = 5000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mutation {
    pub mistake: &'static str,
    /// In order, and not overlapping.
    pub edits: Vec<Edit>,
}

pub type Edit = (Range<usize>, String);

impl Mutation {
    pub fn apply(&self, source: &[u8]) -> Vec<u8> {
        let (mut mutated, mut done) = (Vec::new(), 0);
        for (span, replacement) in &self.edits {
            mutated.extend_from_slice(&source[done..span.start]);
            mutated.extend_from_slice(replacement.as_bytes());
            done = span.end;
        }
        [&mutated, &source[done..]].concat()
    }

    pub fn line(&self, source: &[u8]) -> usize {
        let start = self.edits.first().map_or(0, |(span, _)| span.start);
        memchr::memchr_iter(b'\n', &source[..start]).count() + 1
    }

    pub fn narrows_a_type(&self) -> bool {
        widths::MISTAKES.contains(&self.mistake)
    }
}

/// `others` are the program's other files, which may be what uses a definition.
pub fn mutations(language: Language, source: &[u8], others: &[&[u8]]) -> Vec<Mutation> {
    let Some(tree) = language.parse(source) else { return Vec::new() };
    let syntax = Syntax { language, source };
    let mut finder = Finder { syntax, found: Vec::new() };
    let idle = idle::Idle::new(syntax, tree.root_node(), others);
    finder.narrow_everywhere(tree.root_node(), &idle);
    syntax::walk(tree.root_node(), |node| {
        let is_wanted = finder.found.len() < MOST_PER_FILE && !idle.holds(node);
        if is_wanted {
            finder.expression(node);
            finder.number(node);
            finder.statement(node);
            finder.narrow(node);
        }
        is_wanted
    });
    let mut seen = HashSet::new();
    finder.found.retain(|mutation| seen.insert(mutation.edits.clone()));
    finder.found
}

struct Finder<'a> {
    syntax: Syntax<'a>,
    found: Vec<Mutation>,
}

impl Finder<'_> {
    fn add(&mut self, mistake: &'static str, edits: Vec<Edit>) {
        // Recovery from a syntax error can leave nodes in any order.
        let is_in_order = edits.iter().flat_map(|(span, _)| [span.start, span.end]).is_sorted();
        let changes =
            |(span, new): &Edit| self.syntax.source.get(span.clone()) != Some(new.as_bytes());
        if is_in_order && edits.iter().any(changes) {
            self.found.push(Mutation { mistake, edits });
        }
    }

    fn replace(&mut self, mistake: &'static str, node: Node<'_>, new: impl Into<String>) {
        self.add(mistake, vec![(node.byte_range(), new.into())]);
    }

    fn wrap(&mut self, mistake: &'static str, node: Node<'_>, before: &str, after: &str) {
        let Range { start, end } = node.byte_range();
        self.add(mistake, vec![(start..start, before.to_owned()), (end..end, after.to_owned())]);
    }

    /// Leaves only `part` of `whole`, in brackets if it could bind to a neighbour.
    fn reduce(&mut self, mistake: &'static str, whole: Node<'_>, part: Node<'_>) {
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

#[cfg(test)]
mod tests;
