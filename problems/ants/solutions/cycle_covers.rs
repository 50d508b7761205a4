//! Counts the ants' moves as covers of the grid by cycles, each of which can be walked either way.
//! editorial.md explains the method.
//!
//! It takes any grid whose short side is at most 20, and counts of up to 1,000 bits.

use std::io::{read_to_string, stdin};
use std::process::ExitCode;

const MAX_WIDTH: usize = 20;

/// Two bits for each edge that the frontier cuts, from the left.
type State = u64;
const EMPTY: State = 0;
/// The left and the right end of one piece of a cycle. Pieces cannot cross, so they nest.
const OPEN: State = 1;
const CLOSE: State = 2;

/// The states that can occur at one point of the sweep, with the ways to reach each.
type Layer<const N: usize> = Vec<(State, Count<N>)>;

fn plug(state: State, place: usize) -> State {
    state >> (2 * place) & 3
}

/// The place of the other end of the piece that crosses the frontier at `place`.
fn partner(state: State, mut place: usize) -> usize {
    let (own, mut depth) = (plug(state, place), 1);
    while depth > 0 {
        place = if own == OPEN { place + 1 } else { place - 1 };
        let other = plug(state, place);
        depth += i32::from(other == own) - i32::from(other == OPEN + CLOSE - own);
    }
    place
}

/// A minimal perfect hash of the states.
///
/// A left half fits every right half that closes as many pieces as it opens. So a state's number
/// is the start of its left half's block, plus its right half's place among its like.
struct Numbering {
    left_bits: usize,
    starts: Vec<u32>,
    places: Vec<u32>,
    size: usize,
}

impl Numbering {
    fn new(plugs: usize) -> Self {
        let (left, right) = (plugs / 2, plugs - plugs / 2);
        let (mut sizes, mut size) = (vec![0; right + 1], 0);
        let place = |half| {
            let size = &mut sizes[depth((0..right).rev().map(|place| plug(half, place)), CLOSE)?];
            Some(std::mem::replace(size, *size + 1))
        };
        let places = (0..1 << (2 * right)).map(place).map(Option::unwrap_or_default).collect();
        let start = |half| {
            let block = sizes[depth((0..left).map(|place| plug(half, place)), OPEN)?];
            size += block;
            Some(size - block)
        };
        let starts = (0..1 << (2 * left)).map(start).map(Option::unwrap_or_default).collect();
        Self { left_bits: 2 * left, starts, places, size: size as usize }
    }

    fn of(&self, state: State) -> usize {
        let (left, right) = (state & ((1 << self.left_bits) - 1), state >> self.left_bits);
        (self.starts[left as usize] + self.places[right as usize]) as usize
    }
}

/// The pieces that half a state leaves unfinished, read from its outer end.
fn depth(mut plugs: impl Iterator<Item = State>, opener: State) -> Option<usize> {
    plugs.try_fold(0_usize, |depth, plug| match plug {
        EMPTY => Some(depth),
        OPEN | CLOSE if plug == opener => Some(depth + 1),
        OPEN | CLOSE => depth.checked_sub(1),
        _ => None,
    })
}

/// Calls `reach` with each state that `state` can become at the cell in `col`. The edges to the
/// left of the cell and above it give way to those below it and to its right.
#[inline(always)]
fn step(
    state: State,
    col: usize,
    [can_go_down, can_go_right]: [bool; 2],
    mut reach: impl FnMut(State),
) {
    let rest = state & !(15 << (2 * col));
    let turning = |place: usize| rest ^ (OPEN ^ CLOSE) << (2 * partner(state, place));
    match (plug(state, col), plug(state, col + 1)) {
        (EMPTY, EMPTY) if can_go_down && can_go_right => {
            reach(rest | (OPEN | CLOSE << 2) << (2 * col))
        }
        (EMPTY, EMPTY) => {}
        (EMPTY, name) | (name, EMPTY) => {
            if can_go_down {
                reach(rest | name << (2 * col));
            }
            if can_go_right {
                reach(rest | name << (2 * col + 2));
            }
        }
        // A cycle closes, and the ants can walk it in two directions.
        (OPEN, CLOSE) => (0..2).for_each(|_| reach(rest)),
        (OPEN, _) => reach(turning(col + 1)),
        (_, CLOSE) => reach(turning(col)),
        _ => reach(rest),
    }
}

struct Sweep {
    width: usize,
    rows_left: usize,
    numbering: Numbering,
    /// Where each state was last put in a layer. Stale entries are told by what is there now.
    slots: Vec<u32>,
}

impl Sweep {
    /// Goes on with counts of `N` words, for as many rows as they are sure to be enough.
    fn advance<const M: usize, const N: usize>(&mut self, layer: Layer<M>) -> Layer<N> {
        let mut layer: Layer<N> =
            layer.into_iter().map(|(state, ways)| (state, ways.widened())).collect();
        let mut next = Vec::new();
        // A state has at most two successors, so a cell at most doubles the total.
        while self.rows_left > 0 && Count::have_room(layer.iter().map(|(_, ways)| ways), self.width)
        {
            self.rows_left -= 1;
            for col in 0..self.width {
                self.cross(col, &layer, &mut next);
                std::mem::swap(&mut layer, &mut next);
            }
            layer.iter_mut().for_each(|(state, _)| *state <<= 2);
        }
        layer
    }

    fn cross<const N: usize>(&mut self, col: usize, layer: &Layer<N>, next: &mut Layer<N>) {
        let exits = [self.rows_left > 0, col + 1 < self.width];
        next.clear();
        for (state, ways) in layer {
            step(*state, col, exits, |state| {
                let slot = &mut self.slots[self.numbering.of(state)];
                match next.get_mut(*slot as usize) {
                    Some((known, total)) if *known == state => total.add(ways),
                    _ => {
                        *slot = next.len() as u32;
                        next.push((state, *ways));
                    }
                }
            });
        }
    }
}

fn solve(input: &str) -> Result<String, &'static str> {
    let sides: Result<Vec<usize>, _> = input.split_whitespace().map(str::parse).collect();
    let Ok(&[n @ (1..), m @ (1..)]) = sides.as_deref() else {
        return Err("expected two positive integers");
    };
    // Each ant changes its colour on a chessboard, so the colours have to be equally many.
    if n % 2 == 1 && m % 2 == 1 {
        return Ok("0".to_owned());
    }
    let width = n.min(m);
    if width > MAX_WIDTH {
        return Err("the grid is too wide");
    }
    let numbering = Numbering::new(width + 1);
    let mut sweep = Sweep { width, rows_left: n.max(m), slots: vec![0; numbering.size], numbering };
    let layer = sweep.advance::<1, 1>(vec![(EMPTY, Count([1]))]);
    let layer = sweep.advance::<1, 2>(layer);
    let layer = sweep.advance::<2, 3>(layer);
    let layer = sweep.advance::<3, 4>(layer);
    let layer = sweep.advance::<4, 16>(layer);
    if sweep.rows_left > 0 {
        return Err("overflow: the count needs more than 1,000 bits");
    }
    Ok(layer.first().map_or(Count::ZERO, |(_, ways)| *ways).decimal())
}

fn main() -> ExitCode {
    match solve(&read_to_string(stdin()).unwrap_or_default()) {
        Ok(count) => println!("{count}"),
        Err(why) => {
            eprintln!("{why}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

/// An unsigned integer of `N` words, the lowest first.
#[derive(Clone, Copy, PartialEq)]
struct Count<const N: usize>([u64; N]);

impl<const N: usize> Count<N> {
    const ZERO: Self = Self([0; N]);

    fn add(&mut self, other: &Self) {
        let mut carry = 0;
        for (word, &more) in self.0.iter_mut().zip(&other.0) {
            let sum = u128::from(*word) + u128::from(more) + carry;
            (*word, carry) = (sum as u64, sum >> 64);
        }
    }

    fn widened<const M: usize>(&self) -> Count<M> {
        Count(std::array::from_fn(|word| self.0.get(word).copied().unwrap_or(0)))
    }

    /// Whether the sum of `counts` can double this often and still fit.
    fn have_room<'a>(counts: impl Iterator<Item = &'a Self>, doublings: usize) -> bool {
        let mut total = Self::ZERO;
        counts.for_each(|count| total.add(count));
        total.0[N - 1].leading_zeros() as usize >= doublings
    }

    fn decimal(mut self) -> String {
        let mut digits = Vec::new();
        while digits.is_empty() || self != Self::ZERO {
            let mut rest = 0;
            for word in self.0.iter_mut().rev() {
                rest = rest << 64 | u128::from(*word);
                (*word, rest) = ((rest / 10) as u64, rest % 10);
            }
            digits.push(char::from(b'0' + rest as u8));
        }
        digits.iter().rev().collect()
    }
}
