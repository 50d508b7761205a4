//! Rinkside: a competitive-programming judge and test-data kit.
//!
//! Its interface is the `rinkside` command and that command's JSON. `docs/architecture.md` maps the modules.

#[path = "../checkers/mod.rs"]
mod checkers;
#[path = "../generators/mod.rs"]
mod generators;

mod bulk;
mod checktestdata;
mod cli;
mod cover;
mod digest;
mod doctor;
mod dossier;
mod error;
mod export;
mod files;
mod harden;
mod judge;
mod jury;
mod layout;
mod limits;
mod markup;
mod mutation;
mod package;
mod parallel;
mod picture;
mod progress;
mod queue;
mod report;
mod reproduce;
mod sandbox;
mod shell;
mod shrink;
mod spec;
mod store;
mod stress;
mod testset;
mod text;
mod toml_file;
mod toolchain;
mod verdict;
mod verify;
mod watch;
mod workshop;

use std::process::ExitCode;

/// Runs the `rinkside` command on this process's arguments. Call it first thing in `main`: the
/// sandbox starts its workers by running the same executable again.
pub fn main() -> ExitCode {
    if sandbox::serve_if_worker() { ExitCode::SUCCESS } else { cli::main() }
}

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
