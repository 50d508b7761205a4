//! Reading a tree or a graph, and checking its traits.

use super::elements::first_repeat;
use super::reader::{Read, Reader};
use crate::generators::Traits;
use crate::generators::structured_graphs::{leader, reached};
use crate::input::spec::model::Edges;

/// Its two ends, numbered from 0, and its offset in the input.
type Edge = ((u64, u64), usize);
/// The edge at fault, if one is, what was expected and what was found.
type Flaw = (Option<usize>, &'static str, String);

impl<'a> Reader<'a> {
    pub fn edges(&mut self, edges: &'a Edges) -> Read<()> {
        let (block, start) = (&self.spec.blocks[edges.body], self.cursor.at);
        let vertices = edges.vertices.value(&self.values).clamp(0, u64::MAX.into());
        let mut list: Vec<Edge> = Vec::new();
        let bounds = self.passes(edges.body, |reader, index| {
            reader.latest = (&edges.name, &block.span);
            let at = reader.cursor.at;
            list.push((
                (reader.vertex(edges, vertices, index)?, reader.vertex(edges, vertices, index)?),
                at,
            ));
            reader.block(edges.body)
        })?;
        if let (Some(recorder), Some(count)) = (&mut self.recorder, &block.count) {
            recorder.graph(edges, count, bounds);
        }
        self.latest = (&edges.name, &block.span);
        let found = flaw(&list, vertices as u64, edges.traits);
        match found.or_else(|| self.flaw_in_structure(edges, &list, vertices as u64)) {
            None => Ok(()),
            Some((Some(index), expected, found)) => {
                let name = format!("{}[{}]", edges.name, index + 1);
                Err(self.fault(list[index].1, name, expected.to_owned(), found))
            }
            Some((None, expected, found)) => {
                Err(self.fault(start, edges.name.clone(), expected.to_owned(), found))
            }
        }
    }

    fn flaw_in_structure(&self, edges: &Edges, list: &[Edge], vertices: u64) -> Option<Flaw> {
        let structure = &edges.structure;
        let width = structure.grid_width.as_ref().map(|width| width.value(&self.values).max(1));
        let in_one_edge = list.iter().enumerate().find_map(|(index, &((from, to), _))| {
            let (gap, later) = (i128::from(from.abs_diff(to)), i128::from(from.max(to)));
            let (expected, found) = match width {
                _ if structure.is_loopless && gap == 0 => ("two different vertices", "a loop"),
                _ if structure.is_ascending && from > to => {
                    ("the smaller vertex first", "the larger")
                }
                Some(width) if gap != width && (gap != 1 || later % width == 0) => {
                    ("neighbours in the grid", "two vertices that are not")
                }
                _ => return None,
            };
            Some((Some(index), expected, found.to_owned()))
        });
        let odd_cycle = || {
            let (size, ends) = structure.is_bipartite.then(|| compact(list, vertices))?;
            // Each vertex has a copy for each side.
            let mut leaders = Vec::from_iter(0..2 * size);
            let index = ends.into_iter().position(|(from, to)| {
                for side in 0..2 {
                    let own = leader(&mut leaders, 2 * from + side);
                    leaders[own] = leader(&mut leaders, 2 * to + 1 - side);
                }
                leader(&mut leaders, 2 * from) == leader(&mut leaders, 2 * from + 1)
            })?;
            Some((Some(index), "a bipartite graph", "an edge that closes an odd cycle".to_owned()))
        };
        let no_path = || {
            let [from, to] = structure.path.as_ref()?.each_ref().map(|end| end.value(&self.values));
            let vertex = |end: i128| u64::try_from(end.saturating_sub(edges.base)).ok();
            let ends = Vec::from_iter(list.iter().map(|&(ends, _)| ends));
            let leads = |(from, to)| reached(&ends, from, edges.traits.directed).contains(&to);
            (from != to && !vertex(from).zip(vertex(to)).is_some_and(leads))
                .then(|| (None, "a path between the two ends", format!("none from {from} to {to}")))
        };
        in_one_edge.or_else(odd_cycle).or_else(no_path)
    }

    #[inline]
    fn vertex(&mut self, edges: &Edges, vertices: i128, index: usize) -> Read<u64> {
        let (is_separated, at) = (self.cursor.start_token(), self.cursor.at);
        let value =
            is_separated.then(|| self.cursor.number(false)).flatten().map(|(value, _)| value);
        let Some(value) = value.filter(|value| (edges.base..edges.base + vertices).contains(value))
        else {
            let expected = format!("a vertex from {} to {}", edges.base, edges.base + vertices - 1);
            return Err(self.unexpected(at, format!("{}[{}]", edges.name, index + 1), expected));
        };
        if let Some(recorder) = &mut self.recorder {
            recorder.vertex(edges, value);
        }
        Ok((value - edges.base) as u64)
    }
}

fn flaw(list: &[Edge], vertices: u64, traits: Traits) -> Option<Flaw> {
    if (traits.simple || traits.acyclic)
        && let Some(index) = list.iter().position(|&((from, to), _)| from == to)
    {
        return Some((Some(index), "two different vertices", "a loop".to_owned()));
    }
    let is_forest = traits.acyclic && !traits.directed;
    if traits.simple && !is_forest {
        let pair = |&((a, b), at): &Edge| {
            (if traits.directed { (a, b) } else { (a.min(b), a.max(b)) }, at)
        };
        if let Some((index, earlier)) = first_repeat(&list.iter().map(pair).collect::<Vec<_>>()) {
            return Some((Some(index), "a new edge", format!("edge {} again", earlier + 1)));
        }
    }
    if !traits.connected && !traits.acyclic {
        return None;
    }
    let (size, ends) = compact(list, vertices);
    let (mut leaders, mut parts): (Vec<usize>, _) = ((0..size).collect(), vertices);
    for (index, &(from, to)) in ends.iter().enumerate() {
        let (a, b) = (leader(&mut leaders, from), leader(&mut leaders, to));
        if a == b && is_forest {
            let found = "one whose ends are already connected".to_owned();
            return Some((Some(index), "an edge that closes no cycle", found));
        }
        parts -= u64::from(a != b);
        leaders[a] = b;
    }
    if traits.connected && parts > 1 {
        return Some((None, "a connected graph", format!("{parts} separate parts")));
    }
    (traits.acyclic && traits.directed && has_cycle(size, ends))
        .then(|| (None, "a graph with no cycle", "a cycle".to_owned()))
}

/// Renumbers the vertices if far more are claimed than the edges touch.
fn compact(list: &[Edge], vertices: u64) -> (usize, Vec<(usize, usize)>) {
    let ends = list.iter().map(|&(ends, _)| ends);
    if vertices <= 2 * list.len() as u64 + 1 {
        return (vertices as usize, ends.map(|(a, b)| (a as usize, b as usize)).collect());
    }
    let mut used: Vec<u64> = ends.clone().flat_map(|(a, b)| [a, b]).collect();
    used.sort_unstable();
    let rank = |vertex: u64| used.partition_point(|&other| other < vertex);
    (used.len(), ends.map(|(a, b)| (rank(a), rank(b))).collect())
}

/// Peels off vertices that no edge leads to; a cycle is what remains.
fn has_cycle(size: usize, mut ends: Vec<(usize, usize)>) -> bool {
    ends.sort_unstable();
    let mut incoming = vec![0_usize; size];
    ends.iter().for_each(|&(_, to)| incoming[to] += 1);
    let mut free: Vec<usize> = (0..size).filter(|&vertex| incoming[vertex] == 0).collect();
    while let Some(vertex) = free.pop() {
        let outgoing = ends[ends.partition_point(|&(from, _)| from < vertex)..].iter();
        for &(_, to) in outgoing.take_while(|&&(from, _)| from == vertex) {
            incoming[to] -= 1;
            free.extend((incoming[to] == 0).then_some(to));
        }
    }
    incoming.iter().any(|&count| count > 0)
}
