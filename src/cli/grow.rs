//! `grow`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, value_parser};

use super::options::{Context, Overrides, duration};
use super::status::Status;
use crate::jobs::grow::{GrowOptions, grow};
use crate::report::growth;
use crate::util::Result;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("destination").args(["apply", "out"]).required(true).multiple(true)))]
pub struct Args {
    /// The package [default: the enclosing one]
    #[arg(value_name = "PKG", conflicts_with = "package")]
    path: Option<PathBuf>,
    /// Add the tests to the package
    #[arg(long)]
    apply: bool,
    /// Write the tests into this new folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Stop after about this long, compiling aside; the next run goes on from there
    #[arg(long, value_name = "S", value_parser = duration, default_value = "60")]
    seconds: Duration,
    /// Make at most this many tests
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(1..=1000))]
    max_tests: u32,
    /// Decides which inputs are drawn
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(context @ Context { console, .. }: &Context, args: Args) -> Result<Status> {
    let options = GrowOptions {
        package: args.overrides.for_new_inputs(args.path),
        seed: args.seed,
        time: args.seconds,
        max_tests: args.max_tests as usize,
        applies: args.apply,
        out: args.out,
    };
    let result = grow(&context.host(), &options)?;
    let status = if result.disputes.is_empty() { Status::Fine } else { Status::Finding };
    let status = console.unless_failed(status, result.save_error.as_ref());
    console.show(|| growth::growth(&result))?;
    console.document(|| growth::growth_json(&result)).and(Ok(status))
}
