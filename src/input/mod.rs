//! What an input is: how it is described, taken apart, edited, shrunk and drawn. Nothing here runs a program.

pub mod checktestdata;
pub mod constant_edits;
pub mod edits;
pub mod guess;
pub mod infer;
pub mod layout;
pub mod packing;
pub mod pair_keys;
pub mod picture;
pub mod related_edits;
pub mod shear;
pub mod shrink;
pub mod spec;
pub mod thresholds;
pub mod tiling;
pub mod trace;
