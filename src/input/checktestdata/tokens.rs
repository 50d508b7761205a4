//! Splitting a script into words, numbers, strings and marks.

use super::value::Value;

/// An offset in the script, and what is wrong there.
pub type Mistake = (usize, String);

const MARKS: [&str; 21] = [
    "<=", ">=", "==", "!=", "&&", "||", "<", ">", "=", "!", "+", "-", "*", "/", "%", "^", "(", ")",
    "[", "]", ",",
];

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub at: usize,
    /// Empty at the end of the script.
    pub text: &'a str,
    pub literal: Option<Value>,
}

pub fn split(script: &str) -> Result<Vec<Token<'_>>, Mistake> {
    let (mut tokens, mut rest) = (Vec::new(), script);
    loop {
        rest = rest.trim_start();
        let at = script.len() - rest.len();
        let run = |wanted: fn(char) -> bool| rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        let (length, literal) = match rest.chars().next() {
            None => {
                return Ok([
                    tokens,
                    vec![Token { at: script.trim_end().len(), text: "", literal: None }],
                ]
                .concat());
            }
            Some('#') => {
                rest = &rest[run(|c| c != '\n')..];
                continue;
            }
            Some('"') => {
                string(rest.as_bytes()).ok_or((at, "the string is not closed".to_owned()))?
            }
            Some('0'..='9') => number(rest)
                .ok_or((at, "this is not a number, or has too many digits".to_owned()))?,
            Some('A'..='Z') => (run(|c| c.is_ascii_uppercase()), None),
            Some('a'..='z') => (run(|c| c.is_ascii_lowercase() || c.is_ascii_digit()), None),
            Some(other) => {
                let mark = MARKS.iter().find(|mark| rest.starts_with(**mark));
                (mark.ok_or((at, format!("{other:?} has no meaning here")))?.len(), None)
            }
        };
        tokens.push(Token { at, text: &rest[..length], literal });
        rest = &rest[length..];
    }
}

fn number(text: &str) -> Option<(usize, Option<Value>)> {
    let is_part = |(at, c): &(usize, char)| {
        matches!(c, '0'..='9' | '.' | 'e' | 'E')
            || matches!(c, '+' | '-') && text[..*at].ends_with(['e', 'E'])
    };
    let written = &text[..text.char_indices().take_while(is_part).count()];
    let value = Value::parse_integer(written.as_bytes()).or_else(|| Value::parse_float(written))?;
    Some((written.len(), Some(value)))
}

fn string(text: &[u8]) -> Option<(usize, Option<Value>)> {
    let (mut bytes, mut at) = (Vec::new(), 1);
    loop {
        let (byte, length) = match &text[at..] {
            [] => return None,
            [b'"', ..] => return Some((at + 1, Some(Value::Text(bytes.into())))),
            [b'\\', b'\n', ..] => (None, 2),
            [b'\\', digits @ ..] if matches!(digits.first(), Some(b'0'..=b'7')) => {
                let digits = digits.iter().take(3).take_while(|digit| matches!(digit, b'0'..=b'7'));
                let append = |value: u8, digit| value.wrapping_mul(8) + (digit - b'0');
                (Some(digits.clone().fold(0, append)), 1 + digits.count())
            }
            [b'\\', b'n', ..] => (Some(b'\n'), 2),
            [b'\\', b't', ..] => (Some(b'\t'), 2),
            [b'\\', b'r', ..] => (Some(b'\r'), 2),
            [b'\\', b'b', ..] => (Some(8), 2),
            [b'\\', same @ (b'"' | b'\\'), ..] => (Some(*same), 2),
            [byte, ..] => (Some(*byte), 1),
        };
        bytes.extend(byte);
        at += length;
    }
}
