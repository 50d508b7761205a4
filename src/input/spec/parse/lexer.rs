//! Splitting a spec into tokens.

use crate::input::spec::model::Span;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Name(String),
    /// `digits × 10^exponent`
    Number {
        digits: i128,
        exponent: i32,
    },
    Quoted(String),
    Sign(&'static str),
    /// A line end or a `;`.
    Break,
    End,
}

/// Longer signs first.
const SIGNS: [&str; 25] = [
    "..=", "..", "<=", ">=", "==", "!=", "&&", "||", "<", ">", "=", "!", "+", "-", "*", "/", "%",
    "^", ":", ",", "(", ")", "[", "]", "{",
];

pub struct Mistake {
    pub span: Span,
    pub message: String,
    pub help: &'static str,
}

pub fn tokens(text: &str) -> Result<Vec<(Token, Span)>, Mistake> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let until = |ends: fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
        let mistake = |length: usize, message: &str, help| Mistake {
            span: at..at + length,
            message: message.to_owned(),
            help,
        };
        let (token, length) = match first {
            '\n' | ';' => (Some(Token::Break), 1),
            '#' => (None, until(|c| c == '\n')),
            '}' => (Some(Token::Sign("}")), 1),
            '"' | '\'' => {
                let length = rest[1..until(|c| c == '\n')].find(first);
                let length = length.ok_or_else(|| {
                    mistake(1, "this quotation mark is not closed", "close it on the same line")
                })?;
                (Some(Token::Quoted(rest[1..=length].to_owned())), length + 2)
            }
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ if first.is_alphabetic() || first == '_' => {
                let length = until(|c| !c.is_alphanumeric() && c != '_');
                (Some(Token::Name(rest[..length].to_owned())), length)
            }
            '0'..='9' => {
                let length = number_length(rest);
                let help = "write numbers as 200000, 200_000, 2e5, 2 * 10^5 or 0.25";
                let bad = || mistake(length, "this is not a number, or is too long", help);
                (Some(number(&rest[..length]).ok_or_else(bad)?), length)
            }
            _ => {
                let sign = SIGNS.into_iter().find(|sign| rest.starts_with(sign));
                let help =
                    "a spec uses plain ASCII signs and straight quotes, and `#` starts a comment";
                let sign = sign.ok_or_else(|| {
                    mistake(first.len_utf8(), &format!("unexpected `{first}`"), help)
                })?;
                (Some(Token::Sign(if sign == "..=" { ".." } else { sign })), sign.len())
            }
        };
        tokens.extend(token.map(|token| (token, at..at + length)));
        at += length;
    }
    let end = text.trim_end().len();
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let continues = |at: &usize| match bytes[*at] {
        b'.' => bytes.get(at + 1).is_some_and(u8::is_ascii_digit) && bytes[at - 1] != b'.',
        b'-' | b'+' => matches!(bytes[at - 1], b'e' | b'E'),
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    (1..bytes.len()).find(|at| !continues(at)).unwrap_or(bytes.len())
}

fn number(text: &str) -> Option<Token> {
    let text = text.replace('_', "").to_lowercase();
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent =
        i32::from(exponent.parse::<i8>().ok()?) - i32::from(u8::try_from(fraction.len()).ok()?);
    Some(Token::Number { digits: format!("{whole}{fraction}").parse().ok()?, exponent })
}

/// `digits × 10^exponent`, if that is a whole number that fits.
pub fn whole(digits: i128, exponent: i32) -> Option<i128> {
    let unit = 10_i128.checked_pow(exponent.unsigned_abs())?;
    if exponent >= 0 {
        digits.checked_mul(unit)
    } else {
        (digits % unit == 0).then(|| digits / unit)
    }
}
