//! `compare`.

use std::path::PathBuf;

use serde_json::json;

use super::options::{Context, Overrides};
use super::status::Status;
use crate::jobs::compare::compare;
use crate::report::terminal;
use crate::util::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The right answer
    answer: PathBuf,
    /// What a program printed, or `-` for standard input
    output: PathBuf,
    /// The input, for a checker program
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(context @ Context { console, .. }: &Context, args: Args) -> Result<Status> {
    let (options, input) = (args.overrides.options(None), args.input.as_deref());
    let (verdict, message) = compare(&context.host(), &options, &args.answer, &args.output, input)?;
    console.show(|| terminal::comparison(verdict, message.as_deref()))?;
    console.document(|| json!({ "verdict": verdict, "message": message }))?;
    Ok(verdict.into())
}
