//! Running a submission on one input: once, against an interactor, or in several passes.

use std::path::PathBuf;

use super::checker::CheckerResult;
use super::{Jury, TestCase, read_files, take_file};
use crate::checkers::convention::{
    Convention, KATTIS_MESSAGE_FILE, KATTIS_NEXT_PASS_FILE, TESTLIB_OUTPUT_FILE,
};
use crate::host::sandbox::linux::pipes::Pipes;
use crate::host::{
    Call, End, File, Limit, Limits, Program, Route, Run, Transcript, attachment_path, converse,
};
use crate::util::{Error, Result};

/// A dialogue that is longer than this starts again, without the judge in between.
const FEW_MESSAGES: usize = 500;

/// The last pass that was run.
pub struct Trial {
    /// Its time and memory are the most of any pass.
    pub run: Run,
    /// `None` when the way that the run ended decides.
    pub ruling: Option<CheckerResult>,
    pub transcript: Option<Transcript>,
    /// After the first pass: its number, and the input that it had.
    pub later_pass: Option<(usize, Vec<u8>)>,
    /// What the checker or the interactor left in its folder.
    feedback: Vec<File>,
}

impl Trial {
    /// What a Kattis checker or interactor wrote for the judges.
    pub fn take_message(&mut self) -> Vec<u8> {
        take_file(&mut self.feedback, KATTIS_MESSAGE_FILE).unwrap_or_default()
    }
}

impl Jury<'_> {
    pub fn try_on(&self, program: &Program, case: TestCase<'_>, limits: Limits) -> Result<Trial> {
        let mut trial = self.pass(program, case, limits, &[])?;
        for number in (2..).take_while(|_| self.problem.passes > 1) {
            let Some(next) = take_file(&mut trial.feedback, KATTIS_NEXT_PASS_FILE) else { break };
            let fault = match trial.ruling {
                Some(CheckerResult::Right(_)) if number <= self.problem.passes => None,
                Some(CheckerResult::Right(_)) => {
                    Some(format!("asks for pass {number}, but `passes` is {}", self.problem.passes))
                }
                Some(CheckerResult::Wrong(_)) => {
                    Some("rejects the output and still asks for another pass".to_owned())
                }
                _ => break,
            };
            if let Some(fault) = fault {
                trial.ruling = Some(CheckerResult::Unknown(format!(
                    "the package's {KATTIS_NEXT_PASS_FILE} {fault}"
                )));
                break;
            }
            let Run { cpu, wall, memory, .. } = trial.run;
            trial =
                self.pass(program, TestCase { input: &next, ..case }, limits, &trial.feedback)?;
            let run = &mut trial.run;
            (run.cpu, run.wall, run.memory) =
                (run.cpu.max(cpu), run.wall.max(wall), run.memory.max(memory));
            trial.later_pass = Some((number, next));
        }
        Ok(trial)
    }

    /// What a solution finds in its working folder.
    pub fn files_for(&self, case: TestCase<'_>) -> Result<Vec<File>> {
        let mut files = read_files(case.settings)?;
        files.extend(
            self.problem.input_file.clone().map(|name| File { name, bytes: case.input.to_vec() }),
        );
        Ok(files)
    }

    pub fn solution_call<'c>(
        &self,
        case: TestCase<'c>,
        files: &'c [File],
        limits: Limits,
    ) -> Call<'c> {
        let stdin = if self.problem.input_file.is_some() { b"" } else { case.input };
        let collect_files = self.problem.output_file.is_some();
        Call {
            arguments: &case.settings.arguments,
            files,
            collect_files,
            ..Call::new(stdin, limits)
        }
    }

    /// The run's `stdout` is the output file, where the problem has one.
    pub fn run_solution(&self, program: &Program, call: Call<'_>) -> Result<Run> {
        let mut run = program.run(call)?;
        if let Some(name) = &self.problem.output_file {
            run.stdout = take_file(&mut run.files, name).unwrap_or_default();
            if run.end == End::Exited(0) && run.stdout.len() as u64 > call.limits.output {
                run.end = End::Exceeded(Limit::Stdout);
            }
        }
        Ok(run)
    }

    /// `feedback` is what earlier passes left for this one.
    fn pass(
        &self,
        program: &Program,
        case: TestCase<'_>,
        limits: Limits,
        feedback: &[File],
    ) -> Result<Trial> {
        let files = self.files_for(case)?;
        let call = self.solution_call(case, &files, limits);
        if let Some(interactor) = &self.problem.interactor {
            let mut trial = self.interact(program, call, interactor, case, feedback)?;
            if self.problem.checks_interactor
                && matches!(trial.ruling, Some(CheckerResult::Right(None)))
            {
                let written =
                    take_file(&mut trial.feedback, TESTLIB_OUTPUT_FILE).unwrap_or_default();
                trial.ruling = Some(self.check(case, &written)?);
            }
            return Ok(trial);
        }
        let run = self.run_solution(program, call)?;
        let checked =
            (run.end == End::Exited(0)).then(|| self.check_with(case, &run.stdout, feedback));
        let (ruling, feedback) = checked.transpose()?.unzip();
        let feedback = feedback.unwrap_or_default();
        Ok(Trial { run, ruling, transcript: None, later_pass: None, feedback })
    }

    /// What the interactor writes for the checker when it talks to the reference.
    pub fn interactor_answer(
        &self,
        reference: &Program,
        case: TestCase<'_>,
        limits: Limits,
    ) -> Result<Vec<u8>> {
        let Some(interactor) = &self.problem.interactor else { return Ok(Vec::new()) };
        let call = self.solution_call(case, &[], limits);
        let mut trial = self.interact(reference, call, interactor, case, &[])?;
        let why = match trial.ruling {
            Some(CheckerResult::Right(_)) => {
                return Ok(take_file(&mut trial.feedback, TESTLIB_OUTPUT_FILE).unwrap_or_default());
            }
            None => return Err(self.broken("reference", reference, &trial.run)),
            Some(CheckerResult::Wrong(mismatch)) => mismatch.message,
            Some(CheckerResult::Unknown(why)) => why,
        };
        Err(Error::package(format!(
            "the reference {} is not accepted: {why}",
            reference.path.display()
        )))
    }

    fn interact(
        &self,
        program: &Program,
        call: Call<'_>,
        (path, convention): &(PathBuf, Convention),
        TestCase { input, answer, settings }: TestCase<'_>,
        feedback: &[File],
    ) -> Result<Trial> {
        let limits = call.limits;
        let (interactor, mut helper) =
            (self.program("interactor", path)?, self.problem.limits.for_helper());
        // It waits for as long as the solution takes.
        helper.wall += 2 * limits.wall;
        let arguments = match convention {
            Convention::Kattis => [attachment_path(0), attachment_path(1), "./".to_owned()],
            Convention::Testlib => {
                [attachment_path(0), TESTLIB_OUTPUT_FILE.to_owned(), attachment_path(1)]
            }
        };
        let arguments = [&arguments[..], &settings.checker_arguments].concat();
        let speak = |pipes: &Pipes| program.run(Call { pipes: Some(pipes), ..call });
        let listen = |pipes: &Pipes| {
            let call = Call {
                arguments: &arguments,
                files: feedback,
                collect_files: true,
                ..Call::new(b"", helper)
            };
            interactor.run(Call { attachments: &[input, answer], pipes: Some(pipes), ..call })
        };
        let rule =
            |run: &Run| self.read_result("interactor", &interactor, *convention, run, &helper);
        let talk = |route| {
            let dialogue = converse(route, limits.output, speak, listen, |run| {
                matches!(rule(run), CheckerResult::Right(_))
            })?;
            Ok(dialogue.map(|dialogue| {
                let (ruling, other) = (rule(&dialogue.interactor), dialogue.interactor);
                let has_failed = !matches!(dialogue.solution.end, End::Exited(0) | End::Stopped);
                // Once the interactor is left without a partner, what it makes of that says nothing.
                let is_moot = other.saw_end_of_input
                    || other.end == End::Stopped
                    || matches!(ruling, CheckerResult::Right(_));
                let ruling = (!(has_failed && is_moot)).then_some(ruling);
                Trial {
                    run: dialogue.solution,
                    ruling,
                    transcript: Some(dialogue.transcript),
                    later_pass: None,
                    feedback: other.files,
                }
            }))
        };
        let in_full = || {
            talk(Route::Relayed(usize::MAX))?.ok_or_else(|| Error::host("the dialogue was cut off"))
        };
        if let Some(trial) = talk(Route::Relayed(FEW_MESSAGES))? {
            return Ok(trial);
        }
        let Some(mut trial) = talk(Route::Direct)? else { return in_full() };
        // The verdict stands. Another run only lends its transcript, if it ends in the same way.
        let ending = |trial: &Trial| {
            (
                trial.ruling.as_ref().map(std::mem::discriminant),
                trial.ruling.is_none().then_some(trial.run.end),
            )
        };
        if !matches!(trial.ruling, Some(CheckerResult::Right(_))) {
            let again = in_full()?;
            if ending(&again) == ending(&trial) {
                trial.transcript = again.transcript;
            }
        }
        Ok(trial)
    }
}
