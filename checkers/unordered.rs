//! Comparing lines or tokens in any order. Repeats count.

use std::cmp::Ordering;

use super::mismatch::{Mismatch, Quoted};
use super::tokens;

/// A line is its tokens, in order. Blank lines are ignored.
pub fn compare_lines(answer: &[u8], output: &[u8]) -> Result<(), Mismatch> {
    fn lines(bytes: &[u8]) -> Vec<&[u8]> {
        let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        lines.filter(|line| !line.iter().all(tokens::is_space)).collect()
    }
    compare("line", lines(answer), lines(output), |a, b| tokens::split(a).cmp(tokens::split(b)))
}

pub fn compare_tokens(answer: &[u8], output: &[u8]) -> Result<(), Mismatch> {
    compare("token", tokens::split(answer).collect(), tokens::split(output).collect(), <[u8]>::cmp)
}

fn compare(
    noun: &str,
    mut expected: Vec<&[u8]>,
    mut found: Vec<&[u8]>,
    order: impl Fn(&[u8], &[u8]) -> Ordering,
) -> Result<(), Mismatch> {
    expected.sort_unstable_by(|a, b| order(a, b));
    found.sort_unstable_by(|a, b| order(a, b));
    let shared = expected.iter().zip(&found).take_while(|(a, b)| order(a, b).is_eq()).count();
    let message = match (expected.get(shared), found.get(shared)) {
        (None, None) => return Ok(()),
        (Some(wanted), got) if got.is_none_or(|got| order(wanted, got).is_lt()) => {
            format!("the output lacks a {noun} {}", Quoted(wanted))
        }
        (_, got) => format!("the output has an extra {noun} {}", Quoted(got.unwrap_or(&&[][..]))),
    };
    Err(Mismatch { message, offsets: None })
}
