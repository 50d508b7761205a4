//! How long a validator gets where its result is only a guess. One that loops on an odd input does so on hundreds.

use std::time::Duration;

use crate::host::{End, Run};

/// In bytes. A longer input may need the usual time.
pub const SMALL_INPUT: usize = 20_000;
const TIMES_THE_LONGEST: u32 = 4;
const LEAST_TIME: Duration = Duration::from_millis(30);

#[derive(Default)]
pub struct GuessTime {
    /// Of the runs that ended by themselves.
    longest: Option<Duration>,
}

impl GuessTime {
    /// The time for later runs, if this one changes it.
    pub fn after(&mut self, run: &Run) -> Option<Duration> {
        if let End::Exceeded(_) | End::Stopped = run.end {
            return Some((self.longest? * TIMES_THE_LONGEST).max(LEAST_TIME));
        }
        self.longest = self.longest.max(Some(run.cpu));
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::Limit;

    #[test]
    fn the_time_is_cut_after_a_timeout_and_only_if_some_run_has_ended() {
        let (mut time, late) = (GuessTime::default(), End::Exceeded(Limit::Cpu));
        let runs =
            [(late, 1000), (End::Exited(42), 2), (late, 1000), (End::Exited(1), 25), (late, 30)];
        let after = runs.map(|(end, ms)| {
            let run = Run { end, cpu: Duration::from_millis(ms), ..Run::default() };
            time.after(&run).map(|own| own.as_millis())
        });
        assert_eq!(after, [None, None, Some(30), None, Some(100)]);
    }
}
