//! The few plans of full size that are tried before any random one.

use std::collections::HashSet;

use super::plan::{GREATEST, GraphShape, LEAST, Plan};
use super::roles::{is_alone, is_index, is_list};
use crate::generators::plane_graphs::Plane;
use crate::generators::series::{Series, Shape, Window};
use crate::input::spec::model::Spec;

impl Plan {
    /// The first is plain. Any two differ in a part that the spec uses.
    pub fn basics(spec: &Spec) -> Vec<Self> {
        let [plain, greatest, least] =
            [Window::Whole, Window::Greatest(0), Window::Least(0)].map(|own| Self::full(spec, own));
        // The largest budget with the smallest items, and queries that reach from the first item to the last.
        let (mut small_items, mut at_ends, mut last_index) = (least.clone(), plain.clone(), None);
        for (id, field) in spec.fields.iter().enumerate() {
            if is_alone(field) {
                small_items.fields[id] = plain.fields[id];
            } else if is_index(field) && field.is_single() && !field.is_size {
                let ends_range = last_index.replace(field.block) == Some(field.block);
                at_ends.fields[id].values = if ends_range { GREATEST } else { LEAST };
            }
        }
        let [ascending, descending] =
            [Shape::Ascending, Shape::Descending].map(|own| plain.in_order(spec, own));
        let mut all = vec![plain, greatest, least, small_items, at_ends, ascending, descending];
        // It comes early, since a validator that forbids crossings refuses all the others.
        if spec.placed_graph().is_some() {
            all.insert(1, all[0].clone());
            all[1].graph.0 = GraphShape::Plane(Plane::PLAIN);
        }
        let mut seen = HashSet::new();
        all.retain(|own| {
            seen.insert(Vec::from_iter(own.phrases(spec).into_iter().map(|own| own.text)))
        });
        all
    }

    /// Every list counts up or down without gaps, since a worst case often needs that of several at once.
    fn in_order(&self, spec: &Spec, shape: Shape) -> Self {
        let mut plan = self.clone();
        for (own, field) in plan.fields.iter_mut().zip(&spec.fields).filter(|own| is_list(own.1)) {
            let window = if is_index(field) { Window::Whole } else { Window::Dense };
            own.values = Series { shape, window, ..Series::PLAIN };
        }
        plan
    }
}
