//! From a plan to tests, and from a program to a verdict.

mod auto;
mod checker;
mod evaluator;
mod evidence;
mod generators;
mod grader;
mod groups;
mod helpers;
mod interactor;
mod manager;
mod outcome;
mod outputs;
mod programs;
mod reference;
mod reproduce;
mod result;
mod runs;
mod submission;
mod testset;
mod time_limit;
mod validators;

pub use checker::CheckerResult;
pub use evaluator::Evaluator;
pub use evidence::{Evidence, Window};
pub use groups::Depth;
pub use helpers::Helpers;
pub use outcome::Outcome;
pub use programs::{Caching, Programs, Sources, not_deterministic};
pub use reproduce::{Reproducer, option};
pub use result::{Failure, GroupResult, Judgement, TestResult};
pub use runs::MeasuredRuns;
pub use submission::Judge;
pub use testset::{Locking, build_tests};
pub use time_limit::infer_time_limit;
pub use validators::{Invalid, Validators, Validity};
