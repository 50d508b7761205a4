//! `report`.

use serde_json::json;

use super::args::{self, LockFlags};
use super::overrides::no_package;
use super::{Context, Status, verifying};
use crate::formats::enclosing;
use crate::jobs::overview::{Overview, StatementPage};
use crate::jobs::verify::Verification;
use crate::judge::{Jury, Locking, Reproducer, TestSet, infer_time_limit};
use crate::report::{html, json, terminal};
use crate::util::{Error, Result, files, text};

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
    let (mut problem, host) =
        (args.overrides.problem(args.path.as_deref())?, global.host(console)?);
    if problem.statement()?.is_none() {
        return Err(
            Error::package("the package has no statement").hint("write one in statement.md")
        );
    }
    infer_time_limit(&mut problem, &host)?;
    let (jury, mut warnings) = (Jury::new(&problem, &host)?, Vec::new());
    let samples = Vec::from_iter(
        problem.tests.iter().filter(|plan| plan.sample).map(|plan| plan.name.clone()),
    );
    let set =
        (!samples.is_empty()).then(|| TestSet::build(&jury, locking, &samples)).transpose()?;
    let sheet = StatementPage::new(&jury, set.as_ref(), &mut warnings)?;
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
        .or_else(enclosing)
        .ok_or_else(no_package)?;
    files::or_here(&path).metadata().map_err(|cause| files::unreadable(&path, cause))?;
    let host = global.host(console)?;
    let gather = || {
        let mut problem = args.overrides.problem(Some(&path))?;
        let measured = infer_time_limit(&mut problem, &host)?;
        let reproducer = args.overrides.reproducer(&problem, global, None);
        let verification = Verification::run(
            path.clone(),
            &problem,
            &host,
            &reproducer,
            locking,
            &measured,
            args.rerun,
        );
        Ok((
            Overview::gather(
                verification,
                &Jury::new(&problem, &host)?.keeping_warnings(),
                locking,
            )?,
            reproducer,
        ))
    };
    let broken = |error| {
        (
            Overview {
                verification: Verification::of_broken(path.clone(), error),
                ..Overview::default()
            },
            Reproducer::default(),
        )
    };
    let (overview, reproducer) = gather().unwrap_or_else(broken);
    console.show(String::new)?;
    console.note(&terminal::findings(&overview.verification.findings));
    let status = verifying::status_of(&overview.verification).max(if overview.is_ready() {
        Status::Fine
    } else {
        Status::Finding
    });
    // The page is read on other machines.
    Ok((
        html::report(&overview, &Reproducer { binary: "rinkside".into(), ..reproducer }),
        Some(status),
    ))
}
