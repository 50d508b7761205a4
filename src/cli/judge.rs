//! `judge`.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::options::{Context, DebugBuild, ExtraTests, Overrides, duration};
use super::status::Status;
use super::watch;
use crate::jobs::bulk::Tally;
use crate::jobs::judge::{JudgeOptions, judge};
use crate::jobs::options::PackageOptions;
use crate::jobs::rejudge::{RejudgeOptions, rejudge, save_results};
use crate::judge::{Judgement, Locking};
use crate::report::{bulk, json, terminal};
use crate::util::{Error, Result, text};

#[derive(clap::Args)]
pub struct Args {
    /// The submissions, or folders of them
    #[arg(value_name = "SOURCE", required_unless_present = "list")]
    sources: Vec<PathBuf>,
    /// Go on after the first failing test
    #[arg(long)]
    all_tests: bool,
    /// Run only this test or plan entry; can be repeated
    #[arg(long = "test", value_name = "NAME")]
    tests: Vec<String>,
    /// Fail if tests.lock is missing or out of date
    #[arg(long)]
    locked: bool,
    /// Run again whenever a file is saved, failing tests first
    #[arg(long, conflicts_with_all = ["out", "queue", "list"])]
    watch: bool,
    #[command(flatten)]
    build: DebugBuild,
    #[command(flatten)]
    extra: ExtraTests,
    #[command(flatten)]
    bulk: Bulk,
    #[command(flatten)]
    overrides: Overrides,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Many submissions")]
struct Bulk {
    /// Judge the rows of this CSV file: problem,source; -p is then a folder of packages
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// Write results.csv and results.json here; after an interruption, go on from there
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// List the verdicts that differ from this earlier --out folder or --json file
    #[arg(long, value_name = "PATH")]
    compare: Option<PathBuf>,
    /// Have the workers of this Valkey or Redis server do the judging
    #[arg(long, value_name = "URL")]
    queue: Option<String>,
    /// How long to wait for a worker that can take a job, or for a lost server
    #[arg(long, value_name = "S", value_parser = duration, default_value = "60", requires = "queue")]
    wait: Duration,
}

pub fn run(context @ Context { global, console }: &Context, args: Args) -> Result<Status> {
    if args.sources.iter().any(|source| source.to_string_lossy().contains("://")) {
        return Err(
            Error::usage("a source cannot be a URL").hint("a queue's address goes after --queue")
        );
    }
    let package = PackageOptions {
        added_tests: Some(args.extra.count),
        locking: args.locked.then_some(Locking::Frozen),
        sanitizes: args.build.sanitize,
        ..args.overrides.options(None)
    };
    let package = match &args.sources[..] {
        [only] => package.for_source(only),
        _ => package,
    };
    let few = JudgeOptions {
        package,
        sources: args.sources,
        tests: args.tests,
        runs_every_test: args.all_tests,
    };
    let Bulk { list, out, compare, queue, wait } = args.bulk;
    let is_bulk = list.is_some() || out.is_some() || compare.is_some() || queue.is_some();
    let many =
        RejudgeOptions { judge: few, list, out, compare, queue: queue.map(|url| (url, wait)) };
    let show =
        |judgement: &Judgement| console.show(|| terminal::judgement(judgement, global.verbose));
    watch::run(context, args.watch, &many.judge.package, &[], &many.judge.sources, |failures| {
        if is_bulk || many.judge.names_a_contest_or_a_folder() {
            return in_bulk(context, &many);
        }
        let all = judge(&context.host(), &many.judge, failures, &show)?;
        console.document(
            || json!({ "submissions": all.iter().map(json::judgement).collect::<Value>() }),
        )?;
        Ok(Status::worst(all.iter().map(|own| {
            own.verdict.as_ref().map_or_else(|error| error.kind.into(), |&verdict| verdict.into())
        })))
    })
}

fn in_bulk(
    context @ Context { global, console }: &Context,
    options: &RejudgeOptions,
) -> Result<Status> {
    let results = rejudge(&context.host(), options, bulk::result, &|arrival| {
        let problem = Some(&*arrival.label.problem)
            .filter(|name| arrival.is_one_of_many_problems && !name.is_empty());
        console
            .show_midway(|| bulk::line(arrival.judgement, problem, arrival.worker, global.verbose))
    })?;
    console.show(|| bulk::summary(&results.tally))?;
    if global.json {
        console.stream(|out| bulk::write_json(out, &results))?;
    }
    let Tally { verdicts, errors, .. } = &results.tally;
    let verdicts = verdicts.iter().filter_map(|(verdict, _)| verdict.map(Status::from));
    let status = Status::worst(verdicts.chain(errors.iter().map(|&kind| kind.into())));
    let rest = if errors.is_empty() {
        ""
    } else {
        "; the same command tries those that were not judged again"
    };
    if let Some(folder) = &options.out {
        let [csv, json] = save_results(results, folder, bulk::write_csv, bulk::write_json)?;
        console.show(|| {
            text::printable(format!("wrote {} and {}{rest}\n", csv.display(), json.display()))
        })?;
    }
    Ok(status)
}
