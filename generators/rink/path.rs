//! Random paths that never meet themselves.

use std::collections::VecDeque;

use super::grid::Shape;
use crate::generators::sampler::Sampler;

/// Bounds the time of `wander` on a large rink, in cells passed over.
const WANDER_WORK: u64 = 20_000_000;

/// A path through `start` that avoids `walls` and has `length` cells, or as many as it found room for.
/// Takes time linear in the area, plus at most `WANDER_WORK`.
pub fn grow(
    shape: Shape,
    start: usize,
    walls: &[usize],
    length: usize,
    sampler: &mut Sampler,
) -> Vec<usize> {
    let mut taken = vec![false; shape.area()];
    for &cell in walls.iter().chain([&start]) {
        taken[cell] = true;
    }
    let mut path = VecDeque::from([start]);
    let stroll = 1 + sampler.index(shape.rows + shape.cols);
    wander(shape, &mut path, &mut taken, length, stroll, sampler);
    let mut path = bulge(shape, &path, &mut taken, length, sampler);
    wander(shape, &mut path, &mut taken, length, 60 * shape.area(), sampler);
    path.into()
}

/// Moves the ends at random. An end that meets free ice takes it; one that meets the path rejoins
/// it there ("backbite"), which turns that stretch round and so gives a new end.
fn wander(
    shape: Shape,
    path: &mut VecDeque<usize>,
    taken: &mut [bool],
    length: usize,
    moves: usize,
    sampler: &mut Sampler,
) {
    let mut work = 0;
    for _ in 0..moves {
        let at_front = sampler.coin();
        let last = path.len() - 1;
        let index = |from_end: usize| if at_front { from_end } else { last - from_end };
        let Some(next) = shape.step(path[index(0)], sampler.index(4)) else { continue };
        if !taken[next] {
            if path.len() < length {
                taken[next] = true;
                if at_front { path.push_front(next) } else { path.push_back(next) }
            }
        } else if work < WANDER_WORK {
            let met = (0..=last).find(|&from_end| path[index(from_end)] == next);
            work += met.unwrap_or(last) as u64;
            let stretch = met.unwrap_or(0);
            for from_end in 0..stretch / 2 {
                path.swap(index(from_end), index(stretch - 1 - from_end));
            }
        } else if path.len() >= length || shape.neighbours(path[index(0)]).all(|cell| taken[cell]) {
            return;
        }
    }
}

/// Pushes steps sideways into pairs of free cells, in random order, until none fits.
fn bulge(
    shape: Shape,
    path: &VecDeque<usize>,
    taken: &mut [bool],
    length: usize,
    sampler: &mut Sampler,
) -> VecDeque<usize> {
    let mut successor = vec![None; shape.area()];
    for (&cell, &next) in path.iter().zip(path.iter().skip(1)) {
        successor[cell] = Some(next);
    }
    let (mut untried, mut size) = (Vec::from(path.clone()), path.len());
    while !untried.is_empty() && size + 2 <= length {
        let from = untried.swap_remove(sampler.index(untried.len()));
        let Some(to) = successor[from] else { continue };
        let first = sampler.index(4);
        let beside = |turn: usize| {
            shape.step(from, (first + turn) % 4).zip(shape.step(to, (first + turn) % 4))
        };
        if let Some((out, back)) = (0..4).filter_map(beside).find(|&(a, b)| !taken[a] && !taken[b])
        {
            (taken[out], taken[back]) = (true, true);
            (successor[from], successor[out], successor[back]) = (Some(out), Some(back), Some(to));
            untried.extend([from, out, back]);
            size += 2;
        }
    }
    std::iter::successors(path.front().copied(), |&cell| successor[cell]).collect()
}

/// A long path that never runs beside itself: the deepest branch of a maze carved from `start`.
pub fn corridor(shape: Shape, start: usize, sampler: &mut Sampler) -> Vec<usize> {
    let mut parent = vec![None; shape.area()];
    let mut carved = vec![false; shape.area()];
    carved[start] = true;
    let (mut trail, mut deepest) = (vec![start], (1, start));
    while let Some(&cell) = trail.last() {
        let is_clear = |&next: &usize| {
            !carved[next] && shape.neighbours(next).filter(|&n| carved[n]).count() == 1
        };
        let options: Vec<usize> = shape.neighbours(cell).filter(is_clear).collect();
        if let Some(next) = sampler.pick(&options) {
            (carved[next], parent[next]) = (true, Some(cell));
            trail.push(next);
            deepest = deepest.max((trail.len(), next));
        } else {
            trail.pop();
        }
    }
    std::iter::successors(Some(deepest.1), |&cell| parent[cell]).collect()
}
