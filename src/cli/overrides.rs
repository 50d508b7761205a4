//! From the package options to a problem, and back to a command that repeats them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::{ExtraTests, Global, LockFlags, Overrides};
use super::setup::cache;
use crate::formats::{archive, enclosing, is_archive, load};
use crate::judge::{Locking, Reproducer, option};
use crate::problem::{Checker, Draw, Input, PlannedTest, Problem, Recipe, Validator};
use crate::util::{Error, Result, files, limits};

/// The name of the tests that `--gen` adds.
const EXTRA_TESTS: &str = "from-gen";

impl Overrides {
    /// The package that is named or else the enclosing one, if any, with the options laid over it.
    pub fn problem(&self, named: Option<&Path>) -> Result<Problem> {
        let path = named.or(self.package.as_deref()).map(Path::to_owned).or_else(enclosing);
        let mut problem = match path {
            Some(path) => load_package(&path)?,
            None if self.reference.is_some()
                || self.recipe.is_some()
                || !self.validator.is_empty() =>
            {
                Problem::default()
            }
            None => return Err(no_package()),
        };
        self.apply(&mut problem)?;
        Ok(problem)
    }

    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        let root = problem.root.clone();
        let find = |path: &Path| find_source(path, root.as_deref());
        if let Some(reference) = &self.reference {
            problem.reference = Some(find(reference)?);
            problem.change_settings(|settings| settings.reference = None);
        }
        if !self.validator.is_empty() {
            problem.validators = self
                .validator
                .iter()
                .map(|path| Validator::load(find(path)?))
                .collect::<Result<_>>()?;
            problem.validators_exit_with_42 = false;
            problem.checks.retain(|check| check.output.is_some());
            problem.change_settings(|settings| settings.validator_arguments.clear());
            // A spec that has been replaced must not go on making inputs.
            problem.stress.retain(|recipe| !recipe.is_from_spec());
            problem.stress_with_spec()?;
        }
        if let Some(checker) = &self.checker {
            if !problem.has_reference_answers() {
                return Err(Error::usage(
                    "--checker cannot replace what judges an interactive or multi-pass problem",
                ));
            }
            problem.checker = Checker::parse(checker, find)?;
            problem.further_checkers.clear();
            problem.needs_checker_score = false;
            problem.change_settings(|settings| {
                (settings.run.checker_arguments, settings.run.builtin) = Default::default()
            });
        }
        if let Some(recipe) = &self.recipe {
            problem.stress = vec![Arc::new(Recipe::parse(recipe, problem.spec(), find)?)];
        }
        problem.time_rule.take_if(|_| self.time_limit.is_some());
        let limits = &mut problem.limits;
        limits.time = self.time_limit.unwrap_or(limits.time);
        limits.memory_mib = self.memory_limit.unwrap_or(limits.memory_mib);
        limits.output_mib = self.output_limit.or(limits.output_mib);
        limits.helper_time = self.helper_time_limit.or(limits.helper_time);
        limits.processes |= self.processes;
        Ok(())
    }

    /// For commands about the test set, where `--gen` adds tests.
    pub fn problem_with_tests(&self, named: Option<&Path>, extra: &ExtraTests) -> Result<Problem> {
        let mut problem = self.problem(named)?;
        if let (Some(_), [recipe]) = (&self.recipe, &problem.stress[..]) {
            let test = PlannedTest::new(EXTRA_TESTS, Input::Generated(Draw::new(recipe.clone())));
            if problem.tests.iter().any(|planned| planned.name.starts_with(EXTRA_TESTS)) {
                return Err(Error::usage(format!(
                    "--gen would add tests called `{EXTRA_TESTS}-…`, which the package already has"
                )));
            }
            let test = PlannedTest { settings: problem.settings.clone(), ..test };
            problem.tests.extend(test.numbered(extra.count as usize));
        }
        Ok(problem)
    }

    /// The lock describes the package, so it is not written for one that the options have changed.
    pub fn locking(&self, flags: &LockFlags, usual: Locking) -> Result<Locking> {
        match (self.reference.is_some(), self.recipe.is_some()) {
            (true, _) | (_, true) if flags.locked => {
                Err(Error::usage("--locked cannot go with --ref or --gen, which change the tests"))
            }
            (true, _) => Ok(Locking::CheckInputs),
            (_, true) => Ok(Locking::Check),
            _ if flags.locked => Ok(Locking::Frozen),
            _ if flags.update_lock => Ok(Locking::Update),
            _ => Ok(usual),
        }
    }

    pub fn reproducer(
        &self,
        problem: &Problem,
        global: &Global,
        extra: Option<&ExtraTests>,
    ) -> Reproducer {
        let seconds = |time: std::time::Duration| OsString::from(time.as_secs_f64().to_string());
        let number = |number: u64| OsString::from(number.to_string());
        let values = [
            (
                "-p",
                problem
                    .archive
                    .as_deref()
                    .or(problem.root.as_deref())
                    .map(|root| files::or_here(root).into()),
            ),
            ("--ref", self.reference.clone().map(OsString::from)),
            ("--checker", self.checker.clone().map(OsString::from)),
            ("--time-limit", self.time_limit.map(seconds)),
            ("--memory-limit", self.memory_limit.map(number)),
            ("--output-limit", self.output_limit.map(number)),
            ("--helper-time-limit", self.helper_time_limit.map(seconds)),
            ("--languages", global.languages.clone().map(OsString::from)),
            ("--sandbox", global.tier().map(|tier| tier.to_string().into())),
        ];
        let mut options: Vec<OsString> = values
            .into_iter()
            .filter_map(|(name, value)| Some(option(name, value?)))
            .flatten()
            .collect();
        options.extend(self.validator.iter().flat_map(|path| option("--validator", path)));
        options.extend(self.processes.then(|| "--processes".into()));
        options.extend(problem.sanitizes.then(|| "--sanitize".into()));
        let added = self.recipe.as_ref().zip(extra).map(|(recipe, extra)| {
            [option("--gen", recipe), option("--count", extra.count.to_string())]
        });
        Reproducer { binary: own_name(), options, test_options: added.unwrap_or_default().concat() }
    }
}

/// A zipped package is used from a copy in the cache.
pub fn load_package(path: &Path) -> Result<Problem> {
    if !is_archive(path) {
        return load(path);
    }
    let (root, mut warnings) = archive::unpack(path, &cache()?.unpacked())?;
    let mut problem = load(&root).map_err(|error| error.context(path.display()))?;
    problem.warnings.append(&mut warnings);
    if Path::new(&problem.name) == root {
        problem.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    }
    Ok(Problem { archive: Some(path.to_owned()), ..problem })
}

pub fn no_package() -> Error {
    Error::usage("there is no package here or above")
        .hint("name one (with -p where it is an option), or start one with `rinkside new NAME`")
}

/// A path on the command line starts from the current folder, or failing that from the package.
pub fn find_source(path: &Path, root: Option<&Path>) -> Result<PathBuf> {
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
