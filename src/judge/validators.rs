//! Validating an input, by specs, scripts and programs.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;

use super::guess_time::GuessTime;
use super::programs::{Caching, Programs};
use crate::host::{CacheKey, Call, End, Limits, Program};
use crate::input::spec::Fault;
use crate::problem::{Helper, PlannedTest, Problem, TestSettings, Validator};
use crate::util::{Digest, Error, ErrorKind, Place, Result, text};

/// A validator's reason for rejecting an input.
#[derive(Debug)]
pub enum Invalid {
    BySpec(Box<Fault>),
    ByProgram(String),
}

pub type Validity = std::result::Result<(), Invalid>;

impl Invalid {
    /// For when no input from the spec was valid.
    pub fn of_all_from_spec(&self) -> Error {
        let why = match self {
            Self::BySpec(fault) => fault.to_string(),
            Self::ByProgram(said) => said.clone(),
        };
        Error::package(format!("a validator refused every input that the spec generated, so the spec lacks one of its rules\n{why}"))
.hint("state that rule in the spec, or write a generator program that keeps it; for a test, a higher `tries` draws for longer")
    }

    /// `name` is what to call the input.
    pub fn error(&self, name: &str) -> Error {
        let (why, place): (String, Option<&Place>) = match self {
            Self::BySpec(fault) => (fault.to_string(), Some(&fault.place)),
            Self::ByProgram(said) => (said.clone(), None),
        };
        Error::usage(format!("{name} is invalid: {why}")).at(place)
    }
}

/// An input that passed. One that was refused is not remembered.
#[derive(Serialize)]
enum KnownValid<'a> {
    ByScript { script: &'a str, input: Digest },
    ByProgram { program: Digest, call: Digest, exits_with_42: bool },
}

impl CacheKey for KnownValid<'_> {
    type Value = ();
}

#[derive(Serialize)]
struct Fits<'a> {
    validators: Digest,
    input: Digest,
    group: &'a str,
    settings: &'a TestSettings,
}

impl CacheKey for Fits<'_> {
    type Value = bool;
}

pub struct Validators<'a> {
    problem: &'a Problem,
    programs: Arc<Programs<'a>>,
    unusable: OnceLock<Vec<PathBuf>>,
    most_time: Mutex<Duration>,
    guess_time: Option<Mutex<GuessTime>>,
}

impl<'a> Validators<'a> {
    pub fn new(problem: &'a Problem, programs: Arc<Programs<'a>>) -> Self {
        let (unusable, most_time) = (OnceLock::new(), Mutex::new(Duration::MAX));
        Self { problem, programs, unusable, most_time, guess_time: None }
    }

    /// Then a program that has run out of time once is stopped much sooner.
    pub fn for_guesses(self) -> Self {
        Self { guess_time: Some(Mutex::default()), ..self }
    }

    /// For a search, which cannot wait as long for one input as the package allows.
    pub fn give_up_after(&self, time: Duration) {
        *self.most_time.lock() = time;
    }

    fn limits(&self, usual: Limits) -> Limits {
        Limits { cpu: usual.cpu.min(*self.most_time.lock()), ..usual }
    }

    /// For an input that is no test of the package.
    pub fn validate(&self, input: &[u8], caching: Caching) -> Result<Validity> {
        self.validate_in(input, None, &self.problem.settings, caching)
    }

    pub fn validate_as(
        &self,
        input: &[u8],
        test: &PlannedTest,
        caching: Caching,
    ) -> Result<Validity> {
        let mut validity =
            self.validate_in(input, test.group.as_deref(), &test.settings, caching)?;
        for group in &test.also_in {
            if validity.is_ok() {
                let settings = self.problem.group_settings.get(group).unwrap_or(&test.settings);
                validity = self.validate_in(input, Some(group), settings, caching)?;
            }
        }
        Ok(validity)
    }

    /// Whether the input meets the bounds of a group.
    pub fn fits(&self, input: &[u8], group: &str) -> Result<bool> {
        let member = self.problem.tests.iter().rfind(|test| test.group.as_deref() == Some(group));
        let own = self.problem.group_settings.get(group).or(member.map(|test| &test.settings));
        let settings = own.unwrap_or(&self.problem.settings);
        let key = Fits { validators: self.digest()?, input: Digest::of(input), group, settings };
        let fits = || Ok(self.validate_in(input, Some(group), settings, Caching::None)?.is_ok());
        self.programs.host.cache.get_or_make(&key, fits)
    }

    /// `group` names tighter bounds that the input has to meet.
    pub fn validate_in(
        &self,
        input: &[u8],
        group: Option<&str>,
        settings: &TestSettings,
        caching: Caching,
    ) -> Result<Validity> {
        for validator in self.usable() {
            let validity = self.by_one(validator, input, (group, settings), caching)?;
            if validity.is_err() {
                return Ok(validity);
            }
        }
        Ok(Ok(()))
    }

    /// For each validator: why it refuses the input, if it does.
    pub fn reasons(&self, input: &[u8]) -> Result<Vec<Option<String>>> {
        let settings = &self.problem.settings;
        let reason =
            |validator| match self.by_one(validator, input, (None, settings), Caching::None) {
                Err(error) if error.kind == ErrorKind::TooSlow => Ok(Some(String::new())),
                validity => Ok(validity?.err().map(|why| why.error("it").message)),
            };
        self.usable().map(reason).collect()
    }

    fn by_one(
        &self,
        validator: &Validator,
        input: &[u8],
        (group, settings): (Option<&str>, &TestSettings),
        caching: Caching,
    ) -> Result<Validity> {
        match validator {
            Validator::Spec(spec) => {
                let spec = spec.in_group(group).unwrap_or(spec);
                Ok(spec.validate(input).map(drop).map_err(Invalid::BySpec))
            }
            Validator::Checktestdata(script) => self.unless_known_valid(
                caching,
                || KnownValid::ByScript { script: &script.text, input: Digest::of(input) },
                || script.rejection(input, self.limits(self.problem.rules.limits.for_helper()).cpu),
            ),
            Validator::Program(path) => self.run_program(path, settings, input, caching),
        }
    }

    pub fn usable(&self) -> impl Iterator<Item = &Validator> {
        let all = self.problem.validators.iter();
        all.filter(
            |validator| !matches!(validator, Validator::Program(path) if !self.is_usable(path)),
        )
    }

    pub fn exist(&self) -> bool {
        self.usable().next().is_some()
    }

    /// No verdict depends on a validator, so the policy may let a package do without one that has no
    /// toolchain here, or lacks a file.
    pub fn is_usable(&self, validator: &PathBuf) -> bool {
        let (problem, programs) = (self.problem, &self.programs);
        let is_missing = |path: &&PathBuf| {
            let why = match problem.build.of_program(path).is_some_and(|own| own.has_broken_link) {
                true => programs
                    .helper(Helper::Validator, path)
                    .err()
                    .filter(|error| error.kind != ErrorKind::Host)
                    .map(|_| "it lacks the file behind a broken link".to_owned()),
                false => programs
                    .toolchains
                    .check_language(path, &problem.build)
                    .err()
                    .map(|error| error.message),
            };
            why.map(|why| programs.warn(format!("skipped the validator {}: {why}", path.display())))
                .is_some()
        };
        let find = || problem.validator_programs().filter(is_missing).cloned().collect();
        !problem.policy.skips_unusable_programs
            || !self.unusable.get_or_init(find).contains(validator)
    }

    /// Covers all that validity depends on, besides the input and its settings.
    pub fn digest(&self) -> Result<Digest> {
        let digest = |validator: &Validator| match validator {
            Validator::Spec(spec) => Ok(Digest::of(spec.text.as_bytes())),
            Validator::Checktestdata(script) => Ok(Digest::of(script.text.as_bytes())),
            Validator::Program(path) => Ok(self.programs.helper(Helper::Validator, path)?.identity),
        };
        let digests = self.usable().map(digest).collect::<Result<Vec<_>>>()?;
        Ok(Digest::of_value(&(digests, self.problem.policy.validators_exit_with_42)))
    }

    fn unless_known_valid<'k>(
        &self,
        caching: Caching,
        key: impl FnOnce() -> KnownValid<'k>,
        rejection: impl FnOnce() -> Result<Option<String>>,
    ) -> Result<Validity> {
        let (cache, key) = (&self.programs.host.cache, (caching != Caching::None).then(key));
        if key.as_ref().is_none_or(|key| cache.get(key).is_none()) {
            if let Some(why) = rejection()? {
                return Ok(Err(Invalid::ByProgram(why)));
            }
            key.iter().for_each(|key| cache.put(key, &()));
        }
        Ok(Ok(()))
    }

    fn run_program(
        &self,
        path: &Path,
        settings: &TestSettings,
        input: &[u8],
        caching: Caching,
    ) -> Result<Validity> {
        let (validator, files) =
            (self.programs.helper(Helper::Validator, path)?, settings.run.read_files()?);
        let (program, exits_with_42) =
            (validator.identity, self.problem.policy.validators_exit_with_42);
        for arguments in &settings.runs_of(path) {
            let usual = self.programs.helper_call(input, arguments);
            let call = Call { files: &files, limits: self.limits(usual.limits), ..usual };
            let key = || KnownValid::ByProgram { program, call: call.digest(), exits_with_42 };
            let validity =
                self.unless_known_valid(caching, key, || self.rejection(&validator, call))?;
            if validity.is_err() {
                return Ok(validity);
            }
        }
        Ok(Ok(()))
    }

    fn rejection(&self, validator: &Program, call: Call<'_>) -> Result<Option<String>> {
        let (run, path, input) = (validator.run(call)?, &validator.path, call.stdin);
        if let Some(time) = self.guess_time.as_ref().and_then(|own| own.lock().after(&run)) {
            self.give_up_after(time);
        }
        match run.end {
            End::Exited(42) => Ok(None),
            End::Exited(0) if !self.problem.policy.validators_exit_with_42 => Ok(None),
            End::Exceeded(_) | End::Stopped => {
                Err(self.programs.failure(Helper::Validator, validator, &run))
            }
            // A failed assertion is a usual way to reject.
            End::Exited(_) | End::Signalled(_) => {
                let mut why =
                    text::tail([run.stdout.as_slice(), &run.stderr].concat().trim_ascii(), 6);
                if why.is_empty() {
                    why = format!("it {} and gave no reason", validator.reason(&run, &call.limits));
                }
                if let Some(flaw) = text::encoding_flaw(input) {
                    why += &format!("\nnote: the input {flaw}");
                }
                Ok(Some(format!("{} says: {why}", path.display())))
            }
        }
    }
}
