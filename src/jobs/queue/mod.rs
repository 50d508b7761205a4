//! Judging on many machines, through Valkey or Redis Streams.
//!
//! A client puts a message for each job into the stream for the languages that it needs. Workers share each
//! stream as one consumer group, and reply in a stream of the client's run. All data goes by its hash.
//! `docs/bulk.md` lists the keys.

mod blobs;
mod claims;
mod client;
mod protocol;
mod server;
mod worker;
mod worker_info;

use crate::host::{Host, HostSettings, Tier, host_name};
use crate::judge::Judgement;
use crate::util::{Error, ErrorKind, Muted, Result, parallel};
pub use client::judge_there;
pub use server::Server;
use worker::Worker;

pub struct WorkerOptions {
    pub url: String,
    /// `None` is the host's.
    pub name: Option<String>,
    /// Empty means all the languages that work here.
    pub only: Vec<String>,
}

pub struct Ready<'a> {
    pub name: &'a str,
    pub address: &'a str,
    pub languages: &'a [String],
}

/// Takes jobs until this machine or the server fails, and returns why.
pub fn run_worker(
    settings: &HostSettings<'_>,
    options: &WorkerOptions,
    on_ready: &dyn Fn(Ready<'_>) -> Result<()>,
    on_judged: &(dyn Fn(&Judgement) + Sync),
) -> Result<std::convert::Infallible> {
    if settings.tier == Some(Tier::None) {
        return Err(Error::usage(
            "a worker runs whatever it is sent, so it always uses the sandbox",
        ));
    }
    let (table, server, only) = (settings.table()?, Server::reach(&options.url)?, &options.only);
    only.iter().try_for_each(|id| table.get(id).map(drop))?;
    let (host, progress) = (Host::start(settings)?, settings.progress);
    if server.has_password_in_url && host.sandbox.tier() == Tier::Landlock {
        progress.warn("under the landlock tier a submission can read this command line; use RINKSIDE_QUEUE_PASSWORD");
    }
    let wanted =
        Vec::from_iter(table.0.into_keys().filter(|id| only.is_empty() || only.contains(id)));
    progress.stage("trying the languages", Some(wanted.len()));
    let try_out =
        |id: &String| (host.toolchains.compiler(id).map(|_| id.clone()), progress.step()).0;
    let tried = parallel::map(host.jobs, &wanted, try_out).into_iter();
    let languages =
        tried.filter(|tried| tried.is_ok() || !only.is_empty()).collect::<Result<Vec<_>>>()?;
    if languages.is_empty() {
        return Err(Error::new(ErrorKind::Toolchain, "no language works here")
            .hint("`rinkside doctor` says why"));
    }
    let name = options.name.clone().unwrap_or_else(host_name);
    on_ready(Ready { name: &name, address: &server.address, languages: &languages })?;
    let host = Host { jobs: 1, progress: &Muted(progress), ..host };
    let languages = [languages, vec![crate::host::OUTPUTS.to_owned()]].concat();
    Err(Worker::new(&server, &host, name, languages, settings.jobs).serve(on_judged))
}
