//! `--watch`.

use std::path::PathBuf;

use super::options::Context;
use super::status::Status;
use crate::jobs::options::PackageOptions;
use crate::jobs::watch::{Failures, Watched};
use crate::judge::Judgement;
use crate::report::terminal;
use crate::util::{Result, text};

/// Runs one round, or with `watches` one after each save, until a signal ends the process.
pub fn run(
    context @ Context { console, .. }: &Context,
    watches: bool,
    options: &PackageOptions,
    packages: &[PathBuf],
    sources: &[PathBuf],
    round: impl Fn(&mut Failures<'_>) -> Result<Status>,
) -> Result<Status> {
    if !watches {
        return round(&mut Failures::default());
    }
    let show = |again: &Judgement| console.show(|| terminal::still_failing(again));
    let mut failures = Failures::new(&show);
    loop {
        let watched = Watched::new(&context.host(), options, packages, sources);
        // Taken first, so that a save during the round is not missed.
        let before = watched.stamps();
        if let Err(error) = round(&mut failures) {
            console.fail(&error);
        }
        console.show(String::new)?;
        console.note("watching for changes; Ctrl-C ends\n");
        let changed = text::printable(watched.wait(&before).as_os_str().as_encoded_bytes());
        console.note(&format!("\n── {changed} changed\n"));
    }
}
