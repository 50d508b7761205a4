//! Which tests the known wrong programs depend on.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::generators::iteration_seed;
use crate::jobs::verify::expectation::Checked;
use crate::judge::{Caching, Helpers};
use crate::problem::{Test, TestSet};
use crate::util::{Error, set_cover};

/// A few tests that catch every wrong program.
#[derive(Debug, Serialize, Deserialize)]
pub struct Pretests {
    pub names: Vec<String>,
    pub program_count: usize,
    /// Whether it is certain that fewer cannot.
    pub are_fewest: bool,
}

fn catchers(checked: &Checked) -> impl Iterator<Item = &str> {
    let failed = checked.judgement.failed_tests();
    failed.filter(|_| checked.as_expected == Some(true)).map(|result| result.name.as_str())
}

impl Pretests {
    pub fn of(set: &TestSet, solutions: &[Checked]) -> Option<Self> {
        let places: HashMap<&str, usize> =
            set.tests.iter().map(|test| test.plan.name.as_str()).zip(0..).collect();
        let choices = solutions.iter().map(|checked| {
            Vec::from_iter(catchers(checked).filter_map(|name| places.get(name).copied()))
        });
        let choices = Vec::from_iter(choices.filter(|tests| !tests.is_empty()));
        let (cover, is_exact) = set_cover::smallest(&choices);
        let mut wrong = solutions.iter().filter(|checked| catchers(checked).next().is_some());
        let are_fewest = cover.len() == 1
            || is_exact && wrong.all(|own| own.judgement.tests.len() == own.judgement.test_count);
        let names = cover.into_iter().map(|place| set.tests[place].plan.name.clone()).collect();
        (!choices.is_empty()).then_some(Self { names, program_count: choices.len(), are_fewest })
    }
}

/// A generator may ignore its seed, and a recipe may allow only one input.
fn depends_on_seed(helpers: &Helpers<'_>, set: &TestSet, test: &Test) -> bool {
    let Some(draw) = test.plan.draw().filter(|draw| !draw.is_edge_case && draw.seed.is_none())
    else {
        return false;
    };
    let other = |number| {
        helpers.generators.generate(&draw.recipe, iteration_seed(0, number), Caching::Once)
    };
    set.input(test)
        .is_ok_and(|own| (0..4).any(|number| other(number).is_ok_and(|other| other != *own)))
}

pub fn caught_by_luck(helpers: &Helpers<'_>, set: &TestSet, solutions: &[Checked]) -> Vec<Error> {
    let warning = |checked: &Checked| {
        let [name] = catchers(checked).collect::<Vec<_>>()[..] else { return None };
        let test = set.test(name)?;
        let source = checked.solution.source.display();
        let error = Error::package(format!("only one random test, `{name}`, catches {source}"));
        let help = "another seed could lose it; `rinkside stress SOURCE --save NAME` adds a test that aims at it";
        (checked.judgement.tests.len() == set.tests.len() && depends_on_seed(helpers, set, test))
            .then(|| error.at(checked.solution.place.as_ref()).hint(help))
    };
    solutions.iter().filter_map(warning).collect()
}
