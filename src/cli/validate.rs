//! `validate`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::options::{Context, Overrides};
use super::status::Status;
use crate::jobs::validate::{Validated, validate};
use crate::report::{json, terminal};
use crate::util::{Result, text};

#[derive(clap::Args)]
pub struct Args {
    /// The inputs [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Hold them to this group of the spec
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(context @ Context { console, .. }: &Context, args: Args) -> Result<Status> {
    let show = |Validated { name, invalid }: &Validated| {
        let valid = || format!("{} is valid\n", text::printable(name));
        console
            .show(|| invalid.as_ref().map_or_else(valid, |own| terminal::error(&own.error(name))))
    };
    let (options, group) = (args.overrides.for_new_inputs(None), args.group.as_deref());
    let all = validate(&context.host(), &options, &args.files, group, &show)?;
    let each = all.iter().map(|own| json::validity(&own.name, own.invalid.as_ref()));
    console.document(|| json!({ "inputs": each.collect::<Value>() }))?;
    Ok(if all.iter().all(|own| own.invalid.is_none()) { Status::Fine } else { Status::Broken })
}
