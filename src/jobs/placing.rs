//! Choosing the groups that a new test goes into.
//!
//! A program that fails an input should lose every group whose bounds that input meets.

use std::sync::OnceLock;

use crate::formats::NewTest;
use crate::judge::{Caching, Helpers};
use crate::problem::PlannedTest;
use crate::util::{Error, Result, parallel};

/// How many of the last group's tests are tried, to see whether another group's bounds are tighter.
const PROBES: usize = 5;

/// Each test for each of its groups, without those that another of them already decides.
pub fn place<'a>(helpers: &Helpers<'_>, tests: Vec<NewTest<'a>>) -> Result<Vec<NewTest<'a>>> {
    let bounded = Vec::from_iter(helpers.problem.rules.groups.iter().map(|_| OnceLock::new()));
    let copies = parallel::try_map(helpers.host.jobs, &tests, |test| {
        copies_of(helpers, test.clone(), &bounded)
    })?;
    Ok(copies.concat())
}

/// `bounded` keeps, for each group, whether it has bounds of its own.
fn copies_of<'a>(
    helpers: &Helpers<'_>,
    test: NewTest<'a>,
    bounded: &[OnceLock<Result<bool>>],
) -> Result<Vec<NewTest<'a>>> {
    let (problem, rules) = (helpers.problem, &helpers.problem.rules);
    let last = problem.new_test_group.as_ref();
    if !rules.is_scored() || last.is_none() {
        return Ok(vec![NewTest { group: last.cloned(), ..test }]);
    }
    let (mut decided, mut tests) = (vec![false; rules.groups.len()], Vec::new());
    for (index, group) in rules.groups.iter().enumerate() {
        decided[index] = group.requires.iter().any(|&required| decided[required]);
        let is_member = |own: &&PlannedTest| !own.sample && own.group.as_ref() == Some(&group.name);
        let Some(member) = problem.tests.iter().find(is_member).filter(|_| !decided[index]) else {
            continue;
        };
        if fits(helpers, test.input, member)?
            && (member.group.as_ref() == last
                || bounded[index].get_or_init(|| has_own_bounds(helpers, member)).clone()?)
        {
            let name = match tests.len() {
                0 => test.name.clone(),
                earlier => format!("{}-copy-{earlier}", test.name),
            };
            tests.push(NewTest { name, group: member.group.clone(), ..test.clone() });
            decided[index] = true;
        }
    }
    if tests.is_empty() {
        return Err(Error::usage("the input meets the bounds of no group")
            .hint("--out writes it somewhere else"));
    }
    Ok(tests)
}

fn fits(helpers: &Helpers<'_>, input: &[u8], member: &PlannedTest) -> Result<bool> {
    Ok(helpers.validators.validate_as(input, member, Caching::None)?.is_ok())
}

/// Without bounds that are checked, nothing says which inputs a group is meant for.
fn has_own_bounds(helpers: &Helpers<'_>, member: &PlannedTest) -> Result<bool> {
    let problem = helpers.problem;
    if problem.spec().is_some_and(|spec| spec.in_group(member.group.as_deref()).is_ok()) {
        return Ok(true);
    }
    let widest = problem.tests.iter().rev().filter(|test| test.group == problem.new_test_group);
    for test in widest.filter(|test| test.settings != member.settings).take(PROBES) {
        if !fits(helpers, &helpers.input_of(test)?, member)? {
            return Ok(true);
        }
    }
    Ok(false)
}
