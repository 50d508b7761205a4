//! Holding a package's validators and checker to the package's own tests of them.

use std::time::Duration;

use crate::error::{Error, Kind, Result};
use crate::jury::{Care, Jury, Question, Ruling};
use crate::package::Drill;
use crate::testset::TestSet;

/// How the drill went wrong, if it did.
pub fn lapse(jury: &Jury<'_>, drill: &Drill) -> Option<Error> {
    let (test, who) = (&drill.test, if drill.output.is_some() { "checker" } else { "validator" });
    let error = match (objection(jury, drill), drill.should_pass) {
        (Ok(None), true) | (Ok(Some(_)), false) => return None,
        (Ok(None), false) => {
            Error::new(Kind::FalseClaim, format!("the {who} should reject it, but accepts it"))
        }
        (Ok(Some(why)), true) => {
            Error::new(Kind::FalseClaim, format!("the {who} should accept it, but: {why}"))
        }
        (Err(error), _) => error.in_package(),
    };
    Some(error.context(format_args!("check `{}`", test.name)).at(test.place.as_ref()))
}

fn objection(jury: &Jury<'_>, Drill { test, output, .. }: &Drill) -> Result<Option<String>> {
    let input = TestSet::input_of(jury, test)?;
    let Some(output) = output else {
        let validity =
            jury.validate_under(&input, test.group.as_deref(), &test.terms, Care::Once)?;
        return Ok(validity.err().map(|invalid| invalid.error("the input").message));
    };
    let answer = match &test.answer {
        Some(answer) => answer.read()?,
        None => jury.answer_within(&input, &test.terms, Duration::MAX, Care::Once)?,
    };
    match jury.check(
        Question { input: &input, answer: &answer, terms: &test.terms.run },
        &output.read()?,
    )? {
        Ruling::Right(_) => Ok(None),
        Ruling::Wrong(mismatch) => Ok(Some(mismatch.message)),
        Ruling::Unknown(why) => Err(Error::package(why)),
    }
}
