//! Tests that repeat each other, and answers that one constant can stand in for.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::checkers::tokens;
use crate::judge::{CheckerResult, Helpers};
use crate::problem::{Checker, Test, TestSet};
use crate::util::{Digest, Error, Result, parallel, text};

/// Fewer tests say nothing about the spread of answers.
const FEWEST_TESTS: usize = 5;
/// Of the tests that one answer may have: where there are only two answers, and otherwise.
const FAIR_SHARES: [f64; 2] = [0.7, 0.5];
/// A longer answer is no constant that anyone would guess.
const LONGEST_GUESS: usize = 200;

struct Seen<'t> {
    test: &'t Test,
    identity: Digest,
    /// `None` for one that is too long to guess.
    answer: Option<Digest>,
}

pub fn warnings(helpers: &Helpers<'_>, set: &TestSet) -> Result<Vec<Error>> {
    let seen = parallel::try_map(helpers.host.jobs, &Vec::from_iter(&set.tests), |&test| {
        let answer = set.answer(test)?;
        let hash = || Digest::of_value(&Vec::from_iter(tokens::split(&answer)));
        Ok(Seen {
            test,
            identity: set.digest(test)?,
            answer: (answer.len() <= LONGEST_GUESS).then(hash),
        })
    })?;
    let mut warnings = Vec::from_iter(duplicates(&seen));
    if !helpers.problem.rules.kind.has_answers() {
        return Ok(warnings);
    }
    let mut known = HashSet::new();
    let distinct = Vec::from_iter(seen.iter().filter(|seen| known.insert(seen.identity)));
    let answers = distinct.iter().map(|seen| seen.answer.unwrap_or(seen.identity));
    let kinds = answers.collect::<HashSet<_>>().len();
    let fair = (FAIR_SHARES[usize::from(kinds > 2)] * distinct.len() as f64) as usize;
    if let Some((guess, count)) =
        best_guess(helpers, set, &distinct, fair + 1)?.filter(|_| distinct.len() >= FEWEST_TESTS)
    {
        let message =
            format!("printing `{guess}` passes {count} of the {} different tests", distinct.len());
        warnings.push(Error::package(message).hint("add tests with other answers: plant a solution in the input, or filter the draws with `keep`"));
    }
    let mut groups = BTreeMap::<&str, Vec<&Seen<'_>>>::new();
    for seen in seen.iter().filter(|_| helpers.problem.rules.is_scored()) {
        seen.test.plan.group.iter().for_each(|group| groups.entry(group).or_default().push(seen));
    }
    for (name, members) in
        groups.into_iter().filter(|(_, members)| members.iter().any(|seen| !seen.test.plan.sample))
    {
        let mut declared = helpers.problem.rules.groups.iter();
        let is_worthless = declared.any(|group| group.name == name && group.points == 0.0);
        if let Some((guess, _)) =
            best_guess(helpers, set, &members, members.len())?.filter(|_| !is_worthless)
        {
            let message = format!("printing `{guess}` passes every test of group `{name}`");
            warnings.push(
                Error::package(message)
                    .hint("add a test with another answer to the group, or its points are free"),
            );
        }
    }
    Ok(warnings)
}

/// The commonest answer and how many tests it passes, if they are at least `fewest`.
fn best_guess(
    helpers: &Helpers<'_>,
    set: &TestSet,
    tests: &[&Seen<'_>],
    fewest: usize,
) -> Result<Option<(String, usize)>> {
    let mut alike = HashMap::<Digest, Vec<&Test>>::new();
    tests.iter().for_each(|seen| {
        seen.answer.into_iter().for_each(|answer| alike.entry(answer).or_default().push(seen.test))
    });
    let Some(most) = alike.into_values().find(|most| most.len() >= fewest) else { return Ok(None) };
    let guess = set.answer(most[0])?;
    // To a checker program an answer may be only a hint, or nothing at all.
    let passes = parallel::try_map(helpers.host.jobs, &most, |test| {
        if matches!(helpers.problem.rules.checker, Checker::Builtin(_)) {
            return Ok(true);
        }

        Ok(matches!(
            helpers.evaluator.checkers.check(&set.case(test)?, &guess)?,
            CheckerResult::Right(_)
        ))
    })?;
    let count = passes.into_iter().filter(|passes| *passes).count();
    Ok((count >= fewest).then(|| (text::snippet(guess.trim_ascii(), 40), count)))
}

/// Groups share tests on purpose, and so do the samples and the secret tests.
fn duplicates(seen: &[Seen<'_>]) -> Option<Error> {
    let (mut first, mut pairs) = (HashMap::new(), Vec::new());
    for Seen { test, identity, .. } in seen {
        let earlier =
            *first.entry((identity, &test.plan.group, test.plan.sample)).or_insert(&test.plan);
        pairs.extend((earlier.name != test.plan.name).then_some((&test.plan, earlier)));
    }
    let list = listed(
        pairs.iter().map(|(later, earlier)| format!("`{}` repeats `{}`", later.name, earlier.name)),
    );
    let error = Error::package(format!("{}: {list}", text::plural(pairs.len(), "duplicate test")));
    let help = "remove each repeat, or make it another input; it only costs judging time";
    Some(error.at(pairs.first()?.0.place.as_ref()).hint(help))
}

/// A longer list of tests is cut.
const NAMES_SHOWN: usize = 4;

fn listed(items: impl IntoIterator<Item = String>) -> String {
    let items = Vec::from_iter(items);
    match items.len().checked_sub(NAMES_SHOWN) {
        Some(more @ 2..) => format!("{}, and {more} more", items[..NAMES_SHOWN].join(", ")),
        _ => items.join(", "),
    }
}
