//! Comparing a judgement with what the package expects of the solution.

use serde::{Deserialize, Serialize};

use crate::judge::{Depth, Judgement, TestResult};
use crate::problem::{Group, GroupClaim, GroupOutcome, JudgingRules, Rule, Solution};
use crate::util::Verdict::{self, Accepted, CompileError, TimeLimit};
use crate::util::{Error, ErrorKind};

/// What a solution should get, and what it does instead.
type Departure = (String, String);

/// How much has to be run to check the solution.
pub fn depth(solution: &Solution) -> Depth<'_> {
    match solution.expect[..] {
        _ if solution.pitfall.is_some() => Depth::EveryTest,
        _ if solution.group_claims.iter().any(|own| own.takes_any_failure) => Depth::EveryTest,
        _ if !solution.group_claims.is_empty() => Depth::EveryGroup,
        [Accepted] if !solution.rules.is_empty() => Depth::EveryGroup,
        _ if !solution.rules.is_empty() => Depth::EveryTest,
        _ if solution.tolerates.is_some() && solution.groups.is_empty() => {
            Depth::Past(solution.tolerates.as_deref().unwrap_or_default())
        }
        _ if solution.tolerates.is_some() => Depth::EveryGroup,
        [] | [Accepted] => Depth::EveryGroup,
        _ => Depth::EveryTest,
    }
}

/// Whether one timeout settles its verdict, and all that is asked of it but to fail in no other way.
pub fn is_settled_by_a_timeout(solution: &Solution, rules: &JudgingRules) -> bool {
    let allows_timeout =
        |own: &Option<Vec<Verdict>>| own.as_ref().is_none_or(|own| own.contains(&TimeLimit));
    let is_settled = |rule: &Rule| {
        rule.scope.is_none()
            && rule.message.is_none()
            && allows_timeout(&rule.required)
            && allows_timeout(&rule.permitted)
    };
    let is_graded_plainly = |group: &Group| {
        group.grading().is_none_or(|own| own.program.is_none() && own.flags.is_empty())
    };
    depth(solution) == Depth::EveryTest
        && solution.expect.contains(&TimeLimit)
        && solution.pitfall.is_none()
        && solution.groups.is_empty()
        && solution.rules.iter().all(is_settled)
        && !rules.is_scored()
        && rules.groups.iter().all(is_graded_plainly)
}

/// How a judgement goes against what is expected, if it does.
pub fn surprise(solution: &Solution, judgement: &Judgement, verdict: Verdict) -> Option<Error> {
    let (wanted, got) = if verdict == CompileError && !solution.expect.contains(&CompileError) {
        let wanted =
            if solution.expect.is_empty() { "a score".to_owned() } else { names(&solution.expect) };
        (wanted, "gets CE".to_owned())
    } else {
        let by_rules = solution.rules.iter().find_map(|rule| broken_rule(rule, judgement));
        let overall =
            || solution.rules.is_empty().then(|| overall(solution, judgement, verdict)).flatten();
        by_rules
            .or_else(overall)
            .or_else(|| in_groups(solution, judgement))
            .or_else(|| solution.group_claims.iter().find_map(|own| false_claim(own, judgement)))
            .or_else(|| in_score(solution, judgement))?
    };
    let help = "`rinkside stress SOURCE --save NAME` looks for a test that it fails".to_owned();
    let message = format!("{} should get {wanted}, but {got}", solution.source.display());
    let should_fail = verdict == Accepted && !solution.expect.contains(&Accepted);
    Some(Error::new(ErrorKind::FalseClaim, message).help(should_fail.then_some(help)))
}

fn names(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(Verdict::to_string).collect::<Vec<_>>().join(" or ")
}

fn overall(solution: &Solution, judgement: &Judgement, verdict: Verdict) -> Option<Departure> {
    let (expect, tests) = (&solution.expect, judgement.tests.iter());
    let got = match &solution.tolerates {
        None => departure(expect, verdict, tests)?,
        Some(tolerated) => {
            let verdict = judgement.graded.unwrap_or(verdict);
            let comes_later = tolerated.contains(&verdict)
                && tests.clone().any(|result| expect.contains(&result.verdict));
            if expect.is_empty() || expect.contains(&verdict) || comes_later {
                return None;
            }
            match (&judgement.failure, judgement.score) {
                (Some(failure), _) if verdict != Accepted => {
                    format!("gets {verdict} on {}", failure.subject)
                }
                (Some(_), Some((score, _))) => format!("is accepted with {score} points"),
                _ => "passes every test".to_owned(),
            }
        }
    };
    Some((names(expect), got))
}

fn in_groups(solution: &Solution, judgement: &Judgement) -> Option<Departure> {
    solution.groups.iter().find_map(|(name, allowed)| {
        let verdict = judgement.groups.iter().find(|group| group.name == *name)?.verdict?;
        let is_strict = solution.tolerates.is_none();
        let tests = judgement.tests.iter().filter(|result| is_strict && result.is_in(name));
        Some((format!("{} in group `{name}`", names(allowed)), departure(allowed, verdict, tests)?))
    })
}

fn false_claim(
    GroupClaim { group, outcomes, takes_any_failure }: &GroupClaim,
    judgement: &Judgement,
) -> Option<Departure> {
    let verdict = judgement.groups.iter().find(|own| own.name == *group)?.verdict?;
    let mut tests = judgement.tests.iter().filter(|result| result.is_in(group));
    let got = match verdict {
        Accepted if tests.clone().any(|result| result.is_partial) => GroupOutcome::Partial,
        Accepted => GroupOutcome::Full,
        failure => GroupOutcome::Fails(failure),
    };
    let is_claimed = |result: &TestResult| outcomes.contains(&GroupOutcome::Fails(result.verdict));
    if outcomes.contains(&got) || *takes_any_failure && tests.any(is_claimed) {
        return None;
    }
    let name = |outcome: &GroupOutcome| match outcome {
        GroupOutcome::Full => "full points".to_owned(),
        GroupOutcome::Partial => "part of the points".to_owned(),
        GroupOutcome::Fails(verdict) => verdict.to_string(),
    };
    let wanted = Vec::from_iter(outcomes.iter().map(name)).join(" or ");
    Some((format!("{wanted} in group `{group}`"), format!("gets {}", name(&got))))
}

fn in_score(solution: &Solution, judgement: &Judgement) -> Option<Departure> {
    let (score, best) = judgement.score?;
    let earns_nothing = judgement.graded.map_or(score == 0.0, |graded| graded != Accepted);
    if solution.is_partial && (score == best || earns_nothing) {
        return Some(("part of the points".to_owned(), format!("gets {score}")));
    }
    // Other tools let an accepted solution fall short of a score that nobody may reach.
    let is_perfect = solution.expect == [Accepted] && solution.tolerates.is_none();
    outside(solution.score.or(is_perfect.then_some((best, best)))?, score)
}

fn outside((low, high): (f64, f64), score: f64) -> Option<Departure> {
    let wanted =
        if low == high { format!("{low} points") } else { format!("{low} to {high} points") };
    (score < low - 1e-6 || score > high + 1e-6).then(|| (wanted, format!("gets {score}")))
}

fn broken_rule(rule: &Rule, judgement: &Judgement) -> Option<Departure> {
    let tests = || judgement.tests.iter().filter(|result| rule.covers(&result.name));
    let strays = rule.permitted.as_ref().and_then(|permitted| {
        let stray = tests().find(|result| !permitted.contains(&result.verdict))?;
        let got = format!("gets {} on test `{}`", stray.verdict, stray.name);
        Some((format!("only {}", names(permitted)), got))
    });
    let is_absent = |required: &&Vec<_>| tests().all(|own| !required.contains(&own.verdict));
    let never = |wanted| (wanted, "never does".to_owned());
    let lacks = || rule.required.as_ref().filter(is_absent).map(|own| never(names(own)));
    let is_unsaid = |message: &&String| tests().all(|own| !own.message.contains(*message));
    let unsaid = rule.message.as_ref().filter(is_unsaid);
    let is_silent = || unsaid.map(|message| never(format!("the message `{message}`")));
    let scores = || match &rule.scope {
        None => outside(rule.score?, judgement.score?.0),
        Some(_) => judgement
            .groups
            .iter()
            .filter(|group| rule.covers(&group.name))
            .find_map(|group| outside(rule.score?, group.score)),
    };
    let (wanted, got) = strays.or_else(lacks).or_else(is_silent).or_else(scores)?;
    Some((
        rule.scope.iter().fold(wanted, |wanted, scope| format!("{wanted} in `{}`", scope.written)),
        got,
    ))
}

/// With nothing `allowed`, anything goes.
fn departure<'t>(
    allowed: &[Verdict],
    verdict: Verdict,
    mut tests: impl Iterator<Item = &'t TestResult>,
) -> Option<String> {
    match tests.find(|result| result.verdict != Accepted && !allowed.contains(&result.verdict)) {
        _ if allowed.is_empty() => None,
        Some(stray) => Some(format!("gets {} on test `{}`", stray.verdict, stray.name)),
        None if allowed.contains(&verdict) => None,
        None if verdict == Accepted => Some("passes every test".to_owned()),
        None => Some(format!("gets {verdict}")),
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Checked {
    pub solution: Solution,
    pub judgement: Judgement,
    /// `None` when it was skipped.
    pub as_expected: Option<bool>,
    /// Whether the judgement is from an earlier run.
    pub is_cached: bool,
    /// Whether the tests after its first timeout got only brief runs.
    pub is_brief: bool,
    /// Where the findings about it are among the verification's.
    pub findings: std::ops::Range<usize>,
}
