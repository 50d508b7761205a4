//! An interpreter for DOMjudge's checktestdata language, in which many packages' input validators
//! are written.
//!
//! A script is not trusted and runs in this process, so its time, nesting and memory are bounded.

mod machine;
mod parse;
mod pattern;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
mod tracer;
mod value;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::util::{Error, ErrorKind, Place, Result};
use machine::Machine;
pub use syntax::Script;
use value::Stop;

pub const EXTENSION: &str = "ctd";

impl Script {
    pub fn parse(path: &Path, text: Arc<str>) -> Result<Self> {
        let (steps, variable_names, searched_names, patterns) = Default::default();
        let script =
            Self { path: path.to_owned(), text, steps, variable_names, searched_names, patterns };
        match parse::parse(&script.text) {
            Ok((steps, variable_names, searched_names)) => {
                Ok(Self { steps, variable_names, searched_names, ..script })
            }
            Err((at, why)) => Err(Error::package(why).at(Some(&script.place(at)))),
        }
    }

    /// Why the input is invalid, if it is.
    pub fn rejection(&self, input: &[u8], time: Duration) -> Result<Option<String>> {
        let mut machine = Machine::new(self, input, time);
        let Err(stop) = machine.run() else { return Ok(None) };
        let (place, before) = (self.place(machine.step_at), &input[..machine.at]);
        match stop {
            Stop::Invalid(why) => {
                let line = memchr::memchr_iter(b'\n', before).count() + 1;
                let column = before.iter().rev().take_while(|&&byte| byte != b'\n').count() + 1;
                Ok(Some(format!("{place} says: line {line}, column {column}: {why}")))
            }
            Stop::Broken(why) => Err(Error::package(why).at(Some(&place))),
            Stop::TooLarge(what) => {
                Err(Error::new(ErrorKind::TooSlow, format!("the validator needs too much {what}"))
                    .at(Some(&place)))
            }
        }
    }

    fn place(&self, at: usize) -> Place {
        Place { path: self.path.clone(), text: self.text.clone(), span: at..at }
    }
}
