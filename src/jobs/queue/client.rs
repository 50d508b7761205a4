//! Handing jobs to the workers, and collecting one result for each.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::time::{Duration, Instant};

use redis::streams::StreamReadReply;
use redis::{Connection, RedisError};

use super::presence::Presence;
use super::server::Server;
use super::{
    BLOCK_MS, FIELD, GROUP, KEEP_SECONDS, Reply, Ticket, blobs, decoded, encoded, jobs_key, key,
    replies_key,
};
use crate::jobs::bulk::{Blob, Job, JobList, PreparedProblem, Sink, data_of};
use crate::judge::Judgement;
use crate::util::{Digest, Error, ErrorKind, Progress, Result, plural};

const LOOKING: Duration = Duration::from_millis(500);
/// Workers that start with the client get this long before they are missed.
const GRACE: Duration = Duration::from_secs(2);
/// Only this many of a client's jobs wait in a stream, so that another client's get their turn.
const SENT_FOR_EACH_LANE: usize = 4;
const MOST_RESENDS: usize = 3;

/// The jobs that need the same languages.
#[derive(Default)]
struct Line<'a> {
    waiting: VecDeque<&'a Job>,
    sent: HashMap<Digest, &'a Job>,
    /// Of the workers that can take them.
    lanes: usize,
    unserved_since: Option<Instant>,
    has_warned: bool,
}

/// Why the client has to stop what it is doing.
enum Trouble {
    Server(RedisError),
    /// The server has lost a stream.
    Emptied,
    Own(Error),
}

impl From<RedisError> for Trouble {
    fn from(cause: RedisError) -> Self {
        Self::Server(cause)
    }
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        Self::Own(error)
    }
}

type Talk<T = ()> = std::result::Result<T, Trouble>;

struct Client<'a, 's> {
    connection: Connection,
    job_list: &'a JobList<'a>,
    run: &'a str,
    patience: Duration,
    progress: &'a dyn Progress,
    sink: &'a mut Sink<'s>,
    /// The papers that the server is thought to have, with all their tests.
    uploaded: HashSet<Digest>,
    resends: HashMap<Digest, usize>,
}

/// `patience` is how long to wait for a lost server, or for a worker that has a job's languages.
pub fn judge_there<'a>(
    server: &Server,
    job_list: &'a JobList<'a>,
    jobs: &[&'a Job],
    run: &'a str,
    patience: Duration,
    progress: &'a dyn Progress,
    sink: &'a mut Sink<'_>,
) -> Result<()> {
    let mut lines = BTreeMap::<String, Line<'_>>::new();
    for &job in jobs {
        let helpers =
            job_list.prepared(job)?.paper.helpers.values().map(|helper| &*helper.language);
        let needs = Vec::from_iter(BTreeSet::from_iter(helpers.chain([&*job.language]))).join(" ");
        lines.entry(needs).or_default().waiting.push_back(job);
    }
    let (uploaded, resends) = Default::default();
    let mut client = Client {
        connection: server.connect()?,
        job_list,
        run,
        patience,
        progress,
        sink,
        uploaded,
        resends,
    };
    loop {
        match client.talk(&mut lines) {
            Ok(()) => return Ok(()),
            Err(Trouble::Own(error)) => return Err(error),
            Err(Trouble::Server(cause)) => server.excuse(&cause)?,
            Err(Trouble::Emptied) => {}
        }
        client.connection = server.reconnect(Some(patience), progress)?;
        // The server may have lost anything. A job that it still has is judged twice, and counted once.
        client.uploaded.clear();
        for line in lines.values_mut() {
            line.sent.drain().for_each(|(_, job)| line.waiting.push_front(job));
            line.unserved_since = None;
        }
    }
}

impl<'a> Client<'a, '_> {
    fn talk(&mut self, lines: &mut BTreeMap<String, Line<'a>>) -> Talk {
        lines.keys().try_for_each(|needs| self.open(needs))?;
        let mut looked = None::<Instant>;
        while !lines.is_empty() {
            if looked.is_none_or(|time| time.elapsed() > LOOKING) {
                let workers = Presence::all(&mut self.connection)?;
                self.progress.relabel(&format!("on {}", plural(workers.len(), "worker")));
                lines
                    .iter_mut()
                    .try_for_each(|(needs, line)| self.look_after(needs, line, &workers))?;
                looked = Some(Instant::now());
            }
            for (needs, line) in lines.iter_mut() {
                while let Some(&job) = line
                    .waiting
                    .front()
                    .filter(|_| line.sent.len() < SENT_FOR_EACH_LANE * line.lanes)
                {
                    match self.send(needs, job) {
                        Ok(()) => _ = line.sent.insert(job.key, job),
                        Err(Trouble::Own(error)) => self.refuse(job, error)?,
                        Err(trouble) => return Err(trouble),
                    }
                    line.waiting.pop_front();
                }
            }
            self.collect(lines)?;
            lines.retain(|_, line| line.waiting.len() + line.sent.len() > 0);
        }
        Ok(redis::cmd("DEL").arg(replies_key(self.run)).exec(&mut self.connection)?)
    }

    fn open(&mut self, needs: &str) -> Talk {
        let (stream, queues, mut pipe) = (jobs_key(needs), key("queues"), redis::pipe());
        pipe.atomic().cmd("XGROUP").arg(("CREATE", &stream, GROUP, 0, "MKSTREAM"));
        pipe.cmd("EXPIRE").arg(&stream).arg(KEEP_SECONDS);
        pipe.cmd("SADD").arg(&queues).arg(needs).cmd("EXPIRE").arg(&queues).arg(KEEP_SECONDS);
        match pipe.exec(&mut self.connection) {
            Err(cause) if !cause.to_string().contains("BUSYGROUP") => Err(cause.into()),
            _ => Ok(()),
        }
    }

    fn look_after(&mut self, needs: &str, line: &mut Line<'a>, workers: &[Presence]) -> Talk {
        let mut pipe = redis::pipe();
        pipe.cmd("EXPIRE")
            .arg(jobs_key(needs))
            .arg(KEEP_SECONDS)
            .cmd("EXPIRE")
            .arg(key("queues"))
            .arg(KEEP_SECONDS);
        pipe.cmd("SISMEMBER").arg(key("queues")).arg(needs).cmd("XLEN").arg(jobs_key(needs));
        // In one step, since a job leaves one stream as its reply enters the other.
        let (has_stream, _, is_listed, jobs, replies): (bool, bool, bool, usize, usize) =
            pipe.atomic().cmd("XLEN").arg(replies_key(self.run)).query(&mut self.connection)?;
        if !has_stream || !is_listed || jobs + replies < line.sent.len() {
            return Err(Trouble::Emptied);
        }
        line.lanes = workers
            .iter()
            .filter(|worker| worker.can_take(needs))
            .map(|worker| worker.lanes.min(1024))
            .sum();
        if line.lanes > 0 {
            (line.unserved_since, line.has_warned) = (None, false);
            return Ok(());
        }
        let (waited, languages) = (
            line.unserved_since.get_or_insert_with(Instant::now).elapsed(),
            needs.replace(' ', " and "),
        );
        let why = match workers {
            [] => "no worker of this version of Rinkside is running".to_owned(),
            _ => format!("no worker has {languages}"),
        };
        if waited >= self.patience {
            let error = Error::new(ErrorKind::Toolchain, why)
                .hint("start one with `rinkside worker --queue URL`");
            let jobs =
                Vec::from_iter(line.sent.drain().map(|(_, job)| job).chain(line.waiting.drain(..)));
            jobs.into_iter().try_for_each(|job| self.refuse(job, error.clone()))?;
        } else if waited >= GRACE && !std::mem::replace(&mut line.has_warned, true) {
            let (jobs, seconds) =
                (plural(line.waiting.len() + line.sent.len(), "job"), self.patience.as_secs_f64());
            self.progress.warn(&format!(
                "no worker can take {jobs} in {languages}: {why}; waiting for up to {seconds} s"
            ));
        }
        Ok(())
    }

    fn refuse(&mut self, job: &Job, error: Error) -> Result<()> {
        (self.sink)(job, Judgement::not_judged(&self.job_list.first(job).source, error), None)
    }

    fn send(&mut self, needs: &str, job: &Job) -> Talk {
        let (prepared, bytes) =
            (self.job_list.prepared(job)?, encoded(&self.job_list.program(job)?));
        if !self.uploaded.contains(&prepared.blob.hash) {
            self.upload(prepared)?;
            self.uploaded.insert(prepared.blob.hash);
        }
        let (program, path) =
            (Blob::of(&bytes), self.job_list.first(job).source.to_string_lossy().into_owned());
        blobs::put(&mut self.connection, program, &bytes)?;
        let ticket =
            Ticket { run: self.run.to_owned(), job: job.key, paper: prepared.blob, program, path };
        let added: Option<String> = redis::cmd("XADD")
            .arg(jobs_key(needs))
            .arg(("NOMKSTREAM", "*", FIELD))
            .arg(encoded(&ticket))
            .query(&mut self.connection)?;
        added.map(drop).ok_or(Trouble::Emptied)
    }

    fn upload(&mut self, prepared: &PreparedProblem<'_>) -> Talk {
        for (test, blobs) in prepared.set.tests.iter().zip(prepared.paper.blobs()) {
            if blobs::renew(&mut self.connection, blobs)? {
                continue;
            }
            for (&blob, bytes) in blobs.iter().zip(data_of(&prepared.set, test)?) {
                if Blob::of(&bytes) != blob {
                    return Err(Error::host(format!(
                        "test `{}` changed during the run",
                        test.plan.name
                    ))
                    .into());
                }
                blobs::put(&mut self.connection, blob, &bytes)?;
            }
        }
        Ok(blobs::put(&mut self.connection, prepared.blob, &prepared.paper.to_bytes()?)?)
    }

    /// A reply is deleted only once its result is kept. Any later one for the same job is dropped.
    fn collect(&mut self, lines: &mut BTreeMap<String, Line<'a>>) -> Talk {
        let replies = replies_key(self.run);
        let read: Option<StreamReadReply> = redis::cmd("XREAD")
            .arg(("COUNT", 64, "BLOCK", BLOCK_MS, "STREAMS", &replies, 0))
            .query(&mut self.connection)?;
        let entries = Vec::from_iter(
            read.into_iter().flat_map(|read| read.keys).flat_map(|stream| stream.ids),
        );
        for Reply { job, worker, judgement } in entries.iter().filter_map(decoded) {
            let Some((job, line)) =
                lines.values_mut().find_map(|line| Some((line.sent.remove(&job)?, line)))
            else {
                continue;
            };
            match judgement {
                Some(judgement) => (self.sink)(job, judgement, Some(&worker))?,
                None if *self
                    .resends
                    .entry(job.key)
                    .and_modify(|count| *count += 1)
                    .or_default()
                    < MOST_RESENDS =>
                {
                    self.uploaded.remove(&self.job_list.prepared(job)?.blob.hash);
                    line.waiting.push_front(job);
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
