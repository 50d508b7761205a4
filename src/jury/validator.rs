//! Validating an input, by specs and by programs.

use std::path::Path;

use super::{Care, Jury};
use crate::error::{Error, Place, Result};
use crate::package::Validator;
use crate::sandbox::End;
use crate::spec::Fault;
use crate::text;
use crate::toolchain::Call;

/// A validator's reason for rejecting an input.
#[derive(Debug)]
pub enum Invalid {
    BySpec(Box<Fault>),
    ByProgram(String),
}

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
    /// `group` names the tighter bounds that the input has to meet too.
    pub fn validate(
        &self,
        input: &[u8],
        group: Option<&str>,
        care: Care,
    ) -> Result<std::result::Result<(), Invalid>> {
        // An input of no group has to pass as one of the last, which usually has the widest bounds.
        let by_group = &self.problem.validator_arguments;
        let arguments =
            group.and_then(|group| by_group.get(group)).or_else(|| by_group.values().next_back());
        let arguments = arguments.map_or(&[][..], Vec::as_slice);
        for validator in &self.problem.validators {
            let rejection = match validator {
                Validator::Spec(spec) => {
                    spec.in_group(group).unwrap_or(spec).validate(input).err().map(Invalid::BySpec)
                }
                Validator::Program(path) => {
                    self.ask_validator(path, arguments, input, care)?.map(Invalid::ByProgram)
                }
            };
            if let Some(invalid) = rejection {
                return Ok(Err(invalid));
            }
        }
        Ok(Ok(()))
    }

    /// Its objection, if it has one.
    fn ask_validator(
        &self,
        path: &Path,
        arguments: &[String],
        input: &[u8],
        care: Care,
    ) -> Result<Option<String>> {
        let validator = self.program("validator", path)?;
        let call = Call { arguments, ..Call::new(input, self.problem.limits.for_helper()) };
        let accepts_0 = !self.problem.is_foreign;
        let key = (care == Care::Lasting)
            .then(|| validator.key(if accepts_0 { "valid" } else { "valid by 42" }, &call));
        if key.is_some_and(|key| self.workshop.store.get(key).is_some()) {
            return Ok(None);
        }
        let run = validator.run(call)?;
        match run.end {
            End::Exited(code) if code == 42 || code == 0 && accepts_0 => {
                key.into_iter().for_each(|key| self.workshop.store.put(key, b""));
                Ok(None)
            }
            End::Exceeded(_) | End::Stopped => Err(self.broken("validator", &validator, &run)),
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
