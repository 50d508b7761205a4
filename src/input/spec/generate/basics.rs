//! The few plans that are tried before any random one.

use std::collections::HashSet;

use super::plan::{GREATEST, GraphShape, LEAST, Plan, Scale};
use super::roles::{is_alone, is_index, is_list, is_text};
use crate::generators::plane_graphs::Plane;
use crate::generators::series::{Series, Shape, Window};
use crate::input::spec::model::{Field, FieldId, Spec};

/// The indices of each kind of repeated line.
fn query_lines(spec: &Spec) -> Vec<Vec<FieldId>> {
    let is_query = |own: &Field| is_index(own) && own.is_single() && !own.is_size && !is_alone(own);
    let ids = Vec::from_iter((0..spec.fields.len()).filter(|&id| is_query(&spec.fields[id])));
    ids.chunk_by(|&a, &b| spec.fields[a].block == spec.fields[b].block).map(<[_]>::to_vec).collect()
}

impl Plan {
    /// The first is plain. Any two differ in a part that the spec uses.
    pub fn basics(spec: &Spec) -> Vec<Self> {
        let [plain, greatest, least] =
            [Window::Whole, Window::Greatest(0), Window::Least(0)].map(|own| Self::full(spec, own));
        // The largest budget with the smallest items.
        let mut small_items = least.clone();
        for id in (0..spec.fields.len()).filter(|&id| is_alone(&spec.fields[id])) {
            small_items.fields[id] = plain.fields[id];
        }
        let at_ends = plain.at_ends(spec);
        let [ascending, descending] =
            [Shape::Ascending, Shape::Descending].map(|own| plain.in_order(spec, own));
        let mut all = vec![
            plain,
            greatest.visiting_in_order(spec),
            least,
            small_items,
            at_ends,
            ascending,
            descending,
        ];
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

    /// Every size is the least, and all values are at one end or nearest to zero. A format with no size has none.
    pub fn smallest(spec: &Spec) -> Vec<Self> {
        let has_sizes =
            spec.fields.iter().any(|own| own.is_size || is_text(own) && own.low != own.high);
        let windows = [Window::Least(0), Window::NearZero(0), Window::Greatest(0)];
        Vec::from_iter(windows.into_iter().filter(|_| has_sizes).map(|window| {
            let mut plan = Self { scale: Scale::Small, ..Self::full(spec, window) };
            plan.fields.iter_mut().for_each(|own| own.size = LEAST);
            plan
        }))
    }

    /// In place of the plain plan, whose single numbers are all at their greatest. A validator refuses that where
    /// they are a start and a goal. `None` if there are not several.
    pub fn scattered(spec: &Spec) -> Option<Self> {
        let is_free = |own: &Field| is_alone(own) && !own.is_size && !is_index(own);
        let mut plan = Self::full(spec, Window::Whole);
        let free = plan.fields.iter_mut().zip(&spec.fields).filter(|(_, own)| is_free(own));
        let free = Vec::from_iter(free.map(|(own, _)| own));
        (free.len() > 1).then_some(())?;
        free.into_iter().for_each(|own| own.values = Series::PLAIN);
        Some(plan)
    }

    /// A range goes from the first item to the last. Lines with one index take the two ends in turn, so that
    /// a change is as far as can be from what is asked next.
    fn at_ends(&self, spec: &Spec) -> Self {
        let (mut plan, mut ends) = (self.clone(), [LEAST, GREATEST].into_iter().cycle());
        for line in query_lines(spec) {
            line.iter().for_each(|&id| plan.fields[id].values = GREATEST);
            let first = if line.len() == 1 { ends.next() } else { None };
            plan.fields[line[0]].values = first.unwrap_or(LEAST);
        }
        plan
    }

    /// Lines with one index go through its list from the start. Where there is time for few large tests,
    /// the one for overflows has to be a usual worst case too.
    fn visiting_in_order(mut self, spec: &Spec) -> Self {
        for line in query_lines(spec) {
            if let [id] = line[..] {
                self.fields[id].values = Series { shape: Shape::Ascending, ..Series::PLAIN };
            }
        }
        self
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
