//! Putting a solution's own constants into an input. Chance never spells a word that it looks for.

use super::infer::Hints;
use super::layout::{Layout, Piece};
use super::related_edits::free_integers;
use crate::generators::Sampler;

const MOST_PLACES: usize = 12;
/// Smaller numbers come up anyway.
const LEAST_NUMBER: i128 = 3;

/// A few constants, each in any number of places. `None` if none of them fits.
pub fn with_constants(
    layout: &Layout,
    hints: &Hints,
    sampler: &mut Sampler,
    is_valid: &dyn Fn(&[u8]) -> bool,
) -> Option<Vec<u8>> {
    let texts = layout.texts();
    let takes_words = !texts.is_empty() && !hints.words.is_empty() && sampler.index(4) > 0;
    let mut places = match takes_words {
        true => texts,
        false => free_integers(layout).into_iter().map(|(piece, _)| piece).collect(),
    };
    let draw = if takes_words { word } else { number };
    let some = Vec::from_iter((0..=sampler.index(4)).filter_map(|_| draw(hints, sampler)));
    sampler.shuffle(&mut places);
    places.truncate(1 + sampler.index(places.len().min(MOST_PLACES)));
    let mut changes: Vec<(usize, Piece)> = Vec::new();
    for place in places {
        let at = changes.partition_point(|(own, _)| *own < place);
        changes.insert(at, (place, some.get(sampler.index(some.len()))?.clone()));
        if !is_valid(&layout.document.print(&changes)) {
            changes.remove(at);
        }
    }
    (!changes.is_empty()).then(|| layout.document.print(&changes))
}

/// Now and then a letter too long or too short.
fn word(hints: &Hints, sampler: &mut Sampler) -> Option<Piece> {
    let mut letters = hints.words.iter().nth(sampler.index(hints.words.len()))?.clone();
    match sampler.index(12) {
        0 => letters.push(letters.chars().next()?),
        1 if letters.chars().count() > 1 => drop(letters.pop()),
        _ => {}
    }
    Some(Piece::Text(letters.into_bytes().into()))
}

fn number(hints: &Hints, sampler: &mut Sampler) -> Option<Piece> {
    let constant = sampler.pick(&Vec::from_iter(hints.constants.range(LEAST_NUMBER..)))?;
    Some(Piece::Number { value: constant + sampler.pick(&[0, 0, -1, 1])?, places: 0 })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::spec::Spec;

    #[test]
    fn words_and_numbers_of_a_source_go_where_they_are_valid() {
        let spec = "n: int 1..999; repeat n { s: string 1..9 of 'a-z', x: int 0..999 }";
        let (spec, mut hints) =
            (Spec::parse("input.spec".as_ref(), spec).unwrap(), Hints::default());
        hints.add(r#"if (s == "goal" && x > 365) printf("%d\n", 1000); else puts("No");"#);
        let (layout, is_valid) =
            (spec.layout(b"2\nab 1\nc 2\n").unwrap(), |own: &[u8]| spec.validate(own).is_ok());
        let edit =
            |seed| with_constants(&layout, &hints, &mut Sampler::new("edit", seed), &is_valid);
        let all = Vec::from_iter((0..300).filter_map(edit));
        assert!(all.iter().all(|own| is_valid(own)));
        for wanted in ["2\ngoal 1\ngoal 2\n", "2\nab 366\nc 2\n", "2\nab 1\nc 999\n"] {
            assert!(all.iter().any(|own| own == wanted.as_bytes()), "{wanted}");
        }
    }
}
