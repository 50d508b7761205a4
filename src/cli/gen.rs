//! `gen`.

use serde_json::json;

use super::options::{Context, Overrides, fresh_seed};
use super::status::Status;
use crate::jobs::generate::generate;
use crate::report::{json, terminal};
use crate::util::Result;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in family, `spec`, `auto` or a source file, with its arguments
    #[arg(value_name = "RECIPE", required_unless_present_any = ["list", "recipe"], conflicts_with = "recipe", allow_negative_numbers = true)]
    words: Vec<String>,
    /// The seed [default: a fresh one, shown on standard error]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// List the built-in families and their parameters
    #[arg(long, conflicts_with_all = ["words", "seed"])]
    list: bool,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(context @ Context { console, .. }: &Context, args: Args) -> Result<Status> {
    if args.list {
        return console.result(terminal::families, json::families);
    }
    let (mut options, mut words) = (args.overrides.for_new_inputs(None), args.words);
    words.extend(options.recipe.take());
    let seed = args.seed.unwrap_or_else(fresh_seed);
    let (recipe, input) = generate(&context.host(), &options, &words, seed)?;
    if args.seed.is_none() {
        console.note(&format!("seed {seed}\n"));
    }
    console.show_bytes(&input)?;
    console.result(String::new, || json!({ "recipe": recipe.for_command_line(), "seed": seed.to_string(), "input": json::text(&input) }))
}
