//! What there is to infer from, and how far to go.

use serde::Serialize;

use super::learner::{Check, Reasons};
use super::source_hints::Hints;
use crate::input::trace::Tracer;

pub struct Evidence<'a> {
    /// Inputs that are meant to be valid, the shortest first.
    pub inputs: &'a [Vec<u8>],
    pub validator: Option<(Check<'a>, Reasons<'a>)>,
    pub tracer: Option<&'a dyn Tracer>,
    pub hints: &'a Hints,
    /// How many runs of the validator to spend on small inputs.
    pub runs: usize,
    /// Each so many bytes of an input count as one more run.
    pub bytes_per_run: usize,
    pub depth: Depth,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub enum Depth {
    /// Enough for small inputs.
    Small,
    /// Up to the largest that the validator allows.
    Full,
    /// With no validator: sizes may reach this, though the samples do not.
    Room(i128),
}
