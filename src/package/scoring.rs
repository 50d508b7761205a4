//! Scored groups of tests.

use serde::Deserialize;

#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// Earlier groups whose every test has to be accepted for this one to count.
    pub requires: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// Each test is worth all the points, and the worst one counts.
    #[default]
    Min,
    /// The tests share the points evenly.
    Sum,
}

impl Group {
    /// What one of its `count` tests is worth.
    pub fn worth(&self, count: usize) -> f64 {
        if self.scoring == Scoring::Sum { self.points / count as f64 } else { self.points }
    }

    /// From the scores of those of its `count` tests that were run.
    pub fn score(&self, scores: &[f64], count: usize) -> f64 {
        rounded(match self.scoring {
            Scoring::Sum => scores.iter().sum(),
            Scoring::Min if scores.len() < count => 0.0,
            Scoring::Min => scores.iter().copied().fold(self.points, f64::min),
        })
    }
}

/// To six places, so that thirds add up to a whole.
pub fn rounded(score: f64) -> f64 {
    (score * 1e6).round() / 1e6 + 0.0
}
