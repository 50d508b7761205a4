//! The model of a problem. It knows nothing of any format, and runs nothing.

mod contest;
mod helpers;
mod keep;
mod kind;
mod model;
mod planned;
mod recipe;
mod resources;
mod rules;
mod scoring;
mod solution;
mod storage;
mod test_set;

pub use contest::{Contest, ContestProblem, Printing, Schedule};
pub use helpers::{Checker, Helper, Validator};
pub use keep::Keep;
pub use kind::{Answers, Interactor, Kind, Manager, NamedFiles};
pub use model::{Policy, Problem, ShownSample, StatedHashes};
pub use planned::{
    Cleaning, Command, Data, Draw, GROWN_TEST_PREFIX, HelperCheck, Input, NEW_TEST_PREFIX,
    PlannedTest, RunSettings, TestSettings, ValidatorRun, read_parts,
};
pub use recipe::{Generator, Recipe, SPEC};
pub use resources::{ProblemLimits, TimeRule};
pub use rules::{Flags, JudgingRules, Objective};
pub use scoring::{Grading, Group, Scoring, rounded};
pub use solution::{Behaviour, Claim, GroupClaim, GroupOutcome, Pitfall, Rule, Scope, Solution};
pub use storage::{Storage, Stored};
pub use test_set::{Hashes, Test, TestCase, TestSet};
