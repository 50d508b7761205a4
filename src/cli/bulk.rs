//! `judge`, on folders and lists of submissions.

use std::io;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::{Context, Status, args, queueing};
use crate::formats::enclosing;
use crate::host::Host;
use crate::jobs::bulk::{
    CSV_FILE, Earlier, JSON_FILE, Job, JobList, Journal, Label, Position, PreparedProblem,
    Standing, SubmissionList,
};
use crate::jobs::queue::judge_there;
use crate::judge::Judgement;
use crate::problem::Problem;
use crate::report::bulk as view;
use crate::report::bulk::{Comparison, Tally};
use crate::util::{Error, Muted, Progress, Result, files, text};

pub fn judge(
    context @ Context { global, console }: &Context,
    args: &args::Judge,
) -> Result<Status> {
    let server = args.bulk.queue.as_deref().map(queueing::server).transpose()?;
    let earlier = args.bulk.compare.as_deref().map(Earlier::read).transpose()?;
    let (SubmissionList { packages, entries, .. }, locking) =
        (roster(context, args)?, args.locking()?);
    let host = global.host(console)?;
    let journal = args
        .bulk
        .out
        .as_deref()
        .map_or_else(|| Journal::nameless(&host.cache.scratch()), Journal::in_folder)?;

    let load = |(name, path): &(String, Result<std::path::PathBuf>)| {
        let mut problem = args
            .overrides
            .problem_with_tests(Some(path.as_ref().map_err(Error::clone)?), &args.extra)?;
        args.settle(&mut problem, &host)?;
        problem.warnings.iter().for_each(|warning| console.warn(&format!("{name}: {warning}")));
        Ok(problem)
    };
    let problems: Vec<Result<Problem>> = packages.iter().map(load).collect();
    let problems = Vec::from_iter(problems.iter().map(|problem| {
        let problem = problem.as_ref().map_err(Error::clone)?;
        let reproducer = args.overrides.reproducer(problem, global, Some(&args.extra));
        PreparedProblem::new(problem, &host, locking, &args.tests, args.all_tests, reproducer)
    }));
    if let ([Err(error)], None) = (&problems[..], &args.bulk.list) {
        return Err(error.clone());
    }
    let job_list = JobList::new(entries, &problems);

    let (names, run) = (packages.into_iter().map(|(name, _)| name).collect(), journal.run.clone());
    let mut recorder = Recorder {
        context,
        job_list: &job_list,
        names,
        journal,
        positions: vec![None; job_list.entries.len()],
        tally: Tally::default(),
        failure: Status::Fine,
    };

    let open = Vec::from_iter(job_list.jobs.iter().filter(|job| !recorder.resume(job)));
    console.stage("judging", Some(job_list.entries.len() - recorder.tally.resumed));
    for (index, error) in &job_list.refused {
        recorder.record(
            *index,
            None,
            &Judgement::not_judged(&job_list.entries[*index].source, error.clone()),
            None,
        )?;
    }
    let mut sink = |job: &Job, mut judgement: Judgement, worker: Option<&str>| {
        let PreparedProblem { set, reproducer, .. } = job_list.prepared(job)?;
        job.entries.iter().try_for_each(|&index| {
            judgement.readdress(&job_list.entries[index].source, set, reproducer);
            recorder.record(index, Some(job), &judgement, worker)
        })
    };
    match &server {
        Some(server) => {
            judge_there(server, &job_list, &open, &run, args.bulk.wait, console, &mut sink)?
        }
        None => job_list.judge_here(
            &open,
            &Host { progress: &Muted(console), ..host.clone() },
            &mut sink,
        )?,
    }
    recorder.finish(earlier, args.bulk.out.as_deref())
}

fn roster(Context { global, console }: &Context, args: &args::Judge) -> Result<SubmissionList> {
    let root = args.overrides.package.clone().or_else(enclosing).unwrap_or_default();
    files::or_here(&root).metadata().map_err(|cause| files::unreadable(&root, cause))?;
    let (mut roster, table) = (SubmissionList::new(&root), global.table()?);
    args.sources.iter().try_for_each(|path| roster.add_path(path, &table))?;
    args.bulk.list.iter().try_for_each(|path| roster.add_list(path))?;
    if let [first, ..] = &roster.skipped[..] {
        console.warn(&format!(
            "left out {} in no known language, such as {}",
            text::plural(roster.skipped.len(), "file"),
            first.display()
        ));
    }
    Ok(roster)
}

/// Keeps and shows each result as it arrives.
struct Recorder<'a> {
    context: &'a Context,
    job_list: &'a JobList<'a>,
    /// Of the problems.
    names: Vec<String>,
    journal: Journal,
    /// For each entry.
    positions: Vec<Option<Position>>,
    tally: Tally,
    /// The worst reason why one was not judged.
    failure: Status,
}

impl Recorder<'_> {
    fn label(&self, index: usize, job: Option<&Job>) -> Label {
        let entry = &self.job_list.entries[index];
        Label {
            job: job.map(|job| job.key.to_string()),
            problem: self.names[entry.package].clone(),
            id: entry.id.clone(),
            path: entry.source.to_string_lossy().into_owned(),
        }
    }

    /// Whether the interrupted run has the result of every copy.
    fn resume(&mut self, job: &Job) -> bool {
        let positions =
            job.entries.iter().map(|&index| self.journal.earlier(&self.label(index, Some(job))));
        let Some(positions) = positions.collect::<Option<Vec<_>>>() else { return false };
        self.tally.resumed += positions.len();
        job.entries
            .iter()
            .zip(positions)
            .for_each(|(&index, position)| self.positions[index] = Some(position));
        true
    }

    fn record(
        &mut self,
        index: usize,
        job: Option<&Job>,
        judgement: &Judgement,
        worker: Option<&str>,
    ) -> Result<()> {
        let Context { global, console } = self.context;
        let label = self.label(index, job.filter(|_| judgement.verdict.is_ok()));
        let original = job
            .filter(|job| job.entries[0] != index)
            .map(|job| self.job_list.first(job).source.to_string_lossy());
        self.positions[index] = Some(self.journal.append(&view::result(
            judgement,
            &label,
            worker,
            original.as_deref(),
        ))?);
        self.failure = self
            .failure
            .max(judgement.verdict.as_ref().map_or_else(Status::from, |_| Status::Fine));
        console.step();
        console.show_midway(|| {
            view::line(
                judgement,
                Some(&*label.problem).filter(|name| self.names.len() > 1 && !name.is_empty()),
                worker,
                global.verbose,
            )
        })
    }

    fn results(&self) -> impl Iterator<Item = io::Result<Value>> {
        self.positions
            .iter()
            .map(|position| self.journal.read(position.ok_or(io::ErrorKind::NotFound)?))
    }

    fn count(&mut self, mut earlier: Option<Earlier>) -> io::Result<()> {
        let (mut verdicts, mut comparison) = (Vec::new(), Comparison::default());
        for result in self.results() {
            let now = Standing::deserialize(result?)?;
            match verdicts.iter_mut().find(|(verdict, _)| *verdict == now.verdict) {
                Some((_, count)) => *count += 1,
                None => verdicts.push((now.verdict, 1)),
            }
            let Some(earlier) = &mut earlier else { continue };
            let before = earlier.mark_of(&now);
            comparison.earlier.push(before);
            comparison
                .changes
                .extend(before.filter(|before| *before != now.mark()).map(|before| (before, now)));
        }
        self.tally.verdicts = verdicts;
        self.tally.copies = self.job_list.jobs.iter().map(|job| job.entries.len() - 1).sum();
        self.tally.comparison =
            earlier.map(|earlier| Comparison { gone: earlier.unmatched(), ..comparison });
        Ok(())
    }

    fn finish(mut self, earlier: Option<Earlier>, out: Option<&Path>) -> Result<Status> {
        let Context { global, console } = self.context;
        self.count(earlier)
            .map_err(|cause| Error::host(format!("cannot read the results back: {cause}")))?;
        console.show(|| view::summary(&self.tally))?;
        if global.json {
            console.stream(|out| view::write_json(out, self.results(), &self.tally))?;
        }
        let verdicts = self.tally.verdicts.iter().filter_map(|(verdict, _)| *verdict);
        let status = verdicts.map(Status::from).fold(self.failure, Status::max);
        let Some(folder) = out else { return Ok(status) };
        let [csv, json] = [CSV_FILE, JSON_FILE].map(|name| folder.join(name));
        files::replace_with(&csv, |out| view::write_csv(out, self.results(), &self.tally))?;
        files::replace_with(&json, |out| view::write_json(out, self.results(), &self.tally))?;
        let is_whole = self.failure == Status::Fine;
        let rest =
            if is_whole { "" } else { "; the same command tries those that were not judged again" };
        console.show(|| {
            text::printable(format!("wrote {} and {}{rest}\n", csv.display(), json.display()))
        })?;
        if is_whole {
            self.journal.close()?;
        }
        Ok(status)
    }
}
