//! Testing the tests: finding wrong programs that pass them, and the inputs that stop those programs.

mod baseline;
mod context;
mod examiner;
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

use super::adding::check_can_save;
use super::bulk::{no_sources, sources_in};
use super::options::find_source;
use crate::formats::fresh_names;
use crate::host::{Host, HostSettings};
use crate::judge::{Helpers, Locking, build_tests};
use crate::problem::Problem;
use crate::search::Pool;
use crate::util::{Error, Result, parallel};
use baseline::Baseline;
use context::Context;
pub use context::HardenOptions;
use examiner::Examiner;
use holes::choose_tests;
pub use last::LastHardening;
use proofs::Prover;
pub use result::{Hardening, Hole, SlowSearch, SuspectStatus};
use saving::save_tests;
use screening::Screener;
use suspect::all_suspects;
pub use suspect::{Suspect, SuspectKind};

/// Of the time. After it the mutants go first, or a score of the package's solutions would leave them none.
const SOLUTIONS_SHARE: f64 = 0.4;

pub fn harden(settings: &HostSettings<'_>, options: &HardenOptions) -> Result<Hardening> {
    let mut problem = options.package.problem()?;
    let options = &with_sources_found(options, &problem, settings)?;
    check_can_save(&problem, options.applies, options.out.as_deref())?;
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
    let (progress, jobs) = (helpers.host.progress, helpers.host.jobs);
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
    let examiner = Examiner {
        screener: &screener,
        prover: &prover,
        suspects: &suspects,
        slow: Mutex::default(),
    };
    let (examine, mut examined) =
        (|&index: &usize| Ok((index, examiner.examine(index)?)), Vec::new());
    let those = |is_wanted: fn(&SuspectKind) -> bool| {
        Vec::from_iter((0..suspects.len()).filter(|&index| is_wanted(&suspects[index].kind)))
    };
    // One run at a time, so that nothing disturbs the timing.
    let (mut put_off, has_mutants) = (Vec::new(), suspects.iter().any(Suspect::is_mutant));
    for index in those(|own| matches!(own, SuspectKind::TooSlow)) {
        if !has_mutants || options.slow.contains(&suspects[index].path) {
            examined.push(examine(&index)?);
        } else if let Some(own) = examiner.examine_before(index, SOLUTIONS_SHARE)? {
            examined.push((index, own));
        } else {
            put_off.push(index);
        }
    }
    let label = format!("programs, for up to {} s", options.time.as_secs_f64());
    progress.stage(&label, Some(suspects.len() - examined.len()));
    examined.extend(parallel::try_map(
        jobs,
        &those(|own| matches!(own, SuspectKind::Submission)),
        examine,
    )?);
    let survivors = examined.iter_mut().filter_map(|(_, (_, survivor))| survivor.as_mut());
    examiner.slow_down_submissions(survivors.collect())?;
    baseline.measure_reference(context, &screener, |_| context.should_stop())?;
    progress.stage(&label, Some(suspects.len() - examined.len()));
    examiner.screen_quickly()?;
    let mut others = those(|own| matches!(own, SuspectKind::Accepted | SuspectKind::Mutant { .. }));
    others.sort_by_cached_key(|&index| suspects[index].is_mutant().then(|| suspects[index].rank()));
    let must_wait =
        |&index: &usize| !suspects[index].is_mutant() && context.is_past(SOLUTIONS_SHARE);
    examined.extend(examiner.examine_in_turn(&others, must_wait)?);
    examined.extend(parallel::try_map(1, &put_off, examine)?);
    examined.sort_by_key(|(index, _)| *index);
    let (statuses, survivors): (Vec<SuspectStatus>, Vec<_>) =
        examined.into_iter().map(|(_, own)| own).unzip();
    let slow = examiner.slow.into_inner();
    let mut hardening = Hardening {
        seed: options.seed,
        test_count: set.tests.len(),
        suspects: suspects.into_iter().zip(statuses).collect(),
        slow,
        ..Hardening::default()
    };
    choose_tests(&prover, survivors.into_iter().flatten().collect(), &mut hardening)?;
    Ok(Hardening {
        is_interrupted: progress.is_interrupted(),
        elapsed: started.elapsed(),
        ..hardening
    })
}
