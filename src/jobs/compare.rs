//! Checking one output against an answer.

use std::path::Path;

use super::options::PackageOptions;
use crate::formats::load_package;
use crate::host::{Host, HostSettings};
use crate::judge::{CheckerResult, Helpers};
use crate::problem::TestCase;
use crate::util::{Error, Result, Verdict, files, text};

/// The verdict, and the reason if that is not AC. Only a checker program needs the `input`.
pub fn compare(
    settings: &HostSettings<'_>,
    options: &PackageOptions,
    answer: &Path,
    output: &Path,
    input: Option<&Path>,
) -> Result<(Verdict, Option<String>)> {
    let package = options.path().as_deref().map(load_package).transpose()?;
    let problem = options.apply(package.unwrap_or_default())?;
    settings.progress.warn_all(&problem.warnings);
    if !problem.rules.kind.has_answers() {
        return Err(Error::usage(
            "an interactive, multi-pass or communication problem has no one output to check",
        ));
    }
    let read = |path| files::read_input(Some(path)).map(|(_, bytes)| bytes);
    // As in a plain folder, the input and the answer are files that a person may have saved.
    let read_clean = |path| read(path).map(text::clean);
    let result = match problem.rules.builtin(&problem.settings.run) {
        Some(_) if files::have_same_bytes(answer, output) => CheckerResult::Right(None),
        Some(builtin) => builtin.check(&read_clean(answer)?, &read(output)?).into(),
        None => {
            let missing = || {
                Error::usage("a checker program needs the input").hint("name it with --input FILE")
            };
            let (input, host) = (read_clean(input.ok_or_else(missing)?)?, Host::start(settings)?);
            let (answer, output) = (read_clean(answer)?, read(output)?);
            let case = TestCase::new(&input, &answer, &problem.settings.run);
            Helpers::new(&problem, &host)?.evaluator.checkers.check(&case, &output)?
        }
    };
    Ok(match result {
        CheckerResult::Right(_) => (Verdict::Accepted, None),
        CheckerResult::Wrong(mismatch) => (Verdict::WrongAnswer, Some(mismatch.message)),
        CheckerResult::Unknown(why) => (Verdict::JudgeError, Some(why)),
    })
}
