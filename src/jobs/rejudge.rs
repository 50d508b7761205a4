//! Judging folders and lists of submissions, here or through a queue, with a journal to go on from.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use super::bulk::{
    CSV_FILE, Earlier, Entry, JSON_FILE, Job, JobList, Journal, Label, PreparedProblem, Results,
    SubmissionList, Tally,
};
use super::judge::JudgeOptions;
use super::queue::{Server, judge_there};
use crate::host::{Host, HostSettings};
use crate::judge::{Judgement, Locking};
use crate::problem::Problem;
use crate::util::{Digest, Error, Muted, Result, files, text};

pub struct RejudgeOptions {
    pub judge: JudgeOptions,
    /// A CSV file of more submissions.
    pub list: Option<PathBuf>,
    /// The folder for the journal and the results.
    pub out: Option<PathBuf>,
    /// An earlier run's results.
    pub compare: Option<PathBuf>,
    /// A server's URL, and how long to wait for it or for a worker.
    pub queue: Option<(String, Duration)>,
}

/// One submission's result, as it arrives.
pub struct Arrival<'a> {
    pub judgement: &'a Judgement,
    pub label: Label,
    pub worker: Option<&'a str>,
    /// The first submission with the same source.
    pub same_as: Option<&'a Path>,
    pub is_one_of_many_problems: bool,
}

pub type View = fn(&mut dyn Write, &Results) -> io::Result<()>;

/// `to_json` gives what the journal keeps of a result, and `on_result` hears of it after that.
pub fn rejudge(
    settings: &HostSettings<'_>,
    options: &RejudgeOptions,
    to_json: fn(&Arrival<'_>) -> Value,
    on_result: &dyn Fn(&Arrival<'_>) -> Result<()>,
) -> Result<Results> {
    let reach = |(url, wait): &(String, Duration)| Server::reach(url).map(|own| (own, *wait));
    let server = options.queue.as_ref().map(reach).transpose()?;
    let earlier = options.compare.as_deref().map(Earlier::read).transpose()?;
    let (SubmissionList { packages, entries, .. }, package) =
        (submissions(settings, options)?, &options.judge.package);
    package.locking(Locking::Check)?;
    let (host, progress) = (Host::start(settings)?, settings.progress);
    let nameless = || Journal::nameless(&host.cache.scratch());
    let journal = options.out.as_deref().map_or_else(nameless, Journal::in_folder)?;
    let problems = Vec::from_iter(packages.iter().map(|(name, path)| {
        let mut problem = package.problem_at(path.as_ref().map_err(Error::clone)?)?;
        package.settle(&mut problem, &host)?;
        problem.warnings.iter().for_each(|warning| progress.warn(&format!("{name}: {warning}")));
        Ok(problem)
    }));
    let problems = Vec::from_iter(problems.iter().map(|problem: &Result<Problem>| {
        let problem = problem.as_ref().map_err(Error::clone)?;
        PreparedProblem::new(problem, &host, &options.judge, package.reproducer(problem, settings))
    }));
    if let ([Err(error)], None) = (&problems[..], &options.list) {
        return Err(error.clone());
    }
    let list = JobList::new(entries, &problems);
    let label = |index: usize, key: Option<Digest>| {
        let Entry { id, package, source } = &list.entries[index];
        let (problem, path) = (packages[*package].0.clone(), source.to_string_lossy().into_owned());
        Label { job: key.map(|key| key.to_string()), problem, id: id.clone(), path }
    };
    let (run, mut results) = (
        journal.run.clone(),
        Results { journal, positions: vec![None; list.entries.len()], tally: Tally::default() },
    );
    let mut open = Vec::new();
    for job in &list.jobs {
        let find = |index, key| results.journal.earlier(&label(index, Some(key)));
        let known = job
            .entries
            .iter()
            .map(|&index| find(index, job.key).or_else(|| find(index, job.old_key)));
        // The interrupted run has to have the result of every copy.
        let Some(known) = known.collect::<Option<Vec<_>>>() else {
            open.push(job);
            continue;
        };
        results.tally.resumed += known.len();
        job.entries
            .iter()
            .zip(known)
            .for_each(|(&index, own)| results.positions[index] = Some(own));
    }
    progress.stage("judging", Some(list.entries.len() - results.tally.resumed));
    let mut record =
        |index: usize, job: Option<&Job>, judgement: &Judgement, worker: Option<&str>| {
            let label = label(index, job.filter(|_| judgement.verdict.is_ok()).map(|job| job.key));
            let same_as =
                job.filter(|job| job.entries[0] != index).map(|job| &*list.first(job).source);
            let is_one_of_many_problems = packages.len() > 1;
            let arrival = Arrival { judgement, label, worker, same_as, is_one_of_many_problems };
            results.tally.errors.extend(judgement.verdict.as_ref().err().map(|error| error.kind));
            results.positions[index] = Some(results.journal.append(&to_json(&arrival))?);
            progress.step();
            on_result(&arrival)
        };
    for (index, error) in &list.refused {
        let judgement = Judgement::not_judged(&list.entries[*index].source, error.clone());
        record(*index, None, &judgement, None)?;
    }
    let mut on_judged = |job: &Job, mut judgement: Judgement, worker: Option<&str>| {
        let PreparedProblem { set, reproducer, .. } = list.prepared(job)?;
        job.entries.iter().try_for_each(|&index| {
            judgement.readdress(&list.entries[index].source, set, reproducer);
            record(index, Some(job), &judgement, worker)
        })
    };
    match &server {
        Some((server, wait)) => {
            judge_there(server, &list, &open, &run, *wait, progress, &mut on_judged)?
        }
        None => list.judge_here(
            &open,
            &Host { progress: &Muted(progress), ..host.clone() },
            &mut on_judged,
        )?,
    }
    results.tally.copies = list.jobs.iter().map(|job| job.entries.len() - 1).sum();
    results
        .count(earlier)
        .map_err(|cause| Error::host(format!("cannot read the results back: {cause}")))?;
    Ok(results)
}

/// Returns the two files. The journal stays for as long as some submission is not judged.
pub fn save_results(
    results: Results,
    folder: &Path,
    csv: View,
    json: View,
) -> Result<[PathBuf; 2]> {
    let paths = [CSV_FILE, JSON_FILE].map(|name| folder.join(name));
    for (path, view) in paths.iter().zip([csv, json]) {
        files::replace_with(path, |out| view(out, &results))?;
    }
    if results.tally.errors.is_empty() {
        results.journal.close()?;
    }
    Ok(paths)
}

fn submissions(settings: &HostSettings<'_>, options: &RejudgeOptions) -> Result<SubmissionList> {
    let root = options.judge.package.path().unwrap_or_default();
    files::or_here(&root).metadata().map_err(|cause| files::unreadable(&root, cause))?;
    let contest = options.judge.package.contest(settings.progress)?;
    let (mut list, table) = (SubmissionList::new(&root, contest.as_ref()), settings.table()?);
    options.judge.sources.iter().try_for_each(|path| list.add_path(path, &table))?;
    options.list.iter().try_for_each(|path| list.add_list(path))?;
    if let Some(first) = list.skipped.first() {
        let (count, first) = (text::plural(list.skipped.len(), "file"), first.display());
        settings.progress.warn(&format!("left out {count} in no known language, such as {first}"));
    }
    Ok(list)
}
