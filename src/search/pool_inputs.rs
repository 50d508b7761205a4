//! The inputs of a pool as one program gets them: each different one once, within a time budget.

use std::collections::{HashSet, VecDeque};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::input_sources::Length;
use super::pool::Pool;
use super::run::{Attempt, Draw, Source};
use super::time_budget::TimeBudget;
use crate::util::{Digest, Result};

/// The inputs of one length wait while they have had this much more time than those of another.
const MOST_LEAD: Duration = Duration::from_millis(500);

/// The draws of one length.
#[derive(Default)]
struct Queue {
    numbers: VecDeque<usize>,
    spent: Duration,
}

struct State {
    budget: TimeBudget,
    queues: [Queue; 3],
    /// Of the last input: its queue, and when it was asked for.
    last: Option<(usize, Instant)>,
    was_heavy: bool,
    tried: HashSet<Digest>,
}

/// For one job at a time.
pub struct PoolInputs<'a> {
    pool: &'a Pool<'a>,
    should_stop: &'a (dyn Fn() -> bool + Sync),
    state: Mutex<State>,
    /// Whether more time would have made more inputs.
    pub was_short: AtomicBool,
}

impl<'a> PoolInputs<'a> {
    /// `longest_test` is what the program took, and so what a large input is likely to.
    pub fn new(
        pool: &'a Pool<'a>,
        budget: TimeBudget,
        longest_test: Duration,
        should_stop: &'a (dyn Fn() -> bool + Sync),
    ) -> Self {
        let (queues, last, was_heavy, tried, was_short) = Default::default();
        let mut state = State { budget, queues, last, was_heavy, tried };
        state.queues[Length::Large as usize].spent = longest_test;
        for number in 0..pool.size() {
            state.queues[pool.sources.length_of(number) as usize].numbers.push_back(number);
        }
        Self { pool, should_stop, state: Mutex::new(state), was_short }
    }
}

/// The pool's order, except that a few slow inputs do not hold up hundreds of quick ones.
fn next_queue(queues: &[Queue]) -> Option<usize> {
    let open = || (0..queues.len()).filter(|&own| !queues[own].numbers.is_empty());
    let most = open().map(|own| queues[own].spent).min()? + MOST_LEAD;
    open().filter(|&own| queues[own].spent <= most).min_by_key(|&own| queues[own].numbers[0])
}

impl Source for PoolInputs<'_> {
    fn draw(&self, _: usize) -> Result<Draw<'_>> {
        let State { budget, queues, last, was_heavy, tried } = &mut *self.state.lock();
        if let Some((queue, started)) = last.take() {
            queues[queue].spent += started.elapsed();
        }
        let is_over = (self.should_stop)() || !budget.has_time(false) && !budget.has_time(true);
        let next = next_queue(queues).and_then(|own| Some((own, queues[own].numbers.pop_front()?)));
        let Some((queue, number)) = next.filter(|_| !is_over) else { return Ok(Draw::End) };
        *last = Some((queue, Instant::now()));
        let drawn = self.pool.draw(number, budget.has_time(true))?;
        self.was_short.fetch_or(drawn.is_none(), Relaxed);
        *was_heavy = matches!(drawn, Some(Draw::Heavy(_)));
        let is_wanted = |draw: &Draw<'_>| {
            let (Draw::Ready(candidate) | Draw::Heavy(candidate)) = draw else { return false };
            budget.has_time(*was_heavy) && tried.insert(Digest::of(&candidate.input))
        };
        Ok(drawn.filter(is_wanted).unwrap_or(Draw::Nothing))
    }

    fn observe(&self, _: usize, _: &Attempt, took: Duration) -> Result<()> {
        let State { budget, was_heavy, .. } = &mut *self.state.lock();
        budget.spend(*was_heavy, took);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_inputs_wait_until_the_quick_ones_have_had_as_much_time() {
        let queue = |numbers: &[usize], seconds| Queue {
            numbers: numbers.iter().copied().collect(),
            spent: Duration::from_secs(seconds),
        };
        assert_eq!(next_queue(&[queue(&[6], 0), queue(&[5], 0)]), Some(1));
        assert_eq!(next_queue(&[queue(&[60], 1), queue(&[11], 9)]), Some(0));
        assert_eq!(next_queue(&[queue(&[], 1), queue(&[11], 9)]), Some(1));
        assert_eq!(next_queue(&[queue(&[], 1)]), None);
    }
}
