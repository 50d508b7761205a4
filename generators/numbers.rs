//! Single numbers of the kinds that break solutions.

use std::sync::OnceLock;

use super::sampler::Sampler;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Uniform,
    Min,
    Max,
    /// An end of the range, or next to one.
    Extreme,
    Prime,
    /// It has more divisors than any smaller number.
    HighlyComposite,
    /// Within 1 of a power of two.
    NearPower,
}

/// `None` if `low..=high` has no number of that kind.
pub fn draw(kind: Kind, low: i128, high: i128, sampler: &mut Sampler) -> Option<i128> {
    let mut one_of = |numbers: &mut dyn Iterator<Item = i128>| {
        sampler.pick(&numbers.filter(|number| (low..=high).contains(number)).collect::<Vec<_>>())
    };
    match kind {
        Kind::Min => Some(low),
        Kind::Max => Some(high),
        Kind::Extreme => one_of(
            &mut [low, low, low.saturating_add(1), high.saturating_sub(1), high, high].into_iter(),
        ),
        Kind::HighlyComposite => one_of(&mut highly_composite().iter().copied()),
        Kind::NearPower => {
            one_of(&mut (0..126).flat_map(|power| [-1, 0, 1].map(|step| (1 << power) + step)))
        }
        Kind::Uniform => Some(sampler.integer(low, high)),
        Kind::Prime => {
            let (low, high) =
                (u64::try_from(low.max(2)).ok()?, u64::try_from(high.min(u64::MAX.into())).ok()?);
            let start = sampler.between(low, high);
            (start..=high)
                .chain((low..start).rev())
                .find(|&number| is_prime(number))
                .map(i128::from)
        }
    }
}

const SMALL_PRIMES: [u64; 15] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47];

/// Miller–Rabin. The first twelve primes as bases leave no doubt below 2^64.
pub fn is_prime(number: u64) -> bool {
    if number < 2 || SMALL_PRIMES.iter().any(|&prime| number.is_multiple_of(prime)) {
        return SMALL_PRIMES.contains(&number);
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    SMALL_PRIMES[..12].iter().all(|&base| {
        let bits = (0..u64::BITS - odd.leading_zeros()).rev();
        let power =
            bits.fold(1, |x, bit| times(times(x, x), if odd >> bit & 1 == 1 { base } else { 1 }));
        let mut squares =
            std::iter::successors(Some(power), |&x| Some(times(x, x))).take(twos as usize);
        power == 1 || squares.any(|x| x == number - 1)
    })
}

/// All of them up to 10^19. Their prime exponents never rise, which leaves few candidates.
fn highly_composite() -> &'static [i128] {
    fn extend(
        number: i128,
        divisors: u64,
        primes: &[u64],
        most: u64,
        found: &mut Vec<(i128, u64)>,
    ) {
        found.push((number, divisors));
        let Some((&prime, larger)) = primes.split_first() else { return };
        let multiples =
            (1..=most).map(|power| (power, number * i128::from(prime).pow(power as u32)));
        for (power, multiple) in multiples.take_while(|&(_, multiple)| multiple <= 10_i128.pow(19))
        {
            extend(multiple, divisors * (power + 1), larger, power, found);
        }
    }
    static RECORDS: OnceLock<Vec<i128>> = OnceLock::new();
    RECORDS.get_or_init(|| {
        let mut candidates = Vec::new();
        extend(1, 1, &SMALL_PRIMES, 64, &mut candidates);
        candidates.sort_unstable();
        candidates.dedup_by(|later, record| later.1 <= record.1);
        candidates.into_iter().map(|(number, _)| number).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primality_agrees_with_trial_division_and_sees_through_pseudoprimes() {
        for number in 0..5000 {
            assert_eq!(
                is_prime(number),
                number >= 2 && (2..number).all(|d| number % d != 0),
                "{number}"
            );
        }
        assert!(is_prime(1_000_000_007) && is_prime(u64::MAX - 58));
        assert!(!is_prime(3_215_031_751) && !is_prime(3_825_123_056_546_413_051));
    }

    #[test]
    fn the_highly_composite_numbers_are_the_known_ones() {
        assert_eq!(highly_composite()[..12], [1, 2, 4, 6, 12, 24, 36, 48, 60, 120, 180, 240]);
        assert!(
            [735_134_400, 897_612_484_786_617_600]
                .iter()
                .all(|known| highly_composite().contains(known))
        );
    }
}
