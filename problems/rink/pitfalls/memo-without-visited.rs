//! Wrong on purpose: memoises without the set of visited cells.

use std::collections::HashMap;
use std::io::{read_to_string, stdin};

/// Down, up, right, left.
const STEPS: [(isize, isize); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

struct Rink {
    rows: usize,
    cols: usize,
    cells: Vec<u8>,
    visited: Vec<bool>,
    known: HashMap<(usize, usize), u64>,
}

impl Rink {
    fn neighbour(&self, cell: usize, (down, right): (isize, isize)) -> Option<usize> {
        let row = (cell / self.cols).checked_add_signed(down).filter(|&row| row < self.rows)?;
        let col = (cell % self.cols).checked_add_signed(right).filter(|&col| col < self.cols)?;
        Some(row * self.cols + col).filter(|&next| self.cells[next] != b'#')
    }

    /// The ways to finish from `cell`, with `left` cells still to cover, this one included.
    fn runs(&mut self, cell: usize, left: usize) -> u64 {
        if self.cells[cell] == b'D' {
            return u64::from(left == 1);
        }
        // The mistake: the result depends on which cells are left, not just on how many.
        if let Some(&runs) = self.known.get(&(cell, left)) {
            return runs;
        }
        self.visited[cell] = true;
        let mut runs = 0;
        for step in STEPS {
            if let Some(next) = self.neighbour(cell, step).filter(|&next| !self.visited[next]) {
                runs += self.runs(next, left - 1);
            }
        }
        self.visited[cell] = false;
        self.known.insert((cell, left), runs);
        runs
    }
}

fn main() {
    let input = read_to_string(stdin()).unwrap();
    let mut words = input.split_whitespace();
    let rows: usize = words.next().unwrap().parse().unwrap();
    let cols: usize = words.next().unwrap().parse().unwrap();
    let cells: Vec<u8> = words.flat_map(str::bytes).collect();

    let gate = cells.iter().position(|&cell| cell == b'G').unwrap();
    let unblocked = cells.iter().filter(|&&cell| cell != b'#').count();
    let mut rink =
        Rink { rows, cols, visited: vec![false; cells.len()], cells, known: HashMap::new() };
    println!("{}", rink.runs(gate, unblocked));
}
