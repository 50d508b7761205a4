//! Tests that an earlier subtask could have, and lacks.

use std::collections::HashSet;

use crate::judge::Helpers;
use crate::problem::{Group, Test, TestSet};
use crate::util::{Error, Result, parallel, text};

pub fn warnings(helpers: &Helpers<'_>, set: &TestSet) -> Result<Vec<Error>> {
    let groups = &helpers.problem.rules.groups;
    let is_leaf = |index: usize| groups.iter().all(|own| own.parent != Some(index));
    let subtasks =
        groups.iter().enumerate().filter(|(index, own)| own.points > 0.0 && is_leaf(*index));
    let subtasks = Vec::from_iter(subtasks.map(|(_, own)| own));
    let mut warnings = Vec::new();
    let is_checked = helpers.problem.rules.is_scored() && helpers.validators.exist();
    for (index, subtask) in subtasks.iter().enumerate().filter(|_| is_checked) {
        let fitting = lacked_by(helpers, set, subtask, &subtasks[index + 1..])?;
        if !fitting.is_empty() {
            let (name, tests) = (&subtask.name, text::some_of(fitting.iter()));
            let help = "a solution that fails them still gets its points; add them to it, as `all_that_fit = true` does in a problem.toml";
            warnings.push(
                Error::package(format!(
                    "these tests fit group `{name}`, and are not in it: {tests}"
                ))
                .hint(help),
            );
        }
    }
    Ok(warnings)
}

fn lacked_by<'s>(
    helpers: &Helpers<'_>,
    set: &'s TestSet,
    subtask: &Group,
    later: &[&Group],
) -> Result<Vec<&'s str>> {
    let input_of = |test: &Test| test.hashes.map(|own| own.input);
    // Some formats give each group a copy, and a group that is required has to be passed too.
    let all = &helpers.problem.rules.groups;
    let own = subtask.requires.iter().map(|&index| &all[index]).chain([subtask]);
    let mut known =
        HashSet::<_>::from_iter(own.flat_map(|own| set.in_group(&own.name)).map(input_of));
    let is_later = |test: &&Test| later.iter().any(|own| test.plan.is_in(&own.name));
    let outside = Vec::from_iter(
        set.tests.iter().filter(is_later).filter(|test| known.insert(input_of(test))),
    );
    let fits = |test: &&Test| helpers.validators.fits(&set.input(test)?, &subtask.name);
    let fitting = parallel::try_map(helpers.host.jobs, &outside, fits)?;
    // If everything fits, nothing checks the group's bounds.
    let has_bounds = fitting.contains(&false);
    let lacked = outside.iter().zip(fitting).filter(|(_, fits)| *fits && has_bounds);
    Ok(lacked.map(|(test, _)| &*test.plan.name).collect())
}
