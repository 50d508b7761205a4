//! What two programs said to each other: all of it, or the start and the end of a very long talk.

use std::collections::VecDeque;

/// For the first lines, and again for the last.
const KEPT_BYTES: usize = 512 << 10;
/// What a line counts for besides its text.
const LINE_COST: usize = 3;
const LINE_BYTES: usize = 32 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    Solution,
    Interactor,
}

impl Speaker {
    pub fn sign(self) -> char {
        if self == Self::Solution { '>' } else { '<' }
    }
}

pub type Line = (Speaker, Vec<u8>);

#[derive(Clone, Debug, Default)]
pub struct Transcript {
    pub first: Vec<Line>,
    pub skipped: usize,
    pub last: VecDeque<Line>,
    /// Of the lines that have ended, in `first` and in `last`.
    sizes: [usize; 2],
    is_mid_line: bool,
}

impl Transcript {
    pub fn add(&mut self, speaker: Speaker, bytes: &[u8]) {
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            let text = part.strip_suffix(b"\n").unwrap_or(part);
            let was_mid_line = std::mem::replace(&mut self.is_mid_line, text.len() == part.len());
            match self.last.back_mut().or(self.first.last_mut()) {
                Some((known, line)) if was_mid_line && *known == speaker => {
                    line.extend(text.iter().take(LINE_BYTES - line.len()))
                }
                _ => self.push((speaker, text[..text.len().min(LINE_BYTES)].to_vec())),
            }
        }
    }

    /// The kept lines, with nothing where some were skipped.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &Line> {
        self.first.iter().chain(&self.last)
    }

    fn push(&mut self, line: Line) {
        let size = |line: Option<&Line>| line.map_or(0, |(_, text)| text.len() + LINE_COST);
        if self.last.is_empty() {
            self.sizes[0] += size(self.first.last());
            if self.sizes[0] < KEPT_BYTES {
                return self.first.push(line);
            }
        }
        self.sizes[1] += size(self.last.back());
        while self.sizes[1] > KEPT_BYTES {
            self.sizes[1] -= size(self.last.pop_front().as_ref());
            self.skipped += 1;
        }
        self.last.push_back(line);
    }
}
