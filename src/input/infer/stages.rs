//! The order in which a validator is asked about a draft: small inputs first, and then large ones.

use super::draft::{Basis, Draft};
use super::evidence::{Depth, Evidence};
use super::example::Example;
use super::inferred::Inferred;
use super::learner::{Check, Learner, Reasons, SMALL_BYTES, Trial};
use crate::util::Result;

pub const TRIAL_DRAWS: usize = 32;
const LARGEST_BYTES: usize = 20_000_000;
const HELD_BOUND_ROUNDS: usize = 3;
const MIDDLE_SIZE: &str = "size=40 style=random";

/// Returns the inputs that have the draft's structure.
pub fn widen_by_large(draft: &mut Draft, evidence: &Evidence<'_>) -> Vec<Vec<u8>> {
    let large = evidence.inputs.iter().rev().filter(|_| evidence.depth != Depth::Small);
    large.filter(|input| draft.widen(&Example::new(input))).cloned().collect()
}

fn has_open_bounds(draft: &Draft) -> bool {
    let mut bases =
        draft.fields.iter().flat_map(|own| own.bases.into_iter().chain([own.kind_basis]));
    bases.any(|basis| basis == Basis::Seen)
}

/// What small inputs have shown of one draft.
pub struct Learnt<'a> {
    pub learner: Learner<'a>,
    pub trial: Trial,
    /// Whether the validator stated them.
    pub has_all_bounds: bool,
}

/// Each step has its own share of the runs, so that a hard one does not starve the next.
pub fn learn_from_small<'a>(
    mut draft: Draft,
    evidence: &Evidence<'a>,
    (check, reasons): (Check<'a>, Reasons<'a>),
    valid: &[Vec<u8>],
) -> Result<Learnt<'a>> {
    let large_valid = widen_by_large(&mut draft, evidence);
    let (share, has_all_bounds) = (evidence.runs / 4, !has_open_bounds(&draft));
    let mut learner = Learner {
        check,
        reasons,
        hints: evidence.hints,
        draft,
        valid: valid.iter().map(|input| Example::new(input)).collect(),
        large_valid,
        runs: share,
        bytes_per_run: evidence.bytes_per_run,
        seed: 0,
        known: Default::default(),
    };
    if !has_all_bounds {
        learner.probe_by_reasons()?;
        learner.probe_values(200)?;
        learner.runs = share;
        let values = Vec::from_iter(learner.draft.ids().filter(|&id| !learner.draft.is_size(id)));
        learner.find_rules()?;
        // A number of vertices was probed as a value, which the graph's rules may have held back.
        for id in values {
            if learner.draft.is_size(id) && learner.draft.fields[id].bases == [Basis::Probed; 2] {
                learner.draft.fields[id].bases = [Basis::Seen; 2];
            }
        }
        learner.runs = share;
        learner.probe_sizes(200)?;
    }
    learner.runs = 2 * share;
    learner.find_rules()?;
    for _ in 0..if has_all_bounds { 0 } else { HELD_BOUND_ROUNDS } {
        learner.runs = share;
        if !learner.probe_held_bounds(SMALL_BYTES)? {
            break;
        }
        learner.runs = share;
        learner.find_rules()?;
    }
    learner.runs = share / 4;
    learner.probe_lower_bounds_again()?;
    learner.runs = evidence.runs;
    let trial = learner.try_out(&learner.draft.clone(), None, TRIAL_DRAWS)?;
    Ok(Learnt { learner, trial, has_all_bounds })
}

/// Finds what only large inputs show, and a narrower spec if one is needed.
pub fn finish(
    learner: &mut Learner<'_>,
    mut trial: Trial,
    evidence: &Evidence<'_>,
    inferred: &mut Inferred,
) -> Result<()> {
    let (share, is_full) = (evidence.runs / 4, evidence.depth == Depth::Full);
    if is_full && !inferred.has_all_bounds {
        learner.runs = 10_000;
        learner.probe_sizes(6_000_000)?;
        learner.probe_values(10_000_000)?;
        learner.probe_held_bounds(LARGEST_BYTES)?;
        learner.runs = evidence.runs;
        trial = learner.try_out(&learner.draft.clone(), None, TRIAL_DRAWS)?;
    }
    inferred.accepted = Some((trial.accepted, trial.accepted + trial.refused.len()));
    let mut narrower = learner.draft.clone();
    if is_full {
        // If every small draw is valid, a limit is likelier than a rule to refuse a larger one.
        if !trial.refused.is_empty() {
            narrower = learner.narrowed(narrower, MIDDLE_SIZE, 6)?;
        }
        learner.runs = 12_000;
        let limits = learner.find_limits(&mut narrower)?;
        let limited = learner.draft.with_all(&limits);
        learner.draft = if limited.spec().is_some() { limited } else { learner.draft.clone() };
    } else if 8 * trial.accepted < TRIAL_DRAWS {
        learner.runs = share;
        narrower = learner.narrowed(narrower, "size=3..6 style=random", 6)?;
    }
    inferred.narrower =
        narrower.print(&mut |_| None).filter(|_| narrower.rules != learner.draft.rules);
    inferred.refused = trial.refused.into_iter().min_by_key(Vec::len).or(inferred.refused.take());
    Ok(())
}
