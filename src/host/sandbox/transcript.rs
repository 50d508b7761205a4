//! What two programs said to each other: the first lines and the last, however much that was.

use std::collections::VecDeque;

const FIRST_LINES: usize = 8;
const LAST_LINES: usize = 12;
/// One more than is ever shown, so that a cut can be marked.
const LINE_BYTES: usize = 101;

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

    pub fn is_whole(&self) -> bool {
        self.skipped == 0
            && self.first.iter().chain(&self.last).all(|(_, line)| line.len() < LINE_BYTES)
    }

    fn push(&mut self, line: Line) {
        if self.first.len() < FIRST_LINES {
            return self.first.push(line);
        }
        if self.last.len() == LAST_LINES {
            self.last.pop_front();
            self.skipped += 1;
        }
        self.last.push_back(line);
    }
}
