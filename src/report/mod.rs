//! Views of results: text for people and JSON for scripts. Nothing here prints.

mod diff;
mod hardening;
pub mod json;
mod style;
pub mod terminal;
mod verification;

pub use hardening::{Kept, hardening, hardening_json};
pub use verification::verification;
