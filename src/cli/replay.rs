//! `replay`.

use std::path::PathBuf;

use super::options::{Context, Overrides};
use super::status::Status;
use super::stress::AfterFailure;
use crate::jobs::stress::Inputs;
use crate::util::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The program to judge
    source: PathBuf,
    /// The seed of the input, as a failure shows it
    #[arg(long, value_name = "N", required_unless_present = "input")]
    seed: Option<u64>,
    /// Use this file, or `-` for standard input, instead of a seed
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "hash"])]
    input: Option<PathBuf>,
    /// Shrink the input if it fails
    #[arg(long)]
    shrink: bool,
    /// Stop if the SHA-256 of the input does not start with this
    #[arg(long, value_name = "HEX")]
    hash: Option<String>,
    #[command(flatten)]
    shared: AfterFailure,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    let inputs = match args.seed {
        Some(seed) => Inputs::Seed { seed, hash: args.hash },
        None => Inputs::read(args.input.as_deref())?,
    };
    let shrink_for = args.shrink.then_some(args.shared.shrink_seconds);
    args.shared.run(context, args.source, inputs, shrink_for, args.overrides)
}
