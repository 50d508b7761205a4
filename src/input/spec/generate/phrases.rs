//! A plan in words.

use super::plan::{GREATEST, GraphShape, Order, Plan};
use super::random_plans::ORDERS;
use super::roles::{is_alone, is_text};
use crate::generators::hard_graphs::Against;
use crate::generators::series::{FEW, Series, Shape, Window};
use crate::generators::{structured_graphs, trees};
use crate::input::spec::model::{Field, Spec};

pub struct Phrase {
    pub text: String,
    /// Whether it is one of the few shapes that are the worst case of many slow programs.
    pub is_usual_worst_case: bool,
}

fn of_series(name: &str, Series { shape, window, .. }: Series) -> Option<Phrase> {
    let (words, is_usual_worst_case) = match window {
        Window::Least(0) => ("at its least", true),
        Window::Greatest(0) => ("at its greatest", true),
        Window::NearZero(0) => ("nearest to zero", false),
        Window::Whole | Window::Dense if shape != Shape::Random => {
            (shape.words(), ORDERS.iter().any(|own| own[0] == shape))
        }
        Window::Least(..=FEW) | Window::Greatest(..=FEW) | Window::NearZero(..=FEW)
            if shape != Shape::Random =>
        {
            return Some(Phrase {
                text: format!("{name} {} in a narrow range", shape.words()),
                is_usual_worst_case: false,
            });
        }
        _ if shape != Shape::Random => (shape.words(), false),
        Window::Whole => return None,
        Window::Greatest(_) => ("near its greatest", false),
        _ => ("in a narrow range", false),
    };
    Some(Phrase { text: format!("{name} {words}"), is_usual_worst_case })
}

impl Plan {
    /// What sets it apart from a random input at its scale, a phrase for each part.
    pub fn phrases(&self, spec: &Spec) -> Vec<Phrase> {
        let mut all = Vec::new();
        for (Field { name, .. }, own) in spec.fields.iter().zip(&self.fields) {
            let flaw = own.values.flaw.map(|_| format!("one odd item in {name}"));
            let repeats = (own.repeats > 0).then(|| format!("{name} taken from earlier strings"));
            all.extend(flaw.map(|text| Phrase { text, is_usual_worst_case: false }));
            all.extend(repeats.map(|text| Phrase { text, is_usual_worst_case: true }));
        }
        let pairs = (0..spec.blocks.len()).filter_map(|block| spec.pair_in(block)).flatten();
        let mut ends = Vec::from_iter(pairs.filter(|_| self.graph.0 != GraphShape::Random));
        let drawn = self.drawn_graph(spec);
        if let Some(graph) = &drawn {
            let counts = (0..spec.fields.len()).filter(|&id| spec.counts_edges(&spec.fields[id]));
            ends.extend(counts.filter(|&id| id != graph.size).chain(graph.axes));
        }
        for (ids, figure) in spec.all_coordinates().filter_map(|own| Some((own, self.figure?))) {
            if drawn.as_ref().is_some_and(|own| own.axes[0] == ids[0]) {
                continue;
            }
            let names = Vec::from_iter(ids.iter().map(|&id| spec.fields[id].name.as_str()));
            let text =
                format!("({}) {}", names.join(", "), figure.for_coordinates(ids.len()).words());
            all.push(Phrase { text, is_usual_worst_case: true });
            ends.extend(ids);
        }
        let fields = spec.fields.iter().zip(&self.fields).enumerate();
        for (_, (field, own)) in fields.filter(|(id, own)| !own.0.is_counter && !ends.contains(id))
        {
            let of_size = |name: &str| {
                let phrase = of_series(name, own.size).filter(|_| own.size != GREATEST)?;
                Some(Phrase { is_usual_worst_case: false, ..phrase })
            };
            if field.is_size {
                all.extend(of_size(&field.name));
                continue;
            }
            if is_text(field) && field.low != field.high {
                all.extend(of_size(&format!("len({})", field.name)));
            }
            if is_text(field) && own.values.window == Window::Least(0) {
                let text = format!("{} of one letter", field.name);
                all.push(Phrase { text, is_usual_worst_case: true });
            } else {
                all.extend(of_series(&field.name, own.values));
            }
        }
        all.extend((1..self.fields.len()).filter_map(|id| self.of_neighbours(spec, id)));
        all.extend(spec.graph_names().iter().filter_map(|name| self.of_graph(name)));
        all.extend(
            self.recall.map(|own| Phrase { text: own.words(spec), is_usual_worst_case: true }),
        );
        // Most programs are slowest on a square table, so each shape is wanted on one.
        let is_narrow = !self.is_square && spec.fields.iter().any(|own| own.rows.is_some());
        all.iter_mut().for_each(|own| own.is_usual_worst_case &= !is_narrow);
        all
    }

    /// Pairs that are in order by both of their numbers make a chain, and in opposite orders an antichain.
    fn of_neighbours(&self, spec: &Spec, id: usize) -> Option<Phrase> {
        let direction = |id: usize| match self.fields[id].values {
            _ if spec.fields[id].is_size || is_alone(&spec.fields[id]) => None,
            Series { window: Window::Whole | Window::Dense, shape, .. } => {
                [Shape::Ascending, Shape::Descending].iter().position(|own| *own == shape)
            }
            _ => None,
        };
        let words =
            if direction(id - 1)? == direction(id)? { "the same order" } else { "opposite orders" };
        let text = format!("{} and {} in {words}", spec.fields[id - 1].name, spec.fields[id].name);
        Some(Phrase { text, is_usual_worst_case: true })
    }

    fn of_graph(&self, name: &str) -> Option<Phrase> {
        let (words, is_usual_worst_case) = match self.graph.0 {
            GraphShape::Random => return None,
            GraphShape::Plane(plane) => {
                let text = format!("{name} as {}", plane.words());
                return Some(Phrase { text, is_usual_worst_case: true });
            }
            GraphShape::Tree(index) => {
                let (words, shape) = trees::SHAPES[index];
                (words, matches!(shape, trees::Shape::Path | trees::Shape::Star))
            }
            GraphShape::Structured(index) => (structured_graphs::SHAPES[index].0, false),
            GraphShape::Hard(Against::Spfa) => ("against SPFA", true),
            GraphShape::Hard(Against::FewestEdges) => ("a path with heavier jumps", true),
            GraphShape::Hard(Against::StaleEntries) => {
                ("against a Dijkstra with stale entries", true)
            }
        };
        let is_ordered = matches!(self.graph.1, Order::Forwards | Order::Backwards);
        let text = format!("{name}={words}{}", if is_ordered { " in order" } else { "" });
        Some(Phrase { text, is_usual_worst_case })
    }
}
