//! Two points that a careless key takes for one, as `x * M + y` does if `M` is too small.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{Layout, Piece};
use super::related_edits::indices;
use super::spec::Spec;
use crate::generators::Sampler;

type Point = [i128; 2];

const PAIR_TRIES: usize = 12;
const PLACE_TRIES: usize = 4;
const LEAST_POINTS: usize = 4;

/// The pairs of whole numbers that lines of a list start with, each with its first piece.
fn points(layout: &Layout) -> Vec<(usize, Point)> {
    let (indices, document) = (indices(layout), &layout.document);
    let lists = layout.number_columns().into_iter().filter(|own| own.len() > 1);
    let values = BTreeSet::from_iter(lists.flatten().filter(|own| !indices.contains(own)));
    let values = Vec::from_iter(values);
    let lines = values.chunk_by(|a, b| a + 1 == *b).filter(|own| own.len() <= 5);
    let point =
        |own: &[usize]| Some((own[0], [document.integer(own[0])?, document.integer(own[1])?]));
    lines.flat_map(|line| line.chunks_exact(2)).filter_map(point).collect()
}

/// Whether so many of its points come again that a solution is likely to look them up.
pub fn repeats_points(layout: &Layout) -> bool {
    let all = points(layout);
    let distinct = BTreeSet::from_iter(all.iter().map(|own| own.1)).len();
    all.len() >= LEAST_POINTS && 3 * distinct <= 2 * all.len()
}

/// Each key, with two points that it takes for one. The keys are the same in every draw.
fn collisions((low, high): (i128, i128), sampler: &mut Sampler) -> Vec<(String, [Point; 2])> {
    let [a, b] = [(); 2].map(|()| sampler.integer(low, high - 1));
    let [first, middle, last] = [(); 3].map(|()| sampler.integer(1, 9));
    let digits = [[first, 10 * middle + last], [10 * first + middle, last]];
    let mut all =
        vec![("x + y".to_owned(), [[a, b], [b, a]]), ("row of digits".to_owned(), digits)];
    all.extend((low < 0).then(|| ("|x| and |y|".to_owned(), [[a, b], [-a, -b]])));
    for factor in BTreeSet::from([high, high + 1, high - low]).range(..=high - low) {
        let b = sampler.integer(low, high - factor);
        all.push((format!("x * {factor} + y"), [[a, b + factor], [a + 1, b]]));
        all.push((format!("x + y * {factor}"), [[b + factor, a], [b, a + 1]]));
    }
    all
}

/// For each key: the input with two of its points moved to where that key collides. The answer changes if
/// they are taken for one. `answer_to` also gets inputs that are invalid.
pub fn with_collisions(
    (spec, layout): (&Spec, &Layout),
    sampler: &mut Sampler,
    is_valid: &dyn Fn(&[u8]) -> bool,
    answer_to: &dyn Fn(&[u8]) -> Option<Vec<u8>>,
) -> Option<BTreeMap<String, Vec<u8>>> {
    let all = points(layout);
    let moved = |from: &[Point], to: &[Point]| {
        let place = |&(piece, point): &(usize, Point)| {
            Some((piece..).zip(to[from.iter().position(|own| *own == point)?]))
        };
        let number = |(piece, value)| (piece, Piece::Number { value, places: 0 });
        layout.document.print_changed(all.iter().filter_map(place).flatten().map(number))
    };
    let (_, some) = sampler.pick(&all)?;
    let allows = |x: &i128| spec.validate(&moved(&[some], &[[*x, some[1]]])).is_ok();
    let mut round = (3..=18).rev().flat_map(|zeros| [5, 2, 1].map(|own| own * 10_i128.pow(zeros)));
    let high = round.find(allows)?;
    let range = ([-high, 0, 1].into_iter().find(allows)?, high);
    let answer = answer_to(&moved(&[], &[]))?;
    let pairs =
        (0..PAIR_TRIES).filter_map(|_| Some([sampler.pick(&all)?.1, sampler.pick(&all)?.1]));
    let matters =
        |pair: &[Point; 2]| answer_to(&moved(pair, &[pair[0]; 2])).is_some_and(|own| own != answer);
    let (mut from, mut found) =
        (pairs.filter(|own| own[0] != own[1]).find(matters)?, BTreeMap::new());
    for _ in 0..PLACE_TRIES {
        from.reverse();
        for (key, to) in collisions(range, sampler) {
            let (input, merged) = (moved(&from, &to), moved(&from, &[to[0]; 2]));
            let differs = || answer_to(&input).zip(answer_to(&merged)).is_some_and(|(a, b)| a != b);
            if !found.contains_key(&key) && is_valid(&input) && differs() {
                found.insert(key, input);
            }
        }
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    const SPEC: &str = "n: int 1..9; repeat n { x: int -1e6..1e6, y: int -1e6..1e6 }";

    /// Whether each point comes an even number of times.
    fn is_paired(input: &[u8], key: impl Fn(i128, i128) -> Point) -> bool {
        let mut counts = HashMap::new();
        for line in std::str::from_utf8(input).unwrap().lines().skip(1) {
            let (x, y) = line.split_once(' ').unwrap();
            *counts.entry(key(x.parse().unwrap(), y.parse().unwrap())).or_insert(0) += 1;
        }
        counts.values().all(|own| own % 2 == 0)
    }

    #[test]
    fn each_careless_key_gets_an_input_that_it_answers_wrongly() {
        let spec = Spec::parse("input.spec".as_ref(), SPEC).unwrap();
        let layout = spec.layout(b"6\n1 1\n2 2\n3 4\n1 1\n2 2\n5 6\n").unwrap();
        let is_valid = |own: &[u8]| spec.validate(own).is_ok();
        let answer_to = |own: &[u8]| Some(vec![is_paired(own, |x, y| [x, y]).into()]);
        let edit = |seed| {
            with_collisions(
                (&spec, &layout),
                &mut Sampler::new("keys", seed),
                &is_valid,
                &answer_to,
            )
        };
        let found = (0..20).find_map(edit).unwrap();
        type Key = fn(i128, i128) -> i128;
        let keys: [(&str, Key); 5] = [
            ("x + y", |x, y| x ^ y),
            ("|x| and |y|", |x, y| (x.abs() << 40) + y.abs()),
            ("x * 1000001 + y", |x, y| x * 1_000_001 + y),
            ("x + y * 2000000", |x, y| x + y * 2_000_000),
            ("row of digits", |x, y| format!("{x}{y}").parse().unwrap()),
        ];
        assert_eq!(found.len(), 9);
        for (name, key) in keys {
            assert!(is_valid(&found[name]) && !is_paired(&found[name], |x, y| [x, y]), "{name}");
            assert!(is_paired(&found[name], |x, y| [key(x, y), 0]), "{name}");
        }
    }

    #[test]
    fn only_points_that_come_again_are_looked_up() {
        let spec = Spec::parse("input.spec".as_ref(), SPEC).unwrap();
        let repeats = |input: &str| repeats_points(&spec.layout(input.as_bytes()).unwrap());
        assert!(repeats("4\n1 2\n3 4\n1 2\n3 4\n"));
        assert!(!repeats("4\n1 2\n2 1\n1 1\n2 2\n"));
    }
}
