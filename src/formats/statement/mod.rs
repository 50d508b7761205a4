//! Statements and editorials: finding them, reading their LaTeX, and writing Markdown as LaTeX.

mod find;
pub mod latex;
mod markdown;
mod maths;
mod model;
mod words;

pub use find::{SAMPLES_MARK, all_statements, find_editorial, find_statement};
pub use markdown::{MARKDOWN_OPTIONS, SampleMark, escaped, heading, to_latex};
pub use maths::mathml;
pub use model::Statement;
pub use words::{Words, language_code};
