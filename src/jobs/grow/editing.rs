//! New inputs that are edits of those that were kept.

use std::sync::{Arc, OnceLock};

use super::observer::{NewInput, Observer};
use crate::generators::Sampler;
use crate::input::constant_edits::with_constants;
use crate::input::edits;
use crate::input::guess::guess_parsers;
use crate::input::infer::Hints;
use crate::input::layout::{Layout, LayoutParser};
use crate::input::pair_keys::{repeats_points, with_collisions};
use crate::input::related_edits::{
    copied, magnified, with_digits, with_wrapping_products, wrapped,
};
use crate::input::shear::sheared;
use crate::input::spec::Spec;
use crate::input::thresholds::{Side, around_threshold};
use crate::input::tiling::Tiling;
use crate::search::corpus::{Entry, Feature, Size, features};
use crate::util::{Result, text};

/// A larger input takes too long to take apart.
const LARGEST_EDITED: usize = 3 << 20;
const LARGEST_TILED: usize = 12 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edit {
    Values,
    Copy,
    Magnify,
    Digits,
    Wrap,
    /// A product that changes only beyond 64 bits.
    Product,
    Constants,
    Collision,
    /// Both sides of a change in the answer.
    Threshold,
    /// The items of a small input, again and again.
    Repeat,
    /// Copies of a small input that share no index.
    Tile,
    Shear,
}

pub struct Editor<'a> {
    observer: &'a Observer<'a>,
    /// Of the accepted solutions.
    constants: Hints,
    looks_up_points: OnceLock<bool>,
}

impl<'a> Editor<'a> {
    pub fn new(observer: &'a Observer<'a>) -> Self {
        let mut constants = Hints::default();
        for own in &observer.solutions.accepted {
            constants.add(&text::decode(&own.program.source.main().bytes));
        }
        Self { observer, constants, looks_up_points: OnceLock::new() }
    }

    /// Whether the package's own short tests name the same points again and again.
    fn looks_up_points(&self, specs: &[Arc<Spec>]) -> bool {
        let repeats = |own: &Entry| {
            let input = self.observer.storage.fetch(&own.input).ok()?;
            Some(repeats_points(&specs.first()?.layout(&input)?))
        };
        *self.looks_up_points.get_or_init(|| {
            let entries = &self.observer.corpus.lock().entries;
            let tests = entries.iter().filter(|own| own.is_test && own.size <= Size::Medium);
            let (yes, no): (Vec<_>, Vec<_>) = tests.filter_map(repeats).partition(|own| *own);
            !yes.is_empty() && yes.len() >= no.len()
        })
    }

    fn parent(&self, edit: Edit, is_large: bool, sampler: &mut Sampler) -> Option<Entry> {
        let is_wanted = |own: &Entry| match edit {
            Edit::Copy if is_large => own.size == Size::Large && own.bytes <= LARGEST_EDITED,
            Edit::Repeat => own.size <= Size::Small,
            _ => own.size <= Size::Medium && own.bytes <= 3000,
        };
        let corpus = self.observer.corpus.lock();
        match edit {
            Edit::Product => corpus.with_a_verdict(sampler).map(|own| own.0).filter(is_wanted),
            _ => corpus.rare_or_costly(is_large || edit == Edit::Threshold, is_wanted, sampler),
        }
    }

    /// An edit that gives several inputs observes all but one itself.
    pub fn edit(
        &self,
        edit: Edit,
        specs: &[Arc<Spec>],
        is_large: bool,
        seed: u64,
    ) -> Result<Option<NewInput>> {
        let sampler = &mut Sampler::new("grow", seed);
        let is_apt = edit != Edit::Collision || self.looks_up_points(specs);
        let Some(parent) = is_apt.then(|| self.parent(edit, is_large, sampler)).flatten() else {
            return Ok(None);
        };
        let input = self.observer.storage.fetch(&parent.input)?;
        let spec = specs.first().filter(|spec| spec.validate(&input).is_ok());
        let parsers: Vec<LayoutParser<'_>> = match spec {
            Some(spec) => vec![Box::new(|input| spec.layout(input))],
            None => guess_parsers(&input, &[], true),
        };
        // A spec is much quicker to ask. If it lacks a rule, large inputs are too costly to lose to that.
        let is_valid = |input: &[u8]| match spec.map(|spec| spec.validate(input).is_ok()) {
            Some(is_valid) if !is_valid || !is_large || specs.len() == 1 => is_valid,
            _ => self.is_valid_in_time(input),
        };
        let new = |input: Vec<u8>, how: &'static str| {
            let base = parent.origin.split("; ").next().unwrap_or_default();
            NewInput { edit: Some(how), ..NewInput::new(input, format!("{base}; {how}")) }
        };
        let aimed = |input, feature, how| NewInput {
            features: vec![feature],
            edit: None,
            ..new(input, how)
        };
        let layout = || parsers.first().and_then(|parser| parser(&input));
        Ok(match edit {
            Edit::Copy => layout()
                .and_then(|own| copied(&own, sampler))
                .map(|own| new(own, "with one part copied from another")),
            Edit::Magnify => layout()
                .and_then(|own| magnified(&own, sampler, &is_valid))
                .map(|own| new(own, "with its values scaled up")),
            Edit::Repeat => parsers
                .first()
                .and_then(|own| edits::repeated(&input, own, seed, &is_valid))
                .map(|own| new(own, "repeated")),
            Edit::Tile => {
                let most = if is_large {
                    LARGEST_TILED / (1 + input.len())
                } else {
                    2 + sampler.index(20)
                };
                layout()
                    .and_then(|own| self.tiled(&Tiling::random(&own, sampler), spec, most))
                    .map(|own| new(own, "in copies side by side"))
            }
            Edit::Shear => layout()
                .and_then(|own| sheared(&own, sampler, &is_valid))
                .map(|own| aimed(own, Feature::Sheared, "with its points sheared")),
            Edit::Threshold => {
                let answer_to =
                    |input: &[u8]| is_valid(input).then(|| self.observer.quick_answer(input))?;
                let sides = layout().and_then(|own| around_threshold(&own, sampler, &answer_to));
                let Some([near, far]) = sides else { return Ok(None) };
                let is_unreached = near.1.takes_same_steps(&far.1);
                let side = |(number, (input, answer)): (usize, Side)| {
                    let feature = Feature::Threshold(number, answer.kind, is_unreached);
                    aimed(input, feature, "at a change in the answer")
                };
                self.one_of([near, far].into_iter().enumerate().map(side))?
            }
            Edit::Collision => {
                let is_valid =
                    |input: &[u8]| self.observer.guesser.is_valid(input).unwrap_or(false);
                let answer_to = |input: &[u8]| Some(self.observer.quick_answer(input)?.text);
                let found = spec.zip(layout()).and_then(|(spec, layout)| {
                    with_collisions((spec, &layout), sampler, &is_valid, &answer_to)
                });
                let all =
                    found.into_iter().flatten().map(|(key, own)| (Feature::Collision(key), own));
                self.one_of(all.map(|(feature, own)| aimed(own, feature, "with two points moved")))?
            }
            Edit::Product => {
                let found = layout().and_then(|own| self.wrapping(&own, sampler, &is_valid));
                let how = "with powers of two put into its numbers";
                self.one_of(
                    found.into_iter().flatten().map(|(feature, own)| aimed(own, feature, how)),
                )?
            }
            Edit::Digits => layout()
                .and_then(|own| with_digits(&own, sampler, &is_valid))
                .map(|own| new(own, "with digits put into its numbers")),
            Edit::Constants => layout()
                .and_then(|own| with_constants(&own, &self.constants, sampler, &is_valid))
                .map(|own| new(own, "with constants from a solution")),
            Edit::Wrap => layout()
                .and_then(|own| wrapped(&own, sampler, &is_valid))
                .map(|own| new(own, "with a modulus added to some values")),
            Edit::Values => {
                let scale = if is_large { edits::Scale::Large } else { edits::Scale::Small };
                edits::edit(&input, &parsers, scale, seed, &is_valid).map(|own| new(own, "edited"))
            }
        })
    }

    fn is_valid_in_time(&self, input: &[u8]) -> bool {
        !self.observer.context.is_past(1.0)
            && self.observer.guesser.is_valid(input).unwrap_or(false)
    }

    fn one_of(&self, mut all: impl Iterator<Item = NewInput>) -> Result<Option<NewInput>> {
        let first = all.next();
        all.try_for_each(|own| self.observer.observe(own).map(drop)).map(|()| first)
    }

    /// Once two copies are valid, the spec is believed where it allows more. Its bounds may be too low, since
    /// they were sought with draws that broke another rule.
    fn tiled(&self, tiling: &Tiling<'_>, spec: Option<&Arc<Spec>>, most: usize) -> Option<Vec<u8>> {
        tiling.input(2).filter(|own| self.is_valid_in_time(own))?;
        tiling.largest(most, |input| {
            spec.is_some_and(|own| own.validate(input).is_ok()) || self.is_valid_in_time(input)
        })
    }

    /// Where the answer is a number, any large values show an overflow. Where it is a word, only these do.
    fn wrapping(
        &self,
        layout: &Layout,
        sampler: &mut Sampler,
        is_valid: &dyn Fn(&[u8]) -> bool,
    ) -> Option<Vec<(Feature, Vec<u8>)>> {
        let (before, after) = with_wrapping_products(layout, sampler, is_valid)?;
        let kind = |input: &[u8]| Some(self.observer.quick_answer(input)?.kind);
        let word =
            is_valid(&before).then(|| kind(&before))?.filter(|own| features::is_verdict(own))?;
        let columns = layout.number_columns();
        let changed = after.into_iter().filter_map(|(piece, input)| {
            let column = columns.iter().position(|own| own.contains(&piece))?;
            (kind(&input)? != word).then(|| (Feature::Wraps(column, word.clone()), input))
        });
        Some(changed.collect())
    }
}
