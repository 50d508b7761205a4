//! The tests of a Polygon package: stored or generated, with their groups and points.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::loader::Loader;
use super::xml::Element;
use crate::formats::links::too_many_tests;
use crate::problem::{
    Cleaning, Command, Data, Group, HelperCheck, Input, NEW_TEST_PREFIX, Objective, PlannedTest,
    Recipe, RunSettings, Scoring, TestSettings,
};
use crate::util::{Result, files, limits};

/// For the scored tests that have no group.
const OTHERS: &str = "ungrouped";

impl Loader<'_> {
    fn settings(&self, testset: Option<&str>, group: Option<&str>) -> Arc<TestSettings> {
        let options = [("--testset", testset), ("--group", group)];
        let words =
            options.into_iter().filter_map(|(option, value)| Some([option, value?])).flatten();
        let words = Vec::from_iter(words.map(String::from));
        let checker_arguments = if self.checker_takes_options { words.clone() } else { Vec::new() };
        let run = RunSettings { checker_arguments, ..RunSettings::default() };
        Arc::new(TestSettings { validator_arguments: words, run, ..TestSettings::default() })
    }

    /// Packages made on Windows have CRLF, which a validator built here would refuse.
    fn data(&self, path: PathBuf) -> Result<Data> {
        self.boundary.check(&path)?;
        files::checked_size(&path, limits::TEST_BYTES, "a test")
            .map(|_| Data::File(path, Cleaning::Always))
    }

    pub fn add_tests(&mut self, testset: Element<'_>) -> Result<()> {
        let (entries, inputs) = (testset.all("tests/test"), testset.child("input-path-pattern")?);
        if entries.is_empty() || entries.len() > limits::TEST_COUNT {
            let none = testset.error("there are no tests");
            return Err(if entries.is_empty() { none } else { too_many_tests() });
        }
        let mut stressed = HashSet::new();
        for (&entry, number) in entries.iter().zip(1..) {
            let path = inputs.numbered(self.root, number)?;
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let command = entry.get("cmd").map(|line| self.command(entry, line, &mut stressed));
            let input = match command.filter(|_| !path.exists()) {
                Some(command) => Input::Commanded(Arc::new(command?)),
                None => {
                    Input::Given(self.data(path).map_err(|error| error.at(Some(&entry.place())))?)
                }
            };
            let answer = testset
                .first("answer-path-pattern")
                .map(|answers| answers.numbered(self.root, number))
                .transpose()?;
            let description = entry.get("description");
            let is_added = description.is_some_and(|text| text.starts_with(NEW_TEST_PREFIX));
            let answer = answer.filter(|path| path.exists());
            self.problem.tests.push(PlannedTest {
                entry: if is_added { NEW_TEST_PREFIX.to_owned() } else { name.clone() },
                description: description.map(String::from),
                sample: entry.get("sample") == Some("true"),
                group: entry.get("group").map(String::from),
                answer: answer.map(|path| self.data(path)).transpose()?,
                settings: self.settings(testset.get("name"), entry.get("group")),
                points: Some(entry.points()?.unwrap_or(0.0)),
                place: Some(entry.place()),
                ..PlannedTest::new(&name, input)
            });
        }
        self.problem.settings =
            self.settings(testset.get("name"), entries.last().and_then(|last| last.get("group")));
        let next = inputs.numbered(self.root, entries.len() + 1)?;
        if next.exists() {
            self.problem
                .warnings
                .push(format!("{} is not listed in problem.xml, and is not used", next.display()));
        }
        self.add_groups(testset)
    }

    /// testlib seeds itself from its arguments, so `stress` gets new inputs by adding one.
    fn command(
        &mut self,
        test: Element<'_>,
        line: &str,
        stressed: &mut HashSet<Vec<String>>,
    ) -> Result<Command> {
        let words = split(line);
        let (name, arguments) =
            words.split_first().ok_or_else(|| test.error("the command is empty"))?;
        let (program, input_file) =
            (self.generator(name, test)?, test.get("from-file").map(String::from));
        if input_file.is_none() && stressed.insert(words.clone()) {
            let recipe = Recipe::of_program(program.clone(), name, arguments);
            self.problem.stress.push(Arc::new(recipe));
        }
        Ok(Command {
            program,
            arguments: vec![arguments.to_vec()],
            input_file,
            ..Command::default()
        })
    }

    fn add_groups(&mut self, testset: Element<'_>) -> Result<()> {
        let declared = testset.all("groups/group");
        let stated = declared.iter().map(|group| group.points()).collect::<Result<Vec<_>>>()?;
        let tests = &mut self.problem.tests;
        if tests.iter().map(|test| test.points).chain(stated).flatten().all(|points| points == 0.0)
        {
            return Ok(());
        }
        let mut waiting: Vec<String> = Vec::new();
        for test in tests.iter_mut() {
            let name = test.group.get_or_insert_with(|| OTHERS.to_owned());
            if !waiting.contains(name) {
                waiting.push(name.clone());
            }
        }
        let entry =
            |name: &str| declared.iter().copied().find(|group| group.get("name") == Some(name));
        let required = |name: &str| {
            entry(name).map(|group| group.all("dependencies/dependency")).unwrap_or_default()
        };
        while !waiting.is_empty() {
            let is_waiting =
                |other: &Element<'_>| waiting.iter().any(|name| other.get("group") == Some(name));
            let next = waiting.iter().position(|name| !required(name).iter().any(is_waiting));
            let name = waiting.remove(
                next.ok_or_else(|| testset.error("the groups depend on each other in a circle"))?,
            );
            let own = tests.iter().filter(|test| test.group.as_ref() == Some(&name));
            let sum: f64 = own.filter_map(|test| test.points).sum();
            let mut group = match entry(&name).map(|group| (group, group.get("points-policy"))) {
                None | Some((_, None | Some("each-test"))) => Group::new(&name, sum, Scoring::Sum),
                Some((group, Some("complete-group"))) => Group::new(
                    &name,
                    group.points()?.filter(|_| sum == 0.0).unwrap_or(sum),
                    Scoring::Min,
                ),
                Some((group, Some(other))) => {
                    return Err(
                        group.error(format!("the points policy `{other}` is not supported"))
                    );
                }
            };
            for other in required(&name) {
                let wanted = other.need("group")?;
                match self.problem.rules.groups.iter().position(|group| group.name == wanted) {
                    None if entry(wanted).is_none() => {
                        return Err(other.error(format!("no group is called `{wanted}`")));
                    }
                    earlier => group.requires.extend(earlier),
                }
            }
            self.problem.rules.groups.push(group);
        }
        self.problem.rules.objective = Objective::Maximise;
        Ok(())
    }

    /// The tests that the package keeps for its validator or its checker.
    pub fn add_checks(&mut self, program: Element<'_>, role: &str) -> Result<()> {
        let Some(testset) = program.first("testset") else { return Ok(()) };
        for (entry, number) in testset.all("tests/test").into_iter().zip(1..) {
            match self.check(testset, entry, (role, number))? {
                Ok(check) => self.problem.checks.push(check),
                Err(why) => self.problem.warnings.push(format!(
                    "{}: this test of the {role} is not run, since {why}",
                    entry.place()
                )),
            }
        }
        Ok(())
    }

    /// Or why it cannot be run.
    fn check(
        &self,
        testset: Element<'_>,
        entry: Element<'_>,
        (role, number): (&str, usize),
    ) -> Result<std::result::Result<HelperCheck, String>> {
        let data = |kind: &str| {
            let pattern = testset.first(&format!("{kind}-path-pattern"));
            let path = pattern.map(|own| own.numbered(self.root, number)).transpose()?;
            path.filter(|path| path.exists()).map(|path| self.data(path)).transpose()
        };
        let should_pass = match entry.get("verdict").unwrap_or_default() {
            "valid" | "ok" => true,
            "invalid" | "wrong-answer" | "presentation-error" => false,
            other => return Ok(Err(format!("the verdict `{other}` is not supported"))),
        };
        let (input, output) = (data("input")?, data("output")?);
        let input = match input {
            // A missing final newline may be the very fault.
            Some(Data::File(path, _)) if role == "validator" => {
                let bytes = files::read(&path, limits::TEST_BYTES, "a test")?;
                Data::Text(
                    String::from_utf8_lossy(&bytes).replace("\r\n", "\n").into_bytes().into(),
                )
            }
            Some(input) if output.is_some() => input,
            _ => return Ok(Err("its files are not in the package".to_owned())),
        };
        let test = PlannedTest {
            answer: data("answer")?,
            settings: self.settings(entry.get("testset"), entry.get("group")),
            place: Some(entry.place()),
            ..PlannedTest::new(&format!("{role}-{number}"), Input::Given(input))
        };
        Ok(Ok(HelperCheck { test, output, should_pass }))
    }
}

/// Polygon knows only double quotes, and no escapes or comments.
fn split(line: &str) -> Vec<String> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    for c in line.chars() {
        match c {
            '"' => (is_quoted, word) = (!is_quoted, Some(word.unwrap_or_default())),
            _ if c.is_whitespace() && !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    words
}
