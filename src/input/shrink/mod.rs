//! Making a failing input smaller. It knows nothing of programs: a `Predicate` says what still fails.
//!
//! Candidates are tried in parallel, but the first in order wins, so `-j` does not change the result.

mod removals;
mod shrinker;
mod values;

pub use shrinker::{Predicate, Shrinker};
