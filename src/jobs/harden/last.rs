//! The last result of `harden` on a package, which the cache keeps for its report.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use super::result::{Hardening, Hole};
use super::suspect::Suspect;
use crate::host::CacheKey;
use crate::judge::Helpers;
use crate::problem::{Hashes, Problem, TestSet};
use crate::util::{Digest, Result, files, text};

const INPUT_LINES: usize = 12;

#[derive(Serialize, Deserialize)]
pub struct LastHardening {
    pub seed: u64,
    pub finished: bool,
    pub mutants: Counts,
    pub holes: Vec<PastHole>,
    pub disputes: Vec<PastHole>,
    /// Whether the tests, the validators and the solutions are still the same.
    pub is_current: bool,
    state: Digest,
}

#[derive(Serialize, Deserialize)]
pub struct Counts {
    pub killed: usize,
    pub holes: usize,
    pub unresolved: usize,
    pub untried: usize,
}

#[derive(Serialize, Deserialize)]
pub struct PastHole {
    pub mutation: String,
    pub diff: Option<String>,
    pub input: String,
    pub message: String,
}

/// By the package's real path.
#[derive(Serialize)]
struct LastOn(OsString);

impl CacheKey for LastOn {
    type Value = LastHardening;
}

impl LastHardening {
    pub fn remember(helpers: &Helpers<'_>, set: &TestSet, hardening: &Hardening) -> Option<()> {
        let hole = |Hole { suspect, proof, .. }: &Hole| PastHole {
            mutation: suspect.describe(&hardening.root),
            diff: suspect.unified_diff(),
            input: text::head(&proof.candidate.input, INPUT_LINES),
            message: proof.outcome.reason.clone(),
        };
        let [killed, holes, unresolved, untried, _] = hardening.counts(Suspect::is_mutant);
        let last = Self {
            seed: hardening.seed,
            finished: hardening.is_finished(),
            mutants: Counts { killed, holes, unresolved, untried },
            holes: hardening.holes.iter().map(hole).collect(),
            disputes: hardening.disputes.iter().map(hole).collect(),
            is_current: true,
            state: state(helpers, set).ok()?,
        };
        key(helpers.problem).map(|key| helpers.host.cache.put(&key, &last))
    }

    pub fn recall(helpers: &Helpers<'_>, set: &TestSet) -> Option<Self> {
        let last = helpers.host.cache.get(&key(helpers.problem)?)?;
        Some(Self { is_current: state(helpers, set).is_ok_and(|now| now == last.state), ..last })
    }
}

fn key(problem: &Problem) -> Option<LastOn> {
    Some(LastOn(files::or_here(problem.root.as_deref()?).canonicalize().ok()?.into()))
}

/// It holds no path, since the package can be named from anywhere.
fn state(
    Helpers { problem, programs, validators, .. }: &Helpers<'_>,
    set: &TestSet,
) -> Result<Digest> {
    let hashes = |test| set.case(test).map(|case| Hashes::of(&case.input, &case.answer));
    let tests = set.tests.iter().map(hashes).collect::<Result<Vec<_>>>()?;
    let solutions = problem.all_solutions().into_iter();
    let solutions =
        solutions.filter_map(|solution| programs.read_submission(&solution.source).ok());
    let sources = Vec::from_iter(solutions.chain(programs.read_rules_programs()?.into_values()));
    Ok(Digest::of_value(&(problem.rules.limits, validators.digest()?, tests, sources)))
}
