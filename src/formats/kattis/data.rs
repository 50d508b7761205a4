//! The tests under `data/`, with those that only `generators.yaml` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::loader::{GENERATORS_FILE, Loader};
use super::settings::{self, Settings};
use crate::formats::folder::description_beside;
use crate::formats::links::{is_code, is_remark, too_many_tests};
use crate::problem::{Cleaning, Data, HelperCheck, Input, PlannedTest, TestSettings};
use crate::util::{Error, Result, files, limits, text};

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

/// BAPCtools keeps inputs there that judge nothing.
const OTHER_FOLDERS: [&str; 2] = ["fuzz", "testing_tool_test"];
/// Of the files that go with a test.
const OTHER_ENDINGS: [&str; 12] = [
    "out",
    "yaml",
    "desc",
    "hint",
    "interaction",
    "statement",
    "download",
    "png",
    "jpg",
    "jpeg",
    "svg",
    "pdf",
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

/// Setters keep generators and their material in `data/` too.
fn may_be_meant_as_test(name: &str, path: &Path) -> bool {
    let is_known = files::has_extension(path, &OTHER_ENDINGS) || is_remark(path) || is_code(path);
    matches!(part_of(name), "sample" | "secret") && !is_known
}

pub fn part_of(name: &str) -> &str {
    name.split('/').next().unwrap_or_default()
}

impl Loader<'_> {
    pub fn add_tests(&mut self) -> Result<()> {
        let (data, mut settings) = (self.root.join("data"), Settings::default());
        let (mut cases, companions) = self.stored_cases(&data, &mut settings)?;
        let (mut misplaced, mut for_answer_validators) = (Vec::new(), Vec::new());
        if self.has_domjudge_file() {
            self.add_flat_cases(&mut cases)?;
        }
        let has_secrets = cases.keys().any(|name| name.starts_with("secret"));
        match self.generated_cases(&mut settings) {
            Ok(generated) => self.add_missing(&mut cases, generated, &mut settings)?,
            Err(error) if has_secrets => {
                self.warn(format!("only the stored tests are used: {error}"))
            }
            Err(error) => return Err(error),
        }
        let has_no_input = |path: &PathBuf| {
            !cases.contains_key(&path.strip_prefix(&data).unwrap_or(path).with_extension(""))
        };
        for path in companions.into_iter().filter(has_no_input) {
            self.warn(format!("{} has no input beside it, and is not used", path.display()));
        }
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
            let described = settings.own(&test.name).get("description").text().ok().flatten();
            test.description = described.or(test.description);
            let (part, path) =
                (part_of(&test.name).to_owned(), data.join(format!("{}.in", test.name)));
            match self.file(test, output)? {
                true => {}
                false if CHECK_FOLDERS.iter().any(|(name, ..)| *name == part) => {
                    for_answer_validators.push(path)
                }
                false if OTHER_FOLDERS.contains(&part.as_str()) => {}
                false => misplaced.push(path),
            }
        }
        self.warn_of_files(&misplaced, "tests belong in data/sample or data/secret");
        self.warn_of_files(
            &for_answer_validators,
            "it tests neither the input validators nor a checker of one output",
        );
        let Some(last) = self.problem.tests.iter().rfind(|test| !test.sample) else {
            let error = Error::package(format!("{} has no tests", data.join("secret").display()));
            self.problem.unfinished = Some(error.hint(
                "`rinkside grow --apply` makes some; `gen`, `infer` and `stress` work without them",
            ));
            let groups = settings.0.keys().filter(|name| part_of(name) == "secret");
            let last =
                groups.max_by(|a, b| text::natural_order(a, b)).map_or("secret", String::as_str);
            self.problem.settings = Arc::new(self.test_settings(&settings, last)?);
            return Ok(());
        };
        // The last group usually has the widest bounds.
        let folder = settings::folder_of(&last.name).to_owned();
        self.problem.settings = Arc::new(self.test_settings(&settings, &folder)?);
        self.add_groups(&settings)
    }

    /// Among the tests or the checks, by its folder. Says whether it belongs to either.
    fn file(&mut self, mut test: PlannedTest, output: Option<Data>) -> Result<bool> {
        let (part, folder) = (part_of(&test.name), settings::folder_of(&test.name).to_owned());
        if let Some(&(_, has_output, should_pass)) =
            CHECK_FOLDERS.iter().find(|(name, ..)| *name == part)
        {
            // An input with an answer is a test of an answer validator, and none is run.
            let is_usable = match has_output {
                true => output.is_some() && self.problem.rules.kind.has_answers(),
                false => test.answer.is_none(),
            };
            let check = HelperCheck { test, output: output.filter(|_| has_output), should_pass };
            self.problem.checks.extend(is_usable.then_some(check));
            return Ok(is_usable);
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
            return Ok(true);
        }
        Ok(false)
    }

    /// Returns the paths of the answers, the settings and the folders of files that go with tests too.
    fn stored_cases(
        &mut self,
        data: &Path,
        settings: &mut Settings,
    ) -> Result<(Cases, BTreeSet<PathBuf>)> {
        let (mut cases, mut companions, mut unknown) = (Cases::new(), BTreeSet::new(), Vec::new());
        let mut found =
            self.boundary.files_in(data, 10 * limits::TEST_COUNT, &mut self.problem.warnings)?;
        self.drop_ignored_names(&mut found);
        self.add_shown_samples(&found)?;
        for (name, path) in &found {
            if let Some((test, _)) = name.split_once(".files/") {
                companions.insert(data.join(format!("{test}.files")));
            } else if settings::FILES.iter().any(|file| path.ends_with(file)) {
                let folder = settings::folder_of(name).to_owned();
                let other = self.read_yaml(path)?.and_then(|file| settings.0.insert(folder, file));
                let replaced = Vec::from_iter(other.map(|other| other.place().path.clone()));
                self.warn_of_files(&replaced, "its folder has another file of settings");
            } else if let Some(name) = name.strip_suffix(".in") {
                settings.0.extend(
                    self.read_yaml(&path.with_extension("yaml"))?
                        .map(|file| (name.to_owned(), file)),
                );
                cases.insert(name.into(), self.stored_case(name, path)?);
            } else if name.ends_with(".ans") || name.contains('/') && name.ends_with(".yaml") {
                companions.insert(path.clone());
            } else if may_be_meant_as_test(name, path) {
                unknown.push(path.clone());
            }
        }
        self.warn_of_files(&unknown, "the format has no such file");
        Ok((cases, companions))
    }

    pub fn stored_case(&self, name: &str, input: &Path) -> Result<Case> {
        let data = |path| self.stored_data(path);
        let beside = |extension| {
            Some(input.with_extension(extension)).filter(|path| path.exists()).map(data).transpose()
        };
        let test = PlannedTest {
            answer: beside("ans")?,
            description: description_beside(input),
            ..PlannedTest::new(name, Input::Given(data(input.to_owned())?))
        };
        Ok(Case { test, output: beside("out")?, solution: None })
    }

    /// A folder that holds as many tests as are planned for it is complete, however they are numbered.
    fn add_missing(
        &mut self,
        stored: &mut Cases,
        planned: Cases,
        settings: &mut Settings,
    ) -> Result<()> {
        let sizes = |cases: &Cases| {
            let mut sizes = BTreeMap::<String, usize>::new();
            cases.values().for_each(|case| {
                *sizes.entry(part_of(&case.test.name).to_owned()).or_default() += 1
            });
            sizes
        };
        let (have, want, mut answered, mut left_out) =
            (sizes(stored), sizes(&planned), Vec::new(), Vec::new());
        for (name, mut case) in planned {
            let (part, own) = (part_of(&case.test.name), case.test.name.clone());
            match stored.get_mut(&name) {
                Some(known) => {
                    known.solution = case.solution;
                    known.test.answer = known.test.answer.take().or(case.test.answer);
                }
                None if have.get(part) < want.get(part) => {
                    let beside = |ending| self.root.join(format!("data/{own}.{ending}"));
                    if beside("ans").exists() {
                        case.test.answer = Some(self.stored_data(beside("ans"))?);
                        answered.push(beside("ans").display().to_string());
                    }
                    settings.0.extend(self.read_yaml(&beside("yaml"))?.map(|file| (own, file)));
                    stored.insert(name, case);
                }
                None => left_out.push(own),
            }
        }
        if !answered.is_empty() {
            self.warn(format!(
                "a generated input gets the answer that is stored for it: {}",
                text::some_of(answered.iter())
            ));
        }
        if !left_out.is_empty() {
            let names = text::some_of(left_out.iter());
            self.warn(format!(
                "not generated, since data/ has as many tests under other names: {names}"
            ));
        }
        Ok(())
    }

    pub fn stored_data(&self, path: PathBuf) -> Result<Data> {
        self.boundary.check(&path)?;
        files::checked_size(&path, limits::TEST_BYTES, "a test")
            .map(|_| Data::File(path, Cleaning::Never))
    }
}
