//! Passing over inputs quickly, with programs that run from fork servers.
//!
//! A scout can only say that an input is of no interest. Everything else is left to ordinary runs.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::jury::Jury;
use crate::toolchain::Program;

/// Servers have to be compiled and started, which a search that ends before this would not repay.
const PATIENCE: Duration = Duration::from_millis(250);
/// A scout is dismissed once this many of its alarms, and a tenth of all its reports, were false.
const FALSE_ALARMS: usize = 5;

pub struct Scout<'a> {
    jury: &'a Jury<'a>,
    program: &'a Program,
    started: Instant,
    is_called: AtomicBool,
    warm: OnceLock<(Jury<'a>, Option<Program>)>,
    reports: AtomicUsize,
    false_alarms: AtomicUsize,
}

impl<'a> Scout<'a> {
    pub fn new(jury: &'a Jury<'a>, program: &'a Program) -> Self {
        let (is_called, warm, reports, false_alarms) = Default::default();
        Self { jury, program, started: Instant::now(), is_called, warm, reports, false_alarms }
    }

    /// What `is_dull` says with the warm jury and program, if they are ready and worth asking.
    pub fn finds_dull(
        &self,
        is_dull: impl FnOnce(&Jury<'_>, &Program) -> Result<bool>,
    ) -> Option<bool> {
        if self.started.elapsed() > PATIENCE && !self.is_called.swap(true, Relaxed) {
            // The other threads go on in the ordinary way meanwhile.
            let jury = self.jury.warm()?;
            let program = self.program.warmed().filter(Program::is_warm);
            let _ = self.warm.set((jury, program));
        }
        let is_trusted =
            self.false_alarms.load(Relaxed) < FALSE_ALARMS.max(self.reports.load(Relaxed) / 10);
        let (jury, program) = self.warm.get().filter(|_| is_trusted)?;
        self.reports.fetch_add(1, Relaxed);
        Some(is_dull(jury, program.as_ref().unwrap_or(self.program)).unwrap_or(false))
    }

    /// Ordinary runs found nothing where the scout had.
    pub fn was_wrong(&self) {
        self.false_alarms.fetch_add(1, Relaxed);
    }
}
