//! How long the search may run one program: on light inputs, and again on heavy ones.

use std::time::Duration;

const TIME_PER_INPUT: Duration = Duration::from_millis(2);
const LEAST_TIME: Duration = Duration::from_secs(2);
/// A real program is worth this many mutants.
const REAL_EFFORT: u32 = 8;
/// A program that is slow to start, as on the JVM, still gets time for this many of its quickest runs.
const LEAST_RUNS: u32 = 30;
/// A run that takes longer is at work, not starting.
const SLOWEST_START: Duration = Duration::from_millis(500);

pub struct TimeBudget {
    time: Duration,
    quickest_run: Duration,
    spent: [Duration; 2],
}

impl TimeBudget {
    pub fn new(inputs: usize, is_mutant: bool) -> Self {
        let effort = if is_mutant { 1 } else { REAL_EFFORT };
        let time = (TIME_PER_INPUT * inputs as u32).max(LEAST_TIME) * effort;
        Self { time, quickest_run: SLOWEST_START, spent: [Duration::ZERO; 2] }
    }

    pub fn has_time(&self, is_heavy: bool) -> bool {
        self.spent[usize::from(is_heavy)] < self.time.max(self.quickest_run * LEAST_RUNS)
    }

    pub fn spend(&mut self, is_heavy: bool, run: Duration) {
        self.spent[usize::from(is_heavy)] += run;
        self.quickest_run = self.quickest_run.min(run);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(time_budget: &mut TimeBudget, is_heavy: bool, milliseconds: u64) -> usize {
        let mut count = 0;
        while time_budget.has_time(is_heavy) {
            time_budget.spend(is_heavy, Duration::from_millis(milliseconds));
            count += 1;
        }
        count
    }

    #[test]
    fn a_slow_start_earns_more_time_and_slow_work_does_not() {
        assert_eq!(runs(&mut TimeBudget::new(60, true), false, 250), 30);
        assert_eq!(runs(&mut TimeBudget::new(60, true), true, 5000), 3);
        let mut quick = TimeBudget::new(60, true);
        assert_eq!(runs(&mut quick, false, 1), 2000);
        assert_eq!(runs(&mut quick, true, 250), 8);
    }
}
