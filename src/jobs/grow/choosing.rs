//! Taking the best inputs one by one, for as long as there is time to run every accepted solution on them.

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

struct State<'a> {
    choice: Choice<'a>,
    tests: Vec<GrownTest>,
    /// For small inputs and for large ones: how many are taken, how many were checked, and what that took.
    taken: [usize; 2],
    checked: [u32; 2],
    spent: [Duration; 2],
    interrupted_at: Option<Instant>,
}

struct Chooser<'a> {
    observer: &'a Observer<'a>,
    agreement: &'a Agreement<'a>,
    corpus: &'a Corpus,
    deadline: Option<Instant>,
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
    let (tests, taken, counts, spent, interrupted_at) = Default::default();
    let mut state = State { choice, tests, taken, checked: counts, spent, interrupted_at };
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
        deadline: Instant::now().checked_add(left),
        state: Mutex::new(state),
        known: Mutex::new(checked.map(|(entry, candidate, _)| (entry, candidate))),
    };
    let host = context.helpers.host;
    host.progress
        .stage("tests that every accepted solution passes", Some(context.options.max_tests));
    let doubted = std::mem::take(&mut *observer.doubted.lock());
    let is_late = || chooser.time_left() < left.mul_f64(0.85);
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
    fn time_left(&self) -> Duration {
        let left = self
            .deadline
            .map_or(Duration::MAX, |own| own.saturating_duration_since(Instant::now()));
        if !self.observer.context.helpers.host.progress.is_interrupted() {
            return left;
        }
        let since = *self.state.lock().interrupted_at.get_or_insert_with(Instant::now);
        left.min(AFTER_INTERRUPT.saturating_sub(since.elapsed()))
    }

    /// Takes the next entry, with its name and its reason.
    fn next(&self) -> Option<(usize, (String, String))> {
        let (context, left) = (self.observer.context, self.time_left().as_secs_f64());
        let State { choice, taken, checked, spent, .. } = &mut *self.state.lock();
        let most = context.options.max_tests;
        (taken[0] + taken[1] < most && left > 0.0).then_some(())?;
        let [small, large] = spent.map(|own| own.as_secs_f64());
        let each_large = large / f64::from(checked[1].max(1));
        // The places that large tests would get no time for go to small ones.
        let affordable =
            LARGE_TIME_SHARE * left * context.helpers.host.jobs as f64 / each_large.max(1e-6);
        let most_large = (most as f64 * LARGE_SHARE).ceil() as usize;
        let kept_for_large = most_large.min(taken[1].saturating_add(affordable.ceil() as usize));
        let is_behind = large * (1.0 - LARGE_TIME_SHARE) <= small * LARGE_TIME_SHARE;
        let wants_large = taken[1] < most_large && (is_behind || taken[0] + kept_for_large >= most);
        let has_time = |is_large: &bool| !is_large || left > 0.6 * each_large;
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
        Some((entry, explained))
    }

    fn work(&self) -> Result<()> {
        let context = self.observer.context;
        // A check that has begun may end a little late.
        let is_late = || self.deadline.is_some_and(|own| own.elapsed() > context.options.time / 20);
        let is_late = || {
            is_late()
                || context.helpers.host.progress.is_interrupted() && self.time_left().is_zero()
        };
        while let Some((index, (name, why))) = self.next() {
            if let Some((_, candidate)) = { self.known.lock().take_if(|own| own.0 == index) } {
                self.state.lock().tests.push(GrownTest { name, why, candidate });
                continue;
            }
            let (entry, started) = (&self.corpus.entries[index], Instant::now());
            let input = self.observer.storage.fetch(&entry.input)?.into_owned();
            let mut checked = self.agreement.check(input, entry.origin.clone(), is_late)?;
            if let (Checked::TooSlow, Some(planned)) = (&checked, &entry.planned)
                && let Some(input) = planned.with_share(planned.plan.share / 3).input()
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
