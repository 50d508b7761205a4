//! The inputs that a search has kept, and which of them have each feature.

use std::collections::{HashMap, HashSet};

use super::features::{Feature, Size, is_verdict};
use crate::generators::Sampler;
use crate::input::spec::Scale;
use crate::problem::Stored;
use crate::search::planned_input::PlannedInput;

/// An input is new enough to keep while fewer than this many others share one of its features.
const ENOUGH: usize = 3;
const ENOUGH_DRAWS: usize = 20;
const MOST_ENTRIES: usize = 20_000;
/// In tenths of the record.
const NEAR_RECORD: u64 = 8;

#[derive(Clone)]
pub struct Entry {
    pub input: Stored,
    pub bytes: usize,
    pub size: Size,
    pub origin: String,
    pub planned: Option<PlannedInput>,
    /// For each guide that ran it: how often it passed each site.
    pub counts: Vec<(usize, Vec<u64>)>,
    pub largest_answer: f64,
    /// Whether the package has it already.
    pub is_test: bool,
}

impl Entry {
    pub fn steps(&self) -> u64 {
        self.counts.first().map_or(0, |(_, counts)| counts.iter().sum())
    }

    /// Inputs on which a guide spends its steps differently are slow for different programs.
    fn shares_of_steps(&self) -> impl Iterator<Item = Feature> {
        let steps = self.steps();
        self.counts.iter().take(1).flat_map(move |(guide, counts)| {
            counts.iter().enumerate().map(move |(site, count)| {
                Feature::Spends(*guide, site, (steps / (count + 1)).clamp(1, 1 << 10).ilog2() / 2)
            })
        })
    }
}

#[derive(Default)]
pub struct Corpus {
    pub entries: Vec<Entry>,
    /// For each entry, as places in `features`.
    pub features_of: Vec<Vec<usize>>,
    /// With the entries that have it.
    pub features: Vec<(Feature, Vec<usize>)>,
    places: HashMap<Feature, usize>,
    /// A guide, a site, and the logarithm of how often it was passed.
    counts_seen: HashSet<(usize, usize, u32)>,
}

fn magnitudes(counts: &[(usize, Vec<u64>)]) -> impl Iterator<Item = (usize, usize, u32)> {
    counts.iter().flat_map(|(guide, counts)| {
        counts
            .iter()
            .enumerate()
            .filter_map(|(site, count)| Some((*guide, site, count.checked_ilog2()?)))
    })
}

impl Corpus {
    pub fn holders(&self, feature: &Feature) -> &[usize] {
        self.places.get(feature).map_or(&[], |&place| &self.features[place].1)
    }

    pub fn is_new(&self, features: &[Feature], counts: &[(usize, Vec<u64>)]) -> bool {
        let is_rare = |feature: &Feature| {
            let enough = match feature {
                Feature::Drawn(..) => ENOUGH_DRAWS,
                _ if feature.is_essential() => ENOUGH,
                _ => 1,
            };
            self.holders(feature).len() < enough
        };
        self.entries.len() < MOST_ENTRIES
            && (features.iter().any(is_rare)
                || magnitudes(counts).any(|own| !self.counts_seen.contains(&own)))
    }

    pub fn add(&mut self, entry: Entry, features: Vec<Feature>) -> usize {
        self.counts_seen.extend(magnitudes(&entry.counts));
        self.entries.push(entry);
        self.features_of.push(Vec::new());
        features.into_iter().for_each(|feature| self.give(self.entries.len() - 1, feature));
        self.entries.len() - 1
    }

    pub fn give(&mut self, entry: usize, feature: Feature) {
        let place = *self.places.entry(feature.clone()).or_insert_with(|| {
            self.features.push((feature, Vec::new()));
            self.features.len() - 1
        });
        if !self.features_of[entry].contains(&place) {
            self.features[place].1.push(entry);
            self.features_of[entry].push(place);
        }
    }

    /// An entry to vary. It is likely to have a rare feature.
    pub fn parent(
        &self,
        is_wanted: impl Fn(&Entry) -> bool,
        sampler: &mut Sampler,
    ) -> Option<Entry> {
        let mut draw = || {
            let count = self.features.len();
            let some = [0; 6].map(|_| self.features.get(sampler.index(count)));
            let essential =
                some.into_iter().flatten().filter(|(feature, _)| feature.is_essential());
            let rarest = essential.min_by_key(|(_, holders)| holders.len());
            let entry = match rarest.filter(|_| sampler.index(4) > 0) {
                Some((_, holders)) => sampler.pick(holders)?,
                None => sampler.index(self.entries.len()),
            };
            self.entries.get(entry).filter(|own| is_wanted(own))
        };
        (0..30).find_map(|_| draw()).cloned()
    }

    /// One with a rare feature, or one that costs a guide much.
    pub fn rare_or_costly(
        &self,
        may_be_costly: bool,
        is_wanted: impl Fn(&Entry) -> bool,
        sampler: &mut Sampler,
    ) -> Option<Entry> {
        let rare =
            (!may_be_costly || sampler.coin()).then(|| self.parent(&is_wanted, sampler)).flatten();
        rare.or_else(|| self.costly(is_wanted, sampler))
    }

    /// An entry whose answer starts with a word, and that word. Rare words come as often as common ones.
    pub fn with_a_verdict(&self, sampler: &mut Sampler) -> Option<(Entry, String)> {
        let verdicts = self.features.iter().filter_map(|(feature, holders)| match feature {
            Feature::Answer(_, kind) if is_verdict(kind) => Some((kind, holders)),
            _ => None,
        });
        let (kind, holders) = sampler.pick(&Vec::from_iter(verdicts))?;
        Some((self.entries[sampler.pick(holders)?].clone(), kind.clone()))
    }

    /// The best of a few wanted entries, by the steps that a guide takes.
    pub fn costly(
        &self,
        is_wanted: impl Fn(&Entry) -> bool,
        sampler: &mut Sampler,
    ) -> Option<Entry> {
        let wanted = Vec::from_iter(self.entries.iter().filter(|own| is_wanted(own)));
        let some = (0..wanted.len().isqrt() + 1).filter_map(|_| sampler.pick(&wanted));
        let cost = |own: &&Entry| {
            if own.size == Size::Large {
                own.steps()
            } else {
                64 * own.steps() / (own.bytes as u64 + 20)
            }
        };
        some.max_by_key(cost).cloned()
    }

    /// The entry that passes one of the sites most often.
    pub fn busiest_at_some_site(&self, sampler: &mut Sampler) -> Option<Entry> {
        let some = &self.entries.get(sampler.index(self.entries.len()))?.counts;
        let guide = sampler.index(some.len());
        let site = sampler.index(some.get(guide)?.1.len());
        let count =
            |own: &&Entry| own.counts.get(guide).and_then(|(_, own)| own.get(site).copied());
        self.entries.iter().max_by_key(count).cloned()
    }

    /// Gives the features that are known only by comparing the entries.
    pub fn mark_records(&mut self) {
        let (mut records, mut marks) = (HashMap::new(), Vec::new());
        let loads = |entry: &Entry| {
            let sites = entry.counts.iter().flat_map(|(guide, counts)| {
                counts
                    .iter()
                    .enumerate()
                    .map(|(site, &count)| (Feature::Loads(*guide, site), count))
            });
            let answer = (Feature::LargestAnswer, entry.largest_answer.sqrt() as u64);
            Vec::from_iter(sites.chain([(Feature::MostWork, entry.steps()), answer]))
        };
        for (feature, amount) in self.entries.iter().flat_map(loads) {
            let record: &mut u64 = records.entry(feature).or_default();
            *record = amount.max(*record);
        }
        for (index, entry) in self.entries.iter().enumerate() {
            let is_near = |(feature, amount): &(Feature, u64)| {
                *amount > 10 && *amount / NEAR_RECORD >= records[feature] / 10
            };
            marks.extend(
                loads(entry).into_iter().filter(is_near).map(|(feature, _)| (index, feature)),
            );
        }
        // A shape counts only in an input that is about as large as they get.
        let most_bytes = self.entries.iter().map(|own| own.bytes).max().unwrap_or(0);
        for (index, entry) in self.entries.iter().enumerate() {
            let (is_large, is_long) = (entry.size == Size::Large, 4 * entry.bytes >= most_bytes);
            let is_full = is_large || is_long;
            let planned =
                entry.planned.iter().filter(|own| is_full && own.plan.scale == Scale::Full);
            marks.extend(
                planned
                    .flat_map(|own| own.plan.phrases(&own.spec))
                    .map(|own| (index, Feature::Shape(own.text, own.is_usual_worst_case))),
            );
            if is_large && is_long {
                marks.extend(entry.shares_of_steps().map(|own| (index, own)));
            }
        }
        marks.into_iter().for_each(|(entry, feature)| self.give(entry, feature));
    }
}
