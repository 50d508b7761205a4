//! What `grow` made, and what became of it.

use std::path::PathBuf;
use std::time::Duration;

use crate::jobs::harden::Hole;
use crate::search::Candidate;
use crate::util::Error;

pub struct GrownTest {
    pub name: String,
    /// One line.
    pub why: String,
    pub candidate: Candidate,
}

#[derive(Default)]
pub struct Growth {
    pub seed: u64,
    pub tests: Vec<GrownTest>,
    /// Valid inputs that an accepted solution fails, if the reference is right.
    pub disputes: Vec<Hole>,
    /// How many different valid inputs the tests were chosen from.
    pub input_count: usize,
    pub accepted_count: usize,
    pub is_interrupted: bool,
    pub elapsed: Duration,
    /// Of the package.
    pub root: PathBuf,
    /// The files of the package that were written, and the folder.
    pub changed: Vec<PathBuf>,
    pub written: Option<PathBuf>,
    /// Why they could not be.
    pub save_error: Option<Error>,
}
