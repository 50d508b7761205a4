//! `solutions.json`: a verdict for each solution, which holds in every subtask that is not excepted.

use crate::formats::links;
use crate::formats::olympiad::TaskLoader;
use crate::formats::yaml::Yaml;
use crate::problem::GroupOutcome::{self, Fails, Full, Partial};
use crate::problem::{GroupClaim, Solution};
use crate::util::Result;
use crate::util::Verdict::{MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer};

const MODEL: &str = "model_solution";
/// TPS itself sees running out of memory as a crash.
const CRASHES: [GroupOutcome; 3] = [Fails(RuntimeError), Fails(MemoryLimit), Fails(OutputLimit)];

fn outcomes(verdict: &Yaml) -> Result<Vec<GroupOutcome>> {
    let with_crashes = |others: &[GroupOutcome]| [others, &CRASHES].concat();
    Ok(match verdict.text()?.as_deref().unwrap_or_default() {
        MODEL | "correct" => vec![Full],
        "partially_correct" => vec![Partial],
        "incorrect" | "protocol_violation" => vec![Fails(WrongAnswer)],
        "time_limit" => vec![Fails(TimeLimit)],
        "memory_limit" | "runtime_error" => with_crashes(&[]),
        "time_limit_and_runtime_error" => with_crashes(&[Fails(TimeLimit)]),
        "failed" => with_crashes(&[Partial, Fails(WrongAnswer), Fails(TimeLimit)]),
        other => return Err(verdict.error(format!("`{other}` is no verdict of TPS"))),
    })
}

pub fn add_solutions(loader: &mut TaskLoader<'_>) -> Result<()> {
    let config = Yaml::read_json(&loader.own_path("solutions.json")?)?;
    loader.problem.warnings.extend(config.dropped_parts());
    for (name, entry) in config.entries()? {
        loader.problem.warnings.extend(entry.ignored_keys(&["verdict", "except"]));
        let (verdict, exceptions) = (entry.get("verdict"), entry.get("except"));
        let source = loader.source(&loader.own_path(&format!("solution/{name}"))?)?;
        if !source.exists() {
            loader.warn(format!(
                "{}: {} is not there, and is skipped",
                entry.place(),
                source.display()
            ));
            continue;
        }
        let groups =
            Vec::from_iter(loader.problem.rules.groups.iter().map(|own| own.name.as_str()));
        let claim = |group: &&str| {
            let own = Some(exceptions.get(group)).filter(Yaml::is_given);
            let outcomes = outcomes(own.as_ref().unwrap_or(&verdict))?;
            Ok(GroupClaim { group: (*group).to_owned(), outcomes, takes_any_failure: false })
        };
        let group_claims = groups.iter().map(claim).collect::<Result<Vec<_>>>()?;
        loader.problem.warnings.extend(exceptions.ignored_keys(&groups));
        if verdict.text()?.as_deref() == Some(MODEL) {
            loader.problem.reference = Some(source.clone());
        }
        let solution =
            Solution { place: Some(entry.place().clone()), ..Solution::accepted(source) };
        loader.problem.solutions.push(solution.claiming(group_claims, groups.len()));
    }
    for path in loader.entries("solution") {
        let is_listed = loader.problem.solutions.iter().any(|own| own.source == path);
        if !is_listed && links::source_rank(&path).is_some() {
            loader.warn(format!(
                "{} is not listed in solutions.json, and is not used",
                path.display()
            ));
        }
    }
    Ok(())
}
