//! `export`.

use std::path::PathBuf;

use clap::ValueEnum;
use serde_json::json;

use super::contest::{conclude, count_done};
use super::options::{Context, ExtraTests, Overrides};
use super::status::Status;
use crate::formats::{Destination, Target};
use crate::jobs::export::{ExportOptions, Exported, export, export_contest};
use crate::jobs::options::PackageOptions;
use crate::judge::Locking;
use crate::report::{html, json, style};
use crate::util::{Progress, Result, text};

#[derive(clap::Args)]
pub struct Args {
    /// The package or contest [default: the enclosing one]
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
    /// The language of the statement that teams see, such as `de`
    #[arg(long, value_name = "CODE")]
    lang: Option<String>,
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
    /// A zip file for a problem, and a folder for a contest
    Domjudge,
    /// A folder for the `italy_yaml` loader
    Cms,
}

pub fn run(context @ Context { console, .. }: &Context, args: Args) -> Result<Status> {
    let package = PackageOptions {
        added_tests: Some(args.extra.count),
        locking: args.locked.then_some(Locking::Frozen),
        ..args.overrides.options(args.path)
    };
    let target = match args.to {
        System::Kattis => Target::Kattis,
        System::Domjudge => Target::Domjudge,
        System::Cms => Target::Cms,
    };
    let (destination, out) =
        (Destination::new(target, &args.out, args.force), style::path(&args.out));
    let contest = package.contest(console)?;
    let options = ExportOptions { package, language: args.lang, to_html: html::statement };
    let Some(contest) = contest else {
        let Exported { test_count, warnings, .. } =
            export(&context.host(), &options, &destination)?;
        console.warn_all(&warnings);
        return console.result(
            || format!("exported {} to {out}\n", text::plural(test_count, "test")),
            || json!({ "out": json::path(&args.out), "test_count": test_count, "warnings": warnings }),
        );
    };
    let all = export_contest(&context.host(), &options, &contest, &destination)?;
    for (entry, exported) in contest.problems.iter().zip(&all) {
        let warnings = exported.iter().flat_map(|own| &own.warnings);
        warnings.for_each(|warning| console.warn(&format!("{}: {warning}", entry.label())));
    }
    let (status, listed) = conclude(console, &contest, &all, |own| {
        (Status::Fine, json!({ "test_count": own.test_count, "warnings": own.warnings }))
    });
    let is_written = all.iter().any(Result::is_ok);
    if is_written {
        console.show(|| format!("exported {} to {out}\n", count_done(&all)))?;
    }
    let out = is_written.then(|| json::path(&args.out));
    console.document(|| json!({ "out": out, "problems": listed })).and(Ok(status))
}
