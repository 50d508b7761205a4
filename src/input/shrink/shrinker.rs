//! Trying candidates, and the order of the passes that make them.

use parking_lot::Mutex;
use std::collections::HashSet;

use crate::input::layout::{Layout, LayoutParser};
use crate::util::{Digest, parallel};

pub trait Predicate: Sync {
    /// Whether the input is valid and fails in the same way.
    fn still_fails(&self, input: &[u8]) -> bool;
    fn should_stop(&self) -> bool;
    fn improved(&self, input: &[u8]);
}

/// Into how many parts a pass cuts things at first. It grows fourfold whenever nothing works.
pub const FIRST_EFFORT: usize = 4;

/// Making a candidate takes several times its size in memory, so above this size only one is made at once.
const ONE_AT_A_TIME: usize = 4 << 20;

pub struct Shrinker<'a> {
    pub best: Vec<u8>,
    pub predicate: &'a dyn Predicate,
    pub jobs: usize,
    /// Without a validator, nothing would say that an empty list is not allowed.
    pub may_empty: bool,
    pub tried: Mutex<HashSet<Digest>>,
}

impl<'a> Shrinker<'a> {
    pub fn new(
        input: Vec<u8>,
        predicate: &'a dyn Predicate,
        jobs: usize,
        is_validated: bool,
    ) -> Self {
        let tried = Mutex::new(HashSet::from([Digest::of(&input)]));
        Self { best: input, predicate, jobs, may_empty: is_validated, tried }
    }

    /// Takes the first of the candidates `from..count` that still fails, and returns its number.
    pub fn take_first(
        &mut self,
        from: usize,
        count: usize,
        make: impl Fn(usize) -> Option<Vec<u8>> + Sync,
    ) -> Option<usize> {
        let tried = || self.tried.lock();
        let attempt = |offset: usize| {
            if self.predicate.should_stop() {
                return Some(None);
            }
            let candidate =
                make(from + offset).filter(|candidate| candidate.len() <= self.best.len())?;
            let hash = Digest::of(&candidate);
            if tried().contains(&hash) {
                return None;
            }
            if self.predicate.still_fails(&candidate) {
                return Some(Some((from + offset, candidate)));
            }
            tried().insert(hash);
            None
        };
        let jobs = if self.best.len() > ONE_AT_A_TIME { 1 } else { self.jobs };
        let (number, better) =
            parallel::scan(jobs, count.saturating_sub(from), attempt, |_| true).pop()??;
        tried().insert(Digest::of(&better));
        self.predicate.improved(&better);
        self.best = better;
        Some(number)
    }

    /// Goes from coarse edits to fine ones, until none works or the predicate says to stop.
    pub fn reduce(&mut self, parsers: &[LayoutParser<'_>]) {
        let mut effort = FIRST_EFFORT;
        while !self.predicate.should_stop() {
            let is_exhaustive = effort >= self.best.len().max(64);
            // Values wait until removal stalls, since few of them survive it.
            let has_improved = parsers.iter().any(|parser| self.remove_items(parser, effort))
                || effort > FIRST_EFFORT
                    && parsers
                        .iter()
                        .take(2)
                        .any(|parser| self.simplify_values(parser, effort / 4));
            match (has_improved, is_exhaustive) {
                (true, _) => effort = effort.min(4 * FIRST_EFFORT),
                (false, false) => effort *= 4,
                (false, true) => return,
            }
        }
    }

    /// Applies a pass's candidates for one target until none works. After a success it goes on from
    /// the same place in the new list.
    pub fn exhaust<C: Sync>(
        &mut self,
        parser: &LayoutParser<'_>,
        layout: &mut Layout,
        candidates: impl Fn(&Layout) -> Vec<C>,
        apply: impl Fn(&Layout, &C) -> Vec<u8> + Sync,
    ) -> bool {
        let (mut from, mut has_improved) = (0, false);
        loop {
            let (list, current) = (candidates(layout), &*layout);
            let Some(number) =
                self.take_first(from, list.len(), |number| Some(apply(current, &list[number])))
            else {
                return has_improved;
            };
            (from, has_improved) = (number, true);
            self.parse_again(parser, layout);
        }
    }

    pub fn parse_again(&self, parser: &LayoutParser<'_>, layout: &mut Layout) {
        // The old one goes first, so that the two are never in memory together.
        *layout = Layout::default();
        *layout = parser(&self.best).unwrap_or_default();
    }
}

/// `0..size` cut into 1, 2, 4, … up to `most` parts.
pub fn chunks(size: usize, most: usize) -> Vec<std::ops::Range<usize>> {
    let parts = std::iter::successors(Some(1_usize), |parts| parts.checked_mul(2))
        .take_while(|&parts| parts <= most);
    let mut lengths: Vec<usize> = parts.map(|parts| size.div_ceil(parts).max(1)).collect();
    lengths.dedup();
    let cut = |length: usize| {
        (0..size).step_by(length).map(move |start| start..size.min(start.saturating_add(length)))
    };
    lengths.into_iter().flat_map(cut).collect()
}
