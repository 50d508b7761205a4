//! Writing a task, or a contest's file, as the `italy_yaml` loader of CMS reads it.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};
use std::path::Path;

use serde_json::{Value, json};
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::checker::{checker, executable};
use super::scores;
use crate::formats::export::{
    Destination, ExportedProblem, MARK, PackageWriter, ProgramFacts, safe_name, unsupported,
};
use crate::formats::format::{CMS_FILE, KATTIS_CONTEST_FILE};
use crate::formats::links::attachments;
use crate::formats::outputs::{is_outputs, outputs_in};
use crate::problem::{Checker, Contest, Helper, Kind, Objective, Problem, Scoring, Test, TestSet};
use crate::util::{Error, Progress, Result, files, limits};

/// Those that Rinkside itself keeps.
const ALL_DECIMALS: u8 = 6;

pub fn check_export(Problem { rules, build, tests, .. }: &Problem) -> Result<()> {
    let has_subgroups = |index: usize| rules.groups.iter().any(|own| own.parent == Some(index));
    let is_nested =
        |index: usize| has_subgroups(index) && rules.groups[index].scoring != Scoring::Sum;
    let lacks = [
        match &rules.kind {
            Kind::Batch | Kind::NamedFiles(_) | Kind::OutputOnly => (false, ""),
            Kind::Interactive(..) => (true, "an interactor; a `manager` can do its work"),
            Kind::MultiPass(_) => {
                (true, "several passes; a `manager` with several processes can do their work")
            }
            Kind::Communication(manager) => (manager.is_checked, "a checker after a manager"),
        },
        (!rules.further_checkers.is_empty(), "several output validators"),
        (!build.included.is_empty(), "included files"),
        (
            tests.iter().any(|own| {
                !own.settings.run.arguments.is_empty() || !own.settings.run.files.is_empty()
            }),
            "arguments and files for submissions",
        ),
        (rules.is_scored() && rules.is_graded(), "the graders of Kattis"),
        (
            rules.objective == Objective::Minimise || !rules.best_score().is_finite(),
            "a score that is unbounded, or to be minimised",
        ),
        (
            rules.is_scored() && (0..rules.groups.len()).any(is_nested),
            "groups within a group that does not add them up",
        ),
    ];
    lacks
        .iter()
        .find(|(is_needed, _)| *is_needed)
        .map_or(Ok(()), |(_, what)| Err(unsupported(what)))
}

struct Exporter<'a> {
    problem: &'a Problem,
    set: &'a TestSet,
    facts: &'a dyn ProgramFacts,
    writer: PackageWriter<'a>,
    /// CMS calls a submission's file by it.
    name: String,
    warnings: Vec<String>,
}

pub fn write_export(
    problem: &Problem,
    set: &TestSet,
    facts: &dyn ProgramFacts,
    destination: &Destination<'_>,
    progress: &dyn Progress,
) -> Result<Vec<String>> {
    let stem = || safe_name(&destination.path.file_stem().unwrap_or_default().to_string_lossy());
    let name = problem.build.graders.as_ref().map_or_else(stem, |own| own.module.clone());
    let writer = PackageWriter::new(destination.path, destination.zip_folder(), progress)?;
    let mut exporter = Exporter { problem, set, facts, writer, name, warnings: Vec::new() };
    let rules = &problem.rules;
    let is_wanted = |test: &&Test| !rules.kind.takes_outputs() || rules.asks_output_for(&test.plan);
    let tests = Vec::from_iter(set.tests.iter().filter(is_wanted));
    exporter.add_config(&tests)?;
    for (number, test) in tests.iter().enumerate() {
        exporter.writer.add(&format!("input/input{number}.txt"), set.input(test)?)?;
        exporter.writer.add(&format!("output/output{number}.txt"), set.answer(test)?)?;
    }
    match rules.kind.manager() {
        Some(own) => {
            exporter.writer.add("check/manager", executable(facts, Helper::Manager, &own.path)?)?
        }
        None => checker(rules, set, facts)?
            .into_iter()
            .try_for_each(|own| exporter.writer.add("check/checker", own))?,
    }
    exporter.add_graders()?;
    exporter.add_solutions()?;
    exporter.add_statement()?;
    exporter.add_attachments()?;
    exporter.writer.finish().map(|()| exporter.warnings)
}

/// JSON's values are YAML's too. A null is left out.
fn yaml(entries: &[(&str, Value)]) -> String {
    let given = entries.iter().filter(|(_, value)| !value.is_null());
    // YAML 1.1 takes `1e-7` for a string.
    let shown =
        |value: &Value| value.as_f64().map_or_else(|| value.to_string(), |own| own.to_string());
    given.fold(MARK.to_owned(), |text, (key, value)| format!("{text}{key}: {}\n", shown(value)))
}

impl Exporter<'_> {
    fn add_config(&mut self, tests: &[&Test]) -> Result<()> {
        let (rules, manager) = (&self.problem.rules, self.problem.rules.kind.manager());
        let (score_type, parameters) = scores::write(rules, tests)?;
        let named = rules.kind.named_files().cloned().unwrap_or_default();
        let gives_shares = manager.is_some() || matches!(rules.checker, Checker::Program(..));
        let warnings = [
            (!rules.is_scored(), "CMS has only scores, so the problem is worth 100 points or none"),
            (
                gives_shares && rules.groups.iter().any(|own| !own.requires.is_empty()),
                "in CMS a group has the tests of those that it requires, so a partial score on one of them lowers it too",
            ),
            (
                !rules.flags.is_empty() && !self.problem.policy.answers_are_final,
                "CMS compiles with its own flags, and not with the package's",
            ),
            (rules.limits.processes, "CMS may not let a solution start processes"),
        ];
        self.warnings.extend(warnings.into_iter().filter(|own| own.0).map(|own| own.1.to_owned()));
        let config = yaml(&[
            ("name", json!(self.name)),
            ("title", json!(self.problem.title())),
            ("primary_language", json!(self.facts.statement_language())),
            ("time_limit", json!(rules.limits.time.as_secs_f64())),
            ("memory_limit", json!(rules.limits.memory_mib)),
            ("infile", json!(named.input.unwrap_or_default())),
            ("outfile", json!(named.output.unwrap_or_default())),
            ("output_only", json!(rules.kind.takes_outputs().then_some(true))),
            ("num_processes", json!(manager.map(|own| own.processes))),
            (
                "user_io",
                json!(manager.map(|own| if own.uses_fifos { "fifo_io" } else { "std_io" })),
            ),
            ("n_input", json!(tests.len())),
            ("score_type", json!(score_type)),
            ("score_type_parameters", parameters),
            ("score_precision", json!(rules.score_precision.unwrap_or(ALL_DECIMALS))),
            ("score_mode", json!("max_subtask")),
            ("public_testcases", json!("all")),
            ("token_mode", json!("disabled")),
        ]);
        self.writer.add(CMS_FILE, config)
    }

    fn add_graders(&mut self) -> Result<()> {
        let Some(graders) = &self.problem.build.graders else { return Ok(()) };
        let stem = if self.problem.rules.kind.manager().is_some() { "stub" } else { "grader" };
        for path in &graders.sources {
            let ending = path.extension().unwrap_or_default().to_string_lossy();
            if ending == "java" && path.file_stem() != Some(stem.as_ref()) {
                return Err(unsupported(&format!(
                    "{}: CMS starts the class `{stem}`",
                    path.display()
                )));
            }
            let ending = if ["cc", "cxx"].contains(&&*ending) { "cpp" } else { &ending };
            self.writer.add(&format!("sol/{stem}.{ending}"), read_source(path)?)?;
        }
        for path in &graders.headers {
            if !files::has_extension(path, &["h"]) {
                self.warnings.push(format!(
                    "CMS takes only headers that end in .h, and not {}",
                    path.display()
                ));
            }
            self.writer.add(&format!("sol/{}", file_name(path)), read_source(path)?)?;
        }
        Ok(())
    }

    /// CMS does not read them, but task-maker does.
    fn add_solutions(&mut self) -> Result<()> {
        let mut taken =
            BTreeSet::from(["solution", "soluzione", "grader", "stub"].map(String::from));
        for source in
            BTreeSet::from_iter(self.problem.all_solutions().into_iter().map(|own| own.source))
        {
            let mut stem = safe_name(&source.file_stem().unwrap_or_default().to_string_lossy());
            while !taken.insert(stem.to_lowercase()) {
                stem += "-2";
            }
            if self.problem.reference.as_ref() == Some(&source) {
                "solution".clone_into(&mut stem);
            }
            if self.problem.rules.kind.takes_outputs() && is_outputs(&source) {
                self.add_outputs(&source, &stem)?;
            } else if let Some(ending) = source.extension().filter(|_| source.is_file()) {
                self.writer
                    .add(&format!("sol/{stem}.{}", ending.display()), read_source(&source)?)?;
            } else {
                self.warnings.push(format!(
                    "{} is left out: a solution in CMS is one file",
                    source.display()
                ));
            }
        }
        Ok(())
    }

    /// Under the names that CMS asks for.
    fn add_outputs(&mut self, source: &Path, stem: &str) -> Result<()> {
        let asked = self
            .set
            .tests
            .iter()
            .map(|test| &test.plan.settings.run)
            .filter(|own| !own.output_names.is_empty());
        let files = outputs_in(source)?;
        for (number, settings) in asked.enumerate() {
            if let Some(file) = files.iter().find(|file| settings.takes_output(&file.name)) {
                self.writer.add(&format!("sol/{stem}/output_{number:03}.txt"), &file.bytes)?;
            }
        }
        Ok(())
    }

    fn add_statement(&mut self) -> Result<()> {
        match self.facts.finished_statement() {
            Some(file) if file.name.ends_with(".pdf") => {
                self.writer.add("statement/statement.pdf", &file.bytes)
            }
            page => {
                self.warnings.push(
                    "there is no PDF statement, so import the task with --no-statement".to_owned(),
                );
                page.into_iter()
                    .try_for_each(|file| self.writer.add("att/statement.html", &file.bytes))
            }
        }
    }

    fn add_attachments(&mut self) -> Result<()> {
        let mut packed = Vec::new();
        for (name, path) in &self.problem.public_files {
            packed.push((name.clone(), files::read(path, limits::TEST_BYTES, "a public file")?));
        }
        for test in self.set.tests.iter().filter(|test| test.plan.sample) {
            let name = safe_name(&test.plan.name);
            packed.push((format!("samples/{name}.in"), self.set.input(test)?.into()));
            packed.push((format!("samples/{name}.out"), self.set.answer(test)?.into()));
        }
        packed.sort();
        packed.dedup_by(|a, b| a.0 == b.0);
        if !packed.is_empty() {
            let zip = zipped(&self.name, &packed)
                .map_err(|cause| Error::host(format!("cannot zip the attachment: {cause}")))?;
            self.writer.add(&format!("att/{}.zip", self.name), zip)?;
        }
        for (name, path) in attachments(self.problem, &mut self.warnings)? {
            let bytes = files::read(&path, limits::TEST_BYTES, "an attachment")?;
            self.writer.add(&format!("att/{}", safe_name(&name)), bytes)?;
        }
        Ok(())
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn read_source(path: &Path) -> Result<Vec<u8>> {
    files::read_clean(path, limits::SOURCE_BYTES, "a source")
}

fn zipped(folder: &str, files: &[(String, Vec<u8>)]) -> std::io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
        let mode = if bytes.starts_with(b"#!") { 0o755 } else { 0o644 };
        zip.start_file(format!("{folder}/{name}"), options.unix_permissions(mode))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// By their names.
pub fn contest_files(
    contest: &Contest,
    problems: &[ExportedProblem],
    warnings: &mut Vec<String>,
) -> Result<Vec<(&'static str, String)>> {
    let mut names = BTreeSet::new();
    if let Some(name) = problems
        .iter()
        .map(|own| own.module.as_ref().unwrap_or(&own.entry.id))
        .find(|own| !names.insert(*own))
    {
        return Err(unsupported(&format!(
            "two tasks called `{name}`; give one grader another `module`"
        )));
    }
    let start =
        contest.schedule.start.as_ref().and_then(|own| OffsetDateTime::parse(own, &Rfc3339).ok());
    let seconds = |duration: &String| {
        duration.split(':').fold(0, |sum, part| 60 * sum + part.parse::<i64>().unwrap_or(0))
    };
    let times = start
        .map(OffsetDateTime::unix_timestamp)
        .zip(contest.schedule.duration.as_ref().map(seconds));
    if times.is_none() {
        warnings.push(
            "the contest has no `start` or no `duration`, so set its times in CMS".to_owned(),
        );
    }
    if contest.schedule.freeze.is_some() || contest.schedule.penalty.is_some() {
        warnings.push("CMS has no `freeze` and no `penalty`, so they are left out".to_owned());
    }
    let config = yaml(&[
        ("name", json!(contest.id)),
        ("description", json!(contest.title)),
        ("start", json!(times.map(|(start, _)| start))),
        ("stop", json!(times.map(|(start, duration)| start + duration))),
        ("token_mode", json!("disabled")),
        ("score_precision", json!(2)),
        ("tasks", problems.iter().map(|own| json!(own.entry.id)).collect()),
        ("users", json!([])),
    ]);
    Ok(vec![(KATTIS_CONTEST_FILE, config)])
}
