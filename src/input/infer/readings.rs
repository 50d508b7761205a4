//! Choosing how to read the examples. A few samples often fit several ways, as when `n` and `m` are equal
//! by chance, so the validator is asked about inputs that only one of the ways allows.

use super::draft::{Draft, Kind};
use super::evidence::Evidence;
use super::example::Example;
use super::learner::Check;
use super::ranges::{Lengths, sightings};
use super::structure::Structure;
use super::structure_search::structures;
use crate::generators::Sampler;
use crate::input::edits::{self, edit};
use crate::input::layout::LayoutParser;
use crate::input::spec::{Plan, Scale};
use crate::util::Result;

/// The fewest lines that count as a block of fixed length: at first, and if that gives invalid inputs.
const LEAST_FIXED: [usize; 2] = [3, 7];
/// So many examples leave little to chance.
const ENOUGH_EXAMPLES: usize = 12;
const MOST_RIVALS: usize = 30;
const MOST_WAYS: usize = 6;
/// How much more than the likeliest structure a rival may cost.
const RIVAL_COST: usize = 14;
const ROUNDS: usize = 3;
/// Of the validator's runs, one in this many.
const RUNS_SHARE: usize = 5;
const ROOM: i128 = 7;
const DRAWS: u64 = 60;
const CHECKED_DRAWS: usize = 8;

/// If no structure fits all the examples, the likeliest to be odd are left out. Returns the others too.
fn likeliest<'e>(
    examples: &'e [Example],
    evidence: &Evidence<'_>,
    least_fixed: usize,
) -> Option<(usize, Structure, Vec<&'e Example>)> {
    let whole = Vec::from_iter(examples.iter().filter(|own| own.is_whole && !own.lines.is_empty()));
    let is_given = |own: &&Example| evidence.inputs.contains(&own.text);
    let given = Vec::from_iter(whole.iter().copied().filter(is_given));
    let mut choices =
        vec![whole.clone(), given.clone(), Vec::from_iter(given.last().or(whole.last()).copied())];
    choices.dedup_by_key(|own| own.len());
    choices.into_iter().filter(|own| !own.is_empty()).find_map(|own| {
        let (cost, structure) = structures(&own, least_fixed, 1).next()?;
        Some((cost, structure, own))
    })
}

fn draft_of(
    structure: Structure,
    examples: &[Example],
    evidence: &Evidence<'_>,
    lengths: Lengths,
) -> Draft {
    let fits = |own: &&Example| !own.is_whole || structure.place(own, &mut |_, _, _, _| {});
    let examples = Vec::from_iter(examples.iter().filter(fits).cloned());
    let mut draft = Draft::new(structure, &examples, lengths);
    draft.name_fields(&sightings(&draft.structure, &examples), &evidence.hints.names);
    draft
}

fn usual_lengths(evidence: &Evidence<'_>) -> Lengths {
    if evidence.validator.is_some() { Lengths::Tied } else { Lengths::Likely }
}

pub fn first_draft(examples: &[Example], evidence: &Evidence<'_>) -> Option<Draft> {
    let (_, structure, _) = likeliest(examples, evidence, LEAST_FIXED[0])?;
    Some(draft_of(structure, examples, evidence, usual_lengths(evidence)))
}

/// Drafts that allow the same lines as the first, and other rules. A few lines that look alike may
/// mean different things, and `2 * m` lines may be two lists.
pub fn other_drafts(first: &Draft, examples: &[Example], evidence: &Evidence<'_>) -> Vec<Draft> {
    let apart = likeliest(examples, evidence, LEAST_FIXED[1]).map(|(_, own, _)| own);
    let tied = likeliest(examples, evidence, LEAST_FIXED[0]).and_then(|(least, _, fitting)| {
        let tied = structures(&fitting, LEAST_FIXED[0], 1).take_while(|own| own.0 <= least + 1);
        tied.map(|(_, own)| own).find(|own| own.nodes != first.structure.nodes)
    });
    let others = apart.into_iter().chain(tied).filter(|own| own.nodes != first.structure.nodes);
    others.map(|own| draft_of(own, examples, evidence, usual_lengths(evidence))).collect()
}

/// Adds valid inputs that the likeliest draft cannot read, until no rival draws any.
pub fn add_counterexamples(
    examples: &mut Vec<Example>,
    evidence: &Evidence<'_>,
    check: Check<'_>,
) -> Result<()> {
    let mut runs = evidence.runs / RUNS_SHARE;
    let mut valid_among = |inputs: Vec<Example>| {
        let mut valid = Vec::new();
        for example in inputs.into_iter().take(runs) {
            runs -= 1;
            valid.extend(check(&example.text)?.then_some(example));
        }
        Result::Ok(valid)
    };
    for _ in 0..if examples.len() < ENOUGH_EXAMPLES { ROUNDS } else { 0 } {
        let Some((least, structure, fitting)) = likeliest(examples, evidence, LEAST_FIXED[0])
        else {
            break;
        };
        let first = draft_of(structure.clone(), examples, evidence, Lengths::Tied);
        let mut found = Vec::new();
        let others = structures(&fitting, LEAST_FIXED[0], MOST_WAYS)
            .take_while(|(cost, _)| *cost <= least + RIVAL_COST)
            .filter(|(_, own)| own.nodes != structure.nodes)
            .map(|(_, own)| (own, Lengths::Tied));
        for (own, lengths) in
            [(structure.clone(), Lengths::Free)].into_iter().chain(others).take(MOST_RIVALS)
        {
            let rival = draft_of(own, examples, evidence, lengths);
            let valid = valid_among(rival.inputs_unknown_to(&first, examples))?;
            // A validator that ignores line ends, or what comes last, accepts both.
            if !valid.is_empty()
                && valid_among(first.inputs_unknown_to(&rival, examples))?.is_empty()
            {
                found = valid;
                break;
            }
        }
        if found.is_empty() {
            break;
        }
        examples.extend(found);
    }
    Ok(())
}

impl Draft {
    /// Whether the example has its lines and the lengths that they state, whatever its values are.
    fn can_read(&self, example: &Example) -> bool {
        let mut fits = true;
        let is_placed = self.structure.place(example, &mut |id, token, _, values| {
            let (kind, length) = (&self.fields[id].kind, &self.fields[id].bounds[1]);
            fits &= match kind {
                Kind::Text(_) if length.constant().is_none() => {
                    token.length() == length.value(values)
                }
                _ => kind.value_of(token).is_some() || matches!(kind, Kind::Word(_)),
            };
        });
        is_placed && fits
    }

    /// Small inputs that `other` cannot read. Some are drawn, with the rules that the examples suggest or
    /// without, and some are edits of the examples.
    fn inputs_unknown_to(&self, other: &Self, examples: &[Example]) -> Vec<Example> {
        let mut guessed = self.clone();
        guessed.guess_from(examples, ROOM);
        let (Some(strict), Some(loose)) =
            (guessed.spec(), Self { rules: Vec::new(), ..guessed }.spec())
        else {
            return Vec::new();
        };
        let parsers: [LayoutParser<'_>; 1] = [Box::new(|input| loose.layout(input))];
        let is_new = |input: &[u8]| !other.can_read(&Example::new(input));
        let make = |seed: u64| {
            let sampler = &mut Sampler::new("rival", seed);
            let spec = match seed % 4 {
                0 | 2 => &strict,
                1 => &loose,
                _ => {
                    let example = examples.get(sampler.index(examples.len()))?;
                    let is_wanted = |own: &[u8]| is_new(own) && loose.validate(own).is_ok();
                    return edit(&example.text, &parsers, edits::Scale::Small, seed, &is_wanted);
                }
            };
            spec.follow(&Plan::random(spec, Scale::Small, sampler), seed).filter(|own| is_new(own))
        };
        (0..DRAWS).filter_map(make).take(CHECKED_DRAWS).map(|own| Example::new(&own)).collect()
    }
}
