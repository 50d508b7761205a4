//! Parallel loops whose results do not depend on the number of threads.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::error::Result;

/// Calls `work` on 0, 1, 2, … below `count` until `stop` holds for a result, and returns the
/// `Some` results in order. Every index before the first stop is worked, and none after it is returned.
pub fn scan<T: Send>(
    jobs: usize,
    count: usize,
    work: impl Fn(usize) -> Option<T> + Sync,
    stop: impl Fn(&T) -> bool + Sync,
) -> Vec<T> {
    let (next, stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
    let drain = || {
        let mut results = Vec::new();
        while !stopped.load(Ordering::Relaxed) {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= count {
                break;
            }
            if let Some(result) = work(index) {
                stopped.fetch_or(stop(&result), Ordering::Relaxed);
                results.push((index, result));
            }
        }
        results
    };
    let mut results = thread::scope(|scope| {
        // A thread that the host refuses only costs speed.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, drain).ok();
        let helpers: Vec<_> = (1..jobs.min(count)).filter_map(spawn).collect();
        let mut results = drain();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);
    if let Some(first) = results.iter().position(|(_, result)| stop(result)) {
        results.truncate(first + 1);
    }
    results.into_iter().map(|(_, result)| result).collect()
}

pub fn map<I: Sync, T: Send>(jobs: usize, items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
    scan(jobs, items.len(), |index| Some(work(&items[index])), |_| false)
}

/// Like `map`, but gives up with the error of the earliest item that has one.
pub fn try_map<I: Sync, T: Send>(
    jobs: usize,
    items: &[I],
    work: impl Fn(&I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    scan(jobs, items.len(), |index| Some(work(&items[index])), Result::is_err).into_iter().collect()
}

/// Like `try_map`, but an item for which `must_wait` holds in its turn is worked after the others.
pub fn try_map_putting_off<I: Sync, T: Send>(
    jobs: usize,
    items: &[I],
    must_wait: impl Fn(&I) -> bool + Sync,
    work: impl Fn(&I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let early = try_map(jobs, items, |item| (!must_wait(item)).then(|| work(item)).transpose())?;
    let waiting = items.iter().zip(&early).filter(|(_, result)| result.is_none());
    let waiting = Vec::from_iter(waiting.map(|(item, _)| item));
    let mut late = try_map(jobs, &waiting, |item| work(item))?.into_iter();
    Ok(early.into_iter().filter_map(|result| result.or_else(|| late.next())).collect())
}

/// Jobs that have finished their own work, and can help one that has not.
#[derive(Default)]
pub struct IdleJobs {
    count: AtomicUsize,
    helped: Mutex<Duration>,
}

impl IdleJobs {
    pub fn add_one(&self) {
        self.count.fetch_add(1, Ordering::Relaxed);
    }

    /// For when they get work of their own again.
    pub fn clear(&self) {
        self.count.store(0, Ordering::Relaxed);
    }

    /// Of all the jobs together.
    pub fn time_helped(&self) -> Duration {
        *self.helped.lock()
    }

    /// The result of the earliest item that has one. Jobs that become idle meanwhile share the items that are left.
    pub fn find_map<I: Sync, T: Send>(
        &self,
        mut items: &[I],
        work: impl Fn(&I) -> Option<T> + Sync,
    ) -> Option<T> {
        while let [first, rest @ ..] = items {
            if let helpers @ 1.. = self.count.swap(0, Ordering::Relaxed) {
                let started = Instant::now();
                let found = scan(1 + helpers, items.len(), |own| work(&items[own]), |_| true).pop();
                *self.helped.lock() += started.elapsed() * helpers.min(rest.len()) as u32;
                self.count.fetch_add(helpers, Ordering::Relaxed);
                return found;
            }
            if let Some(found) = work(first) {
                return Some(found);
            }
            items = rest;
        }
        None
    }
}

/// For a parser that recurses as deeply as its text of `size` bytes is nested. Untouched stack is free.
pub fn on_deep_stack<T: Send>(size: usize, parse: impl FnOnce() -> T + Send) -> Option<T> {
    let thread =
        thread::Builder::new().stack_size(size.saturating_mul(1024).saturating_add(16 << 20));
    thread::scope(|scope| thread.spawn_scoped(scope, parse).ok()?.join().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_earliest_stop_wins_even_when_a_later_one_finishes_first() {
        let later_done = AtomicBool::new(false);
        let work = |index| {
            while index == 3 && !later_done.load(Ordering::SeqCst) {
                thread::yield_now();
            }
            later_done.fetch_or(index == 5, Ordering::SeqCst);
            Some(index)
        };
        assert_eq!(scan(4, 100, work, |&index| index == 3 || index == 5), [0, 1, 2, 3]);
    }

    #[test]
    fn a_job_that_becomes_idle_shares_the_items_that_are_left() {
        let (idle, both) = (IdleJobs::default(), std::sync::Barrier::new(2));
        let work = |&item: &usize| {
            match item {
                0 => idle.add_one(),
                _ => drop(both.wait()),
            }
            (item > 0).then_some(item)
        };
        assert_eq!(idle.find_map(&[0, 1, 2, 3], work), Some(1));
        assert_eq!(idle.find_map(&[4, 5], work), Some(4));
        idle.clear();
        let (own, is_own) = (thread::current().id(), |id| id == thread::current().id());
        assert_eq!(idle.find_map(&[0; 99], |_| (!is_own(own)).then_some(())), None);
    }

    #[test]
    fn items_that_are_put_off_are_worked_last_and_keep_their_places() {
        let clock = AtomicUsize::new(0);
        let is_late_vowel = |item: &char| "aei".contains(*item) && clock.load(Ordering::SeqCst) > 0;
        let stamp = |item: &char| Ok((*item, clock.fetch_add(1, Ordering::SeqCst)));
        let stamps = try_map_putting_off(1, &['a', 'e', 'x', 'i', 'y'], is_late_vowel, stamp);
        assert_eq!(stamps.unwrap(), [('a', 0), ('e', 3), ('x', 1), ('i', 4), ('y', 2)]);
    }
}
