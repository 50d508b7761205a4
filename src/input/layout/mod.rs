//! An input taken apart: its pieces, and which of them count or point at which others.
//!
//! A spec knows this exactly and the shrinker can guess it, and both edit inputs through it.

mod document;
mod growth;
mod model;
mod removal;

pub use document::{Document, Piece, write_number};
pub use model::{Column, Dimension, Graph, Items, Layout, LayoutParser, Reference, Sequence};
pub use removal::Repair;
