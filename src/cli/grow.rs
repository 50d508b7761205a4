//! `grow`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, value_parser};
use serde_json::json;

use super::console::Console;
use super::contest::conclude;
use super::options::{Context, Overrides, duration};
use super::status::Status;
use crate::jobs::contest::each_problem;
use crate::jobs::grow::{GrowOptions, Growth, grow};
use crate::report::{growth, style};
use crate::util::Result;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("destination").args(["apply", "out"]).required(true).multiple(true)))]
pub struct Args {
    /// The package or contest [default: the enclosing one]
    #[arg(value_name = "PKG", conflicts_with = "package")]
    path: Option<PathBuf>,
    /// Add the tests to the package
    #[arg(long)]
    apply: bool,
    /// Write the tests into this new folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Stop after about this long on a problem, compiling aside; the next run goes on from there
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
    let Some(contest) = options.package.contest(console)? else {
        let result = grow(&context.host(), &options)?;
        let status = show(console, &result)?;
        return console.document(|| growth::growth_json(&result)).and(Ok(status));
    };
    let results = each_problem(&context.host(), &contest, |settings, entry| {
        console.show(|| format!("{}\n", style::paint(style::STRONG, entry.label())))?;
        let out = options.out.as_ref().map(|out| out.join(&entry.id));
        let own = GrowOptions { package: options.package.of(entry), out, ..options.clone() };
        let result = grow(settings, &own)?;
        Ok((show(console, &result)?, growth::growth_json(&result)))
    });
    let (status, listed) = conclude(console, &contest, &results, Clone::clone);
    console.document(|| json!({ "problems": listed })).and(Ok(status))
}

fn show(console: &Console, result: &Growth) -> Result<Status> {
    let status = if result.disputes.is_empty() { Status::Fine } else { Status::Finding };
    let status = console.unless_failed(status, result.save_error.as_ref());
    console.show(|| growth::growth(result)).and(Ok(status))
}
