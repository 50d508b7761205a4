//! What every part of a run shares.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::jobs::options::PackageOptions;
use crate::judge::Helpers;

#[derive(Clone)]
pub struct GrowOptions {
    pub package: PackageOptions,
    pub seed: u64,
    pub time: Duration,
    pub max_tests: usize,
    /// Whether to add the new tests to the package.
    pub applies: bool,
    /// A new folder for them.
    pub out: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub helpers: &'a Helpers<'a>,
    pub options: &'a GrowOptions,
    pub started: Instant,
}

impl Context<'_> {
    /// Of the time. It passes 1 when that is up.
    pub fn share_gone(&self) -> f64 {
        self.started.elapsed().as_secs_f64() / self.options.time.as_secs_f64().max(1e-9)
    }

    pub fn is_past(&self, share: f64) -> bool {
        self.helpers.host.progress.is_interrupted() || self.share_gone() >= share
    }
}
