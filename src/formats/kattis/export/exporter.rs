//! What the parts of an export share.

use std::path::Path;

use super::destination::{Destination, Target, unsupported};
use super::writer::PackageWriter;
use crate::checkers::convention::Convention;
use crate::host::{File, Source};
use crate::problem::{Problem, Test, TestSet};
use crate::util::{Result, Verdict};

/// What an export has to know that only the package's programs can tell.
pub trait ProgramFacts {
    /// A program's language and files.
    fn source(&self, path: &Path) -> Result<(&str, Source)>;
    /// Of a checker that may not state one.
    fn convention(&self, checker: &Path, stated: Option<Convention>) -> Result<Convention>;
    /// What the reference reads and writes on a sample, as a file `NAME.interaction` has it.
    fn interaction(&self, test: &Test) -> Result<Option<String>>;
    /// A PDF or a page, under the name that DOMjudge looks for.
    fn finished_statement(&self) -> Option<&File>;
    fn judge(&self, source: &Path) -> Result<Judged>;
}

pub struct Judged {
    pub verdict: Verdict,
    /// Whether Kattis would accept it, as it does whatever earns a point.
    pub earns_points: bool,
    pub has_best_score: bool,
}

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

/// JSON's strings are YAML's too.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// With only the characters that the format allows.
pub fn safe_name(name: &str) -> String {
    let safe: String = name
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() || "_.".contains(c) { c } else { '-' })
        .collect();
    if safe.starts_with(|c: char| c.is_ascii_alphanumeric()) { safe } else { format!("x{safe}") }
}

pub fn flags(words: &[String]) -> Result<String> {
    if words.iter().any(|word| word.is_empty() || word.contains(char::is_whitespace)) {
        return Err(unsupported("a flag with a space in it"));
    }
    Ok(words.join(" "))
}
