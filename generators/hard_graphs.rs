//! Weighted graphs on which careless searches for shortest paths from vertex 0 are slow.

use super::graphs::{Traits, fill};
use super::sampler::Sampler;
use super::structured_graphs::Edge;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Against {
    /// A long narrow grid, light across and heavy along, so that a queue improves each vertex often.
    Spfa,
    /// A light path with jumps that are a little heavier, so that the fewest edges are never the shortest way.
    FewestEdges,
    /// A hub whose distance improves many times, for a Dijkstra that does not skip stale entries.
    StaleEntries,
}

const GRID_ROWS: u64 = 10;

/// Like `graphs::edges`, with a weight from 0 to `heaviest` for each edge.
pub fn edges(
    against: Against,
    (vertices, count): (u64, usize),
    traits: Traits,
    heaviest: i128,
    sampler: &mut Sampler,
) -> Vec<(Edge, i128)> {
    let goes_back = traits.directed && !traits.acyclic;
    let fitting = match against {
        _ if traits.connected => vertices,
        Against::Spfa => count as u64 / if goes_back { 3 } else { 2 },
        Against::FewestEdges => count as u64 / 2 + 1,
        Against::StaleEntries => 2 * count as u64 / 3,
    };
    let size = vertices.min(fitting).min(count as u64 + 1);
    // A spanning tree comes first, so that any number of edges keeps the traits.
    let (mut list, mut others) = (Vec::new(), Vec::new());
    let middles = (size / 2).min(count as u64 + 2 - size);
    for to in 1..size {
        match against {
            Against::Spfa => {
                let along = (to >= GRID_ROWS)
                    .then(|| ((to - GRID_ROWS, to), sampler.integer(0, heaviest.min(100_000))));
                if to % GRID_ROWS == 0 {
                    list.extend(along);
                } else {
                    list.push(((to - 1, to), 0));
                    others.extend(along.into_iter().chain(goes_back.then_some(((to, to - 1), 0))));
                }
            }
            Against::FewestEdges => {
                list.push(((to - 1, to), 0));
                let from = to.checked_sub(sampler.between(2, 3));
                others.extend(from.map(|from| ((from, to), sampler.integer(3, 100))));
            }
            Against::StaleEntries if to < middles => {
                list.push(((0, to), i128::from(to)));
                let onward = ((to, middles), 2 * i128::from(middles - to));
                if to == 1 { &mut list } else { &mut others }.push(onward);
            }
            Against::StaleEntries if to > middles => list.push(((middles, to), heaviest)),
            Against::StaleEntries => list.extend((middles == 1).then_some(((0, 1), 0))),
        }
    }
    if traits.directed || !traits.acyclic {
        list.extend(others);
    }
    list.truncate(count);
    let mut all = Vec::from_iter(list.iter().map(|(edge, _)| *edge));
    let pairs = |&(from, to): &Edge| (from.min(to), from.max(to));
    if !traits.directed {
        all = all.iter().map(pairs).collect();
    }
    fill(&mut all, vertices, count, traits, sampler);
    list.extend(all[list.len()..].iter().map(|&edge| (edge, heaviest)));
    list.iter_mut().for_each(|(_, weight)| *weight = heaviest.min(*weight));
    sampler.shuffle(&mut list);
    list
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    /// How often a vertex leaves the queue, on average.
    fn visits_by_spfa(against: Against) -> usize {
        let traits = Traits { simple: true, directed: true, ..Traits::default() };
        let list =
            edges(against, (3000, 6000), traits, 1_000_000_000, &mut Sampler::new("hard", 1));
        let (mut distances, mut queue, mut visits) =
            (vec![i128::MAX; 3000], VecDeque::from([0]), 0);
        let mut onward = vec![Vec::new(); 3000];
        list.iter().for_each(|&((from, to), weight)| {
            onward[from as usize].push((to as usize, weight + 1))
        });
        distances[0] = 0;
        while let Some(from) = queue.pop_front() {
            visits += 1;
            for &(to, weight) in &onward[from] {
                if distances[from] + weight < distances[to] {
                    distances[to] = distances[from] + weight;
                    queue.extend((!queue.contains(&to)).then_some(to));
                }
            }
        }
        visits / 3000
    }

    #[test]
    fn spfa_visits_each_vertex_many_times() {
        let visits =
            [Against::Spfa, Against::FewestEdges, Against::StaleEntries].map(visits_by_spfa);
        assert!(visits[0] >= 5 && visits[1] >= 50 && visits[2] <= 3, "{visits:?}");
    }
}
