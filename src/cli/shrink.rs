//! `shrink`.

use std::path::PathBuf;
use std::time::Duration;

use super::options::{Context, Overrides, duration};
use super::status::Status;
use super::stress::AfterFailure;
use crate::jobs::stress::Inputs;
use crate::util::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The program that fails
    source: PathBuf,
    /// The input on which it fails, or `-` for standard input
    file: PathBuf,
    /// The same as --shrink-seconds
    #[arg(long, value_name = "S", value_parser = duration, conflicts_with = "shrink_seconds")]
    seconds: Option<Duration>,
    #[command(flatten)]
    shared: AfterFailure,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    let shrink_for = Some(args.seconds.unwrap_or(args.shared.shrink_seconds));
    let inputs = Inputs::read(Some(&args.file))?;
    args.shared.run(context, args.source, inputs, shrink_for, args.overrides)
}
