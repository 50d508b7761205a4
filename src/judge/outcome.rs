//! The verdict on one input.

use super::Evidence;
use crate::checkers::convention::Score;
use crate::checkers::{Builtin, tokens};
use crate::error::Result;
use crate::jury::{Jury, Ruling};
use crate::package::Checker;
use crate::sandbox::{Limits, Run, Transcript};
use crate::toolchain::Program;
use crate::verdict::Verdict;

pub struct Outcome {
    pub verdict: Verdict,
    /// Why it is not accepted.
    pub reason: String,
    /// What the checker gave an accepted output, if it said.
    pub score: Option<Score>,
    pub run: Run,
    /// Offsets into the answer and the output at which to show them.
    pub(super) difference: Option<(usize, usize)>,
    pub(super) transcript: Option<Transcript>,
    pub(super) later_pass: Option<(usize, Vec<u8>)>,
}

impl Outcome {
    pub fn new(jury: &Jury<'_>, program: &Program, input: &[u8], answer: &[u8]) -> Result<Self> {
        Self::within(jury.problem.limits.for_solution(answer.len()), jury, program, input, answer)
    }

    pub fn within(
        limits: Limits,
        jury: &Jury<'_>,
        program: &Program,
        input: &[u8],
        answer: &[u8],
    ) -> Result<Self> {
        let trial = jury.try_on(program, input, answer, limits)?;
        let (run, transcript, later_pass) = (trial.run, trial.transcript, trial.later_pass);
        let (mut score, mut difference) = (None, None);
        let (verdict, reason) = match trial.ruling {
            Some(Ruling::Right(given))
                if jury.problem.groups.is_empty()
                    && given.is_some_and(|given| given != Score::Share(1.0)) =>
            {
                (
                    Verdict::JudgeError,
                    "the checker gives a partial score, but the package has no [[groups]]"
                        .to_owned(),
                )
            }
            Some(Ruling::Right(given)) => {
                score = given;
                (Verdict::Accepted, String::new())
            }
            Some(Ruling::Unknown(why)) => (Verdict::JudgeError, why),
            Some(Ruling::Wrong(mismatch)) => {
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
        Ok(Self { verdict, reason, score, run, difference, transcript, later_pass })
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
