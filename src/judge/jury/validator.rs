//! Validating an input, by specs and by programs.

use std::path::{Path, PathBuf};

use super::{Caching, Jury, read_files};
use crate::host::{Call, End, Program};
use crate::input::spec::Fault;
use crate::problem::{TestSettings, Validator};
use crate::util::{Digest, Error, Key, Place, Result, text};

/// A validator's reason for rejecting an input.
#[derive(Debug)]
pub enum Invalid {
    BySpec(Box<Fault>),
    ByProgram(String),
}

pub type Validity = std::result::Result<(), Invalid>;

impl Invalid {
    /// `name` is what to call the input.
    pub fn error(&self, name: &str) -> Error {
        let (why, place): (String, Option<&Place>) = match self {
            Self::BySpec(fault) => (fault.to_string(), Some(&fault.place)),
            Self::ByProgram(said) => (said.clone(), None),
        };
        Error::usage(format!("{name} is invalid: {why}")).at(place)
    }
}

impl Jury<'_> {
    /// For an input that is no test of the package. `group` names tighter bounds that it has to meet.
    pub fn validate(
        &self,
        input: &[u8],
        group: Option<&str>,
        caching: Caching,
    ) -> Result<Validity> {
        let member = self
            .problem
            .tests
            .iter()
            .find(|test| group.is_some() && test.group.as_deref() == group);
        self.validate_under(
            input,
            group,
            member.map_or(&self.problem.settings, |test| &test.settings),
            caching,
        )
    }

    pub fn validate_under(
        &self,
        input: &[u8],
        group: Option<&str>,
        settings: &TestSettings,
        caching: Caching,
    ) -> Result<Validity> {
        for validator in &self.problem.validators {
            let rejection = match validator {
                Validator::Spec(spec) => {
                    spec.in_group(group).unwrap_or(spec).validate(input).err().map(Invalid::BySpec)
                }
                Validator::Checktestdata(script) => {
                    let key = || {
                        Key::new("checktestdata")
                            .part(env!("CARGO_PKG_VERSION"))
                            .part(&*script.text)
                            .part(input)
                            .finish()
                    };
                    let objection =
                        || script.objection(input, self.problem.limits.for_helper().cpu);
                    self.unless_known_valid(caching, key, objection)?.map(Invalid::ByProgram)
                }
                Validator::Program(path) if !self.is_available(path) => None,
                Validator::Program(path) => {
                    self.ask_validator(path, settings, input, caching)?.map(Invalid::ByProgram)
                }
            };
            if let Some(invalid) = rejection {
                return Ok(Err(invalid));
            }
        }
        Ok(Ok(()))
    }

    /// No verdict depends on a validator, so another tool's package can do without one that has no
    /// toolchain here, or lacks a file.
    pub fn is_available(&self, validator: &PathBuf) -> bool {
        let is_missing = |path: &&PathBuf| {
            let missing = match self.problem.build.notes(path).filter(|notes| notes.has_broken_link)
            {
                Some(_) => self
                    .program("validator", path)
                    .err()
                    .map(|_| Error::package("it lacks the file behind a broken link")),
                None => self.toolchains.check_language(path, &self.problem.build).err(),
            };
            missing
                .map(|error| {
                    self.warn(format!(
                        "skipped the validator {}: {}",
                        path.display(),
                        error.message
                    ))
                })
                .is_some()
        };
        let find = || self.problem.validator_programs().filter(is_missing).cloned().collect();
        !self.problem.is_foreign
            || !self.unavailable_validators.get_or_init(find).contains(validator)
    }

    pub fn has_validator(&self) -> bool {
        let is_usable = |validator: &Validator| !matches!(validator, Validator::Program(path) if !self.is_available(path));
        self.problem.validators.iter().any(is_usable)
    }

    /// Covers all that validity depends on, besides the input and its terms.
    pub fn validators_identity(&self) -> Result<Digest> {
        let mut key = Key::new("validators").part(env!("CARGO_PKG_VERSION"));
        for validator in &self.problem.validators {
            key = match validator {
                Validator::Spec(spec) => key.part(&*spec.text),
                Validator::Checktestdata(script) => key.part(&*script.text),
                Validator::Program(path) if !self.is_available(path) => key,
                Validator::Program(path) => key.part(self.program("validator", path)?.identity.0),
            };
        }
        Ok(key.number(self.problem.validators_exit_with_42.into()).finish())
    }

    /// Only an input that passed is remembered.
    fn unless_known_valid(
        &self,
        caching: Caching,
        key: impl FnOnce() -> Digest,
        objection: impl FnOnce() -> Result<Option<String>>,
    ) -> Result<Option<String>> {
        let Some(key) = (caching != Caching::Quick).then(key) else { return objection() };
        if self.host.cache.get(key).is_some() {
            return Ok(None);
        }
        objection().inspect(|objection| {
            if objection.is_none() {
                self.host.cache.put(key, b"");
            }
        })
    }

    /// Its objection, if it has one.
    fn ask_validator(
        &self,
        path: &Path,
        settings: &TestSettings,
        input: &[u8],
        caching: Caching,
    ) -> Result<Option<String>> {
        let (validator, files) = (self.program("validator", path)?, read_files(&settings.run)?);
        let own = settings.arguments_by_validator.get(path).map_or(&[][..], Vec::as_slice);
        let arguments = [own, &settings.validator_arguments, &settings.run.arguments].concat();
        let call = Call {
            arguments: &arguments,
            files: &files,
            ..Call::new(input, self.problem.limits.for_helper())
        };
        let purpose = if self.problem.validators_exit_with_42 { "valid by 42" } else { "valid" };
        self.unless_known_valid(
            caching,
            || validator.key(purpose, &call),
            || self.objection(&validator, call),
        )
    }

    fn objection(&self, validator: &Program, call: Call<'_>) -> Result<Option<String>> {
        let (run, path, input) = (validator.run(call)?, &validator.path, call.stdin);
        match run.end {
            End::Exited(42) => Ok(None),
            End::Exited(0) if !self.problem.validators_exit_with_42 => Ok(None),
            End::Exceeded(_) | End::Stopped => Err(self.broken("validator", validator, &run)),
            // A failed assertion is a usual way to reject.
            End::Exited(_) | End::Signalled(_) => {
                let mut why =
                    text::tail([run.stdout.as_slice(), &run.stderr].concat().trim_ascii(), 6);
                if why.is_empty() {
                    why = format!("it {} and gave no reason", validator.reason(&run, &call.limits));
                }
                if let Some(blemish) = text::blemish(input) {
                    why += &format!("\nnote: the input {blemish}");
                }
                Ok(Some(format!("{} says: {why}", path.display())))
            }
        }
    }
}
