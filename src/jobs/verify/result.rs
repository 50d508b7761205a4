//! What verifying a package finds.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::audit::Audit;
use super::expectation::Checked;
use super::timing::Timing;
use crate::input::spec::Bounds;
use crate::util::Error;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Verification {
    pub path: PathBuf,
    pub name: Option<String>,
    /// `None` when the tests could not be built.
    pub test_count: Option<usize>,
    /// Tests of the validators and the checker.
    pub check_count: usize,
    /// Differs from `path` for a zip file.
    pub root: PathBuf,
    pub validated: bool,
    pub wrote_lock: bool,
    pub solutions: Vec<Checked>,
    pub timing: Option<Timing>,
    pub audit: Audit,
    pub bounds: Vec<Bounds>,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Finding {
    pub severity: Severity,
    pub error: Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Severity {
    Warning,
    Error,
}

impl Verification {
    pub fn of_broken(path: PathBuf, error: Error) -> Self {
        Self {
            path,
            findings: vec![Finding { severity: Severity::Error, error }],
            ..Self::default()
        }
    }

    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        self.findings
            .iter()
            .filter(|finding| finding.severity == Severity::Error)
            .map(|finding| &finding.error)
    }

    pub fn ok(&self) -> bool {
        self.errors().next().is_none()
    }

    /// Of the solutions whose `as_expected` is this.
    pub fn count_of(&self, as_expected: Option<bool>) -> usize {
        self.solutions.iter().filter(|checked| checked.as_expected == as_expected).count()
    }

    pub fn warn(&mut self, error: Error) {
        self.findings.push(Finding { severity: Severity::Warning, error });
    }

    /// Solutions that are skipped for one reason share a warning.
    pub fn skip(&mut self, source: &Path, error: &Error) {
        let source = source.display().to_string();
        let why = format!(": {}", error.message.replace(&source, "it"));
        let is_same = |finding: &&mut Finding| {
            finding.error.message.starts_with("skipped ") && finding.error.message.ends_with(&why)
        };
        match self.findings.iter_mut().find(is_same) {
            Some(Finding { error: Error { message, .. }, .. }) => {
                message.insert_str(message.len() - why.len(), &format!(", {source}"))
            }
            None => self.warn(Error { message: format!("skipped {source}{why}"), ..error.clone() }),
        }
    }

    pub fn fail(&mut self, error: Error) {
        self.findings.push(Finding { severity: Severity::Error, error });
    }
}
