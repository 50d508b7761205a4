//! Running a validator backwards: giving it what it asks for, and going back when it objects.
//!
//! Each step runs the validator again, so this is for small inputs.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::model::{BOUND_PLACES, Ending, Mode, Read, Request, Trace, Tracer, Wanted};
use super::pattern::TextPattern;
use crate::generators::Sampler;
use crate::input::layout::write_number;
use crate::util::Result;

const MOST_READS: usize = 3000;
const MOST_TEXTS: usize = 20;
/// A run counts once more for each this many reads.
const READS_PER_RUN: usize = 100;
/// The length of a text is often one of this many numbers before it.
const RECENT: usize = 4;

/// The texts that each site has been seen to accept.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Backwards(BTreeMap<u64, Vec<Vec<u8>>>);

fn token_at(input: &[u8], at: usize) -> &[u8] {
    input.get(at..).unwrap_or_default().split(|&byte| byte <= b' ').next().unwrap_or_default()
}

impl Backwards {
    pub fn learn_from(&mut self, trace: &Trace) {
        let ends = trace.reads.iter().skip(1).map(|read| read.at).chain([trace.input.len()]);
        for (read, end) in trace.reads.iter().zip(ends) {
            let text = trace.input.get(read.at..end).unwrap_or_default().trim_ascii_end();
            let known = self.0.entry(read.site).or_default();
            let is_text = matches!(read.wanted, Wanted::Text { .. } | Wanted::Integer(None));
            if is_text && !text.is_empty() && known.len() < MOST_TEXTS && text.len() < 1000 {
                known.push(text.to_vec());
            }
        }
    }

    /// Returns the trace of an accepted input, or else the one that got furthest. Takes from `runs`.
    pub fn draw(
        &self,
        tracer: &dyn Tracer,
        (window, most_reads): (i128, Option<usize>),
        runs: &mut usize,
        sampler: &mut Sampler,
    ) -> Result<Option<Trace>> {
        let (mut input, mut furthest, mut setbacks) = (Vec::new(), None::<Trace>, 0);
        let mode = Mode::Extend { window, most_reads: most_reads.unwrap_or(MOST_READS) };
        while *runs > 0 {
            let seed = sampler.between(1, u32::MAX.into());
            let trace = tracer.trace(Request { input: &input, mode, seed })?;
            *runs = runs.saturating_sub(1 + trace.reads.len() / READS_PER_RUN);
            match (trace.ending, trace.reads.last()) {
                (Ending::Accepted, _) => return Ok(Some(trace)),
                (Ending::Stopped, _) if most_reads.is_some() => return Ok(Some(trace)),
                (Ending::Stopped, _) | (_, None) => input.clear(),
                // A library may look for a byte-order mark before it asks for anything.
                (Ending::Refused, Some(first)) if input.is_empty() && trace.reads.len() == 1 => {
                    input = self.value(first, &trace, window, sampler);
                }
                (Ending::NeedsMore, Some(last)) => {
                    input = trace.input[..last.at.min(trace.input.len())].to_vec();
                    input.extend(self.value(last, &trace, window, sampler));
                }
                (Ending::Refused, Some(last)) => {
                    let reached = |own: &Trace| own.reads.len();
                    let is_new = furthest.as_ref().is_none_or(|own| reached(own) < reached(&trace));
                    setbacks = if is_new { 0 } else { setbacks + 1 };
                    input = trace.input[..last.at.min(trace.input.len())].to_vec();
                    // The fault is most often in the last line, but it can be in any.
                    let lines =
                        1 + sampler.index(1 + setbacks / 2).min(sampler.index(1 + setbacks));
                    for _ in 0..lines {
                        input.pop();
                        input.truncate(memchr::memrchr(b'\n', &input).map_or(0, |at| at + 1));
                    }
                    if is_new {
                        furthest = Some(trace);
                    }
                }
            }
        }
        Ok(furthest)
    }

    fn value(&self, read: &Read, trace: &Trace, window: i128, sampler: &mut Sampler) -> Vec<u8> {
        let near_zero = |(low, high): (i128, i128), window: i128, sampler: &mut Sampler| {
            let centre = 0.clamp(low, high.max(low));
            sampler.integer(low.max(centre - window), high.min(centre.saturating_add(window)))
        };
        let known = self.0.get(&read.site).filter(|known| !known.is_empty());
        let (value, places) = match &read.wanted {
            Wanted::Literal(bytes) => return bytes.clone(),
            Wanted::Integer(None) if known.is_some() && sampler.coin() => {
                return known
                    .map(|known| known[sampler.index(known.len())].clone())
                    .unwrap_or_default();
            }
            Wanted::Integer(range) => (near_zero(range.unwrap_or((0, window)), window, sampler), 0),
            Wanted::Decimal { range, places } => {
                let (fewest, most) = places.unwrap_or((1, 2));
                let places = most.min(fewest.max(2)).min(30);
                let (kept, scale) = (places.min(BOUND_PLACES), 10_i128.pow(BOUND_PLACES));
                let ((low, high), unit) = (range.unwrap_or((0, scale)), scale / 10_i128.pow(kept));
                let range = (-(-low).div_euclid(unit), high.div_euclid(unit));
                let value = near_zero(range, window.saturating_mul(scale / unit), sampler);
                (value.saturating_mul(10_i128.pow(places - kept)), places)
            }
            Wanted::Text { lengths, pattern } => {
                let numbers = trace.reads.iter().rev().filter_map(|own| {
                    str::from_utf8(token_at(&trace.input, own.at)).ok()?.parse::<i128>().ok()
                });
                let recent =
                    Vec::from_iter(numbers.filter(|own| (1..=1000).contains(own)).take(RECENT));
                let (low, high) = lengths.unwrap_or((1, 1000));
                let free = near_zero((low.max(1), high), window.min(1000), sampler);
                let stated = sampler.pick(&recent).filter(|_| sampler.index(4) > 0);
                let length = stated.filter(|own| (low..=high).contains(own)).unwrap_or(free);
                return text(pattern.as_deref(), known, length.clamp(0, 1 << 22) as usize, sampler);
            }
        };
        let mut bytes = Vec::new();
        write_number(&mut bytes, value, places);
        bytes
    }
}

fn text(
    pattern: Option<&str>,
    known: Option<&Vec<Vec<u8>>>,
    length: usize,
    sampler: &mut Sampler,
) -> Vec<u8> {
    match (pattern.and_then(TextPattern::parse), known) {
        (Some(pattern), _) => pattern.draw(length, sampler),
        (_, Some(known)) if sampler.coin() => known[sampler.index(known.len())].clone(),
        (_, Some(known)) if sampler.coin() => {
            // As common as they were, so that a letter that occurs once stays rare.
            let all = known.concat();
            (0..length).filter_map(|_| sampler.pick(&all)).collect()
        }
        _ => {
            let usual: [&[u8]; 4] = [b"abc", b"01", b"ABC", b".#"];
            let seen = known.map(|known| BTreeSet::from_iter(known.concat()));
            let letters = seen.map_or_else(|| usual[sampler.index(4)].to_vec(), Vec::from_iter);
            (0..length).filter_map(|_| sampler.pick(&letters)).collect()
        }
    }
}
