//! `compare`.

use std::path::Path;

use serde_json::json;

use super::making::read_input;
use super::overrides::load_package;
use super::{Context, Status, args};
use crate::checkers::Builtin;
use crate::formats::enclosing;
use crate::judge::{CheckerResult, Jury};
use crate::problem::{Checker, Problem};
use crate::report::terminal;
use crate::util::{Error, Result, Verdict, files, text};

pub fn compare(Context { global, console }: &Context, args: &args::Compare) -> Result<Status> {
    let overrides = &args.overrides;
    let mut problem = overrides
        .package
        .clone()
        .or_else(enclosing)
        .map_or(Ok(Problem::default()), |root| load_package(&root))?;
    overrides.apply(&mut problem)?;
    if !problem.has_reference_answers() {
        return Err(Error::usage(
            "an interactive or multi-pass problem has no one output to check",
        ));
    }
    // As in a plain folder, the answer is a file that a person may have saved.
    let read = || {
        Result::Ok((
            text::clean(read_input(Some(&args.answer))?.1),
            read_input(Some(&args.output))?.1,
        ))
    };
    let ruling = match &problem.checker {
        Checker::Builtin(builtin) => by_builtin(
            problem.settings.run.builtin.as_ref().unwrap_or(builtin),
            &args.answer,
            &args.output,
            read,
        )?,
        Checker::Program(..) => {
            let missing = || {
                Error::usage("a checker program needs the input").hint("name it with --input FILE")
            };
            let input = text::clean(read_input(Some(args.input.as_ref().ok_or_else(missing)?))?.1);
            let (host, (answer, output)) = (global.host(console)?, read()?);
            let jury = Jury::new(&problem, &host)?;
            jury.check(jury.case(&input, &answer), &output)?
        }
    };
    let (verdict, message) = match ruling {
        CheckerResult::Right(_) => (Verdict::Accepted, None),
        CheckerResult::Wrong(mismatch) => (Verdict::WrongAnswer, Some(mismatch.message)),
        CheckerResult::Unknown(why) => (Verdict::JudgeError, Some(why)),
    };
    console.show(|| terminal::comparison(verdict, message.as_deref()))?;
    console.document(|| json!({ "verdict": verdict, "message": message }))?;
    Ok(verdict.into())
}

fn by_builtin(
    builtin: &Builtin,
    answer: &Path,
    output: &Path,
    read: impl FnOnce() -> Result<(Vec<u8>, Vec<u8>)>,
) -> Result<CheckerResult> {
    if files::have_same_bytes(answer, output) {
        return Ok(CheckerResult::Right(None));
    }
    let (answer, output) = read()?;
    Ok(builtin
        .check(&answer, &output)
        .map_or_else(CheckerResult::Wrong, |()| CheckerResult::Right(None)))
}
