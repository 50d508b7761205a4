//! The mistakes that contestants make, as edits of a right program. `docs/harden.md` lists them.
//!
//! The grammars name their nodes alike, so one set of rules serves all five languages. An edit need
//! not compile: the compiler weeds those out.

mod arithmetic;
mod expressions;
mod finder;
mod idle;
mod numbers;
mod statements;
mod switches;
mod syntax;
#[cfg(test)]
mod tests;
mod widths;

use std::collections::HashSet;

use finder::Finder;
pub use finder::Mutation;
pub use switches::{Choice, OUT_OF_STEPS, Switches, take_counts};
pub use syntax::Language;
use syntax::Syntax;

/// A generated source can have far more places than there is time for.
const MOST_PER_FILE: usize = 5000;

impl Mutation {
    pub fn narrows_a_type(&self) -> bool {
        widths::MISTAKES.contains(&self.mistake)
    }

    /// Whether it is an overflow or a loss of precision anywhere in the program.
    pub fn narrows_throughout(&self) -> bool {
        widths::MISTAKES[1..3].contains(&self.mistake)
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
            finder.arithmetic(node);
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
