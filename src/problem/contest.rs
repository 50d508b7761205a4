//! A contest: problems in order, with what a booklet and a contest system need to know of them.

use std::path::PathBuf;

#[derive(Debug, Default)]
pub struct Contest {
    pub root: PathBuf,
    /// What a contest system calls it.
    pub id: String,
    pub title: String,
    pub subtitle: Option<String>,
    pub schedule: Schedule,
    pub printing: Printing,
    pub problems: Vec<ContestProblem>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Schedule {
    /// As in `2030-03-01T10:00:00+01:00`.
    pub start: Option<String>,
    /// This and `freeze` are as in `5:00:00`.
    pub duration: Option<String>,
    /// For how long before the end the scoreboard stands still.
    pub freeze: Option<String>,
    /// Minutes for each rejected submission.
    pub penalty: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Printing {
    pub is_letter_size: bool,
    /// Whether each problem starts on a sheet of its own.
    pub is_two_sided: bool,
}

#[derive(Clone, Debug, Default)]
pub struct ContestProblem {
    pub path: PathBuf,
    /// Letters, digits, `-` and `_`, and no other problem's.
    pub id: String,
    pub letter: String,
    /// As in `#ff8000`.
    pub color: Option<String>,
    /// The seconds that the contest's own list gives it.
    pub listed_time_limit: Option<f64>,
}

impl Contest {
    pub fn date(&self) -> Option<&str> {
        self.schedule.start.as_deref()?.get(.."2030-03-01".len())
    }
}

impl ContestProblem {
    /// What messages call it.
    pub fn label(&self) -> String {
        format!("problem {} ({})", self.letter, self.id)
    }
}
