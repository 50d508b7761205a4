//! The recipe `auto`: valid inputs from a spec, from the validators, or from the tests alone.
//!
//! `input::infer` does the thinking. This gives it the package's inputs and runs the validators for it.

mod hooks;
mod sources;
mod tracer;

use std::collections::{HashMap, HashSet};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use parking_lot::Mutex;
use serde::Serialize;

use super::programs::{Caching, Programs};
use super::validators::Validators;
use crate::host::{CacheKey, FileStamp, file_stamp};
use crate::input::infer::{Depth, Drawer, Drawn, Evidence, Inferred, SMALL_SIZE, infer, repaired};
use crate::input::spec::{Spec, SpecOptions};
use crate::problem::{Problem, TestSettings};
use crate::util::{Digest, Error, ErrorKind, Result};
use sources::Sources;

/// With no validator, a size may be this large though no sample's is.
const USUAL_ROOM: i128 = 10;
const MOST_ROOM: i128 = 1_000_000;

#[derive(Serialize)]
struct Inference<'a> {
    /// Each build may infer in its own way.
    build: Option<FileStamp>,
    validators: Digest,
    settings: &'a TestSettings,
    inputs: Vec<Digest>,
    depth: Depth,
}

impl CacheKey for Inference<'_> {
    type Value = Inferred;
}

type Slot = Arc<OnceLock<Result<Arc<Drawer>>>>;

pub struct Auto<'a> {
    problem: &'a Problem,
    programs: Arc<Programs<'a>>,
    validators: Arc<Validators<'a>>,
    sources: OnceLock<Result<Sources>>,
    drawers: Mutex<HashMap<Depth, Slot>>,
    small_is_enough: OnceLock<Result<bool>>,
    /// Inferring for large inputs starts with the same questions as for small ones.
    guesses: Mutex<HashMap<Digest, bool>>,
    has_timed_out: AtomicBool,
    deadline: Mutex<Option<Instant>>,
    warned: Mutex<HashSet<&'static str>>,
}

impl<'a> Auto<'a> {
    pub fn new(
        problem: &'a Problem,
        programs: Arc<Programs<'a>>,
        validators: Arc<Validators<'a>>,
    ) -> Self {
        let (sources, drawers, small_is_enough, guesses, deadline, warned) = Default::default();
        Self {
            problem,
            programs,
            validators,
            sources,
            drawers,
            small_is_enough,
            guesses,
            has_timed_out: false.into(),
            deadline,
            warned,
        }
    }

    /// Whether there is anything to go by.
    pub fn is_possible(&self) -> bool {
        self.validators.exist() || !self.problem.tests.is_empty()
    }

    /// `arguments` are as for a spec. With no validator, the input is only likely to be valid.
    pub fn generate(&self, arguments: &[String], seed: u64) -> Result<Vec<u8>> {
        let sizes =
            Vec::from_iter(arguments.iter().filter(|own| own.starts_with("size=")).cloned());
        let options = SpecOptions::parse(&Spec::default(), &sizes)?;
        let is_bare = arguments.is_empty();
        let ((_, size), _) =
            if is_bare { options.size_and_style(seed) } else { options.size_and_style(0) };
        let asks_for_more =
            arguments.iter().any(|own| !own.starts_with("size=") && !own.starts_with("style="));
        let depth = match size {
            _ if self.validators.exist() && size <= SMALL_SIZE && !asks_for_more => Depth::Small,
            _ if self.validators.exist() => Depth::Full,
            USUAL_ROOM..=MOST_ROOM if !is_bare => Depth::Room(size),
            _ => Depth::Room(USUAL_ROOM),
        };
        let drawer = self.drawer(depth)?;
        let tracer =
            if self.problem.spec().is_some() { None } else { self.sources()?.tracer.as_deref() };
        // Starting a fork server costs a run, so it waits until a draw has been refused. A validator that
        // has looped once is likely to loop again.
        let quick = OnceLock::new();
        let check = |input: &[u8]| {
            self.stop_if_late()?;
            if quick.get().is_none() && self.has_timed_out.load(Relaxed) {
                let _ = quick.set(self.quick_validators()?);
            }
            let guess = quick.get().and_then(|quick| sources::guess_validity(quick, input));
            let is_valid = guess != Some(false) && self.is_valid(input)?;
            if !is_valid && quick.get().is_none() && self.sources()?.is_python {
                let _ = quick.set(self.quick_validators()?);
            }
            Ok(is_valid)
        };
        let drawn = drawer.draw((arguments, size), seed, &check, tracer)?;
        if !self.validators.exist() {
            self.warn_once("guessed", || {
                Ok("there is no validator, so the constraints are guessed from the tests; `rinkside infer` shows them".to_owned())
            })?;
        }
        match drawn {
            Drawn::AsAsked(input) => Ok(input),
            Drawn::Smaller(input, _) if is_bare => Ok(input),
            Drawn::Smaller(input, refused) => {
                let why = || {
                    Ok(format!(
                        "`auto` found no valid input that large, and made a smaller one{}",
                        self.reason(refused)?
                    ))
                };
                self.warn_once("smaller", why).map(|()| input)
            }
            Drawn::NothingNew(Some(input), refused) => {
                let why = || {
                    Ok(format!(
                        "`auto` found no new valid input, and gave a known one{}",
                        self.reason(refused)?
                    ))
                };
                self.warn_once("known", why).map(|()| input)
            }
            Drawn::NothingNew(None, refused) => {
                let error =
                    Error::package(format!("`auto` found no valid input{}", self.reason(refused)?));
                Err(error
                    .hint("add a valid test for it to start from, or write a spec or a generator"))
            }
        }
    }

    /// The package's spec, or else one that is inferred far enough for small inputs.
    pub fn small_spec(&self) -> Result<Option<Arc<Spec>>> {
        let depth = if self.validators.exist() { Depth::Small } else { Depth::Room(USUAL_ROOM) };
        Ok(self.drawer(depth)?.spec.clone())
    }

    /// What is inferred for small inputs or for all, and then a narrower spec if there is one.
    pub fn specs(&self, is_full: bool) -> Result<Vec<Arc<Spec>>> {
        let is_enough = || self.small_is_enough.get_or_init(|| self.is_small_enough()).clone();
        let drawer =
            self.drawer(if is_full && !is_enough()? { Depth::Full } else { Depth::Small })?;
        Ok(drawer.spec.iter().chain(&drawer.narrower).cloned().collect())
    }

    /// Whether the validator has stated every bound, and accepts the largest input that those allow.
    fn is_small_enough(&self) -> Result<bool> {
        let drawer = self.drawer(Depth::Small)?;
        let is_known = drawer.inferred.has_all_bounds && drawer.narrower.is_none();
        let Some(spec) = drawer.spec.as_ref().filter(|_| is_known) else { return Ok(false) };
        let largest = spec.generate(&SpecOptions::parse(spec, &["size=max".to_owned()])?, 0);
        largest.map_or(Ok(false), |input| self.is_valid(&input))
    }

    /// With its numbers moved into the bounds that the validator reads them with, if it can be watched.
    pub fn repaired(&self, input: &[u8], seed: u64) -> Result<Option<Vec<u8>>> {
        self.sources()?.tracer.as_deref().map_or(Ok(None), |tracer| repaired(tracer, input, seed))
    }

    /// An inference or a draw that is still going on by then fails.
    pub fn give_up_at(&self, deadline: Option<Instant>) {
        *self.deadline.lock() = deadline;
    }

    /// All that can be inferred, whether or not the package has a spec.
    pub fn inferred(&self) -> Result<Inferred> {
        self.infer(if self.validators.exist() { Depth::Full } else { Depth::Room(USUAL_ROOM) })
    }

    /// What the validators say of an input, on a line of its own.
    pub fn reason(&self, refused: Option<Vec<u8>>) -> Result<String> {
        let validity =
            refused.map(|input| self.validators.validate(&input, Caching::None)).transpose()?;
        Ok(validity
            .and_then(std::result::Result::err)
            .map_or_else(String::new, |why| format!("\n{}", why.error("a draw").message)))
    }

    fn warn_once(
        &self,
        topic: &'static str,
        warning: impl FnOnce() -> Result<String>,
    ) -> Result<()> {
        if self.warned.lock().insert(topic) {
            self.programs.host.progress.warn(&warning()?);
        }
        Ok(())
    }

    fn stop_if_late(&self) -> Result<()> {
        let is_late = self.deadline.lock().is_some_and(|own| Instant::now() > own);
        if is_late { Err(Error::usage("`auto` ran out of time")) } else { Ok(()) }
    }

    fn is_valid(&self, input: &[u8]) -> Result<bool> {
        match self.validators.validate(input, Caching::None) {
            Err(error) if error.kind == ErrorKind::TooSlow => {
                self.has_timed_out.store(true, Relaxed);
                Ok(false)
            }
            validity => Ok(validity?.is_ok()),
        }
    }

    /// The validators with a short time limit, and for Python with fork servers. Their results are guesses.
    pub fn quick_validators(&self) -> Result<Validators<'a>> {
        self.sources()?.quick_validators(self.problem, self.programs.host, false)
    }

    fn sources(&self) -> Result<&Sources> {
        let gather = || Sources::gather(self.problem, &self.programs, &self.validators);
        self.sources.get_or_init(gather).as_ref().map_err(Error::clone)
    }

    fn drawer(&self, depth: Depth) -> Result<Arc<Drawer>> {
        let slot = self.drawers.lock().entry(depth).or_default().clone();
        let make = || match self.problem.spec() {
            Some(spec) => Ok(Drawer::of_spec(spec.clone())),
            None => self.infer(depth).map(Drawer::new),
        };
        slot.get_or_init(|| make().map(Arc::new)).clone()
    }

    fn infer(&self, depth: Depth) -> Result<Inferred> {
        let sources = self.sources()?;
        let inputs = sources::inputs(self.problem, depth != Depth::Small)?;
        if inputs.is_empty() && sources.tracer.is_none() {
            let why = if self.validators.exist() {
                "a validator that can only be asked yes or no"
            } else {
                "no validator"
            };
            return Err(Error::usage(format!(
                "there is no test to learn the input's format from, and {why}"
            ))
            .hint("put a sample in a folder as NAME.in, and name that folder with -p"));
        }
        let key = Inference {
            build: std::env::current_exe().ok().and_then(|own| file_stamp(&own)),
            validators: self.validators.digest()?,
            settings: &self.problem.settings,
            inputs: inputs.iter().map(|input| Digest::of(input)).collect(),
            depth,
        };
        self.programs.host.cache.get_or_make(&key, || {
            let quick = self.quick_validators()?;
            let check = |input: &[u8]| {
                self.programs.host.progress.stop_if_interrupted()?;
                self.stop_if_late()?;
                let digest = Digest::of(input);
                let known = self.guesses.lock().get(&digest).copied();
                let guess = known.or_else(|| sources::guess_validity(&quick, input));
                let is_valid = guess.map_or_else(|| self.is_valid(input), Ok)?;
                self.guesses.lock().insert(digest, is_valid);
                Ok(is_valid)
            };
            let plain = sources.quick_validators(self.problem, self.programs.host, true)?;
            let reasons = |input: &[u8]| self.stop_if_late().and_then(|()| plain.reasons(input));
            let validator = self.validators.exist().then_some((&check as _, &reasons as _));
            let (tracer, hints, runs) = (sources.tracer.as_deref(), &sources.hints, sources.runs);
            let bytes_per_run = sources.bytes_per_run;
            infer(&Evidence {
                inputs: &inputs,
                validator,
                tracer,
                hints,
                runs,
                bytes_per_run,
                depth,
            })
        })
    }
}
