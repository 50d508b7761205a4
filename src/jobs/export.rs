//! Exporting a package: its tests are built, and its programs asked what the writer cannot know.

use std::path::Path;

use super::options::PackageOptions;
use crate::checkers::convention::Convention;
use crate::formats::{Destination, Judged, ProgramFacts, write_export};
use crate::host::{Host, HostSettings, Role, Source, Transcript};
use crate::judge::{
    Depth, Helpers, Judge, Judgement, Locking, MeasuredRuns, Reproducer, build_tests,
};
use crate::problem::{Test, TestSet};
use crate::util::{Error, Result, Verdict};

pub struct Exported {
    pub test_count: usize,
    /// About what the export lacks.
    pub warnings: Vec<String>,
}

pub fn export(
    settings: &HostSettings<'_>,
    options: &PackageOptions,
    destination: &Destination<'_>,
) -> Result<Exported> {
    let mut problem = options.problem()?;
    destination.check(&problem)?;
    let host = Host::start(settings)?;
    let rule = problem.time_rule.filter(|_| destination.infers_time_limit());
    let measured = &options.settle(&mut problem, &host)?;
    problem.time_rule = rule;
    host.progress.warn_all(&problem.warnings);
    let helpers = &Helpers::new(&problem, &host)?;
    let set = &build_tests(helpers, options.locking(Locking::Check)?, &[])?;
    host.progress.stage("exporting", None);
    let warnings =
        write_export(&problem, set, &Facts { helpers, set, measured }, destination, host.progress)?;
    Ok(Exported { test_count: set.tests.len(), warnings })
}

struct Facts<'a> {
    helpers: &'a Helpers<'a>,
    set: &'a TestSet,
    measured: &'a MeasuredRuns,
}

impl ProgramFacts for Facts<'_> {
    fn source(&self, path: &Path) -> Result<(&str, Source)> {
        self.helpers.programs.toolchains.source(path, &self.helpers.problem.build, Role::Helper)
    }

    fn convention(&self, checker: &Path, stated: Option<Convention>) -> Result<Convention> {
        let case = self.set.case(&self.set.tests[0])?;
        self.helpers.evaluator.checkers.convention(checker, stated, &case)?.map_err(Error::package)
    }

    fn transcript(&self, test: &Test) -> Result<Option<Transcript>> {
        let Helpers { problem, programs, evaluator, .. } = self.helpers;
        let compiled = problem.reference.as_ref().map(|path| programs.compile_submission(path));
        let Some(Ok(reference)) = compiled.transpose()? else { return Ok(None) };
        let limits = problem.rules.limits.for_helper();
        let outcome = evaluator.evaluate_under(limits, &reference, &self.set.case(test)?)?;
        Ok(outcome.transcript.filter(|_| outcome.later_pass.is_none()))
    }

    fn judge(&self, source: &Path) -> Result<Judged> {
        let (Helpers { programs, evaluator, .. }, reproducer) =
            (self.helpers, &Reproducer::default());
        let judge = Judge { evaluator, set: self.set, reproducer, measured: Some(self.measured) };
        let Judgement { verdict, graded, score, .. } =
            judge.judge(source, &programs.compile_submission(source), Depth::Decisive);
        let earns = |(score, _)| graded.map_or(score > 0.0, |graded| graded == Verdict::Accepted);
        let has_best_score = score.is_some_and(|(score, best)| score == best);
        Ok(Judged { verdict: verdict?, earns_points: score.is_some_and(earns), has_best_score })
    }
}
