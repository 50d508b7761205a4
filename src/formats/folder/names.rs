//! What a file's path says of its part in a test.
//!
//! A word such as `in` or `answer` gives the role, in a folder's name, the file's name or its ending.
//! What is left without such words names the test.

use std::ops::Range;

/// Answers come from the surest to the least sure: `out` is also what people call their own output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Input,
    AnsEnding,
    Answer,
    OutEnding,
    Output,
}

const WORDS: [(Role, &[&str]); 3] = [
    (Role::Input, &["inputs", "input", "in", "inp", "stdin"]),
    (
        Role::Answer,
        &[
            "answers",
            "answer",
            "ans",
            "expected",
            "expect",
            "exp",
            "correct",
            "cor",
            "ok",
            "solutions",
            "solution",
            "sol",
        ],
    ),
    (Role::Output, &["outputs", "output", "out", "stdout", "results", "result", "res"]),
];
/// A word this long counts inside a longer one too, as in `sampleinput1`.
const LONG_WORD: usize = 5;
const PLAIN_ENDINGS: [&str; 4] = ["txt", "text", "dat", "tst"];
const MOST_WORDS: usize = 4;
/// These make a reading less likely than one with several words.
const LETTER_COST: usize = 10;
const NO_WORD_COST: usize = 100;

/// One way to understand a path.
#[derive(Debug)]
pub struct Reading {
    pub role: Role,
    /// The path without the words that give the role.
    pub test: String,
    /// The path with `*` in their place.
    pub pattern: String,
    /// The lower, the likelier.
    pub cost: usize,
}

impl Reading {
    pub fn has_word(&self) -> bool {
        self.cost < LETTER_COST
    }
}

struct Word {
    span: Range<usize>,
    role: Role,
    cost: usize,
}

/// A name can hold such a word by chance, as `time-out-1.txt` does, so each choice of them is a reading.
pub fn readings(path: &str) -> Vec<Reading> {
    let is_plain = |ending: &str| PLAIN_ENDINGS.iter().any(|own| ending.eq_ignore_ascii_case(own));
    let path =
        path.rsplit_once('.').filter(|(_, own)| is_plain(own)).map_or(path, |(stem, _)| stem);
    let words = words(path);
    let is_ending = |word: &&Word| {
        word.span.end == path.len() && path[..word.span.start].ends_with('.') && word.cost == 1
    };
    let ending = words.last().filter(is_ending);
    let mut readings = Vec::new();
    for is_input in [true, false] {
        let has_side = |word: &&Word| (word.role == Role::Input) == is_input;
        let own = Vec::from_iter(words.iter().filter(has_side));
        let own = &own[own.len().saturating_sub(MOST_WORDS)..];
        for choice in 1..1_usize << own.len() {
            let chosen = own.iter().enumerate().filter(|(index, _)| choice >> index & 1 == 1);
            let chosen = Vec::from_iter(chosen.map(|(_, word)| *word));
            if ending.is_none_or(|ending| chosen.iter().any(|word| word.span == ending.span)) {
                readings.push(reading(path, &chosen));
            }
        }
    }
    readings.extend(ending.is_none().then(|| Reading { cost: NO_WORD_COST, ..reading(path, &[]) }));
    readings
}

fn reading(path: &str, words: &[&Word]) -> Reading {
    let is_separator = |c: char| "._- ".contains(c);
    let (mut test, mut pattern) = (path.to_owned(), path.to_owned());
    for Word { span, .. } in words.iter().rev() {
        pattern.replace_range(span.clone(), "*");
        let before = usize::from(test[..span.start].ends_with(is_separator));
        let after = test[span.end..].chars().next();
        let keeps_before = after.is_some_and(|next| next != '/' && !is_separator(next));
        let start = if keeps_before { span.start } else { span.start - before };
        test.replace_range(start..span.end, "");
    }
    let parts = test.split('/').map(|part| part.trim_matches(is_separator));
    Reading {
        role: words.iter().map(|word| word.role).min().unwrap_or(Role::Input),
        test: Vec::from_iter(parts.filter(|part| !part.is_empty())).join("/"),
        pattern,
        cost: words.iter().map(|word| word.cost).sum(),
    }
}

fn words(path: &str) -> Vec<Word> {
    let (lowercase, mut start) = (path.to_ascii_lowercase(), 0);
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let goes_on = |a: &u8, b: &u8| {
        is_letter(a) && is_letter(b) && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    let word = |run: &[u8]| {
        let span = start..start + run.len();
        start = span.end;
        word_in(&lowercase, span)
    };
    path.as_bytes().chunk_by(goes_on).filter_map(word).collect()
}

fn word_in(path: &str, span: Range<usize>) -> Option<Word> {
    let (before, run, after) = (&path[..span.start], &path[span.clone()], &path[span.end..]);
    let is_ending = before.ends_with('.') && after.is_empty();
    // `1a` and `1i` number a test, so a lone letter counts only as in `1.a`, `I.1` and `sum.o01`.
    let starts_part = !after.contains('/') && (before.is_empty() || before.ends_with(['.', '/']));
    let (role, cost) = match run {
        "ans" if is_ending => (Role::AnsEnding, 1),
        "out" if is_ending => (Role::OutEnding, 1),
        "a" if is_ending => (Role::Answer, LETTER_COST),
        "i" if starts_part => (Role::Input, LETTER_COST),
        "o" if starts_part => (Role::Output, LETTER_COST),
        _ => {
            let mut known =
                WORDS.iter().flat_map(|(role, all)| all.iter().map(|word| (*role, *word)));
            return known.find_map(|(role, word)| {
                let at = match word.len() {
                    LONG_WORD.. if word.len() < run.len() => run.find(word)?,
                    _ => (run == word).then_some(0)?,
                };
                Some(Word { span: span.start + at..span.start + at + word.len(), role, cost: 1 })
            });
        }
    };
    Some(Word { span, role, cost })
}
