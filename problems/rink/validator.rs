//! Exits with 0 if standard input is a valid rink, and otherwise names the rule that it breaks.

use std::io::{read_to_string, stdin};
use std::process::ExitCode;

const MAX_CELLS: usize = 20;

fn size(word: &str) -> Option<usize> {
    word.parse()
        .ok()
        .filter(|size: &usize| (1..=MAX_CELLS).contains(size) && size.to_string() == word)
}

fn validate(input: &str) -> Result<(), String> {
    let input = input.strip_suffix('\n').ok_or("the input must end with a newline")?;
    let lines: Vec<&str> = input.split('\n').collect();
    let sizes = lines[0].split_once(' ').and_then(|(rows, cols)| size(rows).zip(size(cols)));
    let (rows, cols) =
        sizes.ok_or(format!("line 1 must be `rows cols`, each from 1 to {MAX_CELLS}"))?;
    if rows * cols > MAX_CELLS {
        return Err(format!("rows * cols must be at most {MAX_CELLS}, but is {}", rows * cols));
    }
    if lines.len() != rows + 1 {
        return Err(format!("there must be {rows} rows, but there are {}", lines.len() - 1));
    }
    for (line, number) in lines.iter().zip(1..).skip(1) {
        if line.len() != cols || !line.bytes().all(|cell| b"GD.#".contains(&cell)) {
            return Err(format!("line {number} must be {cols} of the characters G D . #"));
        }
    }
    match ['G', 'D'].into_iter().find(|&mark| input.matches(mark).count() != 1) {
        Some(mark) => Err(format!("there must be exactly one {mark}")),
        None => Ok(()),
    }
}

fn main() -> ExitCode {
    let input = read_to_string(stdin()).map_err(|_| "the input must be text".to_owned());
    match input.and_then(|input| validate(&input)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(rule) => {
            eprintln!("{rule}");
            ExitCode::FAILURE
        }
    }
}
