//! Views of results: text and HTML for people, and JSON, CSV and JUnit for scripts. Nothing here prints.

pub mod bulk;
mod diff;
mod hardening;
pub mod html;
pub mod json;
pub mod junit;
mod style;
pub mod terminal;
mod verification;

pub use hardening::{Kept, hardening, hardening_json};
pub use verification::verification;
