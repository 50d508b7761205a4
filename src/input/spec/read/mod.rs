//! Validation: reading an input strictly by its spec.
//!
//! Nothing is allocated for a size that the input merely claims, only for what it holds.

mod across;
mod cursor;
mod edges;
mod elements;
mod figures;
mod reader;
mod recorder;

pub use reader::Fault;
