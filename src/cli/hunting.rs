//! `stress` and `replay`.

use super::args::{self, AfterFailure, Overrides};
use super::making::fresh_seed;
use super::{Context, Status};
use crate::error::Result;
use crate::jury::Jury;
use crate::package;
use crate::report::{json, terminal};
use crate::stress::{Budget, Hunter, Search};

pub fn stress(context: &Context, args: &args::Stress) -> Result<Status> {
    let budget = match (args.iterations, args.seconds) {
        (None, None) => Budget::USUAL,
        (iterations, time) => Budget { iterations: iterations.map(|count| count as usize), time },
    };
    let seed = args.seed.unwrap_or_else(fresh_seed);
    hunt(context, &args.overrides, &args.after, false, |hunter| {
        hunter.stress(&args.source, seed, budget)
    })
}

pub fn replay(context: &Context, args: &args::Replay) -> Result<Status> {
    hunt(context, &args.overrides, &args.after, true, |hunter| {
        hunter.replay(&args.source, args.seed, args.hash.as_deref())
    })
}

fn hunt(
    Context { global, console }: &Context,
    overrides: &Overrides,
    after: &AfterFailure,
    is_replay: bool,
    look: impl FnOnce(&Hunter<'_>) -> Result<Search>,
) -> Result<Status> {
    let problem = overrides.problem(None)?;
    if let Some(name) = &after.save {
        package::check_new_name(&problem, name)?;
    }
    let workshop = global.workshop(console)?;
    let (jury, reproducer) =
        (Jury::new(&problem, &workshop)?, overrides.reproducer(&problem, global, None));
    let mut search = look(&Hunter { jury: &jury, reproducer: &reproducer })?;

    let mut status =
        search.found.as_ref().map_or(Status::Fine, |found| found.failure.verdict.into());
    if let Some((name, found)) =
        after.save.as_ref().zip(search.found.as_ref().filter(|found| found.origin.is_some()))
    {
        let program = search.source.file_name().unwrap_or_default().display();
        let comment =
            format!("Gives {program} {}. From {}.", found.failure.verdict, found.failure.subject);
        // The failure is shown even if it cannot be saved.
        match package::save_test(&problem, name, &found.case.input, &found.case.expected, &comment)
        {
            Ok(path) => search.saved = Some(path),
            Err(error) => {
                console.note(&terminal::error(&error));
                status = Status::from(&error);
            }
        }
    }
    console.show(|| terminal::search(&search, is_replay))?;
    console.document(|| json::search(&search))?;
    Ok(status)
}
