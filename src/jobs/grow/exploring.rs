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
use crate::input::spec::{Plan, Scale, WHOLE_SHARE};
use crate::problem::TestSet;
use crate::search::corpus::Feature;
use crate::search::{Candidate, PlannedInput, specs_to_plan_for};
use crate::util::{Result, parallel};

/// Of the time: the least and the most that is kept for checking the chosen tests.
const CHECKING_SHARES: (f64, f64) = (0.1, 0.58);
/// Of the chosen tests. The search is not cut short to check more large ones than this.
const NEEDED_LARGE_SHARE: f64 = 0.22;
/// Of the time, for the package's own tests.
const OWN_TESTS_SHARE: f64 = 0.4;
/// After this many draws in a row gave nothing that was not known, there is nothing more.
const MOST_REPEATS: usize = 5000;
/// With fewer valid inputs there is little to check, so the search takes most of the time.
const FEW_INPUTS: usize = 20;
const LEAST_LARGE_DRAW: Duration = Duration::from_millis(3);
/// Of the time. Where a large input takes longer to check, there is room for few, and only trials choose them.
const COSTLY_SHARE: f64 = 0.05;
/// Of the time for large inputs. Where those are costly, trials get all of it.
const TRIALS_SHARE: f64 = 0.45;
/// Of the time. Trials get this much, however late they can start.
const LEAST_TRIALS_SHARE: f64 = 0.05;

#[derive(Clone, Copy, PartialEq)]
enum Task {
    Small,
    Large,
    Trial,
}

pub struct Explorer<'a> {
    observer: &'a Observer<'a>,
    drawer: &'a Drawer<'a>,
    agreement: &'a Agreement<'a>,
    /// It goes on from the last run.
    pub draws: AtomicU64,
    repeats: AtomicUsize,
    /// For each `Task`.
    spent: Mutex<[Duration; 3]>,
    /// What checking a large input takes, once one has been tried.
    large_check: Mutex<Option<Duration>>,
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
        let ((repeats, spent, large_check, checked), draws) = (Default::default(), draws.into());
        Self { observer, drawer, agreement, draws, repeats, spent, large_check, checked }
    }

    /// It holds too while the first large input is checked.
    fn is_costly(&self) -> bool {
        let most = self.observer.context.options.time.mul_f64(COSTLY_SHARE);
        self.large_check.lock().is_none_or(|time| time > most)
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
        observer.count_small_draw(Duration::ZERO);
        parallel::try_map(jobs, &Vec::from_iter(0..jobs), |&job| {
            // The small inputs do not wait for what only the large ones need.
            if job == 0 {
                self.draw_until(|| jobs > 1 || context.is_past(0.25))?;
                self.prepare_large()?;
                self.add_smallest()?;
            }
            self.draw_until(|| false).map(|()| self.agreement.idle_jobs.add_one())
        })?;
        self.agreement.idle_jobs.clear();
        context.helpers.generators.auto.give_up_at(None);
        Ok(())
    }

    fn draw_until(&self, is_enough: impl Fn() -> bool) -> Result<()> {
        let context = self.observer.context;
        while let Some(task) = self.next_task().filter(|_| !is_enough()) {
            let started = Instant::now();
            let seed = iteration_seed(context.options.seed, self.draws.fetch_add(1, Relaxed));
            if task == Task::Trial {
                self.drawer.trials.try_one(seed)?;
            } else if let Seen::Valid(_) = self.drawer.draw(task == Task::Large, seed)? {
                self.repeats.store(0, Relaxed);
            } else {
                self.repeats.fetch_add(usize::from(task == Task::Small), Relaxed);
            }
            if task == Task::Small {
                self.observer.count_small_draw(started.elapsed());
            }
            // Where there is no way to a large input, the search does not spin on that.
            let least = if task == Task::Small { Duration::ZERO } else { LEAST_LARGE_DRAW };
            self.spent.lock()[task as usize] += started.elapsed().max(least);
        }
        Ok(())
    }

    fn next_task(&self) -> Option<Task> {
        let ([small, large, trial], trials) = (*self.spent.lock(), &self.drawer.trials);
        let context = self.observer.context;
        if context.is_past(self.end()) || self.repeats.load(Relaxed) >= MOST_REPEATS {
            let is_owed = trial < context.options.time.mul_f64(LEAST_TRIALS_SHARE)
                && !context.is_past(1.0 - CHECKING_SHARES.0);
            return (is_owed && trials.wants_more()).then_some(Task::Trial);
        }
        let may_have_trials = trials.has_started() || self.large_check.lock().is_none();
        // Where no plain input was valid, nothing shows what a check costs.
        let is_unknown = self.checked.lock().is_none() && trials.has_found_some();
        // The package's own slow solutions fail only at full size.
        let is_left_to_trials = (self.is_costly() || is_unknown)
            && may_have_trials
            && self.observer.open_targets().is_empty();
        Some(if self.drawer.full_specs.get().is_none() || large + trial >= small {
            Task::Small
        } else if trials.wants_more() && (is_left_to_trials || trial <= small.mul_f64(TRIALS_SHARE))
        {
            Task::Trial
        } else if is_left_to_trials {
            Task::Small
        } else {
            Task::Large
        })
    }

    /// The share of the time at which the search ends.
    fn end(&self) -> f64 {
        let (context, accepted) = (self.observer.context, &self.observer.solutions.accepted);
        if self.observer.valid_count.load(Relaxed) < FEW_INPUTS {
            return 1.0 - 2.0 * CHECKING_SHARES.0;
        }
        let small = self.observer.solutions.small_check().as_secs_f64();
        let unknown = small + 0.3 * accepted.len() as f64;
        let large = self.large_check.lock().map_or(unknown, |own| own.as_secs_f64());
        let large = if self.checked.lock().is_some() { large } else { large.max(unknown) };
        let each = NEEDED_LARGE_SHARE * large + (1.0 - NEEDED_LARGE_SHARE) * small;
        let needed = context.options.max_tests as f64 * each;
        let available = context.options.time.as_secs_f64() * context.helpers.host.jobs as f64;
        1.0 - (1.15 * needed / available.max(1e-9)).clamp(CHECKING_SHARES.0, CHECKING_SHARES.1)
    }

    fn add_smallest(&self) -> Result<()> {
        let has_time = !self.observer.context.is_past(1.0);
        let Some(spec) = self.drawer.specs().first().filter(|_| has_time) else { return Ok(()) };
        for (number, plan) in Plan::smallest(spec).into_iter().enumerate() {
            if let Some(mut new) =
                NewInput::planned(PlannedInput { spec: spec.clone(), plan, seed: 0 })
            {
                new.features.push(Feature::Smallest(number));
                self.observer.observe(new)?;
            }
        }
        Ok(())
    }

    fn prepare_large(&self) -> Result<()> {
        let (observer, context) = (self.observer, self.observer.context);
        let auto = &context.helpers.generators.auto;
        auto.give_up_at(context.started.checked_add(context.options.time.mul_f64(0.5)));
        let specs = specs_to_plan_for(context.helpers, Scale::Full)?;
        if let Some(spec) = specs.first() {
            *observer.guesser.spec.lock() = Some(spec.clone());
        }
        let _ = self.drawer.full_specs.set(specs);
        let specs = self.drawer.specs();
        let basics = Vec::from_iter(specs.iter().map(|own| Plan::basics(own)));
        for number in 0..basics.iter().map(Vec::len).max().unwrap_or(0) {
            let all = specs.iter().zip(&basics).flat_map(|(spec, plans)| {
                let spare = Plan::scattered(spec).filter(|_| number == 0);
                plans.get(number).cloned().into_iter().chain(spare).map(move |plan| (spec, plan))
            });
            for (spec, plan) in all {
                let seed = iteration_seed(context.options.seed, self.draws.fetch_add(1, Relaxed));
                if self.add_basic(number, &PlannedInput { spec: spec.clone(), plan, seed })? {
                    break;
                }
            }
        }
        self.large_check.lock().get_or_insert_with(|| self.agreement.likely_time());
        Ok(())
    }

    /// Returns whether it is valid. The first one also shows what checking costs, and which size is too slow.
    fn add_basic(&self, number: usize, planned: &PlannedInput) -> Result<bool> {
        let (observer, context, trials) =
            (self.observer, self.observer.context, &self.drawer.trials);
        let (is_first, feature) = (self.checked.lock().is_none(), Feature::Basic(number));
        if !is_first && self.is_costly() && trials.has_started() {
            return trials.add(planned.clone(), Some(feature), false).map(|()| false);
        }
        while !context.is_past(1.0 - CHECKING_SHARES.0) && !self.is_slow_to_refuse(planned)? {
            let (share, started) = (self.drawer.share.load(Relaxed), Instant::now());
            let helped = self.agreement.idle_jobs.time_helped();
            let Some(mut new) = NewInput::planned(planned.with_share(share.into())) else { break };
            new.features.push(feature.clone());
            if !is_first {
                return Ok(observer.observe(new)? != Seen::Invalid);
            }
            trials.add_spec(planned, new.input.len());
            let mut objection = self.agreement.objection(&new.input)?;
            if let Some(Checked::Refused) = objection {
                // The observer only guesses that it is valid.
                let Some(input) = observer.repaired(&new.input, planned)? else { break };
                (objection, new.input) = (self.agreement.objection(&input)?, input);
            }
            let (input, origin) = (new.input.clone(), new.origin.clone());
            let has_sizes =
                || planned.with_share(1).input().is_some_and(|own| own.len() < new.input.len());
            let checked = match objection {
                Some(Checked::Refused) => break,
                Some(_) if self.is_slow_to_refuse(planned)? => break,
                Some(too_slow) => too_slow,
                None => self.agreement.check_valid(input, origin, || context.is_past(1.0))?,
            };
            match checked {
                Checked::Agreed(candidate) => {
                    trials.add(planned.clone(), None, true)?;
                    let helped = self.agreement.idle_jobs.time_helped() - helped;
                    self.add_checked(new, candidate, started.elapsed() + helped)?
                }
                Checked::TooSlow(quarters)
                    if i128::from(share) > WHOLE_SHARE / 16 && has_sizes() =>
                {
                    self.drawer.share.store(share * quarters / 4, Relaxed);
                    continue;
                }
                _ => {}
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// A validator can take longest on what it would refuse. That says nothing of the size that it can check.
    fn is_slow_to_refuse(&self, planned: &PlannedInput) -> Result<bool> {
        let is_slow = self.agreement.has_slow_validator.load(Relaxed);
        let short = is_slow.then(|| planned.with_share(1).input()).flatten();
        short.map_or(Ok(false), |own| Ok(!self.observer.guesser.is_valid(&own)?))
    }

    fn add_checked(&self, new: NewInput, candidate: Candidate, took: Duration) -> Result<()> {
        *self.large_check.lock() = Some(took);
        let answer = self.is_costly().then(|| candidate.answer.clone());
        if let Seen::Valid(Some(entry)) | Seen::Before(Some(entry)) =
            self.observer.observe(NewInput { answer, ..new })?
        {
            *self.checked.lock() = Some((entry, candidate, took));
        }
        Ok(())
    }
}
