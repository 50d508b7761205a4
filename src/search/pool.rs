//! New inputs that many programs are tried on, with their answers. Each is made once, when first needed.

use std::borrow::Cow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;

use super::input_sources::{InputSource, InputSources};
use super::oracle::{Candidate, Oracle};
use super::planned_input::{PlannedInput, specs_to_plan_for};
use super::run::Draw;
use crate::generators::{Sampler, iteration_seed};
use crate::host::CacheKey;
use crate::input::edits::{self, Scale};
use crate::input::layout::LayoutParser;
use crate::input::related_edits::{copied, magnified};
use crate::input::spec;
use crate::judge::{Caching, Helpers};
use crate::problem::{Generator, Helper, NEW_TEST_PREFIX, Recipe, Storage, Stored, Test, TestSet};
use crate::util::{Digest, Error, ErrorKind, MIB, Result};

/// Of the time of all the jobs, for making quick inputs and again for making slow ones.
const SHARE: f64 = 0.15;
const SLOW: Duration = Duration::from_millis(150);
const ROOM: u64 = 1024 * MIB;
/// A larger input is not cached, and counts as heavy.
const LIGHT_BYTES: usize = 16 << 10;
const LARGEST_BASE: usize = 4 << 20;
const SMALL_BASES: usize = 60;
const LARGE_BASES: usize = 8;

/// A test that is edited.
struct Base<'a> {
    test: &'a Test,
    parsers: OnceLock<Vec<LayoutParser<'static>>>,
}

/// A small input of a pool, by the pool's digest and its number there.
#[derive(Serialize)]
struct LightInput(Digest, usize);

impl CacheKey for LightInput {
    /// With whether it was slow to make.
    type Value = (Candidate, bool);
}

struct Slot {
    input: Stored,
    answer: Stored,
    origin: String,
    is_heavy: bool,
}

pub struct Pool<'a> {
    pub oracle: Oracle<'a>,
    set: &'a TestSet,
    pub seed: u64,
    /// For making quick inputs, and again for making slow ones.
    allowed: Duration,
    pub sources: InputSources,
    /// Covers all that decides its inputs and their answers.
    pub digest: Digest,
    /// The smallest first.
    bases: Vec<Base<'a>>,
    slots: Vec<OnceLock<Result<Option<Slot>>>>,
    storage: Storage,
    /// For each source.
    is_slow: Vec<AtomicBool>,
    /// On quick inputs and on slow ones.
    spent: Mutex<[Duration; 2]>,
    bytes: AtomicU64,
    first_complaint: OnceLock<String>,
}

impl<'a> Pool<'a> {
    /// Of up to `size` inputs, for a search that has `time`.
    pub fn new(
        helpers: &'a Helpers<'a>,
        set: &'a TestSet,
        seed: u64,
        size: usize,
        time: Duration,
    ) -> Result<Self> {
        let (Helpers { problem, host, .. }, sources, bases) =
            (helpers, InputSources::new(helpers)?, bases(set)?);
        let recipe_digest = |recipe: &Arc<Recipe>| {
            let generator = match &recipe.generator {
                Generator::Program(path) => {
                    match helpers.programs.helper(Helper::Generator, path) {
                        Err(error)
                            if problem.policy.skips_unusable_programs
                                && error.kind != ErrorKind::Host =>
                        {
                            None
                        }
                        program => Some(program?.identity),
                    }
                }
                Generator::Spec(spec, _) => Some(Digest::of(spec.text.as_bytes())),
                Generator::Family(..) | Generator::Auto => None,
            };
            Ok(Digest::of_value(&(generator, recipe.to_string())))
        };
        let reference =
            problem.reference.iter().map(|path| Ok(helpers.reference.program(path)?.identity));
        let recipes = sources.all.iter().filter_map(InputSource::recipe).map(recipe_digest);
        let parts = [helpers.validators.digest()].into_iter().chain(reference).chain(recipes);
        let parts =
            parts.chain(bases.iter().map(|test| set.digest(test))).collect::<Result<Vec<_>>>()?;
        let bounds = (&problem.settings, &problem.new_test_group, problem.rules.limits);
        if sources.all.is_empty() {
            host.progress.warn("there is no generator and no validator, so no hole can be proved; name one with --gen or --validator");
        }
        Ok(Self {
            oracle: Oracle::for_new_tests(helpers),
            set,
            seed,
            allowed: time.mul_f64(SHARE).saturating_mul(host.jobs as u32),
            digest: Digest::of_value(&(seed, size, bounds, parts)),
            bases: bases.into_iter().map(|test| Base { test, parsers: OnceLock::new() }).collect(),
            slots: (0..size).filter(|_| !sources.all.is_empty()).map(|_| OnceLock::new()).collect(),
            storage: Storage::new(host.cache.scratch()),
            is_slow: sources.all.iter().map(|_| AtomicBool::new(false)).collect(),
            sources,
            spent: Mutex::default(),
            bytes: AtomicU64::new(0),
            first_complaint: OnceLock::new(),
        })
    }

    pub fn size(&self) -> usize {
        self.slots.len()
    }

    /// Why there was no input to try, if that is so.
    pub fn complaint(&self) -> Option<&String> {
        let has_input = self.slots.iter().any(|slot| matches!(slot.get(), Some(Ok(Some(_)))));
        self.first_complaint.get().filter(|_| !has_input)
    }

    /// `None` if there is no time left to make it. Without `wants_heavy`, none is made that is likely to be.
    pub fn draw(&self, number: usize, wants_heavy: bool) -> Result<Option<Draw<'static>>> {
        let source = self.sources.of_draw(number);
        let is_slow = self.is_slow[source].load(Relaxed);
        let is_spent = self.spent.lock()[usize::from(is_slow)] > self.allowed
            || self.bytes.load(Relaxed) > ROOM;
        let slot = match self.slots[number].get() {
            None if is_slow && !wants_heavy => return Ok(Some(Draw::Nothing)),
            None if is_spent => return Ok(None),
            _ => self.slots[number]
                .get_or_init(|| self.fill(number, source))
                .as_ref()
                .map_err(Error::clone)?,
        };
        let Some(slot) = slot.as_ref().filter(|slot| wants_heavy || !slot.is_heavy) else {
            return Ok(Some(Draw::Nothing));
        };
        let (input, answer) =
            (self.storage.fetch(&slot.input)?.into(), self.storage.fetch(&slot.answer)?.into());
        let candidate =
            Arc::new(Candidate { input, answer, origin: slot.origin.clone(), is_shrunk: false });
        Ok(Some(if slot.is_heavy { Draw::Heavy(candidate) } else { Draw::Ready(candidate) }))
    }

    fn fill(&self, number: usize, source: usize) -> Result<Option<Slot>> {
        let (cache, key) = (&self.oracle.helpers.host.cache, LightInput(self.digest, number));
        let size = |candidate: &Candidate| candidate.input.len() + candidate.answer.len();
        let (mut made, started) = (cache.get(&key), Instant::now());
        if made.is_none() {
            let candidate =
                self.make(&self.sources.all[source], iteration_seed(self.seed, number as u64))?;
            let is_slow = started.elapsed() > SLOW;
            self.is_slow[source].store(is_slow, Relaxed);
            self.spent.lock()[usize::from(is_slow)] += started.elapsed();
            self.bytes.fetch_add(candidate.as_ref().map_or(0, size) as u64, Relaxed);
            made = candidate.map(|candidate| (candidate, is_slow));
            made.iter()
                .filter(|made| size(&made.0) <= LIGHT_BYTES)
                .for_each(|made| cache.put(&key, made));
        }
        let Some((candidate, is_slow)) = made else { return Ok(None) };
        let (is_heavy, Candidate { input, answer, origin, .. }) =
            (is_slow || size(&candidate) > LIGHT_BYTES, candidate);
        Ok(Some(Slot {
            input: self.storage.hold(input)?,
            answer: self.storage.hold(answer)?,
            origin,
            is_heavy,
        }))
    }

    /// `None` if the generator, a validator or the reference would not have it.
    pub fn make(&self, source: &InputSource, seed: u64) -> Result<Option<Candidate>> {
        let count = self.bases.len();
        let (scale, bases) = match source {
            InputSource::Recipe(recipe) => return self.generate(recipe, seed),
            InputSource::Planned(scale) => {
                return self.plan(*scale, seed)?.map_or(Ok(None), |own| self.follow(&own));
            }
            InputSource::Shortened => {
                let planned = self.plan(spec::Scale::Full, seed)?;
                return planned.map_or(Ok(None), |own| self.follow(&own.shortened()));
            }
            InputSource::SmallEdits => (Scale::Small, &self.bases[..count.min(SMALL_BASES)]),
            InputSource::LargeEdits => {
                (Scale::Large, &self.bases[count.saturating_sub(LARGE_BASES)..])
            }
        };
        let Some(base) = bases.get(Sampler::new("base", seed).index(bases.len())) else {
            return Ok(None);
        };
        let input = self.set.input(base.test)?;
        let parsers = base.parsers.get_or_init(|| self.parsers(&input));
        self.edit(&input, parsers, scale, seed, &format!("test `{}`", base.test.plan.name))
    }

    pub fn plan(&self, scale: spec::Scale, seed: u64) -> Result<Option<PlannedInput>> {
        let specs = specs_to_plan_for(self.oracle.helpers, scale)?;
        let spec = specs.get(Sampler::new("spec", seed).index(specs.len()));
        Ok(spec.map(|spec| PlannedInput::random(spec, scale, seed)))
    }

    pub fn follow(&self, planned: &PlannedInput) -> Result<Option<Candidate>> {
        let (Some(input), origin) = (planned.input(), planned.origin()) else { return Ok(None) };
        self.unless_refused(self.oracle.accept(input, "the input", origin.clone()), &origin)
    }

    pub fn generate(&self, recipe: &Recipe, seed: u64) -> Result<Option<Candidate>> {
        let (input, origin) = (
            self.oracle.helpers.generators.generate(recipe, seed, Caching::None),
            recipe.with_seed(seed),
        );
        self.unless_refused(
            input.and_then(|input| self.oracle.accept(input, "the input", origin.clone())),
            &origin,
        )
    }

    /// `name` is what to call `input`.
    pub fn edit(
        &self,
        input: &[u8],
        parsers: &[LayoutParser<'_>],
        scale: Scale,
        seed: u64,
        name: &str,
    ) -> Result<Option<Candidate>> {
        let progress = self.oracle.helpers.host.progress;
        let is_valid = |input: &[u8]| {
            !progress.is_interrupted() && matches!(self.oracle.validate(input), Ok(Ok(())))
        };
        let (sampler, layout) = (&mut Sampler::new("way", seed), || parsers.first()?(input));
        let edited = match sampler.index(8) {
            0 => layout().and_then(|own| copied(&own, sampler)).filter(|own| is_valid(own)),
            1 if scale == Scale::Small => {
                layout().and_then(|own| magnified(&own, sampler, &is_valid))
            }
            _ => edits::edit(input, parsers, scale, seed, &is_valid),
        };
        let Some(edited) = edited else { return Ok(None) };
        let origin = format!("an edit of {name}");
        self.unless_refused(self.oracle.answer(edited, origin.clone()), &origin)
    }

    pub fn parsers(&self, input: &[u8]) -> Vec<LayoutParser<'static>> {
        let others = self.bases.iter().take(SMALL_BASES).step_by(4);
        let others = others.filter_map(|base| self.set.input(base.test).ok());
        self.oracle.parsers(input, || {
            others.filter(|other| other.len() <= LIGHT_BYTES).map(Cow::into_owned).collect()
        })
    }

    pub fn unless_refused(
        &self,
        made: Result<Candidate>,
        origin: &str,
    ) -> Result<Option<Candidate>> {
        match made {
            Err(error) if error.kind != ErrorKind::Host => {
                self.first_complaint.get_or_init(|| format!("{origin}: {}", error.message));
                Ok(None)
            }
            made => made.map(Some),
        }
    }
}

/// Not the tests that `--apply` added, so that the next run tries the same inputs.
fn bases<'a>(set: &'a TestSet) -> Result<Vec<&'a Test>> {
    let mut sized = Vec::new();
    for test in set.tests.iter().filter(|test| {
        [&test.plan.name, &test.plan.entry].iter().all(|name| !name.contains(NEW_TEST_PREFIX))
    }) {
        sized.push((set.input(test)?.len(), test));
    }
    sized.retain(|(size, _)| *size <= LARGEST_BASE);
    sized.sort_by_key(|(size, _)| *size);
    let small =
        sized.iter().take_while(|(size, _)| *size <= LIGHT_BYTES).count().max(1).min(sized.len());
    let (small, large) = sized.split_at(small);
    let spread = |tests: &[(usize, &'a Test)], most: usize| {
        Vec::from_iter(
            tests.iter().rev().step_by(tests.len() / most + 1).rev().map(|(_, test)| *test),
        )
    };
    Ok([spread(small, SMALL_BASES), spread(large, LARGE_BASES)].concat())
}
