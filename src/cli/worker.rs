//! `worker`.

use serde_json::json;

use super::options::Context;
use super::status::Status;
use crate::jobs::queue::{Ready, WorkerOptions, run_worker};
use crate::judge::Judgement;
use crate::report::bulk;
use crate::util::{Result, text};

#[derive(clap::Args)]
pub struct Args {
    /// redis://HOST, or rediss://HOST for TLS; RINKSIDE_QUEUE_PASSWORD can hold the password
    #[arg(long, value_name = "URL")]
    queue: String,
    /// What results call this worker [default: the host's name]
    #[arg(long)]
    name: Option<String>,
    /// Take only these languages [default: all that work here]
    #[arg(long, value_name = "ID,ID", value_delimiter = ',')]
    only: Vec<String>,
}

pub fn run(context @ Context { console, .. }: &Context, args: Args) -> Result<Status> {
    let (settings, options) =
        (context.host(), WorkerOptions { url: args.queue, name: args.name, only: args.only });
    let on_ready = |Ready { name, address, languages }: Ready<'_>| {
        let (jobs, list) = (text::plural(settings.jobs, "job"), languages.join(", "));
        let line = format!("worker {name} is ready at {address}, for {jobs} at a time in {list}\n");
        console.show(|| text::printable(line))?;
        console.document(|| json!({ "worker": name, "languages": languages }))
    };
    let on_judged =
        |own: &Judgement| _ = console.show(|| bulk::line(own, None, None, context.global.verbose));
    match run_worker(&settings, &options, &on_ready, &on_judged)? {}
}
