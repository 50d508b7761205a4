//! The mistakes that contestants make, as edits of a right program. `docs/harden.md` lists them.
//!
//! The grammars name their nodes alike, so one set of rules serves all five languages. An edit need
//! not compile: the compiler weeds those out.

mod expressions;
mod finder;
mod idle;
mod numbers;
mod statements;
mod syntax;
#[cfg(test)]
mod tests;
mod widths;

use std::collections::HashSet;

use finder::Finder;
pub use finder::Mutation;
pub use syntax::Language;
use syntax::Syntax;

/// A generated source can have far more places than there is time for.
const MOST_PER_FILE: usize = 5000;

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
