//! The inputs of a pool as one program gets them: each different one once, within a time budget.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::Mutex;

use super::pool::Pool;
use super::run::{Attempt, Draw, Source};
use super::time_budget::TimeBudget;
use crate::util::{Digest, Result};

pub struct PoolInputs<'a> {
    pool: &'a Pool<'a>,
    should_stop: &'a (dyn Fn() -> bool + Sync),
    /// With whether the last input was heavy.
    budget: Mutex<(TimeBudget, bool)>,
    tried: Mutex<HashSet<Digest>>,
    /// Whether more time would have made more inputs.
    pub was_short: AtomicBool,
}

impl<'a> PoolInputs<'a> {
    pub fn new(
        pool: &'a Pool<'a>,
        budget: TimeBudget,
        should_stop: &'a (dyn Fn() -> bool + Sync),
    ) -> Self {
        let (tried, was_short) = Default::default();
        Self { pool, should_stop, budget: Mutex::new((budget, false)), tried, was_short }
    }
}

impl Source for PoolInputs<'_> {
    fn draw(&self, number: usize) -> Result<Draw<'_>> {
        let (budget, is_heavy) = &mut *self.budget.lock();
        if (self.should_stop)() || !budget.has_time(false) && !budget.has_time(true) {
            return Ok(Draw::End);
        }
        let drawn = self.pool.draw(number, budget.has_time(true))?;
        self.was_short.fetch_or(drawn.is_none(), Relaxed);
        *is_heavy = matches!(drawn, Some(Draw::Heavy(_)));
        let is_wanted = |draw: &Draw<'_>| {
            let (Draw::Ready(candidate) | Draw::Heavy(candidate)) = draw else { return false };
            budget.has_time(*is_heavy) && self.tried.lock().insert(Digest::of(&candidate.input))
        };
        Ok(drawn.filter(is_wanted).unwrap_or(Draw::Nothing))
    }

    fn observe(&self, _: usize, _: &Attempt, took: Duration) -> Result<()> {
        let (budget, is_heavy) = &mut *self.budget.lock();
        budget.spend(*is_heavy, took);
        Ok(())
    }
}
