//! Where the next input comes from: a plan, a recipe, or a variation of an input that was kept.

use std::collections::HashMap;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::editing::{Edit, Editor};
use super::observer::{NewInput, Observer, Seen};
use super::trials::Trials;
use crate::generators::{MAX_DERIVED_SEED, Sampler};
use crate::input::spec::{Scale, Spec, WHOLE_SHARE};
use crate::judge::Caching;
use crate::problem::Recipe;
use crate::search::PlannedInput;
use crate::search::corpus::Entry;
use crate::util::{ErrorKind, Result};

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
    Edit(Edit),
    Auto,
    Generator,
}

/// With how much of the time each gets, if what it draws is valid.
const SMALL_WAYS: [(Way, f64); 18] = [
    (Way::Plan(Scale::Small, 0), 4.0),
    (Way::Plan(Scale::Small, 1), 2.0),
    (Way::Plan(Scale::Medium, 0), 6.0),
    (Way::Plan(Scale::Medium, 1), 2.0),
    (Way::Vary, 3.0),
    (Way::Edit(Edit::Values), 5.0),
    (Way::Edit(Edit::Copy), 1.0),
    (Way::Edit(Edit::Magnify), 1.5),
    (Way::Edit(Edit::Digits), 1.0),
    (Way::Edit(Edit::Wrap), 0.5),
    (Way::Edit(Edit::Product), 0.7),
    (Way::Edit(Edit::Constants), 1.5),
    (Way::Edit(Edit::Collision), 6.0),
    (Way::Edit(Edit::Threshold), 2.5),
    (Way::Edit(Edit::Shear), 0.6),
    (Way::Edit(Edit::Tile), 0.7),
    (Way::Auto, 0.7),
    (Way::Generator, 2.0),
];
const LARGE_WAYS: [(Way, f64); 10] = [
    (Way::Plan(Scale::Full, 0), 5.0),
    (Way::Plan(Scale::Full, 1), 4.0),
    (Way::Vary, 3.0),
    (Way::Enlarge, 4.0),
    (Way::Edit(Edit::Values), 0.3),
    (Way::Edit(Edit::Copy), 0.7),
    (Way::Edit(Edit::Repeat), 2.0),
    (Way::Edit(Edit::Tile), 2.0),
    (Way::Auto, 0.3),
    (Way::Generator, 1.0),
];

#[derive(Clone, Copy, Default)]
struct Record {
    tries: u32,
    valid: u32,
    spent: Duration,
}

impl Record {
    /// The time that counts against a way, in seconds. It is more if the way seldom gives a valid input.
    fn charged(self, way: Way, is_large: bool) -> f64 {
        let least = f64::from(self.tries + 1) * if is_large { 0.05 } else { 0.001 };
        let valid_share = match way {
            // Few inputs allow these, and no other way gives the like.
            Way::Edit(Edit::Product | Edit::Shear) => 1.0,
            _ => f64::from(self.valid + 1) / f64::from(self.tries + 1),
        };
        self.spent.as_secs_f64().max(least) / (0.04 + valid_share)
    }
}

pub struct Drawer<'a> {
    observer: &'a Observer<'a>,
    small_specs: Vec<Arc<Spec>>,
    /// They take longer to infer, and serve for small inputs too once they are there.
    pub full_specs: OnceLock<Vec<Arc<Spec>>>,
    /// Of the full sizes, out of `WHOLE_SHARE`. It is less where an accepted solution is too slow for those.
    pub share: AtomicI64,
    pub trials: Trials<'a>,
    editor: Editor<'a>,
    /// By whether it is for large inputs.
    records: Mutex<HashMap<(bool, Way), Record>>,
}

impl<'a> Drawer<'a> {
    pub fn new(observer: &'a Observer<'a>, small_specs: Vec<Arc<Spec>>) -> Self {
        let (full_specs, records) = Default::default();
        Self {
            editor: Editor::new(observer),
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
            let record = self.records.lock().get(&(is_large, way)).copied().unwrap_or_default();
            record.charged(way, is_large) / share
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
            Way::Edit(edit) => return self.editor.edit(edit, self.specs(), is_large, seed),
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
        let parent =
            self.observer.corpus.lock().rare_or_costly(is_large, is_wanted, sampler)?.planned?;
        match way {
            Way::Enlarge => {
                let same = self.specs().iter().find(|own| Arc::ptr_eq(own, &parent.spec));
                parent.enlarged(same.or(self.specs().last())?, seed)
            }
            _ => Some(parent.varied(seed)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failed_tries_count_against_a_way_unless_it_looks_for_something_rare() {
        let ratio = |edit| {
            let [failing, working] = [0, 99].map(|valid| {
                Record { tries: 99, valid, spent: Duration::from_secs(1) }
                    .charged(Way::Edit(edit), false)
            });
            (failing / working).round()
        };
        assert_eq!([Edit::Values, Edit::Product, Edit::Shear].map(ratio), [21.0, 1.0, 1.0]);
    }
}
