//! What the cache remembers of one program, so that a run goes on where the last one stopped.

use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::checkers::convention::Score;
use crate::host::Cache;
use crate::util::Digest;

/// Tests are known by their contents, so that adding one leaves the rest of this true.
pub type TestId = u64;

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    key: [u8; 32],
    pub is_dropped: bool,
    pub killer: Option<TestId>,
    pub passed: HashMap<TestId, Pass>,
    pub hunt: Option<Hunted>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Pass {
    pub cpu: Duration,
    pub score: Option<Score>,
}

#[derive(Serialize, Deserialize)]
pub struct Hunted {
    pub setting: [u8; 32],
    /// The time that the run had, if more would have made more inputs.
    pub was_short_of: Option<Duration>,
    /// An input that it failed, and where that came from. It is proved again on every run.
    pub witness: Option<(Vec<u8>, String)>,
    pub is_shrunk: bool,
}

impl Record {
    pub fn load(cache: &Cache, key: Digest) -> Self {
        let stored = cache.get(key).and_then(|bytes| postcard::from_bytes(&bytes).ok());
        stored.unwrap_or(Self { key: key.0, ..Self::default() })
    }

    pub fn save(&self, cache: &Cache) {
        cache.put(Digest(self.key), &postcard::to_stdvec(self).unwrap_or_default());
    }

    pub fn dropped(self) -> Self {
        Self { is_dropped: true, ..self }
    }
}
