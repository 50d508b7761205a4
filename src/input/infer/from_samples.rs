//! Bounds and rules where no validator can be asked. Inputs then stay close to the samples.

use super::draft::{Draft, Kind};
use super::example::Example;
use super::learner::generate;
use super::ranges::sightings;
use super::rules::Trust;
use crate::input::spec::Expr;

/// So few values of a field say little of how small it may be.
const FEW: usize = 3;
const DRAWS: u64 = 40;
/// In hundredths: a rule is believed if chance would make it hold in every sample no more often.
const CHANCE: u64 = 8;
const MOST_TOKENS: i128 = 2000;

impl Draft {
    /// A size may be as large as `room`, whatever the samples have.
    pub fn guess_from(&mut self, examples: &[Example], room: i128) {
        let seen = sightings(&self.structure, examples);
        let least = |id: usize| seen[id].iter().filter_map(|own| own.token.piece.integer()).min();
        let is_index = |draft: &Self, id: usize| {
            draft.is_integer(id) && draft.fields[id].bounds[1].linear().is_some()
        };
        let counts_from_zero = self.ids().any(|id| is_index(self, id) && least(id) == Some(0));
        for id in Vec::from_iter(self.ids()) {
            let (is_size, is_index) = (self.is_size(id), is_index(self, id));
            let mut values = vec![3; self.fields.len()];
            values[id] = room;
            let has_room = self.structure.tokens(&values) <= MOST_TOKENS.max(20 * room);
            let field = &mut self.fields[id];
            let [low, high] = field.bounds.each_ref().map(Expr::constant);
            let is_text = matches!(field.kind, Kind::Text(_));
            if let Some((size, 1, -1)) =
                field.bounds[1].linear().filter(|_| is_index && !counts_from_zero)
            {
                field.bounds[1] = Expr::Slot(size);
            }
            let is_free =
                is_size || is_index || field.kind == Kind::Integer && seen[id].len() <= FEW;
            if let Some(low) = low.filter(|_| is_free || is_text && low != high) {
                field.bounds[0] =
                    Expr::Constant(low.min(i128::from(!(is_index && counts_from_zero))));
            }
            if let Some(high) = high.filter(|_| is_size && has_room || is_text && low != high) {
                field.bounds[1] = Expr::Constant(high.max(room));
            }
        }
        let typical = self
            .ids()
            .filter(|&id| self.is_size(id))
            .filter_map(least)
            .max()
            .unwrap_or(3)
            .clamp(2, 30);
        let recipe = format!("size={typical} style=random");
        let mut candidates = self.candidates();
        candidates.retain(|(trust, _)| *trust != Trust::Rare);
        candidates.sort_by_key(|(trust, rule)| {
            (*trust != Trust::Usual, !matches!(rule, super::draft::Rule::Graph(..)))
        });
        let mut draws: Option<Vec<Vec<u8>>> = None;
        for (trust, rule) in candidates {
            let (Some(now), Some(spec)) = (self.spec(), self.with(&rule).spec()) else { continue };
            if !examples
                .iter()
                .all(|own| spec.validate(&own.text).is_ok() || now.validate(&own.text).is_err())
            {
                continue;
            }
            let drawn = draws.get_or_insert_with(|| {
                (0..DRAWS).map_while(|seed| generate(&now, &recipe, seed)).collect()
            });
            let holding = drawn.iter().filter(|input| spec.validate(input).is_ok()).count() as u64;
            let chance = (0..examples.len().min(4)).fold(100, |all, _| all * holding / DRAWS);
            let is_believed =
                if trust == Trust::Usual { holding < DRAWS } else { chance <= CHANCE };
            if is_believed && !drawn.is_empty() && generate(&spec, &recipe, 0).is_some() {
                self.rules.push(rule);
                draws = None;
            }
        }
    }
}
