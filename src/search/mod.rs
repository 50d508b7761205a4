//! Looking for an input on which a program fails.
//!
//! A `Source` gives inputs, an `Oracle` says whether one is valid and what its answer is, and a `Case`
//! is a failure. `run.rs` has the one loop over them.

mod case;
pub mod corpus;
mod input_sources;
mod mutants;
pub mod mutation;
mod oracle;
mod planned_input;
mod pool;
mod pool_inputs;
mod prefilter;
mod random_inputs;
mod run;
mod shrinking;
mod slow_inputs;
mod slow_plans;
mod small_inputs;
mod time_budget;

pub use case::{Case, REPEATS, Tester, run_unjudged};
pub use mutants::{Mutants, Switched};
pub use oracle::{Candidate, Oracle};
pub use planned_input::{PlannedInput, specs_to_plan_for};
pub use pool::Pool;
pub use pool_inputs::PoolInputs;
pub use random_inputs::{LOWEST_CEILING, RandomInputs, recipe_for};
pub use run::Search;
pub use shrinking::{Ending, Shrinking, can_shrink, shrink_case};
pub use slow_inputs::SlowInputs;
pub use slow_plans::slowest_plans;
pub use time_budget::TimeBudget;
