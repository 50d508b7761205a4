//! One model of a problem, and a loader for each way of storing one.

mod keep;
mod named_files;
mod planned;
mod recipe;
mod resources;
mod scoring;
mod solution;
mod storage;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::checkers::convention::{Convention, Points};
use crate::checkers::{self, Builtin};
use crate::host::{BuildSettings, Template};
use crate::input::checktestdata;
use crate::input::spec::{self, Spec};
use crate::util::{Error, Place, Result, Verdict, files, limits, text};
pub use keep::Keep;
pub use planned::{
    Cleaning, Command, Data, Draw, HelperCheck, Input, PlannedTest, RunSettings, TestSettings,
};
pub use recipe::{Generator, Recipe, SPEC};
pub use resources::{ProblemLimits, TimeRule};
pub use scoring::{Grading, Group, Scoring, rounded};
pub use solution::{Behaviour, Claim, Pitfall, Rule, Scope, Solution};
pub use storage::{Storage, Stored};

#[derive(Debug, Default)]
pub struct Problem {
    pub name: String,
    /// `author`, `source`, `license` and the like, as the legacy Kattis format calls them.
    pub credits: BTreeMap<&'static str, String>,
    /// `None` for loose files.
    pub root: Option<PathBuf>,
    /// The zip file that `root` was unpacked from.
    pub archive: Option<PathBuf>,
    /// Where generated tests are pinned, if the package pins them.
    pub lock: Option<PathBuf>,
    /// Another tool's package. Its answers are final, and nothing is written into it.
    pub is_foreign: bool,
    pub build: BuildSettings,
    pub seed: u64,
    pub reference: Option<PathBuf>,
    pub validators: Vec<Validator>,
    /// Otherwise a validator program may accept with 0 too.
    pub validators_exit_with_42: bool,
    /// For an input that is no test of the package.
    pub settings: Arc<TestSettings>,
    pub checker: Checker,
    /// Kattis checkers that have to accept an output too.
    pub further_checkers: Vec<PathBuf>,
    /// Takes the checker's place, unless `checks_interactor`.
    pub interactor: Option<(PathBuf, Convention)>,
    /// Whether the checker reads what a testlib interactor wrote to its output file.
    pub checks_interactor: bool,
    /// What a solution reads and writes instead of the standard streams.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// Above 1, the checker or interactor can have a submission run up to this often on a test.
    pub passes: usize,
    /// A group comes after its parent and after those that it requires.
    pub groups: Vec<Group>,
    /// A pass-or-fail problem can have groups too, which only decide its verdict.
    pub is_scored: bool,
    pub is_lower_better: bool,
    /// Whether a checker that accepts has to give a score.
    pub needs_checker_score: bool,
    pub testlib_points: Points,
    pub limits: ProblemLimits,
    /// Set while the time limit is still to be inferred.
    pub time_rule: Option<TimeRule>,
    /// The package's own `flags` for some languages.
    pub flags: BTreeMap<String, (Template, Place)>,
    pub tests: Vec<PlannedTest>,
    pub checks: Vec<HelperCheck>,
    pub solutions: Vec<Solution>,
    /// What `stress` draws from.
    pub stress: Vec<Arc<Recipe>>,
    pub visualizer: Option<PathBuf>,
    /// Whether submissions get a debug build.
    pub sanitizes: bool,
    pub warnings: Vec<String>,
}

impl Problem {
    /// Otherwise no output of the reference is an answer, and a test's answer is stated or empty.
    pub fn has_reference_answers(&self) -> bool {
        self.interactor.is_none() && self.passes <= 1
    }

    /// The score of a perfect submission. It is infinite if there is no such thing.
    pub fn best_score(&self) -> f64 {
        let top = self.groups.iter().filter(|group| group.parent.is_none());
        rounded(top.map(|group| group.points).sum())
    }

    /// The reference comes first, unless it is listed.
    pub fn all_solutions(&self) -> Vec<Solution> {
        let is_listed = |path: &PathBuf| {
            let mut own = self.solutions.iter().filter(|solution| solution.source == *path);
            own.any(|solution| {
                solution.expect == [Verdict::Accepted] || solution.tolerates.is_some()
            })
        };
        let reference = self.reference.clone().filter(|path| !is_listed(path));
        reference
            .map(Solution::accepted)
            .into_iter()
            .chain(self.solutions.iter().cloned())
            .collect()
    }

    pub fn change_settings(&mut self, change: impl Fn(&mut TestSettings)) {
        let tests =
            self.tests.iter_mut().chain(self.checks.iter_mut().map(|check| &mut check.test));
        for settings in tests.map(|test| &mut test.settings).chain([&mut self.settings]) {
            change(Arc::make_mut(settings));
        }
    }

    /// The group that new tests go into: the last, which usually has the widest bounds.
    pub fn home_group(&self) -> Option<&str> {
        if self.is_foreign {
            return self
                .tests
                .iter()
                .rev()
                .filter(|test| !test.sample)
                .find_map(|test| test.group.as_deref());
        }
        self.groups.last().map(|group| group.name.as_str())
    }

    /// The spec that inputs are generated from and shrunk by.
    pub fn spec(&self) -> Option<&Arc<Spec>> {
        self.validators.iter().find_map(|validator| match validator {
            Validator::Spec(spec) => Some(spec),
            _ => None,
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
            _ => None,
        })
    }
}

#[derive(Clone, Debug)]
pub enum Validator {
    Spec(Arc<Spec>),
    Checktestdata(Arc<checktestdata::Script>),
    Program(PathBuf),
}

impl Validator {
    pub fn load(path: PathBuf) -> Result<Self> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(spec::EXTENSION))
        {
            return Ok(Self::Spec(Arc::new(Spec::load(&path)?)));
        }
        if path.extension().is_some_and(|extension| extension == checktestdata::EXTENSION) {
            return Self::checktestdata(&path, &BuildSettings::default());
        }
        Ok(Self::Program(path))
    }

    pub fn checktestdata(path: &Path, build: &BuildSettings) -> Result<Self> {
        let bytes = build.fill(text::clean(files::read(path, limits::SOURCE_BYTES, "a source")?));
        let script = checktestdata::Script::parse(path, String::from_utf8_lossy(&bytes).into())?;
        Ok(Self::Checktestdata(Arc::new(script)))
    }
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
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

pub fn too_many_tests() -> Error {
    Error::usage(format!("too many tests: the limit is {}", limits::TEST_COUNT))
}

/// Refuses test data that a package draws from elsewhere on the host, by a path or a link.
pub fn check_data_file(root: &Path, path: &Path) -> Result<()> {
    files::checked_size(path, limits::TEST_BYTES, "a test")?;
    let real = path.canonicalize().map_err(|cause| files::unreadable(path, cause))?;
    let is_test = real.extension().is_some_and(|e| e == "in" || e == "ans" || e == "out");
    if is_test || files::or_here(root).canonicalize().is_ok_and(|root| real.starts_with(root)) {
        return Ok(());
    }
    Err(Error::usage(format!("{} leads outside the package", path.display()))
        .hint("copy the file into the package"))
}
