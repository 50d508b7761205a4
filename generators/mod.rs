//! The built-in input families. Everything here is pure: a recipe and a seed give the same bytes
//! on every platform and in every release. A changed algorithm is a new family.

pub mod arrays;
mod general;
pub mod graphs;
pub mod numbers;
mod params;
mod rink;
mod sampler;
pub mod strings;
pub mod trees;

pub use params::{Accepts, Param, Values, integer};
pub use sampler::{MAX_DERIVED_SEED, Sampler, iteration_seed, test_seed};

use crate::error::Result;

pub struct Family {
    pub name: &'static str,
    pub about: &'static str,
    pub params: &'static [Param],
    generate: fn(&Values, &mut Sampler) -> Result<Vec<u8>>,
}

impl Family {
    pub fn generate(&self, values: &Values, seed: u64) -> Result<Vec<u8>> {
        (self.generate)(values, &mut Sampler::new(self.name, seed))
    }
}

pub fn families() -> impl Iterator<Item = &'static Family> {
    general::FAMILIES.iter().chain(rink::FAMILIES)
}

#[cfg(test)]
mod tests;
