//! How a solution fared on one input.

use super::checker::CheckerResult;
use crate::checkers::convention::Score;
use crate::host::{File, Run, Transcript};
use crate::util::Verdict;

#[derive(Clone)]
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
    /// The last pass, with the most time and memory of any.
    pub run: Run,
    /// Offsets into the answer and the output at which to show them.
    pub difference: Option<(usize, usize)>,
    pub transcript: Option<Transcript>,
    /// After the first pass: the number of the last, and the input that it had.
    pub later_pass: Option<(usize, Vec<u8>)>,
}

/// One run of a solution, and what the checker or the interactor made of it.
pub struct Pass {
    pub run: Run,
    /// `None` when the way that the run ended decides.
    pub result: Option<CheckerResult>,
    pub transcript: Option<Transcript>,
    /// What the checker or the interactor left in its folder.
    pub feedback: Vec<File>,
}
