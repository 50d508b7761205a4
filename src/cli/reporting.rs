//! `report`.

use serde_json::json;

use super::args::{self, LockFlags};
use super::{Context, Status, verifying};
use crate::dossier::{Dossier, Sheet};
use crate::error::{Error, Result};
use crate::judge::infer_time_limit;
use crate::jury::Jury;
use crate::report::{html, json, terminal};
use crate::reproduce::Reproducer;
use crate::testset::{Locking, TestSet};
use crate::verify::Verification;
use crate::{files, package, text};

pub fn report(context @ Context { console, .. }: &Context, args: &args::Report) -> Result<Status> {
    files::check_replaceable(&args.out, html::START)?;
    let locking =
        args.overrides.locking(&LockFlags { locked: false, update_lock: false }, Locking::Check)?;
    let (page, status) = if args.statement {
        (statement(context, args, locking)?, None)
    } else {
        whole(context, args, locking)?
    };
    files::replace(&args.out, page.as_bytes())?;
    let is_ready = status.map(|status| status == Status::Fine);
    let state = is_ready.map_or("", |is_ready| {
        if is_ready { ": the package is ready" } else { ": the package is not ready" }
    });
    console.show(|| {
        format!("wrote {}{state}\n", text::printable(args.out.as_os_str().as_encoded_bytes()))
    })?;
    console.document(|| json!({ "out": json::path(&args.out), "ready": is_ready }))?;
    Ok(status.unwrap_or(Status::Fine))
}

/// Only the samples are built, so no other test can reach the page.
fn statement(
    Context { global, console }: &Context,
    args: &args::Report,
    locking: Locking,
) -> Result<String> {
    let (mut problem, workshop) =
        (args.overrides.problem(args.path.as_deref())?, global.workshop(console)?);
    if problem.statement()?.is_none() {
        return Err(
            Error::package("the package has no statement").hint("write one in statement.md")
        );
    }
    infer_time_limit(&mut problem, &workshop)?;
    let (jury, mut warnings) = (Jury::new(&problem, &workshop)?, Vec::new());
    let samples = Vec::from_iter(
        problem.tests.iter().filter(|plan| plan.sample).map(|plan| plan.name.clone()),
    );
    let set =
        (!samples.is_empty()).then(|| TestSet::build(&jury, locking, &samples)).transpose()?;
    let sheet = Sheet::new(&jury, set.as_ref(), &mut warnings)?;
    warnings.iter().for_each(|warning| console.note(&terminal::warning(warning)));
    Ok(html::statement(&sheet))
}

fn whole(
    Context { global, console }: &Context,
    args: &args::Report,
    locking: Locking,
) -> Result<(String, Option<Status>)> {
    let path = args
        .path
        .clone()
        .or(args.overrides.package.clone())
        .or_else(package::enclosing)
        .ok_or_else(super::overrides::no_package)?;
    files::or_here(&path).metadata().map_err(|cause| files::unreadable(&path, cause))?;
    let workshop = global.workshop(console)?;
    let gather = || {
        let mut problem = args.overrides.problem(Some(&path))?;
        let timed = infer_time_limit(&mut problem, &workshop)?;
        let reproducer = args.overrides.reproducer(&problem, global, None);
        let verification = Verification::run(
            path.clone(),
            &problem,
            &workshop,
            &reproducer,
            locking,
            &timed,
            args.rerun,
        );
        Ok((
            Dossier::gather(
                verification,
                &Jury::new(&problem, &workshop)?.keeping_warnings(),
                locking,
            )?,
            reproducer,
        ))
    };
    let broken = |error| {
        (
            Dossier {
                verification: Verification::of_broken(path.clone(), error),
                ..Dossier::default()
            },
            Reproducer::default(),
        )
    };
    let (dossier, reproducer) = gather().unwrap_or_else(broken);
    console.show(String::new)?;
    console.note(&terminal::findings(&dossier.verification.findings));
    let status = verifying::status_of(&dossier.verification).max(if dossier.is_ready() {
        Status::Fine
    } else {
        Status::Finding
    });
    // The page is read on other machines.
    Ok((
        html::report(&dossier, &Reproducer { binary: "rinkside".into(), ..reproducer }),
        Some(status),
    ))
}
