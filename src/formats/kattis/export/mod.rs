//! Writing a problem as a legacy Kattis package that needs no Rinkside.
//!
//! Nothing of the time or the host goes into it, so the same package gives the same bytes.

mod data;
mod destination;
mod exporter;
mod latex;
mod programs;
mod statement;
mod submissions;
mod writer;

use std::path::Path;

use crate::problem::{Objective, Problem, TestSet};
use crate::util::{Hasher, Result, files, limits};
pub use destination::{Destination, Target};
use exporter::{Exporter, quoted};
pub use exporter::{Judged, ProgramFacts};
use writer::PackageWriter;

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
    let zip_folder =
        destination.is_zip().then(|| if is_kattis { format!("{stem}/") } else { String::new() });
    let writer = PackageWriter::new(destination.path, zip_folder, progress)?;
    let mut exporter = Exporter {
        problem,
        set,
        facts,
        writer,
        shared_flags: None,
        passes_worth: false,
        warnings: Vec::new(),
    };
    if is_kattis && !stem.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        exporter.warnings.push(format!(
            "Kattis takes only a to z and digits in a package's name, so `{stem}` will need another"
        ));
    }
    if !is_kattis && problem.rules.is_scored() {
        exporter.warnings.push(
            "DOMjudge does not read this format's scores, and will judge the problem pass or fail"
                .to_owned(),
        );
    }
    let validation = exporter.add_checker()?;
    exporter.add_config(&validation, destination.target)?;
    exporter.add_statement()?;
    exporter.add_validators()?;
    exporter.add_tests()?;
    exporter.add_submissions()?;
    exporter.writer.finish().map(|()| exporter.warnings)
}

impl Exporter<'_> {
    /// A package with no name of its own is called by its path, which must not get into the export.
    fn name(&self) -> String {
        let root = self.problem.root.as_deref().map(files::or_here);
        let folder = root.filter(|root| *root == Path::new(&self.problem.name));
        let real = folder.and_then(|folder| {
            Some(folder.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned())
        });
        real.unwrap_or_else(|| self.problem.name.clone()).replace(char::is_control, " ")
    }

    fn add_config(&mut self, validation: &str, target: Target) -> Result<()> {
        let (problem, limits, name) = (self.problem, self.problem.rules.limits, self.name());
        let id = Hasher::new("problem id").part(&name).number(problem.seed).finish().to_string();
        let [a, b, c, d, e] = [0..8, 8..12, 13..16, 17..20, 20..32].map(|digits| &id[digits]);
        let uuid = format!("{a}-{b}-8{c}-8{d}-{e}");
        let mut config = format!("{}name: {}\nuuid: {uuid}\n", writer::MARK, quoted(&name));
        problem
            .credits
            .iter()
            .for_each(|(key, value)| config += &format!("{key}: {}\n", quoted(value)));
        if problem.rules.is_scored() {
            let objective =
                if problem.rules.objective == Objective::Minimise { "min" } else { "max" };
            config += &format!(
                "type: scoring\ngrading:\n  objective: {objective}\n  show_test_data_groups: true\n"
            );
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
        match target {
            Target::Domjudge => {
                self.writer.add("domjudge-problem.ini", format!("timelimit = {seconds}\n"))
            }
            Target::Kattis if problem.time_rule.is_none() => {
                self.writer.add(".timelimit", format!("{seconds}\n"))
            }
            Target::Kattis => Ok(()),
        }
    }
}
