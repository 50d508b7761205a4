//! Which tests the known wrong programs depend on.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::jobs::verify::expectation::Checked;
use crate::problem::{Input, TestSet};
use crate::util::{Error, set_cover};

/// The fewest tests that catch every wrong program, among the runs that were made.
#[derive(Debug, Serialize, Deserialize)]
pub struct Pretests {
    pub names: Vec<String>,
    pub program_count: usize,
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
        let names = set_cover::smallest(&choices)
            .into_iter()
            .map(|place| set.tests[place].plan.name.clone());
        (!choices.is_empty()).then(|| Self { names: names.collect(), program_count: choices.len() })
    }
}

pub fn caught_by_luck(set: &TestSet, solutions: &[Checked]) -> Vec<Error> {
    let warning = |checked: &Checked| {
        let [name] = catchers(checked).collect::<Vec<_>>()[..] else { return None };
        let plan = &set.test(name)?.plan;
        let is_random = matches!(&plan.input, Input::Generated(draw) if !draw.is_edge_case && draw.seed.is_none());
        let source = checked.solution.source.display();
        let error = Error::package(format!("only one random test, `{name}`, catches {source}"));
        let help = "another seed could lose it; `rinkside stress SOURCE --save NAME` adds a test that aims at it";
        (is_random && checked.judgement.tests.len() == set.tests.len())
            .then(|| error.at(checked.solution.place.as_ref()).hint(help))
    };
    solutions.iter().filter_map(warning).collect()
}
