//! Reading tokens strictly: one space between them, and one `\n` after each line.

use crate::util::text;

pub struct Cursor<'a> {
    pub input: &'a [u8],
    pub at: usize,
    is_mid_line: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self { input, at: 0, is_mid_line: false }
    }

    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.input.get(self.at).copied()
    }

    #[inline]
    fn takes(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == Some(byte);
        self.at += usize::from(is_there);
        is_there
    }

    /// Moves to the start of the next token, and says whether the right separator was there.
    #[inline]
    pub fn start_token(&mut self) -> bool {
        !std::mem::replace(&mut self.is_mid_line, true) || self.takes(b' ')
    }

    pub fn end_line(&mut self) -> bool {
        self.is_mid_line = false;
        self.takes(b'\n')
    }

    #[inline]
    fn is_at_boundary(&self) -> bool {
        self.peek().is_none_or(|byte| byte <= b' ')
    }

    /// The token that starts at `start`.
    pub fn token_at(&self, start: usize) -> &'a [u8] {
        let rest = &self.input[start..];
        &rest[..rest.iter().position(|&byte| byte <= b' ').unwrap_or(rest.len())]
    }

    pub fn token(&mut self) -> &'a [u8] {
        let token = self.token_at(self.at);
        self.at += token.len();
        token
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.input[self.at..];
        let length = rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Appends the digits that follow to `value`, and counts them. Too many saturate it.
    #[inline]
    fn digits(&mut self, value: i128) -> (i128, usize) {
        let (start, mut small) = (self.at, 0_u64);
        while let Some(digit @ 0..=9) = self.peek().map(|byte| byte.wrapping_sub(b'0')) {
            small = small.wrapping_mul(10).wrapping_add(digit.into());
            self.at += 1;
        }
        let digits = &self.input[start..self.at];
        if value == 0 && digits.len() <= 19 {
            return (small.into(), digits.len());
        }
        let append = |value: i128, digit: &u8| {
            value.saturating_mul(10).saturating_add((digit - b'0').into())
        };
        (digits.iter().fold(value, append), digits.len())
    }

    /// A number with no `+`, no leading zero and no `-0`, as its digits and its number of places.
    #[inline]
    pub fn number(&mut self, may_have_point: bool) -> Option<(i128, u32)> {
        let is_negative = self.takes(b'-');
        let starts_with_zero = self.peek() == Some(b'0');
        let (mut value, length) = self.digits(0);
        let mut places = 0;
        if may_have_point && self.takes(b'.') {
            (value, places) = Some(self.digits(value)).filter(|&(_, places)| places > 0)?;
        }
        let is_canonical =
            length > 0 && !(starts_with_zero && length > 1) && !(is_negative && value == 0);
        (is_canonical && self.is_at_boundary())
            .then_some((if is_negative { -value } else { value }, places.min(99) as u32))
    }

    /// What stands at `at`, for a message.
    pub fn describe(&self, at: usize) -> String {
        let rest = &self.input[at..];
        match rest {
            [] => "the end of the input".to_owned(),
            [b'\n', ..] if at == 0 || self.input[at - 1] == b'\n' => "an empty line".to_owned(),
            [b'\n', ..] => "the end of the line".to_owned(),
            [b'\r', ..] => "a carriage return (a CRLF line end)".to_owned(),
            [b'\t', ..] => "a tab".to_owned(),
            [b' ', b'\n' | b'\r', ..] | [b' '] => "a space at the end of the line".to_owned(),
            [b' ', next, ..] if *next > b' ' && at > 0 && self.input[at - 1] > b' ' => {
                format!("more: {}", self.describe(at + 1))
            }
            [b' ', ..] => "an extra space".to_owned(),
            [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] => "a byte-order mark (BOM)".to_owned(),
            _ => format!("`{}`", text::snippet(&rest[..self.token_at(at).len().max(1)], 40)),
        }
    }
}
