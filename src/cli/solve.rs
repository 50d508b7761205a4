//! `solve`.

use std::path::PathBuf;

use serde_json::json;

use super::options::{Context, Overrides};
use super::status::Status;
use crate::jobs::solve::solve;
use crate::report::json;
use crate::util::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The input [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(context @ Context { console, .. }: &Context, args: Args) -> Result<Status> {
    let answer =
        solve(&context.host(), &args.overrides.for_new_inputs(None), args.file.as_deref())?;
    console.show_bytes(&answer)?;
    console.result(String::new, || json!({ "answer": json::text(&answer) }))
}
