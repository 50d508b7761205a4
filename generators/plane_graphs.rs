//! Graphs with a place for each vertex, whose straight edges do not cross. No stored test depends on
//! these, so they may change.

use std::collections::HashMap;
use std::f64::consts::TAU;

use super::sampler::Sampler;
use super::structured_graphs::Edge;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mesh {
    Grid,
    /// Rings around one centre, with a spoke at every vertex.
    Web,
    /// The same with a spoke at every other vertex, so that the faces have five sides or six.
    Honeycomb,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proportions {
    /// So many vertices across, and as many rows or rings as that takes.
    Narrow(u8),
    Square,
    /// So many rows or rings.
    Wide(u8),
}

/// Which faces one more edge splits in two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Splits {
    None,
    One,
    Half,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plane {
    pub mesh: Mesh,
    pub proportions: Proportions,
    pub splits: Splits,
    /// Whether the rings have a vertex at their centre.
    pub has_hub: bool,
}

#[derive(Default)]
pub struct PlaneGraph {
    /// In the unit square.
    pub points: Vec<[f64; 2]>,
    pub edges: Vec<Edge>,
}

/// A row or a ring, and a place along it.
type Cell = (usize, usize);

const HUB: Cell = (usize::MAX, 0);

impl Plane {
    pub const PLAIN: Self = Self {
        mesh: Mesh::Web,
        proportions: Proportions::Square,
        splits: Splits::None,
        has_hub: false,
    };

    pub fn random(sampler: &mut Sampler) -> Self {
        let mesh = [Mesh::Grid, Mesh::Web, Mesh::Honeycomb][sampler.index(3)];
        let proportions = match sampler.index(3) {
            0 => Proportions::Narrow(3 + sampler.index(4) as u8),
            1 => Proportions::Square,
            _ => Proportions::Wide(1 + sampler.index(3) as u8),
        };
        let splits = [Splits::None, Splits::None, Splits::One, Splits::Half, Splits::All];
        let has_hub = mesh != Mesh::Grid && sampler.coin();
        Self { mesh, proportions, splits: splits[sampler.index(splits.len())], has_hub }
    }

    pub fn words(self) -> String {
        let proportions = match self.proportions {
            Proportions::Narrow(_) => "narrow ",
            Proportions::Square => "",
            Proportions::Wide(_) => "wide ",
        };
        let mesh = match self.mesh {
            Mesh::Grid => "grid",
            Mesh::Web => "web",
            Mesh::Honeycomb => "honeycomb",
        };
        let splits = match self.splits {
            Splits::None => "",
            Splits::One => " with one face split",
            Splits::Half => " with some faces split",
            Splits::All => " with its faces split",
        };
        let hub = if self.has_hub { " around a hub" } else { "" };
        format!("a {proportions}{mesh} in the plane{hub}{splits}")
    }

    /// The number of rows and their length, for up to `most` vertices.
    fn dimensions(self, most: usize) -> Option<(usize, usize)> {
        let is_honeycomb = self.mesh == Mesh::Honeycomb;
        // A honeycomb's last ring has half as many vertices as the others, and so has a first one without a hub.
        let (least_rows, least_spokes) = if is_honeycomb { (2, 4) } else { (1, 3) };
        let (each, spared) = if is_honeycomb { (2, 2 - usize::from(self.has_hub)) } else { (1, 0) };
        let most = most.checked_sub(self.has_hub.into())?;
        let spokes = match self.proportions {
            Proportions::Narrow(spokes) => spokes.into(),
            Proportions::Square => (most / each).isqrt(),
            Proportions::Wide(rows) => {
                most / (each * (usize::from(rows) + least_rows - 1) - spared)
            }
        };
        let spokes = spokes.max(least_spokes);
        let rows = (most / spokes + spared) / each;
        (rows >= least_rows).then_some((rows, each * spokes))
    }

    /// With up to `most` vertices. `None` if that is too few for the shape.
    pub fn draw(self, most: usize, sampler: &mut Sampler) -> Option<PlaneGraph> {
        let (rows, length) = self.dimensions(most)?;
        let is_honeycomb = self.mesh == Mesh::Honeycomb;
        let is_halved = |row| is_honeycomb && (row + 1 == rows || row == 0 && !self.has_hub);
        let all = (0..rows).flat_map(|row| (0..length).map(move |place| (row, place)));
        // A halved ring keeps the ends of the spokes.
        let is_kept = |&(row, at): &Cell| !is_halved(row) || (row.saturating_sub(1) + at) % 2 == 0;
        let mut cells = Vec::from_iter(all.filter(is_kept));
        let (mut links, mut splits) = (Vec::new(), Vec::new());
        for &(row, at) in &cells {
            let (cell, next) = ((row, at), at + 1 + usize::from(is_halved(row)));
            let next = if self.mesh == Mesh::Grid { next } else { next % length };
            links.push((cell, (row, next)));
            if !is_honeycomb {
                links.push((cell, (row + 1, at)));
                splits.push((cell, (row + 1, next)));
            } else if (row + at) % 2 == 0 {
                links.push((cell, (row + 1, at)));
            } else if row + 2 < rows {
                splits.push((cell, (row + 1, at)));
            }
            if self.has_hub && row == 0 && (!is_honeycomb || at % 2 == 1) {
                links.push((cell, HUB));
            }
        }
        cells.extend(self.has_hub.then_some(HUB));
        let numbers = HashMap::<Cell, u64>::from_iter(cells.iter().copied().zip(0..));
        let edge = |(from, to): (Cell, Cell)| Some((*numbers.get(&from)?, *numbers.get(&to)?));
        let mut splits = Vec::from_iter(splits.into_iter().filter_map(edge));
        sampler.shuffle(&mut splits);
        splits.truncate(match self.splits {
            Splits::None => 0,
            Splits::One => 1,
            Splits::Half => splits.len() / 2,
            Splits::All => splits.len(),
        });
        Some(PlaneGraph {
            points: cells.into_iter().map(|own| self.point(own, (rows, length))).collect(),
            edges: links.into_iter().filter_map(edge).chain(splits).collect(),
        })
    }

    fn point(self, (row, at): Cell, (rows, length): (usize, usize)) -> [f64; 2] {
        let share = |done: usize, all: usize| done as f64 / (all - 1).max(1) as f64;
        let radius = match self.mesh {
            Mesh::Grid => return [share(at, length), share(row, rows)],
            _ if row == HUB.0 => 0.0,
            _ if row + 1 == rows => 0.5,
            // The long sides of the last ring have to clear the ring inside it.
            _ => 0.125 + 0.2 * share(row, rows),
        };
        let (sine, cosine) = (TAU * at as f64 / length as f64).sin_cos();
        [cosine, sine].map(|own| 0.5 + radius * own)
    }
}

impl PlaneGraph {
    /// The same drawing, with the vertices numbered at random.
    pub fn shuffled(self, sampler: &mut Sampler) -> Self {
        let (mut labels, mut points) = (Vec::from_iter(0..self.points.len()), self.points.clone());
        sampler.shuffle(&mut labels);
        labels.iter().zip(self.points).for_each(|(&label, point)| points[label] = point);
        let label = |vertex: u64| labels[vertex as usize] as u64;
        let mut edges = Vec::from_iter(self.edges.iter().map(|own| (label(own.0), label(own.1))));
        sampler.shuffle(&mut edges);
        Self { points, edges }
    }
}

#[cfg(test)]
mod tests {
    use super::super::geometry::{Point, turn};
    use super::super::structured_graphs::reached;
    use super::*;

    fn drawings() -> impl Iterator<Item = (Plane, usize, PlaneGraph)> {
        (0..900).filter_map(|seed| {
            let sampler = &mut Sampler::new("planes", seed);
            let (plane, most) = (Plane::random(sampler), sampler.index(70));
            Some((plane, most, plane.draw(most, sampler)?.shuffled(sampler)))
        })
    }

    fn degrees(graph: &PlaneGraph) -> Vec<usize> {
        let degree = |at| graph.edges.iter().filter(|own| own.0 == at || own.1 == at).count();
        (0..graph.points.len() as u64).map(degree).collect()
    }

    #[test]
    fn no_edge_meets_another_edge_or_a_vertex_but_at_its_ends() {
        assert!(drawings().count() > 700);
        for (plane, most, graph) in drawings() {
            let points = graph.points.iter().map(|own| own.map(|own| (own * 1e6).round() as i128));
            let points = Vec::from_iter(points.map(Point::from));
            let sides = graph.edges.iter().map(|own| [own.0, own.1].map(|at| points[at as usize]));
            let sides = Vec::from_iter(sides);
            let parts = |[a, b]: [Point; 2], [c, d]: [Point; 2]| {
                turn(a, b, c) as i8 * turn(a, b, d) as i8 == -1
            };
            for (index, &[a, b]) in sides.iter().enumerate() {
                let is_on =
                    |&own: &Point| turn(a, b, own).is_eq() && a.min(b) < own && own < a.max(b);
                let meets = |&own: &[Point; 2]| {
                    parts([a, b], own) && parts(own, [a, b]) || own == [a, b] || own == [b, a]
                };
                assert!(a != b && !points.iter().any(is_on), "{plane:?} {most}");
                assert!(!sides[..index].iter().any(meets), "{plane:?} {most}");
            }
            assert!(points.len() <= most, "{plane:?} {most}");
            assert_eq!(reached(&graph.edges, 0, false).len(), points.len(), "{plane:?} {most}");
        }
    }

    #[test]
    fn every_vertex_of_a_honeycomb_has_three_edges() {
        let is_wanted = |own: &Plane| own.mesh == Mesh::Honeycomb && own.splits == Splits::None;
        for (plane, most, graph) in drawings().filter(|own| is_wanted(&own.0)) {
            let others = degrees(&graph).into_iter().filter(|own| *own != 3).count();
            assert_eq!(others, usize::from(plane.has_hub), "{plane:?} {most}");
        }
        let plane =
            Plane { mesh: Mesh::Honeycomb, proportions: Proportions::Narrow(5), ..Plane::PLAIN };
        let dodecahedron = plane.draw(20, &mut Sampler::new("planes", 0)).unwrap();
        assert_eq!((dodecahedron.points.len(), dodecahedron.edges.len()), (20, 30));
    }
}
