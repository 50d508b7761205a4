//! A worker's hold on entries of the job streams: taking, renewing, taking over and finishing.

use redis::streams::{StreamClaimReply, StreamId, StreamPendingCountReply, StreamReadReply};
use redis::{Connection, RedisResult};

use super::protocol::{
    BLOCK_MS, FIELD, GROUP, JobMessage, KEEP_SECONDS, Reply, decoded, encoded, jobs_key, key,
    replies_key,
};
use super::worker_info::WorkerInfo;

/// A claim that has not been renewed for this long is a dead worker's.
const STALE_MS: u64 = 8000;

pub struct Claim {
    pub entry_id: EntryId,
    /// `None` for an entry that no client wrote.
    pub message: Option<JobMessage>,
    /// How many workers had it before.
    pub earlier_tries: usize,
}

#[derive(Clone, PartialEq)]
pub struct EntryId {
    stream: String,
    id: String,
}

fn claim(stream: &str, entry: &StreamId, earlier_tries: usize) -> Claim {
    Claim {
        entry_id: EntryId { stream: stream.to_owned(), id: entry.id.clone() },
        message: decoded(entry),
        earlier_tries,
    }
}

/// Those that exist, and whose languages the worker has.
pub fn streams(connection: &mut Connection, worker: &WorkerInfo) -> RedisResult<Vec<String>> {
    let mut streams = Vec::new();
    for needs in redis::cmd("SMEMBERS").arg(key("queues")).query::<Vec<String>>(connection)? {
        if worker.can_take(&needs)
            && redis::cmd("EXISTS").arg(jobs_key(&needs)).query(connection)?
        {
            streams.push(jobs_key(&needs));
        }
    }
    Ok(streams)
}

/// One from the first stream that has one. If none has, it waits a moment, and may get several.
pub fn take(
    connection: &mut Connection,
    worker: &WorkerInfo,
    streams: &[String],
) -> RedisResult<Vec<Claim>> {
    let mut read = |streams: &[String], waits: bool| -> RedisResult<Vec<Claim>> {
        let mut read = redis::cmd("XREADGROUP");
        read.arg(("GROUP", GROUP, &worker.id, "COUNT", 1, waits.then_some(("BLOCK", BLOCK_MS))));
        let reply: Option<StreamReadReply> =
            read.arg("STREAMS").arg(streams).arg(vec![">"; streams.len()]).query(connection)?;
        let streams = reply.iter().flat_map(|reply| &reply.keys);
        Ok(streams
            .flat_map(|stream| stream.ids.iter().map(|entry| claim(&stream.key, entry, 0)))
            .collect())
    };
    for stream in streams.chunks(1) {
        let claims = read(stream, false)?;
        if !claims.is_empty() {
            return Ok(claims);
        }
    }
    read(streams, true)
}

pub fn take_over(
    connection: &mut Connection,
    worker: &WorkerInfo,
    streams: &[String],
) -> RedisResult<Option<Claim>> {
    for stream in streams {
        let arguments = (stream, GROUP, "IDLE", STALE_MS, "-", "+", 1);
        let stale: StreamPendingCountReply =
            redis::cmd("XPENDING").arg(arguments).query(connection)?;
        for pending in stale.ids {
            // Of several workers that try, only the first finds it still stale.
            let arguments = (stream, GROUP, &worker.id, STALE_MS, &pending.id);
            let won: StreamClaimReply = redis::cmd("XCLAIM").arg(arguments).query(connection)?;
            if let Some(entry) = won.ids.first() {
                return Ok(Some(claim(stream, entry, pending.times_delivered)));
            }
        }
    }
    Ok(None)
}

impl EntryId {
    /// `JUSTID` keeps this from counting as another delivery.
    pub fn renew(&self, connection: &mut Connection, worker: &WorkerInfo) -> RedisResult<()> {
        let arguments = (&self.stream, GROUP, &worker.id, 0, &self.id, "JUSTID");
        let renewed = redis::cmd("XCLAIM").arg(arguments).exec(connection);
        renewed.or_else(|cause| if cause.code() == Some("NOGROUP") { Ok(()) } else { Err(cause) })
    }
}

impl Claim {
    /// The reply appears and the entry goes in one step.
    pub fn finish(&self, connection: &mut Connection, reply: Option<&Reply>) -> RedisResult<()> {
        let (EntryId { stream, id }, mut pipe) = (&self.entry_id, redis::pipe());
        if let Some((message, reply)) = self.message.as_ref().zip(reply) {
            let replies = replies_key(&message.run);
            pipe.cmd("XADD").arg(&replies).arg(("*", FIELD)).arg(encoded(reply));
            pipe.cmd("EXPIRE").arg(&replies).arg(KEEP_SECONDS);
        }
        pipe.atomic().xack(stream, GROUP, &[id]).xdel(stream, &[id]).exec(connection)
    }
}
