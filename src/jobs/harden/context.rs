//! What every part of a run shares.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::jobs::options::PackageOptions;
use crate::judge::{Helpers, Outcome};
use crate::problem::TestSet;
use crate::util::Verdict;

/// Of the time. The rest is for shrinking.
pub const SEARCH_SHARE: f64 = 0.85;

#[derive(Clone)]
pub struct HardenOptions {
    pub package: PackageOptions,
    pub seed: u64,
    pub time: Duration,
    /// How many new inputs a survivor is tried on, at most.
    pub inputs: usize,
    pub shrink_for: Duration,
    pub mutates: bool,
    /// The solutions to mutate. Empty means the accepted ones.
    pub only: Vec<PathBuf>,
    /// Files, or folders of them.
    pub submissions: Vec<PathBuf>,
    /// Besides those that the package calls too slow.
    pub slow: Vec<PathBuf>,
    /// Whether to add the new tests to the package.
    pub applies: bool,
    /// A new folder for them, and for the mutants that they stop.
    pub out: Option<PathBuf>,
}

/// What every part of a run shares.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub helpers: &'a Helpers<'a>,
    pub set: &'a TestSet,
    pub options: &'a HardenOptions,
    pub started: Instant,
    pub checker_warning: &'a std::sync::Once,
}

impl Context<'_> {
    pub fn is_past(&self, share: f64) -> bool {
        self.helpers.host.progress.is_interrupted()
            || self.started.elapsed().as_secs_f64() >= self.options.time.as_secs_f64() * share
    }

    /// Whether the checker failed, so that the run says nothing about the program. It warns once.
    pub fn is_undecided(&self, outcome: &Outcome) -> bool {
        let is_undecided = outcome.verdict == Verdict::JudgeError;
        if is_undecided {
            let meaning = "such runs neither kill a program nor prove a hole";
            let warning = format!("{}\nnote: {meaning}", outcome.reason);
            self.checker_warning.call_once(|| self.helpers.host.progress.warn(&warning));
        }
        is_undecided
    }

    /// For searching, of all the jobs together.
    pub fn time_left(&self) -> Duration {
        let left = self.options.time.mul_f64(SEARCH_SHARE).saturating_sub(self.started.elapsed());
        left.saturating_mul(self.helpers.host.jobs as u32)
    }

    pub fn should_stop(&self) -> bool {
        self.is_past(SEARCH_SHARE)
    }
}
