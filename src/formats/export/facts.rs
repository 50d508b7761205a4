//! What an export has to know that only the package's programs can tell.

use std::path::Path;

use crate::checkers::convention::Convention;
use crate::host::{File, Source};
use crate::problem::{ContestProblem, Helper, ProblemLimits, Test};
use crate::util::{Result, Verdict};

pub trait ProgramFacts {
    /// A program's language and files.
    fn source(&self, path: &Path) -> Result<(&str, Source)>;
    /// The program as one executable, if its language compiles to one.
    fn binary(&self, role: Helper, path: &Path) -> Result<Option<Vec<u8>>>;
    /// Of a checker that may not state one.
    fn convention(&self, checker: &Path, stated: Option<Convention>) -> Result<Convention>;
    /// What the reference reads and writes on a sample, as a file `NAME.interaction` has it.
    fn interaction(&self, test: &Test) -> Result<Option<String>>;
    /// A PDF or a page, as `problem.pdf` or `problem.html`.
    fn finished_statement(&self) -> Option<&File>;
    /// Of that statement.
    fn statement_language(&self) -> &str;
    fn judge(&self, source: &Path) -> Result<Judged>;
}

pub struct Judged {
    pub verdict: Verdict,
    /// Whether Kattis would accept it, as it does whatever earns a point.
    pub earns_points: bool,
    pub has_best_score: bool,
}

/// What a contest's own files say of a problem.
pub struct ExportedProblem {
    pub entry: ContestProblem,
    pub title: String,
    pub limits: ProblemLimits,
    /// The name that its graders have for a solution.
    pub module: Option<String>,
}
