//! Graphs with more structure than chance gives. Vertices are numbered from 0.

use std::collections::{HashMap, HashSet};

use super::graphs::{Traits, fill, shuffled};
use super::sampler::Sampler;

pub type Edge = (u64, u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// About as wide as it is high.
    Grid,
    /// Two vertices wide.
    Ladder,
    Cycle,
    /// As large a clique as the edges allow.
    Clique,
    /// Layers, with every edge between one and the next.
    Layers,
    /// A path of half the vertices, with the rest at its end.
    Broom,
}

pub const SHAPES: [(&str, Shape); 6] = [
    ("grid", Shape::Grid),
    ("ladder", Shape::Ladder),
    ("cycle", Shape::Cycle),
    ("clique", Shape::Clique),
    ("layers", Shape::Layers),
    ("broom", Shape::Broom),
];

/// Like `graphs::edges`. Edges that the shape has no use for are random.
pub fn edges(
    shape: Shape,
    vertices: u64,
    count: usize,
    traits: Traits,
    sampler: &mut Sampler,
) -> Vec<Edge> {
    let per_vertex = match shape {
        Shape::Grid | Shape::Ladder if !traits.connected => 2,
        _ => 1,
    };
    let size = vertices.min(count as u64 / per_vertex + 1);
    let width = match shape {
        Shape::Ladder => 2,
        Shape::Layers => (count as u64 / size.max(1)).max(2),
        _ => size.isqrt().max(1),
    };
    let parent = |child: u64| match shape {
        Shape::Grid | Shape::Ladder if child.is_multiple_of(width) => child - width,
        Shape::Layers if child >= width => child - width,
        Shape::Broom => (child - 1).min(size / 2),
        _ => child - 1,
    };
    let has_tree = traits.connected || shape != Shape::Clique || traits.acyclic && !traits.directed;
    let mut list = Vec::from_iter((1..size).filter(|_| has_tree).map(|own| (parent(own), own)));
    let others: Box<dyn Iterator<Item = Edge>> = match shape {
        _ if traits.acyclic && !traits.directed => Box::new(std::iter::empty()),
        Shape::Grid | Shape::Ladder => Box::new((width..size).map(|own| (own - width, own))),
        Shape::Cycle if traits.directed && !traits.acyclic => {
            Box::new((size > 1).then(|| (size - 1, 0)).into_iter())
        }
        Shape::Cycle => Box::new((size > 1).then(|| (0, size - 1)).into_iter()),
        Shape::Clique => Box::new((1..size).flat_map(|to| (0..to).map(move |from| (from, to)))),
        Shape::Layers => Box::new((width..size).flat_map(|to| {
            let first = to / width * width - width;
            (first..first + width).map(move |from| (from, to))
        })),
        Shape::Broom => Box::new(std::iter::empty()),
    };
    let (tree, room) = (HashSet::<Edge>::from_iter(list.iter().copied()), count - list.len());
    list.extend(others.filter(|edge| !tree.contains(edge)).take(room));
    fill(&mut list, vertices, count, traits, sampler);
    shuffled(list, vertices, traits, sampler)
}

/// Takes `count` edges at random from `all`, and first a spanning forest if the traits need one.
pub fn choose(
    mut all: Vec<Edge>,
    count: usize,
    traits: Traits,
    sampler: &mut Sampler,
) -> Vec<Edge> {
    sampler.shuffle(&mut all);
    if traits.connected || traits.acyclic && !traits.directed {
        let size = all.iter().map(|&(_, to)| to as usize + 1).max().unwrap_or(0);
        let mut leaders = Vec::from_iter(0..size);
        let mut joins = |&(from, to): &Edge| {
            let (a, b) = (leader(&mut leaders, from as usize), leader(&mut leaders, to as usize));
            leaders[a] = b;
            a != b
        };
        let (forest, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|edge| joins(edge));
        all = [forest, others].concat();
    }
    let mut list = Vec::from_iter(all.iter().copied().cycle().take(count));
    sampler.shuffle(&mut list);
    let may_turn = !(traits.directed && traits.acyclic);
    list.into_iter()
        .map(|(a, b)| if may_turn && sampler.coin() { (b, a) } else { (a, b) })
        .collect()
}

pub fn leader(leaders: &mut [usize], mut vertex: usize) -> usize {
    while leaders[vertex] != vertex {
        leaders[vertex] = leaders[leaders[vertex]];
        vertex = leaders[vertex];
    }
    vertex
}

/// Each edge joins neighbours in a grid whose vertices are numbered row by row, `width` to a row.
pub fn in_grid(
    vertices: u64,
    width: u64,
    count: usize,
    traits: Traits,
    sampler: &mut Sampler,
) -> Vec<Edge> {
    let (size, width) = (vertices.min(4 * count as u64 + 1000), width.max(1));
    let across = (1..size).filter(|own| !own.is_multiple_of(width)).map(|own| (own - 1, own));
    let down = (width..size).map(|own| (own - width, own));
    choose(across.chain(down).collect(), count, traits, sampler)
}

/// The even vertices are one side, until they are relabelled.
pub fn bipartite(vertices: u64, count: usize, traits: Traits, sampler: &mut Sampler) -> Vec<Edge> {
    let size = vertices.min(4 * count as u64 + 1000);
    let mut earlier = |to: u64| 2 * sampler.between(0, (to - 1) / 2) + (to + 1) % 2;
    let all = if size * size / 4 <= 4 * count as u64 {
        (1..size).flat_map(|to| ((to + 1) % 2..to).step_by(2).map(move |from| (from, to))).collect()
    } else {
        let mut seen = HashSet::new();
        let each_in_turn = (1..size).cycle().map(|to| (earlier(to), to));
        each_in_turn.filter(|&edge| seen.insert(edge)).take(count.max(size as usize - 1)).collect()
    };
    shuffled(choose(all, count, traits, sampler), vertices, traits, sampler)
}

/// The vertices that `start` reaches, the nearest first.
pub fn reached(list: &[Edge], start: u64, is_directed: bool) -> Vec<u64> {
    let back = list.iter().filter(|_| !is_directed).map(|&(from, to)| (to, from));
    let mut arcs = Vec::from_iter(list.iter().copied().chain(back));
    arcs.sort_unstable();
    let (mut order, mut seen, mut done) = (vec![start], HashSet::from([start]), 0);
    while let Some(&vertex) = order.get(done) {
        let out = arcs[arcs.partition_point(|&(from, _)| from < vertex)..].iter();
        let ends = out.take_while(|&&(from, _)| from == vertex).map(|&(_, to)| to);
        order.extend(ends.filter(|&to| seen.insert(to)));
        done += 1;
    }
    order
}

/// Relabels a graph so that a path leads from `first` to `last`, and a long one.
pub fn pin_ends(list: &mut [Edge], (first, last): Edge, is_directed: bool) {
    let Some(&(any, _)) = list.iter().find(|(from, to)| from != to) else { return };
    let farthest = |list: &[Edge], from| *reached(list, from, is_directed).last().unwrap_or(&from);
    let start = farthest(&Vec::from_iter(list.iter().map(|&(from, to)| (to, from))), any);
    let mut end = farthest(list, start);
    for (old, new) in [(Some(start), first), (None, last)] {
        let old = old.unwrap_or(end);
        let labels = HashMap::from([(old, new), (new, old)]);
        let label = |vertex: u64| labels.get(&vertex).copied().unwrap_or(vertex);
        list.iter_mut().for_each(|edge| *edge = (label(edge.0), label(edge.1)));
        end = label(end);
    }
}
