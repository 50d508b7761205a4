//! Counts the trails by advancing a frontier one vertex at a time. editorial.md explains the method.
//!
//! Pairs of edges may cross, so a state needs no order in the plane. The frontier is kept as a
//! queue, every vertex then does the same to it, and one table of successors serves the whole board.
//!
//! It takes any board whose short side is at most 13, and counts of up to 990 bits.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::io::{read_to_string, stdin};
use std::process::ExitCode;

const MAX_HEIGHT: usize = 13;

/// A label of four bits for each edge that the frontier cuts: the edge that comes down into the
/// next vertex, then those that come from the left, in the order in which they are needed. The two
/// ends of one piece of the walk share a label.
type State = u64;
const UNUSED: State = 0;
/// The piece that leads back to the start.
const START: State = 1;
/// No canonical state has this label.
const FRESH: State = 15;

/// Numbers the pairs in their order, so that equal states are equal numbers. The label `joined.0`
/// counts as `joined.1`.
fn canonical(state: State, edges: usize, joined: (State, State)) -> State {
    let (mut names, mut last_name, mut renamed) = ([UNUSED; 16], START, 0);
    names[START as usize] = START;
    for shift in (0..4 * edges).step_by(4) {
        let label = state >> shift & 15;
        let name = &mut names[if label == joined.0 { joined.1 } else { label } as usize];
        if label != UNUSED && *name == UNUSED {
            last_name += 1;
            *name = last_name;
        }
        renamed |= *name << shift;
    }
    renamed
}

/// Calls `reach` with each state that one vertex can make of `state`, once for each way.
fn step(state: State, edges: usize, mut reach: impl FnMut(State)) {
    let (up, left, others) = (state & 15, state >> 4 & 15, state >> 8);
    let mut leave = |down: State, right: State, joined| {
        reach(canonical(down | others << 4 | right << (4 * edges - 4), edges, joined));
    };
    let apart = (UNUSED, UNUSED);
    if up != UNUSED || left != UNUSED {
        leave(up, left, apart);
        leave(left, up, apart);
    }
    // What comes in can end here, unless it is one edge or closes a loop. A new piece may begin.
    if (up == UNUSED) == (left == UNUSED) && (up != left || up == UNUSED) {
        let joined = (up.max(left), up.min(left));
        leave(UNUSED, UNUSED, joined);
        leave(FRESH, FRESH, joined);
    }
}

/// One multiplication, since the standard hash would take most of the time of building the table.
#[derive(Default)]
struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * 0x9e37_79b9_7f4a_7c15;
        self.0 = (product >> 64) as u64 ^ product as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// The states by number. State 0 has only the start's piece, coming down.
struct Table {
    /// The successors of all states, one state after the other.
    successors: Vec<u32>,
    successor_counts: Vec<u8>,
    goes_down: Vec<bool>,
}

impl Table {
    fn new(edges: usize) -> Self {
        let mut numbers = HashMap::<State, u32, BuildHasherDefault<Mixer>>::default();
        numbers.insert(START, 0);
        let (mut states, mut successors, mut successor_counts) =
            (vec![START], Vec::new(), Vec::new());
        while let Some(&state) = states.get(successor_counts.len()) {
            let first = successors.len();
            step(state, edges, |next| {
                successors.push(*numbers.entry(next).or_insert_with(|| {
                    states.push(next);
                    states.len() as u32 - 1
                }));
            });
            successor_counts.push((successors.len() - first) as u8);
        }
        let goes_down = states.iter().map(|state| state & 15 != UNUSED).collect();
        Self { successors, successor_counts, goes_down }
    }

    /// Moves every count from `ways` to its successors in `next`, and leaves zeros behind.
    fn apply<const N: usize>(&self, ways: &mut [Count<N>], next: &mut [Count<N>]) {
        let mut rest = &self.successors[..];
        for (ways, &count) in ways.iter_mut().zip(&self.successor_counts) {
            let (own, later) = rest.split_at(count.into());
            if *ways != Count::ZERO {
                own.iter().for_each(|&successor| next[successor as usize].add(ways));
                *ways = Count::ZERO;
            }
            rest = later;
        }
    }
}

struct Sweep {
    table: Table,
    /// In vertices.
    height: usize,
    columns_left: usize,
}

impl Sweep {
    /// Goes on with counts of `N` words, for as many columns as they are sure to be enough.
    fn advance<const M: usize, const N: usize>(&mut self, narrow: Vec<Count<M>>) -> Vec<Count<N>> {
        let needed = if self.columns_left == 0 { 1 } else { narrow.len() };
        let mut ways: Vec<Count<N>> =
            narrow.into_iter().take(needed).map(|ways| ways.widened()).collect();
        let mut next = vec![Count::ZERO; needed];
        // A state has at most four successors, so a vertex at most doubles the total twice.
        while self.columns_left > 0 && Count::have_room(ways.iter(), 2 * self.height) {
            for _ in 0..self.height {
                self.table.apply(&mut ways, &mut next);
                std::mem::swap(&mut ways, &mut next);
            }
            self.columns_left -= 1;
            // The walk leaves the board downwards at the last corner, and nowhere else.
            for (ways, &goes_down) in ways.iter_mut().zip(&self.table.goes_down) {
                if goes_down && self.columns_left > 0 {
                    *ways = Count::ZERO;
                }
            }
        }
        ways
    }
}

fn solve(input: &str) -> Result<String, &'static str> {
    let sides: Result<Vec<usize>, _> = input.split_whitespace().map(str::parse).collect();
    let Ok(&[n @ (1..), m @ (1..)]) = sides.as_deref() else {
        return Err("expected two positive integers");
    };
    if n.min(m) > MAX_HEIGHT {
        return Err("the board is too wide");
    }
    let height = n.min(m) + 1;
    let mut sweep =
        Sweep { table: Table::new(height + 1), height, columns_left: n.max(m).saturating_add(1) };
    let mut ways = vec![Count::ZERO; sweep.table.goes_down.len()];
    ways[0] = Count([1]);
    let ways = sweep.advance::<1, 1>(ways);
    let ways = sweep.advance::<1, 2>(ways);
    let ways = sweep.advance::<2, 3>(ways);
    let ways = sweep.advance::<3, 4>(ways);
    let ways = sweep.advance::<4, 16>(ways);
    if sweep.columns_left > 0 {
        return Err("overflow: the count needs more than 990 bits");
    }
    Ok(ways[0].decimal())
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
