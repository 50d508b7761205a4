//! Writing a problem as a legacy Kattis package that needs no Rinkside.
//!
//! Nothing of the time or the host goes into it, so the same package gives the same bytes.

mod check;
mod checker;
mod contest;
mod data;
mod exporter;
mod flat;
mod programs;
mod statement;
mod submissions;

use crate::formats::export::{Destination, MARK, PackageWriter, ProgramFacts, Target};
use crate::problem::{Group, Objective, Problem, TestSet};
use crate::util::{Hasher, Result, limits};
pub use check::check_export;
pub use contest::contest_files;
use exporter::{Exporter, quoted};

/// Those that `verify` asks of a time limit.
const TIME_MARGINS: &str = "  time_multiplier: 2\n  time_safety_margin: 1.5\n";

/// Returns warnings about what the export lacks.
pub fn write_export(
    problem: &Problem,
    set: &TestSet,
    facts: &dyn ProgramFacts,
    destination: &Destination<'_>,
    progress: &dyn crate::util::Progress,
) -> Result<Vec<String>> {
    let is_kattis = destination.target == Target::Kattis;
    let stem = destination.path.file_stem().unwrap_or_default().to_string_lossy();
    let writer = PackageWriter::new(destination.path, destination.zip_folder(), progress)?;
    let mut exporter = Exporter {
        problem,
        set,
        facts,
        writer,
        destination,
        is_scored: problem.rules.is_scored() && destination.keeps_scores,
        shared_flags: None,
        passes_worth: false,
        warnings: Vec::new(),
    };
    if is_kattis && !stem.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        exporter.warnings.push(format!(
            "Kattis takes only a to z and digits in a package's name, so `{stem}` will need another"
        ));
    }
    if !is_kattis {
        exporter.warnings.extend(domjudge_warnings(problem, exporter.is_scored));
    }
    if problem.rules.score_precision.is_some() && exporter.is_scored {
        exporter
            .warnings
            .push("the system will not round the score as the package does".to_owned());
    }
    let validation = exporter.add_checker()?;
    exporter.add_config(&validation)?;
    exporter.add_statements()?;
    exporter.add_attachments()?;
    exporter.add_validators()?;
    exporter.add_tests()?;
    exporter.add_submissions()?;
    exporter.writer.finish().map(|()| exporter.warnings)
}

fn domjudge_warnings(problem: &Problem, keeps_scores: bool) -> impl Iterator<Item = String> {
    let rules = &problem.rules;
    let any_group = |has: fn(&Group) -> bool| keeps_scores && rules.groups.iter().any(has);
    let warnings = [
        (
            keeps_scores,
            "DOMjudge 9.0 and earlier read no scores, and judge the problem pass or fail",
        ),
        (
            rules.is_scored() && !keeps_scores,
            "the problem is exported as pass or fail, since DOMjudge allows no scored problem beside others",
        ),
        (
            any_group(|group| !group.requires.is_empty()),
            "DOMjudge counts a group even if one that it requires has failed",
        ),
        (
            any_group(|group| group.grading().is_some_and(|own| own.program.is_some())),
            "DOMjudge does not run the package's grader, so scores may differ",
        ),
        (
            keeps_scores && rules.objective == Objective::Minimise,
            "DOMjudge takes a higher score for a better one",
        ),
        (
            rules.kind.passes() > 1,
            "several passes need DOMjudge 9.0 or later; 8.3 would give wrong verdicts",
        ),
    ];
    warnings.into_iter().filter(|(applies, _)| *applies).map(|(_, warning)| warning.to_owned())
}

impl Exporter<'_> {
    fn add_config(&mut self, validation: &str) -> Result<()> {
        let (problem, limits, name) =
            (self.problem, self.problem.rules.limits, self.problem.title());
        let id = Hasher::new("problem id").part(&name).number(problem.seed).finish().to_string();
        let [a, b, c, d, e] = [0..8, 8..12, 13..16, 17..20, 20..32].map(|digits| &id[digits]);
        let uuid = format!("{a}-{b}-8{c}-8{d}-{e}");
        let mut config = format!("{}name: {}\nuuid: {uuid}\n", MARK, quoted(&name));
        problem
            .credits
            .iter()
            .for_each(|(key, value)| config += &format!("{key}: {}\n", quoted(value)));
        let kind = &problem.rules.kind;
        // DOMjudge knows no value of `validation` for both.
        let both =
            if kind.interactor().is_some() && kind.passes() > 1 { " multi-pass" } else { "" };
        if self.is_scored {
            let objective =
                if problem.rules.objective == Objective::Minimise { "min" } else { "max" };
            config += &format!(
                "type: scoring{both}\ngrading:\n  objective: {objective}\n  show_test_data_groups: true\n"
            );
        } else if !both.is_empty() {
            config += &format!("type: pass-fail{both}\n");
        }
        config += &format!("validation: {validation}\n");
        if let Some(flags) = self.shared_flags.as_ref().filter(|flags| !flags.is_empty()) {
            config += &format!("validator_flags: {}\n", quoted(flags));
        }
        let sizes = self.set.tests.iter().map(|test| Ok(self.set.answer(test)?.len()));
        let largest = sizes.collect::<Result<Vec<_>>>()?.into_iter().max().unwrap_or(0);
        let output = problem.rules.solution_limits(limits.time, largest).output;
        let (memory, output) = (limits.memory_mib, output / limits::MIB);
        config += &format!("limits:\n  memory: {memory}\n  output: {output}\n");
        match problem.time_rule {
            Some(rule) => config += &format!("  time_multiplier: {}\n", rule.factor),
            None => config += TIME_MARGINS,
        }
        if problem.rules.kind.passes() > 1 {
            config += &format!("  validation_passes: {}\n", problem.rules.kind.passes());
        }
        self.writer.add("problem.yaml", config)?;
        let seconds = limits.time.as_secs_f64();
        match self.destination.target {
            Target::Domjudge => {
                let mut settings = format!("timelimit = {seconds}\n");
                if let Some(entry) = self.destination.entry {
                    settings += &format!("short-name = '{}'\n", entry.letter);
                    settings.extend(entry.color.iter().map(|color| format!("color = '{color}'\n")));
                }
                self.writer.add("domjudge-problem.ini", settings)
            }
            _ if problem.time_rule.is_none() => {
                self.writer.add(".timelimit", format!("{seconds}\n"))
            }
            _ => Ok(()),
        }
    }
}
