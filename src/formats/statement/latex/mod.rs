//! Reading the LaTeX of a statement without TeX, to show it in a page and to learn which files it uses.
//!
//! `prelude.tex` defines most commands in terms of the few that `reader.rs` knows.

mod input;
mod node;
mod reader;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;

pub use node::{Element, Node};
pub use reader::{Parsed, parse};
