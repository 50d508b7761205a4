//! Testing the tests: finding wrong programs that pass them, and the inputs that stop those programs.

mod baseline;
mod context;
mod holes;
mod last;
mod proofs;
mod record;
mod result;
mod saving;
mod screening;
mod suspect;

use std::path::Path;
use std::time::Instant;

use parking_lot::Mutex;

use super::bulk::{no_sources, sources_in};
use super::options::find_source;
use crate::formats::fresh_names;
use crate::host::{Host, HostSettings, Program};
use crate::judge::{Helpers, Locking, build_tests};
use crate::problem::Problem;
use crate::search::Pool;
use crate::util::{Error, Result, parallel};
use baseline::Baseline;
use context::Context;
pub use context::HardenOptions;
use holes::choose_tests;
pub use last::LastHardening;
use proofs::{Prover, Survivor};
pub use result::{Hardening, Hole, SlowSearch, SuspectStatus};
use saving::{check_can_save, save_tests};
use screening::{Screener, Screening};
use suspect::all_suspects;
pub use suspect::{Suspect, SuspectKind};

/// Of the time. After it the mutants go first, or a score of accepted solutions would leave them none.
const ACCEPTED_SHARE: f64 = 0.4;

pub fn harden(settings: &HostSettings<'_>, options: &HardenOptions) -> Result<Hardening> {
    let mut problem = options.package.problem()?;
    let options = &with_sources_found(options, &problem, settings)?;
    check_can_save(options, &problem)?;
    let host = Host::start(settings)?;
    options.package.settle(&mut problem, &host)?;
    host.progress.warn_all(&problem.warnings);
    let helpers = &Helpers::new(&problem, &host)?;
    let set = &build_tests(helpers, options.package.locking(Locking::Check)?, &[])?;
    let (started, checker_warning) = (Instant::now(), &std::sync::Once::new());
    let mut hardening = find_holes(Context { helpers, set, options, started, checker_warning })?;
    hardening.root = problem.root.clone().unwrap_or_default();
    hardening.names = fresh_names(&problem).take(hardening.tests.len()).collect();
    hardening.save_error = save_tests(&mut hardening, helpers, options).err();
    LastHardening::remember(helpers, set, &hardening);
    Ok(hardening)
}

fn with_sources_found(
    options: &HardenOptions,
    problem: &Problem,
    settings: &HostSettings<'_>,
) -> Result<HardenOptions> {
    let mut found = HardenOptions { submissions: Vec::new(), ..options.clone() };
    let table = &settings.table()?;
    let find = |path: &Path| find_source(path, problem.root.as_deref());
    for path in &options.submissions {
        let (sources, mut others) =
            if path.is_dir() { sources_in(path, table)? } else { (vec![find(path)?], Vec::new()) };
        if sources.is_empty() {
            return Err(no_sources(path));
        }
        others.retain(|other| !table.is_header(other));
        if !others.is_empty() {
            let others = crate::util::text::some_of(others.iter().map(|other| other.display()));
            settings.progress.warn(&format!("left out, as in no known language: {others}"));
        }
        found.submissions.extend(sources);
    }
    for path in found.only.iter_mut().chain(&mut found.slow) {
        *path = find(path)?;
    }
    Ok(found)
}

fn find_holes(
    context @ Context { helpers, set, options, started, .. }: Context<'_>,
) -> Result<Hardening> {
    let progress = helpers.host.progress;
    if helpers.problem.reference.is_none() {
        return Err(Error::usage("there is no reference solution to give the answers")
            .hint("name one with --ref SOURCE"));
    }
    let screener = Screener::new(context)?;
    let baseline = Baseline::measure(context, &screener)?;
    let pool = Pool::new(helpers, set, options.seed, options.inputs, options.time)?;
    let prover = Prover::new(context, &baseline, &pool);
    progress.catch_interrupts();
    let suspects = all_suspects(context, &baseline)?;
    let (slow, mut examined) = (Mutex::new(Vec::new()), Vec::new());
    let examine = |&index: &usize| {
        let (status, mut survivor) =
            screen(context, &screener, &baseline, index, &suspects[index])?;
        match (&mut survivor, &suspects[index].kind) {
            (Some(survivor), SuspectKind::TooSlow) => {
                slow.lock().push(prover.search_for_slow_input(survivor)?)
            }
            (Some(survivor), _) => prover.search(&suspects[index], survivor)?,
            (None, _) => {}
        }
        survivor.iter().for_each(|survivor| survivor.program.release());
        progress.step();
        Ok((status, survivor))
    };
    let (timed, others): (Vec<_>, Vec<_>) = (0..suspects.len())
        .partition(|&index| matches!(suspects[index].kind, SuspectKind::TooSlow));
    // One run at a time, so that nothing disturbs the timing.
    examined.extend(parallel::try_map(1, &timed, examine)?);
    progress.stage(
        &format!("programs, for up to {} s", options.time.as_secs_f64()),
        Some(others.len()),
    );
    let must_wait = |&index: &usize| {
        matches!(suspects[index].kind, SuspectKind::Accepted) && context.is_past(ACCEPTED_SHARE)
    };
    examined.extend(parallel::try_map_putting_off(helpers.host.jobs, &others, must_wait, examine)?);
    let (statuses, survivors): (Vec<SuspectStatus>, Vec<_>) = examined.into_iter().unzip();
    let mut hardening = Hardening {
        seed: options.seed,
        test_count: set.tests.len(),
        suspects: suspects.into_iter().zip(statuses).collect(),
        slow: slow.into_inner(),
        ..Hardening::default()
    };
    choose_tests(&prover, survivors.into_iter().flatten().collect(), &mut hardening)?;
    Ok(Hardening {
        is_interrupted: progress.is_interrupted(),
        elapsed: started.elapsed(),
        ..hardening
    })
}

/// Runs a suspect on the tests, as far as the cache does not already say how that goes.
fn screen(
    context: Context<'_>,
    screener: &Screener<'_>,
    baseline: &Baseline,
    index: usize,
    suspect: &Suspect,
) -> Result<(SuspectStatus, Option<Survivor>)> {
    let (cache, original) = (&context.helpers.host.cache, suspect.original(baseline));
    if matches!(suspect.kind, SuspectKind::Mutant { .. }) && original.is_none() {
        return Ok((SuspectStatus::Untried, None));
    }
    // A mutant is known by its edit, so that one that was killed need not even be compiled again.
    let known =
        suspect.identity(baseline).map(|identity| screener.record(suspect.role(), identity));
    match &known {
        Some(record) if record.is_dropped => return Ok((SuspectStatus::Dropped, None)),
        Some(record) if screener.has_killed(record) => return Ok((SuspectStatus::Killed, None)),
        _ if context.should_stop() => return Ok((SuspectStatus::Untried, None)),
        _ => {}
    }
    let is_new = |program: &Program| {
        original.is_none_or(|original| original.object_code != program.object_code())
    };
    let Some(program) = suspect.compile(context.helpers)?.filter(is_new) else {
        known.into_iter().for_each(|record| record.dropped().save(cache));
        return Ok((SuspectStatus::Dropped, None));
    };
    let mut record = known.unwrap_or_else(|| screener.record(suspect.role(), program.identity));
    let screening = screener.run(&program, original.map(|own| &own.passes), &mut record)?;
    record.save(cache);
    Ok(match screening {
        Screening::Passed => {
            (SuspectStatus::Unresolved, Some(Survivor { index, program, record, proof: None }))
        }
        Screening::Undecided => (SuspectStatus::Unresolved, None),
        Screening::Unfinished => (SuspectStatus::Untried, None),
        Screening::Failed => {
            // Thousands of these would push all else out of the cache.
            original.into_iter().for_each(|_| cache.remove(&program.compiled_files));
            (SuspectStatus::Killed, None)
        }
    })
}
