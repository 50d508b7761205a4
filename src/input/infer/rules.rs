//! The rules that validators often have, fitted to a draft's fields.

use super::draft::{Draft, Kind, Measure, Rule};
use super::structure::{Id, Node};
use crate::input::spec::{Expr, Op};

/// Beyond this many letters, each is too rare in a small input for its count to say anything.
const MOST_COUNTED: usize = 14;
const MOST_PARTNERS: usize = 6;

/// How far to believe a rule that only the samples speak for.
#[derive(Clone, Copy, PartialEq)]
pub enum Trust {
    /// It is so usual that one sample is enough.
    Usual,
    /// If it is unlikely to hold by chance.
    Possible,
    /// Only a validator can show it.
    Rare,
}

use Trust::{Possible, Rare, Usual};

type Candidates = Vec<(Trust, Rule)>;

impl Draft {
    /// Among related rules, the weaker comes first.
    pub fn candidates(&self) -> Candidates {
        let mut all = Vec::new();
        for id in self.ids() {
            let is_single = self.positions[id].length.is_none();
            all.extend(self.fields[id].greatest_seen.map(|most| (Rare, Rule::Ceiling(id, most))));
            match &self.fields[id].kind {
                Kind::Integer | Kind::Decimal(..) if is_single => self.for_single(id, &mut all),
                Kind::Integer | Kind::Decimal(..) => self.for_array(id, &mut all),
                Kind::Text(letters) => {
                    for &letter in letters
                        .iter()
                        .filter(|own| letters.len() <= MOST_COUNTED || !own.is_ascii_alphanumeric())
                    {
                        let count = |sign, value| {
                            Rule::Require(Measure::Letter(id, letter), sign, Expr::Constant(value))
                        };
                        let trust = if self.table_of(id).is_some() && letters.len() > 2 {
                            Usual
                        } else {
                            Rare
                        };
                        all.extend([
                            (Rare, count(">=", 1)),
                            (Rare, count("<=", 1)),
                            (trust, count("==", 1)),
                            (Rare, count("==", 0)),
                        ]);
                        all.extend([(Rare, count(">=", 2)), (Rare, count("==", 2))]);
                        all.extend(self.table_of(id).map(|_| (Usual, Rule::Border(id, letter))));
                    }
                    all.extend((!is_single).then_some((Possible, Rule::Modifier(id, "distinct"))));
                    all.push((Rare, Rule::Narrower(id, 0)));
                    all.extend(
                        (letters.len() == 2).then_some((Possible, Rule::Modifier(id, "balanced"))),
                    );
                }
                Kind::Word(_) => {
                    all.extend((!is_single).then_some((Rare, Rule::Modifier(id, "distinct"))))
                }
            }
        }
        self.for_blocks(&self.structure.nodes, &mut all);
        all
    }

    fn for_single(&self, id: Id, all: &mut Candidates) {
        let (own, position, number) = (Expr::Slot(id), &self.positions[id], Expr::Constant);
        all.extend([0, 1].map(|end| (Rare, Rule::Narrower(id, end))));
        if position.is_only_line && position.tag.is_none() {
            all.extend(
                [(Possible, "distinct"), (Possible, "sorted"), (Rare, "descending")]
                    .map(|(trust, word)| (trust, Rule::Modifier(id, word))),
            );
        }
        if !self.is_integer(id) {
            return;
        }
        // This says that its alternative occurs.
        if let (Some(_), Some((block, _)), Some(low)) =
            (&position.tag, position.blocks.last(), self.fields[id].bounds[0].constant())
        {
            all.push((Rare, Rule::Require(Measure::Greatest(*block, id), ">=", number(low))));
        }
        let scope = self.scope(id);
        for &other in scope.iter().rev().take(MOST_PARTNERS) {
            let (earlier, is_beside) = (Expr::Slot(other), position.line.contains(&other));
            let is_next = is_beside
                && other + 1 == id
                && self.fields[id].bounds[1].slots() == self.fields[other].bounds[1].slots();
            let is_index = is_next
                && !self.fields[id].bounds[1].slots().is_empty()
                && !position.blocks.is_empty();
            let trust = if is_index {
                Usual
            } else if is_beside {
                Possible
            } else {
                Rare
            };
            let limits = if position.blocks.is_empty() && self.is_size(other) && !self.is_size(id) {
                Usual
            } else {
                Possible
            };
            let forward = [(trust, "!="), (trust, "<="), (trust, "<")];
            all.extend(
                forward.map(|(trust, sign)| {
                    (trust, Rule::Compare(earlier.clone(), sign, own.clone()))
                }),
            );
            let backward = [(limits, "<="), (Rare, "<"), (Rare, "==")];
            all.extend(
                backward.map(|(trust, sign)| {
                    (trust, Rule::Compare(own.clone(), sign, earlier.clone()))
                }),
            );
            if is_index {
                // With `!=`, these make the two neighbours.
                all.push((Rare, Rule::Compare(own.clone(), "<=", earlier.clone().plus(1))));
                all.push((Rare, Rule::Compare(earlier.clone().plus(-1), "<=", own.clone())));
            }
            if position.blocks.len() == self.positions[other].blocks.len() && self.is_size(id) {
                let pairs = Expr::new(
                    Op::Divide,
                    earlier.clone().times(earlier.clone().plus(-1)),
                    number(2),
                );
                all.push((Rare, Rule::Compare(earlier.clone().plus(-1), "<=", own.clone())));
                all.push((Rare, Rule::Compare(own.clone(), "<=", pairs)));
            }
            for &third in scope.iter().filter(|&&third| third < other).take(3) {
                let joined = |op| Expr::new(op, Expr::Slot(third), earlier.clone());
                let sum = Expr::new(Op::Add, earlier.clone(), own.clone());
                all.push((Rare, Rule::Compare(own.clone(), "<=", joined(Op::Multiply))));
                all.push((Rare, Rule::Compare(sum, "<=", Expr::Slot(third))));
            }
        }
        let is_earlier_array = |&other: &Id| {
            other < id
                && self.is_integer(other)
                && self.positions[other].length.is_some()
                && self.positions[other].blocks == position.blocks
                && self.positions[other].tag == position.tag
        };
        for array in self.ids().filter(is_earlier_array) {
            let usual = [("max", "<="), ("max", "<"), ("min", ">="), ("min", ">"), ("sum", ">=")];
            all.extend(usual.map(|(function, sign)| {
                (Rare, Rule::Require(Measure::Function(function, array), sign, own.clone()))
            }));
        }
        let parity = Expr::new(Op::Remainder, own.clone(), number(2));
        all.push((Rare, Rule::Compare(own, "!=", number(0))));
        all.extend([0, 1].map(|rest| (Rare, Rule::Compare(parity.clone(), "==", number(rest)))));
        // Most small numbers are prime.
        let is_large = self.fields[id].bounds[1].constant().is_some_and(|most| most > 30);
        all.push((
            if is_large && !self.is_size(id) { Possible } else { Rare },
            Rule::Modifier(id, "prime"),
        ));
    }

    fn for_array(&self, id: Id, all: &mut Candidates) {
        all.extend([0, 1].map(|end| (Rare, Rule::Narrower(id, end))));
        let words = match self.table_of(id) {
            Some(_) => ["zero_diagonal", "symmetric", "distinct"],
            None => ["distinct", "sorted", "descending"],
        };
        all.extend(words.map(|word| (Possible, Rule::Modifier(id, word))));
        if !self.is_integer(id) {
            return;
        }
        all.push((Possible, Rule::Modifier(id, "prime")));
        if self.fields[id].bounds[0].constant().is_some_and(|low| (0..=1).contains(&low)) {
            all.extend(
                [(Usual, "parents"), (Usual, "permutation")]
                    .map(|(trust, kind)| (trust, Rule::Indices(id, kind))),
            );
        }
        let of = |function, sign, value: Expr| {
            Rule::Require(Measure::Function(function, id), sign, value)
        };
        for function in ["first", "last"] {
            all.push((Rare, of(function, "!=", Expr::Constant(0))));
            all.extend([0, 1].map(|value| (Possible, of(function, "==", Expr::Constant(value)))));
        }
        all.extend([
            (Rare, of("max", ">=", Expr::Constant(1))),
            (Rare, of("sum", "==", Expr::Constant(0))),
        ]);
        all.extend([2, 3].map(|least| (Rare, of("sum", ">=", Expr::Constant(least)))));
        for other in self.scope(id).into_iter().rev().take(MOST_PARTNERS).map(Expr::Slot) {
            let usual = [("max", "<="), ("max", "<"), ("sum", "<="), ("sum", ">="), ("last", "==")];
            all.extend(usual.map(|(function, sign)| (Rare, of(function, sign, other.clone()))));
            all.push((Possible, of("sum", "==", other)));
        }
    }

    fn for_blocks(&self, nodes: &[Node], all: &mut Candidates) {
        for node in nodes {
            let (count, block, body) = match node {
                Node::Repeat { count, counter, body } => (count, *counter, body),
                Node::Choose(alternatives) => {
                    all.extend(
                        alternatives.iter().map(|(tag, _)| (Rare, Rule::Without(tag.clone()))),
                    );
                    continue;
                }
                _ => continue,
            };
            self.for_blocks(body, all);
            let [Node::Line(items)] = &body[..] else { continue };
            all.push((Rare, Rule::DistinctPasses(block)));
            let singles =
                items.iter().take_while(|item| item.length.is_none()).map(|item| item.field);
            for (id, other) in singles
                .clone()
                .filter(|&id| self.is_integer(id))
                .flat_map(|id| self.scope(block).into_iter().map(move |other| (id, other)))
            {
                let total = || Measure::Total(block, Box::new(Measure::Formula(Expr::Slot(id))));
                all.extend(
                    [(Rare, "<="), (Possible, "==")].map(|(trust, sign)| {
                        (trust, Rule::Require(total(), sign, Expr::Slot(other)))
                    }),
                );
            }
            let [first, second, ..] = Vec::from_iter(singles)[..] else { continue };
            if let Some((vertices, _)) = self.vertices([first, second]) {
                let words = [
                    (Possible, "simple directed"),
                    (Usual, "simple"),
                    (Possible, "connected"),
                    (Possible, "directed acyclic"),
                ];
                let is_tree = vertices
                    .linear()
                    .zip(count.linear())
                    .is_some_and(|(n, m)| (n.0, n.1, n.2 - 1) == m);
                all.extend(is_tree.then_some((Usual, Rule::Graph(block, "tree"))));
                let others = [(Rare, "bipartite"), (Rare, "acyclic")];
                all.extend(
                    words
                        .into_iter()
                        .chain(others)
                        .map(|(trust, word)| (trust, Rule::Graph(block, word))),
                );
            }
            if [first, second]
                .iter()
                .all(|&id| matches!(self.fields[id].kind, Kind::Integer | Kind::Decimal(..)))
            {
                let words = [
                    (Possible, "distinct"),
                    (Rare, "general"),
                    (Possible, "simple"),
                    (Rare, "simple strict"),
                    (Possible, "convex"),
                ];
                let turns = [(Possible, "counterclockwise"), (Rare, "clockwise")];
                all.extend(
                    words
                        .into_iter()
                        .chain(turns)
                        .map(|(trust, word)| (trust, Rule::Points(block, word))),
                );
            }
        }
    }

    /// What validators limit in a large input: totals over the cases, and the sizes of tables. Each comes
    /// with the limit that is likeliest, if there is one.
    pub fn limited_measures(&self) -> Vec<(Measure, Option<i128>)> {
        let mut all = Vec::new();
        let sizes =
            Vec::from_iter(self.ids().filter(|&id| self.is_size(id) && self.is_integer(id)));
        for id in self.ids() {
            let (position, field, own) = (&self.positions[id], &self.fields[id], Expr::Slot(id));
            let most = Some(self.extreme(&field.bounds[1], 1));
            let mut measures = Vec::new();
            if self.is_text(id) && field.bounds[0] != field.bounds[1] {
                let is_array = position.length.is_some();
                measures.push((
                    if is_array { Measure::Function("len", id) } else { Measure::Formula(own) },
                    most,
                ));
            } else if sizes.contains(&id) {
                measures.push((Measure::Formula(own.clone()), most));
                for &other in position.scope.iter().filter(|other| sizes.contains(other)) {
                    let both = |op| {
                        (Measure::Formula(Expr::new(op, Expr::Slot(other), own.clone())), None)
                    };
                    measures.extend([Op::Multiply, Op::Add, Op::Power].map(both));
                }
            } else if self.is_integer(id) && position.length.is_some() {
                measures.push((Measure::Function("sum", id), None));
            } else if self.is_integer(id) {
                let total = |(block, _): &(Id, Expr)| {
                    (Measure::Total(*block, Box::new(Measure::Formula(own.clone()))), None)
                };
                all.extend(position.blocks.first().map(total));
                let partners = position
                    .scope
                    .iter()
                    .filter(|&&other| self.is_integer(other) && !self.positions[other].is_counter);
                let product =
                    |&other: &Id| (Measure::Formula(Expr::Slot(other).times(own.clone())), None);
                measures.extend(partners.filter(|_| position.blocks.is_empty()).map(product));
            }
            for (measure, likeliest) in measures {
                let total = |(block, _): &(Id, Expr)| {
                    (Measure::Total(*block, Box::new(measure.clone())), likeliest)
                };
                all.extend(position.blocks.first().map(total));
                all.push((
                    measure.clone(),
                    likeliest.filter(|_| matches!(measure, Measure::Function(..))),
                ));
            }
        }
        all
    }
}
