//! Comparing a judgement with what the package expects of the solution.

use crate::error::{Error, Kind};
use crate::judge::{Depth, Judgement, TestResult};
use crate::package::Solution;
use crate::verdict::Verdict;

/// How much has to be run to check the solution.
pub fn depth(solution: &Solution) -> Depth {
    match solution.expect[..] {
        _ if solution.pitfall.is_some() => Depth::EveryTest,
        _ if solution.tolerates.is_some() => Depth::Decisive,
        [] | [Verdict::Accepted] => Depth::EveryGroup,
        _ => Depth::EveryTest,
    }
}

/// How a judgement goes against what is expected, if it does.
pub fn surprise(solution: &Solution, judgement: &Judgement, verdict: Verdict) -> Option<Error> {
    let source = solution.source.display();
    let refuted = |wanted: String, got: String| {
        Error::new(Kind::FalseClaim, format!("{source} should get {wanted}, but {got}"))
    };
    let names = |verdicts: &[Verdict]| {
        verdicts.iter().map(Verdict::to_string).collect::<Vec<_>>().join(" or ")
    };
    if verdict == Verdict::CompileError && solution.expect.is_empty() {
        return Some(refuted("a score".to_owned(), "gets CE".to_owned()));
    }
    let tolerated = solution.tolerates.as_deref().unwrap_or_default();
    let telling = judgement.tests.iter().filter(|result| !tolerated.contains(&result.verdict));
    let shown =
        telling.clone().map(|result| result.verdict).find(|&shown| shown != Verdict::Accepted);
    if let Some(got) = departure(&solution.expect, shown.unwrap_or(verdict), telling) {
        let help = "`rinkside stress SOURCE --save NAME` looks for a test that it fails".to_owned();
        return Some(
            refuted(names(&solution.expect), got)
                .help((verdict == Verdict::Accepted).then_some(help)),
        );
    }
    for (name, allowed) in &solution.groups {
        let verdict = judgement
            .groups
            .iter()
            .find(|group| group.name == *name)
            .and_then(|group| group.verdict);
        let tests = judgement.tests.iter().filter(|result| result.group.as_ref() == Some(name));
        if let Some(got) = departure(allowed, verdict.unwrap_or(Verdict::CompileError), tests) {
            return Some(refuted(format!("{} in group `{name}`", names(allowed)), got));
        }
    }
    let (score, points) = judgement.score?;
    let full = (solution.expect == [Verdict::Accepted]).then_some((points, points));
    let (low, high) =
        solution.score.or(full).filter(|(low, high)| score < low - 1e-6 || score > high + 1e-6)?;
    let wanted =
        if low == high { format!("{low} points") } else { format!("{low} to {high} points") };
    Some(refuted(wanted, format!("gets {score}")))
}

/// With nothing `allowed`, anything goes.
fn departure<'t>(
    allowed: &[Verdict],
    verdict: Verdict,
    mut tests: impl Iterator<Item = &'t TestResult>,
) -> Option<String> {
    match tests
        .find(|result| result.verdict != Verdict::Accepted && !allowed.contains(&result.verdict))
    {
        _ if allowed.is_empty() => None,
        Some(stray) => Some(format!("gets {} on test `{}`", stray.verdict, stray.name)),
        None if allowed.contains(&verdict) => None,
        None if verdict == Verdict::Accepted => Some("passes every test".to_owned()),
        None => Some(format!("gets {verdict}")),
    }
}
