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
    /// A number only if printing it gives the token back.
    fn of(token: &[u8]) -> Self {
        let number = || {
            let text = std::str::from_utf8(token).ok().filter(|text| text.len() <= 30)?;
            let places = text.split_once('.').map_or(0, |(_, fraction)| fraction.len() as u32);
            let (value, mut printed) = (text.replacen('.', "", 1).parse().ok()?, Vec::new());
            write_number(&mut printed, value, places);
            (printed == token).then_some(Self::Number { value, places })
        };
        number().unwrap_or_else(|| Self::Text(token.into()))
    }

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

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Document(pub Vec<Piece>);

impl Document {
    /// Splits any text, forgetting how it was spaced.
    pub fn split(bytes: &[u8]) -> Self {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let pieces = |line| tokens::split(line).map(Piece::of).chain([Piece::LineEnd]);
        Self(lines.flat_map(pieces).collect())
    }

    /// Prints with some pieces replaced. `changes` must be sorted by piece.
    pub fn print(&self, changes: &[(usize, Piece)]) -> Vec<u8> {
        let mut changes = changes.iter().peekable();
        self.print_with(|index| {
            changes
                .next_if(|(at, _)| *at == index)
                .map_or(Edit::Keep, |(_, piece)| Edit::Replace(piece))
        })
    }

    pub fn print_with<'e>(&self, mut edit: impl FnMut(usize) -> Edit<'e>) -> Vec<u8> {
        let (mut out, mut is_mid_line) = (Vec::new(), false);
        for (index, piece) in self.0.iter().enumerate() {
            let piece = match edit(index) {
                Edit::Keep => piece,
                Edit::Replace(other) => other,
                Edit::Drop => continue,
            };
            if matches!(piece, Piece::Text(text) if text.is_empty()) {
                continue;
            }
            let is_token = *piece != Piece::LineEnd;
            out.extend((is_mid_line && is_token).then_some(b' '));
            piece.write(&mut out);
            is_mid_line = is_token;
        }
        out
    }
}

pub enum Edit<'e> {
    Keep,
    Replace(&'e Piece),
    Drop,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_numbers_survive_as_text() {
        let text = b"007 -0 +1 1. .5 -0.50 1e3 99999999999999999999999999999999999999999\n\n-3\n";
        assert_eq!(Document::split(text).print(&[]), text);
        assert_eq!(Document::split(b"-0.50").0[0], Piece::Number { value: -50, places: 2 });
    }
}
