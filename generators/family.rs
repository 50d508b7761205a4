//! A built-in generator: its name, its parameters and its algorithm.

use super::params::{Param, Values};
use super::sampler::Sampler;
use crate::util::Result;

pub struct Family {
    pub name: &'static str,
    pub about: &'static str,
    pub params: &'static [Param],
    pub generate: fn(&Values, &mut Sampler) -> Result<Vec<u8>>,
}

impl Family {
    pub fn generate(&self, values: &Values, seed: u64) -> Result<Vec<u8>> {
        (self.generate)(values, &mut Sampler::new(self.name, seed))
    }
}
