//! A plan for one input: a shape for each field and for the graphs. Searches draw plans at random, and
//! vary those that gave something. Recipes cannot name a plan, so this may change between releases.

use std::collections::{HashMap, VecDeque};

use super::recall::Recall;
use super::roles::{is_alone, is_index, is_list};
use crate::generators::Sampler;
use crate::generators::figures::Figure;
use crate::generators::graph_parts::Parts;
use crate::generators::hard_graphs::Against;
use crate::generators::plane_graphs::{Plane, PlaneGraph};
use crate::generators::series::{Cursor, Series, Shape, Window};
use crate::input::spec::model::{Field, FieldId, ROOT, Spec};

/// The most that a size is at full scale, where the spec allows more.
pub const FULL_SIZE: i128 = 4_000_000;
pub const WHOLE_SHARE: i128 = 1024;
/// A smaller size is as likely to be a parameter, such as a number of colours, as a length.
const LEAST_IN_A_TRIAL: i128 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scale {
    Small,
    Medium,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GraphShape {
    Random,
    Tree(usize),
    Structured(usize),
    Hard(Against),
    /// For a spec that has a point for each vertex.
    Plane(Plane),
}

/// Of a graph's labels and edges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Shuffled,
    /// The first and the last vertex are far apart.
    Ends,
    Forwards,
    Backwards,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FieldPlan {
    /// For numbers, or the letters of a string.
    pub values: Series,
    /// For a size or a string's length, up to `cap`.
    pub size: Series,
    pub cap: i128,
    /// In tenths: how many of its strings are taken from earlier ones.
    pub repeats: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub scale: Scale,
    pub fields: Vec<FieldPlan>,
    pub graph: (GraphShape, Order, Parts),
    /// For the fields that `Spec::coordinates_in` gives, in place of their shapes.
    pub figure: Option<Figure>,
    /// Of the alternatives of a `choose`.
    pub choices: Series,
    pub recall: Option<Recall>,
    pub is_square: bool,
    /// Of the sizes, out of `WHOLE_SHARE`.
    pub share: i128,
    /// The share takes no size below this.
    pub least_size: i128,
}

/// How far each of a plan's series has got in one input.
#[derive(Default)]
pub struct Cursors {
    /// By field. The alternatives of a `choose` have `None`.
    pub all: HashMap<Option<FieldId>, Cursor>,
    /// What the next passes should have, the last first, for the ends of edges and for coordinates.
    pub ends: HashMap<FieldId, Vec<i128>>,
    /// The numbers of the passes that are there to be recalled.
    pub added: VecDeque<Vec<i128>>,
    /// The strings so far, if some field repeats them.
    pub texts: Vec<Vec<u8>>,
    /// Its edges go once they are used.
    pub plane: PlaneGraph,
    /// The last single number that was drawn.
    pub latest: i128,
}

pub const fn at(window: Window) -> Series {
    Series { window, ..Series::PLAIN }
}

pub const GREATEST: Series = at(Window::Greatest(0));
pub const LEAST: Series = at(Window::Least(0));

impl Plan {
    /// Every size is the greatest, and every other value is in `window`. With the whole range, a
    /// single number is the greatest, or about half of the size that bounds it.
    pub fn full(spec: &Spec, window: Window) -> Self {
        let field = |field: &Field| FieldPlan {
            values: match window {
                Window::Whole if is_alone(field) && field.high.constant().is_none() => {
                    Series { shape: Shape::Middle, ..Series::PLAIN }
                }
                Window::Whole if is_alone(field) => GREATEST,
                _ if is_alone(field) => at(window),
                _ if is_index(field) => Series::PLAIN,
                _ => at(window),
            },
            size: if spec.counts_cases(field) && field.block == ROOT { LEAST } else { GREATEST },
            cap: FULL_SIZE,
            repeats: 0,
        };
        Self {
            scale: Scale::Full,
            fields: spec.fields.iter().map(field).collect(),
            graph: (GraphShape::Random, Order::Shuffled, Parts::ONE),
            figure: None,
            choices: Series::PLAIN,
            recall: None,
            is_square: true,
            share: WHOLE_SHARE,
            least_size: 0,
        }
    }

    /// The same shapes with shorter lists, to see cheaply what they do to a solution.
    pub fn for_trial(&self, share: i128) -> Self {
        Self { share, least_size: LEAST_IN_A_TRIAL, ..self.clone() }
    }

    /// How many of its lists repeat a few values.
    pub fn repetitive_lists(&self, spec: &Spec) -> usize {
        let fields = self.fields.iter().zip(&spec.fields);
        fields.filter(|(own, field)| is_list(field) && own.values.is_repetitive()).count()
    }

    /// The same shapes at full size.
    pub fn enlarged(&self, spec: &Spec, sampler: &mut Sampler) -> Self {
        let mut plan = Self { scale: Scale::Full, ..self.clone() };
        let largest = Self::full(spec, Window::Whole);
        for ((own, full), field) in plan.fields.iter_mut().zip(largest.fields).zip(&spec.fields) {
            (own.size, own.cap) = (full.size, full.cap);
            if is_alone(field) && own.values.window != Window::Whole && sampler.coin() {
                own.values = full.values;
            }
        }
        plan
    }
}
