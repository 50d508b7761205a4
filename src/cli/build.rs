//! `build`.

use std::path::PathBuf;

use super::options::{Context, ExtraTests, LockFlags, Overrides};
use super::status::Status;
use crate::jobs::build::{Built, build};
use crate::jobs::options::PackageOptions;
use crate::report::{json, terminal};
use crate::util::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The package [default: the enclosing one]
    #[arg(value_name = "PKG", conflicts_with = "package")]
    path: Option<PathBuf>,
    /// Write NAME.in and NAME.ans into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace files in the way that no build wrote
    #[arg(long, requires = "out")]
    force: bool,
    #[command(flatten)]
    lock: LockFlags,
    #[command(flatten)]
    extra: ExtraTests,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(context @ Context { console, .. }: &Context, args: Args) -> Result<Status> {
    let options = PackageOptions {
        added_tests: Some(args.extra.count),
        locking: args.lock.locking(),
        ..args.overrides.options(args.path)
    };
    let out = args.out.as_deref();
    let Built { set, needs_more_than_tests } = build(&context.host(), &options, out, args.force)?;
    if out.is_some() && needs_more_than_tests {
        console.note("note: the folder holds only tests; judging on it would leave out the package's checker or interactor\n");
    }
    console
        .result(|| terminal::built(set.tests.len(), set.wrote_lock, out), || json::built(&set, out))
}
