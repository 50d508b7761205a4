//! Which of a spec's bounds some inputs reach.

use serde::{Deserialize, Serialize};

use super::catalogue::{LARGEST, SMALLEST};
use super::expr::{Expr, Op};
use super::generate::SpecOptions;
use super::model::{Field, FieldId, Kind, RuleId, Spec, Statement};
use crate::input::layout::write_number;
use crate::util::{Error, text};

/// The least and the greatest value seen.
type Extent = (i128, i128);
const NOTHING: Extent = (i128::MAX, i128::MIN);

#[derive(Clone, Debug)]
pub struct Reach {
    fields: Vec<Extent>,
    /// Of the side of each rule that is held to a fixed limit.
    rules: Vec<Extent>,
    pub entered: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Least,
    Greatest,
}

impl End {
    /// How far an extent goes this way: more is further.
    fn score(self, (least, greatest): Extent) -> i128 {
        if self == Self::Greatest { greatest } else { least.saturating_neg() }
    }

    fn value(self, score: i128) -> i128 {
        if self == Self::Greatest { score } else { -score }
    }
}

/// The varying side of a rule such as `sum(n) <= 2e5`, which end of it is bounded, and by what.
fn limit(rule: &Expr) -> Option<(&Expr, End, i128)> {
    let Expr::Binary(op @ (Op::AtMost | Op::Less), sides) = rule else { return None };
    let gap = i128::from(*op == Op::Less);
    match &**sides {
        (side, Expr::Constant(most)) => Some((side, End::Greatest, most - gap)),
        (Expr::Constant(least), side) => Some((side, End::Least, least + gap)),
        _ => None,
    }
}

#[inline]
fn widen(extent: &mut Extent, (least, greatest): Extent) {
    *extent = (extent.0.min(least), extent.1.max(greatest));
}

impl Reach {
    pub fn new(spec: &Spec) -> Self {
        Self {
            fields: vec![NOTHING; spec.fields.len()],
            rules: vec![NOTHING; spec.rules.len()],
            entered: vec![false; spec.blocks.len()],
        }
    }

    #[inline]
    pub fn note_field(&mut self, field: FieldId, value: i128) {
        widen(&mut self.fields[field], (value, value));
    }

    pub fn note_rule(&mut self, spec: &Spec, rule: RuleId, values: &[i128]) {
        if let Some((side, ..)) = limit(&spec.rules[rule].holds) {
            let value = side.value(values);
            widen(&mut self.rules[rule], (value, value));
        }
    }

    pub fn merge(&mut self, other: &Self) {
        let rules = self.rules.iter_mut().zip(&other.rules);
        let extents = self.fields.iter_mut().zip(&other.fields).chain(rules);
        extents.for_each(|(mine, theirs)| widen(mine, *theirs));
        self.entered.iter_mut().zip(&other.entered).for_each(|(mine, theirs)| *mine |= theirs);
    }
}

/// How far some inputs go in one field, or in one rule.
#[derive(Debug, Serialize, Deserialize)]
pub struct Bounds {
    pub name: String,
    /// For the least and the greatest: the limit, the nearest value seen, and whether they are the same.
    pub ends: [Option<(String, Option<String>, bool)>; 2],
}

fn shown(value: i128, places: u32) -> String {
    let mut bytes = Vec::new();
    write_number(&mut bytes, value, places);
    text::printable(bytes)
}

impl Field {
    fn gauged_name(&self) -> String {
        if let Kind::Text(_) = self.kind {
            format!("len({})", self.name)
        } else {
            self.name.clone()
        }
    }

    /// Whether it has bounds of its own. A string of a stated length has that length's.
    pub fn has_bounds(&self) -> bool {
        !matches!(self.kind, Kind::Word(_))
            && self.low != self.high
            && !self.pattern.permutation
            && !self.pattern.parents
            && !self.is_counter
    }
}

impl Spec {
    pub fn bounds(&self, reach: &Reach) -> Vec<Bounds> {
        let end = |end: End, limit: i128, seen: Extent, places: u32| {
            let nearest = (seen != NOTHING).then(|| end.value(end.score(seen)));
            let show = |value| shown(value, places);
            Some((show(limit), nearest.map(show), nearest == Some(limit)))
        };
        let declared = self.declared_intervals();
        let fields = self.fields.iter().zip(&reach.fields).filter(|(field, _)| field.has_bounds());
        let fields = fields.map(|(field, &seen)| {
            let (limits, places) = (&declared[field.slot], field.places());
            let ends = [
                end(End::Least, limits.low, seen, places),
                end(End::Greatest, limits.high, seen, places),
            ];
            Bounds { name: field.gauged_name(), ends }
        });
        let rules = self.rules.iter().zip(&reach.rules).filter(|(rule, _)| rule.implied.is_none());
        let rules = rules.filter_map(|(rule, &seen)| {
            let (_, own, bound) = limit(&rule.holds)?;
            let ends = [End::Least, End::Greatest]
                .map(|side| end(side, bound, seen, 0).filter(|_| side == own));
            Some(Bounds { name: self.quote(&rule.span).to_owned(), ends })
        });
        fields.chain(rules).collect()
    }

    /// The bounds that `reach` falls short of. Rules can put a declared bound out of reach, so a
    /// value is only asked for once an input that has it has been generated.
    pub fn unreached(&self, reach: &Reach) -> Vec<Error> {
        let declared = self.declared_intervals();
        let mut gaps = Vec::new();
        for (id, field) in self.fields.iter().enumerate().filter(|(_, field)| field.has_bounds()) {
            let bounds = (declared[field.slot].low, declared[field.slot].high);
            for (end, word) in [(End::Least, "min"), (End::Greatest, "max")] {
                let gauge = Gauge {
                    name: field.gauged_name(),
                    places: field.places(),
                    end,
                    bound: end.score(bounds),
                };
                let gap = self.gap(&gauge, &format!("{}={word}", field.name), reach, |reach| {
                    reach.fields[id]
                });
                gaps.extend(gap.map(|gap| gap.at(Some(&self.place(&field.span)))));
            }
        }
        for (id, rule) in self.rules.iter().enumerate().filter(|(_, rule)| rule.implied.is_none()) {
            let Some((_, end, bound)) = limit(&rule.holds) else { continue };
            let gauge = Gauge {
                name: format!("the limited side of `{}`", self.quote(&rule.span)),
                places: 0,
                end,
                bound: end.score((bound, bound)),
            };
            let recipe = if end == End::Greatest { LARGEST } else { SMALLEST };
            let gap = self.gap(&gauge, recipe, reach, |reach| reach.rules[id]);
            gaps.extend(gap.map(|gap| gap.at(Some(&self.place(&rule.span)))));
        }
        let statements = self.blocks.iter().flat_map(|block| &block.statements);
        let alternatives = statements.flat_map(|statement| {
            if let Statement::Choose(all) = statement { &all[..] } else { &[] }
        });
        for (tag, block) in alternatives.filter(|(_, block)| !reach.entered[*block]) {
            gaps.push(
                Error::package(format!("no test has a line tagged `{tag}`"))
                    .at(Some(&self.place(&self.blocks[*block].span))),
            );
        }
        gaps
    }

    fn gap(
        &self,
        gauge: &Gauge,
        recipe: &str,
        reach: &Reach,
        extent: impl Fn(&Reach) -> Extent,
    ) -> Option<Error> {
        let reached = gauge.end.score(extent(reach));
        if reached >= gauge.bound {
            return None;
        }
        let options =
            SpecOptions::parse(self, &recipe.split(' ').map(String::from).collect::<Vec<_>>())
                .ok()?;
        let attained = self.validate(&self.generate(&options, 0).ok()?).ok()?;
        let possible =
            Some(gauge.end.score(extent(&attained))).filter(|&possible| possible > reached)?;
        let show = |score: i128| shown(gauge.end.value(score), gauge.places);
        let nearest = if extent(reach) == NOTHING {
            "none has it at all".to_owned()
        } else {
            format!("the nearest is {}", show(reached))
        };
        let message = format!("no test has {} = {}; {nearest}", gauge.name, show(possible));
        Some(Error::package(message).help(format!(
            "add a test with `generator = \"spec {recipe}\"`, or one with `catalogue = true`"
        )))
    }
}

struct Gauge {
    name: String,
    places: u32,
    end: End,
    /// The score of the declared bound.
    bound: i128,
}
