//! Passing over inputs quickly, with programs that run from fork servers.
//!
//! A scout can only say that an input is of no interest. Everything else is left to ordinary runs.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use crate::host::Program;
use crate::judge::Jury;
use crate::util::Result;

/// A search that ends before this would not repay starting the servers, or compiling them.
const PATIENCE: Duration = Duration::from_millis(200);
const PATIENCE_TO_COMPILE: Duration = Duration::from_millis(1500);
/// One input in this many gets ordinary runs anyway, for faults that a server would hide.
const ORDINARY_EVERY: usize = 64;
/// A scout is dismissed once this many of its alarms, and a tenth of all its reports, were false.
const FALSE_ALARMS: usize = 5;

pub struct Prefilter<'a> {
    jury: &'a Jury<'a>,
    program: &'a Program,
    ready_at: Instant,
    is_called: AtomicBool,
    warm: OnceLock<(Jury<'a>, Option<Program>)>,
    reports: AtomicUsize,
    false_alarms: AtomicUsize,
}

impl<'a> Prefilter<'a> {
    pub fn new(jury: &'a Jury<'a>, program: &'a Program) -> Self {
        let (is_called, warm, reports, false_alarms) = Default::default();
        let patience = if program.is_cheap_to_warm() { PATIENCE } else { PATIENCE_TO_COMPILE };
        Self {
            jury,
            program,
            ready_at: Instant::now() + patience,
            is_called,
            warm,
            reports,
            false_alarms,
        }
    }

    /// What `is_dull` says with the warm jury and program, if they are ready and worth asking.
    pub fn finds_dull(
        &self,
        is_dull: impl FnOnce(&Jury<'_>, &Program) -> Result<bool>,
    ) -> Option<bool> {
        if Instant::now() > self.ready_at && !self.is_called.swap(true, Relaxed) {
            // The other threads go on in the ordinary way meanwhile.
            let jury = self.jury.warm()?;
            let program = self.program.warmed().filter(Program::is_warm);
            let _ = self.warm.set((jury, program));
        }
        let is_trusted =
            self.false_alarms.load(Relaxed) < FALSE_ALARMS.max(self.reports.load(Relaxed) / 10);
        let (jury, program) = self.warm.get().filter(|_| is_trusted)?;
        if self.reports.fetch_add(1, Relaxed) % ORDINARY_EVERY == ORDINARY_EVERY - 1 {
            return None;
        }
        Some(is_dull(jury, program.as_ref().unwrap_or(self.program)).unwrap_or(false))
    }

    /// Ordinary runs found nothing where the scout had.
    pub fn was_wrong(&self) {
        self.false_alarms.fetch_add(1, Relaxed);
    }
}
