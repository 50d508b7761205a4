//! The two ways in which checker programs are called and answer.

use serde::{Deserialize, Serialize};

use super::mismatch::Quoted;
use super::{decimal, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Convention {
    /// `checker INPUT OUTPUT ANSWER`
    Testlib,
    /// `checker INPUT ANSWER FEEDBACK_DIR/ < OUTPUT`
    Kattis,
}

/// The file in the feedback folder that holds a Kattis checker's reason.
pub const KATTIS_MESSAGE_FILE: &str = "judgemessage.txt";

pub const KATTIS_NEXT_PASS_FILE: &str = "nextpass.in";
/// Where a testlib interactor writes for the checker.
pub const TESTLIB_OUTPUT_FILE: &str = "output";
/// A testlib checker's `quitp`.
const TESTLIB_POINTS: i32 = 7;

/// What a checker gives an output that it accepts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Score {
    /// Of what the test is worth, from 0 to 1.
    Share(f64),
    Points(f64),
}

/// What the number that a testlib checker gives with `quitp` is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Points {
    #[default]
    Share,
    Percent,
    Absolute,
}

impl Convention {
    /// The score of an accepted output, if the checker gave one. `file` reads its feedback folder.
    pub fn score<'f>(
        self,
        exit_code: i32,
        stderr: &[u8],
        points: Points,
        file: impl Fn(&str) -> Option<&'f [u8]>,
    ) -> Result<Option<Score>, String> {
        let number = |token: Option<&[u8]>, most: Option<f64>| {
            let token = token.unwrap_or_default().trim_ascii();
            let fits =
                |value: &f64| most.map_or(value.is_finite(), |most| (0.0..=most).contains(value));
            decimal::approximate(token).filter(fits).ok_or_else(|| {
                let range = most.map(|most| format!(" from 0 to {most}")).unwrap_or_default();
                format!("gives the score {}, which is not a number{range}", Quoted(token))
            })
        };
        match (self, file("score_multiplier.txt"), file("score.txt")) {
            (Self::Testlib, ..) if exit_code == TESTLIB_POINTS => {
                let token = tokens::split(stderr).skip_while(|token| *token != b"points").nth(1);
                Ok(Some(match points {
                    Points::Share => Score::Share(number(token, Some(1.0))?),
                    Points::Percent => Score::Share(number(token, Some(100.0))? / 100.0),
                    Points::Absolute => Score::Points(number(token, None)?),
                }))
            }
            (Self::Testlib, ..) | (_, None, None) => Ok(None),
            (_, Some(_), Some(_)) => {
                Err("writes both score.txt and score_multiplier.txt".to_owned())
            }
            (_, share @ Some(_), None) => {
                number(share, Some(1.0)).map(|share| Some(Score::Share(share)))
            }
            (_, None, points) => number(points, None).map(|points| Some(Score::Points(points))),
        }
    }

    /// Splits `testlib:check.cpp` or `kattis:check.py`.
    pub fn split(checker: &str) -> (Option<Self>, &str) {
        match checker.split_once(':') {
            Some(("testlib", path)) => (Some(Self::Testlib), path),
            Some(("kattis", path)) => (Some(Self::Kattis), path),
            _ => (None, checker),
        }
    }

    /// Whether an exit code accepts the output. `None` means that the checker failed.
    pub fn accepts(self, exit_code: i32) -> Option<bool> {
        match (self, exit_code) {
            (Self::Testlib, 0 | TESTLIB_POINTS) | (Self::Kattis, 42) => Some(true),
            // Wrong answer, wrong format, extra output, and output that ends early.
            (Self::Testlib, 1 | 2 | 4 | 8) | (Self::Kattis, 43) => Some(false),
            _ => None,
        }
    }

    pub fn exit_codes(self) -> &'static str {
        match self {
            Self::Testlib => {
                "in the testlib convention it exits with 0 to accept and with 1 or 2 to reject"
            }
            Self::Kattis => {
                "in the Kattis convention it exits with 42 to accept and with 43 to reject"
            }
        }
    }
}
