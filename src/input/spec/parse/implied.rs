//! The rules that declarations imply, such as that a simple graph's edges have to fit.
//!
//! With them, generation can choose an early field so that the later ones stay possible.

use crate::input::spec::expr::{Expr, Op};
use crate::input::spec::interval::Interval;
use crate::input::spec::model::{
    Across, Block, BlockId, Edges, Field, Kind, Outline, Rule, Slot, Span, Spec, Statement, Summary,
};
use crate::util::{Error, Result};

/// Adds the implied rules, and refuses a spec with a rule that its bounds alone make false.
pub fn complete(mut spec: Spec) -> Result<Spec> {
    let mut rules = Rules(Vec::new());
    spec.fields.iter().for_each(|field| rules.of_field(field));
    spec.fields.iter().for_each(|field| rules.of_counted_letters(&spec, field));
    spec.all_edges().for_each(|edges| rules.of_edges(&spec, edges));
    for block in &spec.blocks {
        rules.of_passes(&spec, block);
        for statement in &block.statements {
            if let Statement::Repeat { body, is_distinct } = *statement {
                rules.of_repeat(&spec, body, is_distinct);
            }
        }
    }
    spec.rules.extend(rules.0);

    for id in 0..spec.fields.len() {
        let is_size =
            |slot| matches!(spec.slots[slot], Slot::Value(field) if spec.fields[field].is_size);
        let field = &spec.fields[id];
        spec.fields[id].index_into =
            field.index_into.filter(|&(size, _)| is_size(size) && !field.is_size);
    }
    let declared = spec.declared_intervals();
    if let Some(rule) = spec.rules.iter().find(|rule| !rule.holds.interval(&declared).can_hold()) {
        return Err(spec.unsatisfiable(rule, "no input can meet"));
    }
    spec.rules.clone().iter().for_each(|rule| note_bounds(&mut spec, &rule.holds, rule.block));
    Ok(spec)
}

/// Lets `n - 1 <= m` tell a total over `m` what a choice of `n` will cost.
fn note_bounds(spec: &mut Spec, rule: &Expr, block: BlockId) {
    let Expr::Binary(op, sides) = rule else { return };
    let ((left, right), gap) = (&**sides, i128::from(*op == Op::Less));
    if *op == Op::And {
        return [left, right].into_iter().for_each(|side| note_bounds(spec, side, block));
    }
    for (side, other, is_smaller) in [(left, right, true), (right, left, false)] {
        let (&Expr::Slot(slot), Op::Less | Op::AtMost | Op::Equal) = (side, op) else { continue };
        let Slot::Value(field) = spec.slots[slot] else { continue };
        let field = &mut spec.fields[field];
        if field.block == block && other.slots().into_iter().all(|earlier| earlier < slot) {
            field
                .ceilings
                .extend((is_smaller || *op == Op::Equal).then(|| other.clone().plus(-gap)));
            field.floors.extend((!is_smaller || *op == Op::Equal).then(|| other.clone().plus(gap)));
        }
    }
}

impl Spec {
    /// `problem` comes before the rule, as in "no input can meet".
    pub fn unsatisfiable(&self, rule: &Rule, problem: &str) -> Error {
        let quoted = self.quote(&rule.span);
        let message = match &rule.implied {
            Some(why) => format!("{problem} `{quoted}`: {why}"),
            None => format!("{problem} the rule `{quoted}`"),
        };
        Error::usage(message)
            .at(Some(&self.place(&rule.span)))
            .hint("loosen it, or the bounds and rules that it depends on")
    }
}

struct Rules(Vec<Rule>);

impl Rules {
    fn add(&mut self, holds: Expr, span: &Span, block: BlockId, why: &str) {
        if holds != Expr::Constant(1) {
            self.0.push(Rule {
                holds,
                span: span.clone(),
                block,
                implied: Some(why.to_owned()),
                terms: Vec::new(),
            });
        }
    }

    fn of_field(&mut self, field: &Field) {
        let mut add = |holds, why| self.add(holds, &field.span, field.block, why);
        let length = matches!(field.kind, Kind::Text(_)).then_some(&field.high);
        for size in field.rows.iter().chain(&field.length).chain(length) {
            add(Expr::Constant(0).at_most(size.clone()), "a size cannot be negative");
        }
        if field.pattern.balanced {
            let length =
                if field.low == field.high { field.low.clone() } else { Expr::Slot(field.slot) };
            let rest = Expr::new(Op::Remainder, length, Expr::Constant(2));
            add(Expr::new(Op::Equal, rest, Expr::Constant(0)), "brackets come in pairs");
        }
        let is_empty = field.count().at_most(Expr::Constant(0));
        if field.low != field.high {
            add(
                Expr::new(Op::Or, is_empty, field.low.clone().at_most(field.high.clone())),
                "its range has to hold a value",
            );
        }
        if field.pattern.distinct && !field.pattern.permutation {
            add(field.count().at_most(choices(field)), "there have to be enough different values");
        }
    }

    /// A grid that needs a start and an end has two cells, which no one of its rules says.
    fn of_counted_letters(&mut self, spec: &Spec, field: &Field) {
        let (mut needed, mut taken) = (0, Vec::new());
        for (slot, summary) in spec.summaries(field) {
            let Summary::Letters(set) = summary else { continue };
            let mut intervals = spec.declared_intervals();
            let mut is_enough = |count: &i128| {
                intervals[slot] = Interval::point(*count);
                let mut own = spec.rules.iter().filter(|rule| rule.block == field.block);
                own.all(|rule| rule.holds.interval(&intervals).can_hold())
            };
            if let Some(fewest @ 1..) = (0..10).find(&mut is_enough)
                && !taken.iter().any(|&letter| set.has(letter))
            {
                needed += fewest;
                taken.extend_from_slice(&set.letters);
            }
        }
        if needed > 0 {
            let room = Expr::Constant(needed).at_most(field.count().times(Expr::Slot(field.slot)));
            let why = "it needs room for the characters that the rules count";
            self.add(room, &field.span, field.block, why);
        }
    }

    fn of_edges(&mut self, spec: &Spec, edges: &Edges) {
        let (body, traits) = (&spec.blocks[edges.body], edges.traits);
        let mut add =
            |holds, why| self.add(holds, &body.span, body.parent.unwrap_or_default(), why);
        let (vertices, others) = (edges.vertices.clone(), edges.vertices.clone().plus(-1));
        let Some(count) = body.count.clone() else { return };
        add(Expr::Constant(0).at_most(count.clone()), "a size cannot be negative");
        if edges.is_tree {
            return;
        }
        if traits.connected {
            add(
                others.clone().at_most(count.clone()),
                "there have to be edges enough to connect the vertices",
            );
        }
        let pairs = vertices.clone().times(others.clone());
        let fits = match (traits.simple, traits.directed, traits.acyclic) {
            (_, false, true) => {
                count.clone().at_most(Expr::new(Op::Max, others.clone(), Expr::Constant(0)))
            }
            (true, true, false) => count.clone().at_most(pairs),
            (true, ..) => count.clone().times(Expr::Constant(2)).at_most(pairs),
            (false, _, acyclic) => Expr::new(
                Op::Or,
                count.clone().at_most(Expr::Constant(0)),
                Expr::Constant(1 + i128::from(acyclic)).at_most(vertices.clone()),
            ),
        };
        let structure = &edges.structure;
        let at_most =
            |most: Expr| Expr::new(Op::Or, count.clone().at_most(Expr::Constant(0)), most);
        let has_pair = at_most(Expr::Constant(2).at_most(vertices.clone()));
        let has_no_loop =
            structure.is_loopless || structure.is_bipartite || structure.grid_width.is_some();
        let mut limits = Vec::from_iter([fits].into_iter().chain(has_no_loop.then_some(has_pair)));
        if let Some(width) = structure.grid_width.clone().filter(|_| traits.simple) {
            let minus = |a: Expr, b: Expr| Expr::new(Op::Subtract, a, b);
            let across = minus(others.clone(), Expr::new(Op::Divide, others, width.clone()));
            let down = Expr::new(Op::Max, minus(vertices, width), Expr::Constant(0));
            limits.push(at_most(count.clone().at_most(Expr::new(Op::Add, across, down))));
        } else if traits.simple && structure.is_bipartite {
            limits.push(
                count.clone().times(Expr::Constant(4)).at_most(vertices.clone().times(vertices)),
            );
        }
        limits
            .into_iter()
            .for_each(|fits| add(fits, "there have to be vertices enough for the edges"));
        if let Some([from, to]) = structure.path.clone() {
            let holds =
                Expr::new(Op::Or, Expr::new(Op::Equal, from, to), Expr::Constant(1).at_most(count));
            add(holds, "a path needs an edge");
        }
    }

    fn of_passes(&mut self, spec: &Spec, block: &Block) {
        let (Some(count), Some(outer)) = (&block.count, block.parent) else { return };
        let mut add = |holds, why| self.add(holds, &block.span, outer, why);
        for across in &block.across {
            let points = match across {
                Across::Points(points) => points,
                Across::Column(field, pattern) => {
                    if pattern.distinct {
                        let fits = count.clone().at_most(choices(&spec.fields[*field]));
                        add(fits, "there have to be enough different values");
                    }
                    continue;
                }
            };
            let [width, height] = points.axes.map(|axis| choices(&spec.fields[axis]));
            let side = Expr::new(Op::Min, width.clone(), height.clone());
            let fits = match points.outline {
                Outline::Any => continue,
                Outline::Distinct | Outline::Simple => count.clone().at_most(width.times(height)),
                Outline::General => {
                    count.clone().at_most(Expr::new(Op::Max, side, Expr::Constant(4)))
                }
                // A square of side s holds a convex polygon of about 3.5 s^(2/3) vertices.
                Outline::Convex => {
                    let room = side.clone().plus(-1).times(side.plus(-1)).times(Expr::Constant(36));
                    Expr::new(Op::Power, count.clone(), Expr::Constant(3)).at_most(room.plus(28))
                }
            };
            add(fits, "the bounds have to leave room for that many points");
            if points.outline.is_polygon() {
                add(Expr::Constant(3).at_most(count.clone()), "a polygon has at least 3 vertices");
            }
        }
    }

    fn of_repeat(&mut self, spec: &Spec, body: BlockId, is_distinct: bool) {
        let block = &spec.blocks[body];
        let (Some(count), Some(outer)) = (&block.count, block.parent) else { return };
        let is_size = Expr::Constant(0).at_most(count.clone());
        self.add(is_size, &block.span, outer, "a size cannot be negative");
        let fields = || spec.fields.iter().filter(|field| field.block == body);
        let is_flat = spec.blocks.iter().all(|inner| inner.parent != Some(body))
            && fields().all(Field::is_single);
        if is_distinct && is_flat && fields().count() <= 8 {
            let different = fields().map(choices).fold(Expr::Constant(1), Expr::times);
            if different.slots().into_iter().all(|slot| spec.home_of(slot) != body) {
                let why = "there have to be enough different values";
                self.add(count.clone().at_most(different), &block.span, outer, why);
            }
        }
    }
}

/// No fewer than the different values that one element can have.
fn choices(field: &Field) -> Expr {
    let span = Expr::new(Op::Subtract, field.high.clone(), field.low.clone()).plus(1);
    let Kind::Text(alphabet) = &field.kind else { return span };
    let letters = alphabet.letters.len() as i128;
    if letters == 1 {
        return span;
    }
    // A geometric series over the lengths.
    let capped = |length: Expr| Expr::new(Op::Min, length, Expr::Constant(18));
    let power = |length: Expr| Expr::new(Op::Power, Expr::Constant(letters), capped(length));
    let (longest, shortest) = (power(field.high.clone().plus(1)), power(field.low.clone()));
    let difference = Expr::new(Op::Subtract, longest, shortest);
    let exact = Expr::new(Op::Divide, difference, Expr::Constant(letters - 1));
    Expr::new(Op::Max, exact, Expr::new(Op::Power, Expr::Constant(letters), field.high.clone()))
}
