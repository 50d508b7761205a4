//! The default output validator of Kattis packages, and its flags.

use serde::{Deserialize, Serialize};

use super::float::Tolerance;
use super::mismatch::{Mismatch, line_number};
use super::{exact, tokens};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KattisFlags {
    pub case_sensitive: bool,
    pub space_sensitive: bool,
    pub tolerance: Option<Tolerance>,
}

impl KattisFlags {
    pub fn parse(arguments: &[String]) -> Result<Self, String> {
        let (mut flags, mut bounds, mut arguments) =
            (Self::default(), Vec::new(), arguments.iter());
        while let Some(flag) = arguments.next() {
            let kinds: &[&str] = match flag.as_str() {
                "case_sensitive" | "space_change_sensitive" => &[],
                "float_absolute_tolerance" => &["abs"],
                "float_relative_tolerance" => &["rel"],
                "float_tolerance" => &["abs", "rel"],
                _ => return Err(format!("the default output validator has no flag `{flag}`")),
            };
            flags.case_sensitive |= flag == "case_sensitive";
            flags.space_sensitive |= flag == "space_change_sensitive";
            if !kinds.is_empty() {
                let bound =
                    arguments.next().ok_or_else(|| format!("`{flag}` needs a number after it"))?;
                bounds.extend(kinds.iter().map(|kind| format!("{kind}={bound}")));
            }
        }
        flags.tolerance =
            (!bounds.is_empty()).then(|| Tolerance::read(&bounds.join(","))).transpose()?;
        Ok(flags)
    }

    pub fn check(&self, answer: &[u8], output: &[u8]) -> Result<(), Mismatch> {
        tokens::compare(answer, output, |wanted, got| {
            let is_same =
                if self.case_sensitive { wanted == got } else { wanted.eq_ignore_ascii_case(got) };
            is_same
                || self.tolerance.as_ref().is_some_and(|tolerance| tolerance.accepts(wanted, got))
        })?;
        if !self.space_sensitive {
            return Ok(());
        }
        // With every token made one letter, any difference left is in the spacing.
        let spacing = |bytes: &[u8]| -> Vec<u8> {
            let runs = bytes.chunk_by(|a, b| tokens::is_space(a) == tokens::is_space(b));
            runs.flat_map(|run| if tokens::is_space(&run[0]) { run } else { b"x" })
                .copied()
                .collect()
        };
        let (wanted, got) = (spacing(answer), spacing(output));
        if wanted == got {
            return Ok(());
        }
        let line =
            line_number(&got, exact::first_difference(&wanted, &got).offsets.unwrap_or_default().1);
        Err(Mismatch {
            message: format!("line {line}: the spacing differs from the answer's"),
            offsets: None,
        })
    }
}
