//! Graphs, as lists of edges between vertices numbered from 0.

use std::collections::HashSet;

use super::sampler::Sampler;
use super::trees;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traits {
    /// No loops and no repeated edges.
    pub simple: bool,
    /// With directions ignored.
    pub connected: bool,
    pub directed: bool,
    /// A DAG if it is directed, and otherwise a forest.
    pub acyclic: bool,
}

impl Traits {
    pub const TREE: Self = Self { simple: true, connected: true, directed: false, acyclic: true };

    /// The fewest and the most edges that a graph with these traits can have.
    pub fn edge_bounds(self, vertices: u64) -> (u128, u128) {
        let (n, others) = (u128::from(vertices), u128::from(vertices.saturating_sub(1)));
        let most = match self {
            Self { acyclic: true, directed: false, .. } => others,
            Self { simple: true, directed: true, acyclic: false, .. } => n * others,
            Self { simple: true, .. } => n * others / 2,
            _ if n == 0 || self.acyclic && n == 1 => 0,
            _ => u128::MAX,
        };
        (if self.connected { others } else { 0 }, most)
    }
}

/// `count` has to be within `Traits::edge_bounds`. The graph grows from a tree of the shape
/// `backbone` if there are edges enough. Takes time and memory linear in `count`.
pub fn edges(
    vertices: u64,
    count: usize,
    traits: Traits,
    backbone: Option<trees::Shape>,
    sampler: &mut Sampler,
) -> Vec<(u64, u64)> {
    let is_forest = traits.acyclic && !traits.directed;
    let backbone = backbone.or((traits.connected || is_forest).then_some(trees::Shape::Uniform));
    let mut edges = Vec::new();
    if let Some(shape) = backbone {
        let size = vertices.min(count as u64 * if is_forest { 2 } else { 1 } + 1) as usize;
        edges.extend(
            trees::parents(shape, size, sampler).into_iter().map(|parent| parent as u64).zip(1..),
        );
        sampler.shuffle(&mut edges);
        edges.truncate(count);
    }
    fill(&mut edges, vertices, count, traits, sampler);
    shuffled(edges, vertices, traits, sampler)
}

/// The same graph, with its labels, its edges and their ends in a random order.
pub fn shuffled(
    mut edges: Vec<(u64, u64)>,
    vertices: u64,
    traits: Traits,
    sampler: &mut Sampler,
) -> Vec<(u64, u64)> {
    let count = edges.len();
    // Labels are shuffled unless the vertices are too many to list.
    let mut labels: Vec<u64> = (0..vertices)
        .take(if vertices <= 4 * count as u64 + 1_000_000 { usize::MAX } else { 0 })
        .collect();
    sampler.shuffle(&mut labels);
    sampler.shuffle(&mut edges);
    let label = |vertex: u64| labels.get(vertex as usize).copied().unwrap_or(vertex);
    let relabel = |(from, to)| {
        if !traits.directed && sampler.coin() {
            (label(to), label(from))
        } else {
            (label(from), label(to))
        }
    };
    edges.into_iter().map(relabel).collect()
}

/// Adds random edges until there are `count`.
pub fn fill(
    edges: &mut Vec<(u64, u64)>,
    vertices: u64,
    count: usize,
    traits: Traits,
    sampler: &mut Sampler,
) {
    if edges.len() == count {
        return;
    }
    let ascends = !traits.directed || traits.acyclic;
    let mut present: HashSet<(u64, u64)> = edges.iter().copied().collect();
    if traits.simple && 2 * count as u128 > traits.edge_bounds(vertices).1 {
        // Too dense to find the missing edges by chance.
        let pairs = (0..vertices).flat_map(|from| (0..vertices).map(move |to| (from, to)));
        let mut absent: Vec<_> = pairs
            .filter(|&(a, b)| (a < b || a > b && !ascends) && !present.contains(&(a, b)))
            .collect();
        sampler.shuffle(&mut absent);
        absent.truncate(count - edges.len());
        return edges.extend(absent);
    }
    while edges.len() < count {
        let (from, to) = (sampler.between(0, vertices - 1), sampler.between(0, vertices - 1));
        let edge = if ascends { (from.min(to), from.max(to)) } else { (from, to) };
        let is_bad_loop = from == to && (traits.simple || traits.acyclic);
        if !is_bad_loop && (!traits.simple || present.insert(edge)) {
            edges.push(edge);
        }
    }
}
