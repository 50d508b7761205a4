//! Finds a run by backtracking.

use std::io::{read_to_string, stdin};

const STEPS: [(char, isize, isize); 4] = [('D', 1, 0), ('U', -1, 0), ('R', 0, 1), ('L', 0, -1)];

/// Extends `route` from a cell to a whole run, if it can. Covered cells are marked as blocked.
fn finish(
    rink: &mut [Vec<u8>],
    (row, col): (usize, usize),
    left: usize,
    route: &mut String,
) -> bool {
    let cell = rink.get(row).and_then(|cells| cells.get(col)).copied().unwrap_or(b'#');
    if cell == b'#' || cell == b'D' {
        return cell == b'D' && left == 1;
    }
    rink[row][col] = b'#';
    for (letter, down, right) in STEPS {
        route.push(letter);
        if finish(
            rink,
            (row.wrapping_add_signed(down), col.wrapping_add_signed(right)),
            left - 1,
            route,
        ) {
            return true;
        }
        route.pop();
    }
    rink[row][col] = cell;
    false
}

fn main() {
    let input = read_to_string(stdin()).unwrap();
    let mut rink: Vec<Vec<u8>> = input.split_whitespace().skip(2).map(Vec::from).collect();
    let gate = rink.concat().iter().position(|&cell| cell == b'G').unwrap();
    let gate = (gate / rink[0].len(), gate % rink[0].len());
    let unblocked = rink.iter().flatten().filter(|&&cell| cell != b'#').count();
    let mut route = String::new();
    let is_found = finish(&mut rink, gate, unblocked, &mut route);
    println!("{}", if is_found { &route } else { "NONE" });
}
