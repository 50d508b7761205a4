//! Deciding whether an output is right. Everything here is pure: it sees bytes, not processes.
//!
//! Both sides are compared whole, so no result can depend on where a read buffer ends.

use serde::{Deserialize, Serialize};

pub mod convention;
pub mod decimal;
mod exact;
mod float;
mod kattis;
mod lines;
mod mismatch;
#[cfg(test)]
mod tests;
pub mod tokens;
mod unordered;

use float::Tolerance;
pub use kattis::KattisFlags;
pub use mismatch::Mismatch;

pub const NAMES: [&str; 7] =
    ["tokens", "lines", "caseless", "exact", "unordered", "unordered:tokens", "float:1e-6"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Builtin {
    #[default]
    Tokens,
    Caseless,
    Exact,
    UnorderedLines,
    UnorderedTokens,
    Float(Tolerance),
    Kattis(KattisFlags),
    /// The same tokens on each line, as in CMS.
    Lines,
}

impl Builtin {
    /// `None` when `name` does not name a built-in checker.
    pub fn parse(name: &str) -> Option<Result<Self, String>> {
        Some(Ok(match name {
            "tokens" => Self::Tokens,
            "lines" => Self::Lines,
            "caseless" => Self::Caseless,
            "exact" => Self::Exact,
            "unordered" => Self::UnorderedLines,
            "unordered:tokens" => Self::UnorderedTokens,
            "float" => return Self::parse("float:1e-6"),
            _ => {
                return name
                    .strip_prefix("float:")
                    .map(|text| Tolerance::parse(text).map(Self::Float));
            }
        }))
    }

    pub fn tolerance(&self) -> Option<&Tolerance> {
        match self {
            Self::Float(tolerance) => Some(tolerance),
            Self::Kattis(flags) => flags.tolerance.as_ref(),
            _ => None,
        }
    }

    pub fn check(&self, answer: &[u8], output: &[u8]) -> Result<(), Mismatch> {
        if answer == output {
            return Ok(());
        }
        match self {
            Self::Tokens => tokens::compare(answer, output, |a, b| a == b),
            Self::Caseless => tokens::compare(answer, output, <[u8]>::eq_ignore_ascii_case),
            Self::Lines => lines::compare(answer, output),
            Self::Exact => Err(exact::first_difference(answer, output)),
            Self::Kattis(flags) => flags.check(answer, output),
            Self::UnorderedLines => unordered::compare_lines(answer, output),
            Self::UnorderedTokens => unordered::compare_tokens(answer, output),
            Self::Float(tolerance) => {
                tokens::compare(answer, output, |a, b| tolerance.accepts(a, b))
            }
        }
    }
}
