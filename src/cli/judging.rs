//! `verify` and `judge`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::args::{self, LockFlags};
use super::{Context, Status};
use crate::error::{Error, Kind, Result};
use crate::files;
use crate::judge::{Depth, Judge, Timed, infer_time_limit};
use crate::jury::Jury;
use crate::package;
use crate::progress::Progress;
use crate::report::{self, json, terminal};
use crate::testset::{Locking, TestSet};
use crate::verify::Verification;

pub fn verify(Context { global, console }: &Context, args: &args::Verify) -> Result<Status> {
    let overrides = &args.overrides;
    let named: Vec<PathBuf> = args.packages.iter().chain(&overrides.package).cloned().collect();
    let paths: Vec<PathBuf> = match named[..] {
        [] => package::packages_in(&package::enclosing().unwrap_or_default()),
        _ => named.iter().flat_map(|path| package::packages_in(path)).collect(),
    };
    let (workshop, locking) =
        (global.workshop(console)?, overrides.locking(&args.lock, Locking::Follow)?);
    let (mut status, mut documents) = (Status::Fine, Vec::new());
    for path in paths {
        let loaded = overrides.problem_with_tests(Some(&path), &args.extra);
        let timed = loaded.and_then(|mut problem| {
            infer_time_limit(&mut problem, &workshop).map(|timed| (problem, timed))
        });
        let verification = match timed {
            Ok((problem, timed)) => {
                let reproducer = overrides.reproducer(&problem, global, Some(&args.extra));
                Verification::run(path, &problem, &workshop, &reproducer, locking, &timed)
            }
            Err(error) => Verification::of_broken(path, error),
        };
        let status_of = |error: &Error| {
            if error.kind == Kind::FalseClaim { Status::Finding } else { error.into() }
        };
        status = verification.errors().map(status_of).fold(status, Status::max);
        console.show(|| report::verification(&verification, global.verbose))?;
        documents.push(json::verification(&verification));
    }
    console.document(|| json!({ "packages": documents }))?;
    Ok(status)
}

pub fn judge(Context { global, console }: &Context, args: &args::Judge) -> Result<Status> {
    let mut problem = args.overrides.problem_with_tests(None, &args.extra)?;
    if let [only] = &args.sources[..]
        && problem.assembly.notes(only).is_none()
    {
        // A typing mistake should not wait for the tests to be built.
        files::checked_size(only, crate::limits::SOURCE_BYTES, "a source")?;
        global.table()?.identify(only)?;
    }
    let workshop = global.workshop(console)?;
    infer_time_limit(&mut problem, &workshop)?;
    problem.warnings.iter().for_each(|warning| console.warn(warning));
    let jury = Jury::new(&problem, &workshop)?;
    let locking = args
        .overrides
        .locking(&LockFlags { locked: args.locked, update_lock: false }, Locking::Check)?;
    let set = TestSet::build(&jury, locking, &args.tests)?;
    let reproducer = args.overrides.reproducer(&problem, global, Some(&args.extra));
    let judge = Judge {
        jury: &jury,
        set: &set,
        reproducer: &reproducer,
        is_careful: false,
        timed: &Timed::default(),
    };

    let (mut status, mut documents) = (Status::Fine, Vec::<Value>::new());
    judge.for_each_compiled(&args.sources, PathBuf::as_path, |source, compiled| {
        let judgement = judge.judge(
            source,
            &compiled,
            if args.all_tests { Depth::EveryTest } else { Depth::Decisive },
        );
        status = status
            .max(judgement.verdict.as_ref().map_or_else(Status::from, |&verdict| verdict.into()));
        documents.extend(global.json.then(|| json::judgement(&judgement)));
        console.show(|| terminal::judgement(&judgement, global.verbose))
    })?;
    console.document(|| json!({ "submissions": documents }))?;
    Ok(status)
}
