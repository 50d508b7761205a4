//! What contestants get: one statement or a contest's booklet, as a page or as a PDF.

mod booklet;
mod handout;
mod page;
mod pdf;
mod samples;
mod tex_log;
mod tex_samples;

use std::path::Path;

use super::contest::each_problem;
use super::options::PackageOptions;
use crate::host::toolchain::tex::Tex;
use crate::host::{Host, HostSettings};
use crate::judge::{Helpers, Locking};
use crate::problem::{Contest, ContestProblem};
use crate::util::{Error, Result, files, limits, text};
pub use booklet::{Printed, booklet};
pub use handout::{Handout, Heading};
pub use page::{Content, Document, StatementPage, read_picture};
pub use samples::{Pass, Sample, interaction_of};

/// A booklet, and what became of each problem. One that failed is left out.
pub struct Booklet<T> {
    pub content: T,
    pub problems: Vec<Result<()>>,
}

pub struct StatementOptions {
    pub package: PackageOptions,
    pub language: Option<String>,
}

/// A PDF that we wrote can be replaced, and no other file.
pub fn check_replaceable_pdf(path: &Path) -> Result<()> {
    let is_ours = files::read(path, limits::TEST_BYTES, "a PDF")
        .is_ok_and(|bytes| text::contains(&bytes, pdf::MARK));
    if is_ours { Ok(()) } else { files::check_replaceable(path, pdf::MARK) }
}

pub fn statement_page(
    settings: &HostSettings<'_>,
    options: &StatementOptions,
) -> Result<StatementPage> {
    with_handout(settings, options, None, |handout, host| handout.into_page(host))
}

pub fn statement_pdf(settings: &HostSettings<'_>, options: &StatementOptions) -> Result<Vec<u8>> {
    let tex = Tex::locate(&*crate::host::Cache::of_user()?)?;
    with_handout(settings, options, None, |handout, host| handout.typeset(host, &tex))
}

pub fn booklet_pages(
    settings: &HostSettings<'_>,
    options: &StatementOptions,
    contest: &Contest,
) -> Booklet<Vec<StatementPage>> {
    let page = |settings: &HostSettings<'_>, entry: &ContestProblem| {
        with_handout(settings, options, Some((contest, entry)), |own, host| own.into_page(host))
    };
    let mut content = Vec::new();
    let pages = each_problem(settings, contest, page).into_iter();
    let problems = pages.map(|page| page.map(|page| content.push(page))).collect();
    Booklet { content, problems }
}

/// It has no content if no problem has a statement that can be printed.
pub fn booklet_pdf(
    settings: &HostSettings<'_>,
    options: &StatementOptions,
    contest: &Contest,
) -> Result<Booklet<Option<Vec<u8>>>> {
    let host = Host::start(settings)?;
    let tex = Tex::locate(&host.cache)?;
    let print = |handout: Handout<'_>, host: &Host<'_>| {
        Ok(Printed { pdf: handout.typeset(host, &tex)?, heading: handout.heading })
    };
    let printed = each_problem(settings, contest, |settings, entry| {
        with_handout(settings, options, Some((contest, entry)), print)
    });
    let content = booklet(&host, &tex, contest, printed.iter().map(|own| own.as_ref().ok()))?;
    Ok(Booklet { content, problems: printed.into_iter().map(|own| own.map(drop)).collect() })
}

/// Only the samples are built, so no other test can reach a contestant.
fn with_handout<T>(
    settings: &HostSettings<'_>,
    options: &StatementOptions,
    place: Option<(&Contest, &ContestProblem)>,
    make: impl Fn(Handout<'_>, &Host<'_>) -> Result<T>,
) -> Result<T> {
    let package = place.map_or(options.package.clone(), |(_, entry)| options.package.of(entry));
    let package = PackageOptions { needs_no_tests: true, ..package };
    let (mut problem, host) = (package.problem()?, Host::start(settings)?);
    let language = options.language.as_deref();
    if crate::formats::statement::find_statement(&problem, language)?.is_none() {
        return Err(
            Error::package("the package has no statement").hint("write one in statement.md")
        );
    }
    package.settle(&mut problem, &host)?;
    if !problem.warnings.is_empty() {
        let count = text::plural(problem.warnings.len(), "warning");
        host.progress.warn(&format!("`rinkside verify` has {count} about the package's files"));
    }
    let helpers = Helpers::new(&problem, &host)?;
    let samples = samples::of_plan(&helpers, package.locking(Locking::Check)?)?;
    make(Handout::new(&problem, samples, language, place)?, &host)
}

pub use samples::of_set as samples_of;
