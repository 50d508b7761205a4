//! The verdict on one input.

use super::evidence::Evidence;
use super::jury::{CheckerResult, Jury, TestCase};
use crate::checkers::convention::Score;
use crate::checkers::{Builtin, tokens};
use crate::host::{Limits, Program, Run, Transcript};
use crate::problem::Checker;
use crate::util::{Result, Verdict};

pub struct Outcome {
    pub verdict: Verdict,
    /// Why it is not accepted.
    pub reason: String,
    /// What the checker gave an accepted output, if it said.
    pub score: Option<Score>,
    /// What a Kattis checker wrote for the judges.
    pub message: Vec<u8>,
    /// How near an accepted output comes to the float tolerance, from 0 to 1.
    pub tolerance_used: Option<f64>,
    pub run: Run,
    /// Offsets into the answer and the output at which to show them.
    pub difference: Option<(usize, usize)>,
    pub transcript: Option<Transcript>,
    pub later_pass: Option<(usize, Vec<u8>)>,
}

impl Outcome {
    pub fn new(jury: &Jury<'_>, program: &Program, input: &[u8], answer: &[u8]) -> Result<Self> {
        Self::within(
            jury.problem.limits.for_solution(answer.len()),
            jury,
            program,
            jury.case(input, answer),
        )
    }

    pub fn within(
        limits: Limits,
        jury: &Jury<'_>,
        program: &Program,
        case: TestCase<'_>,
    ) -> Result<Self> {
        let mut trial = jury.try_on(program, case, limits)?;
        let (message, answer) = (trial.take_message(), case.answer);
        let (run, transcript, later_pass) = (trial.run, trial.transcript, trial.later_pass);
        let (mut score, mut difference) = (None, None);
        let (verdict, reason) = match trial.ruling {
            Some(CheckerResult::Right(given))
                if !jury.problem.is_scored
                    && given.is_some_and(|given| given != Score::Share(1.0)) =>
            {
                (
                    Verdict::JudgeError,
                    "the checker gives a partial score, but the problem is not scored".to_owned(),
                )
            }
            Some(CheckerResult::Right(None)) if jury.problem.needs_checker_score => (
                Verdict::JudgeError,
                "the checker accepts the output, but writes no score.txt".to_owned(),
            ),
            Some(CheckerResult::Right(given)) => {
                score = given;
                (Verdict::Accepted, String::new())
            }
            Some(CheckerResult::Unknown(why)) => (Verdict::JudgeError, why),
            Some(CheckerResult::Wrong(mismatch)) => {
                let by_tokens =
                    || tokens::compare(answer, &run.stdout, |a, b| a == b).err()?.offsets;
                difference = transcript
                    .is_none()
                    .then(|| mismatch.offsets.or_else(by_tokens).unwrap_or_default());
                (Verdict::WrongAnswer, mismatch.message)
            }
            None => {
                let verdict = program
                    .failure(&run, &limits)
                    .map_or(Verdict::JudgeError, |failure| failure.verdict);
                (verdict, format!("the program {}", program.reason(&run, &limits)))
            }
        };
        let reason = match &later_pass {
            Some((number, _)) if verdict != Verdict::Accepted => {
                format!("in pass {number}: {reason}")
            }
            _ => reason,
        };
        let tolerance = match &jury.problem.checker {
            Checker::Builtin(builtin) if verdict == Verdict::Accepted && transcript.is_none() => {
                case.settings.builtin.as_ref().unwrap_or(builtin).tolerance()
            }
            _ => None,
        };
        let tolerance_used = tolerance.map(|tolerance| tolerance.share_used(answer, &run.stdout));
        Ok(Self {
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

    pub fn evidence(&self, jury: &Jury<'_>, input: &[u8], answer: &[u8]) -> Evidence {
        Evidence::new(
            input,
            answer,
            self,
            matches!(jury.problem.checker, Checker::Builtin(Builtin::Exact)),
        )
    }
}
