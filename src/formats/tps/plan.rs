//! The tests of `gen/data`, and the subtasks of `subtasks.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::formats::olympiad::{Subtask, TaskLoader};
use crate::formats::yaml::Yaml;
use crate::host::{Call, End, Host, HostSettings, Role, split_words};
use crate::problem::{Cleaning, Command, Data, Input, PlannedTest, Scoring, ValidatorRun};
use crate::util::{Error, Place, Result, Silent, files, limits, text};

#[derive(Default)]
struct Plan {
    tests: Vec<PlannedTest>,
    /// Each subtask and test set, with its tests.
    sets: BTreeMap<String, Vec<usize>>,
    subtasks: Vec<String>,
    /// The one that lines go into, what its tests' names start with, and how many of its own it has.
    open: Option<(String, String, usize)>,
    around: [Vec<u8>; 2],
}

pub fn add_tests(loader: &mut TaskLoader<'_>) -> Result<()> {
    let (path, text) = plan_text(loader)?;
    let mut plan = Plan::default();
    for (part, name) in plan.around.iter_mut().zip(["gen/input.header", "gen/input.footer"]) {
        let path = loader.own_path(name)?;
        if path.exists() {
            *part = files::read_clean(&path, limits::SOURCE_BYTES, "a header")?;
        }
    }
    for (line, number) in text.lines().zip(1..) {
        plan.add_line(loader, line.trim())
            .map_err(|error| error.at(Some(&Place::of_line(&path, &text, number))))?;
    }
    let config = Yaml::read_json(&loader.own_path("subtasks.json")?)?;
    let keys = ["subtasks", "global_validators", "subtask_sensitive_validators"];
    loader.problem.warnings.extend(config.ignored_keys(&keys));
    let mut subtasks = Vec::new();
    for (name, entry) in config.get("subtasks").entries()? {
        loader.problem.warnings.extend(entry.ignored_keys(&["index", "score", "validators"]));
        let lists = [
            config.get("global_validators"),
            config.get("subtask_sensitive_validators"),
            entry.get("validators"),
        ];
        let mut validators = Vec::new();
        for list in lists {
            for command in list.words()? {
                let run = validator(loader, &command.replace("{subtask}", &name));
                validators.push(run.map_err(|error| error.at(Some(list.place())))?);
            }
        }
        let tests = plan
            .sets
            .get(&name)
            .filter(|_| plan.subtasks.contains(&name))
            .cloned()
            .unwrap_or_default();
        let points = entry
            .get("score")
            .number()?
            .ok_or_else(|| entry.error("the subtask has no `score`"))?;
        subtasks.push((
            entry.get("index").number()?.unwrap_or(0.0),
            Subtask { name, points, tests, validators },
        ));
    }
    if let Some(name) =
        plan.subtasks.iter().find(|name| subtasks.iter().all(|(_, own)| own.name != **name))
    {
        return Err(Error::package(format!(
            "{} has subtask `{name}`, and subtasks.json does not",
            path.display()
        )));
    }
    subtasks.sort_by(|a, b| a.0.total_cmp(&b.0));
    loader.set_subtasks(plan.tests, subtasks.into_iter().map(|own| own.1).collect(), &Scoring::Min)
}

fn validator(loader: &mut TaskLoader<'_>, command: &str) -> Result<ValidatorRun> {
    let words = split_words(command).map_err(Error::package)?;
    let (name, arguments) =
        words.split_first().ok_or_else(|| Error::package("a validator's command is empty"))?;
    Ok((loader.needed("validator", name)?, arguments.to_vec()))
}

/// Some tasks keep only a script that prints it, which is run in the sandbox.
fn plan_text(loader: &mut TaskLoader<'_>) -> Result<(PathBuf, String)> {
    let (path, script) = (loader.own_path("gen/data")?, loader.own_path("gen/data.py")?);
    let bytes = match path.exists() || !script.exists() {
        true => files::read_clean(&path, limits::TOML_BYTES, "a list of tests")?,
        false => printed_by(loader, &script).map_err(|error| {
            error
                .context(script.display())
                .hint("`python3 data.py > data` in that folder makes the list too")
        })?,
    };
    Ok((path, text::decode(&bytes).into_owned()))
}

fn printed_by(loader: &mut TaskLoader<'_>, script: &Path) -> Result<Vec<u8>> {
    loader.needed("gen", "data.py")?;
    let host =
        Host::start(&HostSettings { jobs: 1, tier: None, languages: None, progress: &Silent })?;
    let read = host.toolchains.read(script, &loader.problem.build, Role::Helper)?;
    let program =
        host.toolchains.build(read, script, false)?.map_err(|error| error.of("it", 20))?;
    let limits = loader.problem.rules.limits.for_helper();
    let run = program.run(Call::new(b"", limits))?;
    if run.end != End::Exited(0) {
        return Err(Error::package(format!(
            "it {}\n{}",
            program.reason(&run, &limits),
            text::tail(&run.stderr, 8)
        )));
    }
    Ok(run.stdout)
}

impl Plan {
    fn add_line(&mut self, loader: &mut TaskLoader<'_>, line: &str) -> Result<()> {
        let words = if line.starts_with('#') {
            Vec::new()
        } else {
            split_words(line).map_err(Error::package)?
        };
        let Some((command, arguments)) = words.split_first() else { return Ok(()) };
        if let ("@subtask" | "@testset", [name, ..]) = (&**command, arguments) {
            let start =
                if command == "@subtask" { self.subtasks.len().to_string() } else { name.clone() };
            self.subtasks.extend((command == "@subtask").then(|| name.clone()));
            self.sets.entry(name.clone()).or_default();
            self.open = Some((name.clone(), start, 0));
            return Ok(());
        }
        let (set, start, count) = self
            .open
            .as_mut()
            .ok_or_else(|| Error::package("no @subtask or @testset comes before this"))?;
        let [before, after] = &self.around;
        let input = match (&**command, arguments) {
            ("@include", names) => {
                for name in names {
                    let unknown =
                        || Error::package(format!("no test set above is called `{name}`"));
                    let included = self.sets.get(name).ok_or_else(unknown)?.clone();
                    let own = self.sets.entry(set.clone()).or_default();
                    own.extend(included);
                    own.sort_unstable();
                    own.dedup();
                }
                return Ok(());
            }
            ("manual" | "copy", [name]) => {
                let folder = if command == "manual" { "gen/manual" } else { "gen" };
                let stored =
                    Data::File(loader.own_path(&format!("{folder}/{name}"))?, Cleaning::Always);
                match before.is_empty() && after.is_empty() {
                    true => Input::Given(stored),
                    false => Input::Given(Data::Text(
                        [before, &stored.read()?[..], after].concat().into(),
                    )),
                }
            }
            _ if command.starts_with('@') => {
                return Err(Error::package(format!("`{line}` is not understood")));
            }
            _ => Input::Commanded(Arc::new(Command {
                program: loader.needed("gen", command)?,
                arguments: vec![arguments.to_vec()],
                around: self.around.clone(),
                ..Command::default()
            })),
        };
        *count += 1;
        let name = match loader.problem.rules.kind.takes_outputs() {
            true => format!("{:02}", self.tests.len() + 1),
            false => format!("{start}-{count:02}"),
        };
        self.sets.entry(set.clone()).or_default().push(self.tests.len());
        let (entry, description) = (set.clone(), Some(line.to_owned()));
        self.tests.push(PlannedTest { entry, description, ..PlannedTest::new(&name, input) });
        Ok(())
    }
}
