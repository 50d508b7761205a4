//! Reading TOML that people write, with errors that point at the mistake.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::error::{Error, Place, Result};
use super::{files, limits, text};

pub struct TomlFile {
    pub path: PathBuf,
    pub text: Arc<str>,
}

impl TomlFile {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read_clean(path, limits::TOML_BYTES, "a TOML file")?;
        let file = Self { path: path.to_owned(), text: String::from_utf8_lossy(&bytes).into() };
        match std::str::from_utf8(&bytes) {
            Ok(_) => Ok(file),
            Err(error) => {
                let at = error.valid_up_to();
                let error = file.error(at..at, "this is not UTF-8");
                Err(error.hint("save the file with the UTF-8 encoding"))
            }
        }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let (message, help) = explain(error.message().trim());
            self.error(error.span().unwrap_or(0..0), message).help(help)
        })
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        Place { path: self.path.clone(), text: self.text.clone(), span }
    }

    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Error {
        Error::usage(message).at(Some(&self.place(span)))
    }
}

/// A line that is added at the end of a file falls under its last heading.
const TOP_LEVEL_KEYS: [&str; 8] = [
    "output_only",
    "score_precision",
    "visualizer",
    "interactor",
    "reference",
    "validator",
    "checker",
    "limits",
];

/// Turns serde's wording into a setter's, with a suggestion.
fn explain(message: &str) -> (String, Option<String>) {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let first = quoted.next().unwrap_or_default();
    if message.starts_with("unknown field") {
        let is_misplaced = TOP_LEVEL_KEYS.contains(&first);
        let move_up = "this key belongs above the first [heading] of problem.toml".to_owned();
        (
            format!("unknown key `{first}`"),
            if is_misplaced { Some(move_up) } else { text::suggest(first, quoted) },
        )
    } else if message.starts_with("unknown variant") {
        (format!("unknown value `{first}`"), text::suggest(first, quoted))
    } else if message.starts_with("missing field") {
        (format!("the key `{first}` is missing"), Some(format!("add `{first} = …` here")))
    } else if let Some((found, wanted)) = mismatch(message) {
        let (wanted, help) = match wanted {
            "a string" => (wanted, "put the value in double quotes"),
            "f64" => ("a number", "write a number without quotes or a unit, such as 1.5"),
            "u32" | "u64" | "usize" => ("a whole number", "write digits without quotes or a unit"),
            "a boolean" => (wanted, "write true or false, without quotes"),
            "a sequence" => {
                ("a list", "write [a, b], or start each entry with [[double brackets]]")
            }
            _ if wanted == "a map" || wanted.starts_with("struct ") => {
                ("a table", "write { key = value }")
            }
            _ => (wanted, "docs/package.md describes every key"),
        };
        (format!("expected {wanted}, found {found}"), Some(help.to_owned()))
    } else if message.starts_with("duplicate key") {
        (message.to_owned(), Some("keep one of the two".to_owned()))
    } else {
        let help =
            "each line is `key = value` or a [heading], and text goes in straight \"quotes\"";
        (message.to_owned(), Some(help.to_owned()))
    }
}

fn mismatch(message: &str) -> Option<(&str, &str)> {
    let rest = message.strip_prefix("invalid type: ").or(message.strip_prefix("invalid value: "))?;
    rest.rsplit_once(", expected ")
}
