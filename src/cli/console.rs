//! The terminal: results on standard output, and progress and complaints on standard error.

use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Once, OnceLock};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::{SigId, flag, low_level};

use super::status::Status;
use crate::report::{json, terminal};
use crate::util::{Error, Progress, Result, text};

pub struct Console {
    json: bool,
    /// Draws nothing unless standard error is a terminal.
    bar: ProgressBar,
    interrupted: Arc<AtomicBool>,
    catching: Once,
    arming: OnceLock<Option<SigId>>,
    /// Whether a Ctrl-C ends the process. The first one sets it.
    ends_at_signal: Arc<AtomicBool>,
    /// The number of a signal that was held back, or 0.
    held_signal: Arc<AtomicUsize>,
}

impl Console {
    pub fn new(json: bool) -> Self {
        let bar = ProgressBar::new(0).with_style(style(""));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self {
            json,
            bar,
            interrupted: Arc::default(),
            catching: Once::new(),
            arming: OnceLock::new(),
            ends_at_signal: Arc::default(),
            held_signal: Arc::default(),
        }
    }

    /// Shows part of a result at once, unless the result is wanted as JSON.
    pub fn show(&self, text: impl FnOnce() -> String) -> Result<()> {
        if self.json {
            Ok(())
        } else {
            self.write(|| anstream::stdout().write_all(text().as_bytes()))
        }
    }

    /// Shows data exactly as it is, unless the result is wanted as JSON.
    pub fn show_bytes(&self, bytes: &[u8]) -> Result<()> {
        let mut stdout = std::io::stdout();
        if self.json {
            Ok(())
        } else {
            self.write(|| stdout.write_all(bytes).and_then(|()| stdout.flush()))
        }
    }

    pub fn document(&self, document: impl FnOnce() -> Value) -> Result<()> {
        if self.json { self.stream(|out| writeln!(out, "{}", document())) } else { Ok(()) }
    }

    /// Shows a whole result that is no finding, as text or as JSON.
    pub fn result(
        &self,
        text: impl FnOnce() -> String,
        document: impl FnOnce() -> Value,
    ) -> Result<Status> {
        self.show(text).and_then(|()| self.document(document)).map(|()| Status::Fine)
    }

    /// Shows an error that came after a result, and lets it decide the status.
    pub fn unless_failed(&self, status: Status, error: Option<&Error>) -> Status {
        error
            .inspect(|error| self.note(&terminal::error(error)))
            .map_or(status, |own| own.kind.into())
    }

    /// For a document that is too large to hold.
    pub fn stream(&self, fill: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
        let mut stdout = std::io::BufWriter::new(JsonOutput::default());
        self.write(|| fill(&mut stdout).and_then(|()| stdout.flush()))
    }

    /// Like `show`, but the stage goes on.
    pub fn show_midway(&self, text: impl FnOnce() -> String) -> Result<()> {
        let style = self.bar.style();
        self.show(text).inspect(|()| self.bar.set_style(style))
    }

    fn write(&self, write: impl FnOnce() -> std::io::Result<()>) -> Result<()> {
        self.bar.set_style(style(""));
        match self.bar.suspend(write) {
            // A reader such as `head` has seen all that it wants.
            Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
                Err(Error::host(format!("cannot write the output: {cause}")))
            }
            _ => Ok(()),
        }
    }

    pub fn note(&self, text: &str) {
        let _ = self.bar.suspend(|| anstream::stderr().write_all(text.as_bytes()));
    }

    pub fn fail(&self, error: &Error) {
        // The job has tidied up, so the signal can now do what it would have done.
        if let signal @ 1.. = self.held_signal.load(Ordering::Relaxed) {
            self.bar.finish_and_clear();
            let _ = low_level::emulate_default_handler(signal as i32);
        }
        self.bar.set_style(style(""));
        let error = &Error { message: text::without_passwords(&error.message), ..error.clone() };
        self.note(&terminal::error(error));
        let _ = self.document(|| json!({ "error": json::error(error) }));
    }
}

/// Standard output, with the control characters that JSON allows in a string escaped too.
#[derive(Default)]
struct JsonOutput {
    /// The last byte was the first of such a character in UTF-8, or of one of its neighbours.
    is_pending: bool,
}

impl Write for JsonOutput {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let mut escaped = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            match (std::mem::take(&mut self.is_pending), byte) {
                (_, 0x7f) | (true, ..0xa0) => write!(escaped, "\\u{byte:04x}")?,
                (true, _) => escaped.extend([0xc2, byte]),
                (_, 0xc2) => self.is_pending = true,
                _ => escaped.push(byte),
            }
        }
        std::io::stdout().write_all(&escaped).map(|()| bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        std::io::stdout().flush()
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template)
        .unwrap_or_else(|_| ProgressStyle::default_bar())
        .progress_chars("=> ")
}

impl Progress for Console {
    fn stage(&self, label: &str, total: Option<usize>) {
        self.bar.reset();
        self.bar.set_length(total.unwrap_or(0) as u64);
        self.relabel(label);
        self.bar.set_style(style(match total {
            Some(_) => "[{bar:24}] {elapsed} {pos}/{len} {wide_msg}",
            None => "{spinner} {elapsed} {pos} {wide_msg}",
        }));
    }

    fn step(&self) {
        self.bar.inc(1);
    }

    fn relabel(&self, label: &str) {
        self.bar.set_message(text::snippet(label.as_bytes(), 200));
    }

    fn catch_interrupts(&self) {
        self.catching.call_once(|| {
            // In this order, a second Ctrl-C finds the flag set and ends the process.
            let _ = flag::register_conditional_default(SIGINT, self.ends_at_signal.clone());
            let _ = flag::register(SIGINT, self.interrupted.clone());
            let _ = self.arming.set(flag::register(SIGINT, self.ends_at_signal.clone()).ok());
        });
    }

    fn hold_signals(&self) {
        if let Some(&Some(arming)) = self.arming.get() {
            low_level::unregister(arming);
        }
        self.ends_at_signal.store(false, Ordering::Relaxed);
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            let _ = flag::register_usize(signal, self.held_signal.clone(), signal as usize);
            let _ = flag::register(signal, self.interrupted.clone());
        }
    }

    fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    fn warn(&self, message: &str) {
        self.note(&terminal::warning(&Error::package(message)));
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
