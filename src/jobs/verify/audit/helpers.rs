//! Showing damaged inputs to the validators, and damaged outputs to the checker.

use std::ops::Range;

use serde::Serialize;

use crate::checkers::{decimal, tokens};
use crate::host::CacheKey;
use crate::judge::{Caching, CheckerResult, Helpers};
use crate::problem::{Checker, Test, TestCase, TestSet, TestSettings};
use crate::util::{Digest, Error, ErrorKind, Result, parallel};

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

/// The audit takes dozens of runs, and its result changes only with these.
#[derive(Serialize)]
struct HelperAudit<'a> {
    rules: Digest,
    validators: Digest,
    tests: Vec<(Digest, &'a TestSettings)>,
}

impl CacheKey for HelperAudit<'_> {
    type Value = Vec<Error>;
}

pub fn warnings(helpers: &Helpers<'_>, set: &TestSet) -> Result<Vec<Error>> {
    let has_checker = matches!(helpers.problem.rules.checker, Checker::Program(..))
        && helpers.problem.rules.kind.has_answers();
    // A spec is strict whatever it says.
    let has_validator = helpers.validators.exist() && helpers.problem.spec().is_none();
    if !has_checker && !has_validator {
        return Ok(Vec::new());
    }
    let tests = small_tests(set)?;
    let digests = tests.iter().map(|test| Ok((set.digest(test)?, &*test.plan.settings)));
    let (rules, validators) = (helpers.programs.rules_digest()?, helpers.validators.digest()?);
    let key = HelperAudit { rules, validators, tests: digests.collect::<Result<_>>()? };
    helpers.host.cache.get_or_make(&key, || {
        let lax = if has_validator { lax_validator(helpers, set, &tests)? } else { None };
        let checker = if has_checker { checker_faults(helpers, set, &tests)? } else { Vec::new() };
        Ok(lax.into_iter().chain(checker).collect())
    })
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

fn lax_validator(helpers: &Helpers<'_>, set: &TestSet, tests: &[&Test]) -> Result<Option<Error>> {
    let accepted = parallel::try_map(helpers.host.jobs, &INPUT_DAMAGES, |(name, damage)| {
        for test in tests {
            let input = set.input(test)?;
            let Some(damaged) = damage(&input).filter(|damaged| *damaged != *input) else {
                return Ok(None);
            };
            match helpers.validators.validate_as(&damaged, &test.plan, Caching::None) {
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
        Error::package(format!("the validator accepts an input that {}", accepted.join(", or ")))
            .hint(help)
    }))
}

fn checker_faults(helpers: &Helpers<'_>, set: &TestSet, tests: &[&Test]) -> Result<Vec<Error>> {
    let results = parallel::try_map(helpers.host.jobs, &OUTPUT_DAMAGES, |(_, damage)| {
        let mut results = Vec::new();
        for test in tests {
            let case @ TestCase { answer, .. } = &set.case(test)?;
            let Some(output) =
                damage(answer).filter(|output| !tokens::split(output).eq(tokens::split(answer)))
            else {
                continue;
            };
            match helpers.evaluator.checkers.check(case, &output)? {
                CheckerResult::Unknown(why) => {
                    return Ok(Err(format!("on test `{}`, {why}", test.plan.name)));
                }
                result => results.push(matches!(result, CheckerResult::Right(_))),
            }
        }
        Ok(Ok(!results.is_empty() && !results.contains(&false)))
    })?;
    let named = |is_wanted: fn(&std::result::Result<bool, String>) -> bool| {
        let wanted = OUTPUT_DAMAGES.iter().zip(&results).filter(|(_, result)| is_wanted(result));
        let names = Vec::from_iter(wanted.map(|((name, _), _)| *name));
        (!names.is_empty()).then(|| names.join(", or "))
    };
    let accepts = named(|result| *result == Ok(true)).map(|names| {
        let help = "make it check that each read succeeds, that each number is finite and in range, and that the output then ends";
        Error::package(format!("the checker accepts an output that {names}")).hint(help)
    });
    let first_crash = results
        .iter()
        .find_map(|result| result.as_ref().err())
        .map_or("", |why| why.lines().next().unwrap_or_default());
    let crashes = named(|result| result.is_err()).map(|names| {
        let help =
            "make it reject what it cannot parse, or such a submission will get JE instead of WA";
        Error::package(format!("the checker fails on an output that {names}: {first_crash}"))
            .hint(help)
    });
    Ok(accepts.into_iter().chain(crashes).collect())
}
