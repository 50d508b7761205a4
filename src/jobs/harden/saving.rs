//! Writing the new tests into the package, or into a folder of their own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::context::HardenOptions;
use super::result::{Hardening, Hole};
use crate::formats::{Addition, NewTest, addition_for, check_can_add, load_package};
use crate::judge::{Helpers, Locking, build_tests};
use crate::problem::Problem;
use crate::search::Candidate;
use crate::util::{Error, Result, files, text};

/// Refuses what cannot be done, before any work is.
pub fn check_can_save(options: &HardenOptions, problem: &Problem) -> Result<()> {
    if options.applies {
        check_can_add(problem)?;
    }
    let is_taken =
        |path: &&PathBuf| files::entries(path).map_or(path.exists(), |held| !held.is_empty());
    options.out.as_ref().filter(is_taken).map_or(Ok(()), |path| {
        Err(Error::usage(format!("{} already exists", path.display()))
            .hint("choose another name for --out"))
    })
}

pub fn save_tests(
    hardening: &mut Hardening,
    helpers @ Helpers { problem, host, .. }: &Helpers<'_>,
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
    let placed = tests.into_iter().map(|test| crate::jobs::placing::place(helpers, test));
    let tests = placed.collect::<Result<Vec<_>>>()?.concat();
    let count_before = load_package(&hardening.root)?.tests.len();
    hardening.changed = addition_for(problem, &tests)?.commit(|| {
        let grown = load_package(&hardening.root)?;
        if grown.tests.len() != count_before + tests.len() {
            return Err(Error::package("the package would not have just the new tests more")
                .hint("--out DIR writes them, to be added by hand"));
        }
        unless_interrupted()?;
        // This writes the lock, which nothing may fail after.
        if grown.lock.as_ref().is_some_and(|lock| lock.exists())
            && options.package.reference.is_none()
        {
            build_tests(&Helpers::new(&grown, host)?, Locking::Follow, &[])?;
        }
        Ok(())
    })?;
    Ok(())
}

fn write_folder(folder: &Path, hardening: &Hardening, tests: &[NewTest<'_>]) -> Result<()> {
    let mutant = |(hole, number): (&Hole, usize)| {
        let name = hole.suspect.file().file_name()?.to_owned();
        Some((folder.join(format!("hole-{number}")).join(name), hole.suspect.change()?.1))
    };
    let mutants: Vec<_> = hardening.holes.iter().zip(1..).filter_map(mutant).collect();
    let mut addition = Addition {
        files: mutants.iter().map(|(path, source)| (path.clone(), &source[..])).collect(),
        listings: Vec::new(),
    };
    tests.iter().for_each(|test| addition.add_pair(folder, &test.name, "ans", test));
    for (dispute, number) in hardening.disputes.iter().zip(1..) {
        addition
            .files
            .push((folder.join(format!("dispute-{number}.txt")), &dispute.proof.candidate.input));
    }
    addition.commit(|| Ok(())).map(drop)
}
