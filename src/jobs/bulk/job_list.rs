//! From submissions to jobs: one for each different program on each problem.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::old_keys::{old_form, old_problem_hash};
use super::snapshot::{Blob, Snapshot};
use super::submissions::Entry;
use crate::host::{Host, ReadProgram};
use crate::jobs::judge::JudgeOptions;
use crate::judge::{Depth, Helpers, Judge, Judgement, Locking, Reproducer, build_tests};
use crate::problem::{Problem, TestSet};
use crate::util::{Digest, Error, Hasher, Result};

/// A problem whose tests are built.
pub struct PreparedProblem<'a> {
    pub helpers: Helpers<'a>,
    pub set: TestSet,
    pub reproducer: Reproducer,
    pub snapshot: Snapshot,
    pub blob: Blob,
    old_hash: Digest,
}

impl<'a> PreparedProblem<'a> {
    pub fn new(
        problem: &'a Problem,
        host: &'a Host<'a>,
        options: &JudgeOptions,
        reproducer: Reproducer,
    ) -> Result<Self> {
        // The helpers that built the tests are not kept, with a worker for each generator.
        let locking = options.package.locking(Locking::Check)?;
        let set = build_tests(&Helpers::new(problem, host)?, locking, &options.tests)?;
        let helpers = Helpers::new(problem, host)?;
        let snapshot = Snapshot::new(&helpers.programs, &set, options.runs_every_test)?;
        let (blob, old_hash) =
            (Blob::of(&snapshot.to_bytes()?), old_problem_hash(problem, &snapshot));
        Ok(Self { helpers, set, reproducer, snapshot, blob, old_hash })
    }

    /// With its job's key and its old key. Journals store them, so the encoding is frozen.
    fn read(&self, source: &Path) -> Result<(ReadProgram, [Digest; 2])> {
        let program = self.helpers.programs.read_submission(source)?;
        let (name, bytes) = (
            format!("{:?}", self.helpers.problem.location()),
            postcard::to_stdvec(&old_form(&program)).unwrap_or_default(),
        );
        let key =
            |problem: Digest| Hasher::new("job").part(&name).part(problem.0).part(&bytes).finish();
        Ok((program, [self.blob.hash, self.old_hash].map(key)))
    }
}

/// One program on one problem.
pub struct Job {
    pub key: Digest,
    /// What a journal of an earlier release calls it.
    pub old_key: Digest,
    pub language: String,
    /// The places in the list of all its copies.
    pub entries: Vec<usize>,
}

pub struct JobList<'a> {
    pub entries: Vec<Entry>,
    /// In the order of the list's packages.
    pub problems: &'a [Result<PreparedProblem<'a>>],
    /// Those of one problem are together.
    pub jobs: Vec<Job>,
    /// The entries that cannot be judged.
    pub refused: Vec<(usize, Error)>,
}

/// Takes each job's judgement once, with the name of the worker if one made it.
pub type OnJudged<'s> = dyn FnMut(&Job, Judgement, Option<&str>) -> Result<()> + 's;

impl<'a> JobList<'a> {
    pub fn new(mut entries: Vec<Entry>, problems: &'a [Result<PreparedProblem<'a>>]) -> Self {
        let mut programs = HashSet::new();
        // The files in a folder that the package calls one program are that program.
        entries.retain_mut(|entry| {
            let Ok(prepared) = &problems[entry.package] else { return true };
            let build = &prepared.helpers.problem.build;
            let is_program =
                |folder: &&Path| build.of_program(folder).is_some_and(|own| !own.parts.is_empty());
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
                Ok((ReadProgram { language, .. }, [key, old_key])) => {
                    let place = *places.entry(key).or_insert(jobs.len());
                    jobs.extend((place == jobs.len()).then_some(Job {
                        key,
                        old_key,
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
            (program, [key, _]) if key == job.key => Ok(program),
            _ => Err(Error::host(format!("{} changed during the run", source.display()))),
        }
    }

    pub fn judge_here(
        &self,
        jobs: &[&Job],
        host: &Host<'_>,
        on_judged: &mut OnJudged<'_>,
    ) -> Result<()> {
        for alike in jobs.chunk_by(|a, b| self.first(a).package == self.first(b).package) {
            let PreparedProblem { helpers, set, reproducer, snapshot, .. } =
                self.prepared(alike[0])?;
            let Helpers { programs, evaluator, .. } = Helpers::new(helpers.problem, host)?;
            let judge = Judge::new(&evaluator, set, reproducer);
            let depth = Depth::for_submission(snapshot.runs_every_test);
            let compile = |job: &&Job| programs.build(self.program(job)?, &self.first(job).source);
            judge.for_each_compiled(alike, compile, |job, compiled| {
                on_judged(job, judge.judge(&self.first(job).source, &compiled, depth), None)
            })?;
        }
        Ok(())
    }
}
