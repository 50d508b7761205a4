//! A contest as BAPCtools and DOMjudge keep it: `contest.yaml` and `problems.yaml`.

use std::path::Path;

use crate::formats::contest_values as values;
use crate::formats::format::{KATTIS_CONTEST_FILE, KATTIS_PROBLEMS_FILE};
use crate::formats::yaml::Yaml;
use crate::host::BuildSettings;
use crate::problem::{Contest, ContestProblem, Schedule};
use crate::util::Result;

fn value(
    yaml: &Yaml,
    parse: fn(&str) -> std::result::Result<String, String>,
) -> Result<Option<String>> {
    yaml.text()?.map(|text| parse(&text).map_err(|why| yaml.error(why))).transpose()
}

/// With only what the files state.
pub fn read_contest(root: &Path) -> Result<Contest> {
    let (path, list) = (root.join(KATTIS_CONTEST_FILE), root.join(KATTIS_PROBLEMS_FILE));
    let config = match path.is_file() {
        true => Yaml::read(&path, &BuildSettings::default())?,
        false => Yaml::empty(&path),
    };
    let listed = if list.is_file() { Yaml::read_any(&list)? } else { config.get("problems") };
    // A value that only an export or a booklet needs must not stop the judging.
    let mut warnings = [config.dropped_parts(), listed.dropped_parts()].concat();
    let mut optional = |yaml: Yaml, parse| {
        value(&yaml, parse).map_err(|error| warnings.push(format!("ignored: {error}"))).ok()?
    };
    let mut problems = Vec::new();
    // CMS lists its tasks in a file of the same name.
    let tasks = config.any(&["tasks", "problemi"]);
    for name in tasks.words()? {
        let path = values::problem_path(root, &name).map_err(|why| tasks.error(why))?;
        problems.push(ContestProblem { path, ..ContestProblem::default() });
    }
    for entry in listed.items()? {
        let id = entry.any(&["id", "short-name"]);
        let given = id.text()?.ok_or_else(|| entry.error("a problem has no `id`"))?;
        problems.push(ContestProblem {
            path: values::problem_path(root, &given).map_err(|why| id.error(why))?,
            letter: optional(entry.any(&["label", "letter"]), values::letter).unwrap_or_default(),
            color: optional(entry.any(&["rgb", "color"]), values::color),
            listed_time_limit: entry.get("time_limit").positive()?,
            ..ContestProblem::default()
        });
    }
    let freeze = config.any(&["scoreboard_freeze_duration", "scoreboard-freeze-length"]);
    let penalty = config.any(&["penalty_time", "penalty-time"]).number();
    let schedule = Schedule {
        start: optional(config.any(&["start_time", "start-time"]), values::start),
        duration: optional(config.get("duration"), values::duration),
        freeze: optional(freeze, values::duration),
        penalty: penalty.ok().flatten().map(|minutes| minutes as u32),
    };
    let languages = root.join("languages.yaml");
    if languages.is_file() {
        warnings.push(format!(
            "{} is not used; --languages takes a table of our own",
            languages.display()
        ));
    }
    Ok(Contest {
        id: config.any(&["id", "short-name", "short_name"]).text()?.unwrap_or_default(),
        title: config
            .any(&["title", "formal_name", "description", "name"])
            .text()?
            .unwrap_or_default(),
        subtitle: config.get("subtitle").text()?,
        schedule,
        problems,
        warnings,
        ..Contest::default()
    })
}
