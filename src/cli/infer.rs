//! `infer`.

use std::path::PathBuf;

use serde_json::json;

use super::options::{Context, Overrides};
use super::status::Status;
use crate::jobs::infer::{InferredSpec, infer};
use crate::util::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The package, or a folder of tests [default: the enclosing one]
    #[arg(value_name = "PKG", conflicts_with = "package")]
    path: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(context @ Context { console, .. }: &Context, args: Args) -> Result<Status> {
    let InferredSpec { text, guesses } =
        infer(&context.host(), &args.overrides.for_new_inputs(args.path))?;
    console.show_bytes(text.as_bytes())?;
    console.result(String::new, || json!({ "spec": text, "guessed": guesses }))
}
