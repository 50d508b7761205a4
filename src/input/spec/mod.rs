//! `input.spec`: one description of a problem's input, which validates inputs, generates them and
//! takes them apart for shrinking. `docs/spec.md` teaches the language.

mod catalogue;
mod coverage;
mod expr;
mod generate;
mod interval;
mod model;
mod parse;
#[cfg(test)]
mod plan_tests;
mod read;
#[cfg(test)]
mod shape_tests;
mod standalone;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::util::{Error, Place, Result, files, limits, text};
pub use coverage::{Bounds, Reach};
pub use expr::{Expr, Op};
pub use generate::{Plan, SIZE_LEVELS, Scale, SpecOptions, Version, WHOLE_SHARE, seed_at_level};
pub use model::Spec;
pub use read::Fault;

pub const EXTENSION: &str = "spec";

impl Spec {
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = files::read_clean(path, limits::SOURCE_BYTES, "a spec")?;
        Self::parse(path, &String::from_utf8_lossy(&bytes))
    }

    /// `path` is what messages call it.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        parse::parse(path, text.into())
    }

    /// The spec as a group tightens it, or the spec itself for no group.
    pub fn in_group(self: &Arc<Self>, group: Option<&str>) -> Result<&Arc<Self>> {
        let Some(name) = group else { return Ok(self) };
        self.groups.iter().find(|(known, _)| known == name).map(|(_, spec)| spec).ok_or_else(|| {
            Error::usage(format!("{} has no group `{name}`", self.path.display()))
                .help(format!("add `group {name} {{ … }}` to it"))
                .help(text::suggest(name, self.groups.iter().map(|(known, _)| known)))
        })
    }

    fn place(&self, span: &Range<usize>) -> Place {
        Place { path: self.path.clone(), text: self.text.clone(), span: span.clone() }
    }

    fn quote(&self, span: &Range<usize>) -> &str {
        self.text.get(span.clone()).unwrap_or_default()
    }
}
