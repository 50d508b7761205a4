//! Inferring a spec from some inputs and, if there is one, a validator.
//!
//! The structure comes from the inputs, and the bounds from the validator's reads or from probing it.
//! Rules come from experiments. `docs/auto.md` has the method and its limits.

mod draft;
mod drawing;
mod evidence;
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
mod refuting;
mod rule_search;
mod rules;
mod size_probing;
mod source_hints;
mod stages;
mod structure;
mod structure_search;
#[cfg(test)]
mod tests;

use super::trace::{Ending, Mode, Request};
use crate::generators::Sampler;
use crate::util::Result;
pub use drawing::{Drawer, Drawn, SMALL_SIZE, repaired};
pub use evidence::{Depth, Evidence};
use example::Example;
pub use guesses::Guess;
pub use inferred::Inferred;
use learner::SMALL_BYTES;
pub use learner::SPEC_NAME;
pub use source_hints::Hints;
use stages::{Learnt, TRIAL_DRAWS, finish, learn_from_small, widen_by_large};

const MOST_GIVEN: usize = 16;
/// How many inputs to get by running a validator backwards, and the windows that their numbers are in.
const DRAWN: usize = 24;
const WINDOWS: [i128; 6] = [3, 5, 2, 8, 4, 12];
/// Starts of inputs with large numbers show the bounds that small ones hide.
const WIDE_WINDOWS: [i128; 6] = [100, 3000, 100_000, 1 << 24, 1 << 40, 1 << 62];
const READS_OF_A_START: usize = 40;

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
