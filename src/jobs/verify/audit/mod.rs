//! Signs that a test set or its helpers are weaker than they look. Each is a warning with advice.

mod answers;
mod helpers;
mod subtasks;
mod versions;
mod wrong;

use serde::{Deserialize, Serialize};

use super::expectation::Checked;
use crate::judge::Helpers;
use crate::problem::TestSet;
use crate::util::{Error, Result};
use wrong::Pretests;

/// An accepted solution should stay under this share of a float tolerance.
const SAFE_SHARE: f64 = 0.5;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Audit {
    pub pretests: Option<Pretests>,
    pub closest: Option<Closest>,
}

/// The run of an accepted solution that comes nearest to a float tolerance.
#[derive(Debug, Serialize, Deserialize)]
pub struct Closest {
    pub share: f64,
    pub source: std::path::PathBuf,
    pub test: String,
}

impl Audit {
    pub fn run(
        helpers: &Helpers<'_>,
        set: &TestSet,
        solutions: &[Checked],
    ) -> Result<(Self, Vec<Error>)> {
        let mut warnings = answers::warnings(helpers, set)?;
        warnings.extend(helpers::warnings(helpers, set)?);
        warnings.extend(subtasks::warnings(helpers, set)?);
        warnings.extend(versions::warning(helpers, set));
        warnings.extend(wrong::caught_by_luck(helpers, set, solutions));
        let closest = closest(solutions);
        warnings.extend(closest.iter().filter(|closest| closest.share > SAFE_SHARE).map(|Closest { share, source, test }| {
            Error::package(format!("{} uses {:.0}% of the float tolerance on test `{test}`", source.display(), 100.0 * share))
                .hint("print the answers with more digits or widen the tolerance, or right solutions will fail by rounding")
        }));
        Ok((Self { pretests: Pretests::of(set, solutions), closest }, warnings))
    }
}

fn closest(solutions: &[Checked]) -> Option<Closest> {
    let accepted = solutions.iter().filter(|checked| checked.solution.is_model());
    let runs = accepted.flat_map(|checked| {
        let results = checked.judgement.tests.iter();
        results.filter_map(move |result| Some((result.tolerance_used?, checked, result)))
    });
    let (share, checked, result) = runs.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(Closest { share, source: checked.solution.source.clone(), test: result.name.clone() })
}
