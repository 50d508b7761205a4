//! Shearing the points of an input until they are nearly on one line. Every cross product keeps its size while the
//! coordinates grow, so rounding hides it. Fractions, as pairs, become nearly equal in the same way.

use super::layout::Layout;
use super::related_edits::{free_integers, with_integers};
use crate::generators::Sampler;

/// Each multiplies the coordinates by about two.
const STEPS: std::ops::Range<usize> = 12..90;
/// A longer run of numbers is a list.
const MOST_IN_A_ROW: usize = 6;

/// As far as `is_valid` allows. `None` if there are not several points, or no room.
pub fn sheared(
    layout: &Layout,
    sampler: &mut Sampler,
    is_valid: &dyn Fn(&[u8]) -> bool,
) -> Option<Vec<u8>> {
    let (integers, columns) = (free_integers(layout), layout.number_columns());
    let rows = integers.chunk_by(|a, b| a.0 + 1 == b.0).filter(|own| own.len() <= MOST_IN_A_ROW);
    let is_point = |[x, y]: &[(usize, i128); 2]| {
        !columns.iter().any(|own| own.contains(&x.0) && own.contains(&y.0))
    };
    let points = Vec::from_iter(rows.flat_map(|own| own.as_chunks().0).copied().filter(is_point));
    (points.len() > 1).then_some(())?;
    let factors = Vec::from_iter((0..STEPS.end).map(|_| sampler.integer(1, 2)));
    let after = |steps: usize| {
        let moved = points.iter().flat_map(|&[(first, x), (second, y)]| {
            let step = |(x, y): (i128, i128), factor: &i128| {
                (x.saturating_mul(*factor).saturating_add(y), x)
            };
            let (x, y) = factors[..steps].iter().fold((x, y), step);
            [(first, x), (second, y)]
        });
        with_integers(layout, &Vec::from_iter(moved))
    };
    // An even number of steps keeps the sign of a cross product too.
    let all = Vec::from_iter(STEPS.step_by(2));
    is_valid(&after(STEPS.start)).then_some(())?;
    let count = all.partition_point(|&steps| is_valid(&after(steps)));
    Some(after(*all[..count].last()?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::spec::Spec;

    fn shear(spec: &str, input: &str) -> Option<Vec<i128>> {
        let spec = Spec::parse("input.spec".as_ref(), spec).unwrap();
        let (layout, sampler) =
            (spec.layout(input.as_bytes()).unwrap(), &mut Sampler::new("shear", 1));
        let text = String::from_utf8(sheared(&layout, sampler, &|own| spec.validate(own).is_ok())?)
            .unwrap();
        Some(text.split_whitespace().map(|own| own.parse().unwrap()).collect())
    }

    #[test]
    fn a_cross_product_stays_and_a_double_cannot_hold_its_terms() {
        let spec = "n: int 1..9\nrepeat n { x: int -1e12..1e12, y: int -1e12..1e12 }";
        let [2, a, b, c, d] = shear(spec, "2\n2 1\n-1 3\n").unwrap()[..] else { panic!() };
        assert_eq!(a * d - b * c, 7);
        assert!((a * d).abs() > 1 << 60);
    }

    #[test]
    fn a_list_has_no_points_and_small_bounds_leave_no_room() {
        assert_eq!(shear("n: int 1..9; a: int[n] 0..1e18", "4\n1 2 3 4\n"), None);
        assert_eq!(
            shear("a: int 0..99, b: int 0..99, c: int 0..99, d: int 0..99", "1 2 3 4\n"),
            None
        );
    }
}
