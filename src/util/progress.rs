//! How long jobs say where they are, without knowing whether anyone looks.

use super::error::{Error, Result};

pub trait Progress: Sync {
    /// Starts a stage of `total` steps, or of an unknown number.
    fn stage(&self, label: &str, total: Option<usize>);
    fn step(&self);
    fn relabel(&self, label: &str);
    fn warn(&self, message: &str);
    fn warn_all(&self, messages: &[String]) {
        messages.iter().for_each(|message| self.warn(message));
    }
    /// From now on, the first Ctrl-C only sets `is_interrupted`.
    fn catch_interrupts(&self);
    /// From now on, every signal to end only sets `is_interrupted`, so that a write can be undone.
    fn hold_signals(&self);
    fn is_interrupted(&self) -> bool;
    fn stop_if_interrupted(&self) -> Result<()> {
        if self.is_interrupted() { Err(Error::usage("interrupted")) } else { Ok(()) }
    }
}

/// Passes on only warnings, for work that is one step of something larger.
pub struct Muted<'a>(pub &'a dyn Progress);

impl Progress for Muted<'_> {
    fn stage(&self, _: &str, _: Option<usize>) {}
    fn step(&self) {}
    fn relabel(&self, _: &str) {}
    fn warn(&self, message: &str) {
        self.0.warn(message)
    }
    fn catch_interrupts(&self) {}
    fn hold_signals(&self) {}
    fn is_interrupted(&self) -> bool {
        false
    }
}

/// Passes on all but warnings, which go to the function.
pub struct Diverted<'a>(pub &'a dyn Progress, pub &'a (dyn Fn(&str) + Sync));

impl Progress for Diverted<'_> {
    fn stage(&self, label: &str, total: Option<usize>) {
        self.0.stage(label, total)
    }
    fn step(&self) {
        self.0.step()
    }
    fn relabel(&self, label: &str) {
        self.0.relabel(label)
    }
    fn warn(&self, message: &str) {
        self.1(message)
    }
    fn catch_interrupts(&self) {
        self.0.catch_interrupts()
    }
    fn hold_signals(&self) {
        self.0.hold_signals()
    }
    fn is_interrupted(&self) -> bool {
        self.0.is_interrupted()
    }
}

/// For work that is too short to show, and has nothing to warn of.
pub struct Silent;

impl Progress for Silent {
    fn stage(&self, _: &str, _: Option<usize>) {}
    fn step(&self) {}
    fn relabel(&self, _: &str) {}
    fn warn(&self, _: &str) {}
    fn catch_interrupts(&self) {}
    fn hold_signals(&self) {}
    fn is_interrupted(&self) -> bool {
        false
    }
}
