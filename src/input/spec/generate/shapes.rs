//! Drawing, before a block's first pass, what all its passes have to fit: edges, columns and points.

use super::generator::{DeadEnd, Generator, Step};
use super::options::FieldOption;
use crate::generators::series::Cursor;
use crate::generators::structured_graphs::{self, Edge};
use crate::generators::{arrays, geometry, graphs};
use crate::input::spec::expr::Expr;
use crate::input::spec::interval::Interval;
use crate::input::spec::model::{Across, BlockId, Edges, FieldId, Outline, Pattern, Points};

/// A field, and its value in each pass.
pub type Column = (FieldId, Vec<i128>);

impl Generator<'_> {
    pub fn edge_list(
        &mut self,
        edges: &Edges,
        vertices: u64,
        count: usize,
    ) -> (Vec<Edge>, Option<Column>) {
        let (structure, traits, tree) =
            (&edges.structure, edges.traits, self.tree_shape(&edges.name));
        let is_free = structure.grid_width.is_none() && !structure.is_bipartite;
        let plan = self.plan.filter(|_| is_free);
        let (planned, weights) = plan
            .map(|plan| {
                self.planned_edges(
                    plan,
                    (traits, self.spec.weight_in(edges.body, 0)),
                    (vertices, count),
                )
            })
            .unzip();
        let (values, sampler) = (&self.lookahead.values, &mut self.sampler);
        let amount = |value: i128| value.clamp(0, u64::MAX.into()) as u64;
        let options = || self.options.about(&edges.name);
        let shape = options().find_map(|option| match option {
            FieldOption::Graph(shape) => Some(shape),
            _ => None,
        });
        let mut list = match (planned, &structure.grid_width, shape) {
            (Some(list), ..) => list,
            (_, Some(width), _) => {
                let width = amount(width.value(values));
                structured_graphs::in_grid(vertices, width, count, traits, sampler)
            }
            _ if structure.is_bipartite => {
                structured_graphs::bipartite(vertices, count, traits, sampler)
            }
            (.., Some(shape)) => structured_graphs::edges(shape, vertices, count, traits, sampler),
            _ => graphs::edges(vertices, count, traits, tree, sampler),
        };
        for edge in list.iter_mut().filter(|edge| structure.is_loopless && edge.0 == edge.1) {
            edge.1 = (edge.0 + sampler.between(1, vertices.saturating_sub(1))) % vertices;
        }
        let vertex = |end: &Expr| amount(end.value(values).saturating_sub(edges.base));
        let stated = structure.path.as_ref().map(|[from, to]| (vertex(from), vertex(to)));
        let wanted = options().any(|option| option == FieldOption::Ends);
        let ends = stated.or(wanted.then(|| (0, vertices.saturating_sub(1))));
        if let Some(ends) = ends.filter(|_| structure.grid_width.is_none()) {
            structured_graphs::pin_ends(&mut list, ends, traits.directed);
        }
        for edge in list.iter_mut().filter(|edge| structure.is_ascending && edge.0 > edge.1) {
            *edge = (edge.1, edge.0);
        }
        (list, weights.flatten())
    }

    pub fn columns(&mut self, body: BlockId, count: usize) -> Step<Vec<Column>> {
        let (block, mut columns) = (&self.spec.blocks[body], Vec::new());
        for across in block.across.iter().filter(|_| count > 0) {
            let drawn = match across {
                Across::Column(id, pattern) => {
                    self.column(*id, *pattern, count).map(|values| vec![(*id, values)])
                }
                Across::Points(points) => self.points(points, count),
            };
            let why = "its bounds have to leave room for that many";
            columns
                .extend(drawn.ok_or_else(|| DeadEnd::Declaration(block.span.clone(), why.into()))?);
        }
        Ok(columns)
    }

    /// Where the values of a field are to come from, with room for `least` different ones.
    fn preferred_range(&mut self, id: FieldId, least: usize) -> Option<Interval> {
        let range = self.range_of(&self.spec.fields[id])?;
        if let Some(plan) = self.plan {
            let window = plan.fields[id].values.window;
            let (low, high) = window.of((range.low, range.high), least, least as i128);
            return Some(Interval::new(low, high));
        }
        Some(self.preference(id).within(range, least as i128))
    }

    fn column(&mut self, id: FieldId, pattern: Pattern, count: usize) -> Option<Vec<i128>> {
        let least = if pattern.distinct { count } else { 1 };
        let Interval { low, high } = self.preferred_range(id, least)?;
        let draw = if pattern.distinct { arrays::draw_distinct } else { arrays::draw };
        let shape = self.preference(id).numbers;
        let has_room = high - low >= least as i128 - 1;
        let mut values = match self.plan {
            Some(plan) => {
                let (at, range) = (Cursor::new(count, count), Interval::new(low, high));
                self.planned_list(plan, id, at, range, pattern.distinct)?
            }
            None => has_room.then(|| draw(shape, count, low, high, &mut self.sampler))?,
        };
        if pattern.ascending || pattern.descending {
            values.sort_unstable_by_key(|&value| if pattern.ascending { value } else { -value });
        }
        Some(values)
    }

    fn points(&mut self, points: &Points, count: usize) -> Option<Vec<Column>> {
        if let Some(plan) = self.plan.filter(|_| points.outline == Outline::Distinct) {
            let (xs, ys) = self.planned_points(plan, points.axes, count)?.into_iter().unzip();
            return Some(points.axes.into_iter().zip([xs, ys]).collect());
        }
        let draw = match points.outline {
            Outline::Any => return Some(Vec::new()),
            Outline::Distinct => geometry::distinct,
            Outline::General => geometry::in_general_position,
            Outline::Simple => geometry::simple_polygon,
            Outline::Convex => geometry::convex_polygon,
        };
        let least = if points.outline == Outline::Distinct { count.isqrt() + 1 } else { 2 * count };
        let [x, y] = points.axes;
        let (xs, ys) = (self.preferred_range(x, least)?, self.preferred_range(y, least)?);
        let mut list = draw(count, (xs.high - xs.low, ys.high - ys.low), &mut self.sampler)?;
        if points.outline.is_polygon() {
            list.rotate_left(self.sampler.index(count));
            if points.turning.is_lt() || points.turning.is_eq() && self.sampler.coin() {
                list.reverse();
            }
        }
        let (first, second) = list.into_iter().map(|(x, y)| (xs.low + x, ys.low + y)).unzip();
        Some(vec![(x, first), (y, second)])
    }
}
