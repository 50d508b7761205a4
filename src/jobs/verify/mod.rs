//! Holding a package to everything that it says of itself.

mod audit;
mod checks;
mod expectation;
mod fingerprint;
mod judgement_cache;
mod timing;

use std::path::{Path, PathBuf};

use crate::checkers::tokens;
use crate::host::{Compiled, Host, Program};
use crate::input::spec::{Bounds, Reach};
use crate::judge::{Judge, Judgement, Jury, Locking, MeasuredRuns, Outcome, Reproducer, TestSet};
use crate::problem::{Behaviour, Claim, Pitfall, Problem, Solution};
use crate::util::{Error, ErrorKind, Result, Verdict, parallel, text};
pub use audit::Audit;
use expectation::surprise;
pub use fingerprint::fingerprint;
use judgement_cache::{Memory, Prints};
pub use timing::Timing;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
}

#[derive(Debug)]
pub struct Finding {
    pub severity: Severity,
    pub error: Error,
}

#[derive(Debug)]
pub struct Checked {
    pub solution: Solution,
    pub judgement: Judgement,
    /// `None` when it was skipped.
    pub as_expected: Option<bool>,
    /// Whether the judgement is from an earlier run.
    pub is_cached: bool,
    /// Where the findings about it are among the verification's.
    pub findings: std::ops::Range<usize>,
}

#[derive(Debug, Default)]
pub struct Verification {
    pub path: PathBuf,
    pub name: Option<String>,
    /// `None` when the tests could not be built.
    pub test_count: Option<usize>,
    /// Tests of the validators and the checker.
    pub check_count: usize,
    /// Differs from `path` for a zip file.
    pub root: PathBuf,
    pub validated: bool,
    pub wrote_lock: bool,
    pub solutions: Vec<Checked>,
    pub timing: Option<Timing>,
    pub audit: Audit,
    pub bounds: Vec<Bounds>,
    pub findings: Vec<Finding>,
}

impl Verification {
    pub fn of_broken(path: PathBuf, error: Error) -> Self {
        Self {
            path,
            findings: vec![Finding { severity: Severity::Error, error }],
            ..Self::default()
        }
    }

    pub fn run(
        path: PathBuf,
        problem: &Problem,
        host: &Host<'_>,
        reproducer: &Reproducer,
        locking: Locking,
        measured: &MeasuredRuns,
        reruns: bool,
    ) -> Self {
        let name = Some(problem.name.clone());
        let mut verification =
            Self { path, name, root: problem.root.clone().unwrap_or_default(), ..Self::default() };
        for warning in &problem.warnings {
            verification.warn(Error::package(warning));
        }
        let checked = Jury::new(problem, host).map(Jury::keeping_warnings).and_then(|mut jury| {
            let checked = verification.check_all(&jury, reproducer, locking, measured, reruns);
            jury.take_warnings()
                .into_iter()
                .for_each(|warning| verification.warn(Error::package(warning)));
            checked
        });
        if let Err(error) = checked {
            verification.fail(error);
        }
        verification
    }

    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        self.findings
            .iter()
            .filter(|finding| finding.severity == Severity::Error)
            .map(|finding| &finding.error)
    }

    pub fn ok(&self) -> bool {
        self.errors().next().is_none()
    }

    pub fn warn(&mut self, error: Error) {
        self.findings.push(Finding { severity: Severity::Warning, error });
    }

    fn fail(&mut self, error: Error) {
        self.findings.push(Finding { severity: Severity::Error, error });
    }

    /// Solutions that are skipped for one reason share a warning.
    fn skip(&mut self, source: &Path, error: &Error) {
        let source = source.display().to_string();
        let why = format!(": {}", error.message.replace(&source, "it"));
        let is_same = |finding: &&mut Finding| {
            finding.error.message.starts_with("skipped ") && finding.error.message.ends_with(&why)
        };
        match self.findings.iter_mut().find(is_same) {
            Some(Finding { error: Error { message, .. }, .. }) => {
                message.insert_str(message.len() - why.len(), &format!(", {source}"))
            }
            None => self.warn(Error { message: format!("skipped {source}{why}"), ..error.clone() }),
        }
    }

    fn check_all(
        &mut self,
        jury: &Jury<'_>,
        reproducer: &Reproducer,
        locking: Locking,
        measured: &MeasuredRuns,
        reruns: bool,
    ) -> Result<()> {
        let (problem, host, set) = (jury.problem, jury.host, TestSet::build(jury, locking, &[])?);
        self.validated = jury.has_validator();
        (self.test_count, self.wrote_lock) = (Some(set.tests.len()), set.wrote_lock);
        if !self.validated {
            let help = "name one with --validator, or with `validator` in problem.toml";
            self.warn(
                Error::package("there is no validator, so the inputs are unchecked").hint(help),
            );
        }
        let checks = Vec::from_iter(
            problem.checks.iter().filter(|check| self.validated || check.output.is_some()),
        );
        self.check_count = checks.len();
        let failures = parallel::map(host.jobs, &checks, |check| checks::failure(jury, check));
        failures.into_iter().flatten().for_each(|failure| self.fail(failure));
        if let Some(spec) = problem.spec() {
            let mut reach = Reach::new(spec);
            parallel::try_map(host.jobs, &set.tests, |test| {
                Ok(spec.validate(&set.input(test)?).ok())
            })?
            .iter()
            .flatten()
            .for_each(|one| reach.merge(one));
            self.bounds = spec.bounds(&reach);
            spec.unreached(&reach).into_iter().for_each(|gap| self.warn(gap));
        }
        if problem.reference.is_none() {
            let help = "name one with --ref, or with `reference` in problem.toml";
            self.warn(
                Error::package("there is no reference solution, so the answers are unchecked")
                    .hint(help),
            );
        }
        let solutions = problem.all_solutions();
        let judge = Judge { jury, set: &set, reproducer, is_careful: true, measured };
        let memory = Memory::new(&judge, reruns)?;
        judge.for_each_compiled(
            &solutions,
            |solution| jury.compile(&solution.source),
            |solution, compiled| self.check(&judge, &memory, solution, &compiled),
        )?;
        self.timing = Timing::of(&self.solutions, problem.limits.time);
        let warnings: Vec<Error> = self.timing.iter().flat_map(Timing::warnings).collect();
        let (audit, doubts) = Audit::run(jury, &set, &self.solutions)?;
        self.audit = audit;
        warnings.into_iter().chain(doubts).for_each(|warning| self.warn(warning));
        Ok(())
    }

    fn check(
        &mut self,
        judge: &Judge<'_>,
        memory: &Memory<'_>,
        solution: &Solution,
        compiled: &Result<Compiled>,
    ) -> Result<()> {
        let part = judge.set.part(&solution.only);
        let judge = &Judge { set: part.as_ref().unwrap_or(judge.set), ..*judge };
        let program = compiled.as_ref().ok().and_then(|compiled| compiled.as_ref().ok());
        let known = program.and_then(|program| memory.recall(solution, program));
        let is_cached = known.is_some();
        let (judgement, mut prints) = known.unwrap_or_else(|| {
            (judge.judge(&solution.source, compiled, expectation::depth(solution)), Prints::new())
        });
        let prints_before = prints.len();
        let (source, place) = (solution.source.display(), solution.place.as_ref());
        let (errors_before, first_finding) = (self.errors().count(), self.findings.len());
        let mut is_skipped = false;
        match &judgement.verdict {
            // Another tool's package can have solutions in languages that the table lacks.
            Err(error)
                if error.kind == ErrorKind::Toolchain
                    || error.kind == ErrorKind::Usage && judge.jury.problem.is_foreign =>
            {
                self.skip(&solution.source, error);
                is_skipped = true;
            }
            Err(error) => self.fail(error.clone().in_package().at(place)),
            Ok(Verdict::JudgeError) => {
                let failure = judgement
                    .failure
                    .as_ref()
                    .map(|failure| format!("{}: {}", failure.subject, failure.reason));
                let error = Error::package(failure.unwrap_or_default()).context(&source);
                self.solutions.push(Checked {
                    solution: solution.clone(),
                    judgement,
                    as_expected: Some(false),
                    is_cached,
                    findings: first_finding..first_finding,
                });
                return Err(error);
            }
            Ok(verdict) => {
                if let Some(error) = surprise(solution, &judgement, *verdict) {
                    self.fail(error.at(place));
                }
                if let Some((pitfall, program)) = solution.pitfall.as_ref().zip(program) {
                    self.check_claims(judge, pitfall, program, &judgement, &mut prints)?;
                }
            }
        }
        let as_expected = (!is_skipped).then(|| self.errors().count() == errors_before);
        match program {
            Some(program) if as_expected != Some(true) => memory.forget(solution, program),
            Some(program) if !is_cached || prints.len() > prints_before => {
                memory.keep(solution, program, &judgement, &prints)
            }
            _ => {}
        }
        self.solutions.push(Checked {
            solution: solution.clone(),
            judgement,
            as_expected,
            is_cached,
            findings: first_finding..self.findings.len(),
        });
        Ok(())
    }

    fn check_claims(
        &mut self,
        judge: &Judge<'_>,
        pitfall: &Pitfall,
        program: &Program,
        judgement: &Judgement,
        prints: &mut Prints,
    ) -> Result<()> {
        let verdict_on = |claim: &Claim| {
            judgement
                .tests
                .iter()
                .find(|result| result.name == claim.test)
                .map(|result| result.verdict)
        };
        let mut refute = |claim: &Claim, how: String| {
            let message = format!("pitfall `{}` {how}", pitfall.name);
            self.fail(Error::new(ErrorKind::FalseClaim, message).at(Some(&claim.place)));
        };
        for claim in &pitfall.claims {
            let (test, verdict) = (&claim.test, verdict_on(claim).unwrap_or(Verdict::JudgeError));
            match &claim.does {
                Behaviour::Fails if verdict == Verdict::Accepted => {
                    refute(claim, format!("passes its witness `{test}`"))
                }
                Behaviour::Passes if verdict != Verdict::Accepted => {
                    refute(claim, format!("gets {verdict} on `{test}`, which it is said to pass"))
                }
                Behaviour::Prints(claimed) => {
                    if prints.iter().all(|(known, _)| known != test) {
                        prints.push((test.clone(), printed(judge, program, test)?));
                    }
                    let printed = prints
                        .iter()
                        .find(|(known, _)| known == test)
                        .map_or(&[][..], |(_, printed)| printed);
                    if !tokens::split(printed).eq(tokens::split(claimed.as_bytes())) {
                        let [printed, claimed] = [printed, claimed.as_bytes()]
                            .map(|bytes| text::snippet(bytes.trim_ascii(), 60));
                        refute(claim, format!("prints `{printed}` on `{test}`, not `{claimed}`"));
                    }
                }
                Behaviour::Fails | Behaviour::Passes => {}
            }
        }
        let mut exposing = pitfall.claims.iter().filter(|claim| claim.does != Behaviour::Passes);
        if let Some(first) = exposing.clone().next().filter(|claim| claim.does != Behaviour::Fails)
            && exposing.all(|claim| verdict_on(claim) == Some(Verdict::Accepted))
        {
            refute(
                first,
                "is not exposed by any test under `shows`: it prints the right answer there"
                    .to_owned(),
            );
        }
        Ok(())
    }
}

fn printed(judge: &Judge<'_>, program: &Program, name: &str) -> Result<Vec<u8>> {
    let Some(test) = judge.set.test(name) else {
        return Ok(Vec::new());
    };
    Ok(Outcome::new(judge.jury, program, &judge.set.input(test)?, &judge.set.answer(test)?)?
        .run
        .stdout)
}
