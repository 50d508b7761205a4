//! A worker's hold on entries of the job streams: taking, renewing, taking over and finishing.

use redis::streams::{StreamClaimReply, StreamId, StreamPendingCountReply, StreamReadReply};
use redis::{Connection, RedisResult};

use super::presence::Presence;
use super::{
    BLOCK_MS, FIELD, GROUP, KEEP_SECONDS, Reply, Ticket, decoded, encoded, jobs_key, key,
    replies_key,
};

/// A claim that has not been renewed for this long is a dead worker's.
const STALE_MS: u64 = 8000;

pub struct Claim {
    pub place: Place,
    /// `None` for an entry that no client wrote.
    pub ticket: Option<Ticket>,
    /// How many workers had it before.
    pub earlier_tries: usize,
}

#[derive(Clone, PartialEq)]
pub struct Place {
    stream: String,
    id: String,
}

fn claim(stream: &str, entry: &StreamId, earlier_tries: usize) -> Claim {
    Claim {
        place: Place { stream: stream.to_owned(), id: entry.id.clone() },
        ticket: decoded(entry),
        earlier_tries,
    }
}

/// Those that exist, and whose languages the worker has.
pub fn streams(connection: &mut Connection, worker: &Presence) -> RedisResult<Vec<String>> {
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
    worker: &Presence,
    streams: &[String],
) -> RedisResult<Vec<Claim>> {
    let mut read = |streams: &[String], waits: bool| -> RedisResult<Vec<Claim>> {
        let mut read = redis::cmd("XREADGROUP");
        read.arg("GROUP")
            .arg(GROUP)
            .arg(&worker.id)
            .arg("COUNT")
            .arg(1)
            .arg(waits.then_some(("BLOCK", BLOCK_MS)));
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
    worker: &Presence,
    streams: &[String],
) -> RedisResult<Option<Claim>> {
    for stream in streams {
        let stale: StreamPendingCountReply = redis::cmd("XPENDING")
            .arg(stream)
            .arg(GROUP)
            .arg(("IDLE", STALE_MS, "-", "+", 1))
            .query(connection)?;
        for pending in stale.ids {
            // Of several workers that try, only the first finds it still stale.
            let won: StreamClaimReply = redis::cmd("XCLAIM")
                .arg(stream)
                .arg(GROUP)
                .arg(&worker.id)
                .arg(STALE_MS)
                .arg(&pending.id)
                .query(connection)?;
            if let Some(entry) = won.ids.first() {
                return Ok(Some(claim(stream, entry, pending.times_delivered)));
            }
        }
    }
    Ok(None)
}

impl Place {
    /// `JUSTID` keeps this from counting as another delivery.
    pub fn renew(&self, connection: &mut Connection, worker: &Presence) -> RedisResult<()> {
        let renewed = redis::cmd("XCLAIM")
            .arg(&self.stream)
            .arg(GROUP)
            .arg(&worker.id)
            .arg((0, &self.id, "JUSTID"))
            .exec(connection);
        renewed.or_else(|cause| if cause.code() == Some("NOGROUP") { Ok(()) } else { Err(cause) })
    }
}

impl Claim {
    /// The reply appears and the entry goes in one step.
    pub fn finish(&self, connection: &mut Connection, reply: Option<&Reply>) -> RedisResult<()> {
        let (Place { stream, id }, mut pipe) = (&self.place, redis::pipe());
        if let Some((ticket, reply)) = self.ticket.as_ref().zip(reply) {
            let replies = replies_key(&ticket.run);
            pipe.cmd("XADD").arg(&replies).arg(("*", FIELD)).arg(encoded(reply));
            pipe.cmd("EXPIRE").arg(&replies).arg(KEEP_SECONDS);
        }
        pipe.atomic()
            .cmd("XACK")
            .arg(stream)
            .arg(GROUP)
            .arg(id)
            .cmd("XDEL")
            .arg(stream)
            .arg(id)
            .exec(connection)
    }
}
