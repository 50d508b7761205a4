//! One input from a recipe and a seed.

use std::path::Path;

use super::options::{PackageOptions, find_source};
use crate::formats::load_package;
use crate::host::{Host, HostSettings};
use crate::judge::{Caching, Helpers, draw_in_version};
use crate::problem::{Generator, Recipe};
use crate::util::Result;

/// `words` is a recipe, whole or split.
pub fn generate(
    settings: &HostSettings<'_>,
    options: &PackageOptions,
    words: &[String],
    seed: u64,
) -> Result<(Recipe, Vec<u8>)> {
    let root = options.path();
    let find = |path: &Path| find_source(path, root.as_deref());
    let parse = |spec| match words {
        [whole] => Recipe::parse(whole, spec, find),
        words => Recipe::from_words(words.to_vec(), spec, find),
    };
    // A family needs no package, and neither it nor a spec needs the sandbox.
    let is_family =
        parse(None).is_ok_and(|recipe| matches!(recipe.generator, Generator::Family(..)));
    let package = root.as_deref().filter(|_| !is_family).map(load_package).transpose()?;
    let problem = options.apply(package.unwrap_or_default())?;
    settings.progress.warn_all(&problem.warnings);
    let (recipe, validates) = (parse(problem.spec())?, !options.validators.is_empty());
    let input = match &recipe.generator {
        Generator::Family(family, values) if !validates => family.generate(values, seed)?,
        Generator::Spec(spec, own) if problem.validators.len() <= 1 => {
            draw_in_version(spec, own, problem.spec_version, seed)?
        }
        _ => {
            let host = Host::start(settings)?;
            let Helpers { generators, validators, .. } = Helpers::new(&problem, &host)?;
            let input = generators.generate(&recipe, seed, Caching::None)?;
            if validates && !recipe.is_auto() {
                validators
                    .validate(&input, Caching::None)?
                    .map_err(|invalid| invalid.error("the input"))?;
            }
            input
        }
    };
    Ok((recipe, input))
}
