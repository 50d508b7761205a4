//! Turning a test plan into tests, the same ones at any number of threads.

mod builder;
mod lock;
mod out;

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::jury::{Caching, Jury};
use crate::problem::{Draw, Input, PlannedTest, Problem, Storage, Stored};
use crate::util::{Digest, Error, Key, Result, files, limits, parallel, text};
use builder::TestBuilder;
use lock::{Entry, Lock};
pub use out::write_out;

#[derive(Clone, Debug)]
pub struct Test {
    pub plan: PlannedTest,
    pub seed: Option<u64>,
    input: Stored,
    answer: Stored,
    /// `None` for files that nothing had to look at.
    hashes: Option<Hashes>,
}

impl Test {
    /// Its name, and its recipe if it has one.
    pub fn describe(&self) -> String {
        let origin = self.origin().map(|origin| format!(" ({origin})"));
        format!("test `{}`{}", self.plan.name, origin.unwrap_or_default())
    }

    pub fn origin(&self) -> Option<String> {
        Some(draw_of(&self.plan)?.recipe.with_seed(self.seed?))
    }

    /// The same for two tests on which any submission fares the same, where that is known.
    pub fn likeness(&self) -> Option<Digest> {
        let Hashes { input, answer } = self.hashes?;
        let key = Key::new("test").part(input.0).part(answer.0);
        Some(key.part(format!("{:?}", self.plan.settings.run)).finish())
    }
}

#[derive(Clone, Copy, Debug)]
struct Hashes {
    input: Digest,
    answer: Digest,
}

pub struct TestSet {
    pub tests: Vec<Test>,
    /// False when only some tests were asked for.
    pub is_whole: bool,
    pub wrote_lock: bool,
    storage: Arc<Storage>,
}

/// What a build may do with `tests.lock`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Locking {
    /// Hold inputs to it. The command line has replaced what makes the answers.
    CheckInputs,
    /// Hold tests to it, and leave the file alone.
    Check,
    /// Hold tests to it, and record edits to the plan.
    Follow,
    /// Hold tests to it, and refuse edits to the plan.
    Frozen,
    /// Record whatever the tests are now.
    Update,
}

impl TestSet {
    /// `only` names tests or plan entries; empty means all.
    pub fn build(jury: &Jury<'_>, locking: Locking, only: &[String]) -> Result<Self> {
        let problem = jury.problem;
        if problem.tests.is_empty() {
            return Err(Error::package("there are no tests")
                .hint("add a [[tests]] entry to problem.toml, or name a package with -p"));
        }
        let old = problem.lock.as_deref().map(Lock::read).transpose()?.unwrap_or_default();
        let settled_seed = |plan: &PlannedTest, draw: &Draw| {
            draw.seed.or_else(|| old.pinned_seed(problem, &plan.name, draw))
        };
        let mut plans = select(problem, only)?;
        if plans
            .iter()
            .any(|plan| draw_of(plan).is_some_and(|draw| settled_seed(plan, draw).is_none()))
        {
            // A test that is still to be drawn depends on which inputs the others have taken.
            plans = problem.tests.iter().collect();
        }
        jury.prepare(plans.iter().filter_map(|plan| plan.generator()))?;

        let storage = Storage::new(jury.host.cache.scratch());
        let builder = TestBuilder { jury, storage: &storage };
        jury.host.progress.stage("building tests", Some(plans.len()));
        let made = parallel::try_map(jury.host.jobs, &plans, |&plan| {
            let made = first_try(&builder, plan, settled_seed, locking)
                .map_err(|error| blame(error, plan));
            made.inspect(|_| jury.host.progress.step())
        })?;
        let mut tests = without_duplicates(&builder, made.into_iter().flatten().collect())?;
        if locking != Locking::Update {
            tests.iter().try_for_each(|test| {
                hold_to_lock(test, problem, &old, locking).map_err(|e| blame(e, &test.plan))
            })?;
        }
        let wrote_lock = only.is_empty() && record(jury, &tests, &old, locking)?;
        tests.retain(|test| is_selected(&test.plan, only));
        if tests.is_empty() {
            return Err(Error::usage(
                "no test is left: other tests cover these edge cases, or the validator refuses them",
            ));
        }
        Ok(Self { tests, is_whole: only.is_empty(), wrote_lock, storage: Arc::new(storage) })
    }

    /// Of tests that were built elsewhere: each one's plan, input and answer.
    pub fn received(
        tests: impl Iterator<Item = Result<(PlannedTest, Vec<u8>, Vec<u8>)>>,
        is_whole: bool,
        storage: Storage,
    ) -> Result<Self> {
        let hold = |(plan, input, answer): (_, Vec<u8>, Vec<u8>)| {
            let hashes = Some(Hashes { input: Digest::of(&input), answer: Digest::of(&answer) });
            Ok(Test {
                plan,
                seed: None,
                input: storage.hold(input)?,
                answer: storage.hold(answer)?,
                hashes,
            })
        };
        let tests = tests.map(|test| hold(test?)).collect::<Result<_>>()?;
        Ok(Self { tests, is_whole, wrote_lock: false, storage: Arc::new(storage) })
    }

    pub fn test(&self, name: &str) -> Option<&Test> {
        self.tests.iter().find(|test| test.plan.name == name)
    }

    /// `None` if `only` is empty, which means all.
    pub fn part(&self, only: &[String]) -> Option<Self> {
        let tests =
            || self.tests.iter().filter(|test| is_selected(&test.plan, only)).cloned().collect();
        (!only.is_empty()).then(|| Self {
            tests: tests(),
            is_whole: false,
            wrote_lock: false,
            storage: self.storage.clone(),
        })
    }

    pub fn input<'t>(&self, test: &'t Test) -> Result<Cow<'t, [u8]>> {
        self.storage.fetch(&test.input)
    }

    /// Covers all of a test that a verdict depends on, with the contents of its files.
    pub fn identity(&self, test: &Test) -> Result<Digest> {
        let hash = |held| self.storage.fetch(held).map(|bytes| Digest::of(&bytes));
        let Hashes { input, answer } = match test.hashes {
            Some(hashes) => hashes,
            None => Hashes { input: hash(&test.input)?, answer: hash(&test.answer)? },
        };
        let settings = &test.plan.settings.run;
        let mut key = Key::new("test").part(input.0).part(answer.0).part(format!("{settings:?}"));
        for (_, path) in &settings.files {
            key = key.part(files::read(path, limits::TEST_BYTES, "a test")?);
        }
        Ok(key.finish())
    }

    /// Makes one test by itself, without validating it.
    pub fn input_of(jury: &Jury<'_>, plan: &PlannedTest) -> Result<Vec<u8>> {
        match &plan.input {
            Input::Given(data) => data.read(),
            Input::Commanded(command) => Ok(jury.obey(command)?.0),
            Input::Generated(draw) => {
                jury.generate(&draw.recipe, draw.seed.unwrap_or(0), Caching::Once)
            }
        }
    }

    pub fn answer<'t>(&self, test: &'t Test) -> Result<Cow<'t, [u8]>> {
        self.storage.fetch(&test.answer)
    }
}

pub fn draw_of(plan: &PlannedTest) -> Option<&Draw> {
    match &plan.input {
        Input::Generated(draw) => Some(draw),
        Input::Given(_) | Input::Commanded(_) => None,
    }
}

fn is_selected(plan: &PlannedTest, only: &[String]) -> bool {
    only.is_empty() || only.iter().any(|name| plan.is_called(name))
}

fn select<'p>(problem: &'p Problem, only: &[String]) -> Result<Vec<&'p PlannedTest>> {
    let is_known = |name: &String| {
        problem.tests.iter().any(|plan| is_selected(plan, std::slice::from_ref(name)))
    };
    if let Some(unknown) = only.iter().find(|name| !is_known(name)) {
        let help = text::suggest(unknown, problem.tests.iter().map(|plan| &plan.name));
        return Err(Error::usage(format!("no test is called `{unknown}`")).help(help));
    }
    Ok(problem.tests.iter().filter(|plan| is_selected(plan, only)).collect())
}

fn blame(error: Error, plan: &PlannedTest) -> Error {
    error.in_package().context(format_args!("test `{}`", plan.name)).at(plan.place.as_ref())
}

/// Whether a test has to give way when another has the same input.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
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
) -> Result<Option<(Test, Standing)>> {
    let draw = match &plan.input {
        Input::Given(data) => return Ok(Some((builder.given(plan, data)?, Standing::Fixed))),
        Input::Commanded(command) => {
            return Ok(Some((builder.commanded(plan, command)?, Standing::Fixed)));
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
            (None, None, Locking::Update) => return Ok(Some((test, Standing::Pinned))),
            _ => return Ok(Some((test, Standing::Fixed))),
        }
    }
    if let Some(error) = builder.out_of_reach(plan, draw) {
        builder
            .jury
            .host
            .progress
            .warn(&format!("test `{}` is left out: {}", plan.name, error.message));
        return Ok(None);
    }
    Ok(builder.drawn(plan, draw, &HashSet::new())?.map(|test| (test, Standing::Fresh)))
}

/// Settles clashes in the order of the names, so that the order of the plan changes no test.
fn without_duplicates(
    builder: &TestBuilder<'_>,
    mut made: Vec<(Test, Standing)>,
) -> Result<Vec<Test>> {
    let mut in_turn: Vec<_> = made.iter_mut().filter(|(test, _)| test.hashes.is_some()).collect();
    in_turn.sort_by(|a, b| {
        a.1.cmp(&b.1).then_with(|| text::natural_order(&a.0.plan.name, &b.0.plan.name))
    });
    let mut taken = HashSet::new();
    for (test, standing) in in_turn {
        let is_repeat = test.hashes.is_some_and(|hashes| taken.contains(&hashes.input));
        if let Some(draw) =
            draw_of(&test.plan).filter(|_| is_repeat && *standing != Standing::Fixed)
        {
            match builder
                .drawn(&test.plan, draw, &taken)
                .map_err(|error| blame(error, &test.plan))?
            {
                Some(other) => *test = other,
                None => *standing = Standing::Redundant,
            }
        }
        taken.extend(test.hashes.map(|hashes| hashes.input));
    }
    Ok(made
        .into_iter()
        .filter(|(_, standing)| *standing != Standing::Redundant)
        .map(|(test, _)| test)
        .collect())
}

fn hold_to_lock(test: &Test, problem: &Problem, lock: &Lock, locking: Locking) -> Result<()> {
    let (Some(entry), Some(hashes)) = (lock.entry(&test.plan.name), test.hashes) else {
        return Ok(());
    };
    let is_pinned = draw_of(&test.plan)
        .is_some_and(|draw| lock.pinned_seed(problem, &test.plan.name, draw).is_some());
    let same_input = entry.input == hashes.input.to_string();
    let answer_is_pinned =
        same_input && test.plan.answer.is_none() && locking != Locking::CheckInputs;
    let drift = if is_pinned && !same_input {
        "its recipe and seed are unchanged, but give another input than tests.lock records"
    } else if answer_is_pinned && entry.answer != hashes.answer.to_string() {
        "its input is unchanged, but the reference gives another answer than tests.lock records"
    } else {
        return Ok(());
    };
    Err(Error::package(drift).hint(
        "if you changed the program on purpose, accept the result with `rinkside build --update-lock`; \
         if not, it depends on more than its arguments and input",
    ))
}

/// Returns whether the file was written.
fn record(jury: &Jury<'_>, tests: &[Test], old: &Lock, locking: Locking) -> Result<bool> {
    let Some(path) = jury
        .problem
        .lock
        .as_ref()
        .filter(|_| !matches!(locking, Locking::Check | Locking::CheckInputs))
    else {
        return Ok(false);
    };
    let entry = |test: &Test| {
        let (draw, hashes) = (draw_of(&test.plan), test.hashes?);
        Some(Entry {
            name: test.plan.name.clone(),
            recipe: draw.map(|draw| draw.recipe.to_string()),
            spec: draw.and_then(|draw| lock::spec_of(draw).cloned()),
            keep: draw.and_then(|draw| Some(draw.keep.as_ref()?.text.clone())),
            seed: test.seed.map(|seed| seed.to_string()),
            input: hashes.input.to_string(),
            answer: hashes.answer.to_string(),
        })
    };
    let new = Lock::new(jury.problem, tests.iter().filter_map(entry).collect());
    if new == *old {
        return Ok(false);
    }
    if locking == Locking::Frozen {
        let message = format!(
            "{} is out of date, and --locked forbids changing it: {}",
            path.display(),
            new.change_from(old)
        );
        return Err(Error::package(message).hint("run without --locked, and commit the file"));
    }
    match new.write(path) {
        // A package on a read-only disk can still be used.
        Err(error) if locking == Locking::Follow => {
            jury.host.progress.warn(&error.message);
            Ok(false)
        }
        written => written.map(|()| true),
    }
}
