//! Series of numbers with a structure that uniform draws never give. They also serve as the letters of a
//! string and the cells of a table. No stored test depends on these, so they may change.

use super::numbers::{self, Kind};
use super::sampler::Sampler;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Random,
    Equal,
    Ascending,
    Descending,
    Alternating,
    Zigzag,
    Peak,
    Valley,
    Periodic,
    Runs,
    Outlier,
    Few,
    Ends,
    MostlyLow,
    MostlyHigh,
    LowAtFirst,
    Palindrome,
    Walk,
    Magnitudes,
    Doubling,
    PowersOfTwo,
    /// The greatest power of two. A product of such numbers overflows to zero, which looks like a small one.
    TopPower,
    /// Zeros, as many as a power of two, and then random numbers.
    ZerosAtFirst,
    /// Written with zeros and one or two other digits.
    FewDigits,
    Primes,
    Composite,
    /// Of one small number, so that most sums cannot be made.
    Multiples,
    /// No two of them add up to the greatest or less.
    UpperHalf,
    /// A fixed distance below the greatest. As parents, they make that many more paths from the root.
    Behind,
    /// As a window of half the items, which is the worst for trying every window in full.
    Middle,
    /// As many blocks as each has items.
    Root,
    /// At or next to the number before it in the input.
    Follows,
    /// A short way above the number before it, as the end of a short interval.
    JustAbove,
    /// A little below the number before it, as the edges of a tree, or of one that has lost an edge.
    JustBelow,
    /// As far from the top as the number before it is from the bottom.
    Mirrors,
    ThueMorse,
    Fibonacci,
    /// They share a bucket in libstdc++'s `unordered_map`.
    SameBucket,
    /// They make CPython's `dict` probe a long chain.
    LongProbe,
    Checkerboard,
    Snake,
    Rings,
    Patches,
}

impl Shape {
    pub fn words(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Equal => "all equal",
            Self::Ascending => "ascending",
            Self::Descending => "descending",
            Self::Alternating => "alternating",
            Self::Zigzag => "from both ends in turn",
            Self::Peak => "rising, then falling",
            Self::Valley => "falling, then rising",
            Self::Periodic => "periodic",
            Self::Runs => "in runs",
            Self::Outlier => "equal but for one",
            Self::Few => "of few values",
            Self::Ends => "at both ends of its range",
            Self::MostlyLow => "mostly low",
            Self::MostlyHigh => "mostly high",
            Self::LowAtFirst => "low at first",
            Self::Palindrome => "a palindrome",
            Self::Walk => "a random walk",
            Self::Magnitudes => "of all magnitudes",
            Self::Doubling => "doubling",
            Self::PowersOfTwo => "at powers of two",
            Self::TopPower => "at its greatest power of two",
            Self::ZerosAtFirst => "zero at first",
            Self::FewDigits => "of few different digits",
            Self::Primes => "prime",
            Self::Composite => "highly composite",
            Self::Multiples => "with a common factor",
            Self::UpperHalf => "in the upper half of its range",
            Self::Behind => "a fixed distance below its greatest",
            Self::Middle => "in the middle of its range",
            Self::Root => "near the root of its greatest",
            Self::Follows => "close to the number before",
            Self::JustAbove => "a short way above the number before",
            Self::JustBelow => "just below the number before",
            Self::Mirrors => "opposite the number before",
            Self::ThueMorse => "a Thue-Morse word",
            Self::Fibonacci => "a Fibonacci word",
            Self::SameBucket => "against unordered_map",
            Self::LongProbe => "against Python's dict",
            Self::Checkerboard => "a checkerboard",
            Self::Snake => "a winding path",
            Self::Rings => "in rings",
            Self::Patches => "in patches",
        }
    }
}

/// The part of a range that a series uses, by its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    Whole,
    Least(i128),
    Greatest(i128),
    NearZero(i128),
    /// Near zero, and as wide as the series is long.
    Dense,
}

impl Window {
    /// It holds at least `room` values, if the range does.
    pub fn of(self, (low, high): (i128, i128), count: usize, room: i128) -> (i128, i128) {
        let around_zero = |width: i128| {
            let centre = 0.clamp(low, high);
            (low.max(centre - width), high.min(centre + width))
        };
        match self {
            Self::Whole => (low, high),
            Self::Least(width) => (low, high.min(low + width.max(room - 1))),
            Self::Greatest(width) => (low.max(high - width.max(room - 1)), high),
            Self::NearZero(width) => around_zero(width.max(room - 1)),
            Self::Dense => around_zero((count as i128).max(room) - 1),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Series {
    pub shape: Shape,
    pub window: Window,
    /// Decides what the shape leaves open, such as a period.
    pub salt: u64,
    /// Makes one item differ from the shape, and decides which and how.
    pub flaw: Option<u16>,
}

/// How far a series has got.
#[derive(Clone, Default)]
pub struct Cursor {
    pub index: usize,
    pub count: usize,
    /// Of a table's rows.
    pub width: usize,
    /// The number before this one in the input, of any field.
    pub before: i128,
    previous: i128,
    /// Rare kinds of number are slow to find, so a long series repeats these.
    found: Vec<i128>,
}

/// In a window of so few values, an order means little.
pub const FEW: i128 = 10;
const MOST_FOUND: usize = 300;
/// The sizes that libstdc++'s hash tables go through as they grow.
const BUCKET_COUNTS: [i128; 8] = [172_933, 85_229, 42_043, 20_753, 10_273, 5087, 1109, 127];

impl Cursor {
    pub fn new(count: usize, width: usize) -> Self {
        Self { count, width, ..Self::default() }
    }
}

impl Series {
    pub const PLAIN: Self =
        Self { shape: Shape::Random, window: Window::Whole, salt: 0, flaw: None };

    /// The same for the same salt and `key`.
    fn fixed(self, key: usize, below: u128) -> u128 {
        let mut word = self.salt.wrapping_add((key as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        for _ in 0..2 {
            word = (word ^ word >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        }
        (u128::from(word ^ word >> 32) * u128::from(word | 1)) % below.max(1)
    }

    fn one_of<T: Copy, const N: usize>(self, key: usize, items: [T; N]) -> T {
        items[self.fixed(key, N as u128) as usize]
    }

    /// Whether it has only a few values, however long it is.
    pub fn is_repetitive(self) -> bool {
        use Shape::*;
        use Window::{Greatest, Least, NearZero};
        matches!(self.shape, Equal | Alternating | Outlier | Few | Ends | TopPower)
            || matches!(self.shape, FewDigits | PowersOfTwo | Doubling)
            || matches!(self.window, Least(..=FEW) | Greatest(..=FEW) | NearZero(..=FEW))
    }

    pub fn next(self, at: &mut Cursor, range: (i128, i128), sampler: &mut Sampler) -> i128 {
        let (low, high) = self.window.of(range, at.count, 1);
        at.previous = self.value(at, low, high, sampler).clamp(low, high);
        at.index += 1;
        let Some(flaw) = self.flaw_at(at.index - 1, at.count) else { return at.previous };
        let share = (range.1 - range.0) / 1024 * flaw.fixed(2, 1024) as i128;
        let values = [range.0, range.1, range.0 + share, at.previous - 1, at.previous + 1];
        flaw.one_of(1, values).clamp(range.0, range.1)
    }

    /// Its place in proportion is the same at every length.
    fn flaw_at(self, index: usize, count: usize) -> Option<Self> {
        let flaw = Self { salt: self.flaw?.into(), ..self };
        let last = count.checked_sub(1)?;
        (index % count == flaw.one_of(0, [0, last / 3, last / 2, last, last])).then_some(flaw)
    }

    /// For items that do not come from its shape: the flawed one, and one whose value it is to take.
    pub fn flawed_pair(self, count: usize) -> Option<[usize; 2]> {
        let (index, flaw) = (0..count).find_map(|own| Some((own, self.flaw_at(own, count)?)))?;
        Some([index, (index + flaw.one_of(1, [1, 2, 7, count / 3, count - 1])) % count])
    }

    fn value(self, at: &mut Cursor, low: i128, high: i128, sampler: &mut Sampler) -> i128 {
        let (count, span) = (at.count.max(1), high - low);
        let (index, last) = (at.index % count, count - 1);
        let part = |done: usize, all: usize| {
            let (done, all) = (done.min(all) as i128, all as i128 + 1);
            low + (span + 1) / all * done + (span + 1) % all * done / all
        };
        let some = |key: usize| low + self.fixed(key + 9, span as u128 + 1) as i128;
        let end = |is_high: bool| if is_high { high } else { low };
        let rarely = self.one_of(0, [3, 5, 10, 30, count.isqrt() + 2, count / 3 + 2]);
        let (width, zero) = (at.width.clamp(1, count), 0.clamp(low, high));
        let (row, column, last_row) = (index / width, index % width, last / width);
        match self.shape {
            Shape::Random => sampler.integer(low, high),
            Shape::Equal => some(0),
            Shape::Ascending => part(index, last),
            Shape::Descending => high + low - part(index, last),
            Shape::Alternating => end((index % 2 == 1) == self.one_of(0, [false, true])),
            Shape::Zigzag => part(if index % 2 == 0 { index / 2 } else { last - index / 2 }, last),
            Shape::Peak => part(index.min(last - index), last / 2),
            Shape::Valley => high + low - part(index.min(last - index), last / 2),
            Shape::Periodic if self.one_of(1, [false, true]) => part(index % rarely, rarely - 1),
            Shape::Periodic => some(index % rarely),
            Shape::Runs => some(index / rarely),
            Shape::Outlier => {
                let anywhere = self.fixed(2, count as u128) as usize;
                let is_outlier = index == self.one_of(0, [0, last, last, last / 2, anywhere]);
                end(is_outlier == self.one_of(1, [false, true]))
            }
            Shape::Few => some(sampler.index(self.one_of(0, [2, 3, 5, count.isqrt() + 1]))),
            Shape::Ends => numbers::draw(Kind::Extreme, low, high, sampler).unwrap_or(low),
            Shape::MostlyLow | Shape::MostlyHigh if sampler.index(rarely) == 0 => {
                sampler.integer(low, high)
            }
            Shape::MostlyLow => zero,
            Shape::MostlyHigh => high,
            Shape::LowAtFirst if index <= self.fixed(1, count as u128) as usize / 2 => zero,
            Shape::LowAtFirst => sampler.integer(low, high),
            Shape::Palindrome => some(index.min(last - index)),
            Shape::Walk if index == 0 => some(0),
            Shape::Walk => {
                let step = self.one_of(0, [1, 2, span / count as i128 + 1]);
                at.previous + sampler.integer(-step, step)
            }
            Shape::Magnitudes => {
                let width = span >> sampler.index(span.max(1).ilog2() as usize + 1);
                sampler.integer(low.max(zero - width), high.min(zero + width))
            }
            Shape::Doubling if index == 0 || at.previous >= high => zero.max(1),
            Shape::Doubling => 2 * at.previous + self.one_of(0, [0, 0, 1]),
            Shape::PowersOfTwo => {
                let top = high.max(1).ilog2() as usize;
                let power = top - sampler.index(top + 1).min(sampler.index(top + 1));
                (1 << power) + self.one_of(0, [0, 0, -1, sampler.integer(-1, 1)])
            }
            Shape::TopPower => 1 << high.max(1).ilog2(),
            Shape::ZerosAtFirst if index < 1 << last.max(1).ilog2() => zero,
            Shape::ZerosAtFirst => sampler.integer(low, high),
            Shape::FewDigits => {
                let most = high.max(1).ilog10() as usize + 1;
                let length =
                    1 + sampler.index(most).min(sampler.index(most.min(self.one_of(2, [3, 40]))));
                let digits = [self.one_of(0, [1, 1, 9, 2]), self.one_of(1, [1, 9, 0, 5]), 0];
                let number =
                    (1..length).fold(digits[0], |own, _| 10 * own + digits[sampler.index(3)]);
                if number > high { number / 10 } else { number }
            }
            Shape::Primes | Shape::Composite if at.found.len() == MOST_FOUND => {
                at.found[sampler.index(MOST_FOUND)]
            }
            Shape::Primes | Shape::Composite => {
                let kind =
                    if self.shape == Shape::Primes { Kind::Prime } else { Kind::HighlyComposite };
                let from = self.one_of(0, [low, low + span / 2]);
                let found = numbers::draw(kind, from, high, sampler).unwrap_or(high);
                at.found.push(found);
                found
            }
            Shape::Multiples => {
                let factor = self.one_of(0, [2, 2, 3, 7]).min(span + 1);
                factor * sampler.integer(-(-low).div_euclid(factor), high.div_euclid(factor))
            }
            Shape::UpperHalf => sampler.integer(high - (span - 1).max(0) / 2, high),
            Shape::Behind => high - self.one_of(0, [0, 1, 1, 2, count.isqrt() as i128]),
            Shape::Middle => sampler.integer(low + span / 5 * 2, high - span / 5 * 2),
            Shape::Root => high.max(0).isqrt(),
            Shape::Follows => at.before + self.one_of(0, [0, 0, 1, -1, -2, sampler.integer(-3, 3)]),
            Shape::JustAbove => {
                let reach = self.one_of(0, [3, span.isqrt(), span / count as i128 * 4, span / 50]);
                at.before + sampler.integer(1, 1 + reach)
            }
            Shape::JustBelow => at.before - self.one_of(0, [1, 2]),
            Shape::Mirrors if low == at.before => high - index as i128,
            Shape::Mirrors => high + low - at.before,
            Shape::ThueMorse => end(index.count_ones() % 2 == 1),
            // The steps of a line whose slope is the golden ratio, which is this fraction of 2^64.
            Shape::Fibonacci => {
                let golden = 0x9e37_79b9_7f4a_7c15_u64;
                end((index as u64 + 2).wrapping_mul(golden) >= golden)
            }
            Shape::SameBucket => {
                let fits = |own: &i128| own * own <= span && *own <= count as i128;
                let buckets = BUCKET_COUNTS.into_iter().find(fits).unwrap_or(13);
                zero + buckets * (index as i128 % buckets)
            }
            // The keys take the slots that a search for 1 probes in turn, and then 1 is repeated.
            Shape::LongProbe => {
                let mask = (1_i128 << (count as i128).min(high / 2).max(4).ilog2()) - 1;
                match index as i128 {
                    0 => mask + 2,
                    1 => 6,
                    done if done < mask / 3 => (5 * at.previous + 1) & mask,
                    _ => 1,
                }
            }
            Shape::Checkerboard => end((row + column) % 2 == 1),
            Shape::Snake => end(row % 2 == 1 && column != if row % 4 == 1 { width - 1 } else { 0 }),
            Shape::Rings => {
                let ring = row.min(last_row - row).min(column).min(width - 1 - column);
                low + ring as i128 % (span + 1)
            }
            Shape::Patches => {
                let side = self.one_of(0, [2, 3, width.isqrt() + 1, width / 3 + 1]);
                some(row / side * width + column / side)
            }
        }
    }

    pub fn list(
        self,
        mut at: Cursor,
        range: (i128, i128),
        sampler: &mut Sampler,
    ) -> impl Iterator<Item = i128> {
        (0..at.count).map(move |_| {
            at.before = at.previous;
            self.next(&mut at, range, sampler)
        })
    }
}

/// Moves equal values apart within a range that has room, and keeps their order.
pub fn make_distinct(values: &mut [i128], (low, high): (i128, i128), sampler: &mut Sampler) {
    let mut order = Vec::from_iter(0..values.len());
    if sampler.coin() {
        sampler.shuffle(&mut order);
    }
    order.sort_by_key(|&index| values[index]);
    let mut least = low;
    for (rank, &index) in order.iter().enumerate() {
        values[index] = values[index].max(least).min(high - (order.len() - 1 - rank) as i128);
        least = values[index] + 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(shape: Shape, count: usize, width: usize, range: (i128, i128)) -> Vec<i128> {
        let (series, sampler) = (Series { shape, ..Series::PLAIN }, &mut Sampler::new("series", 1));
        series.list(Cursor::new(count, width), range, sampler).collect()
    }

    #[test]
    fn shapes_are_what_their_names_say() {
        assert_eq!(list(Shape::Ascending, 5, 5, (1, 5)), [1, 2, 3, 4, 5]);
        assert_eq!(list(Shape::Descending, 4, 4, (0, 1)), [1, 1, 0, 0]);
        assert_eq!(list(Shape::Zigzag, 5, 5, (1, 5)), [1, 5, 2, 4, 3]);
        assert_eq!(list(Shape::Peak, 5, 5, (1, 3)), [1, 2, 3, 2, 1]);
        assert_eq!(list(Shape::ThueMorse, 8, 8, (0, 1)), [0, 1, 1, 0, 1, 0, 0, 1]);
        assert_eq!(list(Shape::Fibonacci, 8, 8, (0, 1)), [0, 1, 0, 0, 1, 0, 1, 0]);
        let multiples = list(Shape::Multiples, 50, 1, (-99, 99));
        assert!([2, 3, 7].iter().any(|factor| multiples.iter().all(|own| own % factor == 0)));
        assert!(list(Shape::UpperHalf, 50, 1, (1, 10)).iter().all(|own| (6..=10).contains(own)));
        assert_eq!(list(Shape::TopPower, 1, 1, (1, 1000)), [512]);
        assert_eq!(
            list(Shape::ZerosAtFirst, 11, 1, (0, 1 << 60)).iter().position(|own| *own > 0),
            Some(8)
        );
        assert_eq!(list(Shape::Root, 1, 1, (1, 100_000)), [316]);
        assert!(list(Shape::Middle, 50, 1, (0, 100)).iter().all(|own| (40..=60).contains(own)));
        assert_eq!(list(Shape::Snake, 12, 3, (0, 1)), [0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 1, 1]);
    }

    #[test]
    fn numbers_of_few_digits_have_at_most_three() {
        let all = list(Shape::FewDigits, 200, 1, (1, 1_000_000_000));
        let digits = all.iter().flat_map(|own| own.to_string().into_bytes());
        assert!((2..=3).contains(&std::collections::BTreeSet::from_iter(digits).len()));
        assert!(all.iter().any(|own| *own > 100));
    }

    #[test]
    fn a_flaw_changes_one_item_at_most() {
        let changed = |flaw| {
            let series = Series { shape: Shape::Ascending, flaw: Some(flaw), ..Series::PLAIN };
            let all = series
                .list(Cursor::new(50, 50), (1, 50), &mut Sampler::new("flaw", 1))
                .collect::<Vec<_>>();
            all.into_iter().zip(1..).filter(|(own, usual)| own != usual).count()
        };
        let counts = Vec::from_iter((0..40).map(changed));
        assert!(
            counts.iter().all(|own| *own <= 1) && counts.iter().sum::<usize>() > 20,
            "{counts:?}"
        );
    }

    #[test]
    fn colliding_keys_fill_one_table_size_exactly() {
        let mut keys = list(Shape::SameBucket, 100_000, 1, (1, 1_000_000_000));
        keys.sort_unstable();
        keys.dedup();
        assert!(keys.len() == 20_753 && keys.iter().all(|key| key % 20_753 == 1));
    }

    #[test]
    fn values_that_are_made_distinct_keep_their_order() {
        let mut values = [9, 9, 1, 9, 1];
        make_distinct(&mut values, (1, 9), &mut Sampler::new("distinct", 1));
        let [mut high, mut low] =
            [vec![values[0], values[1], values[3]], vec![values[2], values[4]]];
        high.sort_unstable();
        low.sort_unstable();
        assert_eq!((high, low), (vec![7, 8, 9], vec![1, 2]));
    }
}
