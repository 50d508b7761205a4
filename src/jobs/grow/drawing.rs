//! Where the next input comes from: a plan, a recipe, or a variation of an input that was kept.

use std::collections::HashMap;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::observer::{NewInput, Observer, Seen};
use super::trials::Trials;
use crate::generators::{MAX_DERIVED_SEED, Sampler};
use crate::input::constant_edits::with_constants;
use crate::input::edits;
use crate::input::guess::guess_parsers;
use crate::input::infer::Hints;
use crate::input::layout::LayoutParser;
use crate::input::pair_keys::{repeats_points, with_collisions};
use crate::input::related_edits::{copied, magnified, with_digits, wrapped};
use crate::input::spec::{Scale, Spec, WHOLE_SHARE};
use crate::input::thresholds::{Side, around_threshold};
use crate::judge::Caching;
use crate::problem::Recipe;
use crate::search::PlannedInput;
use crate::search::corpus::{Entry, Feature, Size};
use crate::util::{ErrorKind, Result, text};

/// A larger input takes too long to take apart.
const LARGEST_EDITED: usize = 3 << 20;
/// Of the time, for one draw. Where plans give no valid input, `auto` may search for long.
const AUTO_SHARE: f64 = 0.03;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    /// For the spec at this place among those that there are.
    Plan(Scale, usize),
    /// The plan of a kept input, with one part changed.
    Vary,
    /// The plan of a small input, at full size.
    Enlarge,
    Edit,
    Copy,
    Magnify,
    Digits,
    Wrap,
    Constants,
    Collision,
    /// Both sides of a change in the answer.
    Threshold,
    /// The items of a small input, again and again.
    Repeat,
    Auto,
    Generator,
}

/// With how much of the time each gets, if what it draws is valid.
const SMALL_WAYS: [(Way, f64); 15] = [
    (Way::Plan(Scale::Small, 0), 4.0),
    (Way::Plan(Scale::Small, 1), 2.0),
    (Way::Plan(Scale::Medium, 0), 6.0),
    (Way::Plan(Scale::Medium, 1), 2.0),
    (Way::Vary, 3.0),
    (Way::Edit, 5.0),
    (Way::Copy, 1.0),
    (Way::Magnify, 1.5),
    (Way::Digits, 1.0),
    (Way::Wrap, 0.5),
    (Way::Constants, 1.5),
    (Way::Collision, 6.0),
    (Way::Threshold, 2.5),
    (Way::Auto, 0.7),
    (Way::Generator, 2.0),
];
const LARGE_WAYS: [(Way, f64); 9] = [
    (Way::Plan(Scale::Full, 0), 5.0),
    (Way::Plan(Scale::Full, 1), 4.0),
    (Way::Vary, 3.0),
    (Way::Enlarge, 4.0),
    (Way::Edit, 0.3),
    (Way::Copy, 0.7),
    (Way::Repeat, 2.0),
    (Way::Auto, 0.3),
    (Way::Generator, 1.0),
];

#[derive(Clone, Copy, Default)]
struct Record {
    tries: u32,
    valid: u32,
    spent: Duration,
}

pub struct Drawer<'a> {
    observer: &'a Observer<'a>,
    small_specs: Vec<Arc<Spec>>,
    /// They take longer to infer, and serve for small inputs too once they are there.
    pub full_specs: OnceLock<Vec<Arc<Spec>>>,
    /// Of the full sizes, out of `WHOLE_SHARE`. It is less where an accepted solution is too slow for those.
    pub share: AtomicI64,
    pub trials: Trials<'a>,
    /// Of the accepted solutions.
    constants: Hints,
    looks_up_points: OnceLock<bool>,
    /// By whether it is for large inputs.
    records: Mutex<HashMap<(bool, Way), Record>>,
}

impl<'a> Drawer<'a> {
    pub fn new(observer: &'a Observer<'a>, small_specs: Vec<Arc<Spec>>) -> Self {
        let (full_specs, looks_up_points, records) = Default::default();
        let mut constants = Hints::default();
        for own in &observer.solutions.accepted {
            constants.add(&text::decode(&own.program.source.main().bytes));
        }
        Self {
            constants,
            looks_up_points,
            observer,
            small_specs,
            full_specs,
            share: AtomicI64::new(WHOLE_SHARE as i64),
            trials: Trials::new(observer),
            records,
        }
    }

    pub fn specs(&self) -> &[Arc<Spec>] {
        self.full_specs.get().filter(|own| !own.is_empty()).unwrap_or(&self.small_specs)
    }

    /// Takes the way that is furthest behind its share of the time. Returns what became of its input.
    pub fn draw(&self, is_large: bool, seed: u64) -> Result<Seen> {
        let (ways, started) =
            (if is_large { &LARGE_WAYS[..] } else { &SMALL_WAYS }, Instant::now());
        let lead = |&(way, share): &(Way, f64)| {
            let Record { tries, valid, spent } =
                self.records.lock().get(&(is_large, way)).copied().unwrap_or_default();
            let least = f64::from(tries + 1) * if is_large { 0.05 } else { 0.001 };
            spent.as_secs_f64().max(least)
                / share
                / (0.04 + f64::from(valid + 1) / f64::from(tries + 1))
        };
        let best = ways.iter().min_by(|a, b| lead(a).total_cmp(&lead(b)));
        let way = best.map_or(Way::Auto, |(way, _)| *way);
        self.records.lock().entry((is_large, way)).or_default().tries += 1;
        let seen = match self.input(way, is_large, seed) {
            Ok(Some(new)) => self.observer.observe(new)?,
            Err(error) if error.kind == ErrorKind::Host => return Err(error),
            _ => Seen::Invalid,
        };
        let mut records = self.records.lock();
        let record = records.entry((is_large, way)).or_default();
        record.valid += u32::from(matches!(seen, Seen::Valid(_)));
        record.spent += started.elapsed();
        Ok(seen)
    }

    fn input(&self, way: Way, is_large: bool, seed: u64) -> Result<Option<NewInput>> {
        let (helpers, sampler) = (self.observer.context.helpers, &mut Sampler::new("grow", seed));
        let recipe = match way {
            Way::Collision if !self.looks_up_points() => return Ok(None),
            Way::Auto if is_large => Some(Arc::new(Recipe::auto("size=max style=mixed"))),
            Way::Auto => {
                let size = sampler.pick(&[3, 5, 8, 12]).unwrap_or_default();
                Some(Arc::new(Recipe::auto(&format!("size=1..{size} style=mixed"))))
            }
            Way::Generator => {
                let own = helpers.problem.stress.iter().filter(|own| !own.takes_size_from_seed());
                let most = sampler.pick(&[4, 8, 30]).filter(|_| !is_large).unwrap_or(i64::MAX);
                sampler
                    .pick(&Vec::from_iter(own))
                    .map(|own| Arc::new(own.with_arguments_up_to(most)))
            }
            Way::Plan(..) | Way::Vary | Way::Enlarge => {
                let share = i128::from(self.share.load(Relaxed));
                let planned = self.plan(way, is_large, seed, sampler);
                let planned = planned.map(|own| if is_large { own.with_share(share) } else { own });
                return Ok(planned.and_then(NewInput::planned));
            }
            Way::Edit
            | Way::Copy
            | Way::Magnify
            | Way::Digits
            | Way::Wrap
            | Way::Constants
            | Way::Collision
            | Way::Threshold
            | Way::Repeat => return self.edit(way, is_large, seed, sampler),
        };
        // Inferring goes on in another thread, or has failed.
        let must_wait =
            way == Way::Auto && is_large && self.full_specs.get().is_none_or(Vec::is_empty);
        let (Some(recipe), seed) = (recipe.filter(|_| !must_wait), seed & MAX_DERIVED_SEED) else {
            return Ok(None);
        };
        // No inference is going on by then, which has the same deadline.
        if self.full_specs.get().is_some() {
            let time = self.observer.context.options.time.mul_f64(AUTO_SHARE);
            helpers.generators.auto.give_up_at(Instant::now().checked_add(time));
        }
        let input = helpers.generators.generate(&recipe, seed, Caching::None)?;
        Ok(Some(NewInput::new(input, recipe.with_seed(seed))))
    }

    /// Whether the package's own short tests name the same points again and again.
    fn looks_up_points(&self) -> bool {
        let repeats = |own: &Entry| {
            let input = self.observer.storage.fetch(&own.input).ok()?;
            Some(repeats_points(&self.specs().first()?.layout(&input)?))
        };
        *self.looks_up_points.get_or_init(|| {
            let entries = &self.observer.corpus.lock().entries;
            let tests = entries.iter().filter(|own| own.is_test && own.size <= Size::Medium);
            let (yes, no): (Vec<_>, Vec<_>) = tests.filter_map(repeats).partition(|own| *own);
            !yes.is_empty() && yes.len() >= no.len()
        })
    }

    /// One with a rare feature, or one that costs a guide much.
    fn parent(
        &self,
        may_be_costly: bool,
        is_wanted: impl Fn(&Entry) -> bool,
        sampler: &mut Sampler,
    ) -> Option<Entry> {
        let corpus = self.observer.corpus.lock();
        let rare = (!may_be_costly || sampler.coin())
            .then(|| corpus.parent(&is_wanted, sampler))
            .flatten();
        rare.or_else(|| corpus.costly(is_wanted, sampler))
    }

    fn plan(
        &self,
        way: Way,
        is_large: bool,
        seed: u64,
        sampler: &mut Sampler,
    ) -> Option<PlannedInput> {
        if let Way::Plan(scale, spec) = way {
            return Some(PlannedInput::random(self.specs().get(spec)?, scale, seed));
        }
        let is_wanted = |own: &Entry| {
            own.planned.as_ref().is_some_and(|planned| match way {
                Way::Enlarge => planned.plan.scale == Scale::Medium,
                _ => (planned.plan.scale == Scale::Full) == is_large,
            })
        };
        let parent = self.parent(is_large, is_wanted, sampler)?.planned?;
        match way {
            Way::Enlarge => {
                let same = self.specs().iter().find(|own| Arc::ptr_eq(own, &parent.spec));
                parent.enlarged(same.or(self.specs().last())?, seed)
            }
            _ => Some(parent.varied(seed)),
        }
    }

    fn edit(
        &self,
        way: Way,
        is_large: bool,
        seed: u64,
        sampler: &mut Sampler,
    ) -> Result<Option<NewInput>> {
        let is_wanted = |own: &Entry| match way {
            Way::Copy if is_large => own.size == Size::Large && own.bytes <= LARGEST_EDITED,
            Way::Repeat => own.size <= Size::Small,
            _ => own.size <= Size::Medium && own.bytes <= 3000,
        };
        let may_be_costly = is_large || way == Way::Threshold;
        let Some(parent) = self.parent(may_be_costly, is_wanted, sampler) else { return Ok(None) };
        let input = self.observer.storage.fetch(&parent.input)?;
        let spec = self.specs().first().filter(|spec| spec.validate(&input).is_ok());
        let parsers: Vec<LayoutParser<'_>> = match spec {
            Some(spec) => vec![Box::new(|input| spec.layout(input))],
            None => guess_parsers(&input, &[], true),
        };
        // A spec is much quicker to ask. If it lacks a rule, large inputs are too costly to lose to that.
        let is_valid = |input: &[u8]| match spec.map(|spec| spec.validate(input).is_ok()) {
            Some(is_valid) if !is_valid || !is_large || self.specs().len() == 1 => is_valid,
            _ => {
                !self.observer.context.is_past(1.0)
                    && self.observer.guesser.is_valid(input).unwrap_or(false)
            }
        };
        let new = |input: Vec<u8>, how: &'static str| {
            let base = parent.origin.split("; ").next().unwrap_or_default();
            NewInput { edit: Some(how), ..NewInput::new(input, format!("{base}; {how}")) }
        };
        let layout = || parsers.first().and_then(|parser| parser(&input));
        Ok(match way {
            Way::Copy => layout()
                .and_then(|own| copied(&own, sampler))
                .map(|own| new(own, "with one part copied from another")),
            Way::Magnify => layout()
                .and_then(|own| magnified(&own, sampler, &is_valid))
                .map(|own| new(own, "with its values scaled up")),
            Way::Repeat => parsers
                .first()
                .and_then(|own| edits::repeated(&input, own, seed, &is_valid))
                .map(|own| new(own, "repeated")),
            Way::Threshold => {
                let answer_to =
                    |input: &[u8]| is_valid(input).then(|| self.observer.quick_answer(input))?;
                let sides = layout().and_then(|own| around_threshold(&own, sampler, &answer_to));
                let Some([near, far]) = sides else { return Ok(None) };
                let is_unreached = near.1.takes_same_steps(&far.1);
                let side = |number, (input, answer): Side| NewInput {
                    features: vec![Feature::Threshold(number, answer.kind, is_unreached)],
                    edit: None,
                    ..new(input, "at a change in the answer")
                };
                self.observer.observe(side(0, near))?;
                Some(side(1, far))
            }
            Way::Collision => {
                let is_valid =
                    |input: &[u8]| self.observer.guesser.is_valid(input).unwrap_or(false);
                let answer_to = |input: &[u8]| Some(self.observer.quick_answer(input)?.text);
                let found = spec.zip(layout()).and_then(|(spec, layout)| {
                    with_collisions((spec, &layout), sampler, &is_valid, &answer_to)
                });
                let mut all = found.into_iter().flatten().map(|(key, input)| NewInput {
                    features: vec![Feature::Collision(key)],
                    edit: None,
                    ..new(input, "with two points moved")
                });
                let first = all.next();
                all.try_for_each(|own| self.observer.observe(own).map(drop))?;
                first
            }
            Way::Digits => layout()
                .and_then(|own| with_digits(&own, sampler, &is_valid))
                .map(|own| new(own, "with digits put into its numbers")),
            Way::Constants => layout()
                .and_then(|own| with_constants(&own, &self.constants, sampler, &is_valid))
                .map(|own| new(own, "with constants from a solution")),
            Way::Wrap => layout()
                .and_then(|own| wrapped(&own, sampler, &is_valid))
                .map(|own| new(own, "with a modulus added to some values")),
            _ => {
                let scale = if is_large { edits::Scale::Large } else { edits::Scale::Small };
                edits::edit(&input, &parsers, scale, seed, &is_valid).map(|own| new(own, "edited"))
            }
        })
    }
}
