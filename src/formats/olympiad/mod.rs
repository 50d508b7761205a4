//! What the readers of TPS and CMS tasks share: programs found by name, graders, and subtasks.

mod programs;
mod subtasks;

pub use programs::{TaskLoader, graders_among};
pub use subtasks::Subtask;
