//! Comparing byte by byte.

use super::mismatch::{Mismatch, Quoted, line_number};

/// Describes how two different texts first differ.
pub fn first_difference(answer: &[u8], output: &[u8]) -> Mismatch {
    let at = answer.iter().zip(output).take_while(|(a, b)| a == b).count();
    let column = at - memchr::memrchr(b'\n', &output[..at]).map_or(0, |newline| newline + 1) + 1;
    let describe = |bytes: &[u8]| match bytes.get(at) {
        None => "the end of the output".to_owned(),
        Some(b'\n') => "a line end".to_owned(),
        Some(b' ') => "a space".to_owned(),
        Some(b'\t') => "a tab".to_owned(),
        Some(&byte) => Quoted(&[byte]).to_string(),
    };
    let (line, wanted, got) = (line_number(output, at), describe(answer), describe(output));
    let message = format!("line {line}, column {column}: expected {wanted}, found {got}");
    Mismatch { message, offsets: Some((at, at)) }
}
