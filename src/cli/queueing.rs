//! `worker`.

use serde_json::json;

use super::{Context, Status, args};
use crate::host::{Host, Tier, host_name};
use crate::jobs::queue::{Server, Worker};
use crate::report;
use crate::util::{Error, ErrorKind, Muted, Progress, Result, parallel, text};

/// It is asked at once, so that a wrong address does not wait for any other work.
pub fn server(url: &str) -> Result<Server> {
    let password =
        std::env::var("RINKSIDE_QUEUE_PASSWORD").ok().filter(|password| !password.is_empty());
    let server = Server::new(url, password)?;
    server.connect().map(|_| server)
}

pub fn worker(Context { global, console }: &Context, args: &args::Worker) -> Result<Status> {
    if global.tier() == Some(Tier::None) {
        return Err(Error::usage(
            "a worker runs whatever it is sent, so it always uses the sandbox",
        ));
    }
    let (table, server) = (global.table()?, server(&args.queue)?);
    if let Some(unknown) = args.only.iter().find(|id| !table.0.contains_key(*id)) {
        return Err(Error::usage(format!("unknown language `{unknown}`"))
            .help(text::suggest(unknown, table.0.keys())));
    }
    let (muted, host) = (Muted(console), global.host(console)?);
    if server.has_password_in_url && host.sandbox.tier() == Tier::Landlock {
        console.warn("under the landlock tier a submission can read this command line; use RINKSIDE_QUEUE_PASSWORD");
    }
    let wanted = Vec::from_iter(
        table.0.into_keys().filter(|id| args.only.is_empty() || args.only.contains(id)),
    );
    console.stage("trying the languages", Some(wanted.len()));
    let tried = parallel::map(host.jobs, &wanted, |id| {
        (host.toolchains.compiler(id).map(|_| id.clone()), console.step()).0
    });
    let tried = tried.into_iter().filter(|tried| tried.is_ok() || !args.only.is_empty());
    let languages = tried.collect::<Result<Vec<_>>>()?;
    if languages.is_empty() {
        return Err(Error::new(ErrorKind::Toolchain, "no language works here")
            .hint("`rinkside doctor` says why"));
    }
    let (name, lanes) = (args.name.clone().unwrap_or_else(host_name), host.jobs);
    let (address, jobs) = (&server.address, text::plural(lanes, "job"));
    console.show(|| {
        text::printable(format!(
            "worker {name} is ready at {address}, for {jobs} at a time in {}\n",
            languages.join(", ")
        ))
    })?;
    console.document(|| json!({ "worker": name, "languages": languages }))?;
    let host = Host { jobs: 1, progress: &muted, ..host };
    let worker = Worker::new(&server, &host, name, languages, lanes);
    Err(worker.serve(&|judgement| {
        _ = console.show(|| report::bulk::line(judgement, None, None, global.verbose))
    }))
}
