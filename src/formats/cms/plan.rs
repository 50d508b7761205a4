//! A task's tests and subtasks, whichever file they come from.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::formats::olympiad::{Subtask, TaskLoader};
use crate::problem::{Cleaning, Command, Data, Input, PlannedTest, Scoring};
use crate::util::{Error, Result, files, limits, text};

/// A validator opens the path that it is given.
pub const INPUT_PATH: &str = "/dev/stdin";
const STATEMENT_FOLDERS: [&str; 2] = ["testo/", "statement/"];

#[derive(Default)]
pub struct Plan {
    pub tests: Vec<PlannedTest>,
    pub subtasks: Vec<Subtask>,
    /// Otherwise its one subtask stands for a task with none, whose tests add up.
    pub has_subtasks: bool,
    /// That each generator's code names.
    pub statements: HashMap<PathBuf, Vec<String>>,
}

impl Plan {
    /// Of a task that has only `input/inputN.txt`.
    pub fn of_stored(loader: &mut TaskLoader<'_>) -> Result<Self> {
        let mut plan = Self::default();
        while plan.tests.len() < limits::TEST_COUNT
            && loader.root.join(plan.stored("input")).exists()
        {
            plan.add_stored(loader)?;
        }
        if plan.tests.is_empty() {
            return Err(Error::package("the task has no gen/GEN and no input/input0.txt"));
        }
        if loader.entries("input").len() > plan.tests.len() {
            loader.warn(format!(
                "{} is missing, so the other files there are not used",
                plan.stored("input")
            ));
        }
        let validator =
            usual_validator(loader).map(|path| (path, vec![INPUT_PATH.to_owned(), "1".to_owned()]));
        let tests = Vec::from_iter(0..plan.tests.len());
        plan.subtasks.push(Subtask {
            tests,
            validators: validator.into_iter().collect(),
            ..whole()
        });
        Ok(plan)
    }

    /// Where the next test's `side` would be.
    pub fn stored(&self, side: &str) -> String {
        format!("{side}/{side}{}.txt", self.tests.len())
    }

    pub fn add_stored(&mut self, loader: &TaskLoader<'_>) -> Result<usize> {
        let [input, answer] = ["input", "output"].map(|side| loader.own_path(&self.stored(side)));
        let index = self.add(Input::Given(Data::File(input?, Cleaning::Never)));
        self.tests[index].answer =
            Some(answer?).filter(|own| own.exists()).map(|own| Data::File(own, Cleaning::Never));
        Ok(index)
    }

    /// One that is kept with the statement is a sample.
    pub fn add_copy(&mut self, loader: &TaskLoader<'_>, written: &str) -> Result<usize> {
        let answer = loader.own_path(&self.stored("output"))?;
        let index = self.add(Input::Given(Data::File(loader.own_path(written)?, Cleaning::Never)));
        let is_shown = STATEMENT_FOLDERS.iter().any(|folder| written.starts_with(folder));
        self.tests[index].sample = is_shown && !loader.problem.rules.kind.takes_outputs();
        self.tests[index].answer = answer.exists().then_some(Data::File(answer, Cleaning::Never));
        Ok(index)
    }

    /// The generator gets the task's files that its arguments name, and the statements that its code names.
    pub fn add_command(
        &mut self,
        loader: &TaskLoader<'_>,
        program: PathBuf,
        arguments: Vec<String>,
    ) -> usize {
        let file = |word: &String| {
            let path = loader.own_path(word).ok().filter(|path| path.is_file())?;
            Some((files::inside(Path::new(word))?.to_str()?.to_owned(), path))
        };
        let statements = (self.statements.entry(program.clone()))
            .or_insert_with(|| statements_named_in(loader, &program));
        let files = BTreeSet::from_iter(arguments.iter().chain(&*statements).filter_map(file));
        let files = files.into_iter().collect();
        let description = Some(arguments.join(" "));
        let command = Command { program, arguments: vec![arguments], files, ..Command::default() };
        let index = self.add(Input::Commanded(Arc::new(command)));
        self.tests[index].description = description;
        index
    }

    fn add(&mut self, input: Input) -> usize {
        self.tests.push(PlannedTest::new(&format!("{:03}", self.tests.len()), input));
        self.tests.len() - 1
    }

    pub fn add_to(self, loader: &mut TaskLoader<'_>, scoring: &Scoring) -> Result<()> {
        loader.set_subtasks(self.tests, self.subtasks, scoring)?;
        let tests = loader.problem.tests.iter_mut();
        tests.for_each(|test| test.entry = test.group.clone().unwrap_or_default());
        Ok(())
    }
}

/// Older generators cut the samples out of the statement.
fn statements_named_in(loader: &TaskLoader<'_>, program: &Path) -> Vec<String> {
    let parts = loader.problem.build.of_program(program).into_iter().flat_map(|own| &own.parts);
    let read = |(_, path): &(_, PathBuf)| files::read(path, limits::SOURCE_BYTES, "a source").ok();
    let (code, mut named) = (Vec::from_iter(parts.filter_map(read)).concat(), Vec::new());
    for folder in STATEMENT_FOLDERS {
        for path in files::entries(&loader.root.join(folder)).unwrap_or_default() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if files::has_extension(&path, &["tex"]) && text::contains(&code, &name) {
                named.push(format!("{folder}{name}"));
            }
        }
    }
    named
}

/// The subtask of a task that has none.
pub fn whole() -> Subtask {
    Subtask { name: "all".to_owned(), points: 100.0, ..Subtask::default() }
}

pub fn numbered(index: usize) -> String {
    format!("subtask{index}")
}

pub fn usual_validator(loader: &mut TaskLoader<'_>) -> Option<PathBuf> {
    let found = loader.find(&["gen"], &["validator", "valida"]);
    found.map_err(|error| loader.warn(format!("skipped the validator: {}", error.message))).ok()?
}
