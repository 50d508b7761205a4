//! All that a report shows of a package, gathered and cut to a size that a browser opens at once.

mod answers;
mod last_hardening;
mod previews;
mod statement;

use super::verify::Verification;
use crate::judge::{Jury, Locking, TestSet};
use crate::problem::ProblemLimits;
use crate::util::{Error, Result};
pub use last_hardening::LastHardening;
pub use previews::Preview;
pub use statement::{Document, Sample, StatementPage};

#[derive(Default)]
pub struct Overview {
    pub verification: Verification,
    pub limits: ProblemLimits,
    pub sheet: Option<StatementPage>,
    pub editorial: Option<Document>,
    pub previews: Vec<Preview>,
    /// Kinds of answer, and how many tests have each.
    pub answers: Vec<(String, usize)>,
    pub hardening: Option<LastHardening>,
}

impl Overview {
    /// What cannot be gathered becomes a warning, so that a broken package still has a report.
    pub fn gather(verification: Verification, jury: &Jury<'_>, locking: Locking) -> Result<Self> {
        let (problem, mut warnings) = (jury.problem, Vec::new());
        let set =
            verification.test_count.map(|_| TestSet::build(jury, locking, &[])).transpose()?;
        let mut overview = Self { verification, limits: problem.limits, ..Self::default() };
        overview.sheet = StatementPage::new(jury, set.as_ref(), &mut warnings)
            .map_err(|error| warnings.push(error))
            .ok();
        if overview.sheet.as_ref().is_some_and(|sheet| sheet.statement.is_none()) {
            warnings
                .push(Error::package("there is no statement").hint("write one in statement.md"));
        }
        let editorial = problem.editorial().map_err(|error| warnings.push(error)).ok().flatten();
        overview.editorial = editorial.map(|text| Document::new(text, problem, &mut warnings));
        if let Some(set) = &set {
            overview.previews = previews::of(jury, set, &mut warnings)?;
            overview.answers =
                if problem.has_reference_answers() { answers::spread(set)? } else { Vec::new() };
            overview.hardening = LastHardening::recall(jury, set);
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
