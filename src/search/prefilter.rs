//! Passing over inputs quickly, with programs that run from fork servers.
//!
//! Their results are only guesses. `run.rs` says which of them are believed.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use crate::host::Program;
use crate::judge::Helpers;

/// A search that ends before this would not repay starting the servers, or compiling them.
const DELAY: Duration = Duration::from_millis(200);
const DELAY_TO_COMPILE: Duration = Duration::from_millis(1500);
/// One input in this many gets ordinary runs anyway, for faults that a server would hide.
const ORDINARY_EVERY: usize = 64;
/// It is switched off once this many of its alarms, and a tenth of all its guesses, were false.
const FALSE_ALARMS: usize = 5;

pub struct Prefilter<'a> {
    helpers: &'a Helpers<'a>,
    program: &'a Program,
    ready_at: Instant,
    is_started: AtomicBool,
    served: OnceLock<(Helpers<'a>, Option<Program>)>,
    guesses: AtomicUsize,
    false_alarms: AtomicUsize,
}

impl<'a> Prefilter<'a> {
    pub fn new(helpers: &'a Helpers<'a>, program: &'a Program) -> Self {
        let (is_started, served, guesses, false_alarms) = Default::default();
        let is_ready = helpers.programs.toolchains.has_fork_server_ready(program);
        let delay = if is_ready { DELAY } else { DELAY_TO_COMPILE };
        Self {
            helpers,
            program,
            ready_at: Instant::now() + delay,
            is_started,
            served,
            guesses,
            false_alarms,
        }
    }

    /// What `try_input` says with the helpers and the program on fork servers, if they are ready and worth asking.
    pub fn guess<T>(&self, try_input: impl FnOnce(&Helpers<'_>, &Program) -> T) -> Option<T> {
        if Instant::now() > self.ready_at && !self.is_started.swap(true, Relaxed) {
            // The other threads go on in the ordinary way meanwhile.
            let helpers = self.helpers.with_fork_servers()?;
            let program = helpers.programs.toolchains.with_fork_server(self.program);
            let _ = self.served.set((helpers, program));
        }
        let is_trusted =
            self.false_alarms.load(Relaxed) < FALSE_ALARMS.max(self.guesses.load(Relaxed) / 10);
        let (helpers, program) = self.served.get().filter(|_| is_trusted)?;
        if self.guesses.fetch_add(1, Relaxed) % ORDINARY_EVERY == ORDINARY_EVERY - 1 {
            return None;
        }
        Some(try_input(helpers, program.as_ref().unwrap_or(self.program)))
    }

    /// Ordinary runs found nothing where the guess had.
    pub fn was_wrong(&self) {
        self.false_alarms.fetch_add(1, Relaxed);
    }
}
