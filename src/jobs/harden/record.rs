//! What the cache remembers of one program, so that a run goes on where the last one stopped.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::checkers::convention::Score;
use crate::host::{Cache, CacheKey};
use crate::search::Candidate;
use crate::util::Digest;

/// Tests are known by their contents, so that adding one leaves the rest of this true.
pub type TestId = u64;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Expected {
    Accepted,
    Wrong,
    TooSlow,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct RecordKey {
    pub expected: Expected,
    pub rules: Digest,
    pub program: Digest,
}

impl CacheKey for RecordKey {
    type Value = Record;
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    key: RecordKey,
    pub is_dropped: bool,
    /// Whether its passes are those of a program of its own.
    pub runs_alone: bool,
    pub killer: Option<TestId>,
    pub passed: Passes,
    pub searched: Option<Searched>,
}

pub type Passes = HashMap<TestId, PassedTest>;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct PassedTest {
    pub cpu: Duration,
    pub score: Option<Score>,
}

#[derive(Serialize, Deserialize)]
pub struct Searched {
    /// Covers the inputs, and the accepted solutions, which decide which of those can be a proof.
    pub setting: Digest,
    /// The time that the run had, if more would have made more inputs.
    pub was_short_of: Option<Duration>,
    /// An input that it failed. It is proved again on every run.
    pub witness: Option<Arc<Candidate>>,
}

impl Record {
    pub fn load(cache: &Cache, key: RecordKey) -> Self {
        let (is_dropped, runs_alone, killer, passed, searched) = Default::default();
        cache.get(&key).unwrap_or(Self { key, is_dropped, runs_alone, killer, passed, searched })
    }

    pub fn save(&self, cache: &Cache) {
        cache.put(&self.key, self);
    }

    pub fn is_of_a_slow_solution(&self) -> bool {
        matches!(self.key.expected, Expected::TooSlow)
    }

    pub fn longest_test(&self) -> Duration {
        self.passed.values().map(|pass| pass.cpu).max().unwrap_or_default()
    }

    pub fn dropped(self) -> Self {
        Self { is_dropped: true, ..self }
    }
}
