//! `verify`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::options::{Context, ExtraTests, LockFlags, Overrides};
use super::status::Status;
use super::watch;
use crate::jobs::options::PackageOptions;
use crate::jobs::verify::{Verification, VerifyOptions, verify};
use crate::report::{json, junit, verification};
use crate::util::{Result, files};

#[derive(clap::Args)]
pub struct Args {
    /// Packages, or folders of packages [default: the enclosing package]
    #[arg(value_name = "PKG")]
    packages: Vec<PathBuf>,
    /// Run every solution, even if nothing that it depends on has changed
    #[arg(long)]
    rerun: bool,
    /// Give a too-slow solution the whole time limit on every test, even after its first timeout
    #[arg(long)]
    all_tests: bool,
    /// Also write the results to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Run again whenever a file is saved, failing tests first
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    lock: LockFlags,
    #[command(flatten)]
    extra: ExtraTests,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(context @ Context { console, .. }: &Context, args: Args) -> Result<Status> {
    args.junit.iter().try_for_each(|path| files::check_replaceable(path, junit::START))?;
    let package = PackageOptions {
        added_tests: Some(args.extra.count),
        locking: args.lock.locking(),
        ..args.overrides.options(None)
    };
    let (options, settings) = (
        VerifyOptions {
            package,
            paths: args.packages,
            reruns: args.rerun,
            runs_every_test: args.all_tests,
        },
        context.host(),
    );
    let show = |own: &Verification| {
        console.show(|| verification::verification(own, context.global.verbose))
    };
    watch::run(context, args.watch, &options.package, &options.paths, &[], |failures| {
        let all = verify(&settings, &options, failures, &show)?;
        console.document(
            || json!({ "packages": all.iter().map(json::verification).collect::<Value>() }),
        )?;
        if let Some(path) = &args.junit {
            files::replace(
                path,
                junit::document(&Vec::from_iter(all.iter().map(junit::suite))).as_bytes(),
            )?;
        }
        Ok(Status::worst(all.iter().map(Status::from)))
    })
}
