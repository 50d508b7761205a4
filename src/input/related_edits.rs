//! Edits that tie the parts of an input together, as chance never does: one part becomes a copy of another,
//! or values grow in a way that keeps their ties.

use std::collections::{BTreeMap, HashSet};

use super::layout::{Layout, Piece};
use crate::generators::Sampler;

type Changes = Vec<(usize, Piece)>;
/// Inputs, by the piece that each has changed.
type ByPiece = BTreeMap<usize, Vec<u8>>;

const MODULI: [i128; 6] = [1 << 8, 1 << 16, 1 << 32, 1 << 56, 998_244_353, 1_000_000_007];
const MOST_WRAPPED: usize = 3;

/// `None` if the input has no two such parts.
pub fn copied(layout: &Layout, sampler: &mut Sampler) -> Option<Vec<u8>> {
    let has_texts = layout.columns.iter().any(|column| !column.texts.is_empty());
    let copy = if has_texts && sampler.index(4) > 0 { copied_texts } else { copied_numbers };
    let mut changes = copy(layout, sampler)?;
    changes.sort_by_key(|(piece, _)| *piece);
    Some(layout.document.print(&changes))
}

fn rearranged<T: Clone>(mut items: Vec<T>, way: usize, sampler: &mut Sampler) -> Vec<T> {
    let [a, b] = [0; 2].map(|_| sampler.index(items.len()));
    match way {
        0 => items.reverse(),
        1 => items.rotate_left(a),
        2 => sampler.shuffle(&mut items),
        3 if !items.is_empty() => items.swap(a, b),
        4 if !items.is_empty() => items[a] = items[b].clone(),
        _ => {}
    }
    items
}

fn copied_texts(layout: &Layout, sampler: &mut Sampler) -> Option<Changes> {
    let all = layout.texts();
    let (from, way) = (sampler.pick(&all)?, sampler.index(6));
    let source = layout.document.bytes(from);
    let mut targets = Vec::from_iter(all.into_iter().filter(|&own| own != from));
    if sampler.coin() {
        targets = Vec::from_iter(sampler.pick(&targets));
    }
    let change = |piece: usize| {
        let length = layout.document.bytes(piece).len();
        let letters = source.iter().copied().cycle().take(length).collect();
        (piece, Piece::Text(rearranged(letters, way, sampler).into()))
    };
    Some(targets.into_iter().map(change).collect()).filter(|all: &Changes| !all.is_empty())
}

/// From one field to another, or from the first half of a field to the second.
fn copied_numbers(layout: &Layout, sampler: &mut Sampler) -> Option<Changes> {
    let columns = layout.number_columns();
    let columns = Vec::from_iter(columns.iter().map(Vec::as_slice));
    let (mut from, mut to) = (sampler.pick(&columns)?, sampler.pick(&columns)?);
    if std::ptr::eq(from, to) {
        (from, to) = from.split_at(from.len() / 2);
    }
    let values = from.iter().map(|&piece| layout.document.piece(piece));
    let values = rearranged(values.cycle().take(to.len()).collect(), sampler.index(6), sampler);
    Some(to.iter().copied().zip(values).collect())
}

/// Two neighbours on a line change places. `None` if no line has two numbers.
pub fn swapped(layout: &Layout, sampler: &mut Sampler) -> Option<Vec<u8>> {
    let document = &layout.document;
    let has_neighbour = |&own: &usize| document.number(own).and(document.number(own + 1)).is_some();
    let first = sampler.pick(&Vec::from_iter((0..document.len()).filter(has_neighbour)))?;
    Some(document.print(&[(first, document.piece(first + 1)), (first + 1, document.piece(first))]))
}

/// Each whole number that is no index changes its sign.
pub fn negated(layout: &Layout) -> Vec<u8> {
    let integers =
        free_integers(layout).into_iter().map(|(piece, own)| (piece, own.saturating_neg()));
    with_integers(layout, &Vec::from_iter(integers))
}

pub(super) fn indices(layout: &Layout) -> HashSet<usize> {
    let references = layout.dimensions.iter().flat_map(|dimension| &dimension.references);
    references.map(|own| own.piece()).collect()
}

/// The whole numbers that are no indices, by their pieces.
pub(super) fn free_integers(layout: &Layout) -> Vec<(usize, i128)> {
    let indices = indices(layout);
    let pieces = layout.columns.iter().flat_map(|column| column.numbers.pieces());
    let integer = |piece: usize| Some((piece, layout.document.piece(piece).integer()?));
    let mut all = Vec::from_iter(pieces.filter(|own| !indices.contains(own)).filter_map(integer));
    all.sort_unstable();
    all
}

/// One of those, or two neighbours.
fn some_integers(layout: &Layout, sampler: &mut Sampler) -> Option<Vec<(usize, i128)>> {
    let all = free_integers(layout);
    let count = all.len().min(1 + usize::from(sampler.index(4) > 0));
    sampler.pick(&Vec::from_iter(all.windows(count.max(1)))).map(<[_]>::to_vec)
}

pub(super) fn with_integers(layout: &Layout, integers: &[(usize, i128)]) -> Vec<u8> {
    let change = |&(piece, value): &(usize, i128)| (piece, Piece::Number { value, places: 0 });
    layout.document.print(&Vec::from_iter(integers.iter().map(change)))
}

/// Puts the same digits into one or two numbers, for problems that read numbers digit by digit.
pub fn with_digits(
    layout: &Layout,
    sampler: &mut Sampler,
    is_valid: &dyn Fn(&[u8]) -> bool,
) -> Option<Vec<u8>> {
    let (mut integers, count) = (some_integers(layout, sampler)?, sampler.pick(&[1, 1, 2, 4, 18])?);
    let longer = (0..count).map_while(|_| {
        let digit = if sampler.index(3) == 0 { 0 } else { sampler.integer(0, 9) };
        for (_, value) in &mut integers {
            let length = value.checked_abs()?.checked_ilog10().unwrap_or(0) as usize + 1;
            let unit = 10_i128.checked_pow(sampler.index(length + 1) as u32)?;
            let put = if *value < 0 { -digit } else { digit };
            *value = ((*value / unit).checked_mul(10)? + put).checked_mul(unit)? + *value % unit;
        }
        Some(with_integers(layout, &integers)).filter(|input| is_valid(input))
    });
    longer.last()
}

/// Adds a usual modulus to one or two numbers. A program that overflows or hashes may see no change.
pub fn wrapped(
    layout: &Layout,
    sampler: &mut Sampler,
    is_valid: &dyn Fn(&[u8]) -> bool,
) -> Option<Vec<u8>> {
    let integers = some_integers(layout, sampler)?;
    let mut moduli = MODULI;
    sampler.shuffle(&mut moduli);
    moduli.into_iter().find_map(|modulus| {
        let moved = integers.iter().map(|&(piece, own)| (piece, own.saturating_add(modulus)));
        Some(with_integers(layout, &Vec::from_iter(moved))).filter(|input| is_valid(input))
    })
}

/// Multiplies one or two numbers by a power of two. Then each of some other numbers gets so large a power of two
/// added that its product with those stays the same in 64 bits. Returns the input before that, and each after it.
pub fn with_wrapping_products(
    layout: &Layout,
    sampler: &mut Sampler,
    is_valid: &dyn Fn(&[u8]) -> bool,
) -> Option<(Vec<u8>, ByPiece)> {
    let (factors, mut others) = (some_integers(layout, sampler)?, free_integers(layout));
    others.retain(|own| !factors.contains(own));
    sampler.shuffle(&mut others);
    let is_allowed = |bits: &u32| {
        let added = |&(piece, own): &(usize, i128)| [(piece, own.saturating_add(1 << bits))];
        others.first().is_some_and(|own| is_valid(&with_integers(layout, &added(own))))
    };
    let bits = [62, 59, 56, 49, 39, 32].into_iter().find(is_allowed)?;
    // A solution may divide by a common factor first.
    let factor = 1 << (64 - bits + sampler.pick(&[0, 4])?);
    let factors = factors.into_iter().map(|(piece, own)| (piece, own.saturating_mul(factor)));
    let factors = Vec::from_iter(factors);
    let after = others.iter().take(MOST_WRAPPED).filter_map(|&(piece, own)| {
        let mut all = [&factors[..], &[(piece, own.saturating_add(1 << bits))]].concat();
        all.sort_unstable();
        Some((piece, with_integers(layout, &all))).filter(|(_, input)| is_valid(input))
    });
    Some((with_integers(layout, &factors), after.collect()))
}

/// Multiplies or shifts the values that are no indices, as far as `is_valid` allows.
pub fn magnified(
    layout: &Layout,
    sampler: &mut Sampler,
    is_valid: &dyn Fn(&[u8]) -> bool,
) -> Option<Vec<u8>> {
    let indices = indices(layout);
    let (takes_all, shifts) = (sampler.index(3) > 0, sampler.index(4) == 0);
    let columns = layout.columns.iter().filter(|_| takes_all || sampler.coin());
    let pieces = columns.flat_map(|column| column.numbers.pieces());
    let number = |piece: usize| match layout.document.piece(piece) {
        Piece::Number { value, places } if places < 19 && !indices.contains(&piece) => {
            Some((piece, value, places))
        }
        _ => None,
    };
    let mut numbers = Vec::from_iter(pieces.filter_map(number));
    numbers.sort_unstable();
    let whole = |&(_, value, places): &(usize, i128, u32)| {
        value.unsigned_abs().div_ceil(10_u128.pow(places)) as i128
    };
    let largest = numbers.iter().map(whole).max()?.max(1);
    // One value that is off by one turns a tie into a near tie.
    let nudged = sampler.coin().then(|| sampler.index(numbers.len()));
    let at_most = |zeros: u32| {
        let limit = 10_i128.pow(zeros);
        let change = |(index, &(piece, value, places)): (usize, &(usize, i128, u32))| {
            let value = match shifts {
                true => value + (limit - largest) * 10_i128.pow(places),
                false => value * (limit / largest),
            };
            let nudge = if nudged == Some(index) { value.signum() } else { 0 };
            (piece, Piece::Number { value: value - nudge, places })
        };
        let changes = || Vec::from_iter(numbers.iter().enumerate().map(change));
        (limit > largest).then(|| layout.document.print(&changes())).filter(|input| is_valid(input))
    };
    (largest.ilog10() + 1..=18).map_while(at_most).last()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::spec::Spec;

    fn edits(
        spec: &str,
        input: &str,
        edit: fn(&Spec, &Layout, &mut Sampler) -> Option<Vec<u8>>,
    ) -> Vec<String> {
        let spec = Spec::parse("input.spec".as_ref(), spec).unwrap();
        let layout = spec.layout(input.as_bytes()).unwrap();
        let all = (0..80).filter_map(|seed| edit(&spec, &layout, &mut Sampler::new("edit", seed)));
        all.map(|bytes| String::from_utf8(bytes).unwrap()).collect()
    }

    #[test]
    fn values_grow_in_step_up_to_their_bound_and_indices_stay() {
        let all = edits(
            "n: int 1..9; a: int[n] 1..1e6; k: int 1..n",
            "3\n1 2 4\n2\n",
            |spec, layout, sampler| {
                magnified(layout, sampler, &|input| spec.validate(input).is_ok())
            },
        );
        assert!(all.contains(&"3\n250000 500000 1000000\n2\n".to_owned()), "{all:?}");
        assert!(all.contains(&"3\n999997 999998 1000000\n2\n".to_owned()), "{all:?}");
    }

    #[test]
    fn numbers_get_the_same_digit_or_a_modulus_and_stay_valid() {
        let spec = "a: int -999..999, b: int -999..999";
        let all = edits(spec, "12 -34\n", |spec, layout, sampler| {
            with_digits(layout, sampler, &|input| spec.validate(input).is_ok())
        });
        let digits = |input: &str| {
            let mut digits = Vec::from_iter(input.bytes().filter(u8::is_ascii_digit));
            digits.sort_unstable();
            digits
        };
        assert!(all.iter().any(|own| digits(own) == b"001234"), "{all:?}");
        assert!(all.iter().all(|own| own.contains(" -") && own.len() <= 9), "{all:?}");
        let all = edits(spec, "12 -34\n", |spec, layout, sampler| {
            wrapped(layout, sampler, &|input| spec.validate(input).is_ok())
        });
        let all = HashSet::<&str>::from_iter(all.iter().map(String::as_str));
        assert_eq!(all, HashSet::from(["268 222\n", "268 -34\n", "12 222\n"]));
    }

    #[test]
    fn fractions_that_were_equal_differ_and_their_cross_products_agree_in_64_bits() {
        let spec = "a: int 1..1e18, b: int 1..1e18, c: int 1..1e18, d: int 1..1e18";
        let all = edits(spec, "3 6 1 2\n", |spec, layout, sampler| {
            let is_valid = |input: &[u8]| spec.validate(input).is_ok();
            Some(with_wrapping_products(layout, sampler, &is_valid)?.1.pop_first()?.1)
        });
        let only_seems_equal = |input: &&String| {
            let own =
                Vec::from_iter(input.split_whitespace().map(|own| own.parse::<u128>().unwrap()));
            let (left, right) = (own[0] * own[3], own[1] * own[2]);
            left != right && left as u64 == right as u64
        };
        assert!(all.iter().filter(only_seems_equal).count() > 20, "{all:?}");
    }

    #[test]
    fn a_string_becomes_a_rotation_of_another() {
        let spec = "n: int 1..9; s: string n of 'a-z'; t: string n of 'a-z'";
        let all = edits(spec, "3\nabc\nxxx\n", |_, layout, sampler| copied(layout, sampler));
        assert!(all.contains(&"3\nabc\nbca\n".to_owned()), "{all:?}");
    }
}
