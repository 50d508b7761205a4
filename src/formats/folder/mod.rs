//! A plain folder of tests, however they are named.

mod names;
mod pairing;
mod reader;
mod writer;

use std::path::Path;

use super::addition::{Addition, NewTest};
use crate::problem::Problem;
pub use pairing::is_input;
pub use reader::{answer_beside, description_beside, holds_tests, load_tests, tests_in};
pub use writer::write_out;

pub const NAMING: &str = "name an input and its answer alike, but for words such as `in` and `out`: \
    1.in and 1.ans, or in/1.txt and out/1.txt";

/// New answers end in `.out` only if all the old ones do.
pub fn addition<'a>(problem: &Problem, root: &Path, tests: &[NewTest<'a>]) -> Addition<'a> {
    let is_out = problem.tests.iter().all(|test| root.join(format!("{}.out", test.name)).exists());
    let mut addition = Addition::default();
    for test in tests {
        addition.add_described_pair(root, &test.name, if is_out { "out" } else { "ans" }, test);
    }
    addition
}
