//! Counts the runs by a frontier DP. editorial.md explains the method.
//!
//! It takes any rink whose short side is at most 18, and counts of up to 1,000 bits.

use std::io::{read_to_string, stdin};
use std::process::ExitCode;

const MAX_WIDTH: usize = 18;

/// Two bits for each edge that the frontier cuts, from the left.
type State = u64;
const EMPTY: State = 0;
/// The left and the right end of one piece of the run. Pieces cannot cross, so they nest.
const OPEN: State = 1;
const CLOSE: State = 2;
/// A piece whose other end is the gate or the drain.
const LOOSE: State = 3;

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

/// A minimal perfect hash of the states with a given number of loose ends.
///
/// A left half fits every right half that closes as many pieces as it opens and has the remaining
/// loose ends. So a state's number is the start of its left half's block, plus its right half's
/// place among its like.
struct Numbering {
    left_bits: usize,
    starts: Vec<u32>,
    places: Vec<u32>,
    size: usize,
}

impl Numbering {
    fn new(plugs: usize, loose_ends: usize) -> Self {
        let (left, right) = (plugs / 2, plugs - plugs / 2);
        let mut sizes = vec![[0; 3]; right + 1];
        let place = |half| {
            let (depth, loose) = shape((0..right).rev().map(|place| plug(half, place)), CLOSE)?;
            let size = sizes[depth].get_mut(loose)?;
            Some(std::mem::replace(size, *size + 1))
        };
        let places = (0..1 << (2 * right)).map(place).map(Option::unwrap_or_default).collect();
        let mut size = 0;
        let start = |half| {
            let (depth, loose) = shape((0..left).map(|place| plug(half, place)), OPEN)?;
            let block = sizes[depth][loose_ends.checked_sub(loose)?];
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

/// The pieces that half a state leaves unfinished, and its loose ends, read from its outer end.
fn shape(plugs: impl Iterator<Item = State>, opener: State) -> Option<(usize, usize)> {
    let (mut depth, mut loose) = (0_usize, 0);
    for plug in plugs {
        match plug {
            EMPTY => {}
            LOOSE => loose += 1,
            _ if plug == opener => depth += 1,
            _ => depth = depth.checked_sub(1)?,
        }
    }
    Some((depth, loose))
}

/// What the choices at one cell depend on.
#[derive(Clone, Copy)]
struct Cell {
    col: usize,
    is_end: bool,
    is_last: bool,
    can_go_down: bool,
    can_go_right: bool,
}

/// What a cell does to the states with certain plugs around it.
#[derive(Clone, Copy, Default)]
struct Rule {
    /// If two pieces are joined: the place of one, and the new name for its other end.
    renames: Option<(usize, State)>,
    /// The bits to flip, for each successor.
    changes: [Option<State>; 2],
}

impl Cell {
    /// For the plugs to the left of the cell, above it, and above the next cell. The first two
    /// give way to those below it and to its right.
    fn rule(self, plugs: State) -> Rule {
        let [left, up, next_up] = [0, 1, 2].map(|place| plug(plugs, place));
        let leaving = |down: State, right: State| {
            let fits = (down == EMPTY || self.can_go_down) && (right == EMPTY || self.can_go_right);
            // A piece that enters the next cell alone is the same from either side, so it counts as
            // coming from above. That merges many states.
            let after = if next_up == EMPTY && right != EMPTY {
                down | right << 4
            } else {
                down | right << 2 | next_up << 4
            };
            fits.then_some((plugs ^ after) << (2 * self.col))
        };
        let going_on =
            |name| Rule { renames: None, changes: [leaving(name, EMPTY), leaving(EMPTY, name)] };
        let joining = |renames| Rule { renames, changes: [leaving(EMPTY, EMPTY), None] };
        let (of_left, of_up) =
            (|name| joining(Some((self.col, name))), |name| joining(Some((self.col + 1, name))));
        // The gate and the drain are like ice that a loose end already leads into.
        match (left, up) {
            (EMPTY, EMPTY) if self.is_end => going_on(LOOSE),
            (EMPTY, EMPTY) => Rule { renames: None, changes: [leaving(OPEN, CLOSE), None] },
            (EMPTY, name) | (name, EMPTY) if !self.is_end => going_on(name),
            (OPEN..=LOOSE, OPEN..=LOOSE) if self.is_end => Rule::default(),
            // A loop would close, or the run would end with ice left over.
            (OPEN, CLOSE) => Rule::default(),
            (EMPTY | LOOSE, EMPTY | LOOSE) if !self.is_last => Rule::default(),
            (EMPTY | LOOSE, EMPTY | LOOSE) | (CLOSE, OPEN) => joining(None),
            (EMPTY | LOOSE, _) => of_up(LOOSE),
            (_, EMPTY | LOOSE) => of_left(LOOSE),
            (OPEN, _) => of_up(OPEN),
            _ => of_left(CLOSE),
        }
    }
}

struct Sweep {
    rows: Vec<Vec<u8>>,
    next_row: usize,
    cells_left: usize,
    ends_passed: usize,
    numbering: Numbering,
    /// Where each state was last put in a layer. Stale entries are told by what is there now.
    slots: Vec<u32>,
}

impl Sweep {
    fn new(rows: Vec<Vec<u8>>) -> Self {
        let cells_left = rows.iter().flatten().filter(|&&cell| cell != b'#').count();
        let numbering = Numbering::new(rows[0].len() + 1, 0);
        let slots = vec![0; numbering.size + 1];
        Self { rows, next_row: 0, cells_left, ends_passed: 0, numbering, slots }
    }

    /// Goes on with counts of `N` words, for as many rows as they are sure to be enough.
    fn advance<const M: usize, const N: usize>(&mut self, layer: Layer<M>) -> Layer<N> {
        let mut layer: Layer<N> =
            layer.into_iter().map(|(state, ways)| (state, ways.widened())).collect();
        let (mut next, width) = (Vec::new(), self.rows[0].len());
        // A state has at most two successors, so a cell at most doubles the total.
        while self.next_row < self.rows.len()
            && Count::have_room(layer.iter().map(|(_, ways)| ways), width)
        {
            for col in 0..width {
                if let Some(cell) = self.enter(col) {
                    self.cross(cell, &layer, &mut next);
                    std::mem::swap(&mut layer, &mut next);
                }
            }
            layer.iter_mut().for_each(|(state, _)| *state <<= 2);
            self.next_row += 1;
        }
        layer
    }

    /// `None` for a blocked cell. No piece ever leads into one, so it changes no state.
    fn enter(&mut self, col: usize) -> Option<Cell> {
        let row = self.next_row;
        let open =
            |row: usize, col: usize| self.rows.get(row)?.get(col).filter(|&&cell| cell != b'#');
        let is_end = *open(row, col)? != b'.';
        let (can_go_down, can_go_right) =
            (open(row + 1, col).is_some(), open(row, col + 1).is_some());
        self.cells_left -= 1;
        if is_end && self.cells_left > 0 {
            self.ends_passed += 1;
            self.numbering = Numbering::new(self.rows[0].len() + 1, self.ends_passed);
            self.slots = vec![0; self.numbering.size + 1];
        }
        Some(Cell { col, is_end, is_last: self.cells_left == 0, can_go_down, can_go_right })
    }

    fn cross<const N: usize>(&mut self, cell: Cell, layer: &Layer<N>, next: &mut Layer<N>) {
        let rules: [Rule; 64] = std::array::from_fn(|plugs| cell.rule(plugs as State));
        let (numbering, slots) = (&self.numbering, &mut self.slots[..]);
        next.clear();
        for &(mut state, ref ways) in layer {
            let rule = &rules[(state >> (2 * cell.col) & 63) as usize];
            if let Some((place, name)) = rule.renames {
                let shift = 2 * partner(state, place);
                state = state & !(3 << shift) | name << shift;
            }
            for change in rule.changes {
                let Some(state) = change.map(|change| state ^ change) else { continue };
                let slot = &mut slots[numbering.of(state)];
                match next.get_mut(*slot as usize) {
                    Some((known, total)) if *known == state => total.add(ways),
                    _ => {
                        *slot = next.len() as u32;
                        next.push((state, *ways));
                    }
                }
            }
        }
    }
}

/// Turns the rink so that its rows are short, and so that the gate and the drain come late: each
/// loose end multiplies the states.
fn oriented(mut rows: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    if rows[0].len() > rows.len() {
        rows = (0..rows[0].len()).map(|col| rows.iter().map(|row| row[col]).collect()).collect();
    }
    let row_of = |end: u8| rows.iter().position(|row| row.contains(&end)).unwrap_or(0);
    if row_of(b'G') + row_of(b'D') < rows.len() - 1 {
        rows.reverse();
    }
    rows
}

fn solve(input: &str) -> Result<String, &'static str> {
    let rows: Vec<Vec<u8>> = input.split_whitespace().skip(2).map(Vec::from).collect();
    let has_one = |end| input.matches(end).count() == 1;
    if rows.is_empty()
        || rows.iter().any(|row| row.len() != rows[0].len())
        || !has_one('G')
        || !has_one('D')
    {
        return Err("expected the size, then a rectangle with one G and one D");
    }
    if rows.len().min(rows[0].len()) > MAX_WIDTH {
        return Err("the rink is too wide");
    }
    let mut sweep = Sweep::new(oriented(rows));
    let layer = sweep.advance::<1, 1>(vec![(EMPTY, Count([1]))]);
    let layer = sweep.advance::<1, 2>(layer);
    let layer = sweep.advance::<2, 3>(layer);
    let layer = sweep.advance::<3, 4>(layer);
    let layer = sweep.advance::<4, 16>(layer);
    if sweep.next_row < sweep.rows.len() {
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
