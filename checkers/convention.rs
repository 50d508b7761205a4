//! The ways in which checker programs are called and answer.

use serde::{Deserialize, Serialize};

use super::mismatch::Quoted;
use super::{decimal, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Convention {
    /// `checker INPUT OUTPUT ANSWER`
    Testlib,
    /// `checker INPUT ANSWER FEEDBACK_DIR/ < OUTPUT`
    Kattis,
    /// `checker INPUT ANSWER OUTPUT`, which prints the score.
    Cms,
}

/// The file in the feedback folder that holds a Kattis checker's reason.
pub const KATTIS_MESSAGE_FILE: &str = "judgemessage.txt";

pub const KATTIS_NEXT_PASS_FILE: &str = "nextpass.in";
/// Where a testlib interactor writes for the checker.
pub const TESTLIB_OUTPUT_FILE: &str = "output";
/// A testlib checker's `quitp`.
const TESTLIB_POINTS: i32 = 7;
/// `_pc(N)` exits with N plus one of these, depending on how testlib was built.
const TESTLIB_PARTIAL_BASES: [i32; 2] = [0, 50];
const TESTLIB_PARTIAL: &[u8] = b"partially correct (";
/// How the line with testlib's result begins. Before it, a checker may print anything.
const TESTLIB_RESULTS: [&[u8]; 6] =
    [b"ok", b"wrong ", b"FAIL", b"unexpected eof", b"points ", TESTLIB_PARTIAL];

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

/// How a checker's run ended.
#[derive(Clone, Copy)]
pub struct Reply<'a> {
    pub exit_code: i32,
    pub stdout: &'a [u8],
    pub stderr: &'a [u8],
}

impl Reply<'_> {
    fn testlib_result(&self) -> &[u8] {
        let is_result = |line: &&[u8]| TESTLIB_RESULTS.iter().any(|start| line.starts_with(start));
        self.stderr.split(|&byte| byte == b'\n').find(is_result).unwrap_or(self.stderr)
    }

    /// The N of testlib's `_pc(N)`. Its exit code alone could be taken for any other result.
    fn testlib_percent(&self) -> Option<&[u8]> {
        let rest = self.testlib_result().strip_prefix(TESTLIB_PARTIAL)?;
        let token = rest.split(|&byte| byte == b')').next()?;
        let number: i32 = str::from_utf8(token).ok()?.parse().ok()?;
        let gives_code = |base: &i32| base.wrapping_add(number) & 0xff == self.exit_code;
        TESTLIB_PARTIAL_BASES.iter().any(gives_code).then_some(token)
    }

    /// The score, if this is how a CMS checker ends.
    pub fn cms_share(&self) -> Option<f64> {
        let first_line = self.stdout.trim_ascii().split(|&byte| byte == b'\n').next()?;
        let share = decimal::approximate(first_line.trim_ascii());
        share.filter(|share| self.exit_code == 0 && (0.0..=1.0).contains(share))
    }
}

impl Convention {
    /// The score of an accepted output, if the checker gave one. `file` reads its feedback folder.
    pub fn score<'f>(
        self,
        reply: Reply<'_>,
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
        let share = |token, most| Ok(Some(Score::Share(number(token, Some(most))? / most)));
        let absolute = |token| Ok(Some(Score::Points(number(token, None)?)));
        match (self, file("score_multiplier.txt"), file("score.txt")) {
            (Self::Cms, ..) => share(tokens::split(reply.stdout).next(), 1.0),
            (Self::Testlib, ..) if reply.testlib_percent().is_some() => {
                share(reply.testlib_percent(), 100.0)
            }
            (Self::Testlib, ..) if reply.exit_code == TESTLIB_POINTS => {
                let token = tokens::split(reply.testlib_result())
                    .skip_while(|token| *token != b"points")
                    .nth(1);
                match points {
                    Points::Share => share(token, 1.0),
                    Points::Percent => share(token, 100.0),
                    Points::Absolute => absolute(token),
                }
            }
            (Self::Testlib, ..) => {
                match reply.cms_share().filter(|_| !reply.testlib_result().starts_with(b"ok")) {
                    Some(share @ ..1.0) => Err(format!(
                        "exits with 0 but prints the score {share}, as a CMS checker does\nhelp: put `cms:` before its path"
                    )),
                    _ => Ok(None),
                }
            }
            (_, None, None) => Ok(None),
            (_, Some(_), Some(_)) => {
                Err("writes both score.txt and score_multiplier.txt".to_owned())
            }
            (_, given @ Some(_), None) => share(given, 1.0),
            (_, None, given) => absolute(given),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Testlib => "testlib",
            Self::Kattis => "kattis",
            Self::Cms => "cms",
        }
    }

    /// Splits `testlib:check.cpp` and the like.
    pub fn split(checker: &str) -> (Option<Self>, &str) {
        let split =
            |own: Self| Some((Some(own), checker.strip_prefix(own.name())?.strip_prefix(':')?));
        [Self::Testlib, Self::Kattis, Self::Cms]
            .into_iter()
            .find_map(split)
            .unwrap_or((None, checker))
    }

    /// Whether the output gets any score, if only 0. `None` means that the checker failed.
    pub fn accepts(self, reply: Reply<'_>) -> Option<bool> {
        match (self, reply.exit_code) {
            (Self::Testlib, _) if reply.testlib_percent().is_some() => Some(true),
            // So the testlib of TPS says that it has failed, with a score of 0.
            (Self::Cms, _) if reply.stderr.starts_with(b"Judge Failure") => None,
            (Self::Testlib, 0 | TESTLIB_POINTS) | (Self::Kattis, 42) | (Self::Cms, 0) => Some(true),
            // Wrong answer, wrong format, extra output, and output that ends early.
            (Self::Testlib, 1 | 2 | 4 | 8) | (Self::Kattis, 43) => Some(false),
            _ => None,
        }
    }

    /// Whether an output with this score is a wrong answer. Only Kattis rejects apart from scoring.
    pub fn rejects_by(self, score: Score, is_scored: bool) -> bool {
        self != Self::Kattis
            && match score {
                Score::Share(share) => share == 0.0 || share < 1.0 && !is_scored,
                Score::Points(points) => points == 0.0 && !is_scored,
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
            Self::Cms => {
                "in the CMS convention it always exits with 0, and prints a score from 0 to 1"
            }
        }
    }
}
