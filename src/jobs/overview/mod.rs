//! All that a report shows of a package, gathered and cut to a size that a browser opens at once.

mod answers;
mod previews;

use parking_lot::Mutex;

use super::harden::LastHardening;
use super::options::{PackageOptions, no_package};
use super::statement::{Document, Handout, StatementPage, samples_of};
use super::verify::{Verification, Verifier};
use crate::formats::name_of;
use crate::formats::statement::find_editorial;
use crate::host::{Host, HostSettings};
use crate::judge::{Helpers, Locking, Reproducer, build_tests};
use crate::problem::ProblemLimits;
use crate::util::{Diverted, Error, Result, files};
pub use previews::Preview;

#[derive(Default)]
pub struct Overview {
    /// Never a path.
    pub title: String,
    pub verification: Verification,
    pub limits: ProblemLimits,
    pub statement_page: Option<StatementPage>,
    pub editorial: Option<Document>,
    pub previews: Vec<Preview>,
    /// Kinds of answer, and how many tests have each.
    pub answers: Vec<(String, usize)>,
    pub hardening: Option<LastHardening>,
    pub reproducer: Reproducer,
}

pub fn overview(
    settings: &HostSettings<'_>,
    options: &PackageOptions,
    reruns: bool,
) -> Result<Overview> {
    let (locking, path) =
        (options.locking(Locking::Check)?, options.path().ok_or_else(no_package)?);
    files::or_here(&path).metadata().map_err(|cause| files::unreadable(&path, cause))?;
    // Whoever reads the page has not seen the terminal.
    let warnings = Mutex::new(Vec::new());
    let keep = |warning: &str| warnings.lock().push(warning.to_owned());
    let progress = Diverted(settings.progress, &keep);
    let host = Host::start(&settings.with_progress(&progress))?;
    let gather = || {
        let mut problem = options.problem_at(&path)?;
        let measured = &options.settle(&mut problem, &host)?;
        let reproducer = options.reproducer(&problem, settings);
        let verification =
            Verifier { reproducer: &reproducer, locking, measured, reruns, runs_every_test: true }
                .run(&path, &problem, &host);
        let overview = Overview::gather(verification, &Helpers::new(&problem, &host)?, locking)?;
        // The page is read on other machines.
        Ok(Overview {
            reproducer: Reproducer { binary: "rinkside".into(), ..reproducer },
            ..overview
        })
    };
    let mut overview = gather().unwrap_or_else(|error| Overview {
        title: name_of(&path),
        verification: Verification::of_broken(path.clone(), error),
        ..Overview::default()
    });
    for warning in warnings.lock().iter() {
        if overview.verification.findings.iter().all(|known| known.error.message != *warning) {
            overview.verification.warn(Error::package(warning));
        }
    }
    Ok(overview)
}

impl Overview {
    /// What cannot be gathered becomes a warning, so that a broken package still has a report.
    fn gather(verification: Verification, helpers: &Helpers<'_>, locking: Locking) -> Result<Self> {
        let (Helpers { problem, host, .. }, mut warnings) = (helpers, Vec::new());
        let set =
            verification.test_count.map(|_| build_tests(helpers, locking, &[])).transpose()?;
        let (title, limits) = (problem.title(), problem.rules.limits);
        let mut overview = Self { title, verification, limits, ..Self::default() };
        let page = || {
            Handout::new(problem, samples_of(helpers, set.as_ref())?, None, None)?.into_page(host)
        };
        overview.statement_page = page().map_err(|error| warnings.push(error)).ok();
        if overview.statement_page.as_ref().is_some_and(|page| page.statement.is_none()) {
            warnings
                .push(Error::package("there is no statement").hint("write one in statement.md"));
        }
        let editorial =
            || find_editorial(problem)?.map(|own| Document::new(own, problem, host)).transpose();
        overview.editorial = editorial().map_err(|error| warnings.push(error)).ok().flatten();
        if let Some(set) = &set {
            overview.previews = previews::of(helpers, set, &mut warnings)?;
            overview.answers =
                if problem.rules.kind.has_answers() { answers::spread(set)? } else { Vec::new() };
            overview.hardening = LastHardening::recall(helpers, set);
        }
        warnings.into_iter().for_each(|warning| overview.verification.warn(warning));
        Ok(overview)
    }

    /// Those that `harden` proved in the package as it is now.
    pub fn open_holes(&self) -> usize {
        let current = self.hardening.iter().filter(|hardening| hardening.is_current);
        current.map(|hardening| hardening.holes.len() + hardening.disputes.len()).sum()
    }

    pub fn is_ready(&self) -> bool {
        self.verification.ok() && self.open_holes() == 0
    }
}
