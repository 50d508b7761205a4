//! An input as a list of tokens and line ends. Printing puts single spaces between tokens.

use std::io::Write;

use crate::checkers::tokens;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// `value / 10^places`, printed with exactly that many places.
    Number {
        value: i128,
        places: u32,
    },
    Text(Box<[u8]>),
    LineEnd,
}

impl Piece {
    pub fn integer(&self) -> Option<i128> {
        match *self {
            Self::Number { value, places: 0 } => Some(value),
            _ => None,
        }
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Number { value, places } => write_number(out, *value, *places),
            Self::Text(text) => out.extend_from_slice(text),
            Self::LineEnd => out.push(b'\n'),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes);
        bytes
    }
}

pub fn write_number(out: &mut Vec<u8>, value: i128, places: u32) {
    let _ = match (i64::try_from(value), places) {
        (Ok(small), 0) => write!(out, "{small}"),
        (_, 0) => write!(out, "{value}"),
        _ => {
            let (size, unit, width) = (value.unsigned_abs(), 10_u128.pow(places), places as usize);
            let sign = if value < 0 { "-" } else { "" };
            write!(out, "{sign}{}.{:0width$}", size / unit, size % unit)
        }
    };
}

/// The longest token that is taken for a number.
const NUMBER_BYTES: usize = 30;

/// Whether printing it as a number gives the token back.
fn is_number(token: &[u8]) -> bool {
    let size = token.strip_prefix(b"-").unwrap_or(token);
    let mut parts = size.split(|&byte| byte == b'.');
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    token.len() <= NUMBER_BYTES
        && parts
            .next()
            .is_some_and(|whole| is_digits(whole) && (whole[0] != b'0' || whole.len() == 1))
        && parts.next().is_none_or(is_digits)
        && parts.next().is_none()
        && (size.len() == token.len() || size.iter().any(|digit| (b'1'..=b'9').contains(digit)))
}

/// It keeps the pieces as they are printed, since a `Piece` is many times the size of a short token.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Document {
    bytes: Vec<u8>,
    /// Where each piece ends in `bytes`, with `IS_TEXT`.
    ends: Vec<u32>,
}

const IS_TEXT: u32 = 1 << 31;

impl Document {
    /// Splits any text, forgetting how it was spaced.
    pub fn split(bytes: &[u8]) -> Self {
        let mut document = Self::default();
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            for token in tokens::split(line) {
                document.bytes.extend_from_slice(token);
                document.end_piece(!is_number(token));
            }
            document.push(&Piece::LineEnd);
        }
        document
    }

    pub fn push(&mut self, piece: &Piece) {
        piece.write(&mut self.bytes);
        self.end_piece(matches!(piece, Piece::Text(_)));
    }

    pub fn append(&mut self, other: &Self) {
        let start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(&other.bytes);
        self.ends.extend(other.ends.iter().map(|end| end + start));
    }

    fn end_piece(&mut self, is_text: bool) {
        self.ends.push(self.bytes.len() as u32 | if is_text { IS_TEXT } else { 0 });
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// A piece as it is printed.
    pub fn bytes(&self, index: usize) -> &[u8] {
        let end = |index: usize| (self.ends[index] & !IS_TEXT) as usize;
        &self.bytes[index.checked_sub(1).map_or(0, end)..end(index)]
    }

    pub fn is_line_end(&self, index: usize) -> bool {
        self.ends[index] & IS_TEXT == 0 && self.bytes(index) == b"\n"
    }

    /// Its value and its places, as in `Piece::Number`.
    pub fn number(&self, index: usize) -> Option<(i128, u32)> {
        if self.ends.get(index)? & IS_TEXT != 0 || self.is_line_end(index) {
            return None;
        }
        let token = self.bytes(index);
        let sign = if token[0] == b'-' { -1 } else { 1 };
        let digits = token.iter().filter(|byte| byte.is_ascii_digit());
        let value = digits.fold(0, |value, digit| 10 * value + sign * i128::from(digit - b'0'));
        Some((value, token.iter().rev().position(|&byte| byte == b'.').unwrap_or(0) as u32))
    }

    pub fn integer(&self, index: usize) -> Option<i128> {
        self.number(index).filter(|(_, places)| *places == 0).map(|(value, _)| value)
    }

    pub fn piece(&self, index: usize) -> Piece {
        match self.number(index) {
            Some((value, places)) => Piece::Number { value, places },
            None if self.is_line_end(index) => Piece::LineEnd,
            None => Piece::Text(self.bytes(index).into()),
        }
    }

    pub fn pieces(&self) -> Vec<Piece> {
        (0..self.len()).map(|index| self.piece(index)).collect()
    }

    /// Prints with some pieces replaced. `changes` must be sorted by piece.
    pub fn print(&self, changes: &[(usize, Piece)]) -> Vec<u8> {
        self.print_changed(changes.iter().cloned())
    }

    /// The same, for more changes than are worth holding.
    pub fn print_changed(&self, changes: impl Iterator<Item = (usize, Piece)>) -> Vec<u8> {
        let mut changes = changes.peekable();
        self.print_with(|index| {
            changes
                .next_if(|(at, _)| *at == index)
                .map_or(Edit::Keep, |(_, own)| Edit::Replace(own))
        })
    }

    pub fn print_with(&self, mut edit: impl FnMut(usize) -> Edit) -> Vec<u8> {
        let (mut out, mut is_mid_line, mut replacement) = (Vec::new(), false, Vec::new());
        for index in 0..self.len() {
            let (bytes, is_token) = match edit(index) {
                Edit::Keep => (self.bytes(index), !self.is_line_end(index)),
                Edit::Replace(other) => {
                    replacement.clear();
                    other.write(&mut replacement);
                    (&replacement[..], other != Piece::LineEnd)
                }
                Edit::Drop => continue,
            };
            if !bytes.is_empty() {
                out.extend((is_mid_line && is_token).then_some(b' '));
                out.extend_from_slice(bytes);
                is_mid_line = is_token;
            }
        }
        out
    }
}

pub enum Edit {
    Keep,
    Replace(Piece),
    Drop,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_numbers_survive_as_text() {
        let text = b"007 -0 +1 1. .5 -0.50 1e3 99999999999999999999999999999999999999999\n\n-3\n";
        assert_eq!(Document::split(text).print(&[]), text);
        assert_eq!(Document::split(b"-0.50").piece(0), Piece::Number { value: -50, places: 2 });
        let numbers = Document::split(b"007 -0 +1 1. .5 1.2.3 - -0.0 0 0.05 -12");
        assert_eq!(
            Vec::from_iter((0..12).filter(|&index| numbers.number(index).is_some())),
            [8, 9, 10]
        );
    }
}
