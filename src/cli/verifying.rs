//! `verify`.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Context, Status, args, setup, watching};
use crate::formats::{enclosing, packages_in};
use crate::host::{Cache, Host};
use crate::jobs::verify::{self, Verification};
use crate::jobs::watch::Failures;
use crate::judge::{Judge, Jury, Locking, Reproducer, TestSet, infer_time_limit};
use crate::problem::Problem;
use crate::report::{json, junit, terminal, verification};
use crate::util::{Digest, Error, ErrorKind, Key, Result, files};

pub fn verify(context: &Context, args: &args::Verify) -> Result<Status> {
    args.junit.iter().try_for_each(|path| files::check_replaceable(path, junit::START))?;
    let mut failures = Failures::default();
    let mut round = || verify_each(context, args, &mut failures);
    if args.watch {
        watching::repeat(context, &args.overrides, &args.packages, &[], round)
    } else {
        round()
    }
}

pub fn status_of(verification: &Verification) -> Status {
    let status = |error: &Error| {
        if error.kind == ErrorKind::FalseClaim { Status::Finding } else { error.into() }
    };
    verification.errors().map(status).fold(Status::Fine, Status::max)
}

fn verify_each(
    context @ Context { global, console }: &Context,
    args: &args::Verify,
    failures: &mut Failures,
) -> Result<Status> {
    let overrides = &args.overrides;
    let named: Vec<PathBuf> = args.packages.iter().chain(&overrides.package).cloned().collect();
    let paths: Vec<PathBuf> = match named[..] {
        [] => packages_in(&enclosing().unwrap_or_default()),
        _ => named.iter().flat_map(|path| packages_in(path)).collect(),
    };
    let (cache, locking) = (setup::cache()?, overrides.locking(&args.lock, Locking::Follow)?);
    // Starting the sandbox takes longer than repeating a report does.
    let host = OnceCell::<Result<Host<'_>>>::new();
    let (mut status, mut documents, mut suites) = (Status::Fine, Vec::new(), Vec::new());
    for path in paths {
        let loaded = overrides.problem_with_tests(Some(&path), &args.extra);
        let key = |problem: &Problem| report_key(context, args, &path, problem, locking, &cache);
        let key_before = loaded.as_ref().ok().and_then(key);
        if let Some((text, document)) = key_before
            .filter(|_| !args.rerun && args.junit.is_none())
            .and_then(|key| recall(&cache, key))
        {
            console.show(|| text)?;
            documents.extend(
                global.json.then(|| serde_json::from_str::<Value>(&document).ok()).flatten(),
            );
            continue;
        }
        let host = host.get_or_init(|| global.host(console)).as_ref().map_err(Error::clone)?;
        let verified = loaded.and_then(|mut problem| {
            let measured = infer_time_limit(&mut problem, host)?;
            let reproducer = overrides.reproducer(&problem, global, Some(&args.extra));
            // Whatever stops this is reported by the verification itself.
            let _ = retry(context, &problem, host, &reproducer, failures);
            Ok((
                Verification::run(
                    path.clone(),
                    &problem,
                    host,
                    &reproducer,
                    locking,
                    &measured,
                    args.rerun,
                ),
                problem,
            ))
        });
        let (mut verification, is_unchanged) = match verified {
            Ok((verification, problem)) => {
                (verification, key_before.is_some() && key(&problem) == key_before)
            }
            Err(error) => (Verification::of_broken(path.clone(), error), false),
        };
        status = status.max(status_of(&verification));
        suites.extend(args.junit.is_some().then(|| junit::suite(&verification)));
        let models = verification
            .solutions
            .iter()
            .filter(|checked| args.watch && checked.solution.is_model());
        models.for_each(|checked| failures.note(&checked.judgement));
        console.show(|| verification::verification(&verification, global.verbose))?;
        documents.push(json::verification(&verification));

        // A toolchain that does not work may be mended without any change that shows.
        let is_whole = verification.solutions.iter().all(|checked| checked.as_expected.is_some());
        match key_before {
            Some(key) if is_unchanged && is_whole && verification.ok() => {
                verification.solutions.iter_mut().for_each(|checked| checked.is_cached = true);
                let shown = (
                    verification::verification(&verification, global.verbose),
                    json::verification(&verification).to_string(),
                );
                cache.put(key, &postcard::to_stdvec(&shown).unwrap_or_default());
            }
            Some(key) => cache.remove(key),
            None => {}
        }
    }
    console.document(|| json!({ "packages": documents }))?;
    args.junit
        .iter()
        .try_for_each(|path| files::replace(path, junit::document(&suites).as_bytes()))?;
    Ok(status)
}

/// Shows at once which accepted solutions still fail the tests that they failed in the last round.
fn retry(
    Context { console, .. }: &Context,
    problem: &Problem,
    host: &Host<'_>,
    reproducer: &Reproducer,
    failures: &Failures,
) -> Result<()> {
    let mut failed = problem.all_solutions();
    failed.retain(|solution| solution.is_model() && failures.has(&solution.source));
    if failed.is_empty() {
        return Ok(());
    }
    let jury = Jury::new(problem, host)?.keeping_warnings();
    let set = TestSet::build(&jury, Locking::Check, &[])?;
    let judge = Judge::plain(&jury, &set, reproducer);
    let again = failed.iter().filter_map(|solution| {
        failures.retry(&judge, &solution.source, &jury.compile(&solution.source))
    });
    again.into_iter().try_for_each(|again| console.show(|| terminal::still_failing(&again)))
}

fn recall(cache: &Cache, key: Digest) -> Option<(String, String)> {
    postcard::from_bytes(&cache.get(key)?).ok()
}

/// `None` where the report cannot be kept whole.
fn report_key(
    Context { global, .. }: &Context,
    args: &args::Verify,
    path: &Path,
    problem: &Problem,
    locking: Locking,
    cache: &Cache,
) -> Option<Digest> {
    let fingerprint = verify::fingerprint(problem, &global.table().ok()?, cache)?;
    let reproducer = args.overrides.reproducer(problem, global, Some(&args.extra));
    let options = (
        path,
        locking,
        global.verbose,
        reproducer.binary,
        reproducer.options,
        reproducer.test_options,
    );
    Some(Key::new("report").part(fingerprint.0).part(format!("{options:?}")).finish())
}
