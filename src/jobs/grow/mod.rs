//! Building a strong test set from a validator and the accepted solutions. `docs/grow.md` has the method.

mod agreement;
mod choosing;
mod context;
mod drawing;
mod editing;
mod exploring;
mod guides;
mod margins;
mod mutant_groups;
mod observer;
mod packs;
mod profiler;
mod reasons;
mod reruns;
mod result;
mod solutions;
mod trials;
mod validity;

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::adding::{add_tests, check_can_save, new_folder};
use crate::formats::{NewTest, next_grown_number};
use crate::host::{CacheKey, Host, HostSettings};
use crate::input::spec::{Scale, WHOLE_SHARE};
use crate::judge::{Helpers, Locking, build_tests};
use crate::problem::{GROWN_TEST_PREFIX, TestSet, TestSettings};
use crate::search::corpus::{Choice, Feature, Size};
use crate::search::specs_to_plan_for;
use crate::util::{Digest, Error, Result, text};
use agreement::Agreement;
use context::Context;
pub use context::GrowOptions;
use drawing::Drawer;
use exploring::Explorer;
use margins::MOST_TIME;
use observer::Observer;
pub use result::{GrownTest, Growth};
use solutions::Solutions;

/// Of the time. What compiling the mutants takes beyond this is not counted.
const PREPARING_SHARE: f64 = 0.15;
/// Of the time, for one input. One that takes a validator longer is left out.
const VALIDATOR_SHARE: f64 = 0.08;
const LEAST_VALIDATOR_TIME: Duration = Duration::from_secs(2);
const KEPT_INPUTS: usize = 300;

/// What a run leaves for the next.
#[derive(Serialize)]
struct LastRun<'a> {
    validators: Digest,
    settings: &'a TestSettings,
    reference: Digest,
    seed: u64,
}

impl CacheKey for LastRun<'_> {
    /// How many draws have been made, and the best small inputs with their origins.
    type Value = (u64, Vec<(Vec<u8>, String)>);
}

pub fn grow(settings: &HostSettings<'_>, options: &GrowOptions) -> Result<Growth> {
    let mut problem = options.package.problem()?;
    check_can_save(&problem, options.applies, options.out.as_deref())?;
    let host = Host::start(settings)?;
    options.package.settle(&mut problem, &host)?;
    host.progress.warn_all(&problem.warnings);
    let helpers = &Helpers::new(&problem, &host)?;
    if !helpers.validators.exist() {
        return Err(Error::usage("there is no validator, so nothing says which inputs are valid")
            .hint("name one with --validator; `rinkside infer` prints a spec to start from"));
    }
    let set = &build_tests(helpers, options.package.locking(Locking::Check)?, &[])?;
    let first_number = next_grown_number(&problem);
    helpers
        .validators
        .give_up_after(options.time.mul_f64(VALIDATOR_SHARE).max(LEAST_VALIDATOR_TIME));
    let mut growth = search(helpers, options, set, first_number > 1)?;
    helpers.validators.give_up_after(Duration::MAX);
    growth.root = problem.root.clone().unwrap_or_default();
    for (test, number) in growth.tests.iter_mut().zip(first_number..) {
        test.name = format!("{GROWN_TEST_PREFIX}-{number:02}-{}", test.name);
    }
    growth.save_error = save(&mut growth, helpers, options).err();
    Ok(growth)
}

fn search(
    helpers: &Helpers<'_>,
    options: &GrowOptions,
    set: &TestSet,
    has_grown: bool,
) -> Result<Growth> {
    let (Helpers { host, problem, validators, generators, .. }, small_specs) =
        (helpers, OnceLock::new());
    let (mut solutions, compiled_at) = (Solutions::compile(helpers, set)?, Instant::now());
    host.progress.catch_interrupts();
    let preparing = options.time.mul_f64(PREPARING_SHARE);
    solutions.add_mutants(helpers, preparing, &|| {
        specs_to_plan_for(helpers, Scale::Small).map(|own| _ = small_specs.set(own))
    })?;
    let started = Instant::now() - compiled_at.elapsed().min(preparing);
    let (context, small_specs) =
        (Context { helpers, options, started }, small_specs.into_inner().unwrap_or_default());
    let (observer, agreement) =
        (Observer::new(context, &solutions)?, Agreement::new(context, &solutions.accepted));
    *observer.guesser.spec.lock() = small_specs.first().cloned();
    let reference = solutions.accepted[0].program.identity;
    let key = LastRun {
        validators: validators.digest()?,
        settings: &problem.settings,
        reference,
        seed: options.seed,
    };
    let ((draws, kept), drawer) =
        (host.cache.get(&key).unwrap_or_default(), Drawer::new(&observer, small_specs));
    let explorer = Explorer::new(&observer, &drawer, &agreement, draws);
    explorer.run(set, &kept)?;
    host.cache.put(&key, &(explorer.draws.load(Relaxed), best_small_inputs(&observer)?));
    packs::add_packs(&observer)?;
    observer.corpus.lock().mark_records();
    let (checked, most_plans) =
        (explorer.checked.lock().take(), if has_grown { 0 } else { options.max_tests });
    let plans = (drawer.trials.best(most_plans), drawer.share.load(Relaxed).into());
    let mut tests = choosing::choose_tests(&observer, &agreement, checked, plans, has_grown)?;
    reruns::drop_unsteady_tests(context, &agreement, &mut tests)?;
    let disputes = agreement.disputes(|| !context.is_past(1.1))?;
    let (input_count, is_interrupted) =
        (observer.valid_count.load(Relaxed), host.progress.is_interrupted());
    if input_count == 0 && !is_interrupted && !has_grown {
        let why = generators.auto.reason(observer.refused.get().cloned())?;
        return Err(Error::package(format!("found no new valid input{why}"))
            .hint("write a spec or a generator, or raise --seconds"));
    }
    warn_of_gaps(&observer, &agreement, &drawer, &tests, has_grown);
    let (accepted_count, elapsed) = (solutions.accepted.len(), compiled_at.elapsed());
    Ok(Growth {
        seed: options.seed,
        tests,
        disputes,
        input_count,
        accepted_count,
        is_interrupted,
        elapsed,
        ..Growth::default()
    })
}

fn best_small_inputs(observer: &Observer<'_>) -> Result<Vec<(Vec<u8>, String)>> {
    let corpus = observer.corpus.lock();
    let choice = Choice::new(&corpus, |own| observer.solutions.is_common(own));
    let mut best = Vec::from_iter(
        corpus.entries.iter().enumerate().map(|(index, own)| (choice.gain(index), own)),
    );
    best.retain(|(_, own)| own.size != Size::Large && !own.is_test);
    best.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = best.into_iter().take(KEPT_INPUTS);
    best.map(|(_, own)| Ok((observer.storage.fetch(&own.input)?.into_owned(), own.origin.clone())))
        .collect()
}

/// Says where the tests are weaker than they look.
fn warn_of_gaps(
    observer: &Observer<'_>,
    agreement: &Agreement<'_>,
    drawer: &Drawer<'_>,
    tests: &[GrownTest],
    has_grown: bool,
) {
    let (solutions, progress) = (observer.solutions, observer.context.helpers.host.progress);
    let open = observer.open_targets();
    let (corpus, mut near_limit) = (observer.corpus.lock(), agreement.near_limit.lock().clone());
    let has_large = corpus.features.iter().any(|(own, _)| matches!(own, Feature::Basic(_)))
        || tests.iter().any(|own| own.candidate.input.len() >= trials::LEAST_REAL_BYTES);
    near_limit.sort_unstable();
    near_limit.dedup();
    if !near_limit.is_empty() {
        let names = text::some_of(
            near_limit.iter().map(|&own| solutions.accepted[own].program.path.display()),
        );
        let percent = 100.0 * MOST_TIME;
        progress.warn(&format!(
            "left out the inputs on which these take over {percent}% of the time limit: {names}"
        ));
    }
    if let share @ ..WHOLE_SHARE = i128::from(drawer.share.load(Relaxed)) {
        let percent = 100 * share / WHOLE_SHARE;
        let who = match agreement.has_slow_validator.load(Relaxed) {
            true => "for this many --seconds, a validator",
            false => "an accepted solution",
        };
        progress.warn(&format!(
            "{who} is too slow at full size, so large tests were cut to {percent}% of it"
        ));
    } else if !has_grown && !has_large {
        progress.warn("no plain input of full size was made, so slow solutions may pass; `rinkside infer` shows what is known of the format");
    }
    if !open.is_empty() {
        progress.warn(&format!("no input that was tried stops {}", text::some_of(open.iter())));
    }
    if tests.len() < observer.context.options.max_tests / 2 && observer.context.share_gone() >= 1.0
    {
        progress
            .warn("there was no time to run the accepted solutions on more tests; raise --seconds");
    }
}

fn save(growth: &mut Growth, helpers: &Helpers<'_>, options: &GrowOptions) -> Result<()> {
    let tests =
        Vec::from_iter(growth.tests.iter().map(|GrownTest { name, why, candidate }| NewTest {
            name: name.clone(),
            group: None,
            input: &candidate.input,
            answer: &candidate.answer,
            comment: why.clone(),
            is_described: true,
        }));
    helpers.host.progress.hold_signals();
    if let Some(folder) = &options.out {
        new_folder(folder, &tests, growth.disputes.iter().map(|own| &own.proof))
            .commit(|| Ok(()))?;
        growth.written = Some(folder.clone());
    }
    if options.applies && !tests.is_empty() {
        growth.changed = add_tests(helpers, &options.package, tests, || Ok(()))?;
    }
    Ok(())
}
