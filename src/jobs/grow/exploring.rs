//! The search: the package's tests, what the last run kept, the basic large inputs, and then draws until
//! the rest of the time is needed for the accepted solutions.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::agreement::{Agreement, Checked};
use super::drawing::Drawer;
use super::observer::{NewInput, Observer, Seen};
use crate::generators::iteration_seed;
use crate::generators::series::Window;
use crate::input::spec::{Plan, Scale, WHOLE_SHARE};
use crate::problem::TestSet;
use crate::search::corpus::Feature;
use crate::search::{Candidate, PlannedInput, specs_to_plan_for};
use crate::util::{Result, parallel};

/// Of the time: the least and the most that is kept for checking the chosen tests.
const CHECKING_SHARES: (f64, f64) = (0.1, 0.58);
/// Of the chosen tests.
pub const LARGE_SHARE: f64 = 0.4;
/// Of the time, for the package's own tests.
const OWN_TESTS_SHARE: f64 = 0.4;
/// After this many draws in a row gave nothing that was not known, there is nothing more.
const MOST_REPEATS: usize = 5000;
/// With fewer valid inputs there is little to check, so the search takes most of the time.
const FEW_INPUTS: usize = 20;
const LEAST_LARGE_DRAW: Duration = Duration::from_millis(3);
const BASIC_WINDOWS: [Window; 3] = [Window::Whole, Window::Greatest(0), Window::Least(0)];

pub struct Explorer<'a> {
    observer: &'a Observer<'a>,
    drawer: &'a Drawer<'a>,
    agreement: &'a Agreement<'a>,
    /// It goes on from the last run.
    pub draws: AtomicU64,
    repeats: AtomicUsize,
    /// On small inputs and on large ones.
    spent: Mutex<[Duration; 2]>,
    /// A large input that has been checked, by its place in the corpus, and what that took.
    pub checked: Mutex<Option<(usize, Candidate, Duration)>>,
}

impl<'a> Explorer<'a> {
    pub fn new(
        observer: &'a Observer<'a>,
        drawer: &'a Drawer<'a>,
        agreement: &'a Agreement<'a>,
        draws: u64,
    ) -> Self {
        let (repeats, spent, checked) = Default::default();
        Self { observer, drawer, agreement, draws: AtomicU64::new(draws), repeats, spent, checked }
    }

    /// `kept` are inputs from the last run.
    pub fn run(&self, set: &TestSet, kept: &[(Vec<u8>, String)]) -> Result<()> {
        let (observer, context) = (self.observer, self.observer.context);
        let jobs = context.helpers.host.jobs;
        context.helpers.host.progress.stage("inputs tried; Ctrl-C keeps what was found", None);
        parallel::try_map(jobs, &set.tests, |test| {
            let origin = format!("test `{}`", test.plan.name);
            let new = || {
                Ok(NewInput {
                    is_test: true,
                    ..NewInput::new(set.input(test)?.into_owned(), origin)
                })
            };
            (!context.is_past(OWN_TESTS_SHARE)).then(|| observer.observe(new()?)).transpose()
        })?;
        parallel::try_map(jobs, kept, |(input, origin)| {
            let new = || NewInput::new(input.clone(), origin.clone());
            (!context.is_past(OWN_TESTS_SHARE)).then(|| observer.observe(new())).transpose()
        })?;
        parallel::try_map(jobs, &Vec::from_iter(0..jobs), |&job| {
            // The small inputs do not wait for what only the large ones need.
            if job == 0 {
                self.draw_until(|| jobs > 1 || context.is_past(0.25))?;
                self.prepare_large()?;
            }
            self.draw_until(|| false)
        })?;
        context.helpers.generators.auto.give_up_at(None);
        Ok(())
    }

    fn draw_until(&self, is_enough: impl Fn() -> bool) -> Result<()> {
        let context = self.observer.context;
        while !is_enough()
            && !context.is_past(self.end())
            && self.repeats.load(Relaxed) < MOST_REPEATS
        {
            let ([small, large], started) = (*self.spent.lock(), Instant::now());
            let is_large = self.drawer.full_specs.get().is_some() && large < small;
            let seed = iteration_seed(context.options.seed, self.draws.fetch_add(1, Relaxed));
            match self.drawer.draw(is_large, seed)? {
                Seen::Valid(_) => self.repeats.store(0, Relaxed),
                _ => _ = self.repeats.fetch_add(usize::from(!is_large), Relaxed),
            }
            // Where there is no way to a large input, the search does not spin on that.
            let least = if is_large { LEAST_LARGE_DRAW } else { Duration::ZERO };
            self.spent.lock()[usize::from(is_large)] += started.elapsed().max(least);
        }
        Ok(())
    }

    /// The share of the time at which the search ends.
    fn end(&self) -> f64 {
        let (context, accepted) = (self.observer.context, &self.observer.solutions.accepted);
        if self.observer.valid_count.load(Relaxed) < FEW_INPUTS {
            return 1.0 - 2.0 * CHECKING_SHARES.0;
        }
        let small: f64 = accepted.iter().map(|own| own.start.as_secs_f64()).sum();
        let large = self
            .checked
            .lock()
            .as_ref()
            .map_or(small + 0.3 * accepted.len() as f64, |own| own.2.as_secs_f64());
        let needed =
            context.options.max_tests as f64 * (LARGE_SHARE * large + (1.0 - LARGE_SHARE) * small);
        let available = context.options.time.as_secs_f64() * context.helpers.host.jobs as f64;
        1.0 - (1.3 * needed / available.max(1e-9)).clamp(CHECKING_SHARES.0, CHECKING_SHARES.1)
    }

    fn prepare_large(&self) -> Result<()> {
        let (observer, context) = (self.observer, self.observer.context);
        let auto = &context.helpers.generators.auto;
        auto.give_up_at(context.started.checked_add(context.options.time.mul_f64(0.5)));
        let specs = specs_to_plan_for(context.helpers, Scale::Full)?;
        if let Some(spec) = specs.first() {
            *observer.guesser.spec.lock() = Some(spec.clone());
        }
        auto.give_up_at(context.started.checked_add(context.options.time.mul_f64(0.6)));
        let _ = self.drawer.full_specs.set(specs);
        for (number, window) in BASIC_WINDOWS.into_iter().enumerate() {
            for spec in self.drawer.specs() {
                let (plan, seed) = (Plan::full(spec, window), self.draws.fetch_add(1, Relaxed));
                let planned = PlannedInput {
                    spec: spec.clone(),
                    plan,
                    seed: iteration_seed(context.options.seed, seed),
                };
                if self.add_basic(number, &planned)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Returns whether it is valid. The first one also shows what checking costs, and which size is too slow.
    fn add_basic(&self, number: usize, planned: &PlannedInput) -> Result<bool> {
        let (observer, context) = (self.observer, self.observer.context);
        while !context.is_past(1.0 - CHECKING_SHARES.0) {
            let share = self.drawer.share.load(Relaxed);
            let Some(new) = NewInput::planned(planned.with_share(share.into())) else { break };
            let origin = new.origin.clone();
            let (Seen::Valid(entry) | Seen::Before(entry)) =
                observer.observe(NewInput { features: vec![Feature::Basic(number)], ..new })?
            else {
                break;
            };
            let Some(entry) = entry.filter(|_| self.checked.lock().is_none()) else {
                return Ok(true);
            };
            let stored = observer.corpus.lock().entries[entry].input.clone();
            let input = observer.storage.fetch(&stored)?.into_owned();
            let (started, is_late) = (Instant::now(), || context.is_past(1.0));
            match self.agreement.check(input, origin, is_late)? {
                Checked::Agreed(candidate) => {
                    *self.checked.lock() = Some((entry, candidate, started.elapsed()))
                }
                Checked::TooSlow(quarters) if i128::from(share) > WHOLE_SHARE / 16 => {
                    observer.corpus.lock().unfit.push(entry);
                    self.drawer.share.store(share * quarters / 4, Relaxed);
                    continue;
                }
                _ => observer.corpus.lock().unfit.push(entry),
            }
            return Ok(true);
        }
        Ok(false)
    }
}
