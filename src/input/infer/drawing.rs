//! Drawing a valid input from what has been inferred: from a spec where that works, and else in a
//! slower way.

use std::sync::Arc;

use super::inferred::Inferred;
use super::learner::{Check, spec_to_draw_from};
use crate::generators::{Sampler, iteration_seed};
use crate::input::edits::{Scale, edit};
use crate::input::guess::guess_parsers;
use crate::input::layout::LayoutParser;
use crate::input::spec::{Spec, SpecOptions};
use crate::input::trace::{Ending, Mode, Request, Tracer};
use crate::util::Result;

/// Up to this size, many tries are cheap.
pub const SMALL_SIZE: i128 = 100;
const SMALL_TRIES: u64 = 16;
const LARGE_TRIES: u64 = 2;
const BACKWARD_RUNS: usize = 150;
const LARGEST_BACKWARD: i128 = 12;
const EDIT_TRIES: u64 = 6;
/// What `size=max` falls back to, when no input that large is valid.
const NEXT_TO_LARGEST: i128 = 100_000;

pub struct Drawer {
    pub inferred: Inferred,
    pub spec: Option<Arc<Spec>>,
    pub narrower: Option<Arc<Spec>>,
}

pub enum Drawn {
    AsAsked(Vec<u8>),
    /// With an input of the size that was asked for, which was refused.
    Smaller(Vec<u8>, Option<Vec<u8>>),
    /// A known input, and one that was refused.
    NothingNew(Option<Vec<u8>>, Option<Vec<u8>>),
}

struct Attempt<'a> {
    drawer: &'a Drawer,
    check: Check<'a>,
    tracer: Option<&'a dyn Tracer>,
    seed: u64,
    refused: Option<Vec<u8>>,
}

impl Drawer {
    pub fn new(inferred: Inferred) -> Self {
        let parse = |text: &Option<String>| spec_to_draw_from(text.as_ref()?);
        Self {
            spec: parse(&inferred.spec).map(Arc::new),
            narrower: parse(&inferred.narrower).map(Arc::new),
            inferred,
        }
    }

    pub fn of_spec(spec: Arc<Spec>) -> Self {
        Self { inferred: Inferred::default(), spec: Some(spec), narrower: None }
    }

    /// `arguments` are those of a `spec` recipe, and `size` is the most that they ask for.
    pub fn draw(
        &self,
        (arguments, size): (&[String], i128),
        seed: u64,
        check: Check<'_>,
        tracer: Option<&dyn Tracer>,
    ) -> Result<Drawn> {
        let mut attempt = Attempt { drawer: self, check, tracer, seed, refused: None };
        if let Some(input) = attempt.at_size(arguments, size)? {
            return Ok(Drawn::AsAsked(input));
        }
        let smaller = |size: &i128| {
            Some((size / 8).min(NEXT_TO_LARGEST)).filter(|_| *size > LARGEST_BACKWARD)
        };
        for size in std::iter::successors(Some(size), smaller).skip(1) {
            let others = arguments.iter().filter(|own| !own.starts_with("size=")).cloned();
            if let Some(input) =
                attempt.at_size(&Vec::from_iter(others.chain([format!("size={size}")])), size)?
            {
                return Ok(Drawn::Smaller(input, attempt.refused));
            }
        }
        let (valid, mut sampler) = (&self.inferred.valid, Sampler::new("known", seed));
        let known = valid.get(sampler.index(valid.len())).cloned();
        Ok(Drawn::NothingNew(known, attempt.refused.or(self.inferred.refused.clone())))
    }
}

pub fn repaired(tracer: &dyn Tracer, input: &[u8], seed: u64) -> Result<Option<Vec<u8>>> {
    let trace = tracer.trace(Request { input, mode: Mode::Repair, seed })?;
    Ok((trace.ending == Ending::Accepted && trace.input != input).then_some(trace.input))
}

impl Attempt<'_> {
    fn at_size(&mut self, arguments: &[String], size: i128) -> Result<Option<Vec<u8>>> {
        let Drawer { inferred, spec, narrower } = self.drawer;
        let is_plain =
            arguments.iter().all(|own| own.starts_with("size=") || own.starts_with("style="));
        let (is_small, goes_backwards) = (size <= SMALL_SIZE, size <= LARGEST_BACKWARD && is_plain);
        let is_exact = inferred.accepted.is_none_or(|(accepted, all)| accepted == all && all > 0);
        // What a spec draws is then only the part of the valid inputs that it hits by luck.
        if !is_exact
            && goes_backwards
            && self.seed % 2 == 1
            && let Some(input) = self.backwards(size)?
        {
            return Ok(Some(input));
        }
        let tries = if is_small { SMALL_TRIES } else { LARGE_TRIES };
        let is_hopeless = narrower.is_some() && !is_small
            || inferred.accepted.is_some_and(|(accepted, _)| accepted == 0);
        for (spec, tries) in
            [(spec.as_deref(), if is_hopeless { 1 } else { tries }), (narrower.as_deref(), tries)]
        {
            let Some(spec) = spec else { continue };
            let mut options = match SpecOptions::parse(spec, arguments) {
                Err(_) if narrower.as_deref().is_some_and(|own| std::ptr::eq(own, spec)) => {
                    continue;
                }
                options => options?.with_size_of(self.seed),
            };
            options.is_inferred = inferred.spec.is_some();
            for seed in (0..tries)
                .map(|turn| if turn == 0 { self.seed } else { iteration_seed(self.seed, turn) })
                .collect::<Vec<_>>()
            {
                let input = match spec.generate(&options, seed) {
                    Ok(input) => input,
                    Err(error) if !is_plain || inferred.spec.is_none() => return Err(error),
                    Err(_) => break,
                };
                if let Some(input) = self.valid_or_repaired(input, seed)? {
                    return Ok(Some(input));
                }
            }
        }
        match goes_backwards.then(|| self.backwards(size)).transpose()?.flatten() {
            None if is_plain && (goes_backwards || spec.is_none()) => self.edited(is_small),
            found => Ok(found),
        }
    }

    fn valid_or_repaired(&mut self, input: Vec<u8>, seed: u64) -> Result<Option<Vec<u8>>> {
        if (self.check)(&input)? {
            return Ok(Some(input));
        }
        let repaired = self.tracer.map(|own| repaired(own, &input, seed)).transpose()?.flatten();
        self.refused.get_or_insert(input);
        repaired.map_or(Ok(None), |own| Ok((self.check)(&own)?.then_some(own)))
    }

    fn backwards(&mut self, size: i128) -> Result<Option<Vec<u8>>> {
        let Some(tracer) = self.tracer else { return Ok(None) };
        let (mut sampler, mut runs) = (Sampler::new("backwards", self.seed), BACKWARD_RUNS);
        let trace = self.drawer.inferred.backwards.draw(
            tracer,
            (size.max(1), None),
            &mut runs,
            &mut sampler,
        )?;
        let input = trace.filter(|own| own.ending == Ending::Accepted).map(|own| own.input);
        input.map_or(Ok(None), |input| Ok((self.check)(&input)?.then_some(input)))
    }

    fn edited(&mut self, is_small: bool) -> Result<Option<Vec<u8>>> {
        let (valid, mut sampler) = (&self.drawer.inferred.valid, Sampler::new("edited", self.seed));
        let scale = if is_small { Scale::Small } else { Scale::Large };
        for _ in 0..if is_small { EDIT_TRIES } else { 1 } {
            let Some(base) = valid.get(sampler.index(valid.len())) else { break };
            let mut parsers: Vec<LayoutParser<'_>> =
                guess_parsers(base, &valid[..valid.len().min(10)], true);
            if let Some(spec) = self.drawer.spec.as_ref().filter(|spec| spec.validate(base).is_ok())
            {
                parsers.insert(0, Box::new(|input| spec.layout(input)));
            }
            let is_valid = |input: &[u8]| (self.check)(input).unwrap_or(false);
            if let found @ Some(_) =
                edit(base, &parsers, scale, sampler.between(0, u64::MAX), &is_valid)
            {
                return Ok(found);
            }
        }
        Ok(None)
    }
}
