//! Following a plan whose graph is drawn in the plane. The drawing decides the sizes, the points and the edges.

use super::generator::Generator;
use super::plan::{GraphShape, Order, Plan};
use crate::generators::Traits;
use crate::generators::plane_graphs::PlaneGraph;
use crate::generators::structured_graphs::{self, Edge};
use crate::input::spec::expr::Expr;
use crate::input::spec::model::{BlockId, FieldId, Spec};

/// A drawing takes only the room that keeps its edges apart, since checking one can cost more in a wider range.
const LEAST_ROOM: i128 = 2000;
const ROOM_EACH: i128 = 20;

/// A graph, and a list that starts with two numbers for each of its vertices.
pub struct PlacedGraph {
    /// The number of vertices.
    pub size: FieldId,
    pub points: BlockId,
    pub axes: [FieldId; 2],
}

impl Spec {
    pub fn placed_graph(&self) -> Option<PlacedGraph> {
        let slot_of = |size: &Expr| size.linear().map(|(slot, ..)| slot);
        let pairs = (0..self.blocks.len()).filter_map(|block| self.pair_in(block));
        let sizes = pairs.map(|[_, to]| &self.fields[to].high);
        let sizes = self.all_edges().map(|own| &own.vertices).chain(sizes);
        let sizes = Vec::from_iter(sizes.filter_map(slot_of));
        (0..self.blocks.len()).filter(|&own| self.pair_in(own).is_none()).find_map(|points| {
            let (count, ids) = (self.blocks[points].count.as_ref()?, self.coordinates_in(points)?);
            let slot = slot_of(count).filter(|own| sizes.contains(own))?;
            let size = self.fields.iter().position(|own| own.slot == slot)?;
            Some(PlacedGraph { size, points, axes: [ids[0], ids[1]] })
        })
    }
}

impl Plan {
    /// `None` unless the plan draws it.
    pub fn drawn_graph(&self, spec: &Spec) -> Option<PlacedGraph> {
        matches!(self.graph.0, GraphShape::Plane(_)).then(|| spec.placed_graph())?
    }
}

impl Generator<'_> {
    /// What the drawing makes of a size that would be `wanted` otherwise.
    pub fn size_in_plane(&mut self, plan: &Plan, id: FieldId, wanted: i128) -> Option<i128> {
        let GraphShape::Plane(plane) = plan.graph.0 else { return None };
        if self.spec.placed_graph()?.size != id {
            let count = self.cursors.plane.edges.len();
            return (count > 0 && self.spec.counts_edges(&self.spec.fields[id]))
                .then_some(count as i128);
        }
        self.cursors.plane = PlaneGraph::default();
        let graph = plane.draw(usize::try_from(wanted).ok()?, &mut self.sampler)?;
        self.cursors.plane = match plan.graph.1 {
            Order::Shuffled | Order::Ends => graph.shuffled(&mut self.sampler),
            Order::Forwards | Order::Backwards => graph,
        };
        Some(self.cursors.plane.points.len() as i128)
    }

    /// Before the first pass through the list of points.
    pub fn place_vertices(&mut self, block: BlockId, count: usize) -> Option<()> {
        let PlacedGraph { points, axes, .. } = self.plan?.drawn_graph(self.spec)?;
        (points == block && count == self.cursors.plane.points.len()).then_some(())?;
        for (axis, id) in axes.into_iter().enumerate() {
            let range = self.range_of(&self.spec.fields[id])?;
            let width = (range.high - range.low).min(LEAST_ROOM + ROOM_EACH * count as i128) as f64;
            let place =
                |own: &[f64; 2]| range.high.min(range.low + (own[axis] * width).round() as i128);
            self.cursors
                .ends
                .insert(id, self.cursors.plane.points.iter().rev().map(place).collect());
        }
        Some(())
    }

    /// For the first graph that comes. Where the spec allows fewer edges, some are left out.
    pub fn edges_in_plane(
        &mut self,
        traits: Traits,
        (vertices, count): (u64, usize),
    ) -> Option<Vec<Edge>> {
        let PlaneGraph { points, edges } = &mut self.cursors.plane;
        (points.len() as u64 == vertices && (1..=edges.len()).contains(&count)).then_some(())?;
        let all = Vec::from_iter(edges.drain(..).map(|(a, b)| (a.min(b), a.max(b))));
        // No rule may say that it is connected.
        let traits = Traits { connected: true, ..traits };
        Some(structured_graphs::choose(all, count, traits, &mut self.sampler))
    }
}
