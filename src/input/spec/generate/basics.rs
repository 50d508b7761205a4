//! The few plans of full size that are tried before any random one.

use std::collections::HashSet;

use super::plan::{GREATEST, LEAST, Plan};
use super::roles::{is_alone, is_index};
use crate::generators::series::Window;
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
        let (mut all, mut seen) =
            (vec![plain, greatest, least, small_items, at_ends], HashSet::new());
        all.retain(|own| {
            seen.insert(Vec::from_iter(own.phrases(spec).into_iter().map(|own| own.text)))
        });
        all
    }
}
