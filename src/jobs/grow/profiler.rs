//! Running a guide on an input, and keeping short inputs that take many steps from using up the search.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::guides::Guide;
use crate::host::{End, Run};
use crate::judge::Helpers;
use crate::search::corpus::Size;
use crate::search::mutation::{Choice, OUT_OF_STEPS, take_counts};
use crate::search::run_unjudged;
use crate::util::Result;

/// Of the time so far, for inputs that were meant to be cheap and are not.
const COSTLY_SHARE: f64 = 0.08;
const CHEAP_TIME: Duration = Duration::from_millis(10);

/// The original's run on one input.
pub struct Profile {
    pub answer: Vec<u8>,
    /// Empty if the run left no word of them.
    pub counts: Vec<u64>,
    pub time: Duration,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cost {
    /// The run is cut off early, once the costly ones have had their share of the time.
    Low,
    Any,
}

pub enum NoAnswer {
    TooCostly,
    Failed,
}

pub type Answered<T> = std::result::Result<T, NoAnswer>;

pub struct Profiler<'a> {
    helpers: &'a Helpers<'a>,
    started: Instant,
    on_costly: Mutex<Duration>,
    /// For each guide, its fewest steps and its shortest time. It may fill a table before it reads anything.
    cheapest: Vec<Mutex<Option<(u64, Duration)>>>,
    guides: &'a [Guide],
}

impl<'a> Profiler<'a> {
    pub fn new(helpers: &'a Helpers<'a>, guides: &'a [Guide]) -> Self {
        let cheapest = guides.iter().map(|_| Mutex::default()).collect();
        Self { helpers, started: Instant::now(), on_costly: Mutex::default(), cheapest, guides }
    }

    /// Of all the jobs, since the search began.
    pub fn time_so_far(&self) -> Duration {
        self.started.elapsed() * self.helpers.host.jobs as u32
    }

    pub fn run(
        &self,
        guide: usize,
        input: &[u8],
        (time, cost): (Duration, Cost),
    ) -> Result<Answered<Profile>> {
        let cheap = self.cheapest[guide].lock().map(|(steps, time)| {
            (steps.saturating_mul(2).saturating_add(Size::MOST_MEDIUM_STEPS), 3 * time + CHEAP_TIME)
        });
        let cheap = cheap.filter(|_| cost == Cost::Low);
        let cut =
            cheap.filter(|_| *self.on_costly.lock() > self.time_so_far().mul_f64(COSTLY_SHARE));
        let program = self.guides[guide].switched.program(Choice::Counting, cut.map(|own| own.0));
        let Run { end, stdout: mut answer, wall, .. } =
            run_unjudged(self.helpers, &program, input, cut.map_or(time, |own| own.1))?;
        let counts = take_counts(&mut answer).unwrap_or_default();
        let steps = counts.iter().copied().fold(0, u64::saturating_add);
        if cheap.is_some_and(|(most_steps, most_time)| steps > most_steps || wall > most_time) {
            *self.on_costly.lock() += wall;
        }
        Ok(match end {
            End::Exited(0) => {
                let mut cheapest = self.cheapest[guide].lock();
                let (fewest, shortest) = cheapest.unwrap_or((steps, wall));
                *cheapest = Some((fewest.min(steps), shortest.min(wall)));
                Ok(Profile { answer, counts, time: wall })
            }
            End::Exited(OUT_OF_STEPS) | End::Exceeded(_) if cut.is_some() => {
                Err(NoAnswer::TooCostly)
            }
            _ => Err(NoAnswer::Failed),
        })
    }
}
