//! `tests.lock`: the seed that each generated test settled on, and the hashes of every test.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::judge::helpers::Helpers;
use crate::problem::{Draw, Generator, Problem, Test};
use crate::util::{Error, Result, TomlFile, files};

const FORMAT: u32 = 1;
const HEADER: &str = "# Written by Rinkside. Commit it: it pins the bytes of every test.\n";

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lock {
    format: u32,
    /// The package's seed. Seeds are strings, since TOML's integers end at 2^63.
    seed: String,
    #[serde(default, rename = "test")]
    tests: Vec<Entry>,
    #[serde(skip)]
    by_name: HashMap<String, usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub recipe: Option<String>,
    /// The fingerprint of the spec that the recipe generates from, which is part of the plan.
    pub spec: Option<String>,
    pub keep: Option<String>,
    pub seed: Option<String>,
    pub input: String,
    pub answer: String,
}

impl Lock {
    pub fn new(problem: &Problem, tests: Vec<Entry>) -> Self {
        Self { format: FORMAT, seed: problem.seed.to_string(), tests, by_name: HashMap::new() }
            .indexed()
    }

    fn indexed(mut self) -> Self {
        self.by_name = self.tests.iter().map(|entry| entry.name.clone()).zip(0..).collect();
        self
    }

    /// A missing file pins nothing.
    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        if path.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        let help = "restore the file from version control, or delete it to draw the tests afresh";
        let damaged = |error: Error| error.in_package().hint(help);
        if path.is_symlink() {
            return Err(damaged(Error::usage(format!(
                "{} is a link, and will not be written through",
                path.display()
            ))));
        }
        let file = TomlFile::read(path).map_err(damaged)?;
        let lock = file.parse::<Self>();
        let format = lock
            .as_ref()
            .map(|lock| lock.format)
            .or_else(|_| file.parse::<Version>().map(|version| version.format));
        if format.is_ok_and(|format| format != FORMAT) {
            return Err(Error::package(format!(
                "{} was written by a newer Rinkside",
                path.display()
            )));
        }
        lock.map(Self::indexed).map_err(damaged)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let text = toml::to_string(self).map_err(|cause| Error::host(cause.to_string()))?;
        files::replace(path, format!("{HEADER}{text}").as_bytes())
    }

    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.tests.get(*self.by_name.get(name)?)
    }

    /// The seed of a generated test, unless the plan for it has changed.
    pub fn pinned_seed(&self, problem: &Problem, name: &str, draw: &Draw) -> Option<u64> {
        let entry = self.entry(name)?;
        let seed = entry.seed.as_ref()?.parse().ok()?;
        let is_unchanged = entry.recipe == Some(draw.recipe.to_string())
            && entry.spec.as_ref() == spec_of(draw)
            && entry.keep.as_ref() == draw.keep.as_ref().map(|keep| &keep.text)
            && draw.seed.map_or(self.seed == problem.seed.to_string(), |stated| stated == seed);
        is_unchanged.then_some(seed)
    }

    /// The first way in which `self` differs from `old`.
    pub fn change_from(&self, old: &Self) -> String {
        let changed = self.tests.iter().find(|entry| old.entry(&entry.name) != Some(entry));
        let removed = old.tests.iter().find(|entry| self.entry(&entry.name).is_none());
        match (changed, removed) {
            (Some(entry), _) if old.entry(&entry.name).is_none() => {
                format!("test `{}` is new", entry.name)
            }
            (Some(entry), _) => format!("test `{}` has changed", entry.name),
            (None, Some(entry)) => format!("test `{}` is gone", entry.name),
            (None, None) => "the order of the tests or the package's seed has changed".to_owned(),
        }
    }
}

pub fn spec_of(draw: &Draw) -> Option<&String> {
    match &draw.recipe.generator {
        Generator::Spec(spec, _) => Some(&spec.fingerprint),
        _ => None,
    }
}

/// What a build may do with `tests.lock`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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

pub fn hold_to_lock(test: &Test, problem: &Problem, lock: &Lock, locking: Locking) -> Result<()> {
    let (Some(entry), Some(hashes)) = (lock.entry(&test.plan.name), test.hashes) else {
        return Ok(());
    };
    let is_pinned = test
        .plan
        .draw()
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
pub fn update_lock(
    helpers: &Helpers<'_>,
    tests: &[Test],
    old: &Lock,
    locking: Locking,
) -> Result<bool> {
    let Some(path) = helpers
        .problem
        .lock
        .as_ref()
        .filter(|_| !matches!(locking, Locking::Check | Locking::CheckInputs))
    else {
        return Ok(false);
    };
    let entry = |test: &Test| {
        let (draw, hashes) = (test.plan.draw(), test.hashes?);
        Some(Entry {
            name: test.plan.name.clone(),
            recipe: draw.map(|draw| draw.recipe.to_string()),
            spec: draw.and_then(|draw| spec_of(draw).cloned()),
            keep: draw.and_then(|draw| Some(draw.keep.as_ref()?.text.clone())),
            seed: test.seed.map(|seed| seed.to_string()),
            input: hashes.input.to_string(),
            answer: hashes.answer.to_string(),
        })
    };
    let new = Lock::new(helpers.problem, tests.iter().filter_map(entry).collect());
    if new == *old {
        return Ok(false);
    }
    if locking == Locking::Frozen {
        let (path, change) = (path.display(), new.change_from(old));
        let message = format!("{path} is out of date, and --locked forbids changing it: {change}");
        return Err(Error::package(message).hint("run without --locked, and commit the file"));
    }
    if let Some(archive) = &helpers.problem.archive {
        helpers.programs.warn(format!(
            "the tests.lock in {} is missing or out of date, and cannot be written there",
            archive.display()
        ));
        return Ok(false);
    }
    match new.write(path) {
        // A package on a read-only disk can still be used.
        Err(error) if locking == Locking::Follow => {
            helpers.host.progress.warn(&error.message);
            Ok(false)
        }
        written => written.map(|()| true),
    }
}
