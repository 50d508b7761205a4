//! `stress`, `replay` and `shrink`.

use std::path::Path;
use std::time::Duration;

use super::args::{self, AfterFailure, DebugBuild, Overrides};
use super::making::{fresh_seed, read_input};
use super::{Context, Status};
use crate::formats::{NewTest, check_new_name, save_test};
use crate::jobs::stress::{Budget, Hunter, Quarry, Search};
use crate::judge::{Jury, infer_time_limit};
use crate::problem::Problem;
use crate::report::{json, terminal};
use crate::util::{Error, Result, files, text};

pub fn stress(context: &Context, args: &args::Stress) -> Result<Status> {
    let budget = match (args.iterations, args.seconds) {
        (None, None) => Budget::USUAL,
        (iterations, time) => Budget { iterations: iterations.map(|count| count as usize), time },
    };
    let quarry = Quarry::Stress { seed: args.seed.unwrap_or_else(fresh_seed), budget };
    let shrink_for = (!args.no_shrink).then_some(args.after.shrink_seconds);
    hunt(context, &args.source, &quarry, shrink_for, &args.overrides, &args.after, &args.build)
}

pub fn replay(context: &Context, args: &args::Replay) -> Result<Status> {
    let quarry = match (args.seed, &args.input) {
        (Some(seed), _) => Quarry::Seed { seed, hash: args.hash.as_deref() },
        (None, file) => given(file.as_deref())?,
    };
    hunt(
        context,
        &args.source,
        &quarry,
        args.shrink.then_some(args.after.shrink_seconds),
        &args.overrides,
        &args.after,
        &args.build,
    )
}

pub fn shrink(context: &Context, args: &args::Shrink) -> Result<Status> {
    let shrink_for = Some(args.seconds.unwrap_or(args.after.shrink_seconds));
    hunt(
        context,
        &args.source,
        &given(Some(&args.file))?,
        shrink_for,
        &args.overrides,
        &args.after,
        &args.build,
    )
}

fn given(file: Option<&Path>) -> Result<Quarry<'_>> {
    Ok(Quarry::Given {
        input: text::clean(read_input(file)?.1),
        path: file.filter(|path| path.is_file()),
    })
}

fn hunt(
    Context { global, console }: &Context,
    source: &Path,
    quarry: &Quarry<'_>,
    shrink_for: Option<Duration>,
    overrides: &Overrides,
    after: &AfterFailure,
    build: &DebugBuild,
) -> Result<Status> {
    let mut problem = overrides.problem(None)?;
    if let Some(name) = &after.save {
        check_new_name(&problem, name)?;
    }
    if let Some(path) = after.out.as_ref().filter(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::usage(format!("{} already exists", path.display()))
            .hint("choose another name for --out"));
    }
    let host = global.host(console)?;
    infer_time_limit(&mut problem, &host)?;
    problem.sanitizes = build.sanitize;
    let (jury, reproducer) =
        (Jury::new(&problem, &host)?, overrides.reproducer(&problem, global, None));
    let mut search = Hunter::new(&jury, &reproducer, shrink_for).search(source, quarry)?;

    let mut status =
        search.found.as_ref().map_or(Status::Fine, |found| found.case.failure.verdict.into());
    // The failure is shown even if it cannot be kept.
    if let Err(error) = keep(&mut search, &problem, after) {
        console.note(&terminal::error(&error));
        status = Status::from(&error);
    }
    console.show(|| terminal::search(&search))?;
    console.document(|| json::search(&search))?;
    Ok(status)
}

fn keep(search: &mut Search, problem: &Problem, after: &AfterFailure) -> Result<()> {
    let Some(found) = search.found.as_ref().filter(|found| found.case.has_input()) else {
        return Ok(());
    };
    let case = found.smallest();
    if let Some(path) = &after.out {
        files::create(path, &case.input)?;
        search.written = Some(path.clone());
    }
    if let Some(name) = &after.save {
        let (program, how) = (
            search.source.file_name().unwrap_or_default().display(),
            if found.shrunk.is_some() { "Shrunk from" } else { "From" },
        );
        let comment = format!(
            "Gives {program} {}. {how} {}.",
            case.failure.verdict, found.case.failure.subject
        );
        let comment = text::snippet(comment.as_bytes(), 300);
        let test =
            NewTest { name: name.clone(), input: &case.input, answer: &case.expected, comment };
        search.saved = Some(save_test(problem, test)?);
    }
    Ok(())
}
