//! `report`.

use std::path::PathBuf;

use serde_json::json;

use super::options::{Context, Overrides};
use super::status::Status;
use crate::jobs::overview::{overview, statement_alone};
use crate::report::{html, json, terminal};
use crate::util::{Result, files, text};

#[derive(clap::Args)]
pub struct Args {
    /// The package [default: the enclosing one]
    #[arg(value_name = "PKG", conflicts_with = "package")]
    path: Option<PathBuf>,
    /// The page to write; only an earlier one is replaced
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write only the statement and its samples, for contestants
    #[arg(long)]
    statement: bool,
    /// Run every solution, even if nothing that it depends on has changed
    #[arg(long, conflicts_with = "statement")]
    rerun: bool,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(context @ Context { console, .. }: &Context, args: Args) -> Result<Status> {
    files::check_replaceable(&args.out, html::START)?;
    let (options, mut status, mut is_ready) =
        (args.overrides.options(args.path), Status::Fine, None);
    let page = if args.statement {
        let (statement, warnings) = statement_alone(&context.host(), &options)?;
        warnings.iter().for_each(|warning| console.note(&terminal::warning(warning)));
        html::statement(&statement)
    } else {
        let overview = overview(&context.host(), &options, args.rerun)?;
        console.show(String::new)?;
        console.note(&terminal::findings(&overview.verification.findings));
        is_ready = Some(overview.is_ready());
        if !overview.is_ready() {
            status = Status::from(&overview.verification).max(Status::Finding);
        }
        html::report(&overview)
    };
    files::replace(&args.out, page.as_bytes())?;
    let state = is_ready
        .map(|is_ready| format!(": the package is {}ready", if is_ready { "" } else { "not " }));
    let out = text::printable(args.out.as_os_str().as_encoded_bytes());
    console.show(|| format!("wrote {out}{}\n", state.unwrap_or_default()))?;
    console.document(|| json!({ "out": json::path(&args.out), "ready": is_ready }))?;
    Ok(status)
}
