//! `harden`.

use std::path::{Path, PathBuf};

use super::args::{self, LockFlags};
use super::overrides::find_source;
use super::{Context, Status};
use crate::formats::{Addition, NewTest, check_can_add, fresh_names, load};
use crate::host::{Host, Table};
use crate::jobs::bulk::sources_in;
use crate::jobs::harden::{self, Hardening, Options};
use crate::jobs::overview::LastHardening;
use crate::judge::{Jury, Locking, TestSet, infer_time_limit};
use crate::problem::Problem;
use crate::report::hardening::{self, Kept};
use crate::report::terminal;
use crate::util::{Error, Progress, Result, files, text};

pub fn harden(
    context @ Context { global, console }: &Context,
    args: &args::Harden,
) -> Result<Status> {
    let mut problem = args.overrides.problem(args.path.as_deref())?;
    let options = options(args, &problem, &global.table()?)?;
    if args.apply {
        check_can_add(&problem)?;
    }
    if let Some(path) = args
        .out
        .as_ref()
        .filter(|path| !files::entries(path).map_or(!path.exists(), |held| held.is_empty()))
    {
        return Err(Error::usage(format!("{} already exists", path.display()))
            .hint("choose another name for --out"));
    }
    let host = global.host(console)?;
    infer_time_limit(&mut problem, &host)?;
    problem.warnings.iter().for_each(|warning| console.warn(warning));
    let jury = Jury::new(&problem, &host)?;
    let locking =
        args.overrides.locking(&LockFlags { locked: false, update_lock: false }, Locking::Check)?;
    let set = TestSet::build(&jury, locking, &[])?;
    let hardening =
        harden::harden(&jury, &set, &args.overrides.reproducer(&problem, global, None), &options)?;

    let has_findings = !hardening.holes.is_empty() || !hardening.disputes.is_empty();
    let mut status = if has_findings { Status::Finding } else { Status::Fine };
    let (root, names) = (problem.root.clone().unwrap_or_default(), fresh_names(&problem));
    let mut kept =
        Kept { root, names: names.take(hardening.tests.len()).collect(), ..Kept::default() };
    // The holes are shown even if their tests cannot be kept.
    if let Err(error) = keep(context, args, &problem, &host, &hardening, &mut kept) {
        console.note(&terminal::error(&error));
        status = Status::from(&error);
    }
    console.show(|| hardening::hardening(&hardening, &kept, global.verbose))?;
    let document = hardening::hardening_json(&hardening, &kept);
    LastHardening::remember(&jury, &set, &document);
    console.document(|| document)?;
    Ok(status)
}

fn options(args: &args::Harden, problem: &Problem, table: &Table) -> Result<Options> {
    let find = |paths: &[PathBuf]| {
        paths
            .iter()
            .map(|path| find_source(path, problem.root.as_deref()))
            .collect::<Result<Vec<_>>>()
    };
    let mut submissions = Vec::new();
    for path in &args.suspects {
        let found = if path.is_dir() {
            sources_in(path, table, &mut Vec::new())?
        } else {
            find(std::slice::from_ref(path))?
        };
        if found.is_empty() {
            return Err(Error::usage(format!(
                "{} holds no source in a known language",
                path.display()
            )));
        }
        submissions.extend(found);
    }
    Ok(Options {
        seed: args.seed,
        time: args.seconds,
        inputs: args.inputs as usize,
        shrink_for: args.shrink_seconds,
        mutates: !args.no_mutants,
        only: find(&args.mutate)?,
        submissions,
        slow: find(&args.slow)?,
    })
}

fn keep(
    Context { console, .. }: &Context,
    args: &args::Harden,
    problem: &Problem,
    host: &Host<'_>,
    hardening: &Hardening,
    kept: &mut Kept,
) -> Result<()> {
    let new_test = |(index, name): (usize, &String)| {
        let harden::Witness { input, answer, .. } = &hardening.tests[index];
        let mut stopped = hardening.holes.iter().filter(|hole| hole.test == Some(index));
        let first =
            stopped.next().map(|hole| hole.suspect.describe(&kept.root)).unwrap_or_default();
        let more = Some(stopped.count())
            .filter(|more| *more > 0)
            .map_or_else(String::new, |more| format!(", and {more} more"));
        NewTest {
            name: name.clone(),
            input,
            answer,
            comment: text::snippet(format!("Stops {first}{more}.").as_bytes(), 300),
        }
    };
    let tests: Vec<NewTest<'_>> = kept.names.iter().enumerate().map(new_test).collect();
    console.hold_signals();
    if let Some(folder) = &args.out {
        write_out(folder, hardening, &tests)?;
        kept.written = Some(folder.clone());
    }
    if !args.apply || tests.is_empty() {
        return Ok(());
    }
    let unless_interrupted = || match console.is_interrupted() {
        true => Err(Error::usage("interrupted").hint("the same command goes on from here")),
        false => Ok(()),
    };
    unless_interrupted().map_err(|error| error.context("nothing was added"))?;
    let reload = || load(&kept.root);
    let count_before = reload()?.tests.len();
    kept.changed = Addition::of(problem, &tests)?.commit(|| {
        let grown = reload()?;
        if grown.tests.len() != count_before + tests.len() {
            return Err(Error::package("the package would not have just the new tests more")
                .hint("--out DIR writes them, to be added by hand"));
        }
        unless_interrupted()?;
        // This writes the lock, which nothing may fail after.
        if grown.lock.as_ref().is_some_and(|lock| lock.exists())
            && args.overrides.reference.is_none()
        {
            TestSet::build(&Jury::new(&grown, host)?, Locking::Follow, &[])?;
        }
        Ok(())
    })?;
    Ok(())
}

fn write_out(folder: &Path, hardening: &Hardening, tests: &[NewTest<'_>]) -> Result<()> {
    let mutant = |(hole, number): (&harden::Hole, usize)| {
        let name = hole.suspect.file().file_name()?.to_owned();
        Some((folder.join(format!("hole-{number}")).join(name), hole.suspect.change()?.1))
    };
    let mutants: Vec<_> = hardening.holes.iter().zip(1..).filter_map(mutant).collect();
    let mut addition = Addition {
        files: mutants.iter().map(|(path, source)| (path.clone(), &source[..])).collect(),
        listing: None,
    };
    tests.iter().for_each(|test| addition.add_pair(folder, &test.name, "ans", test));
    for (dispute, number) in hardening.disputes.iter().zip(1..) {
        addition
            .files
            .push((folder.join(format!("dispute-{number}.txt")), &dispute.proof.witness.input));
    }
    addition.commit(|| Ok(())).map(drop)
}
