//! Tests that an old version of drawing from a spec makes smaller than their recipes ask.

use crate::generators::test_seed;
use crate::input::spec::Version;
use crate::judge::{Caching, Generators, Helpers, NEWER_DRAWS};
use crate::problem::{PlannedTest, TestSet};
use crate::util::{Error, parallel, text};

pub fn warning(helpers: &Helpers<'_>, set: &TestSet) -> Option<Error> {
    let Helpers { problem, host, generators, .. } = helpers;
    if problem.spec_version == Version::default() {
        return None;
    }
    let newest = Generators { spec_version: Version::default(), ..generators.clone() };
    let differs = |plan: &PlannedTest| {
        let draw = plan.draw().filter(|draw| draw.recipe.is_from_spec())?;
        let seed = set.test(&plan.name).and_then(|test| test.seed);
        let seed = seed.unwrap_or_else(|| test_seed(problem.seed, &plan.name, 0));
        let [old, new] =
            [generators, &newest].map(|own| own.generate(&draw.recipe, seed, Caching::Once).ok());
        (old != new).then(|| plan.name.clone())
    };
    let names =
        Vec::from_iter(parallel::map(host.jobs, &problem.tests, differs).into_iter().flatten());
    let message =
        format!("these tests fall short of their recipes: {}", text::some_of(names.iter()));
    (!names.is_empty()).then(|| Error::package(message).hint(NEWER_DRAWS))
}
