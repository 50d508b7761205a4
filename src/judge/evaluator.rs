//! The verdict of one program on one input, for every kind of problem.

use std::sync::Arc;
use std::time::Duration;

use super::checker::{CheckerResult, Checkers};
use super::interactor::interact;
use super::manager::manage;
use super::outcome::{Outcome, Pass};
use super::outputs::output_for;
use super::programs::Programs;
use crate::checkers::convention::{
    KATTIS_MESSAGE_FILE, KATTIS_NEXT_PASS_FILE, Score, TESTLIB_OUTPUT_FILE,
};
use crate::checkers::{Mismatch, tokens};
use crate::host::{Call, End, File, Limit, Limits, Program, Run, take_file};
use crate::problem::{JudgingRules, Kind, NamedFiles, TestCase};
use crate::util::Result;
use crate::util::Verdict::{Accepted, JudgeError, WrongAnswer};

/// The number and the input of a pass after the first.
type LaterPass = (usize, Vec<u8>);
type Watch<'w> = dyn FnMut(&TestCase<'_>, &Pass) + 'w;

#[derive(Clone)]
pub struct Evaluator<'a> {
    pub programs: Arc<Programs<'a>>,
    pub checkers: Checkers<'a>,
}

impl<'a> Evaluator<'a> {
    pub fn new(programs: Arc<Programs<'a>>) -> Self {
        Self { checkers: Checkers::new(programs.clone()), programs }
    }

    pub fn rules(&self) -> &JudgingRules {
        &self.programs.rules
    }

    pub fn evaluate(&self, program: &Program, case: &TestCase<'_>) -> Result<Outcome> {
        self.evaluate_for(self.rules().limits.time, program, case)
    }

    /// With `time` in place of the time limit.
    pub fn evaluate_for(
        &self,
        time: Duration,
        program: &Program,
        case: &TestCase<'_>,
    ) -> Result<Outcome> {
        self.evaluate_under(self.rules().solution_limits(time, case.answer.len()), program, case)
    }

    pub fn evaluate_under(
        &self,
        limits: Limits,
        program: &Program,
        case: &TestCase<'_>,
    ) -> Result<Outcome> {
        let (Pass { run, result, transcript, mut feedback }, later_pass) =
            self.all_passes(program, case, limits, &mut |_, _| {})?;
        let (rules, mut score, mut difference) = (self.rules(), None, None);
        let (verdict, mut reason) = match result {
            Some(CheckerResult::Right(Some(given)))
                if !rules.is_scored() && given != Score::Share(1.0) =>
            {
                (
                    JudgeError,
                    "the checker gives a partial score, but the problem is not scored".into(),
                )
            }
            Some(CheckerResult::Right(None)) if rules.needs_checker_score => {
                (JudgeError, "the checker accepts the output, but writes no score.txt".into())
            }
            Some(CheckerResult::Right(given)) => {
                score = given;
                (Accepted, String::new())
            }
            Some(CheckerResult::Unknown(why)) => (JudgeError, why),
            Some(CheckerResult::Wrong(Mismatch { message, offsets })) => {
                let by_tokens =
                    || tokens::compare(&case.answer, &run.stdout, |a, b| a == b).err()?.offsets;
                let has_output = rules.kind.has_answers() && run.end == End::Exited(0)
                    || rules.kind.passes() > 1 && transcript.is_none();
                difference = has_output.then(|| offsets.or_else(by_tokens).unwrap_or_default());
                (WrongAnswer, message)
            }
            None => {
                let verdict = program.failure(&run, &limits).map_or(JudgeError, |end| end.verdict);
                (verdict, format!("the program {}", program.reason(&run, &limits)))
            }
        };
        if let Some((number, _)) = later_pass.as_ref().filter(|_| verdict != Accepted) {
            reason = format!("in pass {number}: {reason}");
        }
        let marked = [("answer", &case.answer), ("input", &case.input)];
        for (name, bytes) in marked.into_iter().filter(|_| verdict != Accepted) {
            if let Some(encoding) = crate::util::text::starts_with_bom(bytes) {
                reason += &format!(
                    "\nnote: the test's {name} is {encoding} with a byte-order mark, and is used as it is; save it as plain UTF-8"
                );
            }
        }
        if verdict == WrongAnswer
            && case.answer.contains(&b'\r')
            && !run.stdout.contains(&b'\r')
            && tokens::compare(&case.answer, &run.stdout, |a, b| a == b).is_ok()
        {
            reason += "\nnote: the test's answer has CRLF line ends, and is used as it is";
        }
        let builtin =
            rules.builtin(case.settings).filter(|_| verdict == Accepted && transcript.is_none());
        let tolerance_used =
            builtin.and_then(|own| Some(own.tolerance()?.share_used(&case.answer, &run.stdout)));
        let message = take_file(&mut feedback, KATTIS_MESSAGE_FILE).unwrap_or_default();
        Ok(Outcome {
            verdict,
            reason,
            score,
            message,
            tolerance_used,
            run,
            difference,
            transcript,
            later_pass,
        })
    }

    /// Shows `watch` every pass with its input. Says whether the program is accepted.
    pub fn watch(
        &self,
        program: &Program,
        case: &TestCase<'_>,
        watch: &mut Watch<'_>,
    ) -> Result<bool> {
        let limits = self.rules().solution_limits(self.rules().limits.time, case.answer.len());
        let (last, _) = self.all_passes(program, case, limits, watch)?;
        Ok(matches!(last.result, Some(CheckerResult::Right(_))))
    }

    /// Returns the last pass.
    fn all_passes(
        &self,
        program: &Program,
        case: &TestCase<'_>,
        limits: Limits,
        watch: &mut Watch<'_>,
    ) -> Result<(Pass, Option<LaterPass>)> {
        let (mut pass, mut later, most) =
            (self.pass(program, case, limits, &[])?, None, self.rules().kind.passes());
        watch(case, &pass);
        for number in (2..).take_while(|_| most > 1) {
            let Some(next) = take_file(&mut pass.feedback, KATTIS_NEXT_PASS_FILE) else { break };
            let fault = match pass.result {
                Some(CheckerResult::Right(_)) => (number > most)
                    .then(|| format!("asks for pass {number}, but `passes` is {most}")),
                Some(CheckerResult::Wrong(_)) => {
                    Some("rejects the output and still asks for another pass".to_owned())
                }
                _ => break,
            };
            if let Some(fault) = fault {
                pass.result = Some(CheckerResult::Unknown(format!(
                    "the package's {KATTIS_NEXT_PASS_FILE} {fault}"
                )));
                break;
            }
            let (Run { cpu, wall, memory, .. }, case) =
                (pass.run, TestCase::new(&next, &case.answer, case.settings));
            pass = self.pass(program, &case, limits, &pass.feedback)?;
            watch(&case, &pass);
            let run = &mut pass.run;
            (run.cpu, run.wall, run.memory) =
                (run.cpu.max(cpu), run.wall.max(wall), run.memory.max(memory));
            later = Some((number, next));
        }
        Ok((pass, later))
    }

    /// `feedback` is what earlier passes left for this one.
    fn pass(
        &self,
        program: &Program,
        case: &TestCase<'_>,
        limits: Limits,
        feedback: &[File],
    ) -> Result<Pass> {
        let files = self.working_files(case)?;
        let call = self.solution_call(case, &files, limits);
        match &self.rules().kind {
            Kind::Interactive(interactor, _) => {
                let mut pass = interact(&self.programs, interactor, program, call, case, feedback)?;
                if interactor.is_checked && matches!(pass.result, Some(CheckerResult::Right(None)))
                {
                    let written =
                        take_file(&mut pass.feedback, TESTLIB_OUTPUT_FILE).unwrap_or_default();
                    pass.result = Some(self.checkers.check(case, &written)?);
                }
                Ok(pass)
            }
            Kind::Communication(manager) => {
                let check = |printed: &[u8]| self.checkers.check(case, printed);
                manage(&self.programs, manager, program, call, check)
            }
            Kind::Batch | Kind::NamedFiles(_) | Kind::MultiPass(_) | Kind::OutputOnly => {
                self.pass_alone(program, call, case, feedback)
            }
        }
    }

    /// A pass with no partner: an output is made, and then checked.
    fn pass_alone(
        &self,
        program: &Program,
        call: Call<'_>,
        case: &TestCase<'_>,
        feedback: &[File],
    ) -> Result<Pass> {
        let run =
            match program.outputs().map(|files| output_for(files, case.settings)).transpose()? {
                None => self.run_solution(program, call)?,
                Some(Ok(file)) => {
                    Run { end: End::Exited(0), stdout: file.bytes.clone(), ..Run::default() }
                }
                Some(Err(message)) => {
                    let result = Some(CheckerResult::Wrong(Mismatch { message, offsets: None }));
                    return Ok(Pass {
                        run: Run::default(),
                        result,
                        transcript: None,
                        feedback: Vec::new(),
                    });
                }
            };
        let check = || self.checkers.check_with(case, &run.stdout, feedback);
        let (result, feedback) = (run.end == End::Exited(0)).then(check).transpose()?.unzip();
        Ok(Pass { run, result, transcript: None, feedback: feedback.unwrap_or_default() })
    }

    /// What a solution finds in its working folder.
    pub fn working_files(&self, case: &TestCase<'_>) -> Result<Vec<File>> {
        let name = self.rules().kind.named_files().and_then(|named| named.input.clone());
        let input = name.map(|name| File { name, bytes: case.input.to_vec() });
        Ok(case.settings.read_files()?.into_iter().chain(input).collect())
    }

    pub fn solution_call<'c>(
        &self,
        case: &'c TestCase<'c>,
        files: &'c [File],
        limits: Limits,
    ) -> Call<'c> {
        let named = self.rules().kind.named_files();
        let stdin: &[u8] =
            if named.is_some_and(|named| named.input.is_some()) { b"" } else { &case.input };
        let collect_files = named.is_some_and(|named| named.output.is_some());
        Call {
            arguments: &case.settings.arguments,
            files,
            collect_files,
            ..Call::new(stdin, limits)
        }
    }

    /// The run's `stdout` is the output file, where the problem has one.
    pub fn run_solution(&self, program: &Program, call: Call<'_>) -> Result<Run> {
        if let Some(own) = self.programs.own_files(program) {
            let (run, uses) = own.run(program, call)?;
            let path = program.path.display();
            let advice = "which a judge that uses the standard streams would not allow";
            uses.iter()
                .for_each(|uses| self.programs.warn_once(format!("{path} {uses}, {advice}")));
            return Ok(run);
        }
        let mut run = program.run(call)?;
        if let Some(NamedFiles { output: Some(name), .. }) = self.rules().kind.named_files() {
            run.stdout = take_file(&mut std::mem::take(&mut run.files), name).unwrap_or_default();
            if run.end == End::Exited(0) && run.stdout.len() as u64 > call.limits.output {
                run.end = End::Exceeded(Limit::Stdout);
            }
        }
        Ok(run)
    }
}
