//! Choosing tests one by one, each for what it adds to those so far.

use super::entries::{Corpus, Entry};
use super::features::{Feature, Size};

/// A size's tests are worth half as much once there are this many of them.
const PER_SIZE: f64 = 6.0;
/// For each size: what is left of an input's worth where there is time for few tests.
const WHEN_FEW: [f64; 4] = [0.4, 0.7, 1.0, 1.0];
const DOUBT: f64 = 0.5;
/// What is left of a large input's worth for each list in it that repeats a few values. A slow program
/// that remembers its results passes those, and a wrong one has few chances to show it.
const REPETITIVE: f64 = 0.7;
/// The power of its share of the most steps by which a large input's worth goes. A hundredth leaves about half.
const EFFORT: f64 = 0.15;
/// Any input is worth this, since a wrong program need not be wrong as a mutant is.
const CHANCE: f64 = 1e-3;

pub struct Choice<'a> {
    corpus: &'a Corpus,
    /// For each feature: what one more test with it is worth, and how many tests have it.
    worths: Vec<(f64, usize)>,
    is_taken: Vec<bool>,
    /// Of any entry.
    most_bytes: usize,
    /// For each entry. A large input that is not the largest finds less and costs as much.
    weights: Vec<f64>,
    taken_by_size: [usize; 4],
    /// Whether a test has to have an essential feature that no other has.
    pub is_strict: bool,
}

impl<'a> Choice<'a> {
    /// A feature for which `is_common` holds was not looked for in most entries.
    pub fn new(corpus: &'a Corpus, is_common: impl Fn(&Feature) -> bool) -> Self {
        let worth = |(feature, holders): &(Feature, Vec<usize>)| {
            let rarity = match feature {
                _ if is_common(feature) => 0.01,
                Feature::Kills(..) | Feature::Reaches(..) | Feature::Spends(..) => {
                    (holders.len() as f64).powf(-0.5)
                }
                _ => (holders.len() as f64).powf(-0.1),
            };
            (feature.worth().0 * rarity, 0)
        };
        let large = || corpus.entries.iter().filter(|own| own.size == Size::Large);
        let most_bytes = large().map(|own| own.bytes).max().unwrap_or(1) as f64;
        let most_steps = large().map(|own| own.steps()).max().unwrap_or(1).max(1) as f64;
        let weights = corpus.entries.iter().map(|own| match own.size {
            Size::Large => {
                let (bytes, steps) =
                    (own.bytes as f64 / most_bytes, own.steps() as f64 / most_steps);
                let effort = if own.steps() == 0 { 1.0 } else { steps.powf(EFFORT) };
                // A short input that is costly for the guide is seldom so for another program.
                let steps = steps * (0.2 + 10.0 * bytes).min(1.0);
                let lists =
                    own.planned.as_ref().map_or(0, |own| own.plan.repetitive_lists(&own.spec));
                (0.1 + (3.0 * bytes).max(2.0 * steps).min(1.0))
                    * effort
                    * REPETITIVE.powi(lists as i32)
            }
            _ => 1.1,
        });
        let mut choice = Self {
            corpus,
            worths: corpus.features.iter().map(worth).collect(),
            is_taken: vec![false; corpus.entries.len()],
            most_bytes: corpus.entries.iter().map(|own| own.bytes).max().unwrap_or(0),
            weights: weights.collect(),
            taken_by_size: [0; 4],
            is_strict: false,
        };
        (0..corpus.entries.len())
            .filter(|&own| corpus.entries[own].is_test)
            .for_each(|own| choice.take(own));
        choice.taken_by_size = [0; 4];
        choice
    }

    /// For a set of few tests. It may miss even a common mistake, and a longer input has more chances to show one.
    pub fn prefer_longer(&mut self) {
        let entries = self.weights.iter_mut().zip(&self.corpus.entries);
        entries.for_each(|(weight, own)| *weight *= WHEN_FEW[own.size as usize]);
    }

    fn worth(&self, place: usize) -> f64 {
        let (first, count) = self.worths[place];
        if count == 0 {
            first
        } else {
            first * self.corpus.features[place].0.worth().1.powi(count as i32)
        }
    }

    pub fn gain(&self, entry: usize) -> f64 {
        let features = &self.corpus.features_of[entry];
        let is_needed = |&place: &usize| {
            self.worths[place].1 == 0 && self.corpus.features[place].0.is_essential()
        };
        if self.is_taken[entry] || self.is_strict && !features.iter().any(is_needed) {
            return 0.0;
        }
        let like_it = self.taken_by_size[self.corpus.entries[entry].size as usize] as f64;
        let sum: f64 = features.iter().map(|&place| self.worth(place)).sum();
        (sum + CHANCE) * self.weights[entry] / (1.0 + (like_it / PER_SIZE).powi(2))
    }

    /// Where the format allows no long input, its longest ones still must not crowd out the small.
    pub fn is_large(&self, entry: usize) -> bool {
        let Entry { size, bytes, .. } = self.corpus.entries[entry];
        size == Size::Large || size == Size::Medium && 3 * bytes >= self.most_bytes
    }

    /// Among equals, the longest.
    pub fn best(&self, is_large: bool) -> Option<usize> {
        let entries = &self.corpus.entries;
        let wanted = (0..entries.len()).filter(|&own| self.is_large(own) == is_large);
        let gains = wanted.map(|own| (self.gain(own), own)).filter(|(gain, _)| *gain > 0.0);
        let best = gains.max_by(|a, b| {
            a.0.total_cmp(&b.0)
                .then(entries[a.1].bytes.cmp(&entries[b.1].bytes).then(b.1.cmp(&a.1)))
        });
        best.map(|(_, entry)| entry)
    }

    /// What it would add, the most first.
    pub fn reasons(&self, entry: usize) -> Vec<&'a Feature> {
        let mut places = self.corpus.features_of[entry].clone();
        // Every input has an answer, so that says least once a test has one like it.
        let weight = |place: usize| {
            let is_old =
                self.corpus.features[place].0.is_of_the_answer() && self.worths[place].1 > 0;
            self.worth(place) / if is_old { 100.0 } else { 1.0 }
        };
        places.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
        places.into_iter().map(|place| &self.corpus.features[place].0).collect()
    }

    pub fn take(&mut self, entry: usize) {
        self.is_taken[entry] = true;
        self.taken_by_size[self.corpus.entries[entry].size as usize] += 1;
        self.corpus.features_of[entry].iter().for_each(|&place| self.worths[place].1 += 1);
    }

    /// It was taken and cannot be a test, so its features are wanted again.
    pub fn give_up(&mut self, entry: usize) {
        self.taken_by_size[self.corpus.entries[entry].size as usize] -= 1;
        for &place in &self.corpus.features_of[entry] {
            let (worth, count) = &mut self.worths[place];
            *count -= 1;
            // What only refused inputs have may be what makes them so.
            *worth *= if *count == 0 { DOUBT } else { 1.0 };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Stored;

    fn corpus(inputs: &[(bool, &[Feature])]) -> Corpus {
        let mut corpus = Corpus::default();
        for &(is_test, features) in inputs {
            let (origin, planned, counts, largest_answer) = Default::default();
            let (input, size) = (Stored::InMemory(Vec::new()), Size::Tiny);
            let entry =
                Entry { input, bytes: 1, size, origin, planned, counts, largest_answer, is_test };
            corpus.add(entry, features.to_vec());
        }
        corpus
    }

    fn order(mut choice: Choice<'_>) -> Vec<usize> {
        std::iter::from_fn(|| choice.best(false).inspect(|&entry| choice.take(entry))).collect()
    }

    #[test]
    fn a_rare_answer_comes_before_a_second_test_with_the_usual_one() {
        let [no, yes] = ["no", "yes"].map(|word| [Feature::Answer(Size::Tiny, word.to_owned())]);
        let corpus = corpus(&[(true, &no), (false, &no), (false, &yes), (false, &no)]);
        assert_eq!(order(Choice::new(&corpus, |_| false))[0], 2);
        assert_eq!(order(Choice { is_strict: true, ..Choice::new(&corpus, |_| false) }), [2]);
    }

    #[test]
    fn the_longest_inputs_count_as_large_though_they_are_cheap() {
        let mut corpus = corpus(&[(false, &[][..]); 3]);
        for (entry, bytes) in corpus.entries.iter_mut().zip([700, 2000, 3000]) {
            (entry.size, entry.bytes) = (Size::Medium, bytes);
        }
        assert_eq!(order(Choice::new(&corpus, |_| false)), [0]);
    }

    #[test]
    fn a_set_of_few_tests_starts_with_a_longer_input() {
        let (reaches, kills) = ([Feature::Reaches(0, 0)], [Feature::Kills(0, 0)]);
        let mut corpus = corpus(&[(false, &reaches), (false, &kills)]);
        corpus.entries[0].size = Size::Small;
        assert_eq!(order(Choice::new(&corpus, |_| false)), [1, 0]);
        let mut choice = Choice::new(&corpus, |_| false);
        choice.prefer_longer();
        assert_eq!(order(choice), [0, 1]);
    }

    #[test]
    fn what_a_refused_input_had_is_wanted_again() {
        let (stops, kills) = ([Feature::Stops(0)], [Feature::Kills(0, 0)]);
        let corpus = corpus(&[(false, &stops), (false, &stops), (false, &kills)]);
        let mut choice = Choice::new(&corpus, |_| false);
        choice.take(1);
        assert_eq!(choice.best(false), Some(2));
        choice.give_up(1);
        assert_eq!(order(choice), [0, 2]);
    }
}
