//! `harden`.

use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;

use super::options::{Context, Overrides, duration};
use super::status::Status;
use crate::jobs::harden::{HardenOptions, harden};
use crate::report::hardening;
use crate::util::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The package [default: the enclosing one]
    #[arg(value_name = "PKG", conflicts_with = "package")]
    path: Option<PathBuf>,
    /// Add the tests that stop every hole to the package
    #[arg(long)]
    apply: bool,
    /// Write those tests and the mutants that they stop into this new folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Stop after this long; the next run goes on from there
    #[arg(long, value_name = "S", value_parser = duration, default_value = "300")]
    seconds: Duration,
    /// Decides the order of the mutants and every new input
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Try each program that passes the tests on up to this many new inputs
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    inputs: u32,
    /// Shrink each input for at most this long
    #[arg(long, value_name = "S", value_parser = duration, default_value = "5")]
    shrink_seconds: Duration,
    /// Mutate this solution instead of all the accepted ones; can be repeated
    #[arg(long, value_name = "SOURCE", conflicts_with = "no_mutants")]
    mutate: Vec<PathBuf>,
    /// Try only real programs
    #[arg(long)]
    no_mutants: bool,
    /// Also try to break this submission, or all those in this folder; can be repeated
    #[arg(long, value_name = "PATH")]
    suspects: Vec<PathBuf>,
    /// Also search for an input on which this solution is too slow; can be repeated
    #[arg(long, value_name = "SOURCE")]
    slow: Vec<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(context @ Context { console, .. }: &Context, args: Args) -> Result<Status> {
    let options = HardenOptions {
        package: args.overrides.options(args.path),
        seed: args.seed,
        time: args.seconds,
        inputs: args.inputs as usize,
        shrink_for: args.shrink_seconds,
        mutates: !args.no_mutants,
        only: args.mutate,
        submissions: args.suspects,
        slow: args.slow,
        applies: args.apply,
        out: args.out,
    };
    let result = harden(&context.host(), &options)?;
    let is_fine = result.holes.is_empty() && result.disputes.is_empty();
    let status = console.unless_failed(
        if is_fine { Status::Fine } else { Status::Finding },
        result.save_error.as_ref(),
    );
    console.show(|| hardening::hardening(&result, context.global.verbose))?;
    console.document(|| hardening::hardening_json(&result)).and(Ok(status))
}
