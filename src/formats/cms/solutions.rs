//! The solutions in `sol`, and what their `@check-…` comments say of them.

use std::path::Path;

use globset::Glob;

use crate::formats::links;
use crate::formats::olympiad::TaskLoader;
use crate::formats::outputs::is_outputs;
use crate::problem::GroupOutcome::{self, Fails, Full, Partial};
use crate::problem::{GroupClaim, Solution};
use crate::util::Verdict::{MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer};
use crate::util::{Error, Place, Result, files, limits, text};

const CHECKS: [(&str, &[GroupOutcome]); 8] = [
    ("accepted", &[Full]),
    ("partial-score", &[Partial]),
    ("wrong-answer", &[Fails(WrongAnswer)]),
    ("time-limit-exceeded", &[Fails(TimeLimit)]),
    ("wall-time-limit-exceeded", &[Fails(TimeLimit)]),
    ("memory-limit-exceeded", &[Fails(MemoryLimit)]),
    ("runtime-error", &[Fails(RuntimeError), Fails(OutputLimit)]),
    (
        "zero",
        &[
            Fails(WrongAnswer),
            Fails(TimeLimit),
            Fails(MemoryLimit),
            Fails(RuntimeError),
            Fails(OutputLimit),
        ],
    ),
];

pub fn add_solutions(loader: &mut TaskLoader<'_>) -> Result<()> {
    for path in loader.entries("sol") {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_folder_of_outputs =
            loader.problem.rules.kind.takes_outputs() && path.is_dir() && is_outputs(&path);
        if is_folder_of_outputs {
            loader.boundary.check(&path)?;
            loader.problem.solutions.push(Solution::accepted(path).claiming(Vec::new(), 1));
        } else if links::source_rank(&path).is_some() && !["grader", "stub"].contains(&&*stem) {
            let solution = Solution::accepted(loader.source(&path)?);
            let (claims, group_count) =
                (claims_in(loader, &path)?, loader.problem.rules.groups.len());
            let is_official =
                ["solution", "soluzione"].contains(&&*stem) && loader.problem.reference.is_none();
            loader.problem.reference =
                loader.problem.reference.take().or(is_official.then_some(path.clone()));
            // The official solution of an output-only task need not be the best there is.
            let is_right =
                is_official && claims.is_empty() && !loader.problem.rules.kind.takes_outputs();
            loader.problem.solutions.push(if is_right {
                solution
            } else {
                solution.claiming(claims, group_count)
            });
        } else if path.is_dir()
            || links::may_be_source(&path) && links::source_rank(&path).is_none()
        {
            loader.warn(format!("skipped {}: it is no program", path.display()));
        }
    }
    Ok(())
}

fn claims_in(loader: &mut TaskLoader<'_>, path: &Path) -> Result<Vec<GroupClaim>> {
    let Ok(bytes) = files::read_clean(path, limits::SOURCE_BYTES, "a source") else {
        return Ok(Vec::new());
    };
    let (text, mut claims) = (text::decode(&bytes), Vec::new());
    for (line, number) in text.lines().zip(1..) {
        let Some((_, rest)) = line.split_once("@check-") else { continue };
        let (place, (name, patterns)) =
            (Place::of_line(path, &text, number), rest.split_once(':').unwrap_or((rest, "")));
        let Some((_, outcomes)) = CHECKS.iter().find(|(known, _)| *known == name) else {
            let help = text::suggest(name, CHECKS.map(|(known, _)| known));
            return Err(Error::package(format!("`@check-{name}` is not known"))
                .at(Some(&place))
                .help(help));
        };
        for pattern in patterns.split_whitespace().filter(|own| *own != "*/") {
            let (glob, before) =
                (Glob::new(pattern).ok().map(|own| own.compile_matcher()), claims.len());
            let groups = loader
                .problem
                .rules
                .groups
                .iter()
                .filter(|own| glob.as_ref().is_some_and(|glob| glob.is_match(&own.name)));
            // With one of several failures asked for, the first test that fails need not be the one.
            let takes_any_failure = matches!(outcomes[0], Fails(_)) && name != "zero";
            claims.extend(groups.map(|own| GroupClaim {
                group: own.name.clone(),
                outcomes: outcomes.to_vec(),
                takes_any_failure,
            }));
            if claims.len() == before {
                loader.warn(format!("{place}: `{pattern}` matches no subtask"));
            }
        }
    }
    Ok(claims)
}
