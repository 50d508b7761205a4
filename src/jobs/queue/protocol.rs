//! The keys on the server, and the messages under them.

use serde::{Deserialize, Serialize};

use crate::jobs::bulk::Blob;
use crate::judge::Judgement;
use crate::util::Digest;

/// Changes with the layout of anything that is sent, since `postcard` does not describe itself.
pub const PROTOCOL: u32 = 2;

pub const KEEP_SECONDS: u64 = 3600;

pub const GROUP: &str = "workers";

/// The one field of a stream's entries.
pub const FIELD: &str = "data";

/// How long one read waits for an entry.
pub const BLOCK_MS: u64 = 250;

/// Versions never meet, so that all of a run is judged by the same code.
pub fn key(name: impl std::fmt::Display) -> String {
    format!("rinkside:{}-{PROTOCOL}:{name}", env!("CARGO_PKG_VERSION"))
}

/// `needs` is the languages' ids, sorted and joined by spaces.
pub fn jobs_key(needs: &str) -> String {
    key(format_args!("jobs:{needs}"))
}

pub fn replies_key(run: &str) -> String {
    key(format_args!("results:{run}"))
}

#[derive(Serialize, Deserialize)]
pub struct JobMessage {
    pub run: String,
    pub job: Digest,
    pub snapshot: Blob,
    pub program: Blob,
    /// For messages only.
    pub path: String,
}

#[derive(Serialize, Deserialize)]
pub struct Reply {
    pub job: Digest,
    pub worker: String,
    /// `None` if the server lacks some of the data, which the client then sends again.
    pub judgement: Option<Judgement>,
}

pub fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap_or_default()
}

pub fn decoded<T: serde::de::DeserializeOwned>(entry: &redis::streams::StreamId) -> Option<T> {
    postcard::from_bytes(&entry.get::<Vec<u8>>(FIELD)?).ok()
}
