//! Inferring a spec from some inputs and, if there is one, a validator.
//!
//! The structure comes from the inputs, and the bounds from the validator's reads or from probing it.
//! Rules come from experiments. `docs/auto.md` has the method and its limits.

mod draft;
mod drawing;
mod example;
mod from_samples;
mod guesses;
mod held_bounds;
mod inferred;
mod learner;
mod limit_search;
mod line_shapes;
mod names;
mod print;
mod probing;
mod ranges;
mod readings;
mod rule_search;
mod rules;
mod size_probing;
mod source_hints;
mod structure;
mod structure_search;
#[cfg(test)]
mod tests;

use serde::Serialize;

use super::trace::{Ending, Mode, Request, Tracer};
use crate::generators::Sampler;
use crate::util::Result;
use draft::Draft;
pub use drawing::{Drawer, Drawn, SMALL_SIZE, repaired};
use example::Example;
pub use guesses::Guess;
pub use inferred::Inferred;
pub use learner::{Check, Reasons, SPEC_NAME};
use learner::{Learner, Trial};
pub use source_hints::Hints;

const SMALL_BYTES: usize = 20_000;
const MOST_GIVEN: usize = 16;
/// How many inputs to get by running a validator backwards, and the windows that their numbers are in.
const DRAWN: usize = 24;
const WINDOWS: [i128; 6] = [3, 5, 2, 8, 4, 12];
/// Starts of inputs with large numbers show the bounds that small ones hide.
const WIDE_WINDOWS: [i128; 6] = [100, 3000, 100_000, 1 << 24, 1 << 40, 1 << 62];
const READS_OF_A_START: usize = 40;
const LARGEST_BYTES: usize = 20_000_000;
const HELD_BOUND_ROUNDS: usize = 3;
const TRIAL_DRAWS: usize = 32;
const MIDDLE_SIZE: &str = "size=40 style=random";

pub struct Evidence<'a> {
    /// Inputs that are meant to be valid, the shortest first.
    pub inputs: &'a [Vec<u8>],
    pub validator: Option<(Check<'a>, Reasons<'a>)>,
    pub tracer: Option<&'a dyn Tracer>,
    pub hints: &'a Hints,
    /// How many runs of the validator to spend on small inputs.
    pub runs: usize,
    /// Each so many bytes of an input count as one more run.
    pub bytes_per_run: usize,
    pub depth: Depth,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub enum Depth {
    /// Enough for small inputs.
    Small,
    /// Up to the largest that the validator allows.
    Full,
    /// With no validator: sizes may reach this, though the samples do not.
    Room(i128),
}

pub fn infer(evidence: &Evidence<'_>) -> Result<Inferred> {
    let mut inferred = Inferred::default();
    let mut examples = gather(evidence, &mut inferred)?;
    if let Some((check, _)) = evidence.validator {
        let count = examples.len();
        readings::add_counterexamples(&mut examples, evidence, check)?;
        inferred.valid.extend(examples[count..].iter().map(|own| own.text.clone()));
    }
    let Some(mut draft) = readings::first_draft(&examples, evidence) else { return Ok(inferred) };
    let Some(validator) = evidence.validator else {
        widen_by_large(&mut draft, evidence);
        let whole = Vec::from_iter(evidence.inputs.iter().map(|input| Example::new(input)));
        draft.guess_from(&whole, if let Depth::Room(room) = evidence.depth { room } else { 0 });
        (inferred.spec, inferred.guesses) =
            draft.commented(false).map_or_else(Default::default, |(a, b)| (Some(a), b));
        return Ok(inferred);
    };
    let learn = |draft| learn_from_small(draft, evidence, validator, &inferred.valid);
    let mut best = learn(draft.clone())?;
    if best.trial.accepted < TRIAL_DRAWS {
        for other in readings::other_drafts(&draft, &examples, evidence) {
            let other = learn(other)?;
            if other.trial.accepted > best.trial.accepted {
                best = other;
            }
        }
    }
    let Learnt { mut learner, trial, has_all_bounds } = best;
    inferred.has_all_bounds = has_all_bounds;
    finish(&mut learner, trial, evidence, &mut inferred)?;
    (inferred.spec, inferred.guesses) =
        learner.draft.commented(true).map_or_else(Default::default, |(a, b)| (Some(a), b));
    inferred.valid = learner.valid.into_iter().map(|own| own.text).take(4 * DRAWN).collect();
    Ok(inferred)
}

/// Returns the inputs that have the draft's structure.
fn widen_by_large(draft: &mut Draft, evidence: &Evidence<'_>) -> Vec<Vec<u8>> {
    let large = evidence.inputs.iter().rev().filter(|_| evidence.depth != Depth::Small);
    large.filter(|input| draft.widen(&Example::new(input))).cloned().collect()
}

fn has_open_bounds(draft: &Draft) -> bool {
    let mut bases =
        draft.fields.iter().flat_map(|own| own.bases.into_iter().chain([own.kind_basis]));
    bases.any(|basis| basis == draft::Basis::Seen)
}

/// What small inputs have shown of one draft.
struct Learnt<'a> {
    learner: Learner<'a>,
    trial: Trial,
    /// Whether the validator stated them.
    has_all_bounds: bool,
}

/// Each step has its own share of the runs, so that a hard one does not starve the next.
fn learn_from_small<'a>(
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
            if learner.draft.is_size(id)
                && learner.draft.fields[id].bases == [draft::Basis::Probed; 2]
            {
                learner.draft.fields[id].bases = [draft::Basis::Seen; 2];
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
fn finish(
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

/// The given inputs, and those that running the validator backwards gives.
fn gather(evidence: &Evidence<'_>, inferred: &mut Inferred) -> Result<Vec<Example>> {
    let small = evidence
        .inputs
        .iter()
        .enumerate()
        .filter(|(index, own)| *index == 0 || own.len() <= SMALL_BYTES);
    let small = Vec::from_iter(small.map(|(_, input)| input));
    let (mut examples, mut is_read) = (Vec::new(), false);
    let is_valid = |input: &[u8]| evidence.validator.map_or(Ok(true), |(check, _)| check(input));
    for &input in small.iter().step_by(small.len() / MOST_GIVEN + 1) {
        let trace =
            evidence.tracer.map(|own| own.trace(Request { input, mode: Mode::Watch, seed: 0 }));
        match trace.transpose()? {
            Some(trace) if trace.ending == Ending::Accepted => {
                inferred.backwards.learn_from(&trace);
                is_read |= !trace.reads.is_empty();
                examples.push(Example::traced(input, &trace));
            }
            _ => examples.push(Example::new(input)),
        }
        if is_valid(input)? {
            inferred.valid.push(input.clone());
        } else {
            inferred.refused.get_or_insert_with(|| input.clone());
        }
    }
    let Some(tracer) = evidence.tracer.filter(|_| is_read || inferred.valid.is_empty()) else {
        return Ok(examples);
    };
    let (mut sampler, mut misses) = (Sampler::new("backwards", 0), 0);
    let small = WINDOWS.into_iter().cycle().take(DRAWN).map(|window| (window, None));
    for plan in small.chain(WIDE_WINDOWS.map(|window| (window, Some(READS_OF_A_START)))) {
        let mut runs = if plan.1.is_some() || misses > DRAWN / 3 { 12 } else { evidence.runs / 12 };
        let Some(trace) = inferred.backwards.draw(tracer, plan, &mut runs, &mut sampler)? else {
            continue;
        };
        let mut example = Example::traced(&trace.input, &trace);
        example.is_whole = example.is_whole && is_valid(&trace.input)?;
        if example.is_whole {
            inferred.valid.push(trace.input);
        } else if plan.1.is_none() {
            misses += 1;
            inferred.refused = Some(trace.input);
        }
        examples.push(example);
    }
    Ok(examples)
}
