//! Turning a recipe's options, and the limit on sizes, into pins and rules for the look-ahead.

use super::lookahead::Lookahead;
use super::options::{FieldOption, MAX_ITEMS, SpecOptions};
use crate::input::spec::expr::{Expr, Op};
use crate::input::spec::interval::Interval;
use crate::input::spec::model::{BlockId, Field, Kind, Rule, Span, Spec};

/// With `insists`, `min` and `max` mean the furthest value that the rules allow at all, and earlier
/// fields make room for it. Otherwise they mean the furthest that the earlier fields happen to allow.
pub fn lookahead<'a>(spec: &'a Spec, options: &SpecOptions, insists: bool) -> Lookahead<'a> {
    let (mut rules, mut pins) = (size_limits(spec), vec![Interval::ANY; spec.slots.len()]);
    let mut free = None;
    for field in &spec.fields {
        for option in options.about(&field.name) {
            let pin = match option {
                FieldOption::Within(low, high) => {
                    let unit = 10_i128.pow(field.places());
                    Some(Interval::new(low * unit, high * unit))
                }
                FieldOption::Min | FieldOption::Max if insists => {
                    let any = || vec![Interval::ANY; spec.slots.len()];
                    let free =
                        free.get_or_insert_with(|| Lookahead::new(spec, size_limits(spec), any()));
                    let end = |range: Interval| {
                        if option == FieldOption::Min { range.low } else { range.high }
                    };
                    free.settle(field.slot, spec.declared_intervals()[field.slot], end)
                        .ok()
                        .map(Interval::point)
                }
                _ => None,
            };
            if insists {
                rules.extend(occurs(spec, field));
            }
            let Some(pin) = pin else { continue };
            let low_fits = field.low.clone().at_most(Expr::Constant(pin.high));
            let room =
                Expr::new(Op::And, low_fits, Expr::Constant(pin.low).at_most(field.high.clone()));
            let why = "it has to allow what the recipe asks for";
            rules.push(rule(room, &field.span, field.block, why));
            // The other elements of a distinct array cannot have the same value.
            if !field.pattern.distinct || matches!(option, FieldOption::Within(..)) {
                pins[field.slot] = pin;
            }
        }
    }
    Lookahead::new(spec, rules, pins)
}

pub fn rule(holds: Expr, span: &Span, block: BlockId, why: &str) -> Rule {
    Rule { holds, span: span.clone(), block, implied: Some(why.to_owned()), terms: Vec::new() }
}

/// Rules that make the input hold at least one element of `field`.
fn occurs(spec: &Spec, field: &Field) -> Vec<Rule> {
    let why = "it has to occur, as the recipe names it";
    let blocks = spec.ancestry(field.block).map(|block| &spec.blocks[block]);
    let repeats = blocks.filter_map(|block| Some((block.count.clone()?, block.parent?)));
    let sizes = repeats.chain([(field.count(), field.block)]);
    sizes
        .map(|(size, block)| rule(Expr::Constant(1).at_most(size), &field.span, block, why))
        .collect()
}

fn size_limits(spec: &Spec) -> Vec<Rule> {
    let fields = spec.fields.iter().map(|field| {
        let letters =
            if let Kind::Text(_) = field.kind { Expr::Slot(field.slot) } else { Expr::Constant(1) };
        (field.count().times(letters), field.block, &field.span)
    });
    let repeats = spec
        .blocks
        .iter()
        .filter_map(|block| Some((block.count.clone()?, block.parent?, &block.span)));
    let limit = |(size, block, span): (Expr, BlockId, &Span)| {
        // A size that is declared outside a `repeat` is spent in every pass through it.
        let mut total = size;
        for outer in spec.ancestry(block) {
            if total.slots().into_iter().any(|slot| spec.home_of(slot) == outer) {
                break;
            }
            total = spec.blocks[outer].count.iter().cloned().fold(total, Expr::times);
        }
        let why = format!("a generated input has at most {MAX_ITEMS} elements here");
        rule(total.at_most(Expr::Constant(MAX_ITEMS)), span, block, &why)
    };
    fields.chain(repeats).map(limit).collect()
}
