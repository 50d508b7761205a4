//! Rinkside: a competitive-programming judge and test-data kit.
//!
//! Its interface is the `rinkside` command and that command's JSON. `docs/architecture.md` maps the modules.

#[path = "../checkers/mod.rs"]
mod checkers;
#[path = "../generators/mod.rs"]
mod generators;

mod cli;
mod formats;
mod host;
mod input;
mod jobs;
mod judge;
mod problem;
mod report;
mod search;
mod util;

#[cfg(test)]
#[path = "../tests/unit/mod.rs"]
mod unit;

use std::process::ExitCode;

/// Runs the `rinkside` command on this process's arguments. Call it first thing in `main`: the
/// sandbox starts its workers by running the same executable again.
pub fn main() -> ExitCode {
    if host::serve_if_worker() { ExitCode::SUCCESS } else { cli::main() }
}

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
