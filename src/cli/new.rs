//! `new`.

use std::path::PathBuf;

use serde_json::json;

use super::options::Context;
use super::status::Status;
use crate::formats::is_contest;
use crate::formats::native::templates;
use crate::jobs::new::new_package;
use crate::report::json;
use crate::util::{Result, shell};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to create
    name: PathBuf,
    /// What to start from: basic, checker, interactive, scored, grader, output-only, communication, rink or contest
    #[arg(long, value_name = "TEMPLATE", default_value = templates::DEFAULT)]
    from: String,
}

pub fn run(context @ Context { console, .. }: &Context, args: Args) -> Result<Status> {
    let contest = new_package(&context.host(), &args.name, &args.from)?;
    let folder = shell::join([&args.name]);
    let listed = contest.map(|file| format!(", and listed it in {}", shell::join([file])));
    let (listed, file) =
        (listed.unwrap_or_default(), if is_contest(&args.name) { "contest" } else { "problem" });
    console.result(
        || format!("created {folder}{listed}; start with its {file}.toml, and check it with:\n  rinkside verify {folder}\n"),
        || json!({ "path": json::path(&args.name), "template": args.from }),
    )
}
