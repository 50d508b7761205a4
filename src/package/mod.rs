//! One model of a problem, and a loader for each way of storing one.

mod discover;
mod folder;
mod kattis;
mod keep;
mod manifest;
mod recipe;
mod save;
mod scoring;
pub mod templates;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::checkers::convention::Convention;
use crate::checkers::{self, Builtin};
use crate::error::{Error, Place, Result};
use crate::limits::{self, MIB};
use crate::sandbox::Limits;
use crate::spec::{self, Spec};
use crate::toolchain::Template;
use crate::verdict::Verdict;
use crate::{files, text};
pub use discover::{enclosing, load, packages_in};
pub use folder::{OUT_RECORD, OUT_UNFINISHED};
pub use keep::Keep;
pub use recipe::{Generator, Recipe, SPEC};
pub use save::{check_new_name, save_test};
pub use scoring::{Group, Scoring, rounded};

#[derive(Debug, Default)]
pub struct Problem {
    pub name: String,
    /// `None` for loose files.
    pub root: Option<PathBuf>,
    /// Where generated tests are pinned, if the package pins them.
    pub lock: Option<PathBuf>,
    /// Another tool's package. Its answers are final, its validators exit with 42, and nothing is
    /// written into it.
    pub is_foreign: bool,
    pub seed: u64,
    pub reference: Option<PathBuf>,
    pub validators: Vec<Validator>,
    /// For the validator programs, by the group of the test.
    pub validator_arguments: BTreeMap<String, Vec<String>>,
    pub checker: Checker,
    /// For a Kattis checker or interactor, after the usual ones.
    pub checker_arguments: Vec<String>,
    /// Takes the checker's place.
    pub interactor: Option<(PathBuf, Convention)>,
    /// Above 1, the checker or interactor can have a submission run up to this often on a test.
    pub passes: usize,
    /// Empty for a pass-or-fail problem.
    pub groups: Vec<Group>,
    pub limits: ProblemLimits,
    /// Set while the time limit is still to be inferred from the accepted solutions.
    pub time_factor: Option<f64>,
    /// The package's own `flags` for some languages.
    pub flags: BTreeMap<String, (Template, Place)>,
    pub tests: Vec<PlannedTest>,
    pub solutions: Vec<Solution>,
    /// What `stress` draws from.
    pub stress: Vec<Arc<Recipe>>,
    pub warnings: Vec<String>,
}

impl Problem {
    /// Otherwise no output of the reference is an answer, and a test's answer is stated or empty.
    pub fn has_reference_answers(&self) -> bool {
        self.interactor.is_none() && self.passes <= 1
    }

    /// The spec that inputs are generated from and shrunk by.
    pub fn spec(&self) -> Option<&Arc<Spec>> {
        self.validators.iter().find_map(|validator| match validator {
            Validator::Spec(spec) => Some(spec),
            Validator::Program(_) => None,
        })
    }

    /// Adds the spec, if there is one, to what `stress` draws from.
    pub fn stress_with_spec(&mut self) -> Result<()> {
        let recipe =
            self.spec().map(|spec| Recipe::parse(SPEC, Some(spec), |path| Ok(path.to_owned())));
        self.stress.extend(recipe.transpose()?.map(Arc::new));
        Ok(())
    }

    pub fn validator_programs(&self) -> impl Iterator<Item = &PathBuf> {
        self.validators.iter().filter_map(|validator| match validator {
            Validator::Program(path) => Some(path),
            Validator::Spec(_) => None,
        })
    }
}

#[derive(Clone, Debug)]
pub enum Validator {
    Spec(Arc<Spec>),
    Program(PathBuf),
}

impl Validator {
    pub fn load(path: PathBuf) -> Result<Self> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(spec::EXTENSION))
        {
            return Ok(Self::Spec(Arc::new(Spec::load(&path)?)));
        }
        Ok(Self::Program(path))
    }
}

#[derive(Clone, Debug)]
pub enum Checker {
    Builtin(Builtin),
    /// Without a convention, the jury works it out.
    Program(PathBuf, Option<Convention>),
}

impl Default for Checker {
    fn default() -> Self {
        Self::Builtin(Builtin::default())
    }
}

impl Checker {
    /// `find` resolves the path of a program.
    pub fn parse(text: &str, find: impl FnOnce(&Path) -> Result<PathBuf>) -> Result<Self> {
        if let Some(builtin) = Builtin::parse(text) {
            return builtin.map(Self::Builtin).map_err(Error::usage);
        }
        let (convention, path) = Convention::split(text);
        if Path::new(path).extension().is_none() {
            let help = text::suggest(text, checkers::NAMES);
            return Err(Error::usage(format!("unknown checker `{text}`")).help(help));
        }
        Ok(Self::Program(find(Path::new(path))?, convention))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ProblemLimits {
    pub time: Duration,
    pub memory_mib: u64,
    pub output_mib: Option<u64>,
    pub helper_time: Option<Duration>,
    pub processes: bool,
    pub is_interactive: bool,
}

impl Default for ProblemLimits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory_mib: 256,
            output_mib: None,
            helper_time: None,
            processes: false,
            is_interactive: false,
        }
    }
}

impl ProblemLimits {
    /// Unless the package sets an output limit, it leaves room for the answer twice over.
    pub fn for_solution(&self, answer_size: usize) -> Limits {
        let output_mib = self.output_mib.unwrap_or((2 * answer_size as u64).div_ceil(MIB).max(8));
        let wall = self.wall_for(self.time);
        Limits { cpu: self.time, wall, memory: self.memory_mib * MIB, output: output_mib * MIB }
    }

    /// Rapid exchanges with an interactor take five or six times the solution's own CPU time.
    pub fn wall_for(&self, cpu: Duration) -> Duration {
        cpu * if self.is_interactive { 8 } else { 2 } + Duration::from_secs(1)
    }

    /// For generators, validators, checkers, and the reference while it makes answers.
    pub fn for_helper(&self) -> Limits {
        let cpu = self.helper_time.unwrap_or((2 * self.time).max(Duration::from_secs(10)));
        let (wall, memory) = (cpu + Duration::from_secs(2), self.memory_mib.max(2048) * MIB);
        Limits { cpu, wall, memory, output: limits::TEST_BYTES }
    }

    pub fn seconds(seconds: f64) -> std::result::Result<Duration, String> {
        if (0.001..=limits::MAX_SECONDS).contains(&seconds) {
            return Ok(Duration::from_secs_f64(seconds));
        }
        Err(format!("a time limit is in seconds, from 0.001 to {}", limits::MAX_SECONDS))
    }

    pub fn mebibytes(size: u64, most: u64) -> std::result::Result<u64, String> {
        (1..=most)
            .contains(&size)
            .then_some(size)
            .ok_or_else(|| format!("this limit is in MiB, from 1 to {most}"))
    }
}

#[derive(Clone, Debug)]
pub struct PlannedTest {
    pub name: String,
    /// The name of the plan's entry, which several tests can share.
    pub entry: String,
    pub sample: bool,
    pub group: Option<String>,
    pub input: Input,
    /// Known without the reference, which is held to it.
    pub answer: Option<Data>,
    pub place: Option<Place>,
}

impl PlannedTest {
    pub fn new(name: &str, input: Input) -> Self {
        Self {
            name: name.to_owned(),
            entry: name.to_owned(),
            sample: false,
            group: None,
            input,
            answer: None,
            place: None,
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

    /// The bytes that programs get.
    pub fn read(&self) -> Result<Vec<u8>> {
        let bytes = self.read_for_validator()?;
        Ok(if matches!(self, Self::File(_, Cleaning::AfterValidation)) {
            text::clean(bytes)
        } else {
            bytes
        })
    }

    pub fn read_for_validator(&self) -> Result<Vec<u8>> {
        match self {
            Self::Text(bytes) => Ok(bytes.to_vec()),
            Self::File(path, cleaning) => {
                let bytes =
                    files::read(path, limits::TEST_BYTES, "a test").map_err(Error::in_package)?;
                Ok(if *cleaning == Cleaning::Always { text::clean(bytes) } else { bytes })
            }
        }
    }
}

/// A program of the package, and what the package says of it.
#[derive(Clone, Debug)]
pub struct Solution {
    pub source: PathBuf,
    /// Its verdict is one of these, and no test gives it any other but AC.
    /// Empty if only `groups` or `score` is expected.
    pub expect: Vec<Verdict>,
    /// Set where, as in a contest, the first failure is enough to go by. These verdicts may come before the expected one.
    pub tolerates: Option<Vec<Verdict>>,
    /// The same as `expect`, within single groups.
    pub groups: Vec<(String, Vec<Verdict>)>,
    /// The least and the most.
    pub score: Option<(f64, f64)>,
    pub pitfall: Option<Pitfall>,
    pub place: Option<Place>,
}

impl Solution {
    pub fn accepted(source: PathBuf) -> Self {
        Self {
            source,
            expect: vec![Verdict::Accepted],
            tolerates: None,
            groups: Vec::new(),
            score: None,
            pitfall: None,
            place: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Pitfall {
    pub name: String,
    pub why: String,
    pub claims: Vec<Claim>,
}

/// What a pitfall's solution is said to do on one test.
#[derive(Clone, Debug)]
pub struct Claim {
    pub test: String,
    pub does: Behaviour,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Behaviour {
    Fails,
    Passes,
    Prints(String),
}

fn too_many_tests() -> Error {
    Error::usage(format!("too many tests: the limit is {}", limits::TEST_COUNT))
}

/// Refuses test data that a package draws from elsewhere on the host, by a path or a link.
fn check_data_file(root: &Path, path: &Path) -> Result<()> {
    files::checked_size(path, limits::TEST_BYTES, "a test")?;
    let real = path.canonicalize().map_err(|cause| files::unreadable(path, cause))?;
    let is_test = real.extension().is_some_and(|e| e == "in" || e == "ans" || e == "out");
    if is_test || files::or_here(root).canonicalize().is_ok_and(|root| real.starts_with(root)) {
        return Ok(());
    }
    Err(Error::usage(format!("{} leads outside the package", path.display()))
        .hint("copy the file into the package"))
}
