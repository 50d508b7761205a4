//! Finding two inputs that differ by one in one number, or in one letter, and get different answers.
//!
//! Errors by one and rounding errors show there, and chance almost never comes near.

use super::layout::{Layout, Piece};
use crate::generators::Sampler;

const LETTER_TRIES: usize = 12;

#[derive(Default)]
pub struct Answer {
    pub text: Vec<u8>,
    pub kind: String,
    /// What has to differ where the text changes at every step. It is the same for 99 and 100.
    pub class: String,
    /// That a solution takes to find it, if they are counted.
    pub steps: Option<u64>,
}

impl Answer {
    /// Then what sets the two inputs apart is in a part that a solution's search does not reach.
    pub fn takes_same_steps(&self, other: &Self) -> bool {
        self.steps.is_some() && self.steps == other.steps
    }
}

pub type Side = (Vec<u8>, Answer);

/// `answer_to` gives `None` for an input that is invalid.
pub fn around_threshold(
    layout: &Layout,
    sampler: &mut Sampler,
    answer_to: &impl Fn(&[u8]) -> Option<Answer>,
) -> Option<[Side; 2]> {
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
    answer_to: &impl Fn(&[u8]) -> Option<Answer>,
) -> Option<[Side; 2]> {
    let (texts, input) = (layout.texts(), layout.document.print(&[]));
    let first = answer_to(&input)?;
    let mut changed = (0..LETTER_TRIES).filter_map(|_| {
        let (from, to) = (sampler.pick(&texts)?, sampler.pick(&texts)?);
        let letter = sampler.pick(layout.document.bytes(from))?;
        let mut letters = layout.document.bytes(to).to_vec();
        let place = sampler.index(letters.len());
        *letters.get_mut(place).filter(|own| **own != letter)? = letter;
        let changed = layout.document.print(&[(to, Piece::Text(letters.into()))]);
        let answer = answer_to(&changed).filter(|own| own.class != first.class)?;
        Some((changed, answer))
    });
    let is_unreached = |(_, answer): &Side| answer.takes_same_steps(&first);
    let any = changed.next()?;
    let best = if is_unreached(&any) { any } else { changed.find(is_unreached).unwrap_or(any) };
    Some([(input, first), best])
}

fn around_number(
    layout: &Layout,
    sampler: &mut Sampler,
    answer_to: &impl Fn(&[u8]) -> Option<Answer>,
) -> Option<[Side; 2]> {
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
    let by_class = answer_to(&with(near + direction))?.text != first.text;
    let is_same = |value: i128| {
        let own = answer_to(&with(value))?;
        Some(if by_class { own.class == first.class } else { own.text == first.text })
    };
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
    let side = |value| Some((with(value), answer_to(&with(value))?));
    Some([side(near)?, side(far)?])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::spec::Spec;

    fn inputs(sides: [Side; 2]) -> [Vec<u8>; 2] {
        sides.map(|(input, _)| input)
    }

    #[test]
    fn the_two_sides_of_a_step_are_found() {
        let spec = Spec::parse("input.spec".as_ref(), "n: int 1..1e18").unwrap();
        let root = |input: &[u8]| {
            spec.validate(input).ok()?;
            let number: u64 = std::str::from_utf8(input).ok()?.trim().parse().ok()?;
            Some(Answer { text: number.isqrt().to_string().into_bytes(), ..Answer::default() })
        };
        let layout = spec.layout(b"1000000012345\n").unwrap();
        let find = |seed| around_threshold(&layout, &mut Sampler::new("steps", seed), &root);
        let found = Vec::from_iter((0..8).filter_map(find).map(inputs));
        assert!(found.contains(&[b"1000000000000\n".to_vec(), b"999999999999\n".to_vec()]));
        assert!(found.contains(&[b"1000002000000\n".to_vec(), b"1000002000001\n".to_vec()]));
    }

    #[test]
    fn the_letter_that_changes_the_answer_is_found() {
        let spec = Spec::parse("input.spec".as_ref(), "s: string 5 of \"ab\"").unwrap();
        let has_run = |input: &[u8]| {
            Some(Answer { class: input.starts_with(b"aaa").to_string(), ..Answer::default() })
        };
        let layout = spec.layout(b"ababb\n").unwrap();
        let find = |seed| around_threshold(&layout, &mut Sampler::new("steps", seed), &has_run);
        let mut found = Vec::from_iter((0..20).filter_map(find).map(inputs));
        found.dedup();
        assert_eq!(found, [[b"ababb\n".to_vec(), b"aaabb\n".to_vec()]]);
    }

    #[test]
    fn a_letter_that_the_search_does_not_reach_is_preferred() {
        let spec = Spec::parse("input.spec".as_ref(), "s: string 3 of \"ab\"").unwrap();
        let count = |input: &[u8]| {
            let (kind, steps) =
                (input.escape_ascii().to_string(), u64::from(input[0]) + 2 * u64::from(input[1]));
            Some(Answer { class: kind, steps: Some(steps), ..Answer::default() })
        };
        let layout = spec.layout(b"aba\n").unwrap();
        let find = |seed| around_threshold(&layout, &mut Sampler::new("steps", seed), &count);
        let found = Vec::from_iter((0..100).filter_map(find).map(inputs));
        let last_changed = found.iter().filter(|[_, changed]| changed == b"abb\n").count();
        assert!(2 * last_changed > found.len(), "{last_changed} of {}", found.len());
    }
}
