//! Checking what has to hold between the passes through a block: columns, points and polygons.

use std::cmp::Ordering;

use super::elements::{first_repeat, out_of_pattern};
use super::reader::{Read, Reader};
use crate::generators::geometry::{self, Point};
use crate::input::picture::{Figure, Plot};
use crate::input::spec::model::{Across, Outline, Points};

/// For each pass: one or two values, and the offset of the first.
pub type Seen = Vec<(Point, usize)>;

impl<'a> Reader<'a> {
    pub fn note_pass(&self, across: &Across) -> (Point, usize) {
        let [first, second] = match across {
            Across::Column(field, _) => [*field; 2],
            Across::Points(points) => points.axes,
        }
        .map(|field| self.spec.fields[field].slot);
        ((self.values[first], self.values[second]), self.offsets[first])
    }

    pub fn check_across(&mut self, across: &'a Across, seen: &Seen) -> Read<()> {
        let points = match across {
            Across::Points(points) => points,
            Across::Column(field, pattern) => {
                let values = Vec::from_iter(seen.iter().map(|&((value, _), at)| (value, at)));
                let Some((index, expected)) = out_of_pattern(*pattern, &values) else {
                    return Ok(());
                };
                let field = &self.spec.fields[*field];
                self.latest = (&field.name, &field.span);
                let name = format!("{}[{}]", field.name, index + 1);
                return Err(self.unexpected(seen[index].1, name, expected));
            }
        };
        let list = Vec::from_iter(seen.iter().map(|&(point, _)| point));
        if let Some((index, expected, found)) = flaw(points, seen, &list) {
            self.latest.1 = &self.spec.blocks[self.spec.fields[points.axes[0]].block].span;
            let at = seen.get(index).map_or(self.cursor.at, |&(_, at)| at);
            let name = format!("{}[{}]", points.name, index + 1);
            return Err(self.fault(at, name, expected.to_owned(), found));
        }
        if let Some(figures) = &mut self.figures {
            let [x, y] =
                points.axes.map(|axis| 10_f64.powi(self.spec.fields[axis].places() as i32));
            let places =
                list.iter().map(|point| (point.0 as f64 / x, point.1 as f64 / y)).collect();
            figures.push(Figure::Plot(Plot { places, is_polygon: points.outline.is_polygon() }));
        }
        Ok(())
    }
}

/// The point at fault, what was expected and what was found.
fn flaw(points: &Points, seen: &Seen, list: &[Point]) -> Option<(usize, &'static str, String)> {
    if points.outline == Outline::Any {
        return None;
    }
    if let Some((index, earlier)) = first_repeat(seen) {
        return Some((index, "a new point", format!("point {} again", earlier + 1)));
    }
    if !points.outline.is_polygon() {
        let index =
            (points.outline == Outline::General).then(|| geometry::first_collinear(list))??;
        return Some((index, "no three points on a line", "one in line with two before it".into()));
    }
    if list.len() < 3 {
        return Some((0, "at least 3 vertices", list.len().to_string()));
    }
    if let Some((first, second)) = geometry::crossing(list) {
        let found = format!("that its side meets the side from vertex {}", first + 1);
        return Some((second, "a simple polygon", found));
    }
    let way = geometry::orientation(list);
    if points.turning == way.reverse() {
        let wanted = if way.is_gt() { "clockwise order" } else { "counterclockwise order" };
        return Some((0, wanted, "the other".to_owned()));
    }
    geometry::turns(list).enumerate().find_map(|(index, turn)| match turn {
        Ordering::Equal if points.is_strict => Some((index, "a corner", "a straight angle".into())),
        _ if turn == way.reverse() && points.outline == Outline::Convex => {
            Some((index, "a convex polygon", "a turn the other way".to_owned()))
        }
        _ => None,
    })
}
