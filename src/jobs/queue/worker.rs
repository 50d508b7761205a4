//! A machine that judges what clients send. Each of its lanes takes one job at a time.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use redis::{Connection, RedisResult};
use tempfile::TempDir;

use super::claims::{self, Claim, Place};
use super::presence::Presence;
use super::server::Server;
use super::{BLOCK_MS, Reply, Ticket, blobs};
use crate::host::{Host, ReadProgram};
use crate::jobs::bulk::{Blob, Snapshot};
use crate::judge::{Depth, Failure, Judge, Judgement, Jury, Reproducer, TestSet};
use crate::problem::Problem;
use crate::util::{Digest, Error, ErrorKind, Key, Result, Verdict};

const HEARTBEAT: Duration = Duration::from_secs(1);
/// How often a lane looks for new streams and for dead workers' jobs.
const LOOKING: Duration = Duration::from_millis(500);
/// A job that this many workers have died on is given up.
const MOST_TRIES: usize = 3;
const PAPERS_KEPT: usize = 16;

struct Unpacked<'a> {
    host: &'a Host<'a>,
    problem: Problem,
    set: TestSet,
    depth: Depth<'static>,
    _folder: TempDir,
}

self_cell::self_cell! {
    /// A paper with its jury, whose checker stays compiled and started from one job to the next.
    struct Seated<'a> {
        owner: Unpacked<'a>,
        #[not_covariant]
        dependent: Jury,
    }
}

type Seat<'a> = Arc<Mutex<Option<Arc<Seated<'a>>>>>;

pub struct Worker<'a> {
    server: &'a Server,
    /// It has one job, since the lanes are what runs side by side.
    host: &'a Host<'a>,
    name: String,
    presence: Presence,
    held: Mutex<Vec<Place>>,
    /// The one used last comes last.
    seats: Mutex<Vec<(Digest, Seat<'a>)>>,
    /// Held during a job that a worker has died on. Two of them would share the blame for the next death.
    retrying: Mutex<()>,
    fault: OnceLock<Error>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Worker<'a> {
    pub fn new(
        server: &'a Server,
        host: &'a Host<'a>,
        name: String,
        languages: Vec<String>,
        lanes: usize,
    ) -> Self {
        let presence =
            Presence { id: format!("{name}-{:08x}", rand::random::<u32>()), languages, lanes };
        let (held, seats, retrying, fault) = Default::default();
        Self { server, host, name, presence, held, seats, retrying, fault }
    }

    /// Returns only when this machine or the server fails. Other workers then take over its job.
    pub fn serve(&self, on_judged: &(dyn Fn(&Judgement) + Sync)) -> Error {
        let running = AtomicUsize::new(self.presence.lanes);
        let note = |result: Result<()>| result.map_err(|error| self.fault.set(error)).is_ok();
        thread::scope(|scope| {
            for _ in 0..self.presence.lanes {
                let lane = || (note(self.lane(on_judged)), running.fetch_sub(1, Relaxed));
                if let Err(cause) = thread::Builder::new().spawn_scoped(scope, lane) {
                    note(Err(Error::host(format!("cannot start a thread: {cause}"))));
                    running.fetch_sub(1, Relaxed);
                }
            }
            note(self.beat(&running));
        });
        self.fault.get().cloned().unwrap_or_else(|| Error::host("the worker stopped"))
    }

    fn beat(&self, running: &AtomicUsize) -> Result<()> {
        let mut connection = self.server.connect()?;
        while running.load(Relaxed) > 0 {
            self.persist(&mut connection, |connection| {
                let held = lock(&self.held).clone();
                held.iter().try_for_each(|place| place.renew(connection, &self.presence))?;
                self.presence.announce(connection)
            })?;
            thread::sleep(HEARTBEAT);
        }
        Ok(())
    }

    /// Asks again on a new connection for as long as it takes.
    fn persist<T>(
        &self,
        connection: &mut Connection,
        mut ask: impl FnMut(&mut Connection) -> RedisResult<T>,
    ) -> Result<T> {
        loop {
            match ask(connection) {
                Ok(answer) => return Ok(answer),
                Err(cause) => self.server.excuse(&cause)?,
            }
            *connection = self.server.reconnect(None, self.host.progress)?;
        }
    }

    fn lane(&self, on_judged: &(dyn Fn(&Judgement) + Sync)) -> Result<()> {
        let (mut connection, mut streams, mut looked) =
            (self.server.connect()?, Vec::new(), None::<Instant>);
        while self.fault.get().is_none() {
            let (claims, _alone) = self.persist(&mut connection, |connection| {
                // After a failure, and after a takeover, the next try looks again.
                let mut last_look = looked.take().filter(|time| time.elapsed() < LOOKING);
                if last_look.is_none() {
                    streams = claims::streams(connection, &self.presence)?;
                    if let Ok(alone) = self.retrying.try_lock()
                        && let Some(claim) =
                            claims::take_over(connection, &self.presence, &streams)?
                    {
                        return Ok((vec![claim], Some(alone)));
                    }
                    last_look = Some(Instant::now());
                }
                if streams.is_empty() {
                    thread::sleep(Duration::from_millis(BLOCK_MS));
                    return Ok((Vec::new(), None));
                }
                // No language waits behind another.
                let first = rand::random_range(0..streams.len());
                streams.rotate_left(first);
                let claims = claims::take(connection, &self.presence, &streams)?;
                looked = last_look;
                Ok((claims, None))
            })?;
            lock(&self.held).extend(claims.iter().map(|claim| claim.place.clone()));
            let done =
                claims.iter().try_for_each(|claim| self.work(&mut connection, claim, on_judged));
            lock(&self.held).retain(|place| claims.iter().all(|claim| claim.place != *place));
            done?;
        }
        Ok(())
    }

    fn work(
        &self,
        connection: &mut Connection,
        claim: &Claim,
        on_judged: &(dyn Fn(&Judgement) + Sync),
    ) -> Result<()> {
        let mut reply = None;
        if let Some(ticket) = &claim.ticket {
            let judgement = match claim.earlier_tries {
                MOST_TRIES.. => Some(given_up(ticket, claim.earlier_tries)),
                _ => self.judge(connection, ticket).unwrap_or_else(|error| {
                    Some(Judgement::not_judged(ticket.path.as_ref(), error))
                }),
            };
            if let Some(Judgement {
                verdict: Err(error @ Error { kind: ErrorKind::Host, .. }),
                ..
            }) = judgement
            {
                return Err(error.context(&ticket.path));
            }
            judgement.iter().for_each(on_judged);
            reply = Some(Reply { job: ticket.job, worker: self.name.clone(), judgement });
        }
        self.persist(connection, |connection| claim.finish(connection, reply.as_ref()))
    }

    /// `None` if the server lacks some of the data.
    fn judge(&self, connection: &mut Connection, ticket: &Ticket) -> Result<Option<Judgement>> {
        let Some(seated) = self.seat(connection, ticket.paper)? else { return Ok(None) };
        let Some(program) = self.fetch(connection, ticket.program)? else { return Ok(None) };
        let program = postcard::from_bytes::<ReadProgram>(&program)
            .ok()
            .filter(|program| !program.source.files.is_empty())
            .ok_or_else(unreadable)?;
        let mut judgement = seated.with_dependent(|Unpacked { set, depth, .. }, jury| {
            let compiled = jury.build(program, ticket.path.as_ref());
            Judge::plain(jury, set, &Reproducer::default()).judge(
                ticket.path.as_ref(),
                &compiled,
                *depth,
            )
        });
        judgement
            .tests
            .iter_mut()
            .for_each(|result| (result.evidence, result.message) = Default::default());
        Ok(Some(judgement))
    }

    fn seat(&self, connection: &mut Connection, paper: Blob) -> Result<Option<Arc<Seated<'a>>>> {
        let mut seats = lock(&self.seats);
        let seat = seats
            .iter()
            .position(|(hash, _)| *hash == paper.hash)
            .map(|index| seats.remove(index).1)
            .unwrap_or_default();
        seats.push((paper.hash, seat.clone()));
        let surplus = seats.len().saturating_sub(PAPERS_KEPT);
        seats.drain(..surplus);
        drop(seats);
        let mut seat = lock(&seat);
        if seat.is_none() {
            *seat = self.unpack(connection, paper)?.map(Arc::new);
        }
        Ok(seat.clone())
    }

    fn unpack(&self, connection: &mut Connection, paper: Blob) -> Result<Option<Seated<'a>>> {
        let Some(bytes) = self.fetch(connection, paper)? else { return Ok(None) };
        let (paper, host) = (Snapshot::from_bytes(&bytes).ok_or_else(unreadable)?, self.host);
        let scratch = host.cache.scratch();
        let folder = tempfile::tempdir_in(&scratch)
            .map_err(|cause| Error::io(ErrorKind::Host, "write in", &scratch, cause))?;
        let (depth, mut is_missing) = (Depth::for_submission(paper.runs_every_test), false);
        let unpacked = paper.unpack(&host.toolchains.table, folder.path(), |blob| {
            let bytes = self.fetch(connection, blob)?;
            is_missing = bytes.is_none();
            bytes.ok_or_else(unreadable)
        });
        if is_missing {
            return Ok(None);
        }
        let (problem, set) = unpacked?;
        let unpacked = Unpacked { host, problem, set, depth, _folder: folder };
        Seated::try_new(unpacked, |own| Jury::new(&own.problem, own.host)).map(Some)
    }

    fn fetch(&self, connection: &mut Connection, blob: Blob) -> Result<Option<Vec<u8>>> {
        let (cache, key) = (&self.host.cache, Key::new("blob").part(blob.hash.0).finish());
        if let Some(bytes) = cache.get(key) {
            return Ok(Some(bytes));
        }
        Ok(self
            .persist(connection, |connection| blobs::get(connection, blob))?
            .inspect(|bytes| cache.put(key, bytes)))
    }
}

fn unreadable() -> Error {
    Error::new(ErrorKind::Toolchain, "the worker cannot read the job")
        .hint("run the same build of Rinkside everywhere")
}

fn given_up(ticket: &Ticket, tries: usize) -> Judgement {
    let (verdict, reason) =
        (Verdict::JudgeError, format!("{tries} workers died or failed while they judged it"));
    let failure = Failure {
        verdict,
        subject: String::new(),
        test: None,
        reason,
        evidence: None,
        command: String::new(),
    };
    Judgement {
        verdict: Ok(verdict),
        failure: Some(failure),
        ..Judgement::not_judged(ticket.path.as_ref(), unreadable())
    }
}
