//! Comparing numbers within a tolerance, exactly even on the bound.

use serde::{Deserialize, Serialize};

use super::decimal::{self, Decimal};
use super::tokens;

/// A number passes if it is within either bound. A bound that is not given is zero.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tolerance {
    absolute: Bound,
    relative: Bound,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Bound {
    exact: Decimal,
    rough: f64,
}

impl Bound {
    fn parse(text: &str) -> Result<Self, String> {
        let token = text.trim().as_bytes();
        match (Decimal::parse(token), decimal::approximate(token)) {
            (Some(exact), Some(rough)) if rough.is_finite() && rough.is_sign_positive() => {
                Ok(Self { exact, rough })
            }
            _ => Err(format!("the tolerance `{text}` is not a number of at least 0")),
        }
    }
}

impl Tolerance {
    /// `1e-6` for both bounds, or `abs=1e-6`, `rel=1e-9`, or those two with a comma between.
    pub fn parse(text: &str) -> Result<Self, String> {
        let tolerance = Self::read(text)?;
        if tolerance.relative.rough >= 1.0 {
            return Err(format!(
                "a relative tolerance of `{text}` accepts nearly anything; is a `-` missing, or is `abs=` meant?"
            ));
        }
        Ok(tolerance)
    }

    /// Like `parse`, but takes any size on trust.
    pub fn read(text: &str) -> Result<Self, String> {
        if !text.contains('=') {
            return Bound::parse(text).map(|both| Self { absolute: both.clone(), relative: both });
        }
        let mut tolerance = Self::parse("0")?;
        for part in text.split(',') {
            match part.trim().split_once('=') {
                Some(("abs", bound)) => tolerance.absolute = Bound::parse(bound)?,
                Some(("rel", bound)) => tolerance.relative = Bound::parse(bound)?,
                _ => return Err(format!("`{part}` is neither `abs=…` nor `rel=…`")),
            }
        }
        Ok(tolerance)
    }

    /// The flags that ask the default Kattis validator for it.
    pub fn kattis_flags(&self) -> String {
        match (self.absolute.rough, self.relative.rough) {
            (absolute, relative) if absolute == relative => format!("float_tolerance {absolute:e}"),
            (absolute, 0.0) => format!("float_absolute_tolerance {absolute:e}"),
            (0.0, relative) => format!("float_relative_tolerance {relative:e}"),
            (absolute, relative) => format!(
                "float_absolute_tolerance {absolute:e} float_relative_tolerance {relative:e}"
            ),
        }
    }

    /// The answer's token decides whether the comparison is numeric.
    pub fn accepts(&self, answer: &[u8], output: &[u8]) -> bool {
        if answer == output {
            return true;
        }
        let (Some(wanted), Some(got)) =
            (decimal::approximate(answer), decimal::approximate(output))
        else {
            return false;
        };
        let error = (got - wanted).abs();
        let allowed = self.absolute.rough.max(self.relative.rough * wanted.abs());
        // Rounding moves nothing this far. An overflow makes the test fail, as it should.
        let doubt =
            (wanted.abs() + got.abs() + allowed) * 1e-14 + (1.0 + self.relative.rough) * 1e-300;
        if (error - allowed).abs() > doubt {
            error < allowed
        } else {
            self.accepts_exactly(answer, output)
        }
    }

    /// The largest share of its tolerance that any number of an accepted output uses.
    pub fn share_used(&self, answer: &[u8], output: &[u8]) -> f64 {
        let share = |(wanted, got)| {
            let (wanted, got) = (decimal::approximate(wanted)?, decimal::approximate(got)?);
            Some((got - wanted).abs() / self.absolute.rough.max(self.relative.rough * wanted.abs()))
        };
        let different =
            tokens::split(answer).zip(tokens::split(output)).filter(|(wanted, got)| wanted != got);
        different.filter_map(share).fold(0.0, f64::max).min(1.0)
    }

    fn accepts_exactly(&self, answer: &[u8], output: &[u8]) -> bool {
        let (Some(wanted), Some(got)) = (Decimal::parse(answer), Decimal::parse(output)) else {
            return false;
        };
        let (low, high) =
            if got.compare(&wanted).is_lt() { (&got, &wanted) } else { (&wanted, &got) };
        let bounds = [self.absolute.exact.clone(), self.relative.exact.times(&wanted.abs())];
        bounds
            .into_iter()
            .any(|bound| Decimal::sign_of_sum(vec![low.clone(), bound, high.negated()]).is_ge())
    }
}
