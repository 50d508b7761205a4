//! `judge`, on a few sources.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::args::{self, LockFlags};
use super::{Context, Status, bulk, watching};
use crate::host::Host;
use crate::jobs::watch::Failures;
use crate::judge::{Depth, Judge, Jury, Locking, TestSet, infer_time_limit};
use crate::problem::Problem;
use crate::report::{json, terminal};
use crate::util::{Error, Progress, Result, files, limits};

pub fn judge(context: &Context, args: &args::Judge) -> Result<Status> {
    if args.sources.iter().any(|source| source.to_string_lossy().contains("://")) {
        return Err(
            Error::usage("a source cannot be a URL").hint("a queue's address goes after --queue")
        );
    }
    let mut failures = Failures::default();
    let mut round = || {
        if is_bulk(args) {
            bulk::judge(context, args)
        } else {
            judge_each(context, args, &mut failures)
        }
    };
    if args.watch {
        watching::repeat(context, &args.overrides, &[], &args.sources, round)
    } else {
        round()
    }
}

/// A folder holds submissions, unless the package calls it one program.
fn is_bulk(args: &args::Judge) -> bool {
    let args::Bulk { list, out, compare, queue, .. } = &args.bulk;
    let is_program = |folder: &PathBuf| {
        args.overrides.problem(None).is_ok_and(|problem| problem.build.notes(folder).is_some())
    };
    [list, out, compare].iter().any(|path| path.is_some())
        || queue.is_some()
        || args.sources.iter().any(|source| source.is_dir() && !is_program(source))
}

impl args::Judge {
    pub fn locking(&self) -> Result<Locking> {
        self.overrides
            .locking(&LockFlags { locked: self.locked, update_lock: false }, Locking::Check)
    }

    pub fn settle(&self, problem: &mut Problem, host: &Host<'_>) -> Result<()> {
        infer_time_limit(problem, host)?;
        problem.sanitizes = self.build.sanitize;
        Ok(())
    }
}

fn judge_each(
    Context { global, console }: &Context,
    args: &args::Judge,
    failures: &mut Failures,
) -> Result<Status> {
    let mut problem = args.overrides.problem_with_tests(None, &args.extra)?;
    if let [only] = &args.sources[..]
        && problem.build.notes(only).is_none()
    {
        // A typing mistake should not wait for the tests to be built.
        files::checked_size(only, limits::SOURCE_BYTES, "a source")?;
        global.table()?.identify(only)?;
    }
    let host = global.host(console)?;
    args.settle(&mut problem, &host)?;
    problem.warnings.iter().for_each(|warning| console.warn(warning));
    let jury = Jury::new(&problem, &host)?;
    let set = TestSet::build(&jury, args.locking()?, &args.tests)?;
    let reproducer = args.overrides.reproducer(&problem, global, Some(&args.extra));
    let judge = Judge::plain(&jury, &set, &reproducer);

    let (mut status, mut documents) = (Status::Fine, Vec::<Value>::new());
    judge.for_each_compiled(
        &args.sources,
        |source| jury.compile(source),
        |source, compiled| {
            let again = failures.retry(&judge, source, &compiled);
            again.iter().try_for_each(|again| console.show(|| terminal::still_failing(again)))?;
            let judgement = match again {
                Some(again) if !args.all_tests && !problem.is_scored => again,
                _ => {
                    let judgement =
                        judge.judge(source, &compiled, Depth::for_submission(args.all_tests));
                    console.show(|| terminal::judgement(&judgement, global.verbose))?;
                    if args.watch {
                        failures.note(&judgement);
                    }
                    judgement
                }
            };
            status = status.max(
                judgement.verdict.as_ref().map_or_else(Status::from, |&verdict| verdict.into()),
            );
            documents.extend(global.json.then(|| json::judgement(&judgement)));
            Ok(())
        },
    )?;
    console.document(|| json!({ "submissions": documents }))?;
    Ok(status)
}
