//! The built-in input families. Everything here is pure: a recipe and a seed give the same bytes
//! on every platform and in every release. A changed algorithm is a new family.

pub mod arrays;
mod family;
pub mod figures;
mod general;
pub mod geometry;
pub mod graph_parts;
pub mod graphs;
pub mod hard_graphs;
pub mod numbers;
mod params;
pub mod plane_graphs;
mod rink;
mod sampler;
pub mod series;
pub mod strings;
pub mod structured_graphs;
#[cfg(test)]
pub mod tests;
pub mod trees;

pub use arrays::Shape;
pub use family::Family;
pub use graphs::Traits;
pub use numbers::Kind;
pub use params::{Accepts, Param, Values, integer};
pub use sampler::{MAX_DERIVED_SEED, Sampler, iteration_seed, test_seed};

pub fn families() -> impl Iterator<Item = &'static Family> {
    general::FAMILIES.iter().chain(rink::FAMILIES)
}
