//! Whether a new input is valid, and what its answer is.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::input::guess::guess_parsers;
use crate::input::layout::LayoutParser;
use crate::input::spec::Spec;
use crate::judge::{Caching, Helpers, Invalid, Validity};
use crate::problem::Problem;
use crate::util::Result;

/// A valid input and the reference's answer.
#[derive(Serialize, Deserialize)]
pub struct Candidate {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// As in "`rink.open` with seed 7".
    pub origin: String,
    pub is_shrunk: bool,
}

#[derive(Clone, Copy)]
pub struct Oracle<'a> {
    pub helpers: &'a Helpers<'a>,
    /// A group whose bounds inputs have to meet.
    pub group: Option<&'a str>,
    /// The most that the reference may take.
    pub reference_time: Duration,
    /// Stands in for a spec that the package lacks. With no validator, inputs have to meet it.
    pub inferred: Option<&'a Arc<Spec>>,
}

impl<'a> Oracle<'a> {
    pub fn new(helpers: &'a Helpers<'a>) -> Self {
        Self { helpers, group: None, reference_time: Duration::MAX, inferred: None }
    }

    /// For inputs that may become tests, on which the reference has to meet the time limit.
    pub fn for_new_tests(helpers: &'a Helpers<'a>) -> Self {
        let Problem { new_test_group, rules, .. } = helpers.problem;
        Self {
            group: new_test_group.as_deref(),
            reference_time: rules.limits.time,
            ..Self::new(helpers)
        }
    }

    pub fn validate(&self, input: &[u8]) -> Result<Validity> {
        let Helpers { validators, problem, .. } = self.helpers;
        if let Some(spec) = self.inferred.filter(|_| !validators.exist()) {
            return Ok(spec.validate(input).map(drop).map_err(Invalid::BySpec));
        }
        validators.validate_in(input, self.group, &problem.settings, Caching::None)
    }

    /// The input has to be valid.
    pub fn answer(&self, input: Vec<u8>, origin: String) -> Result<Candidate> {
        let Helpers { reference, problem, .. } = self.helpers;
        let (settings, time) = (&problem.settings, self.reference_time);
        let answer = reference.answer_within(&input, settings, time, Caching::None)?;
        Ok(Candidate { input, answer, origin, is_shrunk: false })
    }

    /// An invalid input is an error, which calls it `name`.
    pub fn accept(&self, input: Vec<u8>, name: &str, origin: String) -> Result<Candidate> {
        self.validate(&input)?.map_err(|invalid| invalid.error(name))?;
        self.answer(input, origin)
    }

    /// The ways to take inputs apart: the spec's, or else guesses that fit `input` and the `others`.
    pub fn parsers(
        &self,
        input: &[u8],
        others: impl FnOnce() -> Vec<Vec<u8>>,
    ) -> Vec<LayoutParser<'static>> {
        let (own, is_validated) = (self.helpers.problem.spec(), self.helpers.validators.exist());
        let of_spec = |spec: Arc<Spec>| {
            Box::new(move |input: &[u8]| spec.layout(input)) as LayoutParser<'static>
        };
        let mut parsers = Vec::from_iter(own.or(self.inferred).cloned().map(of_spec));
        if own.is_none() {
            parsers.extend(guess_parsers(input, &others(), is_validated));
        }
        parsers
    }
}
