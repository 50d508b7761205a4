//! A plain folder of tests: `NAME.in` beside `NAME.ans` or `NAME.out`.

mod reader;
mod writer;

use std::path::Path;

use super::addition::{Addition, NewTest};
use crate::problem::Problem;
pub use reader::{answer_beside, description_beside, is_input, load_tests, tests_in};
pub use writer::write_out;

/// New answers end in `.out` only if all the old ones do.
pub fn addition<'a>(problem: &Problem, root: &Path, tests: &[NewTest<'a>]) -> Addition<'a> {
    let is_out = problem.tests.iter().all(|test| root.join(format!("{}.out", test.name)).exists());
    let mut addition = Addition::default();
    for test in tests {
        addition.add_described_pair(root, &test.name, if is_out { "out" } else { "ans" }, test);
    }
    addition
}
