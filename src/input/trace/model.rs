//! What a tracer is asked, and what it tells.

use std::sync::Arc;

use crate::util::Result;

/// The bounds of a decimal are scaled by this many places.
pub const BOUND_PLACES: u32 = 9;

#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    Integer(Option<(i128, i128)>),
    Decimal {
        range: Option<(i128, i128)>,
        places: Option<(u32, u32)>,
    },
    Text {
        lengths: Option<(i128, i128)>,
        pattern: Option<Arc<str>>,
    },
    /// These very bytes.
    Literal(Vec<u8>),
}

#[derive(Clone, Debug)]
pub struct Read {
    /// The offset in the input.
    pub at: usize,
    /// The same for reads from the same place in the validator.
    pub site: u64,
    /// What the validator calls the value, or else empty.
    pub name: String,
    pub wanted: Wanted,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub input: &'a [u8],
    pub mode: Mode,
    pub seed: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// The input is whole, and stays as it is.
    Watch,
    /// The input is only a start. A tracer may go on with integers of its own, within `window` of the
    /// one nearest to zero, and stops after `most_reads`.
    Extend { window: i128, most_reads: usize },
    /// The input is whole. A tracer may replace each integer that is out of bounds, and notes no reads.
    Repair,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Accepted,
    Refused,
    /// The input ended where the last read begins.
    NeedsMore,
    /// It had read as much as was asked for.
    Stopped,
}

pub struct Trace {
    /// As far as the validator got, with the tracer's changes.
    pub input: Vec<u8>,
    pub reads: Vec<Read>,
    pub ending: Ending,
}

pub trait Tracer: Send + Sync {
    fn trace(&self, request: Request<'_>) -> Result<Trace>;
}

/// A decimal bound as a validator prints it, scaled.
pub fn scaled_bound(text: &str) -> Option<i128> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let width = BOUND_PLACES as usize;
    let scaled: i128 = format!("{whole}{fraction:0<width$.width$}").parse().ok()?;
    Some(scaled).filter(|scaled| scaled.abs() <= 10_i128.pow(18 + BOUND_PLACES))
}
