//! The files that list a contest's problems, for Kattis and DOMjudge.

use crate::formats::export::{ExportedProblem, MARK, Target, quoted};
use crate::formats::format::{KATTIS_CONTEST_FILE, KATTIS_PROBLEMS_FILE};
use crate::problem::{Contest, ContestProblem, Schedule};

/// DOMjudge needs a start, and shows the problems from then on.
const FAR_START: &str = "2099-01-01T10:00:00+00:00";
const USUAL_DURATION: &str = "5:00:00";

/// By their names. `warnings` get what had to be made up.
pub fn contest_files(
    contest: &Contest,
    problems: &[ExportedProblem],
    (target, is_scored): (Target, bool),
    warnings: &mut Vec<String>,
) -> Vec<(&'static str, String)> {
    let mut list = String::new();
    for ExportedProblem {
        entry: ContestProblem { id, letter, color, .. }, title, limits, ..
    } in problems
    {
        let [id, letter, title] = [id, letter, title].map(|own| quoted(own));
        list += &format!("- id: {id}\n  label: {letter}\n  name: {title}\n");
        list.extend(color.iter().map(|color| format!("  rgb: {}\n", quoted(color))));
        if target == Target::Domjudge {
            list += &format!("  time_limit: {}\n", limits.time.as_secs_f64());
        }
    }
    let Contest { id, title, schedule: Schedule { start, duration, freeze, penalty }, .. } =
        contest;
    let mut config = MARK.to_owned();
    let mut required = |key: &str, given: &Option<String>, made_up: &str| {
        if given.is_none() && target == Target::Domjudge {
            warnings.push(format!("the contest has no `{key}`, so the export's is {made_up}"));
            return Some(made_up.to_owned());
        }
        given.clone()
    };
    let values = [
        ("id", Some(id.clone())),
        ("name", Some(title.clone())),
        ("start_time", required("start", start, FAR_START)),
        ("duration", required("duration", duration, USUAL_DURATION)),
        ("scoreboard_freeze_duration", freeze.clone()),
        ("scoreboard_type", is_scored.then(|| "score".to_owned())),
    ];
    for (key, value) in values {
        config.extend(value.map(|value| format!("{key}: {}\n", quoted(&value))));
    }
    config.extend(penalty.map(|minutes| format!("penalty_time: {minutes}\n")));
    vec![(KATTIS_CONTEST_FILE, config), (KATTIS_PROBLEMS_FILE, list)]
}
