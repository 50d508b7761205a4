//! Rinkside's own format: a package with a `problem.toml`.

mod addition;
mod contest;
mod kinds;
mod loader;
mod olympiad;
mod plan;
mod schema;
mod solutions;
pub mod templates;

use std::path::Path;
use std::sync::Arc;

use super::format::MANIFEST;
use crate::input::spec::Version;
use crate::problem::{Checker, Input, Objective, Problem, Validator};
use crate::util::{Result, files};
pub use addition::{NEW_TESTS_FOLDER, add_to_manifest};
pub use contest::{add_to_contest, read_contest, shares_limits_or_flags};
use loader::Loader;
pub use plan::check_name;
pub use schema::JSON_SCHEMA;

const LOCK_FILE: &str = "tests.lock";

/// `base` is another tool's package in the same folder, which the manifest adds to.
pub fn load(root: &Path, base: Option<Problem>) -> Result<Problem> {
    let mut loader = Loader::new(root, MANIFEST)?;
    let manifest: schema::Manifest = loader.file.parse()?;

    let is_addition = base.is_some();
    let mut problem = base.unwrap_or_else(|| Problem {
        name: files::or_here(root).display().to_string(),
        root: Some(root.to_owned()),
        lock: Some(root.join(LOCK_FILE)),
        ..Problem::default()
    });
    if !is_addition {
        contest::share_settings(root, &mut problem)?;
    }
    problem.name = manifest.name.clone().unwrap_or(problem.name);
    problem.set_credits([&manifest.author, &manifest.source, &manifest.license].map(Clone::clone));
    problem.seed = manifest.seed;
    problem.spec_version = match &manifest.spec_version {
        Some(own) if *own.get_ref() == 2 => Version::Second,
        Some(own) if *own.get_ref() != 1 => {
            return Err(loader.error(own, "`spec_version` is 1 or 2"));
        }
        _ => Version::First,
    };
    problem.visualizer =
        manifest.visualizer.as_ref().map(|path| loader.source(path)).transpose()?;
    if let Some(path) = &manifest.reference {
        problem.reference = Some(loader.source(path)?);
    }
    problem.rules.limits = loader.limits(&manifest.limits, problem.rules.limits)?;
    problem.time_rule.take_if(|_| manifest.limits.time.is_some());
    let changes_judging = manifest.checker.is_some()
        || manifest.interactor.is_some()
        || manifest.passes.is_some()
        || manifest.input_file.is_some()
        || manifest.output_file.is_some()
        || manifest.manager.is_some()
        || manifest.grader.is_some()
        || manifest.output_only.is_some()
        || manifest.score_precision.is_some()
        || !manifest.groups.is_empty();
    if is_addition && changes_judging {
        let message = "beside another tool's package, keys such as `checker`, `interactor`, `grader` and `groups` are not supported";
        return Err(loader.file.error(0..0, message).hint("that package says how it is judged"));
    }
    if let Some(validators) = &manifest.validator {
        let load = |path: &String| Validator::load(loader.find_source(Path::new(path))?);
        let found = validators.get_ref().0.iter().map(load);
        problem.validators.splice(..0, loader.at(validators, found.collect::<Result<Vec<_>>>())?);
        loader.spec = problem.spec().cloned();
    }
    if let Some(checker) = &manifest.checker {
        problem.rules.checker = loader
            .at(checker, Checker::parse(checker.get_ref(), |path| loader.find_source(path)))?;
    }
    loader.set_flags(&manifest.languages, &mut problem);
    loader.interaction(&manifest, &mut problem)?;
    if !manifest.groups.is_empty() {
        problem.rules.groups = loader.groups(&manifest)?;
        (problem.rules.objective, loader.is_scored) = (Objective::Maximise, true);
        problem.new_test_group = problem.rules.groups.last().map(|group| group.name.clone());
    }
    problem.checks.extend(loader.checks(&manifest.checks, &problem)?);
    let mut planned = loader.plan(&manifest.tests, &mut problem.warnings)?;
    planned.iter_mut().for_each(|test| test.settings = problem.settings.clone());
    problem.tests.extend(planned);
    loader.share_tests(&manifest, &mut problem)?;
    if !is_addition {
        olympiad::score_each_output(&mut problem);
    }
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
    if problem.rules.limits.time.as_secs() >= 100 {
        problem.warnings.push(format!(
            "the time limit is {} seconds, not milliseconds",
            problem.rules.limits.time.as_secs()
        ));
    }
    problem.warnings.extend(solutions::unlisted(root, &problem));
    Ok(problem)
}
