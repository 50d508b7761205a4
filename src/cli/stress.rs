//! `stress`.

use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;

use super::options::{Context, DebugBuild, Overrides, duration, fresh_seed};
use super::status::Status;
use crate::jobs::options::PackageOptions;
use crate::jobs::stress::{Inputs, StressOptions, stress};
use crate::report::{json, terminal};
use crate::util::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The program under suspicion
    source: PathBuf,
    /// Decides every input of the search [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many inputs [default, with no --seconds: 5000, or 30 seconds]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    iterations: Option<u32>,
    /// Stop after this long
    #[arg(long, value_name = "S", value_parser = duration)]
    seconds: Option<Duration>,
    /// Report the failing input as it was found
    #[arg(long)]
    no_shrink: bool,
    #[command(flatten)]
    shared: AfterFailure,
    #[command(flatten)]
    overrides: Overrides,
}

#[derive(clap::Args)]
pub struct AfterFailure {
    #[command(flatten)]
    build: DebugBuild,
    /// Shrink for at most this long
    #[arg(long, value_name = "S", value_parser = duration, default_value = "30")]
    pub shrink_seconds: Duration,
    /// Write the failing input, shrunk if it was, to this new file
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Add the failing input to the package as a test of this name
    #[arg(long, value_name = "NAME")]
    pub save: Option<String>,
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    let (count, time) = match (args.iterations, args.seconds) {
        (None, None) => (Some(5000), Some(Duration::from_secs(30))),
        (count, time) => (count.map(|count| count as usize), time),
    };
    let inputs = Inputs::Random { seed: args.seed.unwrap_or_else(fresh_seed), count, time };
    let shrink_for = (!args.no_shrink).then_some(args.shared.shrink_seconds);
    args.shared.run(context, args.source, inputs, shrink_for, args.overrides)
}

impl AfterFailure {
    /// For `replay` and `shrink` too.
    pub fn run(
        self,
        context: &Context,
        source: PathBuf,
        inputs: Inputs,
        shrink_for: Option<Duration>,
        overrides: Overrides,
    ) -> Result<Status> {
        let package =
            PackageOptions { sanitizes: self.build.sanitize, ..overrides.for_new_inputs(None) }
                .for_source(&source);
        let options =
            StressOptions { package, source, inputs, shrink_for, out: self.out, save: self.save };
        let result = stress(&context.host(), &options)?;
        let status =
            result.found.as_ref().map_or(Status::Fine, |found| found.case.failure.verdict.into());
        let status = context.console.unless_failed(status, result.save_error.as_ref());
        context
            .console
            .result(|| terminal::search(&result), || json::search(&result))
            .and(Ok(status))
    }
}
