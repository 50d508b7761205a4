//! Points and polygons in a box, and the exact tests that they are what they claim to be.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashSet};

use super::numbers::is_prime;
use super::{Kind, Sampler, Shape, arrays};

pub type Point = (i128, i128);

/// Up to this size, a cross product of differences fits 128 bits.
pub const MAX_COORDINATE: i128 = 10_i128.pow(18);
/// Few points are drawn freely and then checked, which reaches every set of them.
const FEW: usize = 12;
const TRIES: usize = 30;

/// `Greater` for a turn to the left.
pub fn turn(a: Point, b: Point, c: Point) -> Ordering {
    ((b.0 - a.0) * (c.1 - a.1)).cmp(&((b.1 - a.1) * (c.0 - a.0)))
}

/// The same for two vectors exactly if they are parallel.
fn direction((x, y): Point) -> Point {
    let (mut divisor, mut rest) = (x.abs(), y.abs());
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    let divisor = divisor.max(1) * if (x, y) < (0, 0) { -1 } else { 1 };
    (x / divisor, y / divisor)
}

/// The first point that is on a line through two earlier ones. The points have to differ.
pub fn first_collinear(points: &[Point]) -> Option<usize> {
    (2..points.len()).find(|&last| {
        let (x, y) = points[last];
        let upward = |own: &Point| (own.0 - x, own.1 - y).max((x - own.0, y - own.1));
        let mut vectors = Vec::from_iter(points[..last].iter().map(upward));
        vectors.sort_unstable_by(|&a, &b| turn((0, 0), b, a));
        vectors.windows(2).any(|pair| turn((0, 0), pair[0], pair[1]).is_eq())
    })
}

/// How a polygon turns at each vertex.
pub fn turns(polygon: &[Point]) -> impl Iterator<Item = Ordering> {
    let count = polygon.len();
    (0..count).map(move |at| {
        turn(polygon[(at + count - 1) % count], polygon[at], polygon[(at + 1) % count])
    })
}

/// `Greater` if a simple polygon runs counterclockwise. It turns that way at its least vertex.
pub fn orientation(polygon: &[Point]) -> Ordering {
    polygon.iter().zip(turns(polygon)).min().map_or(Ordering::Equal, |(_, turn)| turn)
}

/// A side of a polygon, ordered from bottom to top among those that one vertical line meets.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Side {
    left: Point,
    right: Point,
    number: usize,
}

impl Ord for Side {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.left > other.left {
            return other.cmp(self).reverse();
        }
        let under = |point| turn(self.left, self.right, point).reverse();
        under(other.left).then(under(other.right)).then(self.number.cmp(&other.number))
    }
}

impl PartialOrd for Side {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Side {
    fn meets(&self, other: &Self) -> bool {
        let straddles = |a: &Self, b: &Self| {
            turn(a.left, a.right, b.left) as i8 * turn(a.left, a.right, b.right) as i8 <= 0
        };
        self.left.max(other.left) <= self.right.min(other.right)
            && straddles(self, other)
            && straddles(other, self)
    }
}

/// Two sides that meet where they should not, each by its first vertex. The vertices have to differ.
/// This is Shamos and Hoey's sweep.
pub fn crossing(polygon: &[Point]) -> Option<(usize, usize)> {
    let count = polygon.len();
    let vertex = |at: usize| polygon[at % count];
    let doubles_back = |&at: &usize| {
        let (a, b, c) = (vertex(at), vertex(at + 1), vertex(at + 2));
        turn(a, b, c).is_eq() && (a < b) == (c < b)
    };
    if let Some(at) = (0..count).find(doubles_back) {
        return Some((at, (at + 1) % count));
    }
    let side = |number: usize| {
        let (a, b) = (vertex(number), vertex(number + 1));
        Side { left: a.min(b), right: a.max(b), number }
    };
    let ends = |own: Side| [(own.left, true, own.number), (own.right, false, own.number)];
    let mut events = Vec::from_iter((0..count).map(side).flat_map(ends));
    events.sort_unstable();
    let clash = |a: Option<&Side>, b: Option<&Side>| {
        let (a, b) = (a?, b?);
        let are_neighbours = [1, count - 1].contains(&a.number.abs_diff(b.number));
        (!are_neighbours && a.meets(b)).then(|| (a.number.min(b.number), a.number.max(b.number)))
    };
    let mut open = BTreeSet::new();
    events.into_iter().find_map(|(_, starts, number)| {
        let own = side(number);
        open.remove(&own);
        let (below, above) = (open.range(..own).next_back(), open.range(own..).next());
        if !starts {
            return clash(below, above);
        }
        let found = clash(below, Some(&own)).or(clash(Some(&own), above));
        open.insert(own);
        found
    })
}

/// Each function here draws from `(0, 0)` to `far`, and gives `None` if it finds no room.
pub fn distinct(count: usize, far: Point, sampler: &mut Sampler) -> Option<Vec<Point>> {
    let (height, cells) = (far.1 + 1, (far.0 + 1) * (far.1 + 1));
    let uniform = Shape::Each(Kind::Uniform);
    let cells = (count as i128 <= cells)
        .then(|| arrays::draw_distinct(uniform, count, 0, cells - 1, sampler))?;
    Some(cells.into_iter().map(|cell| (cell / height, cell % height)).collect())
}

/// No three on a line. A line meets a parabola twice at most, also modulo a prime.
pub fn in_general_position(count: usize, far: Point, sampler: &mut Sampler) -> Option<Vec<Point>> {
    for _ in (0..TRIES).filter(|_| count <= FEW) {
        let points = distinct(count, far, sampler)?;
        if first_collinear(&points).is_none() {
            return Some(points);
        }
    }
    let side = far.0.min(far.1) + 1;
    let prime = (count.max(2) as i128..=side).rev().find(|&own| is_prime(own as u64))?;
    let [a, b, c] = [1, 0, 0].map(|least| sampler.integer(least, prime - 1));
    let xs = arrays::draw_distinct(Shape::Each(Kind::Uniform), count, 0, prime - 1, sampler);
    Some(xs.into_iter().map(|x| (x, ((a * x + b) % prime * x + c) % prime)).collect())
}

/// Counterclockwise. It runs from the least point to the greatest below their line, and back above it.
pub fn simple_polygon(count: usize, far: Point, sampler: &mut Sampler) -> Option<Vec<Point>> {
    let draw = |sampler: &mut Sampler| {
        let apart = sampler.coin().then(|| in_general_position(count, far, sampler)).flatten();
        let mut points = apart.or_else(|| distinct(count, far, sampler))?;
        let is_turned = sampler.coin();
        points.sort_unstable_by_key(|&(x, y)| if is_turned { (y, x) } else { (x, y) });
        let (first, last) = (*points.first()?, *points.last()?);
        let has_lower = points.iter().any(|&own| turn(first, last, own).is_lt());
        let is_upper = |&own: &Point| match turn(first, last, own) {
            Ordering::Equal => has_lower && own != first && own != last,
            side => side.is_gt(),
        };
        let (upper, mut polygon): (Vec<_>, Vec<_>) = points.into_iter().partition(is_upper);
        polygon.extend(upper.into_iter().rev());
        orientation(&polygon).is_gt().then_some(polygon)
    };
    (0..TRIES).find_map(|_| draw(sampler))
}

/// Counterclockwise, with no straight angle: some vertices of a polygon whose opposite sides are parallel.
pub fn convex_polygon(count: usize, far: Point, sampler: &mut Sampler) -> Option<Vec<Point>> {
    let half = count.div_ceil(2).max(2);
    let mut sides = random_sides(count.max(2), far, sampler)
        .or_else(|| random_sides(half, far, sampler))
        .or_else(|| shortest_sides(half, far))?;
    sides.sort_unstable_by(|&a, &b| turn((0, 0), b, a));
    let back = Vec::from_iter(sides.iter().map(|&(x, y)| (-x, -y)));
    let step = |at: &mut Point, (x, y): Point| {
        *at = (at.0 + x, at.1 + y);
        Some(*at)
    };
    let all = Vec::from_iter(sides.into_iter().chain(back).scan((0, 0), step));
    let mut fit = |axis: fn(&Point) -> i128| {
        let (least, most) = (all.iter().map(axis).min()?, all.iter().map(axis).max()?);
        Some(sampler.integer(0, axis(&far) - (most - least)) - least)
    };
    let shift = (fit(|point| point.0)?, fit(|point| point.1)?);
    let kept = arrays::draw_distinct(Shape::Sorted, count, 0, all.len() as i128 - 1, sampler);
    let vertex = |at: i128| (all[at as usize].0 + shift.0, all[at as usize].1 + shift.1);
    Some(kept.into_iter().map(vertex).collect())
}

fn random_sides(count: usize, far: Point, sampler: &mut Sampler) -> Option<Vec<Point>> {
    let (width, height) = (far.0 / count as i128, far.1 / count as i128);
    let mut seen = HashSet::new();
    let drawn =
        (0..8 * count).map(|_| (sampler.integer(0, width), sampler.integer(-height, height)));
    let new = drawn.filter(|&side| side > (0, 0) && seen.insert(direction(side)));
    Some(Vec::from_iter(new.take(count))).filter(|sides| sides.len() == count)
}

fn shortest_sides(count: usize, far: Point) -> Option<Vec<Point>> {
    let of_length = |length: i128| {
        (0..length).flat_map(move |step| [(step, length - step), (length - step, -step)])
    };
    let mut seen = HashSet::new();
    let all =
        (1..).flat_map(of_length).filter(|&side| side == direction(side) && seen.insert(side));
    let sides = Vec::from_iter(all.take(count));
    let (width, height) = sides.iter().fold((0, 0), |(w, h), (x, y)| (w + x, h + y.abs()));
    (width <= far.0 && height <= far.1).then_some(sides)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn crosses_by_every_pair(polygon: &[Point]) -> bool {
        let count = polygon.len();
        let side = |number: usize| {
            let (a, b) = (polygon[number], polygon[(number + 1) % count]);
            Side { left: a.min(b), right: a.max(b), number }
        };
        let is_on = |point, own: Side| own.meets(&Side { left: point, right: point, number: 0 });
        (0..count).any(|a| {
            let next = (a + 1) % count;
            is_on(polygon[a], side(next))
                || is_on(polygon[(a + 2) % count], side(a))
                || (a + 2..count).any(|b| b - a < count - 1 && side(a).meets(&side(b)))
        })
    }

    #[test]
    fn the_sweep_agrees_with_trying_every_pair_of_sides() {
        let (mut sampler, mut simple) = (Sampler::new("sweep", 1), 0);
        for round in 0..20_000 {
            let polygon = distinct(3 + round % 5, (3, 3), &mut sampler).unwrap();
            assert_eq!(
                crossing(&polygon).is_some(),
                crosses_by_every_pair(&polygon),
                "{polygon:?}"
            );
            simple += usize::from(crossing(&polygon).is_none());
        }
        assert!((2000..18_000).contains(&simple), "{simple}");
    }

    #[test]
    fn what_is_drawn_has_its_shape_and_fits_its_box() {
        let mut sampler = Sampler::new("shapes", 1);
        for (count, side) in [(3, 1), (4, 1), (5, 4), (7, 9), (60, 100), (900, 5000), (50, 1 << 60)]
        {
            let far = (side, side);
            let convex = convex_polygon(count, far, &mut sampler).unwrap();
            assert!(turns(&convex).all(Ordering::is_gt), "{convex:?}");
            let general = in_general_position(count, far, &mut sampler).unwrap();
            assert_eq!(first_collinear(&general), None);
            let simple = simple_polygon(count, far, &mut sampler).unwrap();
            assert_eq!((crossing(&simple), crossing(&convex)), (None, None), "{simple:?}");
            for points in [convex, general, simple] {
                assert_eq!(HashSet::<&Point>::from_iter(&points).len(), count);
                assert!(points.iter().all(|&(x, y)| x.min(y) >= 0 && x.max(y) <= side));
            }
        }
        assert_eq!(convex_polygon(5, (1, 1), &mut sampler), None);
    }
}
