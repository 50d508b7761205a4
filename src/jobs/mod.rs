//! What each command does, as a function that returns a value.

pub mod bulk;
pub mod doctor;
pub mod harden;
pub mod overview;
pub mod queue;
pub mod stress;
pub mod verify;
pub mod watch;
