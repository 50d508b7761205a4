//! The result of `grow`: each test with its reason, and the disputes.

use serde_json::{Value, json};

use super::hardening::{dispute, hole_json};
use super::json::path;
use super::style::{self, DOUBTFUL, FAINT, paint};
use crate::jobs::grow::{GrownTest, Growth};
use crate::util::{plural, printable};

pub fn growth(growth: &Growth) -> String {
    let width = growth.tests.iter().map(|test| test.name.len()).max().unwrap_or(0);
    let line = |GrownTest { name, why, candidate }: &GrownTest| {
        let size = paint(FAINT, format_args!("{:>9}", style::size(candidate.input.len() as u64)));
        format!("{name:<width$} {size}  {}\n", printable(why))
    };
    let mut shown = String::from_iter(growth.tests.iter().map(line));
    shown += if growth.tests.is_empty() { "" } else { "\n" };
    shown.extend(growth.disputes.iter().map(|found| dispute(found, &growth.root)));
    let tests = plural(growth.tests.len(), "test");
    shown += &format!(
        "chose {tests} from {}, and ran {} on each ({}, seed {})\n",
        plural(growth.input_count, "valid input"),
        plural(growth.accepted_count, "accepted solution"),
        style::time(growth.elapsed),
        growth.seed
    );
    if growth.is_interrupted {
        shown +=
            &format!("{} the same command goes on from here\n", paint(DOUBTFUL, "interrupted:"));
    }
    shown.extend(
        growth.written.iter().map(|folder| format!("wrote {tests} to {}\n", style::path(folder))),
    );
    if !growth.changed.is_empty() {
        shown += &format!(
            "added {tests}; `rinkside verify` shows what the other solutions make of them\n"
        );
    }
    shown
}

pub fn growth_json(growth: &Growth) -> Value {
    let test = |GrownTest { name, why, candidate }: &GrownTest| json!({ "name": name, "why": why, "bytes": candidate.input.len() });
    json!({
        "seed": growth.seed.to_string(),
        "applied": growth.changed.iter().map(|changed| path(changed)).collect::<Value>(),
        "tests": growth.tests.iter().map(test).collect::<Value>(),
        "disputes": growth.disputes.iter().map(|found| hole_json(found, &growth.root, &[])).collect::<Value>(),
        "inputs": growth.input_count,
        "interrupted": growth.is_interrupted,
    })
}
