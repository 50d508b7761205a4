//! A quick guess at whether an input is valid. The real validators see each test before it is added.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::input::spec::Spec;
use crate::judge::{Caching, Helpers, Validators};
use crate::util::{ErrorKind, Result};

pub const QUICK_BYTES: usize = 20_000;
/// For small inputs and for large ones: the spec is believed once the validators have agreed this often.
const PROOF: [usize; 2] = [40, 3];
/// They are still asked about one input in this many.
const SAMPLED: usize = 8;

pub struct Guesser<'a> {
    helpers: &'a Helpers<'a>,
    quick_validators: Validators<'a>,
    /// The best that is known so far.
    pub spec: Mutex<Option<Arc<Spec>>>,
    /// For small inputs and for large ones: how many have met the spec. `None` once one of those was invalid.
    agreements: Mutex<[Option<usize>; 2]>,
}

impl<'a> Guesser<'a> {
    pub fn new(helpers: &'a Helpers<'a>) -> Result<Self> {
        let quick_validators = helpers.generators.auto.quick_validators()?;
        Ok(Self {
            helpers,
            quick_validators,
            spec: Mutex::default(),
            agreements: Mutex::new([Some(0); 2]),
        })
    }

    pub fn is_valid(&self, input: &[u8]) -> Result<bool> {
        let Helpers { problem, validators, .. } = self.helpers;
        let validators =
            if input.len() <= QUICK_BYTES { &self.quick_validators } else { validators };
        let group = problem.new_test_group.as_deref();
        match validators.validate_in(input, group, &problem.settings, Caching::None) {
            Err(error) if error.kind == ErrorKind::TooSlow => Ok(false),
            validity => Ok(validity?.is_ok()),
        }
    }

    /// For an input that meets the spec.
    pub fn is_valid_by_spec(&self, input: &[u8]) -> Result<bool> {
        let kind = usize::from(input.len() > QUICK_BYTES);
        let count = self.agreements.lock()[kind];
        let is_believed = count.is_some_and(|count| count >= PROOF[kind] && count % SAMPLED != 0);
        let is_valid = is_believed || self.is_valid(input)?;
        let count = &mut self.agreements.lock()[kind];
        *count = count.filter(|_| is_valid).map(|count| count + 1);
        Ok(is_valid)
    }
}
