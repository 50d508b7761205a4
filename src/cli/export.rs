//! `export`.

use std::path::PathBuf;

use clap::ValueEnum;
use serde_json::json;

use super::options::{Context, ExtraTests, Overrides};
use super::status::Status;
use crate::formats::{Destination, Target};
use crate::jobs::export::{Exported, export};
use crate::jobs::options::PackageOptions;
use crate::judge::Locking;
use crate::report::json;
use crate::util::{Progress, Result, text};

#[derive(clap::Args)]
pub struct Args {
    /// The package [default: the enclosing one]
    #[arg(value_name = "PKG", conflicts_with = "package")]
    path: Option<PathBuf>,
    /// The contest system
    #[arg(long, value_name = "SYSTEM")]
    to: System,
    /// The folder or the zip file to create
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Replace an earlier export
    #[arg(long)]
    force: bool,
    /// Fail if tests.lock is missing or out of date
    #[arg(long)]
    locked: bool,
    #[command(flatten)]
    extra: ExtraTests,
    #[command(flatten)]
    overrides: Overrides,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum System {
    /// A folder in the legacy format, or a zip file if PATH ends in .zip or .kpp
    Kattis,
    /// A zip file
    Domjudge,
}

pub fn run(context @ Context { console, .. }: &Context, args: Args) -> Result<Status> {
    let options = PackageOptions {
        added_tests: Some(args.extra.count),
        locking: args.locked.then_some(Locking::Frozen),
        ..args.overrides.options(args.path)
    };
    let target = if args.to == System::Kattis { Target::Kattis } else { Target::Domjudge };
    let destination = Destination { target, path: &args.out, force: args.force };
    let Exported { test_count, warnings } = export(&context.host(), &options, &destination)?;
    console.warn_all(&warnings);
    let out = text::printable(args.out.as_os_str().as_encoded_bytes());
    console.result(
        || format!("exported {} to {out}\n", text::plural(test_count, "test")),
        || json!({ "out": json::path(&args.out), "test_count": test_count, "warnings": warnings }),
    )
}
