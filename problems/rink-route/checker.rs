//! Usage: checker INPUT ANSWER FEEDBACK_DIR/ < OUTPUT. Exits with 42 to accept, and 43 to reject.

use std::io::{stdin, Read};
use std::process::exit;
use std::{env, fs};

/// Drives the route, and says why it is no run.
fn drive(input: &str, route: &str) -> Result<(), String> {
    let mut rink: Vec<Vec<u8>> = input.split_whitespace().skip(2).map(Vec::from).collect();
    let gate = rink.concat().iter().position(|&cell| cell == b'G').expect("the rink has a gate");
    let (mut row, mut col, mut last) = (gate / rink[0].len(), gate % rink[0].len(), b'G');
    rink[row][col] = b'*';
    for (letter, number) in route.chars().zip(1..) {
        (row, col) = match letter {
            'U' => (row.wrapping_sub(1), col),
            'D' => (row + 1, col),
            'L' => (row, col.wrapping_sub(1)),
            'R' => (row, col + 1),
            _ => return Err(format!("step {number} is not U, D, L or R")),
        };
        match rink.get_mut(row).and_then(|cells| cells.get_mut(col)) {
            None => return Err(format!("step {number} leaves the rink")),
            Some(b'#') => return Err(format!("step {number} enters a blocked cell")),
            Some(b'*') => return Err(format!("step {number} enters a cell again")),
            Some(cell) => last = std::mem::replace(cell, b'*'),
        }
    }
    match rink.iter().flatten().filter(|&&cell| cell == b'.').count() {
        _ if last != b'D' => Err("the route does not end on the drain".to_owned()),
        0 => Ok(()),
        rough => Err(format!("the route misses {rough} of the cells")),
    }
}

fn main() -> std::io::Result<()> {
    let arguments: Vec<String> = env::args().collect();
    let input = fs::read_to_string(&arguments[1])?;
    let has_run = fs::read_to_string(&arguments[2])?.trim() != "NONE";
    let mut output = Vec::new();
    stdin().read_to_end(&mut output)?;
    let verdict = match String::from_utf8_lossy(&output).trim_ascii() {
        "NONE" if has_run => Err("the rink has a run".to_owned()),
        "NONE" => Ok(()),
        route => drive(&input, route).map(|()| assert!(has_run, "the answer file is wrong")),
    };
    if let Err(why) = verdict {
        fs::write(format!("{}judgemessage.txt", arguments[3]), why)?;
        exit(43);
    }
    exit(42)
}
