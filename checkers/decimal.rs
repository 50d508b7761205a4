//! Exact decimal numbers, for the comparisons that `f64` gets wrong.

use serde::{Deserialize, Serialize};

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};

/// Digits past this many only count as "some more", which keeps a flood of them cheap.
const MAX_DIGITS: usize = 10_000;
const MAX_EXPONENT: i64 = 1 << 60;

/// `mantissa × 10^exponent`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decimal {
    mantissa: BigInt,
    exponent: i64,
}

struct Parts<'a> {
    sign: Sign,
    whole: &'a [u8],
    fraction: &'a [u8],
    exponent: i64,
}

fn take_sign(token: &[u8]) -> (Sign, &[u8]) {
    match token {
        [b'-', rest @ ..] => (Sign::Minus, rest),
        [b'+', rest @ ..] => (Sign::Plus, rest),
        _ => (Sign::Plus, token),
    }
}

fn take_digits(token: &[u8]) -> (&[u8], &[u8]) {
    token.split_at(token.iter().take_while(|byte| byte.is_ascii_digit()).count())
}

/// `.5`, `5.` and `+1e3` are numbers; `inf`, `nan` and `0x1p3` are not.
fn parts(token: &[u8]) -> Option<Parts<'_>> {
    let (sign, rest) = take_sign(token);
    let (whole, rest) = take_digits(rest);
    let (fraction, rest) = rest.strip_prefix(b".").map_or((&[][..], rest), take_digits);
    let exponent = match rest {
        [] => 0,
        [b'e' | b'E', rest @ ..] => {
            let (sign, rest) = take_sign(rest);
            let (digits @ [_, ..], []) = take_digits(rest) else { return None };
            let append =
                |n: i64, digit: &u8| n.saturating_mul(10).saturating_add(i64::from(digit - b'0'));
            let size = digits.iter().fold(0, append).min(MAX_EXPONENT);
            if sign == Sign::Minus { -size } else { size }
        }
        _ => return None,
    };
    (whole.len() + fraction.len() > 0).then_some(Parts { sign, whole, fraction, exponent })
}

/// The nearest `f64`, if `token` is a number.
pub fn approximate(token: &[u8]) -> Option<f64> {
    parts(token)?;
    std::str::from_utf8(token).ok()?.parse().ok()
}

impl Decimal {
    pub fn parse(token: &[u8]) -> Option<Self> {
        let Parts { sign, whole, fraction, exponent } = parts(token)?;
        let mut significant = whole.iter().chain(fraction).skip_while(|&&digit| digit == b'0');
        let mut digits: Vec<u8> = significant.by_ref().take(MAX_DIGITS).map(|d| d - b'0').collect();
        let mut exponent = exponent - fraction.len() as i64 + significant.clone().count() as i64;
        if significant.any(|&digit| digit != b'0') {
            digits.push(1);
            exponent -= 1;
        }
        Some(Self { mantissa: BigInt::from_radix_be(sign, &digits, 10)?, exponent })
    }

    pub fn negated(&self) -> Self {
        Self { mantissa: -&self.mantissa, exponent: self.exponent }
    }

    pub fn abs(&self) -> Self {
        if self.mantissa.sign() == Sign::Minus { self.negated() } else { self.clone() }
    }

    pub fn times(&self, other: &Self) -> Self {
        Self {
            mantissa: &self.mantissa * &other.mantissa,
            exponent: self.exponent + other.exponent,
        }
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        Self::sign_of_sum(vec![self.clone(), other.negated()])
    }

    /// How the sum of up to ten terms compares with zero. Terms far apart in size are never
    /// aligned, so `1e999999999` costs no more than `1`.
    pub fn sign_of_sum(mut terms: Vec<Self>) -> Ordering {
        // No less than the term's number of digits before the point.
        let magnitude = |term: &Self| term.exponent + (term.mantissa.bits() / 3) as i64 + 1;
        terms.retain(|term| term.mantissa.sign() != Sign::NoSign);
        terms.sort_by_key(|term| std::cmp::Reverse(magnitude(term)));
        let mut sum = Self { mantissa: BigInt::ZERO, exponent: 0 };
        for term in terms {
            if sum.mantissa.sign() == Sign::NoSign {
                sum = term;
            } else if sum.exponent > magnitude(&term) {
                break;
            } else {
                let exponent = sum.exponent.min(term.exponent);
                let scaled =
                    |d: Self| d.mantissa * BigInt::from(10).pow((d.exponent - exponent) as u32);
                sum = Self { mantissa: scaled(sum) + scaled(term), exponent };
            }
        }
        sum.mantissa.cmp(&BigInt::ZERO)
    }
}
