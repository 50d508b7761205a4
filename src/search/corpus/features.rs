//! What an input can be worth having for.

use std::collections::BTreeSet;

use crate::checkers::tokens;
use crate::input::spec::Spec;
use crate::util::text;

const MOST_TOKENS: usize = 2000;
const MOST_PAIRED_BOUNDS: usize = 8;

/// A guide is an accepted solution whose mutants and sites are watched. They are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Feature {
    /// One of the package's wrong solutions fails on it.
    Stops(usize),
    /// It is one of the few plain inputs at full size that every set needs.
    Basic(usize),
    /// It is one of the few shortest inputs.
    Smallest(usize),
    /// Its points are nearly on one line.
    Sheared,
    /// A guide, and one of its mutants.
    Kills(usize, usize),
    /// In a trial, a guide's mutant that passes short inputs takes this many times the steps. With 0, it is wrong.
    Slows(usize, usize, u32),
    /// A guide, and one of its sites.
    Reaches(usize, usize),
    /// A guide passes one of its sites nearly as often as on any other input.
    Loads(usize, usize),
    /// At full size, one step in about four to this power is at this site of a guide.
    Spends(usize, usize, u32),
    MostWork,
    /// It holds the cases of many other inputs.
    Pack,
    LargestAnswer,
    /// The digest of all the sites that a guide reaches.
    Path(u64),
    Answer(Size, String),
    AnswerHas(String),
    /// The kind of the largest number in an answer of several.
    AnswerUpTo(Size, String),
    /// It is on this side of a change in the answer, which is of this kind. The flag says whether a guide takes
    /// the same steps on both sides.
    Threshold(usize, String, bool),
    /// With one item changed back, it would have this answer, which is a word.
    NearMiss(String),
    /// Two of its points have the same value under this key, and the answer needs them apart.
    Collision(String),
    /// Its answer would be this word if a product with a number of this column were cut to 64 bits.
    Wraps(usize, String),
    /// It comes from this edit, and has this kind of answer.
    Edited(&'static str, String),
    /// It is a plan's own draw, with or without a figure, and has this kind of answer. Edits are much like their origins.
    Drawn(Size, bool, String),
    Bound(String),
    Bounds(String, String),
    /// The flag says whether it is a usual worst case.
    Shape(String, bool),
}

/// How much an input costs to judge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Size {
    Tiny,
    Small,
    Medium,
    Large,
}

impl Size {
    pub const MOST_MEDIUM_STEPS: u64 = 300_000;

    /// `steps` are a guide's.
    pub fn of(input: &[u8], steps: u64) -> Self {
        match (input.len(), tokens::split(input).take(MOST_TOKENS).count()) {
            (..=120, ..=12) if steps <= 5000 => Self::Tiny,
            (..=600, ..=60) if steps <= 30_000 => Self::Small,
            (..=30_000, _) if steps <= Self::MOST_MEDIUM_STEPS => Self::Medium,
            _ => Self::Large,
        }
    }
}

impl Feature {
    /// What the first test with it is worth, and how much of that is left for each next one.
    pub fn worth(&self) -> (f64, f64) {
        match self {
            Self::Stops(_) => (1000.0, 0.001),
            Self::Basic(0) => (60.0, 0.0),
            // It is nearly always the one with all values at their greatest, where sums overflow.
            Self::Basic(1) => (18.0, 0.0),
            Self::Basic(_) => (4.0, 0.0),
            Self::Smallest(_) => (5.0, 0.0),
            Self::Sheared => (9.0, 0.6),
            Self::Kills(..) => (3.0, 0.5),
            Self::Reaches(..) => (2.0, 0.4),
            Self::Slows(.., 0) => (1.5, 0.2),
            Self::Slows(.., ..=3) => (4.0, 0.2),
            // A slowdown that was seen has to outweigh all the shapes of a plan that only looks hard.
            Self::Slows(.., ..=12) => (16.0, 0.2),
            Self::Slows(..) => (36.0, 0.4),
            Self::Loads(..) => (1.5, 0.2),
            Self::Pack => (30.0, 0.8),
            Self::Spends(..) => (0.5, 0.1),
            Self::MostWork => (5.0, 0.6),
            Self::LargestAnswer => (8.0, 0.4),
            Self::Path(_) => (0.3, 0.1),
            // A program may be slow, or give up, only when there is no solution, or only when there is one.
            Self::Answer(Size::Large, kind) if is_verdict(kind) => (25.0, 0.4),
            Self::Answer(..) => (3.0, 0.55),
            Self::AnswerHas(_) => (2.0, 0.5),
            Self::AnswerUpTo(..) => (3.0, 0.4),
            Self::Threshold(..) => (5.0, 0.6),
            Self::NearMiss(_) => (14.0, 0.5),
            Self::Collision(_) => (10.0, 0.3),
            Self::Wraps(..) => (6.0, 0.5),
            Self::Edited(..) => (2.0, 0.6),
            Self::Drawn(..) => (1.5, 0.8),
            Self::Bound(_) => (3.0, 0.3),
            Self::Bounds(..) => (0.4, 0.0),
            Self::Shape(_, true) => (2.5, 0.3),
            Self::Shape(_, false) => (0.8, 0.3),
        }
    }

    pub fn is_of_the_answer(&self) -> bool {
        matches!(
            self,
            Self::Answer(..) | Self::AnswerHas(_) | Self::AnswerUpTo(..) | Self::NearMiss(_)
        )
    }

    /// Whether one more test is justified just by having it.
    pub fn is_essential(&self) -> bool {
        !matches!(
            self,
            Self::Path(_)
                | Self::Bounds(..)
                | Self::Shape(..)
                | Self::Edited(..)
                | Self::Drawn(..)
                | Self::Loads(..)
                | Self::Spends(..)
                | Self::Basic(_)
                | Self::Smallest(_)
                | Self::Sheared
                | Self::Pack
        )
    }
}

/// Whether a kind of answer is a word, or -1.
pub fn is_verdict(kind: &str) -> bool {
    kind.strip_prefix('`').is_some_and(|own| !own.starts_with(|first: char| first.is_ascii_digit()))
}

fn number(token: &[u8]) -> Option<f64> {
    std::str::from_utf8(token).ok()?.parse().ok().filter(|own: &f64| own.is_finite())
}

/// A word counts as itself only if a string in `vocabulary` starts with it, in lower case, since others are just data.
fn kind_of(token: &[u8], vocabulary: &[u8]) -> String {
    let Some(value) = number(token) else {
        let token = &token.to_ascii_lowercase();
        let starts_string = |at: usize| {
            matches!(vocabulary[..at], [.., b'"' | b'\''])
                && !vocabulary.get(at + token.len()).is_some_and(u8::is_ascii_alphanumeric)
        };
        let is_known =
            token.len() > 1 && memchr::memmem::find_iter(vocabulary, token).any(starts_string);
        return if is_known {
            format!("`{}`", text::snippet(token, 30))
        } else {
            "text".to_owned()
        };
    };
    let limits = [(1e1, "10"), (1e2, "100"), (1e4, "10^4"), (1e7, "10^7")].into_iter();
    let mut limits = limits.chain(
        [(31, "2^31"), (53, "2^53"), (63, "2^63")].map(|(bits, name)| (2_f64.powi(bits), name)),
    );
    let kind = if value.fract() == 0.0 { "number" } else { "fraction" };
    match limits.find(|(limit, _)| value.abs() < *limit) {
        _ if [-1.0, 0.0, 1.0, 2.0].contains(&value) => format!("`{}`", value as i8),
        _ if value.abs() < 1e-3 => "a tiny fraction".to_owned(),
        Some((_, name)) if value < 0.0 => format!("a negative {kind} above -{name}"),
        Some((_, name)) => format!("a {kind} below {name}"),
        None => "a number beyond 64 bits".to_owned(),
    }
}

pub fn kind_of_answer(answer: &[u8], vocabulary: &[u8]) -> String {
    tokens::split(answer).next().map_or("nothing".to_owned(), |first| kind_of(first, vocabulary))
}

/// No program cares whether an answer has reached a power of ten, so those kinds are one.
pub fn class_of(kind: &str) -> &str {
    let limit = kind.find(" below 10").or_else(|| kind.find(" above -10"));
    limit
        .or_else(|| kind.strip_suffix(" below 2^31").map(str::len))
        .map_or(kind, |end| &kind[..end])
}

/// With the largest number in the answer.
pub fn of_answer(
    input: &[u8],
    answer: &[u8],
    size: Size,
    vocabulary: &[u8],
) -> (Vec<Feature>, f64) {
    let words = Vec::from_iter(tokens::split(answer).take(MOST_TOKENS));
    let mut kind = kind_of_answer(answer, vocabulary);
    if let (Some(first), Some(given)) = (words.first(), tokens::split(input).next())
        && *first == given
    {
        kind = "the input's first word".to_owned();
    }
    let kinds = BTreeSet::from_iter(
        BTreeSet::from_iter(&words).into_iter().map(|word| kind_of(word, vocabulary)),
    );
    let numbers = words.iter().filter_map(|word| Some((number(word)?.abs(), word)));
    let largest = numbers.max_by(|a, b| a.0.total_cmp(&b.0));
    let up_to = largest.filter(|_| words.len() > 1);
    let up_to = up_to.map(|(_, word)| Feature::AnswerUpTo(size, kind_of(word, vocabulary)));
    let all = kinds.into_iter().map(Feature::AnswerHas).chain([Feature::Answer(size, kind)]);
    (all.chain(up_to).collect(), largest.map_or(0.0, |(largest, _)| largest))
}

/// `None` if it does not meet the spec.
pub fn of_bounds(spec: &Spec, input: &[u8]) -> Option<Vec<Feature>> {
    let (reach, mut reached) = (spec.validate(input).ok()?, Vec::new());
    for bounds in spec.bounds(&reach) {
        for (end, word) in bounds.ends.into_iter().zip(["least", "greatest"]) {
            if let Some((_, _, true)) = end {
                reached.push(format!("{} at its {word}", text::printable(&bounds.name)));
            }
        }
    }
    let paired = &reached[..reached.len().min(MOST_PAIRED_BOUNDS)];
    let pairs = paired.iter().enumerate().flat_map(|(index, first)| {
        paired[index + 1..].iter().map(|second| Feature::Bounds(first.clone(), second.clone()))
    });
    Some(pairs.chain(reached.iter().cloned().map(Feature::Bound)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_of_answers_ends_where_a_type_or_a_special_case_does() {
        let class = |answer: &str| class_of(&kind_of(answer.as_bytes(), b"")).to_owned();
        assert!(["10", "100", "10000", "2147483647"].iter().all(|own| class(own) == class("9")));
        assert!(["0", "-9", "9.5", "2147483648"].iter().all(|own| class(own) != class("9")));
    }

    #[test]
    fn answers_are_told_apart_by_their_words_and_their_magnitudes() {
        for (token, kind) in [
            ("impossible", "`impossible`"),
            ("IMPOSSIBLE", "`impossible`"),
            ("abcab", "text"),
            ("imp", "text"),
            ("puts", "text"),
            ("-0.000", "`0`"),
            ("2147483647", "a number below 2^31"),
            ("2147483648", "a number below 2^53"),
            ("-7.5", "a negative fraction above -10"),
            ("nan", "text"),
        ] {
            assert_eq!(kind_of(token.as_bytes(), b"puts(\"impossible\");"), kind);
        }
    }
}
