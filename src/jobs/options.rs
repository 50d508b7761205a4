//! From the package options to a problem, and back to a command that repeats them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::formats::{companion, enclosing, load_contest, load_package, packages_in};
use crate::host::{Host, HostSettings};
use crate::judge::{Locking, MeasuredRuns, Reproducer, infer_time_limit, option};
use crate::problem::{
    Checker, Contest, ContestProblem, Draw, Input, JudgingRules, PlannedTest, Problem, Recipe,
    Validator,
};
use crate::util::{Error, Progress, Result, files, limits};

/// The name of the tests that `--gen` adds.
const EXTRA_TESTS: &str = "from-gen";

#[derive(Clone, Default)]
pub struct PackageOptions {
    /// `None` is the enclosing one, if there is one.
    pub package: Option<PathBuf>,
    pub reference: Option<PathBuf>,
    pub recipe: Option<String>,
    /// How many tests `recipe` adds, for a job that is about the test set.
    pub added_tests: Option<u32>,
    pub validators: Vec<PathBuf>,
    pub checker: Option<String>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub helper_time_limit: Option<Duration>,
    pub processes: bool,
    pub sanitizes: bool,
    /// Whether the job can do without the secret tests.
    pub needs_no_tests: bool,
    /// What to do with the lock, if not the job's usual.
    pub locking: Option<Locking>,
}

impl PackageOptions {
    pub fn path(&self) -> Option<PathBuf> {
        self.package.clone().or_else(enclosing)
    }

    /// Where there is no package, the tests that an editor has saved for the source take its place.
    pub fn for_source(self, source: &Path) -> Self {
        let saved = || companion::saved_for(source).filter(|_| enclosing().is_none());
        Self { package: self.package.clone().or_else(saved), ..self }
    }

    /// The package with the options laid over it. Without one, they may describe a problem themselves.
    pub fn problem(&self) -> Result<Problem> {
        let is_loose =
            self.reference.is_some() || self.recipe.is_some() || !self.validators.is_empty();
        match self.path() {
            Some(path) => self.problem_at(&path),
            None if is_loose => {
                let rules = JudgingRules { allows_own_files: true, ..JudgingRules::default() };
                self.apply(Problem { rules, ..Problem::default() })
            }
            None => Err(no_package()),
        }
    }

    /// The contest that stands in the package's place, if one does. Its warnings are shown.
    pub fn contest(&self, progress: &dyn Progress) -> Result<Option<Contest>> {
        let Some(contest) = load_contest(&self.path().unwrap_or_default())? else {
            return Ok(None);
        };
        let has_programs = self.reference.is_some() || self.recipe.is_some();
        if has_programs || self.checker.is_some() || !self.validators.is_empty() {
            return Err(Error::usage(
                "--ref, --gen, --validator and --checker are for one problem, and this is a contest",
            ));
        }
        progress.warn_all(&contest.warnings);
        Ok(Some(contest))
    }

    /// The same options, for one problem of a contest.
    pub fn of(&self, problem: &ContestProblem) -> Self {
        Self { package: Some(problem.path.clone()), ..self.clone() }
    }

    /// The packages in `named` and in `package`, each of which may be a contest or a folder of
    /// packages, and the contests' warnings.
    pub fn all_packages(&self, named: &[PathBuf]) -> Result<(Vec<PathBuf>, Vec<String>)> {
        let here =
            (named.is_empty() && self.package.is_none()).then(|| enclosing().unwrap_or_default());
        let (mut packages, mut warnings) = (Vec::new(), Vec::new());
        for path in named.iter().chain(&self.package).chain(&here) {
            match load_contest(path)? {
                Some(contest) => {
                    packages.extend(contest.problems.into_iter().map(|own| own.path));
                    warnings.extend(contest.warnings);
                }
                None => packages.extend(packages_in(path)),
            }
        }
        Ok((packages, warnings))
    }

    pub fn problem_at(&self, path: &Path) -> Result<Problem> {
        self.apply(load_package(path)?)
    }

    /// Infers the time limit if there is none. A debug build would distort that, so it comes after.
    pub fn settle(&self, problem: &mut Problem, host: &Host<'_>) -> Result<MeasuredRuns> {
        infer_time_limit(problem, host).inspect(|_| problem.rules.sanitizes = self.sanitizes)
    }

    /// The lock describes the package, so it is not written for one that the options have changed.
    pub fn locking(&self, usual: Locking) -> Result<Locking> {
        match (self.reference.is_some(), self.recipe.is_some()) {
            (true, _) | (_, true) if self.locking == Some(Locking::Frozen) => {
                Err(Error::usage("--locked cannot go with --ref or --gen, which change the tests"))
            }
            (true, _) => Ok(Locking::CheckInputs),
            (_, true) => Ok(Locking::Check),
            _ => Ok(self.locking.unwrap_or(usual)),
        }
    }

    pub fn apply(&self, mut problem: Problem) -> Result<Problem> {
        if let Some(error) = problem.unfinished.clone().filter(|_| !self.needs_no_tests) {
            return Err(error);
        }
        let root = problem.root.clone();
        let find = |path: &Path| find_source(path, root.as_deref());
        if let Some(reference) = &self.reference {
            problem.reference = Some(find(reference)?);
            problem.change_settings(|settings| settings.reference = None);
        }
        if !self.validators.is_empty() {
            let load = |path: &PathBuf| Validator::load(find(path)?);
            problem.validators = self.validators.iter().map(load).collect::<Result<_>>()?;
            problem.policy.validators_exit_with_42 = false;
            problem.checks.retain(|check| check.output.is_some());
            problem.change_settings(|settings| {
                (settings.validator_arguments, settings.validator_runs) = Default::default()
            });
            // A spec that has been replaced must not go on making inputs.
            problem.stress.retain(|recipe| !recipe.is_from_spec());
            problem.stress_with_spec()?;
        }
        if let Some(missing) = problem.missing_checker.take().filter(|_| self.checker.is_none()) {
            return Err(missing);
        }
        if let Some(checker) = &self.checker {
            if !problem.rules.kind.has_answers() {
                return Err(Error::usage(
                    "--checker cannot replace an interactor, a manager, or the checker of several passes",
                ));
            }
            problem.rules.checker = Checker::parse(checker, find)?;
            problem.rules.further_checkers.clear();
            problem.rules.needs_checker_score = false;
            problem.change_settings(|settings| {
                (settings.run.checker_arguments, settings.run.builtin) = Default::default()
            });
        }
        if let Some(recipe) = &self.recipe {
            let recipe = Arc::new(Recipe::parse(recipe, problem.spec(), find)?);
            problem.stress = vec![recipe.clone()];
            self.added_tests
                .iter()
                .try_for_each(|&count| add_tests(&mut problem, recipe.clone(), count))?;
        }
        problem.time_rule.take_if(|_| self.time_limit.is_some());
        let limits = &mut problem.rules.limits;
        limits.time = self.time_limit.unwrap_or(limits.time);
        limits.memory_mib = self.memory_limit.unwrap_or(limits.memory_mib);
        limits.output_mib = self.output_limit.or(limits.output_mib);
        limits.helper_time = self.helper_time_limit.or(limits.helper_time);
        limits.processes |= self.processes;
        Ok(problem)
    }

    pub fn reproducer(&self, problem: &Problem, host: &HostSettings<'_>) -> Reproducer {
        let seconds = |time: std::time::Duration| OsString::from(time.as_secs_f64().to_string());
        let number = |number: u64| OsString::from(number.to_string());
        let values = [
            ("-p", problem.location().map(|root| files::or_here(root).into())),
            ("--ref", self.reference.clone().map(OsString::from)),
            ("--checker", self.checker.clone().map(OsString::from)),
            ("--time-limit", self.time_limit.map(seconds)),
            ("--memory-limit", self.memory_limit.map(number)),
            ("--output-limit", self.output_limit.map(number)),
            ("--helper-time-limit", self.helper_time_limit.map(seconds)),
            ("--languages", host.languages.clone().map(OsString::from)),
            ("--sandbox", host.tier.map(|tier| tier.to_string().into())),
        ];
        let given = values.into_iter().filter_map(|(name, value)| Some(option(name, value?)));
        let mut options = Vec::from_iter(given.flatten());
        options.extend(self.validators.iter().flat_map(|path| option("--validator", path)));
        options.extend(self.processes.then(|| "--processes".into()));
        options.extend(problem.rules.sanitizes.then(|| "--sanitize".into()));
        let added =
            self.recipe.as_ref().zip(self.added_tests).map(|(recipe, count)| {
                [option("--gen", recipe), option("--count", count.to_string())]
            });
        Reproducer { binary: own_name(), options, test_options: added.unwrap_or_default().concat() }
    }
}

fn add_tests(problem: &mut Problem, recipe: Arc<Recipe>, count: u32) -> Result<()> {
    if problem.tests.iter().any(|planned| planned.name.starts_with(EXTRA_TESTS)) {
        let names = format!("tests called `{EXTRA_TESTS}-…`");
        return Err(Error::usage(format!(
            "--gen would add {names}, which the package already has"
        )));
    }
    let test = PlannedTest::new(EXTRA_TESTS, Input::Generated(Draw::new(recipe)));
    let test = PlannedTest { settings: problem.settings.clone(), ..test };
    problem.tests.extend(test.numbered(count as usize));
    Ok(())
}

pub fn no_package() -> Error {
    Error::usage("there is no package here or above")
        .hint("name one (with -p where it is an option), or start one with `rinkside new NAME`")
}

/// A path on the command line starts from the current folder, or failing that from the package.
pub fn find_source(path: &Path, root: Option<&Path>) -> Result<PathBuf> {
    let path = &crate::util::aliases::real(path);
    let in_package =
        root.map(|root| root.join(path)).filter(|there| !path.exists() && there.exists());
    let path = in_package.unwrap_or_else(|| path.to_owned());
    // A folder can be one of the package's programs.
    if !(path.is_dir() && root.is_some()) {
        files::checked_size(&path, limits::SOURCE_BYTES, "a source")?;
    }
    Ok(path)
}

/// `rinkside` if the shell would find this very binary by that name, and otherwise its path.
fn own_name() -> OsString {
    let Ok(own) = std::env::current_exe() else { return "rinkside".into() };
    let on_path = which::which("rinkside").ok().and_then(|found| found.canonicalize().ok());
    if on_path.as_ref() == Some(&own) { "rinkside".into() } else { own.into() }
}
