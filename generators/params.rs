//! A family's parameters: `name=5`, `name=3..8` (drawn by the seed, ends included) or `name=word`.

use std::ops::RangeInclusive;

use super::sampler::Sampler;
use super::strings;
use crate::util::{Error, Result, text};

pub struct Param {
    pub name: &'static str,
    pub default: &'static str,
    pub about: &'static str,
    pub accepts: Accepts,
}

pub enum Accepts {
    Integers(i64, i64),
    /// As `Integers`, or `none`.
    OptionalIntegers(i64, i64),
    Words(&'static [&'static str]),
    /// Characters and ranges of them, such as `a-z01`.
    Alphabet,
}

#[derive(Clone, Debug)]
enum Value {
    Range(RangeInclusive<i64>),
    Word(&'static str),
    Alphabet(Vec<u8>),
}

/// A value for every parameter of a family.
#[derive(Clone, Debug)]
pub struct Values(Vec<(&'static str, Value)>);

impl Values {
    pub fn parse(params: &[Param], arguments: &[String]) -> Result<Self> {
        let mut given = Vec::new();
        for argument in arguments {
            let (name, value) = argument.split_once('=').unwrap_or((argument, ""));
            if !params.iter().any(|param| param.name == name) {
                let help =
                    text::suggest(name, params.iter().map(|param| format!("{}=", param.name)));
                return Err(Error::usage(format!("unknown parameter `{name}`")).help(help));
            }
            if given.iter().any(|&(earlier, _)| earlier == name) {
                return Err(Error::usage(format!("`{name}` is given twice")));
            }
            given.push((name, value));
        }
        let values = params.iter().map(|param| {
            let text = given.iter().find(|&&(name, _)| name == param.name);
            Ok((param.name, param.parse(text.map_or(param.default, |&(_, text)| text))?))
        });
        values.collect::<Result<_>>().map(Self)
    }

    fn get(&self, name: &str) -> Option<&Value> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// Panics if the family does not declare `name` as integers; its golden test would.
    pub fn range(&self, name: &str) -> RangeInclusive<i64> {
        match self.get(name) {
            Some(Value::Range(range)) => range.clone(),
            _ => unreachable!("`{name}` is not an integer parameter"),
        }
    }

    /// Panics if the family does not declare `name` as words; its golden test would.
    pub fn word(&self, name: &str) -> &'static str {
        match self.get(name) {
            Some(Value::Word(word)) => word,
            _ => unreachable!("`{name}` is not a word parameter"),
        }
    }

    pub fn optional_range(&self, name: &str) -> Option<RangeInclusive<i64>> {
        matches!(self.get(name), Some(Value::Range(_))).then(|| self.range(name))
    }

    /// Panics if the family does not declare `name` as an alphabet; its golden test would.
    pub fn alphabet(&self, name: &str) -> &[u8] {
        match self.get(name) {
            Some(Value::Alphabet(letters)) => letters,
            _ => unreachable!("`{name}` is not an alphabet parameter"),
        }
    }

    pub fn draw(&self, name: &str, sampler: &mut Sampler) -> i64 {
        let (low, high) = self.range(name).into_inner();
        low.wrapping_add_unsigned(sampler.between(0, high.abs_diff(low)))
    }
}

impl Param {
    fn parse(&self, text: &str) -> Result<Value> {
        let bad = |why: String| Error::usage(format!("`{}={text}`: {why}", self.name));
        match self.accepts {
            Accepts::Words(words) => match words.iter().find(|&&word| word == text) {
                Some(word) => Ok(Value::Word(word)),
                None => Err(bad("unknown value".to_owned()).help(text::suggest(text, words))),
            },
            Accepts::Alphabet => strings::alphabet(text).map(Value::Alphabet).map_err(bad),
            Accepts::OptionalIntegers(..) if text == "none" => Ok(Value::Word("none")),
            Accepts::Integers(least, most) | Accepts::OptionalIntegers(least, most) => {
                let (low, high) = text.split_once("..").unwrap_or((text, text));
                match (integer(low), integer(high.trim_start_matches('='))) {
                    (Some(low), Some(high)) if low > high => {
                        Err(bad("the range is empty".to_owned()))
                    }
                    (Some(low), Some(high)) if least <= low && high <= most => {
                        Ok(Value::Range(low..=high))
                    }
                    (Some(_), Some(_)) => Err(bad(format!("it must lie in {least}..{most}"))),
                    _ => Err(bad("expected a whole number, or a range such as 3..5".to_owned())),
                }
            }
        }
    }
}

/// Also takes `2e5` and `200_000`.
pub fn integer(text: &str) -> Option<i64> {
    let text = text.replace('_', "");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    mantissa.parse::<i64>().ok()?.checked_mul(10_i64.checked_pow(exponent.parse().ok()?)?)
}
