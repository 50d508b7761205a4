//! Trying plans for large inputs with shorter lists, so that only the best are drawn at full size.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use parking_lot::Mutex;

use super::observer::Observer;
use super::profiler::{Cost, Profile};
use super::reasons::explain;
use super::solutions::MAIN_GUIDES;
use crate::generators::Sampler;
use crate::input::spec::{Scale, Spec, WHOLE_SHARE};
use crate::problem::{Stored, TestCase};
use crate::search::PlannedInput;
use crate::search::corpus::{Choice, Corpus, Entry, Feature, Size, features};
use crate::util::Result;

/// A trial is about this long. It shows a plan's effect, and takes a few milliseconds.
const BYTES: usize = 16_000;
/// A trial is at least this many times shorter than the real input, or there are none.
const LEAST_SAVING: usize = 4;
/// A test that is shorter than this is not from a trial's plan.
pub const LEAST_REAL_BYTES: usize = LEAST_SAVING * BYTES / 2;
const SOME: usize = 10;
const ENOUGH: usize = 2000;
/// After this many, every other trial is a variation of an earlier one.
const BEFORE_VARYING: usize = 60;

pub struct Trials<'a> {
    observer: &'a Observer<'a>,
    /// Each with the share of the sizes that a trial has.
    specs: Mutex<Vec<(Arc<Spec>, i128)>>,
    /// Each entry has its plan at full size.
    corpus: Mutex<Corpus>,
    /// With the invalid ones.
    count: AtomicUsize,
}

impl<'a> Trials<'a> {
    pub fn new(observer: &'a Observer<'a>) -> Self {
        let (specs, corpus, count) = Default::default();
        Self { observer, specs, corpus, count }
    }

    /// `plain` gives this many bytes at full size. It need not be valid: where a spec lacks a rule,
    /// the trials find the shapes that keep it anyway.
    pub fn add_spec(&self, plain: &PlannedInput, bytes: usize) {
        if self.share_for(&plain.spec).is_some() {
            return;
        }
        let length = |share| plain.trial_input(share).map_or(usize::MAX, |own| own.len());
        let shares = (0..WHOLE_SHARE.ilog2() - 1).map(|power| 1 << power);
        let share = shares.take_while(|&own| length(own) <= BYTES).last().unwrap_or(1);
        if length(share) <= bytes / LEAST_SAVING {
            self.specs.lock().push((plain.spec.clone(), share));
        }
    }

    fn share_for(&self, spec: &Arc<Spec>) -> Option<i128> {
        self.specs.lock().iter().find(|(own, _)| Arc::ptr_eq(own, spec)).map(|(_, share)| *share)
    }

    pub fn has_started(&self) -> bool {
        !self.specs.lock().is_empty()
    }

    pub fn has_found_some(&self) -> bool {
        self.corpus.lock().entries.len() >= SOME
    }

    pub fn wants_more(&self) -> bool {
        self.has_started() && self.count.load(Relaxed) < ENOUGH
    }

    pub fn try_one(&self, seed: u64) -> Result<()> {
        let (corpus, sampler) = (self.corpus.lock(), &mut Sampler::new("trials", seed));
        let parent = match sampler.index(6) {
            0 => corpus.costly(|_| true, sampler),
            1 => corpus.parent(|_| true, sampler),
            2 => corpus.busiest_at_some_site(sampler),
            _ => None,
        };
        let decided = parent.is_none().then(|| corpus.with_a_verdict(sampler)).flatten();
        drop(corpus);
        let is_early = self.count.fetch_add(1, Relaxed) < BEFORE_VARYING;
        if let Some((Entry { planned: Some(planned), .. }, kind)) =
            decided.filter(|_| !is_early && sampler.index(3) == 0)
        {
            return self.add(planned.flawed(seed), Some(Feature::NearMiss(kind)), false);
        }
        let varied = parent.filter(|_| !is_early).and_then(|own| Some(own.planned?.varied(seed)));
        let spec = sampler.pick(&Vec::from_iter(&*self.specs.lock())).map(|(own, _)| own.clone());
        let planned = varied.or_else(|| Some(PlannedInput::random(&spec?, Scale::Full, seed)));
        planned.map_or(Ok(()), |own| self.add(own, None, false))
    }

    /// With `is_test`, it has been drawn at full size already.
    pub fn add(
        &self,
        planned: PlannedInput,
        feature: Option<Feature>,
        is_test: bool,
    ) -> Result<()> {
        let input = self.share_for(&planned.spec).and_then(|share| planned.trial_input(share));
        let (observer, Some(input)) = (self.observer, input) else { return Ok(()) };
        let answer = observer
            .guesser
            .is_valid_by_spec(&input)?
            .then(|| observer.quick_runs(&input, MAIN_GUIDES, Cost::Any));
        let Some((answer, profiles)) = answer.flatten() else { return Ok(()) };
        let (mut all, largest_answer) =
            features::of_answer(&input, &answer, Size::Large, &observer.vocabulary);
        let kind = features::kind_of_answer(&answer, &observer.vocabulary);
        if feature == Some(Feature::NearMiss(kind)) {
            return Ok(());
        }
        all.extend(feature.into_iter().chain(self.slowed(&input, &answer, &profiles)?));
        let entry = Entry {
            input: Stored::InMemory(Vec::new()),
            bytes: input.len(),
            size: Size::Large,
            origin: planned.origin(),
            planned: Some(planned),
            counts: profiles.into_iter().map(|own| own.counts).enumerate().collect(),
            largest_answer,
            is_test,
        };
        self.corpus.lock().add(entry, all);
        Ok(())
    }

    fn slowed(&self, input: &[u8], answer: &[u8], profiles: &[Profile]) -> Result<Vec<Feature>> {
        let (context, turn) = (self.observer.context, self.corpus.lock().entries.len());
        let case = TestCase::new(input, answer, &context.helpers.problem.settings.run);
        let (started, mut all) = (Instant::now(), Vec::new());
        let should_stop = || context.is_past(1.0) || started.elapsed() > context.options.time / 200;
        for (index, (guide, own)) in self.observer.solutions.guides.iter().zip(profiles).enumerate()
        {
            let slowed =
                guide.slows(context.helpers, &case, (&own.counts, own.time), turn, should_stop)?;
            all.extend(
                slowed.into_iter().map(|(mutant, times)| Feature::Slows(index, mutant, times)),
            );
        }
        Ok(all)
    }

    /// The best plans, each for what it adds to those before it, with a name and a reason.
    pub fn best(&self, count: usize) -> Vec<(PlannedInput, (String, String))> {
        let corpus = &mut *self.corpus.lock();
        corpus.mark_records();
        let mut choice = Choice::new(corpus, |own| self.observer.solutions.is_common(own));
        let next = || {
            let index = choice.best(true)?;
            let (mut reasons, entry) = (choice.reasons(index), &corpus.entries[index]);
            // These may hold only at the size of the trial.
            reasons.retain(|own| !own.is_of_the_answer());
            choice.take(index);
            Some((
                entry.planned.clone()?,
                explain(self.observer.solutions, &reasons, &entry.origin),
            ))
        };
        std::iter::from_fn(next).take(count).collect()
    }
}
