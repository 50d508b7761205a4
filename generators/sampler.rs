//! Seeded sampling that never changes.
//!
//! `rand`'s ranges and shuffles differ between its versions, and only the raw ChaCha8 words are
//! stable. So every draw is made from those words here, in 64-bit integers on every platform.
//! Changing a function changes released tests: add a new one instead.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::util::Hasher;

pub struct Sampler(ChaCha8Rng);

impl Sampler {
    /// `purpose` keeps different users of one seed apart.
    pub fn new(purpose: &str, seed: u64) -> Self {
        let key = Hasher::new("rinkside sampler 1").part(purpose).number(seed).finish();
        Self(ChaCha8Rng::from_seed(key.0))
    }

    /// Uniform in `low..=high`, by rejecting masked words.
    pub fn between(&mut self, low: u64, high: u64) -> u64 {
        let span = high.saturating_sub(low);
        let mask = u64::MAX.checked_shr(span.leading_zeros()).unwrap_or(0);
        loop {
            let offset = self.0.next_u64() & mask;
            if offset <= span {
                return low + offset;
            }
        }
    }

    /// Like `between`, for any integers. Ranges of up to 64 bits take one word.
    pub fn integer(&mut self, low: i128, high: i128) -> i128 {
        let span = high.max(low).abs_diff(low);
        if let Ok(span) = u64::try_from(span) {
            return low + i128::from(self.between(0, span));
        }
        loop {
            let upper = u128::from(self.between(0, (span >> 64) as u64));
            let offset = upper << 64 | u128::from(self.0.next_u64());
            if offset <= span {
                return low.wrapping_add_unsigned(offset);
            }
        }
    }

    /// Uniform in `0..count`.
    pub fn index(&mut self, count: usize) -> usize {
        self.between(0, (count as u64).saturating_sub(1)) as usize
    }

    pub fn coin(&mut self) -> bool {
        self.between(0, 1) == 1
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.index(items.len())).copied()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }
}

/// Derived seeds have 31 bits, since many generator programs parse theirs as an `int`.
pub const MAX_DERIVED_SEED: u64 = (1 << 31) - 1;

/// The seed of a test's `draw`th try. It depends on the test's name, never on its position.
pub fn test_seed(package_seed: u64, test_name: &str, draw: u64) -> u64 {
    let key = Hasher::new("rinkside test seed 1").number(package_seed).part(test_name).number(draw);
    key.finish().first_word() & MAX_DERIVED_SEED
}

pub fn iteration_seed(stress_seed: u64, iteration: u64) -> u64 {
    let key = Hasher::new("rinkside stress seed 1").number(stress_seed).number(iteration);
    key.finish().first_word() & MAX_DERIVED_SEED
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_and_derived_seeds_are_frozen() {
        let mut sampler = Sampler::new("golden", 1);
        let draws =
            [(0, u64::MAX), (1, 6), (5, 5), (0, 1_000_000)].map(|(a, b)| sampler.between(a, b));
        let mut deck = [0, 1, 2, 3, 4, 5];
        sampler.shuffle(&mut deck);
        let seeds = [test_seed(0, "planted-1", 0), iteration_seed(1, 0)];
        assert_eq!(
            format!("{draws:?} {deck:?} {seeds:?}"),
            "[6432848224604862126, 2, 5, 516194] [5, 1, 3, 4, 0, 2] [1716472348, 1040345523]"
        );
    }

    #[test]
    fn a_range_is_covered_evenly() {
        let (mut sampler, mut counts) = (Sampler::new("even", 1), [0; 5]);
        for _ in 0..10_000 {
            counts[sampler.between(10, 14) as usize - 10] += 1;
        }
        assert!(counts.iter().all(|count| (1850..2150).contains(count)), "{counts:?}");
    }
}
