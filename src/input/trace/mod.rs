//! Watching a validator read an input: where it reads what, and within which bounds.
//!
//! A validator that runs out of input says what it wanted next, so it can also be run backwards.

mod backwards;
mod model;
mod pattern;

pub use backwards::Backwards;
pub use model::{BOUND_PLACES, Ending, Mode, Read, Request, Trace, Tracer, Wanted, scaled_bound};
pub use pattern::TextPattern;
