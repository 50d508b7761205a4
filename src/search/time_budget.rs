//! How long the search may run one program: on light inputs, and again on heavy ones.

use std::time::Duration;

const TIME_PER_INPUT: Duration = Duration::from_millis(2);
const LEAST_TIME: Duration = Duration::from_secs(2);
/// However many programs wait, so that each is tried on some inputs.
const LEAST_SHARE: Duration = Duration::from_millis(200);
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
    /// Whether it is less than the usual.
    pub is_cut: bool,
}

impl TimeBudget {
    /// `share` is what there is for each unit of effort, if all the programs that wait are to have a turn.
    pub fn new(inputs: usize, is_mutant: bool, share: Duration) -> Self {
        let usual = (TIME_PER_INPUT * inputs as u32).max(LEAST_TIME);
        let each = (share / 2).clamp(LEAST_SHARE, usual);
        let (time, is_cut) = (each * Self::effort(is_mutant), each < usual);
        Self { time, quickest_run: SLOWEST_START, spent: [Duration::ZERO; 2], is_cut }
    }

    pub fn effort(is_mutant: bool) -> u32 {
        if is_mutant { 1 } else { REAL_EFFORT }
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
    fn programs_that_wait_shorten_each_turn() {
        let budget =
            |is_mutant, share| TimeBudget::new(1000, is_mutant, Duration::from_millis(share));
        assert_eq!(runs(&mut budget(true, 1000), false, 1), 500);
        assert_eq!(runs(&mut budget(false, 1000), false, 1), 4000);
        assert_eq!(runs(&mut budget(true, 0), false, 1), 200);
        assert!(budget(true, 1000).is_cut && !budget(true, 4000).is_cut);
    }

    #[test]
    fn a_slow_start_earns_more_time_and_slow_work_does_not() {
        assert_eq!(runs(&mut TimeBudget::new(60, true, Duration::MAX), false, 250), 30);
        assert_eq!(runs(&mut TimeBudget::new(60, true, Duration::MAX), true, 5000), 3);
        let mut quick = TimeBudget::new(60, true, Duration::MAX);
        assert_eq!(runs(&mut quick, false, 1), 2000);
        assert_eq!(runs(&mut quick, true, 250), 8);
    }
}
