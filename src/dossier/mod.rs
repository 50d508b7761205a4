//! All that a report shows of a package, gathered and cut to a size that a browser opens at once.

mod answers;
mod cards;
mod last_hardening;
mod prose;

use crate::error::{Error, Result};
use crate::jury::Jury;
use crate::package::ProblemLimits;
use crate::testset::{Locking, TestSet};
use crate::verify::Verification;
pub use cards::Card;
pub use last_hardening::LastHardening;
pub use prose::{Prose, Sample, Sheet};

#[derive(Default)]
pub struct Dossier {
    pub verification: Verification,
    pub limits: ProblemLimits,
    pub sheet: Option<Sheet>,
    pub editorial: Option<Prose>,
    pub cards: Vec<Card>,
    /// Kinds of answer, and how many tests have each.
    pub answers: Vec<(String, usize)>,
    pub hardening: Option<LastHardening>,
}

impl Dossier {
    /// What cannot be gathered becomes a warning, so that a broken package still has a report.
    pub fn gather(verification: Verification, jury: &Jury<'_>, locking: Locking) -> Result<Self> {
        let (problem, mut warnings) = (jury.problem, Vec::new());
        let set =
            verification.test_count.map(|_| TestSet::build(jury, locking, &[])).transpose()?;
        let mut dossier = Self { verification, limits: problem.limits, ..Self::default() };
        dossier.sheet = Sheet::new(jury, set.as_ref(), &mut warnings)
            .map_err(|error| warnings.push(error))
            .ok();
        if dossier.sheet.as_ref().is_some_and(|sheet| sheet.statement.is_none()) {
            warnings
                .push(Error::package("there is no statement").hint("write one in statement.md"));
        }
        let editorial = problem.editorial().map_err(|error| warnings.push(error)).ok().flatten();
        dossier.editorial = editorial.map(|text| Prose::new(text, problem, &mut warnings));
        if let Some(set) = &set {
            dossier.cards = cards::of(jury, set, &mut warnings)?;
            dossier.answers =
                if problem.has_reference_answers() { answers::spread(set)? } else { Vec::new() };
            dossier.hardening = LastHardening::recall(jury, set);
        }
        warnings.into_iter().for_each(|warning| dossier.verification.warn(warning));
        Ok(dossier)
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
