//! Views of results: text and HTML for people, and JSON, CSV and JUnit for scripts. Nothing here prints.

pub mod bulk;
mod diff;
pub mod growth;
pub mod hardening;
pub mod html;
pub mod json;
pub mod junit;
pub mod style;
mod subtasks;
pub mod terminal;
pub mod verification;
