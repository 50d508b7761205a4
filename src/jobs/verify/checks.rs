//! Holding a package's validators and checker to the package's own tests of them.

use std::time::Duration;

use crate::judge::{Caching, CheckerResult, Jury, TestCase, TestSet};
use crate::problem::HelperCheck;
use crate::util::{Error, ErrorKind, Result};

/// How the drill went wrong, if it did.
pub fn failure(jury: &Jury<'_>, check: &HelperCheck) -> Option<Error> {
    let (test, who) = (&check.test, if check.output.is_some() { "checker" } else { "validator" });
    let error = match (objection(jury, check), check.should_pass) {
        (Ok(None), true) | (Ok(Some(_)), false) => return None,
        (Ok(None), false) => {
            Error::new(ErrorKind::FalseClaim, format!("the {who} should reject it, but accepts it"))
        }
        (Ok(Some(why)), true) => {
            Error::new(ErrorKind::FalseClaim, format!("the {who} should accept it, but: {why}"))
        }
        (Err(error), _) => error.in_package(),
    };
    Some(error.context(format_args!("check `{}`", test.name)).at(test.place.as_ref()))
}

fn objection(
    jury: &Jury<'_>,
    HelperCheck { test, output, .. }: &HelperCheck,
) -> Result<Option<String>> {
    let input = TestSet::input_of(jury, test)?;
    let Some(output) = output else {
        let validity =
            jury.validate_under(&input, test.group.as_deref(), &test.settings, Caching::Once)?;
        return Ok(validity.err().map(|invalid| invalid.error("the input").message));
    };
    let answer = match &test.answer {
        Some(answer) => answer.read()?,
        None => jury.answer_within(&input, &test.settings, Duration::MAX, Caching::Once)?,
    };
    match jury.check(
        TestCase { input: &input, answer: &answer, settings: &test.settings.run },
        &output.read()?,
    )? {
        CheckerResult::Right(_) => Ok(None),
        CheckerResult::Wrong(mismatch) => Ok(Some(mismatch.message)),
        CheckerResult::Unknown(why) => Err(Error::package(why)),
    }
}
