//! Groups of tests, and how their results add up.

use serde::{Deserialize, Serialize};

use std::path::PathBuf;

use crate::util::Verdict;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    /// The best score. It can be infinite.
    pub points: f64,
    pub scoring: Scoring,
    pub parent: Option<usize>,
    /// Earlier groups whose every test has to be accepted for this one to count.
    pub requires: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scoring {
    /// Each test is worth all the points, and the worst member counts.
    Min,
    /// The members' scores add up. Tests without points of their own share the group's evenly.
    Sum,
    /// All the points, or none.
    PassFail,
    Graded(Grading),
    /// The tests' shares are multiplied.
    Product,
}

/// A legacy Kattis grader, which gives the group's verdict as well as its score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grading {
    /// `None` is the default grader.
    pub program: Option<PathBuf>,
    pub flags: Vec<String>,
    pub stops_at_failure: bool,
    pub accept_score: f64,
    pub reject_score: f64,
    pub range: (f64, f64),
}

impl Group {
    pub fn new(name: &str, points: f64, scoring: Scoring) -> Self {
        Self { name: name.to_owned(), points, scoring, parent: None, requires: Vec::new() }
    }

    pub fn grading(&self) -> Option<&Grading> {
        if let Scoring::Graded(grading) = &self.scoring { Some(grading) } else { None }
    }

    /// Whether nothing after a failure can change the result.
    pub fn stops_at_failure(&self) -> bool {
        match &self.scoring {
            Scoring::Min | Scoring::PassFail | Scoring::Product => true,
            Scoring::Sum => false,
            Scoring::Graded(grading) => grading.stops_at_failure,
        }
    }
}

impl Grading {
    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|given| given == flag)
    }

    fn last_of(&self, modes: &[&str]) -> Option<&str> {
        self.flags.iter().rev().map(String::as_str).find(|flag| modes.contains(flag))
    }

    /// What the default grader makes of the members' verdicts and scores.
    pub fn by_default(&self, members: &[(Verdict, f64)]) -> (Verdict, f64) {
        use Verdict::*;
        let failures =
            members.iter().map(|&(verdict, _)| verdict).filter(|&verdict| verdict != Accepted);
        let is_pardoned =
            self.has("accept_if_any_accepted") && failures.clone().count() < members.len();
        let worst_first = [RuntimeError, MemoryLimit, TimeLimit, OutputLimit, WrongAnswer];
        let mildness = |verdict: &Verdict| worst_first.iter().position(|other| other == verdict);
        let failure =
            match self.last_of(&["worst_error", "no_errors", "first_error", "always_accept"]) {
                _ if is_pardoned => None,
                Some("always_accept") => None,
                Some("first_error") => failures.clone().next(),
                _ => failures.min_by_key(mildness),
            };
        let scores = members.iter().map(|&(_, score)| score);
        let score = match self.last_of(&["sum", "avg", "min", "max"]) {
            Some("min") => scores.reduce(f64::min),
            Some("max") => scores.reduce(f64::max),
            Some("avg") => Some(scores.sum::<f64>() / members.len().max(1) as f64),
            _ => Some(scores.sum()),
        };
        (failure.unwrap_or(Accepted), score.unwrap_or(0.0))
    }
}

/// To six places, so that thirds add up to a whole.
pub fn rounded(score: f64) -> f64 {
    (score * 1e6).round() / 1e6 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::*;

    #[test]
    fn the_default_grader_follows_the_last_of_each_kind_of_flag() {
        let members = [(Accepted, 6.0), (WrongAnswer, 1.0), (TimeLimit, 2.0)];
        for (flags, result) in [
            ("", (TimeLimit, 9.0)),
            ("first_error avg", (WrongAnswer, 3.0)),
            ("max min always_accept", (Accepted, 1.0)),
            ("always_accept worst_error max", (TimeLimit, 6.0)),
            ("accept_if_any_accepted", (Accepted, 9.0)),
        ] {
            let flags = flags.split(' ').map(String::from).collect();
            let grading = Grading {
                program: None,
                flags,
                stops_at_failure: false,
                accept_score: 1.0,
                reject_score: 0.0,
                range: (0.0, 9.0),
            };
            assert_eq!(grading.by_default(&members), result, "{grading:?}");
        }
    }
}
