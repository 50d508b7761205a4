//! Generating inputs from a spec alone.
//!
//! Fields are chosen in order, each among the values that leave the rules possible. At a dead end
//! the current pass, or else the whole input, is tried again, within a fixed amount of work.
//! Released seeds pin all of this; `spec/golden.txt` guards it.

mod basics;
mod choices;
mod distinct;
mod elements;
mod generator;
mod goals;
mod lookahead;
mod options;
mod phrases;
mod plan;
mod planes;
mod planned;
mod preference;
mod random_plans;
mod recall;
mod roles;
mod shapes;

pub use options::{SIZE_LEVELS, SpecOptions, Version, seed_at_level};
pub use plan::{Plan, Scale, WHOLE_SHARE};
