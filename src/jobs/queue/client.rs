//! Handing jobs to the workers, and collecting one result for each.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::time::{Duration, Instant};

use redis::streams::StreamReadReply;
use redis::{Connection, RedisError};

use super::blobs;
use super::protocol::{
    BLOCK_MS, FIELD, GROUP, JobMessage, KEEP_SECONDS, Reply, decoded, encoded, jobs_key, key,
    replies_key,
};
use super::server::Server;
use super::worker_info::WorkerInfo;
use crate::jobs::bulk::{Blob, Job, JobList, OnJudged, PreparedProblem, SnapshotTest, data_of};
use crate::judge::Judgement;
use crate::util::{Digest, Error, ErrorKind, Progress, Result, plural};

const POLLING: Duration = Duration::from_millis(500);
/// Workers that start with the client get this long before they are missed.
const GRACE: Duration = Duration::from_secs(2);
/// Only this many of a client's jobs wait in a stream, so that another client's get their turn.
const SENT_FOR_EACH_SLOT: usize = 4;
const MOST_RESENDS: usize = 3;

/// The jobs that need the same languages.
#[derive(Default)]
struct Backlog<'a> {
    waiting: VecDeque<&'a Job>,
    sent: HashMap<Digest, &'a Job>,
    /// Of the workers that can take them.
    slots: usize,
    unserved_since: Option<Instant>,
    has_warned: bool,
}

/// Why the client has to stop what it is doing.
enum Interruption {
    Server(RedisError),
    /// The server has lost a stream.
    Emptied,
    Own(Error),
}

impl From<RedisError> for Interruption {
    fn from(cause: RedisError) -> Self {
        Self::Server(cause)
    }
}

impl From<Error> for Interruption {
    fn from(error: Error) -> Self {
        Self::Own(error)
    }
}

type Step<T = ()> = std::result::Result<T, Interruption>;

struct Client<'a, 's> {
    connection: Connection,
    job_list: &'a JobList<'a>,
    run: &'a str,
    wait: Duration,
    progress: &'a dyn Progress,
    on_judged: &'a mut OnJudged<'s>,
    /// The snapshots that the server is thought to have, with all their tests.
    uploaded: HashSet<Digest>,
    resends: HashMap<Digest, usize>,
}

/// `wait` is how long to wait for a lost server, or for a worker that has a job's languages.
pub fn judge_there<'a>(
    server: &Server,
    job_list: &'a JobList<'a>,
    jobs: &[&'a Job],
    run: &'a str,
    wait: Duration,
    progress: &'a dyn Progress,
    on_judged: &'a mut OnJudged<'_>,
) -> Result<()> {
    let mut backlogs = BTreeMap::<String, Backlog<'_>>::new();
    for &job in jobs {
        let helpers =
            job_list.prepared(job)?.snapshot.programs.values().map(|helper| &*helper.language);
        let needs = Vec::from_iter(BTreeSet::from_iter(helpers.chain([&*job.language]))).join(" ");
        backlogs.entry(needs).or_default().waiting.push_back(job);
    }
    let (uploaded, resends) = Default::default();
    let mut client = Client {
        connection: server.connect()?,
        job_list,
        run,
        wait,
        progress,
        on_judged,
        uploaded,
        resends,
    };
    let mut outage = super::server::Outage::default();
    loop {
        match client.serve(&mut backlogs) {
            Ok(()) => return Ok(()),
            Err(Interruption::Own(error)) => return Err(error),
            Err(Interruption::Server(cause)) => {
                server.allows_retry(&cause, &mut outage, Some(wait), progress)?
            }
            Err(Interruption::Emptied) => {}
        }
        client.connection = server.reconnect(Some(wait), progress)?;
        // The server may have lost anything. A job that it still has is judged twice, and counted once.
        client.uploaded.clear();
        for backlog in backlogs.values_mut() {
            backlog.sent.drain().for_each(|(_, job)| backlog.waiting.push_front(job));
            backlog.unserved_since = None;
        }
    }
}

impl<'a> Client<'a, '_> {
    fn serve(&mut self, backlogs: &mut BTreeMap<String, Backlog<'a>>) -> Step {
        backlogs.keys().try_for_each(|needs| self.open(needs))?;
        let mut looked = None::<Instant>;
        while !backlogs.is_empty() {
            if looked.is_none_or(|time| time.elapsed() > POLLING) {
                let workers = WorkerInfo::all(&mut self.connection)?;
                self.progress.relabel(&format!("on {}", plural(workers.len(), "worker")));
                backlogs.iter_mut().try_for_each(|(needs, backlog)| {
                    self.check_workers(needs, backlog, &workers)
                })?;
                looked = Some(Instant::now());
            }
            for (needs, backlog) in backlogs.iter_mut() {
                while let Some(&job) = backlog
                    .waiting
                    .front()
                    .filter(|_| backlog.sent.len() < SENT_FOR_EACH_SLOT * backlog.slots)
                {
                    match self.send(needs, job) {
                        Ok(()) => _ = backlog.sent.insert(job.key, job),
                        Err(Interruption::Own(error)) => self.refuse(job, error)?,
                        Err(interruption) => return Err(interruption),
                    }
                    backlog.waiting.pop_front();
                }
            }
            self.collect(backlogs)?;
            backlogs.retain(|_, backlog| backlog.waiting.len() + backlog.sent.len() > 0);
        }
        Ok(redis::cmd("DEL").arg(replies_key(self.run)).exec(&mut self.connection)?)
    }

    fn open(&mut self, needs: &str) -> Step {
        let (stream, queues, mut pipe) = (jobs_key(needs), key("queues"), redis::pipe());
        pipe.atomic().cmd("XGROUP").arg(("CREATE", &stream, GROUP, 0, "MKSTREAM"));
        pipe.cmd("EXPIRE").arg(&stream).arg(KEEP_SECONDS);
        pipe.cmd("SADD").arg(&queues).arg(needs).cmd("EXPIRE").arg(&queues).arg(KEEP_SECONDS);
        match pipe.exec(&mut self.connection) {
            Err(cause) if !cause.to_string().contains("BUSYGROUP") => Err(cause.into()),
            _ => Ok(()),
        }
    }

    fn check_workers(
        &mut self,
        needs: &str,
        backlog: &mut Backlog<'a>,
        workers: &[WorkerInfo],
    ) -> Step {
        let mut pipe = redis::pipe();
        pipe.cmd("EXPIRE").arg((jobs_key(needs), KEEP_SECONDS));
        pipe.cmd("EXPIRE").arg((key("queues"), KEEP_SECONDS));
        pipe.cmd("SISMEMBER").arg(key("queues")).arg(needs).cmd("XLEN").arg(jobs_key(needs));
        // In one step, since a job leaves one stream as its reply enters the other.
        let (has_stream, _, is_listed, jobs, replies): (bool, bool, bool, usize, usize) =
            pipe.atomic().cmd("XLEN").arg(replies_key(self.run)).query(&mut self.connection)?;
        if !has_stream || !is_listed || jobs + replies < backlog.sent.len() {
            return Err(Interruption::Emptied);
        }
        let able = workers.iter().filter(|worker| worker.can_take(needs));
        backlog.slots = able.map(|worker| worker.slots.min(1024)).sum();
        if backlog.slots > 0 {
            (backlog.unserved_since, backlog.has_warned) = (None, false);
            return Ok(());
        }
        let (waited, languages) = (
            backlog.unserved_since.get_or_insert_with(Instant::now).elapsed(),
            needs.replace(' ', " and "),
        );
        let why = match workers {
            [] => "no worker of this version of Rinkside is running".to_owned(),
            _ => format!("no worker has {languages}"),
        };
        if waited >= self.wait {
            let error = Error::new(ErrorKind::Toolchain, why)
                .hint("start one with `rinkside worker --queue URL`");
            let jobs = Vec::from_iter(
                backlog.sent.drain().map(|(_, job)| job).chain(backlog.waiting.drain(..)),
            );
            jobs.into_iter().try_for_each(|job| self.refuse(job, error.clone()))?;
        } else if waited >= GRACE && !std::mem::replace(&mut backlog.has_warned, true) {
            let (jobs, seconds) = (
                plural(backlog.waiting.len() + backlog.sent.len(), "job"),
                self.wait.as_secs_f64(),
            );
            self.progress.warn(&format!(
                "no worker can take {jobs} in {languages}: {why}; waiting for up to {seconds} s"
            ));
        }
        Ok(())
    }

    fn refuse(&mut self, job: &Job, error: Error) -> Result<()> {
        (self.on_judged)(job, Judgement::not_judged(&self.job_list.first(job).source, error), None)
    }

    fn send(&mut self, needs: &str, job: &Job) -> Step {
        let (prepared, bytes) =
            (self.job_list.prepared(job)?, encoded(&self.job_list.program(job)?));
        if !self.uploaded.contains(&prepared.blob.hash) {
            self.upload(prepared)?;
            self.uploaded.insert(prepared.blob.hash);
        }
        let (program, path) =
            (Blob::of(&bytes), self.job_list.first(job).source.to_string_lossy().into_owned());
        blobs::put(&mut self.connection, program, &bytes)?;
        let message = JobMessage {
            run: self.run.to_owned(),
            job: job.key,
            snapshot: prepared.blob,
            program,
            path,
        };
        let arguments = (jobs_key(needs), "NOMKSTREAM", "*", FIELD, encoded(&message));
        let added: Option<String> =
            redis::cmd("XADD").arg(arguments).query(&mut self.connection)?;
        added.map(drop).ok_or(Interruption::Emptied)
    }

    fn upload(&mut self, prepared: &PreparedProblem<'_>) -> Step {
        for (test, SnapshotTest { data: blobs, .. }) in
            prepared.set.tests.iter().zip(&prepared.snapshot.tests)
        {
            if blobs::renew(&mut self.connection, blobs)? {
                continue;
            }
            for (&blob, bytes) in blobs.iter().zip(data_of(&prepared.set, test)?) {
                if Blob::of(&bytes) != blob {
                    let message = format!("test `{}` changed during the run", test.plan.name);
                    return Err(Error::host(message).into());
                }
                blobs::put(&mut self.connection, blob, &bytes)?;
            }
        }
        Ok(blobs::put(&mut self.connection, prepared.blob, &prepared.snapshot.to_bytes()?)?)
    }

    /// A reply is deleted only once its result is kept. Any later one for the same job is dropped.
    fn collect(&mut self, backlogs: &mut BTreeMap<String, Backlog<'a>>) -> Step {
        let replies = replies_key(self.run);
        let read: Option<StreamReadReply> = redis::cmd("XREAD")
            .arg(("COUNT", 64, "BLOCK", BLOCK_MS, "STREAMS", &replies, 0))
            .query(&mut self.connection)?;
        let entries = Vec::from_iter(
            read.into_iter().flat_map(|read| read.keys).flat_map(|stream| stream.ids),
        );
        for Reply { job, worker, judgement } in entries.iter().filter_map(decoded) {
            let Some((job, backlog)) = backlogs
                .values_mut()
                .find_map(|backlog| Some((backlog.sent.remove(&job)?, backlog)))
            else {
                continue;
            };
            match judgement {
                Some(judgement) => (self.on_judged)(job, judgement, Some(&worker))?,
                None if *self
                    .resends
                    .entry(job.key)
                    .and_modify(|count| *count += 1)
                    .or_default()
                    < MOST_RESENDS =>
                {
                    self.uploaded.remove(&self.job_list.prepared(job)?.blob.hash);
                    backlog.waiting.push_front(job);
                }
                None => self.refuse(
                    job,
                    Error::host("the queue keeps losing its data")
                        .hint("give the server more memory"),
                )?,
            }
        }
        if !entries.is_empty() {
            redis::cmd("XDEL")
                .arg(replies)
                .arg(Vec::from_iter(entries.iter().map(|entry| &entry.id)))
                .exec(&mut self.connection)?;
        }
        Ok(())
    }
}
