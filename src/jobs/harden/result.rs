//! What `harden` found, and what became of the new tests.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::suspect::Suspect;
use crate::search::{Candidate, Case};
use crate::util::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SuspectStatus {
    /// It does not compile, or compiles to the same code as its original.
    Dropped,
    Untried,
    Killed,
    Hole,
    /// It passes the tests and all that was tried. That does not make it right.
    Unresolved,
}

#[derive(Default)]
pub struct Hardening {
    pub seed: u64,
    pub test_count: usize,
    pub suspects: Vec<(Suspect, SuspectStatus)>,
    pub holes: Vec<Hole>,
    /// Valid inputs on which an accepted solution fails, if the reference is right.
    pub disputes: Vec<Hole>,
    /// A few inputs that stop every hole.
    pub tests: Vec<Arc<Candidate>>,
    pub slow: Vec<SlowSearch>,
    pub is_interrupted: bool,
    pub elapsed: Duration,
    /// Of the package.
    pub root: PathBuf,
    /// Of the `tests`.
    pub names: Vec<String>,
    /// The files of the package that were written, and the folder.
    pub changed: Vec<PathBuf>,
    pub written: Option<PathBuf>,
    /// Why they could not be. The holes are still worth showing.
    pub save_error: Option<Error>,
}

pub struct Hole {
    pub suspect: Suspect,
    pub proof: Case,
    /// A smaller input that it fails, which nothing has validated.
    pub unvalidated: Option<Vec<u8>>,
    /// The place in `Hardening::tests` of one that stops it.
    pub test: Option<usize>,
}

pub struct SlowSearch {
    pub path: PathBuf,
    pub longest_test: Duration,
    pub tried: usize,
    /// With the origin of its input. Runs are stopped a while after the time limit.
    pub longest: Option<(Duration, String)>,
}

impl Hardening {
    pub fn is_finished(&self) -> bool {
        !self.is_interrupted && self.suspects.iter().all(|(_, own)| *own != SuspectStatus::Untried)
    }

    /// How many programs were run on the tests to the end, and how many there were to run.
    pub fn tried(&self) -> (usize, usize) {
        let [killed, holes, unresolved, untried, _] = self.counts(|_| true);
        (killed + holes + unresolved, killed + holes + unresolved + untried)
    }

    /// How many are killed, holes, unresolved, untried and dropped.
    pub fn counts(&self, is_wanted: impl Fn(&Suspect) -> bool) -> [usize; 5] {
        use SuspectStatus::{Dropped, Killed, Unresolved, Untried};
        let wanted = || self.suspects.iter().filter(|(suspect, _)| is_wanted(suspect));
        [Killed, SuspectStatus::Hole, Unresolved, Untried, Dropped]
            .map(|status| wanted().filter(|(_, own)| *own == status).count())
    }
}
