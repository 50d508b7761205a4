//! Loading a package from its `problem.toml`.

mod addition;
mod kinds;
mod plan;
mod schema;
mod solutions;
pub mod templates;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;

use crate::input::spec::Spec;
use crate::problem::{Checker, Input, Problem, ProblemLimits, Recipe, Validator};
use crate::util::{Error, Result, TomlFile, files, limits};
pub use addition::{addition, check_new_name, save_test};
pub use schema::JSON_SCHEMA;
use schema::Text;

pub const FILE: &str = "problem.toml";
const LOCK_FILE: &str = "tests.lock";
const FORMAT: u32 = 1;

struct Loader<'a> {
    root: &'a Path,
    file: TomlFile,
    spec: Option<Arc<Spec>>,
    is_scored: bool,
}

/// `base` is another tool's package in the same folder, which the manifest adds to.
pub fn load(root: &Path, base: Option<Problem>) -> Result<Problem> {
    let mut loader =
        Loader { root, file: TomlFile::read(&root.join(FILE))?, spec: None, is_scored: false };
    if let Some(format) = loader.file.parse::<schema::Version>()?.format
        && *format.get_ref() != FORMAT
    {
        let error =
            loader.error(&format, format!("this version of Rinkside reads format {FORMAT}"));
        return Err(error.hint("a package in a newer format needs a newer Rinkside"));
    }
    let manifest: schema::Manifest = loader.file.parse()?;

    let mut problem = base.unwrap_or_else(|| Problem {
        name: files::or_here(root).display().to_string(),
        root: Some(root.to_owned()),
        lock: Some(root.join(LOCK_FILE)),
        ..Problem::default()
    });
    problem.name = manifest.name.clone().unwrap_or(problem.name);
    for (key, value) in
        [("author", &manifest.author), ("source", &manifest.source), ("license", &manifest.license)]
    {
        problem.credits.extend(value.clone().map(|value| (key, value)));
    }
    problem.seed = manifest.seed;
    problem.visualizer =
        manifest.visualizer.as_ref().map(|path| loader.source(path)).transpose()?;
    problem.reference = manifest
        .reference
        .as_ref()
        .map(|path| loader.source(path))
        .transpose()?
        .or(problem.reference);
    problem.limits = loader.limits(&manifest.limits, problem.limits)?;
    problem.time_rule.take_if(|_| manifest.limits.time.is_some());
    let changes_judging = manifest.checker.is_some()
        || manifest.interactor.is_some()
        || manifest.passes.is_some()
        || !manifest.groups.is_empty();
    if problem.is_foreign && changes_judging {
        let message = "beside another tool's package, `checker`, `interactor`, `passes` and `groups` are not supported";
        return Err(loader.file.error(0..0, message).hint("that package says how it is judged"));
    }
    if let Some(validators) = &manifest.validator {
        let found = validators
            .get_ref()
            .0
            .iter()
            .map(|path| Validator::load(loader.find_source(Path::new(path))?));
        problem.validators.splice(..0, loader.at(validators, found.collect::<Result<Vec<_>>>())?);
        loader.spec = problem.spec().cloned();
    }
    if let Some(checker) = &manifest.checker {
        problem.checker = loader
            .at(checker, Checker::parse(checker.get_ref(), |path| loader.find_source(path)))?;
    }
    for (id, language) in &manifest.languages {
        problem
            .flags
            .insert(id.get_ref().clone(), (language.flags.clone(), loader.file.place(id.span())));
    }
    loader.interaction(&manifest, &mut problem)?;
    if !manifest.groups.is_empty() {
        problem.groups = loader.groups(&manifest)?;
        (problem.is_scored, loader.is_scored) = (true, true);
    }
    problem.checks.extend(loader.checks(&manifest.checks, &problem)?);
    let mut planned = loader.plan(&manifest.tests, &mut problem.warnings)?;
    planned.iter_mut().for_each(|test| test.settings = problem.settings.clone());
    problem.tests.extend(planned);
    problem.solutions.extend(loader.solutions(&manifest, &problem)?);
    let inherited = std::mem::take(&mut problem.stress);
    problem.stress =
        manifest.stress.generators.iter().map(|text| loader.recipe(text)).collect::<Result<_>>()?;
    if problem.stress.is_empty() {
        let drawn = problem.tests.iter().filter_map(|test| match &test.input {
            Input::Generated(draw) if !draw.recipe.is_from_spec() => Some(draw.recipe.clone()),
            _ => None,
        });
        problem.stress = drawn.chain(inherited).collect();
        problem.stress.dedup_by(|a, b| Arc::ptr_eq(a, b));
        problem.stress_with_spec()?;
    }
    if problem.limits.time.as_secs() >= 100 {
        problem.warnings.push(format!(
            "the time limit is {} seconds, not milliseconds",
            problem.limits.time.as_secs()
        ));
    }
    problem.warnings.extend(solutions::unlisted(root, &problem));
    Ok(problem)
}

impl Loader<'_> {
    fn error<T>(&self, at: &Spanned<T>, message: impl Into<String>) -> Error {
        self.file.error(at.span(), message)
    }

    fn at<T, V>(&self, value: &Spanned<T>, result: Result<V>) -> Result<V> {
        result.map_err(|error| error.at(Some(&self.file.place(value.span()))))
    }

    /// Packages made on Windows have backslashes.
    fn resolve(&self, path: &Path) -> PathBuf {
        self.root.join(path.to_string_lossy().replace('\\', "/").trim_start_matches("./"))
    }

    fn source(&self, path: &Text) -> Result<PathBuf> {
        self.at(path, self.find_source(Path::new(path.get_ref())))
    }

    /// A source may be shared between packages, but a link must not dress another file up as one.
    fn find_source(&self, path: &Path) -> Result<PathBuf> {
        let path = self.resolve(path);
        files::checked_size(&path, limits::SOURCE_BYTES, "a source")?;
        if path.canonicalize().is_ok_and(|real| real.extension() != path.extension()) {
            return Err(Error::usage(format!(
                "{} is a link to another kind of file",
                path.display()
            )));
        }
        Ok(path)
    }

    fn recipe(&self, text: &Text) -> Result<Arc<Recipe>> {
        self.at(
            text,
            Recipe::parse(text.get_ref(), self.spec.as_ref(), |path| self.find_source(path)),
        )
        .map(Arc::new)
    }

    fn limits(&self, given: &schema::Limits, usual: ProblemLimits) -> Result<ProblemLimits> {
        let seconds = |value: &Option<Spanned<f64>>| {
            value
                .as_ref()
                .map(|v| ProblemLimits::seconds(*v.get_ref()).map_err(|why| self.error(v, why)))
                .transpose()
        };
        let size = |value: &Option<Spanned<u64>>, most| {
            value
                .as_ref()
                .map(|v| {
                    ProblemLimits::mebibytes(*v.get_ref(), most).map_err(|why| self.error(v, why))
                })
                .transpose()
        };

        Ok(ProblemLimits {
            time: seconds(&given.time)?.unwrap_or(usual.time),
            memory_mib: size(&given.memory, limits::MAX_MEMORY_MIB)?.unwrap_or(usual.memory_mib),
            output_mib: size(&given.output, limits::MAX_OUTPUT_MIB)?.or(usual.output_mib),
            helper_time: seconds(&given.helper_time)?.or(usual.helper_time),
            processes: given.processes || usual.processes,
            ..usual
        })
    }
}
