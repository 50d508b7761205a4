//! One pass of a solution against an interactor.

use super::checker::{CheckerResult, read_result};
use super::outcome::Pass;
use super::programs::Programs;
use crate::checkers::convention::{Convention, TESTLIB_OUTPUT_FILE};
use crate::host::sandbox::linux::pipes::Pipes;
use crate::host::{Call, Dialogue, End, File, Program, Route, Run, attachment_path, converse};
use crate::problem::{Helper, Interactor, TestCase};
use crate::util::{Error, Result};

/// A dialogue that is longer than this starts again, without the judge in between.
const FEW_MESSAGES: usize = 500;

/// `feedback` is what earlier passes left in the interactor's folder.
pub fn interact(
    programs: &Programs<'_>,
    Interactor { path, convention, .. }: &Interactor,
    solution: &Program,
    call: Call<'_>,
    TestCase { input, answer, settings }: &TestCase<'_>,
    feedback: &[File],
) -> Result<Pass> {
    let (interactor, mut limits) =
        (programs.helper(Helper::Interactor, path)?, programs.rules.limits.for_helper());
    // It waits for as long as the solution takes.
    limits.wall += 2 * call.limits.wall;
    let arguments = match convention {
        Convention::Kattis => [
            &[attachment_path(0), attachment_path(1), "./".to_owned()],
            &settings.checker_arguments[..],
        ]
        .concat(),
        // testlib refuses to start an interactor that gets more.
        _ => vec![attachment_path(0), TESTLIB_OUTPUT_FILE.to_owned(), attachment_path(1)],
    };
    let (arguments, attachments) = (&arguments, &[&**input, answer]);
    let own_call = Call {
        arguments,
        attachments,
        files: feedback,
        collect_files: true,
        ..Call::new(b"", limits)
    };
    let run_solution = |pipes: &Pipes| solution.run(Call { pipes: Some(pipes), ..call });
    let run_interactor = |pipes: &Pipes| interactor.run(Call { pipes: Some(pipes), ..own_call });
    let result_of = |run: &Run| {
        read_result(&programs.rules, Helper::Interactor, &interactor, *convention, run, &limits)
    };
    let accepts = |run: &Run| matches!(result_of(run), CheckerResult::Right(_));
    let talk = |route| -> Result<Option<Pass>> {
        let dialogue = converse(route, call.limits.output, run_solution, run_interactor, accepts)?;
        Ok(dialogue.map(|Dialogue { solution: run, interactor: other, transcript }| {
            let has_failed = !matches!(run.end, End::Exited(0) | End::Stopped);
            // Once the interactor is left without a partner, what it makes of that says nothing.
            let is_moot = other.saw_end_of_input || other.end == End::Stopped || accepts(&other);
            let result = (!(has_failed && is_moot)).then(|| result_of(&other));
            Pass { run, result, transcript: Some(transcript), feedback: other.files }
        }))
    };
    let in_full =
        || talk(Route::Relayed(usize::MAX))?.ok_or_else(|| Error::host("the dialogue was cut off"));
    if let Some(pass) = talk(Route::Relayed(FEW_MESSAGES))? {
        return Ok(pass);
    }
    let Some(mut pass) = talk(Route::Direct)? else { return in_full() };
    // The verdict stands. Another run only lends its transcript, if it ends in the same way.
    let ending = |pass: &Pass| pass.result.as_ref().map(std::mem::discriminant).ok_or(pass.run.end);
    if !matches!(pass.result, Some(CheckerResult::Right(_))) {
        let again = in_full()?;
        if ending(&again) == ending(&pass) {
            pass.transcript = again.transcript;
        }
    }
    Ok(pass)
}
