//! How much time an accepted solution has to have to spare on a test.

use std::time::Duration;

/// Of the time limit. A test that takes an accepted solution longer could fail it on another day.
pub const MOST_TIME: f64 = 0.7;
/// Times what a sample takes. A solution that is near the limit on a sample is no worse off for tests that take it as long.
const LIKE_A_SAMPLE: f64 = 1.2;
/// Beyond a share of the limit, a pass is repeated so many times: for any solution, and for one that has
/// failed an input. A JVM's times on one input can differ by half.
const CLOSE: [(f64, usize); 2] = [(0.62, 1), (0.5, 2)];

#[derive(Clone, Copy)]
pub struct Margin {
    pub limit: Duration,
    /// What the solution takes on a sample.
    pub start: Duration,
    pub has_failed: bool,
}

impl Margin {
    fn time(self, share: f64) -> Duration {
        self.start.mul_f64(LIKE_A_SAMPLE).clamp(self.limit.mul_f64(share), self.limit)
    }

    pub fn allows(self, time: Duration) -> bool {
        time <= self.time(MOST_TIME)
    }

    /// How many more runs it takes to trust a pass in this time.
    pub fn repeats(self, time: Duration) -> usize {
        let (share, repeats) = CLOSE[usize::from(self.has_failed)];
        if time > self.time(share) { repeats } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn margin(start: u64, has_failed: bool) -> Margin {
        Margin { limit: Duration::from_secs(1), start: Duration::from_millis(start), has_failed }
    }

    #[test]
    fn a_close_pass_is_repeated_and_sooner_once_the_solution_has_failed() {
        let repeats =
            |own: Margin| [400, 600, 650].map(|ms| own.repeats(Duration::from_millis(ms)));
        assert_eq!(repeats(margin(10, false)), [0, 0, 1]);
        assert_eq!(repeats(margin(10, true)), [0, 2, 2]);
        assert_eq!(repeats(margin(700, true)), [0, 0, 0]);
    }

    #[test]
    fn a_solution_may_take_as_long_as_on_a_sample_but_never_beyond_the_limit() {
        let allowed =
            |own: Margin| [690, 750, 950, 1010].map(|ms| own.allows(Duration::from_millis(ms)));
        assert_eq!(allowed(margin(10, false)), [true, false, false, false]);
        assert_eq!(allowed(margin(900, false)), [true, true, true, false]);
    }
}
