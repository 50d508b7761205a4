//! What the commands share when they are given a contest.

use serde_json::{Value, json};

use super::console::Console;
use super::status::Status;
use crate::problem::Contest;
use crate::report::{json, terminal};
use crate::util::Result;

/// Shows the problems' errors. Returns the worst status, and for each problem the JSON object that
/// `describe` gives, with the keys that every command has.
pub fn conclude<T>(
    console: &Console,
    contest: &Contest,
    results: &[Result<T>],
    describe: impl Fn(&T) -> (Status, Value),
) -> (Status, Value) {
    let (mut worst, mut problems) = (Status::Fine, Vec::new());
    for (entry, result) in contest.problems.iter().zip(results) {
        let error = result.as_ref().err().inspect(|error| console.note(&terminal::error(error)));
        let (status, mut own) =
            result.as_ref().map_or_else(|error| (error.kind.into(), json!({})), &describe);
        (own["letter"], own["id"]) = (json!(entry.letter), json!(entry.id));
        (own["path"], own["error"]) = (json::path(&entry.path), json!(error.map(json::error)));
        worst = worst.max(status);
        problems.push(own);
    }
    (worst, problems.into())
}

/// As in "3 problems", or "2 of 3 problems".
pub fn count_done<T>(results: &[Result<T>]) -> String {
    let (done, all) =
        (results.iter().flatten().count(), crate::util::plural(results.len(), "problem"));
    if done == results.len() { all } else { format!("{done} of {all}") }
}
