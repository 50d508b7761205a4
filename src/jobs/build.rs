//! Making a package's tests, and writing them out.

use std::path::Path;

use super::options::PackageOptions;
use crate::checkers::Builtin;
use crate::formats::write_out;
use crate::host::{Host, HostSettings};
use crate::judge::{Helpers, Locking, build_tests};
use crate::problem::{Checker, TestSet};
use crate::util::Result;

pub struct Built {
    pub set: TestSet,
    /// Whether judging on the tests alone would leave out a checker or an interactor.
    pub needs_more_than_tests: bool,
}

pub fn build(
    settings: &HostSettings<'_>,
    options: &PackageOptions,
    out: Option<&Path>,
    force: bool,
) -> Result<Built> {
    let problem = options.problem()?;
    settings.progress.warn_all(&problem.warnings);
    let host = Host::start(settings)?;
    let set = build_tests(&Helpers::new(&problem, &host)?, options.locking(Locking::Follow)?, &[])?;
    out.into_iter().try_for_each(|folder| write_out(&set, folder, force, &host))?;
    let is_plain = matches!(problem.rules.checker, Checker::Builtin(Builtin::Tokens));
    Ok(Built { set, needs_more_than_tests: !is_plain || !problem.rules.kind.has_answers() })
}
