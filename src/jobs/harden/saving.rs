//! Writing the new tests into the package, or into a folder of their own.

use std::path::Path;
use std::sync::Arc;

use super::context::HardenOptions;
use super::result::{Hardening, Hole};
use crate::formats::NewTest;
use crate::jobs::adding::{add_tests, new_folder};
use crate::judge::Helpers;
use crate::search::Candidate;
use crate::util::{Error, Result, text};

pub fn save_tests(
    hardening: &mut Hardening,
    helpers @ Helpers { host, .. }: &Helpers<'_>,
    options: &HardenOptions,
) -> Result<()> {
    let new_test = |(index, (name, test)): (usize, (&String, _))| {
        let Candidate { input, answer, .. }: &Candidate = Arc::as_ref(test);
        let mut stopped = hardening.holes.iter().filter(|hole| hole.test == Some(index));
        let first =
            stopped.next().map(|hole| hole.suspect.describe(&hardening.root)).unwrap_or_default();
        let more =
            Some(stopped.count()).filter(|more| *more > 0).map(|more| format!(", and {more} more"));
        let comment = format!("Stops {first}{}.", more.unwrap_or_default());
        NewTest {
            name: name.clone(),
            group: None,
            input,
            answer,
            comment: text::snippet(comment.as_bytes(), 300),
            is_described: false,
        }
    };
    let tests =
        Vec::from_iter(hardening.names.iter().zip(&hardening.tests).enumerate().map(new_test));
    host.progress.hold_signals();
    if let Some(folder) = &options.out {
        write_folder(folder, hardening, &tests)?;
        hardening.written = Some(folder.clone());
    }
    if !options.applies || tests.is_empty() {
        return Ok(());
    }
    let unless_interrupted = || match host.progress.is_interrupted() {
        true => Err(Error::usage("interrupted").hint("the same command goes on from here")),
        false => Ok(()),
    };
    unless_interrupted().map_err(|error| error.context("nothing was added"))?;
    hardening.changed = add_tests(helpers, &options.package, tests, unless_interrupted)?;
    Ok(())
}

fn write_folder(folder: &Path, hardening: &Hardening, tests: &[NewTest<'_>]) -> Result<()> {
    let mut addition = new_folder(folder, tests, hardening.disputes.iter().map(|own| &own.proof));
    for (Hole { suspect, .. }, number) in hardening.holes.iter().zip(1..) {
        if let (Some(name), Some((_, source))) = (suspect.file().file_name(), suspect.change()) {
            addition.add_file(folder.join(format!("hole-{number}")).join(name), source);
        }
    }
    addition.commit(|| Ok(())).map(drop)
}
