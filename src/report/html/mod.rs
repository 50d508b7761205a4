//! Reports and statements as pages that load nothing.
//!
//! `maud` escapes every value, and the script shows its data only as text. Besides, the page's
//! policy lets no other script run and nothing be fetched.

mod catalogue;
mod charts;
mod contest;
mod latex;
mod markdown;
mod matrix;
mod page;
mod report;
mod samples;
mod scores;
mod solution;
mod statement;
mod status;
mod times;

pub use contest::{ProblemRow, contest, link_to};
pub use page::START;
pub use report::report;
pub use statement::{booklet, statement};
