//! Finding two inputs that differ by one in one number, or in one letter, and get different answers.
//!
//! Errors by one and rounding errors show there, and chance almost never comes near.

use super::layout::{Layout, Piece};
use crate::generators::Sampler;

const LETTER_TRIES: usize = 12;

/// `answer_to` gives `None` for an input that is invalid. Each answer comes with its kind, which is what has to
/// differ where the answer itself changes at every step.
pub fn around_threshold(
    layout: &Layout,
    sampler: &mut Sampler,
    answer_to: &impl Fn(&[u8]) -> Option<[Vec<u8>; 2]>,
) -> Option<[Vec<u8>; 2]> {
    let has_texts = layout.columns.iter().any(|column| !column.texts.is_empty());
    if has_texts && sampler.index(4) > 0 {
        around_letter(layout, sampler, answer_to)
    } else {
        around_number(layout, sampler, answer_to)
    }
}

fn around_letter(
    layout: &Layout,
    sampler: &mut Sampler,
    answer_to: &impl Fn(&[u8]) -> Option<[Vec<u8>; 2]>,
) -> Option<[Vec<u8>; 2]> {
    let (texts, input) = (layout.texts(), layout.document.print(&[]));
    let [_, kind] = answer_to(&input)?;
    let changed = (0..LETTER_TRIES).find_map(|_| {
        let (from, to) = (sampler.pick(&texts)?, sampler.pick(&texts)?);
        let letter = sampler.pick(layout.document.bytes(from))?;
        let mut letters = layout.document.bytes(to).to_vec();
        let place = sampler.index(letters.len());
        *letters.get_mut(place).filter(|own| **own != letter)? = letter;
        let changed = layout.document.print(&[(to, Piece::Text(letters.into()))]);
        (answer_to(&changed)?[1] != kind).then_some(changed)
    })?;
    Some([input, changed])
}

fn around_number(
    layout: &Layout,
    sampler: &mut Sampler,
    answer_to: &impl Fn(&[u8]) -> Option<[Vec<u8>; 2]>,
) -> Option<[Vec<u8>; 2]> {
    let columns = layout.number_columns();
    let columns = Vec::from_iter(&columns);
    // A number that stands alone is the likeliest to be a threshold.
    let column = [sampler.pick(&columns)?, sampler.pick(&columns)?]
        .into_iter()
        .min_by_key(|own| own.len())?;
    let piece = sampler.pick(column)?;
    let (mut near, places) = layout.document.number(piece)?;
    let with = |value: i128| layout.document.print(&[(piece, Piece::Number { value, places })]);
    let (first, direction) = (answer_to(&with(near))?, if sampler.coin() { 1 } else { -1 });
    let criterion = usize::from(answer_to(&with(near + direction))?[0] != first[0]);
    let is_same =
        |value: i128| answer_to(&with(value)).map(|own| own[criterion] == first[criterion]);
    let (start, mut step) = (near, 1);
    let mut far = loop {
        step = Some(4 * step).filter(|step| *step < 1_i128 << 100)?;
        match is_same(start + direction * step) {
            Some(true) => near = start + direction * step,
            _ => break start + direction * step,
        }
    };
    while near.abs_diff(far) > 1 {
        let middle = near.midpoint(far);
        *if is_same(middle) == Some(true) { &mut near } else { &mut far } = middle;
    }
    is_same(far).map(|_| [with(near), with(far)])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::spec::Spec;

    #[test]
    fn the_two_sides_of_a_step_are_found() {
        let spec = Spec::parse("input.spec".as_ref(), "n: int 1..1e18").unwrap();
        let root = |input: &[u8]| {
            spec.validate(input).ok()?;
            let number: u64 = std::str::from_utf8(input).ok()?.trim().parse().ok()?;
            Some([number.isqrt().to_string().into_bytes(), Vec::new()])
        };
        let layout = spec.layout(b"1000000012345\n").unwrap();
        let find = |seed| around_threshold(&layout, &mut Sampler::new("steps", seed), &root);
        let found = Vec::from_iter((0..8).filter_map(find));
        assert!(found.contains(&[b"1000000000000\n".to_vec(), b"999999999999\n".to_vec()]));
        assert!(found.contains(&[b"1000002000000\n".to_vec(), b"1000002000001\n".to_vec()]));
    }

    #[test]
    fn the_letter_that_changes_the_answer_is_found() {
        let spec = Spec::parse("input.spec".as_ref(), "s: string 5 of \"ab\"").unwrap();
        let has_run = |input: &[u8]| Some([Vec::new(), vec![u8::from(input.starts_with(b"aaa"))]]);
        let layout = spec.layout(b"ababb\n").unwrap();
        let find = |seed| around_threshold(&layout, &mut Sampler::new("steps", seed), &has_run);
        let mut found = Vec::from_iter((0..20).filter_map(find));
        found.dedup();
        assert_eq!(found, [[b"ababb\n".to_vec(), b"aaabb\n".to_vec()]]);
    }
}
