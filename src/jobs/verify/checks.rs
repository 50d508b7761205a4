//! Holding a package's validators and checker to the package's own tests of them.

use std::time::Duration;

use crate::judge::{Caching, CheckerResult, Helpers};
use crate::problem::{HelperCheck, TestCase};
use crate::util::{Error, ErrorKind, Result};

/// How the check went wrong, if it did.
pub fn failed_check(helpers: &Helpers<'_>, check: &HelperCheck) -> Option<Error> {
    let (test, who) = (&check.test, if check.output.is_some() { "checker" } else { "validator" });
    let error = match (rejection(helpers, check), check.should_pass) {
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

fn rejection(
    helpers: &Helpers<'_>,
    HelperCheck { test, output, .. }: &HelperCheck,
) -> Result<Option<String>> {
    let input = helpers.input_of(test)?;
    let Some(output) = output else {
        let validity = helpers.validators.validate_as(&input, test, Caching::Once)?;
        return Ok(validity.err().map(|invalid| invalid.error("the input").message));
    };
    let answer = match &test.answer {
        Some(answer) => answer.read()?,
        None => {
            helpers.reference.answer_within(&input, &test.settings, Duration::MAX, Caching::Once)?
        }
    };
    match helpers
        .evaluator
        .checkers
        .check(&TestCase::new(&input, &answer, &test.settings.run), &output.read()?)?
    {
        CheckerResult::Right(_) => Ok(None),
        CheckerResult::Wrong(mismatch) => Ok(Some(mismatch.message)),
        CheckerResult::Unknown(why) => Err(Error::package(why)),
    }
}
