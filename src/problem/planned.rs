//! Tests as a package describes them, before they are made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::keep::Keep;
use super::recipe::Recipe;
use crate::checkers::Builtin;
use crate::host::{File, Part};
use crate::util::{Error, Place, Result, files, limits, text};

/// Git LFS keeps its pointers below this size.
const STAND_IN_BYTES: usize = 1024;

#[derive(Clone, Debug)]
pub struct PlannedTest {
    pub name: String,
    /// The name of the plan's entry, which several tests can share.
    pub entry: String,
    pub sample: bool,
    pub group: Option<String>,
    /// Further groups that it counts in. It is run once.
    pub also_in: Vec<String>,
    pub input: Input,
    /// Known without the reference, which is held to it.
    pub answer: Option<Data>,
    pub settings: Arc<TestSettings>,
    /// Its own worth in a group that adds up its tests.
    pub points: Option<f64>,
    /// Why the package has it.
    pub description: Option<String>,
    pub place: Option<Place>,
}

impl PlannedTest {
    pub fn new(name: &str, input: Input) -> Self {
        Self {
            name: name.to_owned(),
            entry: name.to_owned(),
            sample: false,
            group: None,
            also_in: Vec::new(),
            input,
            answer: None,
            settings: Arc::default(),
            points: None,
            description: None,
            place: None,
        }
    }

    /// By its own name, or by that of its entry, its group or a folder that it is in.
    pub fn is_called(&self, name: &str) -> bool {
        let is_inside = self
            .name
            .strip_prefix(name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        is_inside || self.entry == name || self.is_in(name)
    }

    pub fn groups(&self) -> impl Iterator<Item = &String> {
        self.group.iter().chain(&self.also_in)
    }

    pub fn is_in(&self, group: &str) -> bool {
        self.groups().any(|own| own == group)
    }

    pub fn draw(&self) -> Option<&Draw> {
        if let Input::Generated(draw) = &self.input { Some(draw) } else { None }
    }

    /// An empty `only` selects every test.
    pub fn is_selected(&self, only: &[String]) -> bool {
        only.is_empty() || only.iter().any(|name| self.is_called(name))
    }

    pub fn generator(&self) -> Option<&PathBuf> {
        match &self.input {
            Input::Given(_) => None,
            Input::Generated(draw) => draw.recipe.program(),
            Input::Commanded(command) => Some(&command.program),
        }
    }

    /// `count` tests like this one, called `NAME-1`, `NAME-2`, …
    pub fn numbered(&self, count: usize) -> impl Iterator<Item = Self> {
        (1..=count).map(|number| Self { name: format!("{}-{number}", self.name), ..self.clone() })
    }
}

#[derive(Clone, Debug)]
pub enum Input {
    Given(Data),
    Generated(Draw),
    Commanded(Arc<Command>),
}

#[derive(Clone, Debug)]
pub struct Draw {
    pub recipe: Arc<Recipe>,
    /// With a seed there is one draw, whatever it gives.
    pub seed: Option<u64>,
    pub keep: Option<Arc<Keep>>,
    pub tries: u64,
    /// An edge case may have only one input: it is left out if that is taken, and `keep` is a preference.
    pub is_edge_case: bool,
}

impl Draw {
    pub const USUAL_TRIES: u64 = 1000;

    pub fn new(recipe: Arc<Recipe>) -> Self {
        Self { recipe, seed: None, keep: None, tries: Self::USUAL_TRIES, is_edge_case: false }
    }
}

/// An input or an answer that a person wrote.
#[derive(Clone, Debug)]
pub enum Data {
    Text(Arc<[u8]>),
    File(PathBuf, Cleaning),
}

/// What to do about CRLF, a byte-order mark or a missing final newline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cleaning {
    /// The file is a source for `build`, which writes the clean form.
    Always,
    /// The file itself goes to the contest, so the validator sees it as it is.
    AfterValidation,
    Never,
}

impl Data {
    pub fn text(text: &str) -> Self {
        Self::Text(text::clean(text.into()).into())
    }

    pub fn path(&self) -> Option<&PathBuf> {
        if let Self::File(path, _) = self { Some(path) } else { None }
    }

    /// The bytes that programs get.
    pub fn read(&self) -> Result<Vec<u8>> {
        let bytes = self.read_for_validator()?;
        let is_cleaned = matches!(self, Self::File(_, Cleaning::AfterValidation));
        Ok(if is_cleaned { text::clean(bytes) } else { bytes })
    }

    pub fn read_for_validator(&self) -> Result<Vec<u8>> {
        match self {
            Self::Text(bytes) => Ok(bytes.to_vec()),
            Self::File(path, cleaning) => {
                let bytes =
                    files::read(path, limits::TEST_BYTES, "a test").map_err(Error::in_package)?;
                refuse_stand_in(path, &bytes)?;
                Ok(if *cleaning == Cleaning::Always { text::clean(bytes) } else { bytes })
            }
        }
    }
}

/// A checkout can leave a short text in a test's place, and judging by that gives wrong verdicts.
fn refuse_stand_in(path: &Path, bytes: &[u8]) -> Result<()> {
    let short = bytes.len() < STAND_IN_BYTES;
    let Some(text) = short.then(|| str::from_utf8(bytes).ok()).flatten() else { return Ok(()) };
    let is_link = || {
        Path::new(text).extension().is_some_and(|own| Some(own) == path.extension())
            && files::folder_of(path).join(text).is_file()
    };
    let (what, help) = if text.starts_with("version https://git-lfs.github.com/spec/") {
        ("is a Git LFS pointer", "`git lfs pull` fetches the test itself")
    } else if is_link() {
        (
            "is a link that was saved as text",
            "check the package out with `core.symlinks` set, or copy the file that it names",
        )
    } else {
        return Ok(());
    };
    Err(Error::package(format!("{} {what}", path.display())).hint(help))
}

/// What the programs are told of a test besides its input.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TestSettings {
    pub validator_arguments: Vec<String>,
    /// For single validators, before the others.
    pub arguments_by_validator: BTreeMap<PathBuf, Vec<String>>,
    /// If set, the validator programs run just so, and not once each.
    pub validator_runs: Option<Vec<ValidatorRun>>,
    pub run: RunSettings,
    /// Gives the answer in the reference's place.
    pub reference: Option<PathBuf>,
}

/// A validator and its arguments.
pub type ValidatorRun = (PathBuf, Vec<String>);

impl TestSettings {
    /// The arguments of each of its runs.
    pub fn runs_of(&self, validator: &Path) -> Vec<Vec<String>> {
        if let Some(runs) = &self.validator_runs {
            return runs
                .iter()
                .filter(|(own, _)| own == validator)
                .map(|own| own.1.clone())
                .collect();
        }
        let own = self.arguments_by_validator.get(validator).map_or(&[][..], Vec::as_slice);
        vec![[own, &self.validator_arguments, &self.run.arguments].concat()]
    }

    /// Of its last run.
    pub fn validator_arguments_for(&self, validator: &Path) -> Vec<String> {
        self.runs_of(validator).pop().unwrap_or_default()
    }
}

/// The settings that a verdict depends on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunSettings {
    /// For the submission.
    pub arguments: Vec<String>,
    /// For its working folder.
    pub files: Vec<Part>,
    /// For a checker or a Kattis interactor, after the usual ones.
    pub checker_arguments: Vec<String>,
    /// What those arguments make of the default Kattis checker.
    pub builtin: Option<Builtin>,
    /// What a submission of outputs may call its file, without the ending. The first is the usual one.
    pub output_names: Vec<String>,
}

impl RunSettings {
    /// Whether a submitted file is the output for this test.
    pub fn takes_output(&self, name: &str) -> bool {
        // Windows hides endings, so people save `1.out` as `1.out.txt`.
        let name = name.to_lowercase();
        let name = name.strip_suffix(".txt").unwrap_or(&name);
        let stem = [".out", ".ans", ".output"].iter().find_map(|ending| name.strip_suffix(ending));
        self.output_names.iter().any(|own| own.to_lowercase() == stem.unwrap_or(name))
    }

    pub fn read_files(&self) -> Result<Vec<File>> {
        read_parts(&self.files)
    }
}

pub fn read_parts(parts: &[Part]) -> Result<Vec<File>> {
    let read = |(name, path): &Part| {
        Ok(File { name: name.clone(), bytes: files::read(path, limits::TEST_BYTES, "a test")? })
    };
    parts.iter().map(read).collect()
}

/// An input that one fixed command prints, or writes to a file.
#[derive(Clone, Debug, Default)]
pub struct Command {
    pub program: PathBuf,
    /// Each is tried in turn, until the program succeeds.
    pub arguments: Vec<Vec<String>>,
    /// For its working folder.
    pub files: Vec<Part>,
    /// Used instead of standard output, if the program writes them.
    pub input_file: Option<String>,
    pub answer_file: Option<String>,
    /// What goes before the input, and after it.
    pub around: [Vec<u8>; 2],
}

/// A test of the package's own validators or checker.
#[derive(Clone, Debug)]
pub struct HelperCheck {
    pub test: PlannedTest,
    /// With one, the check is for the checker. Without, it is for the validators.
    pub output: Option<Data>,
    pub should_pass: bool,
}

/// How the names of the tests that `harden` adds begin.
pub const NEW_TEST_PREFIX: &str = "hardened";
/// And those that `grow` adds.
pub const GROWN_TEST_PREFIX: &str = "grown";
