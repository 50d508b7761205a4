//! Looking for an input on which a program fails.

mod input_sources;
pub mod mutation;
mod pool;
mod prefilter;
mod small_inputs;
mod time_budget;

pub use input_sources::{InputSource, spec_recipe};
pub use pool::{Drawn, Pool, Probe};
pub use prefilter::Prefilter;
pub use small_inputs::{small_inputs, written_tests};
pub use time_budget::TimeBudget;
