//! Packages on disk: a reader for each format, its way to add a test, and the export.

mod addition;
mod archive;
mod cms;
pub mod companion;
mod contest;
mod contest_values;
mod discover;
mod export;
mod exporting;
mod folder;
mod format;
mod kattis;
mod library_checker;
mod links;
mod load;
pub mod native;
mod new_tests;
mod olympiad;
mod outputs;
mod polygon;
pub mod statement;
mod tps;
mod yaml;

pub use addition::{Addition, NewTest};
pub use contest::load_contest;
pub use discover::{enclosing, is_contest, name_of, packages_in};
pub use export::{Destination, ExportedProblem, Judged, ProgramFacts, Target};
pub use exporting::{ContestExport, check_export, write_export};
pub use folder::write_out;
pub use format::is_marker;
pub use links::{check_own, is_code};
pub use load::load_package;
pub use native::JSON_SCHEMA;
pub use new_tests::{
    addition_for, check_can_add, check_new_name, fresh_names, next_grown_number, save_test,
};
pub use outputs::{holds_submissions, is_outputs, outputs_in};
