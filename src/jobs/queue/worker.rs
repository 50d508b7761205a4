//! A machine that judges what clients send. Each of its slots takes one job at a time.

use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use redis::{Connection, RedisResult};
use serde::Serialize;
use serde_bytes::ByteBuf;
use tempfile::TempDir;

use super::blobs;
use super::claims::{self, Claim, EntryId};
use super::protocol::{BLOCK_MS, JobMessage, Reply};
use super::server::{Outage, Server};
use super::worker_info::WorkerInfo;
use crate::host::{CacheKey, Host, ReadProgram};
use crate::jobs::bulk::{Blob, Snapshot};
use crate::judge::{Depth, Evaluator, Failure, Judge, Judgement, Reproducer};
use crate::problem::TestSet;
use crate::util::{Digest, Error, ErrorKind, Result, Verdict};

const HEARTBEAT: Duration = Duration::from_secs(1);
/// How often a slot looks for new streams and for dead workers' jobs.
const POLLING: Duration = Duration::from_millis(500);
/// A job that this many workers have died on is given up.
const MOST_TRIES: usize = 3;
const PROBLEMS_KEPT: usize = 16;

/// A problem whose checker stays compiled and started from one job to the next.
struct Loaded<'a> {
    evaluator: Evaluator<'a>,
    set: TestSet,
    depth: Depth<'static>,
    _folder: TempDir,
}

type ProblemSlot<'a> = Arc<Mutex<Option<Arc<Loaded<'a>>>>>;

#[derive(Serialize)]
struct Received(Digest);

impl CacheKey for Received {
    type Value = ByteBuf;
}

pub struct Worker<'a> {
    server: &'a Server,
    /// It has one job, since the slots are what runs side by side.
    host: &'a Host<'a>,
    name: String,
    presence: WorkerInfo,
    held: Mutex<Vec<EntryId>>,
    /// The one used last comes last.
    problems: Mutex<Vec<(Digest, ProblemSlot<'a>)>>,
    /// Held during a job that a worker has died on. Two of them would share the blame for the next death.
    retrying: Mutex<()>,
    fault: OnceLock<Error>,
}

impl<'a> Worker<'a> {
    pub fn new(
        server: &'a Server,
        host: &'a Host<'a>,
        name: String,
        languages: Vec<String>,
        slots: usize,
    ) -> Self {
        let presence =
            WorkerInfo { id: format!("{name}-{:08x}", rand::random::<u32>()), languages, slots };
        let (held, problems, retrying, fault) = Default::default();
        Self { server, host, name, presence, held, problems, retrying, fault }
    }

    /// Returns only when this machine or the server fails. Other workers then take over its job.
    pub fn serve(&self, on_judged: &(dyn Fn(&Judgement) + Sync)) -> Error {
        let running = AtomicUsize::new(self.presence.slots);
        let note = |result: Result<()>| result.map_err(|error| self.fault.set(error)).is_ok();
        thread::scope(|scope| {
            for _ in 0..self.presence.slots {
                let slot = || (note(self.slot(on_judged)), running.fetch_sub(1, Relaxed));
                if let Err(cause) = thread::Builder::new().spawn_scoped(scope, slot) {
                    note(Err(Error::host(format!("cannot start a thread: {cause}"))));
                    running.fetch_sub(1, Relaxed);
                }
            }
            note(self.send_heartbeats(&running));
        });
        self.fault.get().cloned().unwrap_or_else(|| Error::host("the worker stopped"))
    }

    fn connect(&self) -> Result<Connection> {
        self.server.connect().or_else(|_| self.server.reconnect(None, self.host.progress))
    }

    fn send_heartbeats(&self, running: &AtomicUsize) -> Result<()> {
        let mut connection = self.connect()?;
        while running.load(Relaxed) > 0 {
            self.with_retries(&mut connection, |connection| {
                let held = self.held.lock().clone();
                held.iter().try_for_each(|entry_id| entry_id.renew(connection, &self.presence))?;
                self.presence.announce(connection)
            })?;
            thread::sleep(HEARTBEAT);
        }
        Ok(())
    }

    /// Asks again on a new connection for as long as it takes.
    fn with_retries<T>(
        &self,
        connection: &mut Connection,
        mut ask: impl FnMut(&mut Connection) -> RedisResult<T>,
    ) -> Result<T> {
        let mut outage = Outage::default();
        loop {
            match ask(connection) {
                Ok(answer) => return Ok(answer),
                Err(cause) => {
                    self.server.allows_retry(&cause, &mut outage, None, self.host.progress)?
                }
            }
            *connection = self.server.reconnect(None, self.host.progress)?;
        }
    }

    fn slot(&self, on_judged: &(dyn Fn(&Judgement) + Sync)) -> Result<()> {
        let (mut connection, mut streams, mut looked) =
            (self.connect()?, Vec::new(), None::<Instant>);
        while self.fault.get().is_none() {
            let (claims, _alone) = self.with_retries(&mut connection, |connection| {
                // After a failure, and after a takeover, the next try looks again.
                let mut last_look = looked.take().filter(|time| time.elapsed() < POLLING);
                if last_look.is_none() {
                    streams = claims::streams(connection, &self.presence)?;
                    if let Some(alone) = self.retrying.try_lock()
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
            self.held.lock().extend(claims.iter().map(|claim| claim.entry_id.clone()));
            let done =
                claims.iter().try_for_each(|claim| self.work(&mut connection, claim, on_judged));
            self.held
                .lock()
                .retain(|entry_id| claims.iter().all(|claim| claim.entry_id != *entry_id));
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
        if let Some(message) = &claim.message {
            let judgement = match claim.earlier_tries {
                MOST_TRIES.. => Some(given_up(message, claim.earlier_tries)),
                _ => self.judge(connection, message).unwrap_or_else(|error| {
                    Some(Judgement::not_judged(message.path.as_ref(), error))
                }),
            };
            if let Some(Judgement {
                verdict: Err(error @ Error { kind: ErrorKind::Host, .. }),
                ..
            }) = judgement
            {
                return Err(error.context(&message.path));
            }
            judgement.iter().for_each(on_judged);
            reply = Some(Reply { job: message.job, worker: self.name.clone(), judgement });
        }
        self.with_retries(connection, |connection| claim.finish(connection, reply.as_ref()))
    }

    /// `None` if the server lacks some of the data.
    fn judge(
        &self,
        connection: &mut Connection,
        message: &JobMessage,
    ) -> Result<Option<Judgement>> {
        let Some(loaded) = self.problem(connection, message.snapshot)? else { return Ok(None) };
        let Some(program) = self.fetch(connection, message.program)? else { return Ok(None) };
        let program = postcard::from_bytes::<ReadProgram>(&program)
            .ok()
            .filter(|program| !program.source.files.is_empty())
            .ok_or_else(unreadable)?;
        let (Loaded { evaluator, set, depth, .. }, path) = (&*loaded, Path::new(&message.path));
        let compiled = evaluator.programs.build(program, path);
        let mut judgement =
            Judge::new(evaluator, set, &Reproducer::default()).judge(path, &compiled, *depth);
        judgement
            .tests
            .iter_mut()
            .for_each(|result| (result.evidence, result.message) = Default::default());
        Ok(Some(judgement))
    }

    fn problem(
        &self,
        connection: &mut Connection,
        snapshot: Blob,
    ) -> Result<Option<Arc<Loaded<'a>>>> {
        let mut problems = self.problems.lock();
        let known = problems.iter().position(|(hash, _)| *hash == snapshot.hash);
        let problem = known.map(|index| problems.remove(index).1).unwrap_or_default();
        problems.push((snapshot.hash, problem.clone()));
        let surplus = problems.len().saturating_sub(PROBLEMS_KEPT);
        problems.drain(..surplus);
        drop(problems);
        let mut problem = problem.lock();
        if problem.is_none() {
            *problem = self.unpack(connection, snapshot)?.map(Arc::new);
        }
        Ok(problem.clone())
    }

    fn unpack(&self, connection: &mut Connection, snapshot: Blob) -> Result<Option<Loaded<'a>>> {
        let Some(bytes) = self.fetch(connection, snapshot)? else { return Ok(None) };
        let (snapshot, host) = (Snapshot::from_bytes(&bytes).ok_or_else(unreadable)?, self.host);
        let scratch = host.cache.scratch();
        let folder = tempfile::tempdir_in(&scratch)
            .map_err(|cause| Error::io(ErrorKind::Host, "write in", &scratch, cause))?;
        let (depth, mut is_missing) = (Depth::for_submission(snapshot.runs_every_test), false);
        let unpacked = snapshot.unpack(host, folder.path(), |blob| {
            let bytes = self.fetch(connection, blob)?;
            is_missing = bytes.is_none();
            bytes.ok_or_else(unreadable)
        });
        if is_missing {
            return Ok(None);
        }
        unpacked.map(|(evaluator, set)| Some(Loaded { evaluator, set, depth, _folder: folder }))
    }

    fn fetch(&self, connection: &mut Connection, blob: Blob) -> Result<Option<Vec<u8>>> {
        if let Some(bytes) = self.host.cache.get(&Received(blob.hash)) {
            return Ok(Some(bytes.into_vec()));
        }
        let bytes = self.with_retries(connection, |connection| blobs::get(connection, blob))?;
        let keep = |bytes: &ByteBuf| self.host.cache.put(&Received(blob.hash), bytes);
        Ok(bytes.map(ByteBuf::from).inspect(keep).map(ByteBuf::into_vec))
    }
}

fn unreadable() -> Error {
    Error::new(ErrorKind::Toolchain, "the worker cannot read the job")
        .hint("run the same build of Rinkside everywhere")
}

fn given_up(message: &JobMessage, tries: usize) -> Judgement {
    let reason = format!("{tries} workers died or failed while they judged it");
    let failure = Some(Failure::new(Verdict::JudgeError, String::new(), reason, String::new()));
    Judgement { failure, ..Judgement::new(message.path.as_ref(), Ok(Verdict::JudgeError)) }
}
