//! Points that lie as random ones never do, and rectangles and segments that are made from those.
//! No stored test depends on these, so they may change.

use std::f64::consts::TAU;

use super::geometry::Point;
use super::sampler::Sampler;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    Line,
    /// A line of any slope, rounded.
    NearLine,
    Parabola,
    Circle,
    Grid,
    /// Few coordinates, which are the same on both axes and on both sides of the middle.
    Lattice,
}

/// How each point gets a second one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    /// The opposite corner of a rectangle that overlaps no other.
    Boxes,
    /// The same, stretched along one axis.
    Bars,
    /// The next point of a closed chain, or the other end of one of a few chords.
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figure {
    pub arrangement: Arrangement,
    pub pairing: Option<Pairing>,
    /// Decides what the figure leaves open, such as a slope, alike for every number of points.
    pub salt: u64,
}

impl Figure {
    pub fn random(has_pairs: bool, sampler: &mut Sampler) -> Self {
        use {Arrangement::*, Pairing::*};
        let pairing = sampler.pick(&[Boxes, Bars, Closed]).filter(|_| has_pairs);
        let arrangements: &[_] = match pairing {
            None => &[Line, NearLine, Parabola, Circle, Circle, Grid, Lattice],
            Some(Boxes) => &[Line, NearLine, Parabola, Circle, Grid],
            Some(Bars) => &[Line, NearLine, NearLine, Parabola],
            Some(Closed) => &[Lattice, Lattice, Lattice, Circle],
        };
        let arrangement = sampler.pick(arrangements).unwrap_or(Line);
        Self { arrangement, pairing, salt: sampler.between(0, u64::MAX) }
    }

    /// Only a line with four coordinates has room for a second point.
    pub fn for_coordinates(self, count: usize) -> Self {
        Self { pairing: self.pairing.filter(|_| count == 4), ..self }
    }

    pub fn words(self) -> String {
        let what = match self.pairing {
            None => "",
            Some(Pairing::Boxes) => "as small rectangles ",
            Some(Pairing::Bars) => "as bars ",
            Some(Pairing::Closed) => "as a closed figure ",
        };
        let place = match self.arrangement {
            Arrangement::Line => "on a line",
            Arrangement::NearLine => "close to a line",
            Arrangement::Parabola => "on a parabola",
            Arrangement::Circle => "on a circle",
            Arrangement::Grid => "in a grid",
            Arrangement::Lattice => "on a few symmetric coordinates",
        };
        format!("{what}{place}")
    }

    /// From the origin to `far`. Without a pairing, only the first point of each pair counts. Where there
    /// is too little room, they repeat or overlap.
    pub fn draw(self, count: usize, far: Point, sampler: &mut Sampler) -> Vec<[Point; 2]> {
        let fixed = &mut Sampler::new("figure", self.salt);
        let [is_turned, is_mirrored, is_shuffled] = [(); 3].map(|()| fixed.coin());
        let far = if is_turned { (far.1, far.0) } else { far };
        let mut points = |count| self.arrangement.points(count, far, fixed, sampler);
        let mut pairs = match self.pairing {
            None => points(count).0.into_iter().map(|own| [own; 2]).collect(),
            Some(Pairing::Closed) => closed(points(count).0, sampler),
            Some(pairing) => {
                let (points, gap) = points(count);
                rectangles(
                    &points,
                    gap,
                    (pairing == Pairing::Bars).then_some(far.1),
                    fixed,
                    sampler,
                )
            }
        };
        let is_rectangle = matches!(self.pairing, Some(Pairing::Boxes | Pairing::Bars));
        for pair in &mut pairs {
            let [a, b] = pair.map(|(x, y)| {
                let (x, y) = (x.clamp(0, far.0), y.clamp(0, far.1));
                let y = if is_mirrored { far.1 - y } else { y };
                if is_turned { (y, x) } else { (x, y) }
            });
            let corners = [(a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1))];
            *pair = if is_rectangle { corners } else { [a, b] };
        }
        if is_shuffled {
            sampler.shuffle(&mut pairs);
        }
        pairs
    }
}

/// `amount * done / all`, which does not overflow.
fn part(amount: i128, done: i128, all: i128) -> i128 {
    amount / all * done + amount % all * done / all
}

impl Arrangement {
    /// With a distance that any two of them keep on one of the axes.
    fn points(
        self,
        count: usize,
        (width, height): Point,
        fixed: &mut Sampler,
        sampler: &mut Sampler,
    ) -> (Vec<Point>, i128) {
        let (all, each) = (count.max(1) as i128, 0..count as i128);
        let (step, side) = ((width / all).max(1), (all - 1).isqrt() + 1);
        let rise = [height, height - 1, fixed.integer(0, height), 0][fixed.index(4)].max(0);
        let base = (height - rise) / 2;
        match self {
            Self::Line => (each.map(|own| (own * step, base + own * (rise / all))).collect(), step),
            Self::NearLine => {
                let point = |own| {
                    let x = own * step + sampler.integer(0, step / 2);
                    (x, base + (rise as f64 * (x as f64 / (step * all) as f64)) as i128)
                };
                (each.map(point).collect(), step - step / 2)
            }
            Self::Parabola => {
                let rise = if fixed.coin() { height } else { height.min(all * all) };
                let y = |own| base.min(height - rise) + part(part(rise, own, all), own, all);
                (each.map(|own| (own * step, y(own))).collect(), step)
            }
            Self::Circle => {
                let gap = width.min(height) / (2 * all);
                let radius = (width.min(height) - gap) as f64 / 2.0;
                let point = |own| {
                    let (sine, cosine) = (TAU * own as f64 / all as f64).sin_cos();
                    [cosine, sine].map(|own| (radius * (1.0 + own)).round() as i128).into()
                };
                (each.map(point).collect(), gap)
            }
            Self::Grid => {
                let gap = if fixed.index(3) == 0 { 1 } else { (width.min(height) / side).max(1) };
                (each.map(|own| (own / side * gap, own % side * gap)).collect(), gap)
            }
            Self::Lattice => (lattice(count, (width, height), fixed, sampler), 1),
        }
    }
}

/// Different ones, in the order of their angles around the middle.
fn lattice(count: usize, far: Point, fixed: &mut Sampler, sampler: &mut Sampler) -> Vec<Point> {
    let reach = (count.isqrt() as i128 + 1) / 2 + fixed.integer(0, 1);
    let (spacing, half) = (fixed.index(4), far.0.min(far.1) / 2);
    let offset = |own: i128| match spacing {
        0 => own,
        // Next to the middle and next to the ends, where a key that is made of both coordinates collides.
        1 if 2 * own.abs() <= reach => own,
        1 => own.signum() * (half - reach + own.abs()),
        _ => own * (half / reach.max(1)).max(1),
    };
    let row = |x| (-reach..=reach).map(move |y| (x, y));
    let mut all = Vec::from_iter((-reach..=reach).flat_map(row));
    sampler.shuffle(&mut all);
    all.truncate(count);
    let angle = |&(x, y): &Point| (y as f64 - 0.2).atan2(x as f64 - 0.1);
    all.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    all.into_iter().map(|(x, y)| (far.0 / 2 + offset(x), far.1 / 2 + offset(y))).collect()
}

/// As many segments as there are points. Some of the points go unused, to make room for the chords.
fn closed(mut points: Vec<Point>, sampler: &mut Sampler) -> Vec<[Point; 2]> {
    let count = points.len();
    let chords = sampler.index(count.saturating_sub(3).min(4));
    (0..chords).for_each(|_| _ = points.remove(sampler.index(points.len())));
    if sampler.index(3) == 0 {
        sampler.shuffle(&mut points);
    }
    let corners = points.len();
    let mut ends = Vec::from_iter((0..corners).map(|own| (own, own + 1)));
    ends.extend((0..chords).map(|_| {
        let from = sampler.index(corners);
        (from, from + 2 + sampler.index(corners - 3))
    }));
    ends.into_iter().map(|(from, to)| [points[from], points[to % corners]]).collect()
}

/// Each has its point on its left side. With a `height`, they are bars that reach up and down from there.
fn rectangles(
    points: &[Point],
    gap: i128,
    height: Option<i128>,
    fixed: &mut Sampler,
    sampler: &mut Sampler,
) -> Vec<[Point; 2]> {
    let gap = gap.max(1);
    let (least, most) = [(1, 1), (gap, gap), (1, gap)][fixed.index(3)];
    let reach = height.map(|own| [1, gap, own / 4, own][fixed.index(4)].max(1));
    // Bars that all end at their points leave the least room between them.
    let is_tight = fixed.coin();
    let rectangle = |&(x, y): &Point| {
        let [width, height] = [(); 2].map(|()| sampler.integer(least, most));
        let (below, above) = match reach.map(|own| [0, 1].map(|least| sampler.integer(least, own)))
        {
            None => (0, height),
            Some([_, length]) if is_tight && sampler.coin() => (length, 1),
            Some([_, length]) if is_tight => (0, length),
            Some(both) => both.into(),
        };
        [(x, y - below), (x + width, y + above)]
    };
    points.iter().map(rectangle).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::super::geometry::turn;
    use super::*;

    const FAR: Point = (2_000_000, 2_000_000);

    fn figures(is_wanted: impl Fn(Figure) -> bool) -> Vec<(Figure, Vec<[Point; 2]>)> {
        let sampler = &mut Sampler::new("figures", 1);
        let all = Vec::from_iter((0..400).map(|turn| Figure::random(turn % 2 == 0, sampler)));
        let wanted = all.into_iter().filter(|own| is_wanted(*own));
        let drawn = Vec::from_iter(wanted.map(|own| (own, own.draw(20, FAR, sampler))));
        assert!(drawn.len() > 5);
        drawn
    }

    #[test]
    fn every_figure_has_its_count_and_stays_in_its_box_however_small_or_large() {
        let sampler = &mut Sampler::new("boxes", 1);
        let huge = 2 * 10_i128.pow(36);
        for turn in 0..3000 {
            let (figure, count) = (Figure::random(turn % 2 == 0, sampler), sampler.index(30));
            let far = [(0, 0), (1, 5), (40, 3), FAR, (huge, huge)][turn % 5];
            let pairs = figure.draw(count, far, sampler);
            let is_inside = |(x, y): &Point| (0..=far.0).contains(x) && (0..=far.1).contains(y);
            assert!(pairs.len() == count && pairs.iter().flatten().all(is_inside), "{figure:?}");
        }
    }

    #[test]
    fn points_differ_and_those_on_a_line_are_collinear() {
        for (figure, pairs) in figures(|own| own.pairing.is_none()) {
            assert_eq!(HashSet::<&[Point; 2]>::from_iter(&pairs).len(), 20, "{figure:?}");
            let is_straight =
                pairs.windows(3).all(|own| turn(own[0][0], own[1][0], own[2][0]).is_eq());
            assert!(is_straight || figure.arrangement != Arrangement::Line, "{figure:?}");
        }
    }

    #[test]
    fn rectangles_have_an_area_and_do_not_overlap() {
        for (figure, pairs) in figures(|own| own.pairing.is_some_and(|own| own != Pairing::Closed))
        {
            for (index, [low, high]) in pairs.iter().enumerate() {
                let overlaps = |[from, to]: &[Point; 2]| {
                    from.0 < high.0 && low.0 < to.0 && from.1 < high.1 && low.1 < to.1
                };
                assert!(low.0 < high.0 && low.1 < high.1, "{figure:?}");
                assert!(!pairs[..index].iter().any(overlaps), "{figure:?}");
            }
        }
    }

    #[test]
    fn a_closed_figure_has_no_loose_end() {
        for (figure, pairs) in figures(|own| own.pairing == Some(Pairing::Closed)) {
            let mut degrees = HashMap::new();
            pairs.iter().flatten().for_each(|own| *degrees.entry(own).or_insert(0) += 1);
            assert!(degrees.values().all(|own| *own >= 2), "{figure:?}");
            assert!(pairs.iter().all(|[from, to]| from != to), "{figure:?}");
        }
    }
}
