//! Judging many submissions on many problems, each different one once.

mod earlier;
mod journal;
mod paper;
mod roster;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::digest::{Digest, Key};
use crate::error::{Error, Result};
use crate::judge::{Depth, Judge, Judgement};
use crate::jury::Jury;
use crate::package::Problem;
use crate::reproduce::Reproducer;
use crate::testset::{Locking, TestSet};
use crate::toolchain::ReadProgram;
use crate::workshop::Workshop;
pub use earlier::{Earlier, Mark, Standing};
pub use journal::{CSV_FILE, FORMAT, JSON_FILE, Journal, Label, Spot};
pub use paper::{Blob, Paper, data_of};
pub use roster::{Entry, Roster, sources_in};

/// A problem whose tests are built.
pub struct Exam<'a> {
    pub jury: Jury<'a>,
    pub set: TestSet,
    pub reproducer: Reproducer,
    pub paper: Paper,
    pub blob: Blob,
}

impl<'a> Exam<'a> {
    pub fn new(
        problem: &'a Problem,
        workshop: &'a Workshop<'a>,
        locking: Locking,
        only: &[String],
        runs_every_test: bool,
        reproducer: Reproducer,
    ) -> Result<Self> {
        // The jury that built the tests is not kept, with a worker for each generator.
        let set = TestSet::build(&Jury::new(problem, workshop)?, locking, only)?;
        let jury = Jury::new(problem, workshop)?;
        let paper = Paper::new(&jury, &set, runs_every_test)?;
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

pub struct Docket<'a> {
    pub entries: Vec<Entry>,
    /// In the order of the roster's packages.
    exams: &'a [Result<Exam<'a>>],
    /// Those of one problem are together.
    pub jobs: Vec<Job>,
    /// The entries that cannot be judged.
    pub refused: Vec<(usize, Error)>,
}

/// Takes each job's judgement once, with the name of the worker if one made it.
pub type Sink<'s> = dyn FnMut(&Job, Judgement, Option<&str>) -> Result<()> + 's;

impl<'a> Docket<'a> {
    pub fn new(mut entries: Vec<Entry>, exams: &'a [Result<Exam<'a>>]) -> Self {
        let mut programs = HashSet::new();
        // The files in a folder that the package calls one program are that program.
        entries.retain_mut(|entry| {
            let Ok(exam) = &exams[entry.package] else { return true };
            let is_program = |folder: &&Path| {
                exam.jury
                    .problem
                    .assembly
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
            match exams[entry.package]
                .as_ref()
                .map_err(Error::clone)
                .and_then(|exam| exam.read(&entry.source))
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
        Self { entries, exams, jobs, refused }
    }

    pub fn first(&self, job: &Job) -> &Entry {
        &self.entries[job.entries[0]]
    }

    pub fn exam(&self, job: &Job) -> Result<&'a Exam<'a>> {
        self.exams[self.first(job).package].as_ref().map_err(Error::clone)
    }

    /// Sources are read again when their turn comes, so that memory never holds them all.
    pub fn program(&self, job: &Job) -> Result<ReadProgram> {
        let source = &self.first(job).source;
        match self.exam(job)?.read(source)? {
            (program, key) if key == job.key => Ok(program),
            _ => Err(Error::host(format!("{} changed during the run", source.display()))),
        }
    }

    pub fn judge_here(
        &self,
        jobs: &[&Job],
        workshop: &Workshop<'_>,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        for alike in jobs.chunk_by(|a, b| self.first(a).package == self.first(b).package) {
            let Exam { jury, set, reproducer, paper, .. } = self.exam(alike[0])?;
            let jury = Jury::new(jury.problem, workshop)?;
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
