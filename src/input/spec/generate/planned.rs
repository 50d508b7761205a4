//! What the generator draws when it follows a plan. The rules of the spec still come first.

use std::collections::{HashMap, HashSet};

use super::generator::Generator;
use super::plan::{GraphShape, Order, Plan, WHOLE_SHARE};
use super::recall::{Recall, Which};
use crate::generators::geometry::Point;
use crate::generators::series::{Cursor, Series, Shape, make_distinct};
use crate::generators::structured_graphs::{self, Edge, reached};
use crate::generators::{Sampler, Traits, graphs, hard_graphs, trees};
use crate::input::spec::expr::Expr;
use crate::input::spec::interval::Interval;
use crate::input::spec::model::{BlockId, Field, FieldId, Kind};

const EARLIER_TEXTS: usize = 6;
const SCALED_ENDS: std::ops::RangeInclusive<i128> = 5000..=2_000_000;

impl Generator<'_> {
    /// After a dead end, a series keeps only its window, with room for every pass to differ.
    fn next_of(&mut self, key: Option<FieldId>, series: Series, range: (i128, i128)) -> i128 {
        let count = usize::try_from(self.repetitions).unwrap_or(usize::MAX);
        if self.is_retrying {
            let (low, high) = series.window.of(range, count, 2 * self.repetitions + 2);
            return self.sampler.integer(low, high);
        }
        let cursor = self.cursors.all.entry(key).or_default();
        (cursor.count, cursor.width, cursor.before) = (count, count, self.cursors.latest);
        series.next(cursor, range, &mut self.sampler)
    }

    /// Half of the plans give a decimal field whole numbers, since those make ties.
    fn unit(&self, id: FieldId, series: Series, range: Interval) -> (i128, (i128, i128)) {
        let unit = 10_i128.pow(self.spec.fields[id].places());
        let whole = (-(-range.low).div_euclid(unit), range.high.div_euclid(unit));
        let is_whole = series.salt % 2 == 1 && whole.0 < whole.1;
        if is_whole { (unit, whole) } else { (1, (range.low, range.high)) }
    }

    pub fn planned_value(&mut self, plan: &Plan, id: FieldId, range: Interval) -> i128 {
        let end = (!self.is_retrying).then(|| self.cursors.ends.get_mut(&id)?.pop()).flatten();
        if let Some(end) = end {
            return end.clamp(range.low, range.high);
        }
        let series = plan.fields[id].values;
        let series = match self.spec.fields[id].pattern.prime {
            true => Series { shape: Shape::Primes, ..series },
            false => series,
        };
        let (unit, range) = self.unit(id, series, range);
        unit * self.next_of(Some(id), series, range)
    }

    pub fn planned_size(&mut self, plan: &Plan, id: FieldId, (low, high): (i128, i128)) -> i128 {
        // Only `high` has been cut down, and a length such as `n * n` is as great at the other end.
        let low = low.max(-high.abs());
        let high = (high * plan.share / WHOLE_SHARE).max(low).max(high.min(plan.least_size));
        let wanted = self.next_of(Some(id), plan.fields[id].size, (low, high));
        self.size_in_plane(plan, id, wanted).unwrap_or(wanted)
    }

    pub fn planned_choice(&mut self, plan: &Plan, count: usize) -> usize {
        let series = if self.is_retrying { Series::PLAIN } else { plan.choices };
        let index = self.next_of(None, series, (0, count as i128 - 1)) as usize;
        (index + plan.choices.salt as usize % count) % count
    }

    /// The alternative to take when `block` was drawn. Nothing can be recalled before something is added.
    pub fn recall(&mut self, plan: &Plan, block: BlockId) -> BlockId {
        let Some(Recall { blocks: [from, _], which, removes }) =
            plan.recall.filter(|own| own.blocks[1] == block)
        else {
            return block;
        };
        let added = &mut self.cursors.added;
        let place = match which {
            _ if added.is_empty() => return from,
            Which::Any => self.sampler.index(added.len()),
            Which::Latest => added.len() - 1,
            Which::Earliest => 0,
        };
        for (id, &value) in self.spec.operands(block).into_iter().zip(&added[place]) {
            self.cursors.ends.insert(id, vec![value]);
        }
        match which {
            _ if !removes => {}
            Which::Earliest => drop(added.pop_front()),
            _ => drop(added.swap_remove_back(place)),
        }
        block
    }

    /// After a pass through an alternative.
    pub fn remember(&mut self, plan: &Plan, block: BlockId) {
        if plan.recall.is_some_and(|own| own.blocks[0] == block) {
            let value = |id: FieldId| self.lookahead.values[self.spec.fields[id].slot];
            self.cursors
                .added
                .push_back(self.spec.operands(block).into_iter().map(value).collect());
        }
    }

    /// The arrays and strings of one field are alike in half of the plans.
    fn resalted(&mut self, series: Series) -> Series {
        let change = if series.salt & 2 == 0 { 0 } else { self.sampler.between(0, u64::MAX) << 3 };
        let shape = if self.is_retrying { Shape::Random } else { series.shape };
        Series { shape, salt: series.salt ^ change, ..series }
    }

    /// `None` if they have to differ and cannot.
    pub fn planned_list(
        &mut self,
        plan: &Plan,
        id: FieldId,
        at: Cursor,
        range: Interval,
        is_distinct: bool,
    ) -> Option<Vec<i128>> {
        let (mut series, pattern) =
            (self.resalted(plan.fields[id].values), self.spec.fields[id].pattern);
        if pattern.prime {
            series.shape = Shape::Primes;
        }
        if pattern.parents {
            let (count, mut at) = (at.count as i128, at);
            let parent =
                |child| series.next(&mut at, (range.low, range.low + child), &mut self.sampler);
            return Some((0..count).map(parent).collect());
        }
        let ((unit, scaled), count) = (self.unit(id, series, range), at.count);
        let mut values =
            Vec::from_iter(series.list(at, scaled, &mut self.sampler).map(|own| own * unit));
        if is_distinct {
            (range.high - range.low >= count as i128 - 1).then_some(())?;
            make_distinct(&mut values, (range.low, range.high), &mut self.sampler);
        }
        Some(values)
    }

    pub fn planned_letters(
        &mut self,
        plan: &Plan,
        id: FieldId,
        at: Cursor,
        from: &[u8],
    ) -> Vec<u8> {
        let repeats = !self.is_retrying
            && plan.fields[id].repeats > 0
            && self.sampler.index(10) < plan.fields[id].repeats;
        if let Some(text) = repeats.then(|| self.earlier_text(at.count, from)).flatten() {
            return text;
        }
        let (series, count) = (self.resalted(plan.fields[id].values), from.len());
        let salt = plan.fields[id].values.salt;
        let first = if salt & 4 == 0 { 0 } else { (salt >> 8) as usize % count };
        let places = series.list(at, (0, count as i128 - 1), &mut self.sampler);
        let text = Vec::from_iter(places.map(|place| from[(first + place as usize) % count]));
        if plan.fields.iter().any(|own| own.repeats > 0) {
            self.cursors.texts.push(text.clone());
        }
        text
    }

    /// An earlier string of this length, or else a part of a longer one.
    fn earlier_text(&mut self, length: usize, letters: &[u8]) -> Option<Vec<u8>> {
        let (all, sampler) = (&self.cursors.texts, &mut self.sampler);
        let some = (0..EARLIER_TEXTS).filter_map(|_| all.get(sampler.index(all.len())));
        let text = some.filter(|own| own.len() >= length).min_by_key(|own| own.len() > length)?;
        let start = if sampler.coin() { 0 } else { sampler.index(text.len() - length + 1) };
        Some(text[start..start + length].to_vec())
            .filter(|own| own.iter().all(|own| letters.contains(own)))
    }

    /// In a trial, values that are about as many as a list's items become fewer with those.
    pub fn trial_range(&self, field: &Field, range: Interval) -> Interval {
        let Some(plan) = self.plan.filter(|own| own.least_size > 0) else { return range };
        let scaled = |end: &Expr| {
            let end = end.constant().filter(|own| SCALED_ENDS.contains(&own.abs()))?;
            (matches!(field.kind, Kind::Integer) && !field.is_size)
                .then(|| end * plan.share / WHOLE_SHARE)
        };
        let low = scaled(&field.low).map_or(range.low, |own| own.clamp(range.low, range.high));
        Interval::new(low, scaled(&field.high).map_or(range.high, |own| own.clamp(low, range.high)))
    }

    /// Points that repeat are drawn again at random. `None` if there is too little room.
    pub fn planned_points(
        &mut self,
        plan: &Plan,
        axes: [FieldId; 2],
        count: usize,
    ) -> Option<Vec<(i128, i128)>> {
        let [xs, ys] = axes.map(|id| self.range_of(&self.spec.fields[id]));
        let (ranges, mut seen) = ([xs?, ys?], HashSet::new());
        let [xs, ys] = [0, 1].map(|axis| {
            let of_figure = self.cursors.ends.remove(&axes[axis]).filter(|own| own.len() == count);
            let at = Cursor::new(count, count);
            of_figure.or_else(|| self.planned_list(plan, axes[axis], at, ranges[axis], false))
        });
        let mut points = Vec::from_iter(xs?.into_iter().zip(ys?));
        for point in &mut points {
            let mut room = 2;
            while !seen.insert(*point) {
                let [x, y] = [0, 1].map(|axis| {
                    let (window, range) = (plan.fields[axes[axis]].values.window, ranges[axis]);
                    let (low, high) = window.of((range.low, range.high), count, room);
                    self.sampler.integer(low, high)
                });
                (*point, room) = ((x, y), Some(4 * room).filter(|own| *own < 1 << 80)?);
            }
        }
        Some(points)
    }

    /// The edges, and the values of the weights if the plan sets those.
    pub fn planned_edges(
        &mut self,
        plan: &Plan,
        (traits, weight): (Traits, Option<(FieldId, Interval)>),
        (vertices, count): (u64, usize),
    ) -> (Vec<Edge>, Option<(FieldId, Vec<i128>)>) {
        if let Some(list) = self.edges_in_plane(traits, (vertices, count)) {
            return (list, None);
        }
        let sampler = &mut self.sampler;
        if let (GraphShape::Hard(against), Some((field, range)), 1..) =
            (plan.graph.0, weight, count)
        {
            let low = 1.clamp(range.low, range.high);
            let all =
                hard_graphs::edges(against, (vertices, count), traits, range.high - low, sampler);
            let (list, weights) = all.into_iter().map(|(edge, own)| (edge, low + own)).unzip();
            return (list, Some((field, weights)));
        }
        let shaped = |(vertices, count), sampler: &mut Sampler| match plan.graph.0 {
            GraphShape::Structured(index) => {
                let shape = structured_graphs::SHAPES[index].1;
                structured_graphs::edges(shape, vertices, count, traits, sampler)
            }
            GraphShape::Tree(index) => {
                graphs::edges(vertices, count, traits, Some(trees::SHAPES[index].1), sampler)
            }
            _ => graphs::edges(vertices, count, traits, None, sampler),
        };
        let in_parts = plan.graph.2.edges((vertices, count), traits, sampler, shaped);
        let mut list = in_parts.unwrap_or_else(|| shaped((vertices, count), sampler));
        match plan.graph.1 {
            Order::Shuffled => {}
            Order::Ends => structured_graphs::pin_ends(
                &mut list,
                (0, vertices.saturating_sub(1)),
                traits.directed,
            ),
            order => put_in_order(&mut list, traits.directed, order == Order::Backwards),
        }
        (list, None)
    }

    /// Before a block's first pass, lays out the coordinates that its passes start with, if the plan has a figure.
    pub fn plan_figure(&mut self, block: BlockId, count: usize) -> Option<()> {
        let plan = self.plan?;
        let ids = self.spec.coordinates_in(block)?;
        let figure = plan.figure?.for_coordinates(ids.len());
        let [x, y] = [ids[0], ids[1]].map(|id| {
            let (series, range) = (plan.fields[id].values, self.range_of(&self.spec.fields[id])?);
            let (unit, range) = self.unit(id, Series { salt: figure.salt, ..series }, range);
            Some((unit, series.window.of(range, count, 2 * count as i128 + 3)))
        });
        let axes = [x?, y?];
        let far = axes.map(|(_, (low, high))| high - low).into();
        let mut pairs = figure.draw(count, far, &mut self.sampler);
        let flaw = ids.iter().find_map(|&id| plan.fields[id].values.flawed_pair(pairs.len()));
        if let Some([flawed, other]) = flaw {
            pairs[flawed] = [0, 1].map(|end| (pairs[flawed][end].0, pairs[other][end].1));
        }
        let fields = if figure.pairing.is_some() { 4 } else { 2 };
        for (place, &id) in ids.iter().enumerate().take(fields) {
            let (unit, (low, _)) = axes[place % 2];
            let of = |pair: &[Point; 2]| <[_; 2]>::from(pair[place / 2])[place % 2];
            let values = pairs.iter().rev().map(|pair| unit * (low + of(pair)));
            self.cursors.ends.insert(id, values.collect());
        }
        Some(())
    }

    /// Before a block's first pass, makes a graph of the pairs that its passes start with, if the plan has one.
    pub fn plan_pairs(&mut self, block: BlockId, count: usize) -> Option<()> {
        let plan = self.plan.filter(|plan| plan.graph.0 != GraphShape::Random)?;
        let [from, to] = self.spec.pair_in(block)?;
        let (low, high) = (self.range_of(&self.spec.fields[from])?.low, &self.spec.fields[to].high);
        let vertices = u64::try_from(high.value(&self.lookahead.values) - low + 1).ok()?;
        let simple = Traits { simple: true, directed: true, ..Traits::default() };
        let Field { low: least, floors, .. } = &self.spec.fields[to];
        let is_ascending = least.constant().is_none() || !floors.is_empty();
        let traits = Traits { acyclic: is_ascending || plan.choices.salt % 2 == 0, ..simple };
        (count as u128 <= traits.edge_bounds(vertices).1).then_some(())?;
        let weight = self.spec.weight_in(block, 2);
        let (list, weights) = self.planned_edges(plan, (traits, weight), (vertices, count));
        let ends = |&(a, b): &Edge| if is_ascending { (a.min(b), a.max(b)) } else { (a, b) };
        let (firsts, seconds) = list
            .iter()
            .rev()
            .map(ends)
            .map(|(a, b)| (low + i128::from(a), low + i128::from(b)))
            .unzip();
        let weights = weights.map(|(field, own)| (field, own.into_iter().rev().collect()));
        self.cursors.ends.extend([(from, firsts), (to, seconds)].into_iter().chain(weights));
        Some(())
    }
}

/// Numbers the vertices as a search from one end meets them, and lists the edges in that order.
fn put_in_order(list: &mut [Edge], is_directed: bool, is_backwards: bool) {
    let Some(&(any, _)) = list.first() else { return };
    let turned = Vec::from_iter(list.iter().map(|&(from, to)| (to, from)));
    let start = *reached(&turned, any, is_directed).last().unwrap_or(&any);
    let mut labels = HashMap::new();
    let others = list.iter().flat_map(|&(from, to)| [from, to]);
    for vertex in reached(list, start, false).into_iter().chain(others) {
        let next = labels.len() as u64;
        labels.entry(vertex).or_insert(next);
    }
    for edge in list.iter_mut() {
        let (from, to) = (labels[&edge.0], labels[&edge.1]);
        *edge = if is_directed { (from, to) } else { (from.min(to), from.max(to)) };
    }
    list.sort_unstable();
    if is_backwards {
        list.reverse();
    }
}
