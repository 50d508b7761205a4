//! `keep = "answer != 0"`: a condition that a generated test's answer has to meet.

use std::cmp::Ordering;

use crate::checkers::decimal::Decimal;
use crate::checkers::tokens;
use crate::util::{Error, Result};

type Holds = fn(Ordering) -> bool;
const OPERATORS: [(&str, Holds); 6] = [
    ("==", Ordering::is_eq),
    ("!=", Ordering::is_ne),
    ("<=", Ordering::is_le),
    (">=", Ordering::is_ge),
    ("<", Ordering::is_lt),
    (">", Ordering::is_gt),
];

#[derive(Debug)]
pub struct Keep {
    pub text: String,
    /// Holds if all the comparisons of any one alternative do.
    alternatives: Vec<Vec<Comparison>>,
}

#[derive(Debug)]
struct Comparison {
    holds: Holds,
    value: String,
}

impl Keep {
    pub fn parse(text: &str) -> Result<Self> {
        let spelled = text.replace(" and ", "&&").replace(" or ", "||");
        let all_of = |alternative: &str| alternative.split("&&").map(Comparison::parse).collect();
        let alternatives = spelled.split("||").map(all_of).collect::<Result<_>>()?;
        Ok(Self { text: text.to_owned(), alternatives })
    }

    pub fn holds(&self, answer: &[u8]) -> bool {
        self.alternatives.iter().any(|all| all.iter().all(|comparison| comparison.holds(answer)))
    }
}

impl Comparison {
    fn parse(text: &str) -> Result<Self> {
        let bad = |why: &str| {
            Error::usage(format!("`{}` {why}", text.trim()))
                .hint("write a condition such as `answer != 0`, `answer == YES` or `answer >= 2 && answer <= 9`")
        };
        let rest = text
            .trim()
            .strip_prefix("answer")
            .ok_or_else(|| bad("does not start with `answer`"))?;
        let found = OPERATORS
            .iter()
            .find_map(|&(sign, holds)| Some((sign, holds, rest.trim().strip_prefix(sign)?.trim())));
        let (sign, holds, value) = found.ok_or_else(|| bad("has none of == != < <= > >="))?;
        let quoted = ['"', '\'']
            .into_iter()
            .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        if quoted.is_none() && (value.is_empty() || value.contains([' ', '=', '<', '>', '&', '|']))
        {
            return Err(bad("does not end in one number, word or quoted text"));
        }
        let value = quoted.unwrap_or(value);
        if !matches!(sign, "==" | "!=") && Decimal::parse(value.as_bytes()).is_none() {
            return Err(bad("orders the answer by something that is not a number"));
        }
        Ok(Self { holds, value: value.to_owned() })
    }

    /// The value stands for the answer's first tokens, since a witness often follows `YES` or a count.
    fn holds(&self, answer: &[u8]) -> bool {
        let value = self.value.as_bytes();
        let start = tokens::split(answer).take(tokens::split(value).count().max(1));
        match (start.clone().next().and_then(Decimal::parse), Decimal::parse(value)) {
            (Some(answer), Some(value)) => (self.holds)(answer.compare(&value)),
            _ if start.eq(tokens::split(value)) => (self.holds)(Ordering::Equal),
            _ => (self.holds)(Ordering::Less) && (self.holds)(Ordering::Greater),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conditions_compare_numbers_exactly_and_words_by_token() {
        for (condition, answer, holds) in [
            ("answer != 0", "0\n", false),
            ("answer != 0", "0.000\n", false),
            ("answer!=0", "NONE\n", true),
            ("answer > 18446744073709551616", "18446744073709551617\n", true),
            ("answer >= 2 && answer <= 9", "10\n", false),
            ("answer < 0 or answer > 1 and answer < 3", "-1\n", true),
            ("answer > 0", "NONE\n", false),
            ("answer != YES", "YES\n1 2\n", false),
            ("answer >= 3", "3\n1 2 3\n", true),
            ("answer == 'NO SUCH PATH'", "NO  SUCH\nPATH\n", true),
        ] {
            assert_eq!(
                Keep::parse(condition).unwrap().holds(answer.as_bytes()),
                holds,
                "{condition}"
            );
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for condition in [
            "",
            "anwser != 0",
            "answer = 0",
            "answer === 0",
            "answer > YES",
            "answer !=",
            "answer > 1 &&",
        ] {
            assert!(Keep::parse(condition).is_err(), "{condition}");
        }
    }
}
