//! Judging many submissions on many problems, each different one once.

mod earlier;
mod journal;
mod snapshot;
mod submissions;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::host::{Host, ReadProgram};
use crate::judge::{Depth, Judge, Judgement, Jury, Locking, Reproducer, TestSet};
use crate::problem::Problem;
use crate::util::{Digest, Error, Key, Result};
pub use earlier::{Earlier, Mark, Standing};
pub use journal::{CSV_FILE, FORMAT, JSON_FILE, Journal, Label, Position};
pub use snapshot::{Blob, Snapshot, data_of};
use submissions::Entry;
pub use submissions::{SubmissionList, sources_in};

/// A problem whose tests are built.
pub struct PreparedProblem<'a> {
    pub jury: Jury<'a>,
    pub set: TestSet,
    pub reproducer: Reproducer,
    pub paper: Snapshot,
    pub blob: Blob,
}

impl<'a> PreparedProblem<'a> {
    pub fn new(
        problem: &'a Problem,
        host: &'a Host<'a>,
        locking: Locking,
        only: &[String],
        runs_every_test: bool,
        reproducer: Reproducer,
    ) -> Result<Self> {
        // The jury that built the tests is not kept, with a worker for each generator.
        let set = TestSet::build(&Jury::new(problem, host)?, locking, only)?;
        let jury = Jury::new(problem, host)?;
        let paper = Snapshot::new(&jury, &set, runs_every_test)?;
        Ok(Self { blob: Blob::of(&paper.to_bytes()?), jury, set, reproducer, paper })
    }

    fn read(&self, source: &Path) -> Result<(ReadProgram, Digest)> {
        let program = self.jury.read(source)?;
        let name = self.jury.problem.archive.as_ref().or(self.jury.problem.root.as_ref());
        let key = Key::new("job")
            .part(format!("{name:?}"))
            .part(self.blob.hash.0)
            .part(postcard::to_stdvec(&program).unwrap_or_default());
        Ok((program, key.finish()))
    }
}

/// One program on one problem.
pub struct Job {
    pub key: Digest,
    pub language: String,
    /// The places in the roster of all its copies.
    pub entries: Vec<usize>,
}

pub struct JobList<'a> {
    pub entries: Vec<Entry>,
    /// In the order of the roster's packages.
    problems: &'a [Result<PreparedProblem<'a>>],
    /// Those of one problem are together.
    pub jobs: Vec<Job>,
    /// The entries that cannot be judged.
    pub refused: Vec<(usize, Error)>,
}

/// Takes each job's judgement once, with the name of the worker if one made it.
pub type Sink<'s> = dyn FnMut(&Job, Judgement, Option<&str>) -> Result<()> + 's;

impl<'a> JobList<'a> {
    pub fn new(mut entries: Vec<Entry>, problems: &'a [Result<PreparedProblem<'a>>]) -> Self {
        let mut programs = HashSet::new();
        // The files in a folder that the package calls one program are that program.
        entries.retain_mut(|entry| {
            let Ok(prepared) = &problems[entry.package] else { return true };
            let is_program = |folder: &&Path| {
                prepared
                    .jury
                    .problem
                    .build
                    .notes(folder)
                    .is_some_and(|notes| !notes.parts.is_empty())
            };
            let Some(folder) = entry.source.ancestors().skip(1).find(is_program) else {
                return true;
            };
            entry.source = folder.to_owned();
            programs.insert(entry.source.clone())
        });
        let (mut jobs, mut refused, mut places) = (Vec::<Job>::new(), Vec::new(), HashMap::new());
        for (index, entry) in entries.iter().enumerate() {
            match problems[entry.package]
                .as_ref()
                .map_err(Error::clone)
                .and_then(|prepared| prepared.read(&entry.source))
            {
                Ok((ReadProgram { language, .. }, key)) => {
                    let place = *places.entry(key).or_insert(jobs.len());
                    jobs.extend((place == jobs.len()).then_some(Job {
                        key,
                        language,
                        entries: Vec::new(),
                    }));
                    jobs[place].entries.push(index);
                }
                Err(error) => refused.push((index, error)),
            }
        }
        jobs.sort_by_key(|job| entries[job.entries[0]].package);
        Self { entries, problems, jobs, refused }
    }

    pub fn first(&self, job: &Job) -> &Entry {
        &self.entries[job.entries[0]]
    }

    pub fn prepared(&self, job: &Job) -> Result<&'a PreparedProblem<'a>> {
        self.problems[self.first(job).package].as_ref().map_err(Error::clone)
    }

    /// Sources are read again when their turn comes, so that memory never holds them all.
    pub fn program(&self, job: &Job) -> Result<ReadProgram> {
        let source = &self.first(job).source;
        match self.prepared(job)?.read(source)? {
            (program, key) if key == job.key => Ok(program),
            _ => Err(Error::host(format!("{} changed during the run", source.display()))),
        }
    }

    pub fn judge_here(&self, jobs: &[&Job], host: &Host<'_>, sink: &mut Sink<'_>) -> Result<()> {
        for alike in jobs.chunk_by(|a, b| self.first(a).package == self.first(b).package) {
            let PreparedProblem { jury, set, reproducer, paper, .. } = self.prepared(alike[0])?;
            let jury = Jury::new(jury.problem, host)?;
            let (judge, depth) = (
                Judge::plain(&jury, set, reproducer),
                Depth::for_submission(paper.runs_every_test),
            );
            judge.for_each_compiled(
                alike,
                |job| jury.build(self.program(job)?, &self.first(job).source),
                |job, compiled| {
                    sink(job, judge.judge(&self.first(job).source, &compiled, depth), None)
                },
            )?;
        }
        Ok(())
    }
}
