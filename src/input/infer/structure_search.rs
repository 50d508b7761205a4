//! Finding the simplest structures that all the examples have, by going through them side by side.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::hash::Hash;

use super::example::Example;
use super::line_shapes::{Context, Line, shapes};
use super::structure::{Id, Node, Placer, Structure, formulas};
use crate::input::spec::Expr;

const MOST_NODES: usize = 24;
const MOST_DEPTH: usize = 2;
const MOST_IN_SCOPE: usize = 9;
/// In lines looked at.
const WORK: usize = 600_000;
const WORK_PER_SHAPE: usize = 150;
const NODE: usize = 2;
const CHANCE: usize = 6;
const FIXED_COUNT: usize = 10;

#[derive(Clone)]
struct Cursor<'e> {
    example: &'e Example,
    line: usize,
    values: Vec<i128>,
}

#[derive(Clone, Default)]
struct State<'e> {
    nodes: Vec<Node>,
    /// Blocks that run to the end of the input: where each begins among the nodes, its count and its
    /// counter. The cursors are in their first pass.
    open: Vec<(usize, Expr, Id)>,
    cursors: Vec<Cursor<'e>>,
    scope: Vec<Id>,
    /// Each field once for each size that it has been used in.
    used: Vec<Id>,
    next: Id,
    least_fixed: usize,
}

/// The cheapest first, each with its cost. A block with a fixed count has at least `least_fixed` lines.
/// Of the ways that lead to one place in the examples, only the first `most_ways` are followed.
pub fn structures<'e>(
    examples: &'e [&'e Example],
    least_fixed: usize,
    most_ways: usize,
) -> impl Iterator<Item = (usize, Structure)> + 'e {
    let cursors = examples.iter().map(|example| Cursor { example, line: 0, values: Vec::new() });
    let mut states = vec![State { cursors: cursors.collect(), least_fixed, ..State::default() }];
    let mut queue = BinaryHeap::from([Reverse((0, 0, false))]);
    let (mut seen, mut work) = (HashMap::new(), 0);
    std::iter::from_fn(move || {
        while let Some(Reverse((cost, number, is_final))) = queue.pop() {
            let state = states[number].clone();
            if is_final {
                return Some((cost, state.closed()));
            }
            let ways: &mut usize = seen.entry(state.place()).or_default();
            *ways += 1;
            if work > WORK || *ways > most_ways {
                continue;
            }
            let has_body = state.nodes.len() > state.open.last().map_or(0, |(start, ..)| *start);
            let whole = state.closed();
            if has_body && examples.iter().all(|own| whole.place(own, &mut |_, _, _, _| {})) {
                // The first number of an input nearly always counts something.
                let is_idle = !state.used.is_empty() && !state.used.contains(&0);
                queue.push(Reverse((cost + usize::from(is_idle), number, true)));
            }
            work += 10;
            if state.nodes.len() < MOST_NODES {
                for (extra, next) in state.successors(&mut work) {
                    queue.push(Reverse((cost + extra, states.len(), false)));
                    states.push(next);
                }
            }
        }
        None
    })
}

impl<'e> State<'e> {
    /// Two states at one place go on alike.
    fn place(&self) -> impl Hash + Eq + use<> {
        let lines = Vec::from_iter(self.cursors.iter().map(|cursor| cursor.line));
        let counts = Vec::from_iter(self.open.iter().map(|(_, count, _)| format!("{count:?}")));
        // Within a block, the first pass does not show which of two readings is right.
        let shape = if counts.is_empty() { String::new() } else { format!("{:?}", self.nodes) };
        (lines, self.scope.len(), self.used.len(), counts, shape)
    }

    fn closed(&self) -> Structure {
        let mut nodes = self.nodes.clone();
        for (start, count, counter) in self.open.iter().cloned().rev() {
            let body = nodes.split_off(start);
            nodes.push(Node::Repeat { count, counter, body });
        }
        Structure { nodes, field_count: self.next }
    }

    fn successors(&self, work: &mut usize) -> Vec<(usize, Self)> {
        let mut all = Vec::new();
        let mut add_shapes = |count: Option<(usize, &Expr)>, all: &mut Vec<_>| {
            let Some(lines) = self.lines(count.map(|(_, count)| count)) else { return };
            *work += lines.len() + WORK_PER_SHAPE;
            let scope = [&self.scope[..], &Vec::from_iter(count.map(|_| self.next))].concat();
            let next = self.next + usize::from(count.is_some());
            for shape in
                shapes(&lines, &Context { scope: &scope, next, is_repeated: count.is_some() })
            {
                let node = match count {
                    Some((_, count)) => Node::Repeat {
                        count: count.clone(),
                        counter: self.next,
                        body: vec![shape.node],
                    },
                    None => shape.node,
                };
                let cost = NODE + shape.cost + count.map_or(0, |(cost, _)| cost);
                all.extend(
                    self.after(node, shape.next).map(|(reuse, state)| (cost + reuse, state)),
                );
            }
        };
        add_shapes(None, &mut all);
        let (mut counts, mut seen) = (formulas(&self.scope), Vec::new());
        counts.extend(
            self.fixed_counts().into_iter().map(|count| (FIXED_COUNT, Expr::Constant(count))),
        );
        for (cost, count) in &counts {
            let values =
                Vec::from_iter(self.cursors.iter().map(|cursor| count.value(&cursor.values)));
            let fits = |(cursor, count): (&Cursor<'_>, &i128)| {
                (0..=(cursor.example.lines.len() - cursor.line) as i128).contains(count)
            };
            let is_new = seen.iter().filter(|known| **known == values).count()
                < if *cost < 2 { 4 } else { 1 };
            if is_new
                && self.cursors.iter().zip(&values).all(fits)
                && values.iter().any(|&own| own > 0)
            {
                // So few lines fit some formula by chance.
                let is_chance = *cost > 0 && values.iter().all(|&own| own <= 2);
                add_shapes(Some((cost + CHANCE * usize::from(is_chance), count)), &mut all);
                all.extend((*cost == 0).then(|| self.opened(count)).flatten());
                seen.push(values);
            }
        }
        all
    }

    /// How many lines are left, or are as wide as the next, where that is the same in every example.
    fn fixed_counts(&self) -> Vec<i128> {
        let left = |cursor: &Cursor<'e>| &cursor.example.lines[cursor.line..];
        let alike = |cursor: &Cursor<'e>| {
            let lines = left(cursor);
            lines.iter().take_while(|line| line.len() == lines[0].len()).count()
        };
        let counts = [
            self.cursors.iter().map(|own| left(own).len()).min(),
            self.cursors.iter().map(alike).min(),
        ];
        counts
            .into_iter()
            .flatten()
            .filter(|&count| count >= self.least_fixed)
            .map(|count| count as i128)
            .collect()
    }

    /// The next line of each example, or its next `count` lines.
    fn lines(&self, count: Option<&Expr>) -> Option<Vec<Line<'e>>> {
        let mut lines = Vec::new();
        for Cursor { example, line, values } in &self.cursors {
            for pass in 0..count.map_or(1, |count| count.value(values)) {
                let values = values.iter().copied().chain(count.map(|_| pass + 1)).collect();
                lines.push(Line { tokens: example.lines.get(line + pass as usize)?, values });
            }
        }
        Some(lines).filter(|lines| !lines.is_empty())
    }

    /// Also returns the cost of using a size again.
    fn after(&self, node: Node, next: Id) -> Option<(usize, Self)> {
        let mut state = Self { next, ..self.clone() };
        let mut integers = vec![true; next];
        for cursor in &mut state.cursors {
            cursor.values.resize(next, 0);
            let (example, values) = (cursor.example, std::mem::take(&mut cursor.values));
            let visit = &mut |field: Id, token: &super::example::Token, _, _: &[i128]| {
                integers[field] &= token.piece.integer().is_some()
            };
            let mut placer = Placer { example, line: cursor.line, values, visit };
            placer.nodes(std::slice::from_ref(&node))?;
            (cursor.line, cursor.values) = (placer.line, placer.values);
        }
        let (count, inner) = match &node {
            Node::Repeat { count, body, .. } => (Some(count), body.first()?),
            own => (None, own),
        };
        let items = if let Node::Line(items) = inner { &items[..] } else { &[] };
        let mut cost = 0;
        for field in items.iter().flat_map(|item| &item.length).chain(count).flat_map(Expr::slots) {
            let counts_cases = self.open.iter().any(|(_, count, _)| count.slots().contains(&field));
            cost += usize::from(state.used.contains(&field)) + 5 * usize::from(counts_cases);
            state.used.push(field);
        }
        let singles = items.iter().filter(|item| count.is_none() && item.length.is_none());
        state.scope.extend(singles.map(|item| item.field).filter(|&field| integers[field]));
        state.scope.truncate(MOST_IN_SCOPE);
        state.nodes.push(node);
        Some((cost, state))
    }

    fn opened(&self, count: &Expr) -> Option<(usize, Self)> {
        let is_last = self.scope.last().is_some_and(|&last| *count == Expr::Slot(last));
        let is_used = count.slots().iter().any(|field| self.used.contains(field));
        let mut state = (self.open.len() < MOST_DEPTH && !is_used).then(|| self.clone())?;
        state.open.push((state.nodes.len(), count.clone(), state.next));
        state.used.extend(count.slots());
        state.cursors.retain(|cursor| count.value(&cursor.values) > 0);
        state.cursors.iter_mut().for_each(|cursor| cursor.values.push(1));
        state.next += 1;
        Some((if is_last && self.scope.len() == 1 { 2 } else { 6 }, state))
    }
}
