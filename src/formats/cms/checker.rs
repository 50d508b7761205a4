//! A checker or a manager as CMS takes it: one executable file that prints a score.

use std::collections::BTreeMap;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::checkers::Builtin;
use crate::checkers::convention::{Convention, Points};
use crate::formats::export::{ProgramFacts, unsupported};
use crate::problem::{Checker, Helper, JudgingRules, Scoring, Test, TestSet};
use crate::util::{Digest, Result};

const ADAPTER: &str = include_str!("checker.py");
const SETTINGS_MARK: &str = "SETTINGS_IN_BASE64";

pub fn executable(facts: &dyn ProgramFacts, role: Helper, path: &Path) -> Result<Vec<u8>> {
    if let Some(binary) = facts.binary(role, path)? {
        return Ok(binary);
    }
    match facts.source(path)? {
        ("python" | "pypy", source) if source.files.len() == 1 => {
            Ok([b"#!/usr/bin/env python3\n", &source.main().bytes[..]].concat())
        }
        (crate::host::SCRIPT, source) if source.files.len() == 1 => Ok(source.main().bytes.clone()),
        _ => Err(unsupported(&format!(
            "the {role} {}, which is neither compiled nor one Python file",
            path.display()
        ))),
    }
}

/// `None` if CMS's own comparison is the package's.
pub fn checker(
    rules: &JudgingRules,
    set: &TestSet,
    facts: &dyn ProgramFacts,
) -> Result<Option<Vec<u8>>> {
    let mut settings = json!({ "is_scored": rules.is_scored(), "by_input": by_input(rules, set)? });
    let is_plain = set.tests.iter().all(|test| test.plan.settings.run.checker_arguments.is_empty());
    match &rules.checker {
        Checker::Builtin(Builtin::Lines) => return Ok(None),
        Checker::Builtin(builtin) => {
            settings["convention"] = json!("built-in");
            settings["flags"] = json!(Vec::from_iter(flags(builtin).split_whitespace()));
        }
        Checker::Program(path, stated) => {
            let (convention, program) =
                (facts.convention(path, *stated)?, executable(facts, Helper::Checker, path)?);
            if convention == Convention::Cms && is_plain && rules.is_scored() {
                return Ok(Some(program));
            }
            settings["convention"] = json!(convention.name());
            settings["program"] = json!(BASE64_STANDARD.encode(program));
            settings["full_points"] = match rules.testlib_points {
                Points::Share => json!(1),
                Points::Percent => json!(100),
                Points::Absolute => Value::Null,
            };
        }
    }
    Ok(Some(
        ADAPTER.replacen(SETTINGS_MARK, &BASE64_STANDARD.encode(settings.to_string()), 1).into(),
    ))
}

/// In the words of the default Kattis validator, whose flags a test can add to.
fn flags(builtin: &Builtin) -> String {
    match builtin {
        Builtin::Kattis(_) | Builtin::Caseless => String::new(),
        Builtin::Tokens | Builtin::Lines => "case_sensitive".to_owned(),
        Builtin::Exact => "case_sensitive space_change_sensitive".to_owned(),
        Builtin::Float(tolerance) => format!("case_sensitive {}", tolerance.kattis_flags()),
        Builtin::UnorderedLines => "unordered_lines".to_owned(),
        Builtin::UnorderedTokens => "unordered_tokens".to_owned(),
    }
}

/// Each test's arguments, and what it is worth. CMS does not tell a checker which test it has.
fn by_input(rules: &JudgingRules, set: &TestSet) -> Result<Value> {
    let mut all = BTreeMap::new();
    for test in &set.tests {
        let own = json!({ "arguments": test.plan.settings.run.checker_arguments, "worth": worth(rules, set, test) });
        let known = all.entry(Digest::of(&set.input(test)?).to_string()).or_insert(own.clone());
        // A sample is often repeated as a test that counts.
        if known["worth"] == 0.0 {
            *known = own;
        }
    }
    Ok(json!(all))
}

fn worth(rules: &JudgingRules, set: &TestSet, test: &Test) -> f64 {
    let Some(group) = rules.group_of(&test.plan).map(|index| &rules.groups[index]) else {
        return 0.0;
    };
    match (&group.scoring, test.plan.points) {
        (Scoring::Sum, own) => own.unwrap_or(group.points / set.group_size(&group.name) as f64),
        (_, own) => own.filter(|own| *own > 0.0).unwrap_or(group.points),
    }
}
