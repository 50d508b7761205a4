//! Running a submission on one input: once, against an interactor, or in several passes.

use super::Jury;
use super::checker::{Ruling, read_ruling};
use crate::checkers::convention::{Convention, KATTIS_NEXT_PASS_FILE};
use crate::error::Result;
use crate::sandbox::{End, File, Limits, Run, Transcript, Wires, attachment_path, converse};
use crate::toolchain::{Call, Program};

/// The last pass that was run.
pub struct Trial {
    /// Its time and memory are the most of any pass.
    pub run: Run,
    /// `None` when the way that the run ended decides.
    pub ruling: Option<Ruling>,
    pub transcript: Option<Transcript>,
    /// After the first pass: its number, and the input that it had.
    pub later_pass: Option<(usize, Vec<u8>)>,
    /// What the checker or the interactor left in its folder.
    feedback: Vec<File>,
}

impl Jury<'_> {
    pub fn try_on(
        &self,
        program: &Program,
        input: &[u8],
        answer: &[u8],
        limits: Limits,
    ) -> Result<Trial> {
        let mut trial = self.pass(program, input, answer, limits, &[])?;
        for number in (2..).take_while(|_| self.problem.passes > 1) {
            let next = trial.feedback.iter().position(|file| file.name == KATTIS_NEXT_PASS_FILE);
            let Some(next) = next.map(|index| trial.feedback.swap_remove(index).bytes) else {
                break;
            };
            let fault = match trial.ruling {
                Some(Ruling::Right(_)) if number <= self.problem.passes => None,
                Some(Ruling::Right(_)) => {
                    Some(format!("asks for pass {number}, but `passes` is {}", self.problem.passes))
                }
                Some(Ruling::Wrong(_)) => {
                    Some("rejects the output and still asks for another pass".to_owned())
                }
                _ => break,
            };
            if let Some(fault) = fault {
                trial.ruling =
                    Some(Ruling::Unknown(format!("the package's {KATTIS_NEXT_PASS_FILE} {fault}")));
                break;
            }
            let Run { cpu, wall, memory, .. } = trial.run;
            trial = self.pass(program, &next, answer, limits, &trial.feedback)?;
            let run = &mut trial.run;
            (run.cpu, run.wall, run.memory) =
                (run.cpu.max(cpu), run.wall.max(wall), run.memory.max(memory));
            trial.later_pass = Some((number, next));
        }
        Ok(trial)
    }

    /// `feedback` is what earlier passes left for this one.
    fn pass(
        &self,
        program: &Program,
        input: &[u8],
        answer: &[u8],
        limits: Limits,
        feedback: &[File],
    ) -> Result<Trial> {
        let Some((path, convention)) = &self.problem.interactor else {
            let run = program.run(Call::new(input, limits))?;
            let checked = (run.end == End::Exited(0))
                .then(|| self.check_with(input, answer, &run.stdout, feedback))
                .transpose()?;
            let (ruling, feedback) = checked.unzip();
            return Ok(Trial {
                run,
                ruling,
                transcript: None,
                later_pass: None,
                feedback: feedback.unwrap_or_default(),
            });
        };
        let (interactor, mut helper) =
            (self.program("interactor", path)?, self.problem.limits.for_helper());
        // It waits for as long as the solution takes.
        helper.wall += 2 * limits.wall;
        let arguments = match convention {
            Convention::Kattis => [attachment_path(0), attachment_path(1), "./".to_owned()],
            Convention::Testlib => [attachment_path(0), "output".to_owned(), attachment_path(1)],
        };
        let arguments = [&arguments[..], &self.problem.checker_arguments].concat();
        let speak =
            |wires: &Wires| program.run(Call { wires: Some(wires), ..Call::new(b"", limits) });
        let listen = |wires: &Wires| {
            let call = Call {
                arguments: &arguments,
                files: feedback,
                collect_files: true,
                ..Call::new(b"", helper)
            };
            interactor.run(Call { attachments: &[input, answer], wires: Some(wires), ..call })
        };
        let rule = |run: &Run| read_ruling("interactor", &interactor, *convention, run, &helper);
        let dialogue =
            converse(limits.output, speak, listen, |run| matches!(rule(run), Ruling::Right(_)))?;

        let (ruling, other) = (rule(&dialogue.interactor), dialogue.interactor);
        let has_failed = !matches!(dialogue.solution.end, End::Exited(0) | End::Stopped);
        // Once the interactor is left without a partner, what it makes of that says nothing.
        let is_moot = other.saw_end_of_input
            || other.end == End::Stopped
            || matches!(ruling, Ruling::Right(_));
        let ruling = (!(has_failed && is_moot)).then_some(ruling);
        Ok(Trial {
            run: dialogue.solution,
            ruling,
            transcript: Some(dialogue.transcript),
            later_pass: None,
            feedback: other.files,
        })
    }
}
