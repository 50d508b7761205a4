//! The last result of `harden` on a package, which the cache keeps for its report.

use serde::{Deserialize, Serialize};

use crate::judge::{Jury, TestSet};
use crate::util::{Digest, Key, files, text};

const INPUT_LINES: usize = 12;

/// The fields are those of `harden --json`.
#[derive(Serialize, Deserialize)]
pub struct LastHardening {
    pub seed: String,
    pub finished: bool,
    pub mutants: Counts,
    pub holes: Vec<Hole>,
    pub disputes: Vec<Hole>,
    /// Whether the tests, the validators and the solutions are still the same.
    #[serde(skip)]
    pub is_current: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Counts {
    pub killed: usize,
    pub holes: usize,
    pub unresolved: usize,
    pub untried: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Hole {
    pub mutation: String,
    pub diff: Option<String>,
    pub input: String,
    pub message: String,
}

impl LastHardening {
    pub fn remember(jury: &Jury<'_>, set: &TestSet, document: &serde_json::Value) -> Option<()> {
        let mut last = Self::deserialize(document).ok()?;
        for hole in last.holes.iter_mut().chain(&mut last.disputes) {
            hole.input = text::head(hole.input.as_bytes(), INPUT_LINES);
        }
        jury.host.cache.put(key(jury)?, &serde_json::to_vec(&(state(jury, set)?, last)).ok()?);
        Some(())
    }

    pub fn recall(jury: &Jury<'_>, set: &TestSet) -> Option<Self> {
        let (then, last): (Digest, Self) =
            serde_json::from_slice(&jury.host.cache.get(key(jury)?)?).ok()?;
        Some(Self { is_current: state(jury, set) == Some(then), ..last })
    }
}

fn key(jury: &Jury<'_>) -> Option<Digest> {
    let root = files::or_here(jury.problem.root.as_deref()?).canonicalize().ok()?;
    Some(Key::new("last hardening").part(root.as_os_str().as_encoded_bytes()).finish())
}

/// It holds no path, since the package can be named from anywhere.
fn state(jury: &Jury<'_>, set: &TestSet) -> Option<Digest> {
    let mut key = Key::new("hardened").part(format!("{:?}", jury.problem.limits));
    key = key.part(jury.validators_identity().ok()?.0);
    for test in &set.tests {
        key = key.part(&*set.input(test).ok()?).part(&*set.answer(test).ok()?);
    }
    let solutions = jury.problem.all_solutions();
    let solutions = solutions.iter().filter_map(|solution| jury.read(&solution.source).ok());
    let programs = Vec::from_iter(solutions.chain(jury.read_helpers().ok()?.into_values()));
    Some(key.part(postcard::to_stdvec(&programs).ok()?).finish())
}
