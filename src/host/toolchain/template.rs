//! Command lines with `{placeholders}`. They are split into words once, and no shell runs them.

use serde::{Deserialize, Serialize};

use crate::util::text;

const PLACEHOLDERS: [&str; 11] = [
    "tool",
    "bin",
    "program",
    "source",
    "sources",
    "main_class",
    "flags",
    "supported",
    "memory_mib",
    "heap_mib",
    "stack_kib",
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Template(Vec<String>);

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(line: String) -> Result<Self, String> {
        let words = split_words(&line)?;
        let names = line.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        let is_name = |name: &&str| {
            name.len() > 1 && name.bytes().all(|b| b.is_ascii_lowercase() || b == b'_')
        };
        match names.filter(is_name).find(|name| !PLACEHOLDERS.contains(name)) {
            Some(name) => {
                let help = text::suggest(name, PLACEHOLDERS).unwrap_or_default();
                Err(format!("unknown placeholder {{{name}}}; {help}"))
            }
            None => Ok(Self(words)),
        }
    }
}

/// Splits as a shell would.
pub fn split_words(line: &str) -> Result<Vec<String>, String> {
    if line.contains('\0') {
        return Err("a command cannot hold a NUL character".to_owned());
    }
    shlex::split(line).ok_or_else(|| "a quotation mark is not closed".to_owned())
}

impl Template {
    pub fn of_words(words: Vec<String>) -> Self {
        Self(words)
    }

    pub fn words(&self) -> &[String] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn fill(&self, name: &str, value: &str) -> Self {
        let placeholder = format!("{{{name}}}");
        Self(self.0.iter().map(|word| word.replace(&placeholder, value)).collect())
    }

    /// Replaces a word that is just the placeholder with any number of words.
    pub fn splice(&self, name: &str, values: &[String]) -> Self {
        let placeholder = format!("{{{name}}}");
        let expand =
            |word: &String| if *word == placeholder { values.to_vec() } else { vec![word.clone()] };
        Self(self.0.iter().flat_map(expand).collect())
    }
}
