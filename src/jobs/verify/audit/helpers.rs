//! Showing damaged inputs to the validators, and damaged outputs to the checker.

use std::ops::Range;

use crate::checkers::{decimal, tokens};
use crate::judge::{Caching, CheckerResult, Jury, Test, TestCase, TestSet};
use crate::problem::Checker;
use crate::util::{Error, ErrorKind, Key, Result, parallel};

/// A format can allow a damage by chance, so it counts only if it passes on this many tests.
const TESTS: usize = 3;
/// Tests that are read to find small ones.
const CANDIDATES: usize = 40;

/// `None` where it does not apply.
type Damage = (&'static str, fn(&[u8]) -> Option<Vec<u8>>);

const INPUT_DAMAGES: [Damage; 9] = [
    ("is empty", |_| Some(Vec::new())),
    ("is cut short", without_last_token),
    ("has an extra line", |input| Some([input, b"?! 7\n"].concat())),
    ("has a word for a number", |input| with_number(input, false, |_| b"x".to_vec())),
    ("starts with a huge number", |input| with_number(input, false, |_| huge())),
    ("ends with a huge number", |input| with_number(input, true, |_| huge())),
    ("has a leading zero", |input| with_number(input, false, |old| [b"0", old].concat())),
    ("has a space at the end of a line", |input| {
        Some([input.strip_suffix(b"\n")?, b" \n"].concat())
    }),
    ("has no final newline", |input| input.strip_suffix(b"\n").map(<[u8]>::to_vec)),
];
const OUTPUT_DAMAGES: [Damage; 6] = [
    ("is empty", |_| Some(Vec::new())),
    ("is cut short", without_last_token),
    ("is garbage", |_| Some(b"?! \xff\x00 garbage\n".to_vec())),
    ("has garbage after it", |answer| Some([answer, b"\n?! 7\n"].concat())),
    ("has a huge number", |answer| with_number(answer, true, |_| huge())),
    ("has `nan` for a number", |answer| with_number(answer, true, |_| b"nan".to_vec())),
];

fn huge() -> Vec<u8> {
    vec![b'9'; 40]
}

fn spans(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    tokens::split(bytes).map(|token| {
        let start = token.as_ptr().addr() - bytes.as_ptr().addr();
        start..start + token.len()
    })
}

/// A lone token stays, since the rest would only be empty.
fn without_last_token(bytes: &[u8]) -> Option<Vec<u8>> {
    let last = spans(bytes).skip(1).last()?;
    Some([bytes[..last.start].trim_ascii_end(), b"\n"].concat())
}

fn with_number(bytes: &[u8], is_last: bool, new: fn(&[u8]) -> Vec<u8>) -> Option<Vec<u8>> {
    let span = if is_last { spans(bytes).last() } else { spans(bytes).next() }?;
    let old = &bytes[span.clone()];
    // A long run of digits is a string.
    let is_number = old.len() < 19 && decimal::approximate(old).is_some();
    is_number.then(|| [&bytes[..span.start], &new(old), &bytes[span.end..]].concat())
}

/// The result is cached, since it takes dozens of runs and changes only with the programs.
pub fn warnings(jury: &Jury<'_>, set: &TestSet) -> Result<Vec<Error>> {
    let has_checker = matches!(jury.problem.checker, Checker::Program(..))
        && jury.problem.has_reference_answers();
    // A spec is strict whatever it says.
    let has_validator = jury.has_validator() && jury.problem.spec().is_none();
    if !has_checker && !has_validator {
        return Ok(Vec::new());
    }
    let (tests, mut key) = (
        small_tests(set)?,
        Key::new("audit").part(jury.identity()?.0).part(jury.validators_identity()?.0),
    );
    for test in &tests {
        key = key.part(set.identity(test)?.0).part(format!("{:?}", test.plan.settings));
    }
    let found = jury.host.cache.get_or_make(key.finish(), || {
        let lax = if has_validator { lax_validator(jury, set, &tests)? } else { None };
        let checker = if has_checker { checker_faults(jury, set, &tests)? } else { Vec::new() };
        Ok(postcard::to_stdvec(&Vec::from_iter(lax.into_iter().chain(checker))).unwrap_or_default())
    })?;
    let found: Vec<(String, String)> = postcard::from_bytes(&found).unwrap_or_default();
    Ok(found.into_iter().map(|(message, help)| Error::package(message).help(help)).collect())
}

/// The smallest of those with the most kinds of answer: `-1` or `impossible` exercises little of a checker.
fn small_tests(set: &TestSet) -> Result<Vec<&Test>> {
    let mut sized = Vec::new();
    for test in set.tests.iter().take(CANDIDATES) {
        let has_structure = tokens::split(&set.answer(test)?).nth(1).is_some();
        sized.push(((!has_structure, set.input(test)?.len()), test));
    }
    sized.sort_by_key(|(rank, _)| *rank);
    Ok(sized.into_iter().map(|(_, test)| test).take(TESTS).collect())
}

fn lax_validator(
    jury: &Jury<'_>,
    set: &TestSet,
    tests: &[&Test],
) -> Result<Option<(String, String)>> {
    let accepted = parallel::try_map(jury.host.jobs, &INPUT_DAMAGES, |(name, damage)| {
        for test in tests {
            let input = set.input(test)?;
            let Some(damaged) = damage(&input).filter(|damaged| *damaged != *input) else {
                return Ok(None);
            };
            match jury.validate_under(
                &damaged,
                test.plan.group.as_deref(),
                &test.plan.settings,
                Caching::Quick,
            ) {
                Ok(Ok(())) => {}
                Err(error) if error.kind == ErrorKind::Host => return Err(error),
                _ => return Ok(None),
            }
        }
        Ok(Some(*name))
    })?;
    let accepted = Vec::from_iter(accepted.into_iter().flatten());
    let help = "make it check every bound, the exact spacing and the end of the input, or describe the input in a spec";
    Ok((!accepted.is_empty()).then(|| {
        (format!("the validator accepts an input that {}", accepted.join(", or ")), help.to_owned())
    }))
}

fn checker_faults(
    jury: &Jury<'_>,
    set: &TestSet,
    tests: &[&Test],
) -> Result<Vec<(String, String)>> {
    let rulings = parallel::try_map(jury.host.jobs, &OUTPUT_DAMAGES, |(_, damage)| {
        let mut rulings = Vec::new();
        for test in tests {
            let (input, answer) = (set.input(test)?, set.answer(test)?);
            let Some(output) =
                damage(&answer).filter(|output| !tokens::split(output).eq(tokens::split(&answer)))
            else {
                continue;
            };
            match jury.check(
                TestCase { input: &input, answer: &answer, settings: &test.plan.settings.run },
                &output,
            )? {
                CheckerResult::Unknown(why) => {
                    return Ok(Err(format!("on test `{}`, {why}", test.plan.name)));
                }
                ruling => rulings.push(matches!(ruling, CheckerResult::Right(_))),
            }
        }
        Ok(Ok(!rulings.is_empty() && !rulings.contains(&false)))
    })?;
    let named = |is_wanted: fn(&std::result::Result<bool, String>) -> bool| {
        let names = OUTPUT_DAMAGES
            .iter()
            .zip(&rulings)
            .filter(|(_, ruling)| is_wanted(ruling))
            .map(|((name, _), _)| *name);
        Some(names.collect::<Vec<_>>().join(", or ")).filter(|names| !names.is_empty())
    };
    let accepts = named(|ruling| *ruling == Ok(true)).map(|names| {
        let help = "make it check that each read succeeds, that each number is finite and in range, and that the output then ends";
        (format!("the checker accepts an output that {names}"), help.to_owned())
    });
    let first_crash = rulings
        .iter()
        .find_map(|ruling| ruling.as_ref().err())
        .map_or("", |why| why.lines().next().unwrap_or_default());
    let crashes = named(|ruling| ruling.is_err()).map(|names| {
        let help =
            "make it reject what it cannot parse, or such a submission will get JE instead of WA";
        (format!("the checker fails on an output that {names}: {first_crash}"), help.to_owned())
    });
    Ok(accepts.into_iter().chain(crashes).collect())
}
