//! What each command does, as a function that returns a value.

mod adding;
pub mod build;
pub mod bulk;
pub mod compare;
pub mod contest;
pub mod doctor;
pub mod export;
pub mod generate;
pub mod grow;
pub mod harden;
pub mod infer;
pub mod judge;
pub mod listen;
pub mod new;
pub mod options;
pub mod overview;
mod placing;
pub mod queue;
pub mod rejudge;
pub mod solve;
pub mod statement;
pub mod stress;
pub mod validate;
pub mod verify;
pub mod watch;
