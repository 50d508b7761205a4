//! The results of a bulk run, which stay on disk, and their sums.

use serde::Deserialize;

use std::io;

use serde_json::Value;

use super::earlier::{Earlier, Mark, SavedResult};
use super::journal::{Journal, Position};
use crate::util::{ErrorKind, Verdict};

#[derive(Default)]
pub struct Tally {
    /// In the order in which each first came.
    pub verdicts: Vec<(Option<Verdict>, usize)>,
    pub resumed: usize,
    pub copies: usize,
    /// The kinds of reason why some were not judged.
    pub errors: Vec<ErrorKind>,
    pub comparison: Option<Comparison>,
}

#[derive(Default)]
pub struct Comparison {
    /// For each submission.
    pub earlier: Vec<Option<Mark>>,
    pub changes: Vec<(Mark, SavedResult)>,
    pub gone: usize,
}

impl Comparison {
    pub fn new_count(&self) -> usize {
        self.earlier.iter().filter(|mark| mark.is_none()).count()
    }
}

pub struct Results {
    pub journal: Journal,
    /// For each submission.
    pub positions: Vec<Option<Position>>,
    pub tally: Tally,
}

impl Results {
    /// In the order of the submissions.
    pub fn each(&self) -> impl Iterator<Item = io::Result<Value>> {
        self.positions.iter().map(|own| self.journal.read(own.ok_or(io::ErrorKind::NotFound)?))
    }

    pub fn count(&mut self, mut earlier: Option<Earlier>) -> io::Result<()> {
        let (mut verdicts, mut comparison) = (Vec::new(), Comparison::default());
        for result in self.each() {
            let now = SavedResult::deserialize(result?)?;
            match verdicts.iter_mut().find(|(verdict, _)| *verdict == now.verdict) {
                Some((_, count)) => *count += 1,
                None => verdicts.push((now.verdict, 1)),
            }
            let Some(earlier) = &mut earlier else { continue };
            let before = earlier.mark_of(&now);
            comparison.earlier.push(before);
            comparison
                .changes
                .extend(before.filter(|before| *before != now.mark()).map(|before| (before, now)));
        }
        self.tally.verdicts = verdicts;
        self.tally.comparison =
            earlier.map(|earlier| Comparison { gone: earlier.unmatched(), ..comparison });
        Ok(())
    }
}
