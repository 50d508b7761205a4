//! `judge`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::args::{self, LockFlags};
use super::{Context, Status};
use crate::error::Result;
use crate::files;
use crate::judge::{Depth, Judge, Timed, infer_time_limit};
use crate::jury::Jury;
use crate::progress::Progress;
use crate::report::{json, terminal};
use crate::testset::{Locking, TestSet};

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
