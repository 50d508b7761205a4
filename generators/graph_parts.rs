//! Graphs that are made of several parts with one shape, perhaps joined by a hub.

use super::graphs::{Traits, shuffled};
use super::sampler::Sampler;
use super::structured_graphs::Edge;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parts {
    pub count: u64,
    /// Whether one more vertex has the edges that the parts do not need.
    pub has_hub: bool,
}

impl Parts {
    pub const ONE: Self = Self { count: 1, has_hub: false };

    /// `part` makes a graph of some vertices and edges. `None` if the traits or the sizes rule this out.
    pub fn edges(
        self,
        (vertices, count): (u64, usize),
        traits: Traits,
        sampler: &mut Sampler,
        part: impl Fn((u64, usize), &mut Sampler) -> Vec<Edge>,
    ) -> Option<Vec<Edge>> {
        let inner = vertices.checked_sub(self.has_hub.into()).filter(|&own| own >= self.count)?;
        let may_split = !traits.connected && (traits.directed || !traits.acyclic);
        (self != Self::ONE && may_split && inner <= 4 * count as u64 + 100).then_some(())?;
        let mut shared = count as u64;
        if self.has_hub {
            // The parts keep about as many edges as make them paths or cycles.
            shared = shared
                .min(inner - sampler.between(0, self.count))
                .max(shared.saturating_sub(inner));
        }
        let (mut list, mut first) = (Vec::new(), 0);
        for left in (1..=self.count).rev() {
            let even = (inner - first) / left;
            let size = if left == 1 || sampler.coin() {
                even
            } else {
                sampler.between(even.div_ceil(2), even)
            };
            let edges = u128::from(shared - list.len() as u64) * u128::from(size)
                / u128::from(inner - first);
            (edges <= traits.edge_bounds(size).1).then_some(())?;
            list.extend(
                part((size, edges as usize), sampler)
                    .into_iter()
                    .map(|(a, b)| (first + a, first + b)),
            );
            first += size;
        }
        let mut others = Vec::from_iter(0..inner);
        sampler.shuffle(&mut others);
        let spokes = count - list.len();
        list.extend(others.into_iter().take(spokes).map(|other| (other, inner)));
        (list.len() == count).then(|| shuffled(list, vertices, traits, sampler))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generators::structured_graphs::{self, Shape, reached};

    #[test]
    fn cycles_stay_apart() {
        let traits = Traits { simple: true, ..Traits::default() };
        let cycle = |(size, count), sampler: &mut Sampler| {
            structured_graphs::edges(Shape::Cycle, size, count, traits, sampler)
        };
        let list = Parts { count: 3, has_hub: false }
            .edges((30, 30), traits, &mut Sampler::new("parts", 1), cycle)
            .unwrap();
        for vertex in 0..30 {
            assert_eq!(list.iter().filter(|edge| edge.0 == vertex || edge.1 == vertex).count(), 2);
            assert!(reached(&list, vertex, false).len() < 25);
        }
    }
}
