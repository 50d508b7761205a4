//! `listen`.

use std::path::PathBuf;

use serde_json::json;

use super::options::Context;
use super::status::Status;
use crate::formats::companion::Received;
use crate::jobs::listen::listen;
use crate::report::{json, terminal};
use crate::util::{Progress, Result, plural, shell, text};

#[derive(clap::Args)]
pub struct Args {
    /// Where to make a folder for each problem [default: here]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The port on 127.0.0.1 [default: the first free one of those that the extension sends to]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub fn run(Context { console, .. }: &Context, args: Args) -> Result<Status> {
    let listener = listen(&args.folder.unwrap_or_default(), args.port)?;
    let port = listener.port;
    console.note(&format!(
        "listening on 127.0.0.1:{port}; click the extension's button on a problem or a contest; Ctrl-C ends\n"
    ));
    for result in listener.results {
        let received = match result {
            Ok(received) => received,
            Err(error) => {
                console.note(&terminal::error(&error));
                continue;
            }
        };
        let Received { name, folder, sample_count, limits, is_new, warnings } = &received;
        let (path, title) = (shell::join([folder]), text::snippet(name.as_bytes(), 80));
        warnings.iter().for_each(|warning| console.warn(&format!("{path}: {warning}")));
        let (samples, seconds) = (plural(*sample_count, "sample"), limits.time.as_secs_f64());
        let (mib, state) = (limits.memory_mib, if *is_new { "" } else { ", already here" });
        console.result(
            || format!("{path}  {title}: {samples}, {seconds} s, {mib} MiB{state}\n"),
            || json!({ "path": json::path(folder), "name": name, "samples": sample_count, "new": is_new, "warnings": warnings }),
        )?;
    }
    Ok(Status::Fine)
}
