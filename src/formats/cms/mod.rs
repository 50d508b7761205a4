//! Tasks in the Italian layout, which CMS imports and task-maker builds.

mod checker;
mod export;
mod gen_file;
mod gen_toml;
mod plan;
mod reader;
mod scores;
mod solutions;

pub use export::{check_export, contest_files, write_export};
pub use reader::load;
