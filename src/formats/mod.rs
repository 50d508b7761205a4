//! Packages on disk: a reader for each format, its way to add a test, and the export.

mod addition;
pub mod archive;
mod discover;
mod folder;
pub mod kattis;
mod links;
pub mod native;
mod polygon;
mod statement;

pub use addition::{Addition, NEW_TEST_PREFIX, NewTest, check_can_add, fresh_names};
pub use archive::{has_archive_name, is_archive};
pub use discover::{enclosing, load, packages_in};
pub use folder::{OUT_RECORD, OUT_UNFINISHED};
pub use kattis::{Destination, Target};
pub use links::is_code;
pub use native::{JSON_SCHEMA, check_new_name, save_test};
pub use statement::Statement;
