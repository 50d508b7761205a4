//! Taking the best inputs one by one, for as long as there is time to run every accepted solution on them.

use std::iter::Peekable;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::vec;

use parking_lot::Mutex;

use super::agreement::{Agreement, Checked};
use super::observer::{LARGEST_INPUT, Observer};
use super::reasons::explain;
use super::result::GrownTest;
use crate::input::spec::WHOLE_SHARE;
use crate::search::corpus::{Choice, Corpus, Entry, Feature};
use crate::search::{Candidate, PlannedInput};
use crate::util::{Digest, Result, parallel};

/// Of the chosen tests, at most.
const LARGE_SHARE: f64 = 0.4;
/// Of the time for checking, where it is short.
const LARGE_TIME_SHARE: f64 = 0.7;
const FEW_TESTS: u32 = 15;
/// Checking may go on for this long after Ctrl-C.
const AFTER_INTERRUPT: Duration = Duration::from_secs(3);
/// Of the time. Checking gets at least this much, however late it starts.
const LEAST_SHARE: f64 = 0.25;
/// A set with fewer large tests than this lets slow solutions pass, so those may take longer.
const LEAST_LARGE: usize = 3;
/// Of the time: how late any check may be expected to end, and one of those.
const OVERTIME_SHARES: [f64; 2] = [0.04, 0.35];
/// Of a check's time, if there are more than a few solutions to run and an idle job helps.
const SHARED_CHECK: f64 = 0.7;
const FEW_SOLUTIONS: usize = 3;
/// Of each three large tests, this many come from the trials.
const PLANS_IN_THREE: usize = 2;
/// Of the time for checking. Once failed plans have taken this much more than those that passed, the
/// trials say nothing of the full size.
const FAILED_PLANS_SHARE: f64 = 0.3;
/// Of the time for checking. A solution that was too slow for one input of full size may pass others, so plans
/// are tried at that size until this much is lost.
const LOST_SHARE: f64 = 0.2;

/// The end of a test's name, and why it is there.
type Reason = (String, String);

enum Pick {
    Entry(usize),
    /// It has only been tried with shorter lists.
    Plan(PlannedInput),
}

struct State<'a> {
    choice: Choice<'a>,
    plans: Peekable<vec::IntoIter<(PlannedInput, Reason)>>,
    /// In seconds.
    failed_plans: f64,
    tests: Vec<GrownTest>,
    /// For small inputs and for large ones: how many are taken, how many were checked, and what that took.
    taken: [usize; 2],
    checked: [u32; 2],
    spent: [Duration; 2],
    /// The large inputs that are being checked.
    running: u32,
}

struct Chooser<'a> {
    observer: &'a Observer<'a>,
    agreement: &'a Agreement<'a>,
    corpus: &'a Corpus,
    started: Instant,
    allowed: Duration,
    interrupted_at: OnceLock<Instant>,
    state: Mutex<State<'a>>,
    /// An entry that needs no more checking.
    known: Mutex<Option<(usize, Candidate)>>,
    /// Of the full size. A plain input of this much passed.
    share: i128,
    /// On inputs that were too slow.
    lost: Mutex<Duration>,
}

/// `checked` is an entry that has been checked, and what that took. `share` is the size at which a plain input passed.
/// With `is_strict`, a test has to add something essential.
pub fn choose_tests<'a>(
    observer: &'a Observer<'a>,
    agreement: &'a Agreement<'a>,
    checked: Option<(usize, Candidate, Duration)>,
    (plans, share): (Vec<(PlannedInput, Reason)>, i128),
    is_strict: bool,
) -> Result<Vec<GrownTest>> {
    let (context, corpus) = (observer.context, &*observer.corpus.lock());
    let mut choice = Choice::new(corpus, |own| observer.solutions.is_common(own));
    choice.is_strict = is_strict;
    let (tests, taken, counts, spent) = Default::default();
    let plans = plans.into_iter().peekable();
    let mut state = State {
        choice,
        plans,
        failed_plans: 0.0,
        tests,
        taken,
        checked: counts,
        spent,
        running: 0,
    };
    if let Some((entry, _, took)) = &checked {
        let kind = usize::from(state.choice.is_large(*entry));
        (state.checked[kind], state.spent[kind]) = (1, *took);
    }
    let time = context.options.time;
    let left = time.saturating_sub(context.started.elapsed()).max(time.mul_f64(LEAST_SHARE));
    let each = observer.solutions.small_check();
    if each * FEW_TESTS > left.mul_f64(1.0 - LARGE_TIME_SHARE) * context.helpers.host.jobs as u32 {
        state.choice.prefer_longer();
    }
    let chooser = Chooser {
        observer,
        agreement,
        corpus,
        started: Instant::now(),
        allowed: left,
        interrupted_at: OnceLock::new(),
        state: Mutex::new(state),
        known: Mutex::new(checked.map(|(entry, candidate, _)| (entry, candidate))),
        share,
        lost: Mutex::default(),
    };
    let host = context.helpers.host;
    host.progress
        .stage("tests that every accepted solution passes", Some(context.options.max_tests));
    let doubted = std::mem::take(&mut *observer.doubted.lock());
    let is_late = || chooser.time_left() < 0.85 * left.as_secs_f64();
    parallel::try_map(host.jobs, &doubted, |(input, origin)| {
        (!is_late())
            .then(|| agreement.check(input.clone(), origin.clone(), is_late).map(drop))
            .transpose()
    })?;
    let work = |(): &()| chooser.work().map(|()| agreement.idle_jobs.add_one());
    parallel::try_map(host.jobs, &vec![(); host.jobs], work)?;
    let mut tests = chooser.state.into_inner().tests;
    tests.sort_by_cached_key(|own| {
        (own.candidate.input.len(), Digest::of(&own.candidate.input).first_word())
    });
    tests.dedup_by(|a, b| a.candidate.input == b.candidate.input);
    Ok(tests)
}

impl Chooser<'_> {
    /// In seconds, and negative once it is up.
    fn time_left(&self) -> f64 {
        let left = self.allowed.as_secs_f64() - self.started.elapsed().as_secs_f64();
        if !self.observer.context.helpers.host.progress.is_interrupted() {
            return left;
        }
        let since = self.interrupted_at.get_or_init(Instant::now).elapsed();
        left.min(AFTER_INTERRUPT.as_secs_f64() - since.as_secs_f64())
    }

    /// How many seconds late a check may end.
    fn overtime(&self, is_needed: bool) -> f64 {
        let context = self.observer.context;
        let share = OVERTIME_SHARES[usize::from(is_needed)];
        if context.helpers.host.progress.is_interrupted() {
            0.0
        } else {
            share * context.options.time.as_secs_f64()
        }
    }

    fn next(&self) -> Option<(Pick, Reason)> {
        let (context, left) = (self.observer.context, self.time_left());
        let State { choice, plans, failed_plans, taken, checked, spent, running, .. } =
            &mut *self.state.lock();
        let most = context.options.max_tests;
        (taken[0] + taken[1] < most).then_some(())?;
        let [small, large] = spent.map(|own| own.as_secs_f64());
        let [each_small, each_large] =
            [0, 1].map(|own| spent[own].as_secs_f64() / f64::from(checked[own].max(1)));
        // The places that large tests would get no time for go to small ones.
        let for_small = each_small * (most - taken[0] - taken[1]) as f64;
        let all_left = left * context.helpers.host.jobs as f64;
        let affordable =
            (all_left - for_small).max(LARGE_TIME_SHARE * all_left) / each_large.max(1e-6);
        let most_large = (most as f64 * LARGE_SHARE).ceil() as usize;
        let kept_for_large =
            most_large.min(taken[1].saturating_add(affordable.ceil() as usize).max(LEAST_LARGE));
        // Otherwise every job starts a large one at once, and the small ones wait until time is up.
        let large = large + each_large * f64::from(*running);
        let is_behind = large * (1.0 - LARGE_TIME_SHARE) <= small * LARGE_TIME_SHARE;
        let wants_large = taken[1] < most_large && (is_behind || taken[0] + kept_for_large >= most);
        let overtime = self.overtime(taken[1] < LEAST_LARGE);
        let can_share =
            context.helpers.host.jobs > 1 && self.observer.solutions.accepted.len() > FEW_SOLUTIONS;
        let has_time = |&is_large: &bool| match is_large {
            true if *running == 0 && can_share => left + overtime > SHARED_CHECK * each_large,
            true => left + overtime > each_large,
            // The run has to wait for that anyway.
            false if *running > 0 => left + self.overtime(true) > each_small,
            false => left > 0.0 && left + self.overtime(false) > each_small,
        };
        let kinds = Vec::from_iter([wants_large, !wants_large].into_iter().filter(has_time));
        let best = Vec::from_iter(kinds.iter().map(|&own| (own, choice.best(own))));
        let has_plan = *failed_plans < FAILED_PLANS_SHARE * self.allowed.as_secs_f64()
            && plans.peek().is_some();
        let is_urgent = |&&(_, entry): &&(bool, Option<usize>)| {
            entry.is_some_and(|own| matches!(choice.reasons(own)[..], [Feature::Stops(_), ..]))
        };
        let urgent = best.iter().find(is_urgent);
        let is_there =
            |&&(is_large, entry): &&(bool, Option<usize>)| entry.is_some() || is_large && has_plan;
        let &(is_large, entry) = urgent.or(best.iter().find(is_there))?;
        let is_plans_turn = is_large && has_plan && taken[1] % 3 >= 3 - PLANS_IN_THREE;
        taken[usize::from(is_large)] += 1;
        *running += u32::from(is_large);
        let Some(entry) = entry.filter(|_| urgent.is_some() || !is_plans_turn) else {
            return plans.next().map(|(planned, reason)| (Pick::Plan(planned), reason));
        };
        let origin = &self.corpus.entries[entry].origin;
        let reason = explain(self.observer.solutions, &choice.reasons(entry), origin);
        choice.take(entry);
        Some((Pick::Entry(entry), reason))
    }

    /// An input that is too slow is tried once more, smaller.
    fn check(&self, pick: &Pick, is_late: impl Fn() -> bool + Copy + Sync) -> Result<Checked> {
        let is_hopeful = *self.lost.lock() < self.allowed.mul_f64(LOST_SHARE)
            && !self.agreement.has_slow_validator.load(Relaxed);
        let (input, origin, planned) = match pick {
            Pick::Entry(index) => {
                let Entry { input, origin, planned, .. } = &self.corpus.entries[*index];
                (
                    Some(self.observer.storage.fetch(input)?.into_owned()),
                    origin.clone(),
                    planned.clone(),
                )
            }
            Pick::Plan(planned) => {
                let planned = planned.with_share(if is_hopeful { WHOLE_SHARE } else { self.share });
                (planned.input(), planned.origin(), Some(planned))
            }
        };
        let Some(input) = input.filter(|own| own.len() <= LARGEST_INPUT) else {
            return Ok(Checked::Refused);
        };
        let (bytes, started) = (input.len(), Instant::now());
        let checked = self.agreement.check(input, origin.clone(), is_late)?;
        let (&Checked::TooSlow(quarters), Some(planned)) = (&checked, planned) else {
            return Ok(checked);
        };
        *self.lost.lock() += started.elapsed();
        let share = self.share.min(planned.plan.share * i128::from(quarters) / 4);
        match planned.with_share(share).input().filter(|own| own.len() < bytes) {
            Some(input) => self.agreement.check(input, origin, is_late),
            None => Ok(checked),
        }
    }

    fn work(&self) -> Result<()> {
        let context = self.observer.context;
        while let Some((pick, (name, why))) = self.next() {
            // A check that takes longer than expected is not thrown away for that.
            let is_late = || self.time_left() + self.overtime(true) < 0.0;
            let entry = if let Pick::Entry(index) = pick { Some(index) } else { None };
            let is_large = entry.is_none_or(|own| self.state.lock().choice.is_large(own));
            if let Some((_, candidate)) = { self.known.lock().take_if(|own| Some(own.0) == entry) }
            {
                let state = &mut *self.state.lock();
                state.running -= u32::from(is_large);
                state.tests.push(GrownTest { name, why, candidate });
                continue;
            }
            let (started, checked) = (Instant::now(), self.check(&pick, is_late)?);
            let state = &mut *self.state.lock();
            state.running -= u32::from(is_large);
            let kind = usize::from(is_large);
            state.checked[kind] += 1;
            state.spent[kind] += started.elapsed();
            let on_plan = if entry.is_none() { started.elapsed().as_secs_f64() } else { 0.0 };
            if let Checked::Agreed(candidate) = checked {
                state.tests.push(GrownTest { name, why, candidate });
                state.failed_plans -= on_plan;
                context.helpers.host.progress.step();
                continue;
            }
            state.taken[kind] -= 1;
            state.failed_plans += on_plan;
            entry.into_iter().for_each(|index| state.choice.give_up(index));
        }
        Ok(())
    }
}
