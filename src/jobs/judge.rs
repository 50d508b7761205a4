//! Judging a few submissions on one problem.

use std::path::PathBuf;

use super::options::PackageOptions;
use super::watch::Failures;
use crate::formats::{holds_submissions, is_contest};
use crate::host::{Host, HostSettings};
use crate::judge::{Depth, Helpers, Judge, Judgement, Locking, build_tests};
use crate::util::{Result, files, limits};

pub struct JudgeOptions {
    pub package: PackageOptions,
    pub sources: Vec<PathBuf>,
    /// The tests or plan entries to run. Empty means all.
    pub tests: Vec<String>,
    pub runs_every_test: bool,
}

impl JudgeOptions {
    /// A folder holds submissions, unless the package calls it one program, or takes it as outputs.
    pub fn names_a_contest_or_a_folder(&self) -> bool {
        let is_program = |folder| {
            self.package.problem().is_ok_and(|problem| {
                problem.build.of_program(folder).is_some()
                    || problem.rules.kind.takes_outputs() && !holds_submissions(folder)
            })
        };
        self.sources.iter().any(|source| source.is_dir() && !is_program(source))
            || is_contest(&self.package.path().unwrap_or_default())
    }
}

/// The tests in `failures` are run first.
pub fn judge(
    settings: &HostSettings<'_>,
    options: &JudgeOptions,
    failures: &mut Failures<'_>,
    on_result: &dyn Fn(&Judgement) -> Result<()>,
) -> Result<Vec<Judgement>> {
    let mut problem = options.package.problem()?;
    if let [only] = &options.sources[..]
        && let only = &crate::util::aliases::real(only)
        && problem.build.of_program(only).is_none()
        && !problem.rules.kind.takes_outputs()
    {
        // A typing mistake should not wait for the tests to be built.
        files::checked_size(only, limits::SOURCE_BYTES, "a source")?;
        settings.table()?.identify(only)?;
    }
    let host = Host::start(settings)?;
    options.package.settle(&mut problem, &host)?;
    host.progress.warn_all(&problem.warnings);
    let helpers = Helpers::new(&problem, &host)?;
    let set = build_tests(&helpers, options.package.locking(Locking::Check)?, &options.tests)?;
    let reproducer = options.package.reproducer(&problem, settings);
    let (judge, mut judgements) = (Judge::new(&helpers.evaluator, &set, &reproducer), Vec::new());
    let compile = |source: &PathBuf| helpers.programs.compile_submission(source);
    judge.for_each_compiled(&options.sources, compile, |source, compiled| {
        judgements.push(match failures.retry(&judge, source, &compiled)? {
            Some(again) if !options.runs_every_test && !problem.rules.is_scored() => again,
            _ => {
                let judgement =
                    judge.judge(source, &compiled, Depth::for_submission(options.runs_every_test));
                failures.note(&judgement);
                on_result(&judgement).map(|()| judgement)?
            }
        });
        Ok(())
    })?;
    Ok(judgements)
}
