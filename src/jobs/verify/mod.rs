//! Holding a package to everything that it says of itself.

mod audit;
mod checks;
mod claims;
mod expectation;
mod fingerprint;
mod judging;
mod remembering;
mod result;
mod settling;
mod skeletons;
mod timing;
mod verifier;

use std::cell::OnceCell;
use std::path::PathBuf;

use super::options::PackageOptions;
use super::watch::Failures;
use crate::host::{Cache, CacheKey, Host, HostSettings};
use crate::judge::{Helpers, Judge, Locking, MeasuredRuns, Reproducer, build_tests};
use crate::problem::{Problem, Solution};
use crate::util::{Error, Result};
pub use audit::Audit;
pub use expectation::Checked;
use fingerprint::fingerprint;
use remembering::WholeVerification;
pub use result::{Finding, Severity, Verification};
use settling::settle_then;
pub use timing::Timing;
pub use verifier::Verifier;

pub struct VerifyOptions {
    pub package: PackageOptions,
    /// Packages or folders of them, besides the one in `package`.
    pub paths: Vec<PathBuf>,
    /// Whether to run solutions even if nothing that they depend on has changed.
    pub reruns: bool,
    pub runs_every_test: bool,
}

/// The tests in `failures` are run first.
pub fn verify(
    settings: &HostSettings<'_>,
    options: &VerifyOptions,
    failures: &mut Failures<'_>,
    on_result: &dyn Fn(&Verification) -> Result<()>,
) -> Result<Vec<Verification>> {
    let (cache, locking) = (Cache::of_user()?, options.package.locking(Locking::Follow)?);
    // Starting the sandbox takes longer than repeating a verification does.
    let (host, mut verifications) = (OnceCell::new(), Vec::new());
    let (paths, warnings) = options.package.all_packages(&options.paths)?;
    settings.progress.warn_all(&warnings);
    let VerifyOptions { reruns, runs_every_test, .. } = *options;
    for path in paths {
        let loaded = options.package.problem_at(&path);
        let key_of = |problem: &Problem| {
            let package = fingerprint(problem, &settings.table().ok()?, &cache)?;
            let reproducer = options.package.reproducer(problem, settings);
            Some(WholeVerification {
                package,
                path: path.clone(),
                locking,
                reproducer,
                runs_every_test,
            })
        };
        let key = loaded.as_ref().ok().and_then(key_of);
        if let Some(known) = key.as_ref().filter(|_| !reruns).and_then(|key| cache.get(key)) {
            verifications.push(on_result(&known).map(|()| known)?);
            continue;
        }
        let host = host.get_or_init(|| Host::start(settings)).as_ref().map_err(Error::clone)?;
        let mut is_unchanged = false;
        let verify = |problem: &Problem, measured: &MeasuredRuns| {
            let reproducer = &options.package.reproducer(problem, settings);
            // Whatever stops this is reported by the verification itself.
            let _ = retry(problem, host, reproducer, failures);
            let verification = Verifier { reproducer, locking, measured, reruns, runs_every_test }
                .run(&path, problem, host);
            is_unchanged = key.is_some()
                && key_of(problem).map(|now| now.digest()) == key.as_ref().map(CacheKey::digest);
            verification
        };
        let load = || options.package.problem_at(&path);
        let verified =
            loaded.and_then(|own| settle_then(&options.package, own, load, host, verify));
        let mut verification =
            verified.unwrap_or_else(|error| Verification::of_broken(path.clone(), error));
        let models = verification.solutions.iter().filter(|checked| checked.solution.is_model());
        models.for_each(|checked| failures.note(&checked.judgement));
        on_result(&verification)?;
        key.iter().for_each(|key| key.update(&cache, &mut verification, is_unchanged));
        verifications.push(verification);
    }
    Ok(verifications)
}

/// Shows at once which accepted solutions still fail the tests that they failed in the last round.
fn retry(
    problem: &Problem,
    host: &Host<'_>,
    reproducer: &Reproducer,
    failures: &Failures<'_>,
) -> Result<()> {
    let mut failed = problem.all_solutions();
    failed.retain(|solution| solution.is_model() && failures.has(&solution.source));
    if failed.is_empty() {
        return Ok(());
    }
    let helpers = Helpers::keeping_warnings(problem, host)?;
    let set = build_tests(&helpers, Locking::Check, &[])?;
    let judge = Judge::new(&helpers.evaluator, &set, reproducer);
    failed.iter().try_for_each(|Solution { source, .. }| {
        failures.retry(&judge, source, &helpers.programs.compile_submission(source)).map(drop)
    })
}
