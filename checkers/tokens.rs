//! Comparing token by token.

use super::mismatch::{Mismatch, Quoted, line_number};

/// Unlike `u8::is_ascii_whitespace`, this has the vertical tab, as contest systems do.
pub fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn split(bytes: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    bytes.split(is_space).filter(|token| !token.is_empty())
}

/// `same` takes the answer's token first.
pub fn compare(
    answer: &[u8],
    output: &[u8],
    same: impl Fn(&[u8], &[u8]) -> bool,
) -> Result<(), Mismatch> {
    let (mut expected, mut found) = (split(answer), split(output));
    let (wanted, got) = loop {
        match (expected.next(), found.next()) {
            (None, None) => return Ok(()),
            (Some(wanted), Some(got)) if same(wanted, got) => {}
            different => break different,
        }
    };
    let offset = |whole: &[u8], token: Option<&[u8]>| {
        token.map_or(whole.len(), |token| token.as_ptr().addr() - whole.as_ptr().addr())
    };
    let offsets = (offset(answer, wanted), offset(output, got));
    let line = line_number(output, offsets.1);
    let message = match (wanted.map(Quoted), got.map(Quoted)) {
        (Some(wanted), Some(got)) => format!("line {line}: expected {wanted}, found {got}"),
        (Some(wanted), None) => format!("expected {wanted}, but the output has ended"),
        (None, got) => {
            format!("line {line}: expected no more, found {}", got.unwrap_or(Quoted(b"")))
        }
    };
    Err(Mismatch { message, offsets: Some(offsets) })
}
