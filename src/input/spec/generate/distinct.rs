//! Strings that all differ, even when nearly every short one is needed.

use std::collections::HashSet;

use crate::generators::{Kind, Sampler, Shape, arrays, strings};
use crate::input::spec::interval::{Interval, strings_of_length};

/// Raises the lengths that have run out of strings. If that takes too many letters, or one string
/// too far, they all become as short as they can be. They end in random order.
pub fn make_room(lengths: &mut [i128], allowed: Interval, letters: usize, sampler: &mut Sampler) {
    let budget: i128 = lengths.iter().sum();
    let spread = |lengths: &mut [i128]| {
        let (mut current, mut used) = (-1, 0);
        for length in lengths {
            if *length > current || used == strings_of_length(letters, current) {
                (current, used) = ((*length).max(current + 1), 0);
            }
            (*length, used) = (current, used + 1);
        }
    };
    lengths.sort_unstable();
    spread(lengths);
    // Trimming the longest makes no length run out, as long as they are far from the short ones.
    let mut excess = lengths.iter().sum::<i128>() - budget;
    let roomy = (allowed.low..allowed.high)
        .take(64)
        .find(|&length| strings_of_length(letters, length) >= lengths.len() as i128);
    for length in lengths.iter_mut().rev() {
        let cut = excess.min(*length - roomy.unwrap_or(*length)).max(0);
        (*length, excess) = (*length - cut, excess - cut);
    }
    if excess > 0 || lengths.iter().any(|&length| length > allowed.high) {
        lengths.fill(allowed.low);
        spread(lengths);
    }
    sampler.shuffle(lengths);
}

/// All their letters in a row. There have to be enough strings of each length.
pub fn draw(lengths: &[i128], letters: &[u8], sampler: &mut Sampler) -> Vec<u8> {
    let (base, mut seen, mut all) = (letters.len() as i128, HashSet::new(), Vec::new());
    let mut scarce = std::collections::BTreeMap::<i128, Vec<i128>>::new();
    for &length in lengths {
        let possible = strings_of_length(letters.len(), length);
        if possible > 4 * lengths.len() as i128 {
            let mut texts = std::iter::repeat_with(|| {
                strings::draw(strings::Shape::Random, length as usize, letters, sampler)
            });
            all.extend(texts.find(|text| seen.insert(text.clone())).unwrap_or_default());
            continue;
        }
        let (shape, count) = (Shape::Each(Kind::Uniform), possible as usize);
        let draw = || arrays::draw_distinct(shape, count, 0, possible - 1, sampler);
        let numbers = scarce.entry(length).or_insert_with(draw);
        let digits = std::iter::successors(numbers.pop().or(Some(0)), |rest| Some(rest / base));
        all.extend(digits.take(length as usize).map(|rest| letters[(rest % base) as usize]));
    }
    all
}
