//! Views of results: text for people and JSON for scripts. Nothing here prints.

mod diff;
pub mod json;
mod style;
pub mod terminal;
mod verification;

pub use verification::verification;
