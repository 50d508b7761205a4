//! Writing a problem as a legacy Kattis package that needs no Rinkside.
//!
//! Nothing of the time or the host goes into it, so the same package gives the same bytes.

mod data;
mod latex;
mod programs;
mod statement;
mod submissions;
mod writer;

use std::path::Path;

use crate::formats::archive::has_archive_name;
use crate::judge::Judge;
use crate::problem::{PlannedTest, Problem, TestSettings};
use crate::util::{Error, Key, Result, files, limits};
use writer::PackageWriter;

/// Those that `verify` asks of a time limit.
const TIME_MARGINS: &str = "  time_multiplier: 2\n  time_safety_margin: 1.5\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Kattis,
    Domjudge,
}

pub struct Destination<'a> {
    pub target: Target,
    pub path: &'a Path,
    pub force: bool,
}

struct Exporter<'a> {
    judge: &'a Judge<'a>,
    problem: &'a Problem,
    writer: PackageWriter,
    /// The checker's flags, if every test has the same.
    shared_flags: Option<String>,
    /// Whether the checker is told each test's worth, and gives its score.
    passes_worth: bool,
    warnings: Vec<String>,
}

impl Destination<'_> {
    fn is_zip(&self) -> bool {
        self.target == Target::Domjudge || has_archive_name(self.path)
    }

    /// Refuses what cannot be done, before any work is.
    pub fn check(&self, problem: &Problem) -> Result<()> {
        let any_test =
            |has: fn(&TestSettings) -> bool| problem.tests.iter().any(|test| has(&test.settings));
        let lacks = [
            (problem.passes > 1 && self.target == Target::Kattis, "multi-pass problems"),
            (
                problem.input_file.is_some() || problem.output_file.is_some(),
                "input and output files",
            ),
            (
                any_test(|settings| {
                    !settings.run.arguments.is_empty() || !settings.run.files.is_empty()
                }),
                "arguments and files for submissions",
            ),
            (
                any_test(|settings| !settings.arguments_by_validator.is_empty()),
                "flags for single validators",
            ),
            (
                !problem.build.included.is_empty() && self.target == Target::Domjudge,
                "included files",
            ),
        ];
        let is_ungrouped = |test: &PlannedTest| {
            !test.sample
                && problem.groups.iter().all(|group| test.group.as_ref() != Some(&group.name))
        };
        if let Some(test) =
            problem.tests.iter().find(|test| !problem.groups.is_empty() && is_ungrouped(test))
        {
            return Err(unsupported(&format!("`{}`, a test outside the groups", test.name)));
        }
        if let Some((_, what)) = lacks.iter().find(|(is_needed, _)| *is_needed) {
            return Err(unsupported(what));
        }
        PackageWriter::check(self.path, self.is_zip(), self.force, problem)
    }
}

fn unsupported(what: &str) -> Error {
    Error::usage(format!("cannot export the package: the format has no place for {what}"))
}

/// Returns warnings about what the export lacks.
pub fn export(judge: &Judge<'_>, destination: &Destination<'_>) -> Result<Vec<String>> {
    let (problem, is_kattis) = (judge.jury.problem, destination.target == Target::Kattis);
    let stem = destination.path.file_stem().unwrap_or_default().to_string_lossy();
    let zip_folder =
        destination.is_zip().then(|| if is_kattis { format!("{stem}/") } else { String::new() });
    let writer = PackageWriter::new(destination.path, zip_folder)?;
    let mut exporter = Exporter {
        judge,
        problem,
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
    if !is_kattis && problem.is_scored {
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
        let folder = self
            .problem
            .root
            .as_deref()
            .map(files::or_here)
            .filter(|root| *root == Path::new(&self.problem.name));
        let real = folder.and_then(|folder| {
            Some(folder.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned())
        });
        real.unwrap_or_else(|| self.problem.name.clone()).replace(char::is_control, " ")
    }

    fn add_config(&mut self, validation: &str, target: Target) -> Result<()> {
        let (problem, limits, name) = (self.problem, self.problem.limits, self.name());
        let id = Key::new("problem id").part(&name).number(problem.seed).finish().to_string();
        let uuid = format!(
            "{}-{}-8{}-8{}-{}",
            &id[..8],
            &id[8..12],
            &id[13..16],
            &id[17..20],
            &id[20..32]
        );
        let mut config = format!("{}name: {}\nuuid: {uuid}\n", writer::MARK, quoted(&name));
        problem
            .credits
            .iter()
            .for_each(|(key, value)| config += &format!("{key}: {}\n", quoted(value)));
        if problem.is_scored {
            let objective = if problem.is_lower_better { "min" } else { "max" };
            config += &format!(
                "type: scoring\ngrading:\n  objective: {objective}\n  show_test_data_groups: true\n"
            );
        }
        config += &format!("validation: {validation}\n");
        if let Some(flags) = self.shared_flags.as_ref().filter(|flags| !flags.is_empty()) {
            config += &format!("validator_flags: {}\n", quoted(flags));
        }
        let sizes = self.judge.set.tests.iter().map(|test| Ok(self.judge.set.answer(test)?.len()));
        let output = limits
            .for_solution(sizes.collect::<Result<Vec<_>>>()?.into_iter().max().unwrap_or(0))
            .output;
        config += &format!(
            "limits:\n  memory: {}\n  output: {}\n",
            limits.memory_mib,
            output / limits::MIB
        );
        match problem.time_rule {
            Some(rule) => config += &format!("  time_multiplier: {}\n", rule.factor),
            None => config += TIME_MARGINS,
        }
        if problem.passes > 1 {
            config += &format!("  validation_passes: {}\n", problem.passes);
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

/// JSON's strings are YAML's too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// With only the characters that the format allows.
fn safe_name(name: &str) -> String {
    let safe: String = name
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() || "_.".contains(c) { c } else { '-' })
        .collect();
    if safe.starts_with(|c: char| c.is_ascii_alphanumeric()) { safe } else { format!("x{safe}") }
}

fn flags(words: &[String]) -> Result<String> {
    if words.iter().any(|word| word.is_empty() || word.contains(char::is_whitespace)) {
        return Err(unsupported("a flag with a space in it"));
    }
    Ok(words.join(" "))
}
