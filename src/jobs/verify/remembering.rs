//! What `verify` need not do again, since nothing that it depends on has changed.
//!
//! Only what was as expected is kept, so that a bad moment of the host does not stick.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::result::Verification;
use crate::host::{Cache, CacheKey};
use crate::judge::{Depth, Judge, Judgement, Locking, Reproducer};
use crate::problem::PlannedTest;
use crate::util::{Digest, Result, parallel};

#[derive(Serialize)]
pub struct WholeVerification {
    pub package: Digest,
    pub path: PathBuf,
    pub locking: Locking,
    /// It holds the options.
    pub reproducer: Reproducer,
    pub runs_every_test: bool,
}

impl CacheKey for WholeVerification {
    type Value = Verification;
}

impl WholeVerification {
    /// Drops the evidence of the expected failures, which only the HTML report shows.
    pub fn update(&self, cache: &Cache, verification: &mut Verification, is_unchanged: bool) {
        // A toolchain that does not work may be mended without any change that shows.
        let is_whole = verification.solutions.iter().all(|checked| checked.as_expected.is_some());
        if !(is_unchanged && is_whole && verification.ok()) {
            return cache.remove(self);
        }
        let swap = |verification: &mut Verification, flags: Vec<bool>| {
            let pairs = verification.solutions.iter_mut().zip(flags);
            Vec::from_iter(
                pairs.map(|(checked, flag)| std::mem::replace(&mut checked.is_cached, flag)),
            )
        };
        let results = verification.solutions.iter_mut().flat_map(|own| &mut own.judgement.tests);
        results.for_each(|result| result.evidence = None);
        // To the command that finds this entry, every solution is cached.
        let were_cached = swap(verification, vec![true; verification.solutions.len()]);
        cache.put(self, verification);
        swap(verification, were_cached);
    }
}

/// What a pitfall printed on the tests that the package quotes.
pub type Prints = BTreeMap<String, Vec<u8>>;

#[derive(Serialize)]
pub struct OneSolution<'a> {
    /// From `setting`.
    pub setting: Digest,
    pub program: Digest,
    pub source: &'a Path,
    pub only: &'a [String],
    pub depth: Depth<'a>,
}

impl CacheKey for OneSolution<'_> {
    type Value = (Judgement, Prints);
}

/// Covers the rules, the tests with their names and origins, and the commands that failures show.
pub fn setting(Judge { evaluator, set, reproducer, .. }: &Judge<'_>) -> Result<Digest> {
    let tests = parallel::try_map(evaluator.programs.host.jobs, &set.tests, |test| {
        let PlannedTest { name, entry, group, also_in, points, .. } = &test.plan;
        Ok(Digest::of_value(&(
            set.digest(test)?,
            name,
            entry,
            group,
            also_in,
            points,
            test.origin(),
        )))
    })?;
    Ok(Digest::of_value(&(evaluator.programs.rules_digest()?, tests, reproducer)))
}
