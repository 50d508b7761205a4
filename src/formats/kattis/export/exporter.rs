//! What the parts of an export share.

use crate::formats::export::{Destination, PackageWriter, ProgramFacts, Target, unsupported};
pub use crate::formats::export::{Judged, quoted, safe_name};
use crate::problem::{Problem, TestSet};
use crate::util::Result;

pub struct Exporter<'a> {
    pub problem: &'a Problem,
    pub set: &'a TestSet,
    pub facts: &'a dyn ProgramFacts,
    pub writer: PackageWriter<'a>,
    pub destination: &'a Destination<'a>,
    /// A scored problem can be exported as pass or fail.
    pub is_scored: bool,
    /// The checker's flags, if every test gets the same.
    pub shared_flags: Option<String>,
    /// Whether the checker is told each test's worth, and gives its score.
    pub passes_worth: bool,
    pub warnings: Vec<String>,
}

impl Exporter<'_> {
    pub fn is_for_domjudge(&self) -> bool {
        self.destination.target == Target::Domjudge
    }
}

pub fn flags(words: &[String]) -> Result<String> {
    if words.iter().any(|word| word.is_empty() || word.contains(char::is_whitespace)) {
        return Err(unsupported("a flag with a space in it"));
    }
    Ok(words.join(" "))
}
