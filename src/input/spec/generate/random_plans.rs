//! Drawing a plan at random, or one part of it afresh.

use super::plan::{
    FULL_SIZE, FieldPlan, GREATEST, GraphShape, LEAST, Order, Plan, Scale, WHOLE_SHARE, at,
};
use super::recall::Recall;
use super::roles::{is_alone, is_list, is_text};
use crate::generators::figures::Figure;
use crate::generators::graph_parts::Parts;
use crate::generators::hard_graphs::Against;
use crate::generators::plane_graphs::Plane;
use crate::generators::series::{Series, Shape, Window};
use crate::generators::{Sampler, structured_graphs, trees};
use crate::input::spec::model::{Field, Kind, ROOT, Spec};

/// One plan in this many has powers of two throughout, since it takes two of them to overflow.
const ONE_IN_FOR_POWERS: usize = 25;
const ONE_IN_FOR_DIGITS: usize = 20;
const ONE_IN_FOR_A_FLAW: usize = 12;

#[rustfmt::skip]
const SEQUENCES: [Shape; 22] = {
    use Shape::*;
    [Equal, Equal, Ascending, Ascending, Descending, Descending, Alternating, Zigzag, Peak, Valley, Periodic,
     Runs, Outlier, Few, Few, Ends, MostlyLow, MostlyLow, MostlyHigh, LowAtFirst, Palindrome, Walk]
};
#[rustfmt::skip]
const NUMBERS: [Shape; 13] = {
    use Shape::*;
    [Magnitudes, Magnitudes, Doubling, PowersOfTwo, Primes, Composite, Follows, Follows, Mirrors,
     Multiples, UpperHalf, JustAbove, JustAbove]
};
#[rustfmt::skip]
const SINGLES: [Shape; 10] = {
    use Shape::*;
    [Magnitudes, Magnitudes, PowersOfTwo, Primes, Composite, Follows, Ends, Middle, Middle, Root]
};
/// The usual worst cases of a plain loop, each with its opposite.
pub const ORDERS: [[Shape; 2]; 6] = {
    use Shape::*;
    [
        [Ascending, Descending],
        [Descending, Ascending],
        [Equal, Ascending],
        [Outlier, Equal],
        [Few, Random],
        [Alternating, Peak],
    ]
};
const WORDS: [Shape; 3] = [Shape::ThueMorse, Shape::Fibonacci, Shape::Periodic];
const TABLES: [Shape; 4] = [Shape::Checkerboard, Shape::Snake, Shape::Rings, Shape::Patches];
const HASH_TABLES: [Shape; 2] = [Shape::SameBucket, Shape::LongProbe];

fn pick<T: Copy, const N: usize>(sampler: &mut Sampler, items: [T; N]) -> T {
    items[sampler.index(N)]
}

/// What the fields of one random plan have in common.
struct Drawing<'a> {
    spec: &'a Spec,
    sampler: &'a mut Sampler,
    scale: Scale,
    cap: i128,
    /// In tenths: how often a field gets a shape.
    shaped: usize,
    window: Window,
    /// What most lists follow, since a worst case often needs that of several at once.
    order: Option<[Shape; 2]>,
    /// Whether the last index is always the first of its list.
    is_at_start: bool,
}

impl Drawing<'_> {
    fn salted(&mut self, shape: Shape, window: Window) -> Series {
        Series { shape, window, salt: self.sampler.between(0, u64::MAX), flaw: None }
    }

    fn any_window(&mut self) -> Window {
        let cap = self.cap.min(1000);
        let width =
            pick(self.sampler, [1, 1, 2, 3, 5, 10, cap, cap, 3 * cap, 100, 1000, 1_000_000]);
        let is_full = self.scale == Scale::Full;
        match self.sampler.index(20) {
            0..3 => Window::Whole,
            3..9 if is_full => Window::Whole,
            9 => Window::Greatest(0),
            10 => pick(self.sampler, [Window::Least(0), Window::NearZero(0)]),
            11 => Window::Greatest(width),
            12 => Window::Least(width),
            13 | 14 => Window::Dense,
            _ => Window::NearZero(width),
        }
    }

    fn ordered(&mut self, [usual, opposite]: [Shape; 2], window: Window) -> Series {
        let shape = pick(self.sampler, [usual, usual, usual, opposite, opposite, Shape::Random]);
        self.salted(shape, window)
    }

    /// A query costs most at one end of a list, or from one end to the other.
    fn ordered_index(&mut self, field: &Field, order: [Shape; 2]) -> Series {
        let may_end_a_range =
            std::mem::take(&mut self.is_at_start) || field.low.constant().is_none();
        match self.sampler.index(6) {
            _ if matches!(field.kind, Kind::Word(_)) => Series::PLAIN,
            0..3 if may_end_a_range => GREATEST,
            0..2 => {
                self.is_at_start = true;
                LEAST
            }
            2 => GREATEST,
            3 => self.ordered(order, Window::Whole),
            _ => Series::PLAIN,
        }
    }

    fn values(&mut self, field: &Field) -> Series {
        let is_index = field.high.constant().is_none() || matches!(field.kind, Kind::Word(_));
        let is_shaped = self.sampler.index(10) < self.shaped;
        let mut window = if self.sampler.index(3) == 0 { self.any_window() } else { self.window };
        if is_text(field) {
            let width = pick(self.sampler, [1, 1, 1, 2, 3, 0]);
            window = pick(self.sampler, [Window::Whole, Window::Least(width)]);
        } else if is_index && (!is_shaped || self.sampler.index(3) > 0) {
            window = Window::Whole;
        } else if is_index {
            let width = pick(self.sampler, [0, 0, 1, 2, 10]);
            window = pick(self.sampler, [Window::Least(width), Window::Greatest(width)]);
        }
        if is_alone(field) {
            window = if window == Window::Dense { Window::NearZero(self.cap) } else { window };
            return match self.sampler.index(10) {
                0..5 if self.scale == Scale::Full => GREATEST,
                5..8 if is_shaped || self.scale == Scale::Full => {
                    let shape = pick(self.sampler, SINGLES);
                    self.salted(shape, Window::Whole)
                }
                _ => self.salted(Shape::Random, window),
            };
        }
        match self.order {
            _ if field.pattern.parents && self.sampler.index(5) == 0 => {
                return self.salted(Shape::Behind, Window::Whole);
            }
            Some(order) if is_text(field) => return self.ordered(order, window),
            Some(order) if is_index && field.is_single() => {
                return self.ordered_index(field, order);
            }
            Some(order) => {
                use Window::{Dense, Greatest, Least, Whole};
                let end = pick(self.sampler, [Greatest(0), Greatest(0), Least(0)]);
                let window = pick(self.sampler, [Whole, Whole, Whole, Dense, Dense, end]);
                return self.ordered(order, window);
            }
            None => {}
        }
        let wants_keys = self.scale == Scale::Full && !is_index && !is_text(field);
        let shape = match self.sampler.index(12) {
            _ if !is_shaped => Shape::Random,
            0..4 if field.rows.is_some() => pick(self.sampler, TABLES),
            4 | 5 if is_text(field) => pick(self.sampler, WORDS),
            4..7 if !is_text(field) => pick(self.sampler, NUMBERS),
            7 if wants_keys => {
                window = Window::Whole;
                pick(self.sampler, HASH_TABLES)
            }
            _ => pick(self.sampler, SEQUENCES),
        };
        self.salted(shape, window)
    }

    fn field(&mut self, field: &Field) -> FieldPlan {
        let (values, is_full) = (self.values(field), self.scale == Scale::Full);
        let size = match self.sampler.index(20) {
            0..12 if self.spec.counts_cases(field) && field.block == ROOT && is_full => LEAST,
            0..6 if self.spec.counts_cases(field) && field.block == ROOT => LEAST,
            6..12 if self.spec.counts_edges(field) => self.salted(Shape::Follows, Window::Whole),
            _ if self.order.is_some() => GREATEST,
            12 if !is_full || self.sampler.coin() => LEAST,
            13 => self.salted(Shape::Follows, Window::Whole),
            14 => self.salted(Shape::Magnitudes, Window::Whole),
            15 if is_full => self.salted(Shape::PowersOfTwo, Window::Whole),
            16 if is_full => self.salted(Shape::Root, Window::Whole),
            0..8 if !is_full => Series::PLAIN,
            _ => GREATEST,
        };
        let stretch = match self.spec.counts_edges(field) {
            _ if is_full => 1,
            true => pick(self.sampler, [2, 2, 2, 3, 5]),
            false => pick(self.sampler, [1, 1, 1, 1, 2, 4]),
        };
        let repeats = match self.spec.may_repeat_texts(field) {
            true => pick(self.sampler, [0, 0, 0, 5, 9, 10]),
            false => 0,
        };
        FieldPlan { values, size, cap: self.cap * stretch, repeats }
    }

    /// Its fields get room for it.
    fn figure(&mut self, fields: &mut [FieldPlan]) -> Option<Figure> {
        let all = Vec::from_iter(self.spec.all_coordinates());
        let has_pairs = all.iter().any(|own| own.len() == 4);
        // Two indices are more often an edge or a range than a point.
        let is_pair = |block| self.spec.pair_in(block).is_some();
        let tenths = match () {
            () if all.is_empty() => return None,
            () if (0..self.spec.blocks.len()).any(is_pair) => 0,
            () if has_pairs => 4,
            () => 2,
        };
        (self.sampler.index(10) < tenths).then_some(())?;
        let window = pick(self.sampler, [Window::Whole, Window::Whole, Window::Dense]);
        all.into_iter().flatten().for_each(|id| fields[id].values = at(window));
        Some(Figure::random(has_pairs, self.sampler))
    }

    fn graph(&mut self) -> (GraphShape, Order, Parts) {
        // Where no rule speaks of a graph, the pairs may as well be queries.
        let choices = if self.spec.all_edges().next().is_some() { 10 } else { 14 };
        let shape = match self.sampler.index(choices) {
            _ if self.spec.placed_graph().is_some() && self.sampler.coin() => {
                GraphShape::Plane(Plane::random(self.sampler))
            }
            0..4 => GraphShape::Tree(self.sampler.index(trees::SHAPES.len())),
            4..7 => GraphShape::Structured(self.sampler.index(structured_graphs::SHAPES.len())),
            7 | 8 if self.spec.has_weighted_graph() => {
                use Against::{FewestEdges, Spfa, StaleEntries};
                GraphShape::Hard(pick(self.sampler, [Spfa, FewestEdges, StaleEntries]))
            }
            _ => GraphShape::Random,
        };
        (
            shape,
            pick(self.sampler, [Order::Shuffled, Order::Ends, Order::Forwards, Order::Backwards]),
            Parts {
                count: pick(self.sampler, [1, 1, 1, 2, 2, 3]),
                has_hub: self.sampler.index(4) == 0,
            },
        )
    }
}

impl Plan {
    pub fn random(spec: &Spec, scale: Scale, sampler: &mut Sampler) -> Self {
        let cap = match scale {
            Scale::Small => pick(sampler, [1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10, 12]),
            Scale::Medium => {
                let items = pick(sampler, [16, 20, 30, 50, 100, 200, 500, 1000]);
                if spec.depth() > 1 { (4 * items as i128).isqrt() } else { items as i128 }
            }
            Scale::Full => FULL_SIZE,
        };
        let shaped = pick(sampler, if scale == Scale::Full { [3, 6, 6, 10] } else { [0, 0, 3, 8] });
        let order = (scale == Scale::Full && sampler.index(5) < 2).then(|| pick(sampler, ORDERS));
        let (window, is_at_start) = (Window::Whole, false);
        let mut drawing = Drawing { spec, sampler, scale, cap, shaped, window, order, is_at_start };
        drawing.window = drawing.any_window();
        let mut fields = Vec::from_iter(spec.fields.iter().map(|field| drawing.field(field)));
        let (graph, shape) = (drawing.graph(), pick(drawing.sampler, SEQUENCES));
        if drawing.sampler.index(ONE_IN_FOR_POWERS) == 0 {
            for (own, field) in fields.iter_mut().zip(&spec.fields).filter(|own| !is_text(own.1)) {
                let other = if is_alone(field) { Shape::PowersOfTwo } else { Shape::ZerosAtFirst };
                let shape = pick(drawing.sampler, [Shape::TopPower, other]);
                own.values = drawing.salted(shape, Window::Whole);
            }
        }
        if drawing.sampler.index(ONE_IN_FOR_DIGITS) == 0 {
            let digits = drawing.salted(Shape::FewDigits, Window::Whole);
            let numbers = fields.iter_mut().zip(&spec.fields).filter(|own| !is_text(own.1));
            numbers.for_each(|(own, _)| own.values = digits);
        }
        // Further edges would be random, and would hide the tree.
        if matches!(graph.0, GraphShape::Tree(_)) && drawing.sampler.index(3) > 0 {
            let counts = fields.iter_mut().zip(&spec.fields).filter(|own| spec.counts_edges(own.1));
            counts.for_each(|(own, _)| own.size = drawing.salted(Shape::JustBelow, Window::Whole));
        }
        let is_hard = matches!(graph.0, GraphShape::Hard(_));
        let has_ends = graph.0 != GraphShape::Random && graph.1 != Order::Shuffled;
        if !spec.graph_names().is_empty() && (is_hard || has_ends && drawing.sampler.coin()) {
            // Such a graph is hard only from its first vertex, and these may be a source and a target.
            let is_vertex =
                |own: &Field| is_alone(own) && !own.is_size && own.high.constant().is_none();
            let vertices = fields.iter_mut().zip(&spec.fields).filter(|(_, own)| is_vertex(own));
            vertices.zip([LEAST, GREATEST]).for_each(|((own, _), end)| own.values = end);
        }
        let shape = if drawing.sampler.index(10) < shaped { shape } else { Shape::Random };
        let choices = drawing.salted(shape, Window::Whole);
        let (figure, is_square) = (drawing.figure(&mut fields), sampler.index(4) > 0);
        let recall = Recall::random(spec, sampler);
        let plan = Self {
            scale,
            fields,
            graph,
            figure,
            choices,
            recall,
            is_square,
            share: WHOLE_SHARE,
            least_size: 0,
        };
        if sampler.index(ONE_IN_FOR_A_FLAW) == 0 { plan.flawed(spec, sampler) } else { plan }
    }

    /// With one item of one list out of its shape.
    pub fn flawed(&self, spec: &Spec, sampler: &mut Sampler) -> Self {
        let lists = Vec::from_iter((0..spec.fields.len()).filter(|&id| is_list(&spec.fields[id])));
        let mut plan = self.clone();
        if let Some(id) = sampler.pick(&lists) {
            plan.fields[id].values.flaw = Some(sampler.index(1 << 16) as u16);
        }
        plan
    }

    /// With one part drawn afresh.
    pub fn varied(&self, spec: &Spec, sampler: &mut Sampler) -> Self {
        let (mut plan, other) = (self.clone(), Self::random(spec, self.scale, sampler));
        let part = sampler.index(plan.fields.len() + spec.graph_names().len());
        match plan.fields.get_mut(part) {
            Some(own) if spec.fields[part].is_size => own.size = other.fields[part].size,
            Some(_)
                if spec.all_coordinates().flatten().any(|own| own == part)
                    && self.figure.or(other.figure).is_some() =>
            {
                plan.figure = other.figure;
                for id in spec.all_coordinates().flatten() {
                    plan.fields[id].values = other.fields[id].values;
                }
            }
            Some(own) => own.values = other.fields[part].values,
            None => plan.graph = other.graph,
        }
        plan.choices = pick(sampler, [plan.choices, plan.choices, other.choices]);
        plan
    }
}
