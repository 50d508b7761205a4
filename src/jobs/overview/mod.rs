//! All that a report shows of a package, gathered and cut to a size that a browser opens at once.

mod answers;
mod previews;
mod statement;

use super::harden::LastHardening;
use super::options::{PackageOptions, no_package};
use super::verify::{Verification, Verifier};
use crate::formats::{find_editorial, find_statement};
use crate::host::{Host, HostSettings};
use crate::judge::{Helpers, Locking, Reproducer, build_tests};
use crate::problem::ProblemLimits;
use crate::util::{Error, Result, files};
pub use previews::Preview;
pub use statement::{Document, Sample, StatementPage};

#[derive(Default)]
pub struct Overview {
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
    let host = Host::start(settings)?;
    let gather = || {
        let mut problem = options.problem_at(&path)?;
        let measured = &options.settle(&mut problem, &host)?;
        let reproducer = options.reproducer(&problem, settings);
        let verification = Verifier { reproducer: &reproducer, locking, measured, reruns }
            .run(&path, &problem, &host);
        let overview =
            Overview::gather(verification, &Helpers::keeping_warnings(&problem, &host)?, locking)?;
        // The page is read on other machines.
        Ok(Overview {
            reproducer: Reproducer { binary: "rinkside".into(), ..reproducer },
            ..overview
        })
    };
    let broken = |error| Verification::of_broken(path.clone(), error);
    Ok(gather()
        .unwrap_or_else(|error| Overview { verification: broken(error), ..Overview::default() }))
}

/// With warnings. Only the samples are built, so no other test can reach the page.
pub fn statement_alone(
    settings: &HostSettings<'_>,
    options: &PackageOptions,
) -> Result<(StatementPage, Vec<Error>)> {
    let (locking, mut problem, host) =
        (options.locking(Locking::Check)?, options.problem()?, Host::start(settings)?);
    if find_statement(&problem)?.is_none() {
        return Err(
            Error::package("the package has no statement").hint("write one in statement.md")
        );
    }
    options.settle(&mut problem, &host)?;
    let helpers = Helpers::new(&problem, &host)?;
    let mut warnings = Vec::from_iter(problem.warnings.iter().map(Error::package));
    let samples = problem.tests.iter().filter(|plan| plan.sample);
    let samples = Vec::from_iter(samples.map(|plan| plan.name.clone()));
    let set =
        (!samples.is_empty()).then(|| build_tests(&helpers, locking, &samples)).transpose()?;
    Ok((StatementPage::new(&helpers, set.as_ref(), &mut warnings)?, warnings))
}

impl Overview {
    /// What cannot be gathered becomes a warning, so that a broken package still has a report.
    fn gather(verification: Verification, helpers: &Helpers<'_>, locking: Locking) -> Result<Self> {
        let (problem, mut warnings) = (helpers.problem, Vec::new());
        let set =
            verification.test_count.map(|_| build_tests(helpers, locking, &[])).transpose()?;
        let mut overview = Self { verification, limits: problem.rules.limits, ..Self::default() };
        overview.statement_page = StatementPage::new(helpers, set.as_ref(), &mut warnings)
            .map_err(|error| warnings.push(error))
            .ok();
        if overview
            .statement_page
            .as_ref()
            .is_some_and(|statement_page| statement_page.statement.is_none())
        {
            warnings
                .push(Error::package("there is no statement").hint("write one in statement.md"));
        }
        let editorial =
            find_editorial(problem).map_err(|error| warnings.push(error)).ok().flatten();
        overview.editorial = editorial.map(|text| Document::new(text, problem, &mut warnings));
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
