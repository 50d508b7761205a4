//! The new inputs that survivors are tried on, with their answers. Each is made once, when first needed.

use std::borrow::Cow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::input_sources::{InputSource, InputSources};
use crate::formats::NEW_TEST_PREFIX;
use crate::generators::{Sampler, iteration_seed};
use crate::jobs::harden::Run;

use crate::input::edits::{self, Scale};
use crate::input::guess::guess_parsers;
use crate::input::layout::LayoutParser;
use crate::judge::{Caching, Test};
use crate::problem::{Generator, Recipe, Storage, Stored};
use crate::util::{Digest, Error, ErrorKind, Key, MIB, Result};

/// Of the time of all the jobs, for making quick inputs and again for making slow ones.
const SHARE: f64 = 0.15;
const SLOW: Duration = Duration::from_millis(150);
const ROOM: u64 = 1024 * MIB;
/// A larger input is not cached, and counts as heavy.
const LIGHT_BYTES: usize = 16 << 10;
const LARGEST_BASE: usize = 4 << 20;
const SMALL_BASES: usize = 60;
const LARGE_BASES: usize = 8;

/// A valid input and its answer.
pub struct Probe<'p> {
    pub input: Cow<'p, [u8]>,
    pub answer: Cow<'p, [u8]>,
    pub origin: Cow<'p, str>,
}

pub enum Drawn<'p> {
    Probe(Probe<'p>, bool),
    /// The generator, the validator or the reference would not have it.
    Nothing,
    OutOfTime,
}

type Slot = Option<(Stored, Stored, String, bool)>;

/// A test that is edited.
struct Base<'a> {
    test: &'a Test,
    parsers: OnceLock<Vec<LayoutParser<'static>>>,
}

pub struct Pool<'a> {
    run: Run<'a>,
    pub sources: InputSources,
    pub identity: Digest,
    /// The smallest first.
    bases: Vec<Base<'a>>,
    slots: Vec<OnceLock<Result<Slot>>>,
    storage: Storage,
    is_slow: Vec<AtomicBool>,
    /// Microseconds on quick inputs and on slow ones.
    spent: [AtomicU64; 2],
    bytes: AtomicU64,
    first_complaint: Mutex<Option<String>>,
}

impl<'a> Pool<'a> {
    pub fn new(run: Run<'a>) -> Result<Self> {
        let (jury, options) = (run.jury, run.options);
        let sources = InputSources::new(jury)?;
        let mut key = Key::new("pool")
            .number(options.seed)
            .number(options.inputs as u64)
            .part(jury.validators_identity()?.0);
        key = key.part(format!(
            "{:?} {:?} {:?}",
            jury.problem.settings,
            jury.problem.home_group(),
            jury.problem.limits
        ));
        if let Some(path) = &jury.problem.reference {
            key = key.part(jury.reference(path)?.identity.0);
        }
        for source in &sources.all {
            let InputSource::Recipe(recipe) = source else { continue };
            key = match &recipe.generator {
                Generator::Program(path) => match jury.helper_identity("generator", path) {
                    Err(error) if jury.problem.is_foreign && error.kind != ErrorKind::Host => key,
                    identity => key.part(identity?.0),
                },
                Generator::Spec(spec, _) => key.part(&*spec.text),
                Generator::Family(..) => key,
            }
            .part(recipe.to_string());
        }
        let tests = bases(run)?;
        for test in &tests {
            key = key.part(run.set.identity(test)?.0);
        }
        if sources.all.is_empty() {
            jury.host.progress.warn("there is no generator and no validator, so no hole can be proved; name one with --gen or --validator");
        }
        let count = if sources.all.is_empty() { 0 } else { options.inputs };
        Ok(Self {
            run,
            identity: key.finish(),
            bases: tests.into_iter().map(|test| Base { test, parsers: OnceLock::new() }).collect(),
            slots: (0..count).map(|_| OnceLock::new()).collect(),
            storage: Storage::new(jury.host.cache.scratch()),
            is_slow: sources.all.iter().map(|_| AtomicBool::new(false)).collect(),
            sources,
            spent: Default::default(),
            bytes: AtomicU64::new(0),
            first_complaint: Mutex::default(),
        })
    }

    pub fn size(&self) -> usize {
        self.slots.len()
    }

    /// Why there was no input to try, if that is so.
    pub fn complaint(&self) -> Option<String> {
        let has_probe = self.slots.iter().any(|slot| matches!(slot.get(), Some(Ok(Some(_)))));
        self.first_complaint
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
            .filter(|_| !has_probe)
    }

    /// With a probe comes whether it is heavy. Without `wants_heavy`, none is made that is likely to be.
    pub fn draw(&self, draw: usize, wants_heavy: bool) -> Result<Drawn<'_>> {
        let (source, host) = (self.sources.of_draw(draw), self.run.jury.host);
        let is_slow = self.is_slow[source].load(Relaxed);
        let allowed = self.run.options.time.as_secs_f64() * SHARE * host.jobs as f64;
        let is_spent = self.spent[usize::from(is_slow)].load(Relaxed) as f64 / 1e6 > allowed
            || self.bytes.load(Relaxed) > ROOM;
        match self.slots[draw].get() {
            None if is_slow && !wants_heavy => return Ok(Drawn::Nothing),
            None if is_spent => return Ok(Drawn::OutOfTime),
            _ => {}
        }
        let slot = self.slots[draw].get_or_init(|| self.fill(draw, source));
        Ok(match slot.as_ref().map_err(Error::clone)? {
            Some((.., true)) if !wants_heavy => Drawn::Nothing,
            Some((input, answer, origin, is_heavy)) => {
                let (input, answer) = (self.storage.fetch(input)?, self.storage.fetch(answer)?);
                Drawn::Probe(Probe { input, answer, origin: origin.into() }, *is_heavy)
            }
            None => Drawn::Nothing,
        })
    }

    fn fill(&self, draw: usize, source: usize) -> Result<Slot> {
        type Stored = Option<(Vec<u8>, Vec<u8>, String, bool)>;
        let (cache, started) = (&self.run.jury.host.cache, Instant::now());
        let key = Key::new("probe").part(self.identity.0).number(draw as u64).finish();
        let stored: Stored =
            match cache.get(key).and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
                Some(stored) => stored,
                None => {
                    let probe = self.make(
                        &self.sources.all[source],
                        iteration_seed(self.run.options.seed, draw as u64),
                    )?;
                    let is_slow = started.elapsed() > SLOW;
                    let size =
                        probe.as_ref().map_or(0, |probe| probe.input.len() + probe.answer.len());
                    self.is_slow[source].store(is_slow, Relaxed);
                    self.spent[usize::from(is_slow)]
                        .fetch_add(started.elapsed().as_micros() as u64, Relaxed);
                    self.bytes.fetch_add(size as u64, Relaxed);
                    let is_heavy = is_slow || size > LIGHT_BYTES;
                    let made = probe.map(|Probe { input, answer, origin }| {
                        (input.into(), answer.into(), origin.into(), is_heavy)
                    });
                    if made.is_some() && size <= LIGHT_BYTES {
                        cache.put(key, &postcard::to_stdvec(&made).unwrap_or_default());
                    }
                    made
                }
            };
        stored
            .map(|(input, answer, origin, is_heavy)| {
                Ok((self.storage.hold(input)?, self.storage.hold(answer)?, origin, is_heavy))
            })
            .transpose()
    }

    pub fn make(&self, source: &InputSource, seed: u64) -> Result<Option<Probe<'static>>> {
        let scale = match source {
            InputSource::Recipe(recipe) => return self.generate(recipe, seed),
            InputSource::SmallEdits => Scale::Small,
            InputSource::LargeEdits => Scale::Large,
        };
        let mut sampler = Sampler::new("base", seed);
        let (from, to) = match (scale, self.bases.len()) {
            (Scale::Large, count) => (count.saturating_sub(LARGE_BASES), count),
            (_, count) => (0, count.min(SMALL_BASES)),
        };
        let Some(base) = self.bases.get(from + sampler.index(to - from)) else { return Ok(None) };
        let input = self.run.set.input(base.test)?;
        let parsers = base.parsers.get_or_init(|| self.parsers(&input));
        let edited = edits::edit(&input, parsers, scale, seed, &|input| self.is_valid(input));
        edited.map_or(Ok(None), |input| {
            self.answered(input, format!("an edit of test `{}`", base.test.plan.name))
        })
    }

    pub fn parsers(&self, input: &[u8]) -> Vec<LayoutParser<'static>> {
        if let Some(spec) = self.run.jury.problem.spec().cloned() {
            return vec![Box::new(move |input| spec.layout(input))];
        }
        let others = self
            .bases
            .iter()
            .take(SMALL_BASES)
            .step_by(4)
            .filter_map(|base| self.run.set.input(base.test).ok());
        guess_parsers(
            input,
            &others
                .filter(|other| other.len() <= LIGHT_BYTES)
                .map(Cow::into_owned)
                .collect::<Vec<_>>(),
            true,
        )
    }

    pub fn generate(&self, recipe: &Recipe, seed: u64) -> Result<Option<Probe<'static>>> {
        let origin = recipe.with_seed(seed);
        let valid = self
            .run
            .jury
            .generate(recipe, seed, Caching::Quick)
            .and_then(|input| self.validate(&input).map(|()| input));
        self.unless_refused(valid, &origin)?.map_or(Ok(None), |input| self.answered(input, origin))
    }

    fn validate(&self, input: &[u8]) -> Result<()> {
        let (jury, problem) = (self.run.jury, self.run.jury.problem);
        jury.validate_under(input, problem.home_group(), &problem.settings, Caching::Quick)?
            .map_err(|invalid| invalid.error("the input"))
    }

    pub fn is_valid(&self, input: &[u8]) -> bool {
        !self.run.jury.host.progress.is_interrupted() && self.validate(input).is_ok()
    }

    /// The input has to be valid. A reference that is too slow for it makes it no test.
    pub fn answered(&self, input: Vec<u8>, origin: String) -> Result<Option<Probe<'static>>> {
        let (jury, problem) = (self.run.jury, self.run.jury.problem);
        let answer = self.unless_refused(
            jury.answer_within(&input, &problem.settings, problem.limits.time, Caching::Quick),
            &origin,
        )?;
        Ok(answer.map(|answer| Probe {
            input: input.into(),
            answer: answer.into(),
            origin: origin.into(),
        }))
    }

    fn unless_refused(&self, made: Result<Vec<u8>>, origin: &str) -> Result<Option<Vec<u8>>> {
        match made {
            Err(error) if error.kind != ErrorKind::Host => {
                let mut first = self.first_complaint.lock().unwrap_or_else(PoisonError::into_inner);
                first.get_or_insert_with(|| format!("{origin}: {}", error.message));
                Ok(None)
            }
            made => made.map(Some),
        }
    }
}

/// Not the tests that `--apply` added, so that the next run tries the same inputs.
fn bases<'a>(run: Run<'a>) -> Result<Vec<&'a Test>> {
    let mut sized = Vec::new();
    for test in run.set.tests.iter().filter(|test| {
        [&test.plan.name, &test.plan.entry].iter().all(|name| !name.contains(NEW_TEST_PREFIX))
    }) {
        sized.push((run.set.input(test)?.len(), test));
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
