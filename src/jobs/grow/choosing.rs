//! Taking the best inputs one by one, for as long as there is time to run every accepted solution on them.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::agreement::{Agreement, Checked};
use super::exploring::LARGE_SHARE;
use super::observer::Observer;
use super::reasons::explain;
use super::result::GrownTest;
use crate::search::Candidate;
use crate::search::corpus::{Choice, Corpus, Feature, Size};
use crate::util::{Digest, Result, parallel};

/// Of the time for checking, where it is short.
const LARGE_TIME_SHARE: f64 = 0.6;
/// Checking may go on for this long after Ctrl-C.
const AFTER_INTERRUPT: Duration = Duration::from_secs(3);
/// Of the time. Checking gets at least this much, however late it starts.
const LEAST_SHARE: f64 = 0.25;
/// A set with fewer large tests than this lets slow solutions pass, so those may take longer.
const LEAST_LARGE: usize = 3;
/// Of the time: how late any check may end, and one of those.
const OVERTIME_SHARES: [f64; 2] = [0.04, 0.35];

struct State<'a> {
    choice: Choice<'a>,
    tests: Vec<GrownTest>,
    /// For small inputs and for large ones: how many are taken, how many were checked, and what that took.
    taken: [usize; 2],
    checked: [u32; 2],
    spent: [Duration; 2],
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
}

/// `checked` is an entry that has been checked, and what that took. With `is_strict`, a test has to add something essential.
pub fn choose_tests<'a>(
    observer: &'a Observer<'a>,
    agreement: &'a Agreement<'a>,
    checked: Option<(usize, Candidate, Duration)>,
    is_strict: bool,
) -> Result<Vec<GrownTest>> {
    let (context, corpus) = (observer.context, &*observer.corpus.lock());
    let mut choice = Choice::new(corpus, |own| observer.solutions.is_common(own));
    choice.is_strict = is_strict;
    let (tests, taken, counts, spent) = Default::default();
    let mut state = State { choice, tests, taken, checked: counts, spent };
    if let Some((entry, _, took)) = &checked {
        let kind = usize::from(corpus.entries[*entry].size == Size::Large);
        (state.checked[kind], state.spent[kind]) = (1, *took);
    }
    let time = context.options.time;
    let left = time.saturating_sub(context.started.elapsed()).max(time.mul_f64(LEAST_SHARE));
    let chooser = Chooser {
        observer,
        agreement,
        corpus,
        started: Instant::now(),
        allowed: left,
        interrupted_at: OnceLock::new(),
        state: Mutex::new(state),
        known: Mutex::new(checked.map(|(entry, candidate, _)| (entry, candidate))),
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
    parallel::try_map(host.jobs, &vec![(); host.jobs], |()| chooser.work())?;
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

    /// Takes the next entry, with its name and its reason, and says how late its check may end.
    fn next(&self) -> Option<(usize, (String, String), f64)> {
        let (context, left) = (self.observer.context, self.time_left());
        let State { choice, taken, checked, spent, .. } = &mut *self.state.lock();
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
        let is_behind = large * (1.0 - LARGE_TIME_SHARE) <= small * LARGE_TIME_SHARE;
        let wants_large = taken[1] < most_large && (is_behind || taken[0] + kept_for_large >= most);
        let overtime = self.overtime(taken[1] < LEAST_LARGE);
        let has_time =
            |&is_large: &bool| if is_large { left + overtime > each_large } else { left > 0.0 };
        let kinds = [wants_large, !wants_large].into_iter().filter(has_time);
        let best = Vec::from_iter(kinds.filter_map(|own| Some((own, choice.best(own)?))));
        let is_urgent = |&&(_, entry): &&(bool, usize)| {
            matches!(choice.reasons(entry)[..], [Feature::Stops(_), ..])
        };
        let &(is_large, entry) = best.iter().find(is_urgent).or(best.first())?;
        let explained = explain(
            self.observer.solutions,
            &choice.reasons(entry),
            &self.corpus.entries[entry].origin,
        );
        choice.take(entry);
        taken[usize::from(is_large)] += 1;
        Some((entry, explained, overtime))
    }

    fn work(&self) -> Result<()> {
        let context = self.observer.context;
        while let Some((index, (name, why), overtime)) = self.next() {
            let is_late = || self.time_left() + overtime.min(self.overtime(true)) < 0.0;
            if let Some((_, candidate)) = { self.known.lock().take_if(|own| own.0 == index) } {
                self.state.lock().tests.push(GrownTest { name, why, candidate });
                continue;
            }
            let (entry, started) = (&self.corpus.entries[index], Instant::now());
            let input = self.observer.storage.fetch(&entry.input)?.into_owned();
            let mut checked = self.agreement.check(input, entry.origin.clone(), is_late)?;
            if let (&Checked::TooSlow(quarters), Some(planned)) = (&checked, &entry.planned)
                && let Some(input) =
                    planned.with_share(planned.plan.share * i128::from(quarters) / 4).input()
                && input.len() < entry.bytes
            {
                checked = self.agreement.check(input, entry.origin.clone(), is_late)?;
            }
            let (state, kind) = (&mut *self.state.lock(), usize::from(entry.size == Size::Large));
            state.checked[kind] += 1;
            state.spent[kind] += started.elapsed();
            if let Checked::Agreed(candidate) = checked {
                state.tests.push(GrownTest { name, why, candidate });
                context.helpers.host.progress.step();
            } else {
                state.choice.give_up(index);
                state.taken[kind] -= 1;
            }
        }
        Ok(())
    }
}
