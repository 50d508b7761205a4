//! `score_type` and `score_type_parameters`, read and written.

use regex_automata::meta::Regex;
use serde_json::{Value, json};

use super::plan::{Plan, numbered};
use crate::formats::export::unsupported;
use crate::formats::olympiad::Subtask;
use crate::formats::yaml::{Yaml, scalar};
use crate::problem::{Group, JudgingRules, Scoring, Test};
use crate::util::Result;

/// Parameters replace the plan's subtasks, as they do in CMS.
pub fn read(config: &Yaml, plan: &mut Plan) -> Result<Scoring> {
    let (stated, parameters) = (config.get("score_type"), config.get("score_type_parameters"));
    let scoring = match stated.text()?.map(|own| own.to_lowercase()).as_deref() {
        None if plan.has_subtasks => Scoring::Min,
        None | Some("sum") => Scoring::Sum,
        Some("min" | "groupmin") => Scoring::Min,
        Some("groupmul") => Scoring::Product,
        Some(_) => {
            return Err(stated
                .error("this score type is not supported")
                .hint("Sum, GroupMin and GroupMul are"));
        }
    };
    let count = plan.tests.len();
    if config.get("n_input").number()?.is_some_and(|own| own != count as f64) {
        return Err(config.get("n_input").error(format!("the task has {count} tests")));
    }
    let usual = Subtask {
        tests: (0..count).collect(),
        ..plan.subtasks.last().cloned().unwrap_or_default()
    };
    match &parameters.value {
        Value::Array(entries) if stated.is_given() => {
            let mut next = 0;
            let known = std::mem::take(&mut plan.subtasks);
            for (index, entry) in entries.iter().enumerate() {
                let own =
                    known.get(index).filter(|_| plan.has_subtasks && known.len() == entries.len());
                let own = own
                    .cloned()
                    .unwrap_or_else(|| Subtask { name: numbered(index), ..usual.clone() });
                let (points, tests) = subtask(entry, count, &mut next).ok_or_else(|| {
                    parameters
                        .error(format!("`{entry}` is not a score and some of the {count} tests"))
                })?;
                plan.subtasks.push(Subtask { points, tests, ..own });
            }
        }
        _ if scoring == Scoring::Sum && parameters.is_given() => {
            plan.subtasks = vec![Subtask {
                points: parameters.number()?.unwrap_or(0.0) * count as f64,
                ..usual
            }];
        }
        _ if !plan.has_subtasks => {
            plan.subtasks = vec![Subtask {
                points: config.get("total_value").number()?.unwrap_or(100.0),
                ..usual
            }];
        }
        _ => {}
    }
    Ok(scoring)
}

/// Its tests are the `next` few, or those that a pattern or a list names.
fn subtask(entry: &Value, count: usize, next: &mut usize) -> Option<(f64, Vec<usize>)> {
    let (points, tests) = if entry.is_object() {
        (&entry["max_score"], &entry["testcases"])
    } else {
        (&entry[0], &entry[1])
    };
    let tests: Vec<usize> = match scalar(tests) {
        // A test's name has three digits, and a count has no zero in front.
        Some(own) if own.parse::<usize>().is_ok_and(|length| length.to_string() == own) => {
            let end = next.checked_add(own.parse().ok()?).filter(|end| *end <= count)?;
            (std::mem::replace(next, end)..end).collect()
        }
        Some(pattern) => {
            let pattern = Regex::new(&format!("^(?:{pattern})")).ok()?;
            (0..count).filter(|index| pattern.is_match(&format!("{index:03}"))).collect()
        }
        None => {
            let index = |name: &Value| scalar(name)?.parse().ok().filter(|own| *own < count);
            tests.as_array()?.iter().map(index).collect::<Option<_>>()?
        }
    };
    let points = scalar(points)?.parse().ok().filter(|own: &f64| own.is_finite() && *own >= 0.0)?;
    Some((points, tests))
}

/// The score type and its parameters. CMS has one type for all of a task's subtasks.
pub fn write(rules: &JudgingRules, tests: &[&Test]) -> Result<(&'static str, Value)> {
    let places = |holds: &dyn Fn(&Test) -> bool| {
        Vec::from_iter((0..tests.len()).filter(|&index| holds(tests[index])))
    };
    if !rules.is_scored() {
        return Ok(("GroupMin", json!([[100, tests.len()]])));
    }
    let members = |group: &Group| places(&|test| test.plan.is_in(&group.name));
    let leaves = Vec::from_iter(rules.groups.iter().filter(|own| !members(own).is_empty()));
    let is_even = tests.iter().all(|test| test.plan.points.is_none());
    if let [only] = leaves[..]
        && only.scoring == Scoring::Sum
        && is_even
        && members(only).len() == tests.len()
    {
        return Ok(("Sum", json!(only.points / tests.len() as f64)));
    }
    let has = |scoring: Scoring| {
        leaves
            .iter()
            .any(|own| own.scoring == scoring && own.points > 0.0 && members(own).len() > 1)
    };
    if has(Scoring::Product) && has(Scoring::Min) {
        return Err(unsupported(
            "groups that take the minimum beside groups that take the product",
        ));
    }
    let loose = places(&|test| rules.group_of(&test.plan).is_none());
    let mut subtasks = Vec::from_iter((!loose.is_empty()).then_some((0.0, loose)));
    for group in &leaves {
        let (own, required) = (members(group), required_by(rules, group));
        let required = places(&|test| required.iter().any(|other| test.plan.is_in(&other.name)));
        if group.scoring == Scoring::Sum && group.points > 0.0 {
            let worth =
                |index: usize| tests[index].plan.points.unwrap_or(group.points / own.len() as f64);
            subtasks.extend(
                own.iter().map(|&index| (worth(index), [&required[..], &[index]].concat())),
            );
        } else {
            subtasks.push((group.points, [required, own].concat()));
        }
    }
    let entry = |(points, tests): (f64, Vec<usize>)| {
        let names = std::collections::BTreeSet::from_iter(tests)
            .into_iter()
            .map(|index| format!("{index:03}"));
        json!([points, format!("^({})$", Vec::from_iter(names).join("|"))])
    };
    Ok((
        if has(Scoring::Product) { "GroupMul" } else { "GroupMin" },
        subtasks.into_iter().map(entry).collect(),
    ))
}

/// Directly, through others, or through the group that it is part of.
fn required_by<'r>(rules: &'r JudgingRules, group: &Group) -> Vec<&'r Group> {
    let mut is_required = vec![false; rules.groups.len()];
    for own in std::iter::successors(Some(group), |own| Some(&rules.groups[own.parent?])) {
        own.requires.iter().for_each(|&index| is_required[index] = true);
    }
    for (index, own) in rules.groups.iter().enumerate().rev() {
        if is_required[index] {
            own.requires.iter().for_each(|&other| is_required[other] = true);
        }
    }
    for (index, own) in rules.groups.iter().enumerate() {
        is_required[index] |= own.parent.is_some_and(|parent| is_required[parent]);
    }
    rules.groups.iter().zip(is_required).filter_map(|(own, is_it)| is_it.then_some(own)).collect()
}
