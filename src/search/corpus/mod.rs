//! Keeping the inputs that show something new, and choosing a few of them as tests.

mod choice;
mod entries;
pub mod features;

pub use choice::Choice;
pub use entries::{Corpus, Entry};
pub use features::{Feature, Size};
