//! Rinks: a line `rows cols`, then rows of `G` (the gate), `D` (the drain), `.` (ice) and `#`.
//!
//! Hardly any random rink has a run, so most families start from a planted path.

mod grid;
mod path;
#[cfg(test)]
mod tests;

use super::family::Family;
use super::params::{Accepts, Param, Values};
use super::sampler::Sampler;
use crate::util::{Error, Result};
use grid::Shape;

const MAX_CELLS: i64 = 4_000_000;
/// A start can be walled in, so families that put up walls try again.
const ATTEMPTS: usize = 200;

const ROWS: Param = Param {
    name: "rows",
    default: "1..4",
    about: "height",
    accepts: Accepts::Integers(1, MAX_CELLS),
};
const COLS: Param = Param {
    name: "cols",
    default: "1..5",
    about: "width",
    accepts: Accepts::Integers(1, MAX_CELLS),
};
const CELLS: Param = Param {
    name: "cells",
    default: "2..4000000",
    about: "bounds on rows × cols",
    accepts: Accepts::Integers(1, MAX_CELLS),
};
const BLOCKED: Param = Param {
    name: "blocked",
    default: "0..30",
    about: "percentage of blocked cells to aim for",
    accepts: Accepts::Integers(0, 100),
};
const ENDS: Param = Param {
    name: "ends",
    default: "anywhere",
    about: "where the gate and the drain are",
    accepts: Accepts::Words(&["anywhere", "corners", "diagonal"]),
};
const WITH_OBSTACLES: &[Param] = &[ROWS, COLS, CELLS, BLOCKED];

pub static FAMILIES: &[Family] = &[
    Family {
        name: "rink.random",
        about: "Obstacles and ends at random; most have no run",
        params: WITH_OBSTACLES,
        generate: random,
    },
    Family {
        name: "rink.planted",
        about: "The ice is a random path, so there is a run",
        params: WITH_OBSTACLES,
        generate: planted,
    },
    Family {
        name: "rink.open",
        about: "No obstacles",
        params: &[ROWS, COLS, CELLS, ENDS],
        generate: open,
    },
    Family {
        name: "rink.corridor",
        about: "A winding corridor, one cell wide: exactly one run",
        params: &[ROWS, COLS, CELLS],
        generate: corridor,
    },
    Family {
        name: "rink.miscoloured",
        about: "Connected ice that chessboard colouring rules out",
        params: WITH_OBSTACLES,
        generate: miscoloured,
    },
    Family {
        name: "rink.dead-end",
        about: "Connected ice that passes colouring, yet has no run",
        params: WITH_OBSTACLES,
        generate: dead_end,
    },
    Family {
        name: "rink.sealed",
        about: "A run, but for some ice that is sealed off",
        params: WITH_OBSTACLES,
        generate: sealed,
    },
];

/// Draws a shape, and how many of its cells to leave unblocked.
fn shape_and_ice(values: &Values, fewest: usize, sampler: &mut Sampler) -> Result<(Shape, usize)> {
    let shape = Shape::draw(values, fewest as i64, sampler)?;
    let blocked = shape.area() * values.draw("blocked", sampler) as usize / 100;
    Ok((shape, (shape.area() - blocked).max(fewest)))
}

fn two_different(count: usize, sampler: &mut Sampler) -> (usize, usize) {
    let first = sampler.index(count);
    (first, (first + 1 + sampler.index(count - 1)) % count)
}

fn print_run(shape: Shape, path: &[usize], other_ice: &[usize]) -> Vec<u8> {
    shape.print(path.iter().chain(other_ice).copied(), path[0], path[path.len() - 1])
}

fn retry(mut attempt: impl FnMut() -> Result<Option<Vec<u8>>>) -> Result<Vec<u8>> {
    let found = (0..ATTEMPTS).find_map(|_| attempt().transpose());
    found.unwrap_or_else(|| Err(Error::usage("a rink of this size is too small for the family")))
}

fn random(values: &Values, sampler: &mut Sampler) -> Result<Vec<u8>> {
    let (shape, ice) = shape_and_ice(values, 2, sampler)?;
    let mut cells: Vec<usize> = (0..shape.area()).collect();
    sampler.shuffle(&mut cells);
    Ok(shape.print(cells[..ice].iter().copied(), cells[0], cells[1]))
}

fn planted(values: &Values, sampler: &mut Sampler) -> Result<Vec<u8>> {
    retry(|| {
        let (shape, ice) = shape_and_ice(values, 2, sampler)?;
        let path = path::grow(shape, sampler.index(shape.area()), &[], ice, sampler);
        Ok((path.len() >= 2).then(|| print_run(shape, &path, &[])))
    })
}

fn open(values: &Values, sampler: &mut Sampler) -> Result<Vec<u8>> {
    let shape = Shape::draw(values, 2, sampler)?;
    let (gate, drain) = match values.word("ends") {
        "diagonal" => (0, shape.area() - 1),
        "corners" => {
            let mut corners = shape.corners().to_vec();
            corners.sort_unstable();
            corners.dedup();
            let (gate, drain) = two_different(corners.len(), sampler);
            (corners[gate], corners[drain])
        }
        _ => two_different(shape.area(), sampler),
    };
    Ok(shape.print(0..shape.area(), gate, drain))
}

fn corridor(values: &Values, sampler: &mut Sampler) -> Result<Vec<u8>> {
    let shape = Shape::draw(values, 2, sampler)?;
    let mut path = path::corridor(shape, shape.corners()[sampler.index(4)], sampler);
    if sampler.coin() {
        path.reverse();
    }
    Ok(print_run(shape, &path, &[]))
}

/// Colours alternate along a path, so colouring allows just the ends that match the path's own.
fn colouring_allows(length: usize, (gate, drain): (usize, usize)) -> bool {
    gate % 2 + drain % 2 == (length - 1) % 2
}

fn miscoloured(values: &Values, sampler: &mut Sampler) -> Result<Vec<u8>> {
    retry(|| {
        let (shape, ice) = shape_and_ice(values, 3, sampler)?;
        let path = path::grow(shape, sampler.index(shape.area()), &[], ice, sampler);
        if path.len() < 3 {
            return Ok(None);
        }
        let mut ends = (0..ATTEMPTS).map(|_| two_different(path.len(), sampler));
        let ends = ends.find(|&ends| !colouring_allows(path.len(), ends));
        Ok(ends.map(|(gate, drain)| shape.print(path.iter().copied(), path[gate], path[drain])))
    })
}

/// A cell with one way in has to be an end of any run, and here it is neither.
fn dead_end(values: &Values, sampler: &mut Sampler) -> Result<Vec<u8>> {
    retry(|| {
        let (shape, ice) = shape_and_ice(values, 4, sampler)?;
        let trap = sampler.index(shape.area());
        let mut walls: Vec<usize> = shape.neighbours(trap).collect();
        walls.swap_remove(sampler.index(walls.len()));
        let path = path::grow(shape, trap, &walls, ice, sampler);
        if path.len() < 4 {
            return Ok(None);
        }
        let mut ends = (0..ATTEMPTS).map(|_| two_different(path.len(), sampler));
        let ends = ends.find(|&(gate, drain)| {
            colouring_allows(path.len(), (gate, drain)) && path[gate] != trap && path[drain] != trap
        });
        Ok(ends.map(|(gate, drain)| shape.print(path.iter().copied(), path[gate], path[drain])))
    })
}

/// A pocket of two cells passes colouring; a pocket of one does not.
fn sealed(values: &Values, sampler: &mut Sampler) -> Result<Vec<u8>> {
    retry(|| {
        let (shape, ice) = shape_and_ice(values, 4, sampler)?;
        let mut pocket = vec![sampler.index(shape.area())];
        if sampler.coin() {
            pocket.extend(shape.step(pocket[0], sampler.index(4)));
        }
        let walls: Vec<usize> =
            pocket.iter().flat_map(|&cell| shape.neighbours(cell).chain([cell])).collect();
        let start = sampler.index(shape.area());
        if walls.contains(&start) {
            return Ok(None);
        }
        let path = path::grow(shape, start, &walls, ice - pocket.len(), sampler);
        Ok((path.len() >= 2).then(|| print_run(shape, &path, &pocket)))
    })
}
