//! Finding a validator's rules: adding those that explain what it refuses, and dropping those that a
//! valid input breaks.

use std::collections::BTreeSet;

use super::draft::{Draft, Rule};
use super::learner::{Learner, Trial};
use super::ranges::sightings;
use crate::generators::Sampler;
use crate::input::edits::{Scale, edit};
use crate::input::layout::LayoutParser;
use crate::input::spec::Spec;
use crate::util::Result;

const MOST_RULES: usize = 24;
const DRAWS: usize = 16;
/// A draft counts as right once this many draws in a row were valid.
const CLEAN_DRAWS: usize = 64;
const BREAKING_TRIES: usize = 120;
const BREAKING_INPUTS: usize = 24;
const NARROWING_STEPS: usize = 8;
const NARROWING_CHOICES: usize = 16;
const MOST_WORDS: usize = 100;

impl Draft {
    /// Such a rule makes any unknown one likelier to hold, and leaves no large input.
    fn only_limits_sizes(&self, rule: &Rule) -> bool {
        let Rule::Compare(left, _, right) = rule else { return false };
        left.slots().into_iter().chain(right.slots()).all(|id| self.is_size(id))
    }
}

impl Learner<'_> {
    pub fn find_rules(&mut self) -> Result<()> {
        let mut doubted = Vec::new();
        for _ in 0..MOST_RULES {
            self.add_rules()?;
            let Some(rule) = self.draft.rules.iter().find(|rule| !doubted.contains(*rule)).cloned()
            else {
                break;
            };
            if self.is_needed(&rule)? {
                doubted.push(rule);
            } else {
                self.draft = self.draft.without(&rule);
            }
        }
        // A later rule can make an earlier one needless.
        for rule in self.draft.rules.clone() {
            if self.draft.rules.len() > 1 && !self.is_needed(&rule)? {
                self.draft = self.draft.without(&rule);
            }
        }
        self.drop_lucky_rules()
    }

    /// Where most draws are refused anyway, any rule seems needed. A real one explains many refusals.
    fn drop_lucky_rules(&mut self) -> Result<()> {
        self.runs += DRAWS;
        let trial = self.try_out(&self.draft.clone(), None, DRAWS)?;
        if trial.refused.len() <= trial.accepted {
            return Ok(());
        }
        self.drop_refuted_rules()?;
        for rule in self.draft.rules.clone().into_iter().rev() {
            let Some(with) = self.draft.spec() else { break };
            self.runs += 2 * DRAWS;
            let Trial { accepted, refused, .. } =
                self.try_out(&self.draft.without(&rule), None, 2 * DRAWS)?;
            let explained = refused.iter().filter(|input| with.validate(input).is_err()).count();
            // Half of any refused draws have an odd size.
            let is_idle = trial.accepted == 0 && self.draft.only_limits_sizes(&rule);
            if is_idle || 2 * explained < refused.len() || 2 * accepted > 3 * trial.accepted {
                self.draft = self.draft.without(&rule);
            }
        }
        Ok(())
    }

    fn add_rules(&mut self) -> Result<()> {
        let mut clean = 0;
        while clean < CLEAN_DRAWS && self.draft.rules.len() < MOST_RULES {
            let trial = self.try_out(&self.draft.clone(), None, DRAWS)?;
            if trial.refused.is_empty() {
                clean += if trial.accepted == 0 { CLEAN_DRAWS } else { DRAWS };
                continue;
            }
            let Some(now) = self.draft.spec() else { break };
            let mut all = self.explanations(&self.draft, &[], &trial.refused);
            all.retain(|(count, _, spec)| {
                5 * count > trial.refused.len() && self.is_sound(spec, &now)
            });
            match all.into_iter().take(6).find(|(_, _, spec)| self.can_draw(spec)) {
                Some((_, rule, _)) => {
                    self.draft.rules.push(rule);
                    clean = 0;
                }
                None => clean += CLEAN_DRAWS / 2,
            }
        }
        Ok(())
    }

    fn can_draw(&mut self, spec: &Spec) -> bool {
        self.runs > 0 && (0..2).any(|_| self.draw_small(spec).is_some())
    }

    /// Whether the validator refuses inputs that break only this rule.
    fn is_needed(&mut self, rule: &Rule) -> Result<bool> {
        let (Some(with), Some(without)) = (self.draft.spec(), self.draft.without(rule).spec())
        else {
            return Ok(true);
        };
        if !self.is_sound(&with, &without) {
            return Ok(false);
        }
        let (mut sampler, mut refused) = (Sampler::new("breaking", self.seed), 0);
        let breaks =
            |input: &[u8]| with.validate(input).is_err() && without.validate(input).is_ok();
        let parsers: [LayoutParser<'_>; 1] = [Box::new(|input| without.layout(input))];
        for turn in 0..BREAKING_TRIES {
            if self.runs == 0 || refused == BREAKING_INPUTS {
                return Ok(true);
            }
            // An edit stays near a valid input, where the other rules still hold, known or not.
            let input =
                match self.valid.get(sampler.index(self.valid.len())).filter(|_| turn % 2 == 0) {
                    Some(own) => {
                        edit(&own.text, &parsers, Scale::Small, self.seed + turn as u64, &breaks)
                    }
                    None => self.draw_small(&without),
                };
            if let Some(input) = input.filter(|input| breaks(input)) {
                if self.accepts(&input)? {
                    self.valid.insert(0, super::example::Example::new(&input));
                    return Ok(false);
                }
                refused += 1;
            }
        }
        Ok(refused > 0)
    }

    /// Adds rules that the validator may not have, until it accepts what `recipe` draws. That gives
    /// valid inputs where its real rule is one that a spec cannot state.
    pub fn narrowed(&mut self, mut draft: Draft, recipe: &str, draws: usize) -> Result<Draft> {
        let mut trial = self.try_out(&draft, Some(recipe), draws)?;
        let (seen, mut last_resorts) = (sightings(&draft.structure, &self.valid), Vec::new());
        for id in draft.ids().filter(|&id| !draft.is_size(id)) {
            let words = seen[id].iter().map(|own| own.token.piece.to_bytes());
            let words = words.filter(|own| {
                own.iter().all(|letter| letter.is_ascii_graphic() && *letter != b'"')
            });
            last_resorts.extend([Rule::AtEnd(id, 0), Rule::AtEnd(id, 1)]);
            if draft.fields[id].bounds[1].constant().is_some() {
                last_resorts.push(Rule::OneOf(
                    id,
                    BTreeSet::from_iter(words).into_iter().take(MOST_WORDS).collect(),
                ));
            }
        }
        for _ in 0..NARROWING_STEPS {
            if trial.refused.is_empty() {
                break;
            }
            let mut all = self.explanations(&draft, &last_resorts, &trial.refused);
            let valid = Vec::from_iter(self.valid.iter().take(40).map(|own| own.text.clone()));
            let kept = |spec: &Spec| valid.iter().filter(|own| spec.validate(own).is_ok()).count();
            all.sort_by_cached_key(|(count, rule, spec)| {
                std::cmp::Reverse((
                    // An equation explains nearly any refusal, and leaves few inputs.
                    !matches!(rule, Rule::Compare(_, "==", _)),
                    !draft.only_limits_sizes(rule),
                    4 * count / trial.refused.len(),
                    // These leave room for an input of full size.
                    matches!(rule, Rule::Without(_) | Rule::Graph(..)),
                    kept(spec),
                ))
            });
            let (mut best, (last, usual)): (_, (Vec<_>, Vec<_>)) =
                (None, all.iter().partition(|own| last_resorts.contains(&own.1)));
            for (_, rule, _) in usual
                .into_iter()
                .take(NARROWING_CHOICES)
                .chain(last.into_iter().take(NARROWING_CHOICES))
            {
                let mut own = self.try_out(&draft.with(rule), Some(recipe), 2)?;
                if own.accepted > 0 {
                    own = self.try_out(&draft.with(rule), Some(recipe), draws)?;
                }
                // A rule that only keeps inputs small is no help.
                if own.bytes * 8 < trial.bytes {
                    continue;
                }
                let is_enough = own.accepted == draws;
                if own.accepted
                    > best.as_ref().map_or(trial.accepted, |(_, own): &(_, Trial)| own.accepted)
                {
                    best = Some((rule, own));
                }
                if is_enough {
                    break;
                }
            }
            // Where no one rule helps, two together may.
            let (rule, own) = match (best, all.iter().find(|(_, _, spec)| kept(spec) > 0)) {
                (Some(best), _) => best,
                (None, Some((_, rule, _))) if trial.accepted == 0 => {
                    (rule, self.try_out(&draft.with(rule), Some(recipe), draws)?)
                }
                _ => break,
            };
            if own.accepted + own.refused.len() == 0 {
                break;
            }
            (draft, trial) = (draft.with(rule), own);
        }
        Ok(draft)
    }
}
