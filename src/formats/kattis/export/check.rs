//! What Kattis and DOMjudge have no place for.

use crate::formats::export::{Target, unsupported};
use crate::problem::{Kind, PlannedTest, Problem, Scoring, TestSettings};
use crate::util::Result;

pub fn check_export(problem: &Problem, target: Target) -> Result<()> {
    let any_test =
        |has: fn(&TestSettings) -> bool| problem.tests.iter().any(|test| has(&test.settings));
    let lacks = [
        (problem.build.graders.is_some(), "a grader"),
        match problem.rules.kind {
            Kind::Batch | Kind::MultiPass(_) | Kind::Interactive(..) => {
                (problem.rules.kind.passes() > 1 && target == Target::Kattis, "multi-pass problems")
            }
            Kind::NamedFiles(_) => (true, "input and output files"),
            Kind::OutputOnly => (true, "an output-only task"),
            Kind::Communication(_) => (true, "a manager"),
        },
        (
            problem.rules.groups.iter().any(|own| own.scoring == Scoring::Product),
            "a group that multiplies its tests' scores",
        ),
        (
            any_test(|settings| {
                !settings.run.arguments.is_empty() || !settings.run.files.is_empty()
            }),
            "arguments and files for submissions",
        ),
        (
            any_test(|settings| {
                !settings.arguments_by_validator.is_empty() || settings.validator_runs.is_some()
            }),
            "flags for single validators",
        ),
        (!problem.build.included.is_empty() && target == Target::Domjudge, "included files"),
        (
            !problem.rules.further_checkers.is_empty() && target == Target::Domjudge,
            "several output validators",
        ),
    ];
    let is_ungrouped = |test: &PlannedTest| !test.sample && problem.rules.group_of(test).is_none();
    if let Some(test) =
        problem.tests.iter().find(|test| !problem.rules.groups.is_empty() && is_ungrouped(test))
    {
        return Err(unsupported(&format!("`{}`, a test outside the groups", test.name)));
    }
    if let Some((_, what)) = lacks.iter().find(|(is_needed, _)| *is_needed) {
        return Err(unsupported(what));
    }
    Ok(())
}
