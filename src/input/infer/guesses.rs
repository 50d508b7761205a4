//! Saying which parts of an inferred spec are guesses, and on what grounds.

use serde::{Deserialize, Serialize};

use super::draft::{Basis, Draft, Kind, Rule};
use super::print::Subject;
use super::structure::Id;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Guess {
    pub field: String,
    pub what: String,
}

impl Draft {
    /// The spec with a comment on each guess, and the guesses.
    pub fn commented(&self, is_validated: bool) -> Option<(String, Vec<Guess>)> {
        let mut guesses = Vec::new();
        let text = self.print(&mut |subject| {
            let guess = match subject {
                Subject::Field(id) => self.guess_at_field(id)?,
                Subject::Rule(rule) => self.guess_at_rule(rule, is_validated),
            };
            let comment = format!("{}: {}", guess.field, guess.what);
            guesses.push(guess);
            Some(comment)
        })?;
        Some((text, guesses))
    }

    fn guess_at_field(&self, id: Id) -> Option<Guess> {
        let field = &self.fields[id];
        if self.rules.iter().any(|rule| matches!(rule, Rule::Indices(own, _) if *own == id)) {
            return None;
        }
        let (kind, [low, high]) = match field.kind {
            Kind::Text(_) => ("letters", ["least length", "greatest length"]),
            Kind::Word(_) => ("words", ["", ""]),
            _ => ("places", ["lower bound", "upper bound"]),
        };
        let parts = [(low, field.bases[0]), (high, field.bases[1]), (kind, field.kind_basis)];
        let sentence = |(basis, grounds): (Basis, &str)| {
            let own = Vec::from_iter(
                parts.iter().filter(|own| own.1 == basis && !own.0.is_empty()).map(|own| own.0),
            );
            let named = own.join(" and ").replace("lower bound and upper bound", "bounds");
            let named = named.replace("least length and greatest length", "lengths");
            (!own.is_empty()).then(|| format!("{named} {grounds}"))
        };
        let grounds = [
            (Basis::Seen, "guessed from the inputs seen"),
            (Basis::Probed, "found by trying the validator"),
        ];
        let what = Vec::from_iter(grounds.into_iter().filter_map(sentence)).join("; ");
        (!what.is_empty()).then(|| Guess { field: field.name.clone(), what })
    }

    fn guess_at_rule(&self, rule: &Rule, is_validated: bool) -> Guess {
        let name = |id: Id| self.fields[id].name.clone();
        let of_block = |id: Id| self.ids().find(|&own| own > id).map_or_else(String::new, name);
        let field = self
            .anchor(rule)
            .map(|id| if self.positions[id].is_counter { of_block(id) } else { name(id) });
        let (field, said) = match rule {
            Rule::Modifier(_, word) | Rule::Indices(_, word) => (field, format!("`{word}`")),
            Rule::Graph(_, word) => (Some("edges".to_owned()), format!("`{word}`")),
            Rule::Points(_, word) => (Some("points".to_owned()), format!("`{word}`")),
            Rule::DistinctPasses(_) => (field, "`distinct`".to_owned()),
            Rule::Narrower(_, end) => {
                (field, format!("a tighter {} bound", ["lower", "upper"][*end]))
            }
            Rule::Compare(left, sign, right) => {
                (field, format!("`{} {sign} {}`", self.formula(left), self.formula(right)))
            }
            Rule::Require(left, sign, right) => {
                (field, format!("`{} {sign} {}`", self.measure(left), self.formula(right)))
            }
            Rule::Ceiling(..) => (field, "the upper bound".to_owned()),
            Rule::Border(..) => (field, "the border".to_owned()),
            Rule::OneOf(..) | Rule::AtEnd(..) => (field, "the choice of values".to_owned()),
            Rule::Without(tag) => {
                (field, format!("leaving out `{}`", String::from_utf8_lossy(tag)))
            }
        };
        let grounds = if is_validated {
            "the validator refused the inputs without it"
        } else {
            "every input seen has it"
        };
        Guess { field: field.unwrap_or_default(), what: format!("{said} is guessed: {grounds}") }
    }
}
