//! The tests under `data/`, with those that only `generators.yaml` describes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::loader::{GENERATORS_FILE, Loader};
use super::settings::{self, Settings};
use crate::formats::links::too_many_tests;
use crate::problem::{Cleaning, Data, HelperCheck, Input, PlannedTest, TestSettings};
use crate::util::{Error, Result, files, limits};

/// The folders of tests for the validators: whether they have outputs, and whether they should pass.
const CHECK_FOLDERS: [(&str, bool, bool); 7] = [
    ("invalid_input", false, false),
    ("invalid_inputs", false, false),
    ("bad", false, false),
    ("invalid_output", true, false),
    ("invalid_outputs", true, false),
    ("valid_output", true, true),
    ("valid_outputs", true, true),
];

/// A test under any of the folders.
#[derive(Clone)]
pub struct Case {
    pub test: PlannedTest,
    pub output: Option<Data>,
    pub solution: Option<PathBuf>,
}

/// By name, in the format's order.
pub type Cases = BTreeMap<PathBuf, Case>;

pub fn part_of(name: &str) -> &str {
    name.split('/').next().unwrap_or_default()
}

impl Loader<'_> {
    pub fn add_tests(&mut self) -> Result<()> {
        let (data, mut settings) = (self.root.join("data"), Settings::default());
        let mut cases = self.stored_cases(&data, &mut settings)?;
        let has_secrets = cases.keys().any(|name| name.starts_with("secret"));
        match self.generated_cases(&mut settings) {
            Ok(generated) => add_missing(&mut cases, generated),
            Err(error) if has_secrets => {
                self.warn(format!("only the stored tests are used: {error}"))
            }
            Err(error) => return Err(error),
        }
        self.problem
            .warnings
            .extend(settings.0.values().flat_map(|file| file.misspellings(&settings::KEYS)));
        if cases.len() > limits::TEST_COUNT {
            return Err(too_many_tests());
        }
        for Case { mut test, output, solution } in cases.into_values() {
            let mut test_settings =
                TestSettings { reference: solution, ..self.test_settings(&settings, &test.name)? };
            let own_files = data.join(format!("{}.files", test.name));
            if own_files.is_dir() {
                let (files, warnings) = (&mut test_settings.run.files, &mut self.problem.warnings);
                *files = self.boundary.files_in(&own_files, limits::PROGRAM_FILES, warnings)?;
                files.iter().try_for_each(|(_, path)| self.boundary.check(path))?;
            }
            test.settings = Arc::new(test_settings);
            self.file(test, output)?;
        }
        let Some(last) = self.problem.tests.iter().rfind(|test| !test.sample) else {
            return Err(Error::package(format!("{} has no tests", data.join("secret").display())));
        };
        // The last group usually has the widest bounds.
        self.problem.settings =
            Arc::new(self.test_settings(&settings, settings::folder_of(&last.name))?);
        self.add_groups(&settings)
    }

    /// Among the tests or the checks, by its folder.
    fn file(&mut self, mut test: PlannedTest, output: Option<Data>) -> Result<()> {
        let (part, folder) = (part_of(&test.name), settings::folder_of(&test.name).to_owned());
        if let Some(&(_, has_output, should_pass)) =
            CHECK_FOLDERS.iter().find(|(name, ..)| *name == part)
        {
            // An input with an answer is a test of an answer validator, and none is run.
            if if has_output {
                output.is_some() && self.problem.rules.kind.has_answers()
            } else {
                test.answer.is_none()
            } {
                self.problem.checks.push(HelperCheck {
                    test,
                    output: output.filter(|_| has_output),
                    should_pass,
                });
            }
        } else if matches!(part, "sample" | "secret") && !folder.is_empty() {
            if let (Input::Given(Data::File(path, _)), None) = (&test.input, &test.answer)
                && self.problem.rules.kind.has_answers()
                && test.settings.reference.is_none()
                && !self.root.join(GENERATORS_FILE).exists()
            {
                return Err(Error::package(format!("{} has no .ans beside it", path.display())));
            }
            test.sample = part == "sample";
            (test.entry, test.group) = (folder.clone(), Some(folder));
            self.problem.tests.push(test);
        }
        Ok(())
    }

    fn stored_cases(&mut self, data: &Path, settings: &mut Settings) -> Result<Cases> {
        let mut cases = Cases::new();
        let found =
            self.boundary.files_in(data, 10 * limits::TEST_COUNT, &mut self.problem.warnings)?;
        for (name, path) in found.iter().filter(|(name, _)| !name.contains(".files/")) {
            if settings::FILES.iter().any(|file| path.ends_with(file)) {
                let file = self.read_yaml(path)?;
                settings.0.extend(file.map(|file| (settings::folder_of(name).to_owned(), file)));
            } else if let Some(name) = name.strip_suffix(".in") {
                settings.0.extend(
                    self.read_yaml(&path.with_extension("yaml"))?
                        .map(|file| (name.to_owned(), file)),
                );
                cases.insert(name.into(), self.stored_case(name, path)?);
            } else if name.ends_with(".ans")
                && !path.with_extension("in").exists()
                && !self.root.join(GENERATORS_FILE).exists()
            {
                self.warn(format!("{} has no input beside it, and is not used", path.display()));
            }
        }
        Ok(cases)
    }

    pub fn stored_case(&self, name: &str, input: &Path) -> Result<Case> {
        let data = |path: PathBuf| {
            self.boundary.check(&path)?;
            files::checked_size(&path, limits::TEST_BYTES, "a test")
                .map(|_| Data::File(path, Cleaning::Never))
        };
        let beside = |extension| {
            Some(input.with_extension(extension)).filter(|path| path.exists()).map(data).transpose()
        };
        let test = PlannedTest {
            answer: beside("ans")?,
            ..PlannedTest::new(name, Input::Given(data(input.to_owned())?))
        };
        Ok(Case { test, output: beside("out")?, solution: None })
    }
}

/// A folder that holds as many tests as are planned for it is complete, however they are numbered.
fn add_missing(stored: &mut Cases, planned: Cases) {
    let sizes = |cases: &Cases| {
        let mut sizes = BTreeMap::<String, usize>::new();
        cases
            .values()
            .for_each(|case| *sizes.entry(part_of(&case.test.name).to_owned()).or_default() += 1);
        sizes
    };
    let (have, want) = (sizes(stored), sizes(&planned));
    for (name, case) in planned {
        let part = part_of(&case.test.name);
        match stored.get_mut(&name) {
            Some(known) => {
                known.solution = case.solution;
                known.test.answer = known.test.answer.take().or(case.test.answer);
            }
            None if have.get(part) < want.get(part) => drop(stored.insert(name, case)),
            None => {}
        }
    }
}
