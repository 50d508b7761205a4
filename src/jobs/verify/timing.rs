//! How well the time limit separates the solutions that should pass from those that should not.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::expectation::Checked;
use crate::util::Error;

/// The limit should be this many times the slowest accepted run, and a run that is meant to be too
/// slow this many times the limit.
const ACCEPTED_MARGIN: f64 = 2.0;
const TOO_SLOW_MARGIN: f64 = 1.5;

#[derive(Debug, Serialize, Deserialize)]
pub struct Timing {
    pub limit: Duration,
    pub slowest_accepted: (Duration, PathBuf),
    /// Runs are stopped at twice the limit.
    pub fastest_too_slow: Option<(Duration, PathBuf)>,
}

impl Timing {
    pub fn of(solutions: &[Checked], limit: Duration) -> Option<Self> {
        let longest = |Checked { judgement, solution, .. }: &Checked| {
            let times = judgement.tests.iter().map(|result| result.cpu).chain(judgement.overtime);
            Some((times.max()?, solution.source.clone()))
        };
        let accepted = solutions.iter().filter(|checked| checked.solution.is_model());
        // One that only sleeps says nothing about the limit.
        let is_too_slow = |checked: &&Checked| {
            checked.as_expected == Some(true)
                && checked.judgement.tests.iter().any(|result| result.cpu > limit)
        };
        let fastest_too_slow = solutions.iter().filter(is_too_slow).filter_map(longest).min();
        Some(Self {
            limit,
            slowest_accepted: accepted.filter_map(longest).max()?,
            fastest_too_slow,
        })
    }

    /// In half seconds if one leaves both margins, or else in tenths. `None` if no limit is known to.
    pub fn suggested_limit(&self) -> Option<Duration> {
        let least = self.slowest_accepted.0.mul_f64(ACCEPTED_MARGIN);
        let rounded = |step: Duration| step * (least.div_duration_f64(step).ceil() as u32).max(1);
        let separates = |limit: &Duration| {
            self.fastest_too_slow
                .as_ref()
                .is_none_or(|(time, _)| limit.mul_f64(TOO_SLOW_MARGIN) <= *time)
        };
        [500, 100].map(Duration::from_millis).map(rounded).into_iter().find(separates)
    }

    /// What to say of the limit, in a few words.
    pub fn advice(&self) -> String {
        let was_stopped =
            self.fastest_too_slow.as_ref().is_some_and(|(time, _)| *time >= 2 * self.limit);
        match self.suggested_limit() {
            Some(limit) => format!("{} s would do", limit.as_secs_f64()),
            None if was_stopped => {
                "no limit is known to separate them well; --time-limit tries a higher one"
                    .to_owned()
            }
            None => "no limit separates them well".to_owned(),
        }
    }

    pub fn warnings(&self) -> impl Iterator<Item = Error> {
        let (slowest, source) = &self.slowest_accepted;
        let tight = (slowest.mul_f64(ACCEPTED_MARGIN) > self.limit).then(|| {
            let help = match self.suggested_limit() {
Some(limit) => format!("a limit of {} s would leave it room on a slower machine", limit.as_secs_f64()),
None => "a higher limit could let a slow solution pass; make this one faster, or add a test that takes the slow ones longer".to_owned(),
};
Error::package(format!("{} takes more than half the time limit", source.display())).help(help)
        });
        let margin = self.limit.mul_f64(TOO_SLOW_MARGIN);
        let close = self.fastest_too_slow.iter().filter(move |(time, _)| *time < margin).map(
            |(_, source)| {
                Error::package(format!("{} is only just too slow", source.display()))
                    .hint("add a test that takes it longer, or a faster machine will pass it")
            },
        );
        tight.into_iter().chain(close)
    }
}
