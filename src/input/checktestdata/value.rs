//! Values, and exact arithmetic on them.

use std::cmp::Ordering;
use std::sync::Arc;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Pow, ToPrimitive, Zero};

use crate::util::text;

const MAX_BITS: u64 = 1 << 22;
/// Reducing a fraction takes time that grows with the square of this.
const MAX_FRACTION_BITS: u64 = 1 << 16;

const MAX_EXPONENT: u64 = 200_000;

/// Each number has one form, so that equal numbers of a type hash alike.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Small(i64),
    Large(Arc<BigInt>),
    Float(Arc<BigRational>),
    Text(Arc<[u8]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

impl From<BigInt> for Value {
    fn from(number: BigInt) -> Self {
        number.to_i64().map_or_else(|| Self::Large(Arc::new(number)), Self::Small)
    }
}

fn broken(why: &str) -> Stop {
    Stop::Broken(why.to_owned())
}

impl Value {
    /// `digits` has an optional sign, and nothing else.
    pub fn parse_integer(digits: &[u8]) -> Option<Self> {
        let small = str::from_utf8(digits).ok()?.parse().map(Self::Small).ok();
        let fits = digits.len() as u64 <= MAX_BITS / 4;
        small.or_else(|| fits.then(|| BigInt::parse_bytes(digits, 10))?.map(Self::from))
    }

    /// `None` if it is malformed, or has thousands of digits.
    pub fn parse_float(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let shift = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
        if text.len() as u64 > MAX_FRACTION_BITS / 4 || shift.unsigned_abs() > MAX_EXPONENT {
            return None;
        }
        let (mut digits, mut scale) =
            (format!("{whole}{fraction}").parse::<BigInt>().ok()?, BigInt::from(1));
        digits *= BigInt::from(10).pow(shift.max(0).unsigned_abs());
        // Finding the common factor in the general way would take minutes for a large exponent.
        for factor in [2_u32, 5].into_iter().filter(|_| shift < 0) {
            let mut left = if digits.is_zero() { 0 } else { shift.unsigned_abs() };
            while left > 0 && (&digits % factor).is_zero() {
                (digits, left) = (digits / factor, left - 1);
            }
            scale *= BigInt::from(factor).pow(left);
        }
        let value = BigRational::new_raw(digits, scale);
        Some(Self::Float(Arc::new(value)))
    }

    /// Roughly the memory that it keeps alive.
    pub fn size(&self) -> u64 {
        match self {
            Self::Small(_) => 0,
            Self::Large(number) => 64 + number.bits() / 8,
            Self::Float(number) => 128 + (number.numer().bits() + number.denom().bits()) / 8,
            Self::Text(text) => 32 + text.len() as u64,
        }
    }

    pub fn text(&self) -> Result<&Arc<[u8]>, Stop> {
        if let Self::Text(text) = self {
            Ok(text)
        } else {
            Err(broken("expected a string, found a number"))
        }
    }

    pub fn count(&self) -> Result<u32, Stop> {
        let count = if let Self::Small(number) = self { u32::try_from(*number).ok() } else { None };
        count.ok_or_else(|| Stop::Invalid(format!("{self} cannot be a count")))
    }

    fn whole(&self) -> Option<BigInt> {
        match self {
            Self::Small(number) => Some((*number).into()),
            Self::Large(number) => Some((**number).clone()),
            _ => None,
        }
    }

    fn fraction(&self) -> Result<BigRational, Stop> {
        match self {
            Self::Float(number) => Ok((**number).clone()),
            _ => self
                .whole()
                .map(Into::into)
                .ok_or_else(|| broken("expected a number, found a string")),
        }
    }

    /// The same for an integer and a float that are equal.
    pub fn into_key(self) -> Self {
        match &self {
            Self::Float(number) if number.is_integer() => number.to_integer().into(),
            _ => self,
        }
    }

    pub fn compare(&self, other: &Self) -> Result<Ordering, Stop> {
        Ok(match (self, other) {
            (Self::Small(a), Self::Small(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            _ => {
                let (a, b) = (self.fraction()?, other.fraction()?);
                (a.numer() * b.denom()).cmp(&(b.numer() * a.denom()))
            }
        })
    }

    /// Division of integers rounds towards zero.
    pub fn apply(&self, operation: Arithmetic, other: &Self) -> Result<Self, Stop> {
        use Arithmetic::*;
        if let (&Self::Small(a), &Self::Small(b)) = (self, other) {
            let small = match operation {
                Add => a.checked_add(b),
                Subtract => a.checked_sub(b),
                Multiply => a.checked_mul(b),
                Divide => a.checked_div(b),
                Remainder => a.checked_rem(b),
                Power => u32::try_from(b).ok().and_then(|b| a.checked_pow(b)),
            };
            if let Some(small) = small {
                return Ok(Self::Small(small));
            }
        }
        let (a, b, integers) =
            (self.fraction()?, other.fraction()?, self.whole().zip(other.whole()));
        let bits = |number: &BigRational| number.numer().bits().max(number.denom().bits());
        let exponent = if operation == Power {
            other.count().map_err(|_| broken("an exponent is a whole number of at least 0"))?
        } else {
            1
        };
        if bits(&a) * u64::from(exponent) + bits(&b)
            > if integers.is_some() { MAX_BITS } else { MAX_FRACTION_BITS }
        {
            return Err(Stop::TooLarge("memory for one number"));
        }
        if matches!(operation, Divide | Remainder) && b.is_zero() {
            return Err(Stop::Invalid("a division by zero".to_owned()));
        }
        Ok(match integers {
            Some((a, b)) => Self::from(match operation {
                Add => a + b,
                Subtract => a - b,
                Multiply => a * b,
                Divide => a / b,
                Remainder => a % b,
                Power => a.pow(exponent),
            }),
            None => Self::Float(Arc::new(match operation {
                Add => a + b,
                Subtract => a - b,
                Multiply => a * b,
                Divide => a / b,
                Remainder => return Err(broken("`%` takes integers")),
                Power => a.pow(exponent),
            })),
        })
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Small(number) => write!(f, "{number}"),
            Self::Large(number) => f.write_str(&text::snippet(number.to_string().as_bytes(), 40)),
            Self::Float(number) => write!(f, "{}", number.to_f64().unwrap_or(f64::NAN)),
            Self::Text(text) => write!(f, "`{}`", text::snippet(text, 40)),
        }
    }
}

#[derive(Debug)]
pub enum Stop {
    /// The input's fault.
    Invalid(String),
    /// The script's.
    Broken(String),
    TooLarge(&'static str),
}
