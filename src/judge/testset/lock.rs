//! `tests.lock`: the seed that each generated test settled on, and the hashes of every test.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::problem::{Draw, Generator, Problem};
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
        self.by_name = self
            .tests
            .iter()
            .enumerate()
            .map(|(index, entry)| (entry.name.clone(), index))
            .collect();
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
        let damaged = |error: Error| {
            error.in_package().hint(
                "restore the file from version control, or delete it to draw the tests afresh",
            )
        };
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
