//! Turning a test plan into tests, the same ones at any number of threads.

mod builder;
mod lock;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::helpers::Helpers;
use super::outputs::name_outputs;
use crate::problem::{Draw, Input, PlannedTest, Problem, Storage, Test, TestSet};
use crate::util::{Error, Result, parallel, text};
use builder::TestBuilder;
pub use lock::Locking;
use lock::{Lock, hold_to_lock, update_lock};

/// `only` names tests or plan entries; empty means all.
pub fn build_tests(helpers: &Helpers<'_>, locking: Locking, only: &[String]) -> Result<TestSet> {
    let problem = helpers.problem;
    if problem.tests.is_empty() {
        return Err(Error::package("there are no tests")
            .hint("add a [[tests]] entry to problem.toml, or name a package with -p"));
    }
    let old = problem.lock.as_deref().map(Lock::read).transpose()?.unwrap_or_default();
    let settled_seed = |plan: &PlannedTest, draw: &Draw| {
        draw.seed.or_else(|| old.pinned_seed(problem, &plan.name, draw))
    };
    let mut plans = select(problem, only)?;
    let is_undrawn =
        |plan: &&PlannedTest| plan.draw().is_some_and(|draw| settled_seed(plan, draw).is_none());
    // A test that is still to be drawn depends on which inputs the others have taken. So does the
    // number of an output, and which tests a group takes.
    let names_open_group = only.iter().any(|name| problem.open_groups.contains(name));
    if plans.iter().any(is_undrawn) || problem.rules.kind.takes_outputs() || names_open_group {
        plans = problem.tests.iter().collect();
    }
    helpers.prepare(plans.iter().filter_map(|plan| plan.generator()))?;

    let storage = Storage::new(helpers.host.cache.scratch());
    let builder = TestBuilder { helpers, storage: &storage, refused: Default::default() };
    helpers.host.progress.stage("building tests", Some(plans.len()));
    let made = parallel::try_map(helpers.host.jobs, &plans, |&plan| {
        let made = first_try(&builder, plan, settled_seed, locking)
            .map_err(|error| name_test(error, plan));
        made.inspect(|_| helpers.host.progress.step())
    })?;
    let mut tests = without_duplicates(&builder, made.into_iter().flatten().collect())?;
    let refused = builder.refused.into_inner();
    if let Some(first) = refused.values().next() {
        let (names, why) = (text::some_of(refused.keys()), first.error("the first").message);
        helpers.programs.warn(format!(
            "these edge cases are left out, since the spec lacks a validator's rule: {names}\n{why}"
        ));
    }
    if locking != Locking::Update {
        tests.iter().try_for_each(|test| {
            hold_to_lock(test, problem, &old, locking).map_err(|e| name_test(e, &test.plan))
        })?;
    }
    warn_of_stated_hashes(helpers, &tests);
    let wrote_lock = only.is_empty() && update_lock(helpers, &tests, &old, locking)?;
    join_open_groups(helpers, &storage, &mut tests)?;
    if problem.rules.kind.takes_outputs() {
        name_outputs(&problem.rules, &mut tests);
    }
    tests.retain(|test| test.plan.is_selected(only));
    if tests.is_empty() {
        return Err(Error::usage(
            "no test is left: other tests cover these edge cases, or the validator refuses them",
        ));
    }
    let mut planned_sizes = BTreeMap::new();
    for group in problem.tests.iter().flat_map(PlannedTest::groups).cloned() {
        *planned_sizes.entry(group).or_default() += 1;
    }
    Ok(TestSet {
        tests,
        is_whole: only.is_empty(),
        planned_sizes,
        wrote_lock,
        storage: Arc::new(storage),
    })
}

fn join_open_groups(helpers: &Helpers<'_>, storage: &Storage, tests: &mut [Test]) -> Result<()> {
    for group in &helpers.problem.open_groups {
        let joins = |test: &Test| {
            let is_outside = test.plan.group.is_some() && !test.plan.is_in(group);
            Ok(is_outside && helpers.validators.fits(&storage.fetch(&test.input)?, group)?)
        };
        let joining = parallel::try_map(helpers.host.jobs, tests, joins)?;
        for (test, _) in tests.iter_mut().zip(joining).filter(|(_, joins)| *joins) {
            test.plan.also_in.push(group.clone());
        }
    }
    Ok(())
}

fn warn_of_stated_hashes(helpers: &Helpers<'_>, tests: &[Test]) {
    let Some(stated) = &helpers.problem.stated_hashes else { return };
    let differs = |test: &&Test| {
        let made = test.hashes.map(|own| [own.input, own.answer].map(|hash| hash.to_string()));
        made.as_ref() != stated.tests.get(&test.plan.name)
    };
    let names = Vec::from_iter(tests.iter().filter(differs).map(|test| &test.plan.name));
    if !names.is_empty() {
        let (path, names) = (stated.path.display(), text::some_of(names.iter()));
        helpers.programs.warn(format!("these tests do not match {path}: {names}"));
    }
}

fn select<'p>(problem: &'p Problem, only: &[String]) -> Result<Vec<&'p PlannedTest>> {
    let is_known = |name: &String| {
        problem.open_groups.contains(name) || problem.tests.iter().any(|plan| plan.is_called(name))
    };
    if let Some(unknown) = only.iter().find(|name| !is_known(name)) {
        let help = text::suggest(unknown, problem.tests.iter().map(|plan| &plan.name));
        return Err(Error::usage(format!("no test is called `{unknown}`")).help(help));
    }
    Ok(problem.tests.iter().filter(|plan| plan.is_selected(only)).collect())
}

fn name_test(error: Error, plan: &PlannedTest) -> Error {
    error.in_package().context(format_args!("test `{}`", plan.name)).at(plan.place.as_ref())
}

/// Whether a test has to give way when another has the same input.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    Fixed,
    Pinned,
    Fresh,
    /// An edge case that other tests cover.
    Redundant,
}

fn first_try(
    builder: &TestBuilder<'_>,
    plan: &PlannedTest,
    settled_seed: impl Fn(&PlannedTest, &Draw) -> Option<u64>,
    locking: Locking,
) -> Result<Option<(Test, Priority)>> {
    let draw = match &plan.input {
        Input::Given(data) => return Ok(Some((builder.given(plan, data)?, Priority::Fixed))),
        Input::Commanded(command) => {
            return Ok(Some((builder.commanded(plan, command)?, Priority::Fixed)));
        }
        Input::Generated(draw) => draw,
    };
    if let Some(seed) = settled_seed(plan, draw) {
        let test = builder.seeded(plan, draw, seed)?;
        let answer = builder.storage.fetch(&test.answer)?;
        let unmet = draw.keep.as_ref().filter(|keep| !keep.holds(&answer));
        match (draw.seed, unmet, locking) {
            (Some(_), Some(keep), _) => {
                return Err(Error::package(format!("seed {seed} does not give `{}`", keep.text)));
            }
            (None, Some(_), Locking::Update) => {}
            (None, None, Locking::Update) => return Ok(Some((test, Priority::Pinned))),
            _ => return Ok(Some((test, Priority::Fixed))),
        }
    }
    if let Some(error) = builder.out_of_reach(plan, draw) {
        let warning = format!("test `{}` is left out: {}", plan.name, error.message);
        builder.helpers.programs.warn(warning);
        return Ok(None);
    }
    Ok(builder.drawn(plan, draw, &HashSet::new())?.map(|test| (test, Priority::Fresh)))
}

/// Settles clashes in the order of the names, so that the order of the plan changes no test.
fn without_duplicates(
    builder: &TestBuilder<'_>,
    mut made: Vec<(Test, Priority)>,
) -> Result<Vec<Test>> {
    let mut in_turn: Vec<_> = made.iter_mut().filter(|(test, _)| test.hashes.is_some()).collect();
    in_turn.sort_by(|a, b| {
        a.1.cmp(&b.1).then_with(|| text::natural_order(&a.0.plan.name, &b.0.plan.name))
    });
    let mut taken = HashSet::new();
    for (test, priority) in in_turn {
        let is_repeat = test.hashes.is_some_and(|hashes| taken.contains(&hashes.input));
        if let Some(draw) = test.plan.draw().filter(|_| is_repeat && *priority != Priority::Fixed) {
            match builder
                .drawn(&test.plan, draw, &taken)
                .map_err(|error| name_test(error, &test.plan))?
            {
                Some(other) => *test = other,
                None => *priority = Priority::Redundant,
            }
        }
        taken.extend(test.hashes.map(|hashes| hashes.input));
    }
    made.retain(|(_, priority)| *priority != Priority::Redundant);
    Ok(made.into_iter().map(|(test, _)| test).collect())
}
