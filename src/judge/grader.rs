//! Asking a legacy Kattis grader program for a group's verdict and score.

use std::path::Path;

use super::programs::{Caching, Programs};
use crate::problem::Helper;
use crate::util::Verdict::{self, *};
use crate::util::{Error, Result, text};

/// Graders know no MLE or OLE.
const CODES: [(&str, Verdict); 4] =
    [("AC", Accepted), ("WA", WrongAnswer), ("TLE", TimeLimit), ("RTE", RuntimeError)];

pub fn ask_grader(
    programs: &Programs<'_>,
    path: &Path,
    arguments: &[String],
    members: &[(Verdict, f64)],
) -> Result<(Verdict, f64)> {
    let code =
        |verdict| CODES.iter().find(|(_, known)| *known == verdict).map_or("RTE", |(code, _)| code);
    let lines: String =
        members.iter().map(|&(verdict, score)| format!("{} {score}\n", code(verdict))).collect();
    let call = programs.helper_call(lines.as_bytes(), arguments);
    let said = programs.output(Helper::Grader, path, call, Caching::None)?;
    let result = || {
        let (word, score) = str::from_utf8(&said).ok()?.trim().split_once(char::is_whitespace)?;
        let named = CODES.iter().find(|(code, _)| *code == word)?.1;
        let exact =
            members.iter().map(|&(verdict, _)| verdict).find(|&verdict| code(verdict) == word);
        Some((
            exact.unwrap_or(named),
            score.trim().parse::<f64>().ok().filter(|score| score.is_finite())?,
        ))
    };
    let (path, said) = (path.display(), text::snippet(said.trim_ascii(), 60));
    let why = "which is not a verdict and a score";
    result().ok_or_else(|| Error::package(format!("the grader {path} printed `{said}`, {why}")))
}
