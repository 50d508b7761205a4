//! `completions`.

use serde_json::json;

use super::options::Context;
use super::status::Status;
use crate::report::json;
use crate::util::Result;

pub fn run(
    Context { console, .. }: &Context,
    shell: clap_complete::Shell,
    mut commands: clap::Command,
) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut commands, "rinkside", &mut script);
    console.show_bytes(&script)?;
    console.result(String::new, || json!({ "script": json::text(&script) }))
}
