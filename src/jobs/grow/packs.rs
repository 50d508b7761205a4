//! Packing the best small inputs into a few, for a format with many cases in one input.

use super::observer::{NewInput, Observer};
use crate::checkers::tokens;
use crate::input::packing::Packing;
use crate::search::corpus::{Choice, Feature, Size};
use crate::search::run_unjudged;
use crate::util::Result;

const MOST_PACKS: usize = 12;
const MOST_BYTES: usize = 200_000;
const TRIALS: usize = 3;

/// A pack has the features of all its parts, so the choice prefers it to them.
pub fn add_packs(observer: &Observer<'_>) -> Result<()> {
    let mut parts = Vec::new();
    {
        let corpus = observer.corpus.lock();
        let choice = Choice::new(&corpus, |own| observer.solutions.is_common(own));
        for (index, entry) in
            corpus.entries.iter().enumerate().filter(|own| own.1.size <= Size::Small)
        {
            let features =
                corpus.features_of[index].iter().map(|&place| corpus.features[place].0.clone());
            let features = features.filter(|own| {
                matches!(own, Feature::Stops(_) | Feature::Kills(..) | Feature::Path(_))
            });
            parts.push((
                choice.gain(index),
                observer.storage.fetch(&entry.input)?.into_owned(),
                Vec::from_iter(features),
            ));
        }
    }
    parts.sort_by(|a, b| b.0.total_cmp(&a.0));
    let inputs = Vec::from_iter(parts.iter().map(|(_, input, _)| &input[..]));
    let Some(packing) = packing_of(observer, &inputs)? else { return Ok(()) };
    let mut done = 0;
    for _ in 0..MOST_PACKS {
        let sizes = inputs[done..]
            .iter()
            .scan(0, |sum, own| Some(*sum + own.len()).inspect(|own| *sum = *own));
        let mut count = sizes.take_while(|&sum| sum <= MOST_BYTES).count();
        let pack = loop {
            match packing.pack(&inputs[done..done + count]) {
                _ if count < 2 || observer.context.is_past(1.1) => break None,
                Some(pack) if observer.guesser.is_valid(&pack)? => break Some(pack),
                _ => count = count * 2 / 3,
            }
        };
        if let Some(pack) = pack {
            let features = parts[done..done + count]
                .iter()
                .flat_map(|(.., own)| own.iter().cloned())
                .chain([Feature::Pack])
                .collect();
            let origin = format!("the cases of {count} small inputs");
            observer.observe(NewInput {
                features,
                is_pack: true,
                ..NewInput::new(pack, origin)
            })?;
        }
        done = inputs.len().min(done + count.max(1));
    }
    Ok(())
}

/// Cases are apart from each other if two inputs together get as long an answer as both.
fn packing_of(observer: &Observer<'_>, inputs: &[&[u8]]) -> Result<Option<Packing>> {
    let (helpers, reference) = (observer.context.helpers, &observer.solutions.accepted[0].program);
    let length = |input: &[u8]| -> Result<usize> {
        let run = run_unjudged(helpers, reference, input, helpers.problem.rules.limits.time)?;
        Ok(tokens::split(&run.stdout).count())
    };
    let mut shortest = inputs.to_vec();
    shortest.sort_by_key(|own| own.len());
    shortest.truncate(TRIALS);
    for packing in Packing::ALL.into_iter().filter(|_| helpers.problem.rules.kind.has_answers()) {
        let mut holds = !shortest.is_empty();
        for &input in &shortest {
            holds = holds
                && match packing.pack(&[input; 2]) {
                    Some(twice) => {
                        observer.guesser.is_valid(&twice)?
                            && length(&twice)? == (2 * length(input)?).max(1)
                    }
                    None => false,
                };
        }
        if holds {
            return Ok(Some(packing));
        }
    }
    Ok(None)
}
