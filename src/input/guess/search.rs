//! Finding the simplest grammars that fit an input.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::grammar::{Grammar, Item, Lines, Shape, Size};

const MAX_ITEMS: usize = 10;
const MAX_FIELDS: usize = 12;
const MAX_VARIABLES: usize = 16;
const MAX_STATES: usize = 100_000;
const MAX_FOUND: usize = 200;
/// Each grammar that is found is fitted to every line, so a long input gets fewer.
const MAX_FITTED_LINES: usize = 4_000_000;
/// A grammar of cases may fail only at the last line, and there are thousands of those.
const MAX_STEPS: usize = 20_000_000;

#[derive(Clone, Default)]
struct State {
    grammar: Grammar,
    line: usize,
    variables: Vec<usize>,
    /// A bit for each variable that is already a size.
    used: u32,
}

/// The cheapest first. The costs favour the formats that contests use.
pub fn grammars(lines: &Lines) -> Vec<Grammar> {
    let (mut states, mut found, mut steps) = (vec![State::default()], Vec::new(), 0);
    let mut queue = BinaryHeap::from([Reverse((0, 0))]);
    let most = (MAX_FITTED_LINES / lines.tokens.len().max(1)).clamp(1, MAX_FOUND);
    while let Some(Reverse((cost, number))) =
        queue.pop().filter(|_| found.len() < most && steps < MAX_STEPS)
    {
        let state = std::mem::take(&mut states[number]);
        let Grammar { items, has_cases } = &state.grammar;
        let is_at_end = !items.is_empty() && state.line == lines.tokens.len();
        let may_end = if *has_cases { items.len() > 1 } else { is_at_end };
        if may_end && state.grammar.place_counting(lines, &mut steps).is_some() {
            found.push(state.grammar.clone());
        }
        if items.len() < MAX_ITEMS && states.len() < MAX_STATES {
            for (extra, next) in successors(&state, lines) {
                queue.push(Reverse((cost + extra, states.len())));
                states.push(next);
            }
        }
    }
    found
}

fn successors(state: &State, lines: &Lines) -> Vec<(usize, State)> {
    let Some(tokens) = lines.tokens.get(state.line) else { return Vec::new() };
    let offsets = |variable| [0, -1, 1].map(|offset| Size { variable, offset });
    let sizes: Vec<Size> = (0..state.variables.len()).flat_map(offsets).collect();
    let width = tokens.len();
    let sized = sizes.iter().flat_map(|&size| [(Shape::Row(size), 0), (Shape::Text(size), 0)]);
    let shapes: Vec<_> = sized.chain([(Shape::Counted, 3), (Shape::Any, 5)]).collect();
    let fields = (1..=MAX_FIELDS).contains(&width).then_some((Shape::Fields(width), 1));
    let header = fields
        .filter(|_| state.variables.len() + width <= MAX_VARIABLES)
        .map(|_| (Shape::Header(width), 4 + width));

    let single = shapes
        .iter()
        .map(|&(shape, cost)| (shape, if shape == Shape::Any { 20 } else { cost }))
        .chain(header);
    let single = single.map(|(shape, cost)| (Item { shape, times: None }, cost));
    let several = |&times: &Size| {
        let all = shapes.iter().copied().chain(fields);
        all.map(move |(shape, cost)| (Item { shape, times: Some(times) }, cost))
    };
    let is_count =
        |size: &Size| lines.value(*size, &state.variables).is_some_and(|count| count > 0);
    let counts = Vec::from_iter(sizes.iter().copied().filter(is_count));

    let mut successors = Vec::new();
    for (item, mut cost) in single.chain(counts.iter().flat_map(several)) {
        let Some(covered) = lines.cover(item, state.line, &state.variables) else { continue };
        let mut next = State { line: covered.end, ..state.clone() };
        next.grammar.items.push(item);
        let inner =
            if let Shape::Row(size) | Shape::Text(size) = item.shape { Some(size) } else { None };
        for size in item.times.into_iter().chain(inner) {
            let is_case_count = next.grammar.has_cases && size.variable == 0;
            cost += [1, 0, 4][(size.offset + 1) as usize]
                + (next.used >> size.variable & 1) as usize
                + 4 * usize::from(is_case_count);
            next.used |= 1 << size.variable;
        }
        if let Shape::Header(_) = item.shape {
            next.variables.extend(tokens.clone());
            if state.line == 0 {
                let mut with_cases = State { used: 1, ..next.clone() };
                with_cases.grammar.has_cases = true;
                successors.push((cost + 3, with_cases));
            }
        }
        successors.push((cost + 2, next));
    }
    successors
}
