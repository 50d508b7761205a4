//! Judging on many machines, through Valkey or Redis Streams.
//!
//! A client puts a ticket for each job into the stream for the languages that it needs. Workers share each
//! stream as one consumer group, and reply in a stream of the client's run. All data goes by its hash.
//! `docs/bulk.md` lists the keys.

mod blobs;
mod claims;
mod client;
mod presence;
mod server;
mod worker;

use serde::{Deserialize, Serialize};

use super::bulk::Blob;
use crate::judge::Judgement;
use crate::util::Digest;
pub use client::judge_there;
pub use server::Server;
pub use worker::Worker;

/// Changes with the layout of anything that is sent, since `postcard` does not describe itself.
const PROTOCOL: u32 = 1;
const KEEP_SECONDS: u64 = 3600;
const GROUP: &str = "workers";
/// The one field of a stream's entries.
const FIELD: &str = "data";
/// How long one read waits for an entry.
const BLOCK_MS: u64 = 250;

/// Versions never meet, so that all of a run is judged by the same code.
fn key(name: impl std::fmt::Display) -> String {
    format!("rinkside:{}-{PROTOCOL}:{name}", env!("CARGO_PKG_VERSION"))
}

/// `needs` is the languages' ids, sorted and joined by spaces.
fn jobs_key(needs: &str) -> String {
    key(format_args!("jobs:{needs}"))
}

fn replies_key(run: &str) -> String {
    key(format_args!("results:{run}"))
}

#[derive(Serialize, Deserialize)]
struct Ticket {
    run: String,
    job: Digest,
    paper: Blob,
    program: Blob,
    /// For messages only.
    path: String,
}

#[derive(Serialize, Deserialize)]
struct Reply {
    job: Digest,
    worker: String,
    /// `None` if the server lacks some of the data, which the client then sends again.
    judgement: Option<Judgement>,
}

fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap_or_default()
}

fn decoded<T: serde::de::DeserializeOwned>(entry: &redis::streams::StreamId) -> Option<T> {
    postcard::from_bytes(&entry.get::<Vec<u8>>(FIELD)?).ok()
}
