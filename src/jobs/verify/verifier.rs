//! Verifying one problem: its tests, its helpers, and then each solution.

use std::path::Path;

use super::audit::Audit;
use super::checks::failed_check;
use super::claims::false_claims;
use super::expectation::{Checked, surprise};
use super::judging::{Judged, Judging};
use super::remembering::setting;
use super::result::Verification;
use super::skeletons::broken_skeletons;
use super::timing::Timing;
use crate::host::Host;
use crate::input::spec::Reach;
use crate::judge::{
    Depth, Helpers, Judge, Locking, MeasuredRuns, Reproducer, build_tests_and_solutions,
};
use crate::problem::{Problem, Solution};
use crate::util::{Error, ErrorKind, Result, Verdict, parallel};

pub struct Verifier<'a> {
    pub reproducer: &'a Reproducer,
    pub locking: Locking,
    pub measured: &'a MeasuredRuns,
    /// Whether to ignore the judgements that the cache has.
    pub reruns: bool,
    /// Whether a solution that should be too slow gets the whole time limit after its first timeout too.
    pub runs_every_test: bool,
}

impl Verifier<'_> {
    pub fn run(&self, path: &Path, problem: &Problem, host: &Host<'_>) -> Verification {
        let (name, root) = (Some(problem.name.clone()), problem.root.clone().unwrap_or_default());
        let mut found =
            Verification { path: path.to_owned(), name, root, ..Verification::default() };
        problem.warnings.iter().for_each(|warning| found.warn(Error::package(warning)));
        let checked = Helpers::keeping_warnings(problem, host).and_then(|helpers| {
            let checked = self.check_all(&helpers, &mut found);
            let kept = helpers.programs.kept_warnings.iter().flat_map(|kept| kept.lock().clone());
            kept.for_each(|warning| found.warn(Error::package(warning)));
            checked
        });
        checked.err().into_iter().for_each(|error| found.fail(error));
        found
    }

    fn check_all(&self, helpers: &Helpers<'_>, found: &mut Verification) -> Result<()> {
        let (Helpers { problem, host, evaluator, .. }, solutions) =
            (helpers, helpers.problem.all_solutions());
        let sources = Vec::from_iter(solutions.iter().map(|solution| &solution.source));
        let (ref set, compiled) = build_tests_and_solutions(helpers, self.locking, &sources)?;
        found.validated = helpers.validators.exist();
        (found.test_count, found.wrote_lock) = (Some(set.tests.len()), set.wrote_lock);
        if !found.validated {
            let help = "name one with --validator, or with `validator` in problem.toml";
            found.warn(
                Error::package("there is no validator, so the inputs are unchecked").hint(help),
            );
        }
        let checks =
            problem.checks.iter().filter(|check| found.validated || check.output.is_some());
        let failures =
            parallel::map(host.jobs, &Vec::from_iter(checks), |check| failed_check(helpers, check));
        found.check_count = failures.len();
        failures.into_iter().flatten().for_each(|failure| found.fail(failure));
        broken_skeletons(helpers).into_iter().for_each(|error| found.fail(error));
        if let Some(spec) = problem.spec() {
            let mut reach = Reach::new(spec);
            let each = parallel::try_map(host.jobs, &set.tests, |test| {
                Ok(spec.validate(&set.input(test)?).ok())
            })?;
            each.iter().flatten().for_each(|one| reach.merge(one));
            found.bounds = spec.bounds(&reach);
            spec.unreached(&reach).into_iter().for_each(|gap| found.warn(gap));
        }
        if problem.reference.is_none() && !problem.rules.kind.takes_outputs() {
            let help = "name one with --ref, or with `reference` in problem.toml";
            found.warn(
                Error::package("there is no reference solution, so the answers are unchecked")
                    .hint(help),
            );
        }
        let judge =
            Judge { measured: Some(self.measured), ..Judge::new(evaluator, set, self.reproducer) };
        let Self { reruns, runs_every_test, .. } = *self;
        let judging = Judging { judge, setting: setting(&judge)?, reruns, runs_every_test };
        for judged in judging.all(&solutions, &compiled) {
            self.check(problem, &judge, judged, found)?;
        }
        found.timing = Timing::of(&found.solutions, problem.rules.limits.time)
            .filter(|_| !problem.rules.kind.takes_outputs());
        let warnings = Vec::from_iter(found.timing.iter().flat_map(Timing::warnings));
        let doubts;
        (found.audit, doubts) = Audit::run(helpers, set, &found.solutions)?;
        warnings.into_iter().chain(doubts).for_each(|warning| found.warn(warning));
        Ok(())
    }

    fn check(
        &self,
        problem: &Problem,
        judge: &Judge<'_>,
        Judged { solution, compiled, depth, key, mut entry, is_cached }: Judged<'_>,
        found: &mut Verification,
    ) -> Result<()> {
        let Solution { source, place, .. } = solution;
        let (program, cache) =
            (compiled.iter().flatten().next(), &judge.evaluator.programs.host.cache);
        let prints_before = is_cached.then_some(entry.1.len());
        let (first_finding, (judgement, prints)) = (found.findings.len(), &mut entry);
        let (mut errors, mut judge_error) = (Some(Vec::new()), None);
        match &judgement.verdict {
            // Another tool's package can have solutions in languages that the table lacks.
            Err(error)
                if error.kind == ErrorKind::Toolchain
                    || error.kind == ErrorKind::Usage && problem.policy.skips_unusable_programs =>
            {
                found.skip(source, error);
                errors = None;
            }
            Err(error) => errors = Some(vec![error.clone().in_package().at(place.as_ref())]),
            Ok(Verdict::JudgeError) => {
                let why = judgement
                    .failure
                    .as_ref()
                    .map(|own| format!("{}: {}", own.subject, own.reason));
                judge_error =
                    Some(Error::package(why.unwrap_or_default()).context(source.display()));
            }
            Ok(verdict) => {
                let surprise =
                    surprise(solution, judgement, *verdict).map(|error| error.at(place.as_ref()));
                let claims = solution.pitfall.as_ref().zip(program);
                let refuted = claims.map(|(pitfall, program)| {
                    false_claims(judge, pitfall, program, judgement, prints)
                });
                errors = Some(
                    surprise.into_iter().chain(refuted.transpose()?.unwrap_or_default()).collect(),
                );
            }
        }
        let as_expected = errors.as_ref().map(|errors| errors.is_empty() && judge_error.is_none());
        errors.into_iter().flatten().for_each(|error| found.fail(error));
        match &key {
            Some(key) if as_expected != Some(true) => cache.remove(key),
            Some(key) if prints_before != Some(entry.1.len()) => cache.put(key, &entry),
            _ => {}
        }
        let (solution, findings) = (solution.clone(), first_finding..found.findings.len());
        found.solutions.push(Checked {
            solution,
            judgement: entry.0,
            as_expected,
            is_cached,
            is_brief: depth == Depth::BriefAfterTimeout,
            findings,
        });
        judge_error.map_or(Ok(()), Err)
    }
}
