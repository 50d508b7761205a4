//! An input as lines of tokens, each with what a validator said when it read it.

use std::rc::Rc;

use crate::input::layout::{Document, Piece};
use crate::input::trace::{Ending, Read, Trace, Wanted};

#[derive(Clone)]
pub struct Token {
    pub piece: Piece,
    pub read: Option<Rc<Read>>,
}

impl Token {
    /// What it stands for in a formula: an integer, or else its length.
    pub fn measure(&self) -> i128 {
        self.piece.integer().unwrap_or_else(|| self.length())
    }

    pub fn length(&self) -> i128 {
        self.piece.to_bytes().len() as i128
    }

    pub fn site(&self) -> Option<u64> {
        self.read.as_ref().map(|read| read.site)
    }
}

#[derive(Clone)]
pub struct Example {
    pub text: Vec<u8>,
    pub lines: Vec<Vec<Token>>,
    /// Otherwise it is only the start of an input.
    pub is_whole: bool,
}

impl Example {
    pub fn new(text: &[u8]) -> Self {
        let pieces = Document::split(text).pieces();
        let tokens = |line: &[Piece]| {
            let pieces = line.iter().filter(|piece| **piece != Piece::LineEnd);
            pieces.map(|piece| Token { piece: piece.clone(), read: None }).collect()
        };
        let lines = pieces.split_inclusive(|piece| *piece == Piece::LineEnd).map(tokens).collect();
        Self { text: text.to_vec(), lines, is_whole: true }
    }

    /// `text` is what the validator was given, which can be more than it read.
    pub fn traced(text: &[u8], trace: &Trace) -> Self {
        let mut example = Self { is_whole: trace.ending == Ending::Accepted, ..Self::new(text) };
        let is_start = |at: &usize| text[*at] > b' ' && (*at == 0 || text[at - 1] <= b' ');
        let values = trace.reads.iter().filter(|read| !matches!(read.wanted, Wanted::Literal(_)));
        let mut reads = values.peekable();
        for (token, at) in example.lines.iter_mut().flatten().zip((0..text.len()).filter(is_start))
        {
            while reads.next_if(|read| read.at < at).is_some() {}
            let Some(mut read) = reads.next_if(|read| read.at == at).cloned() else { continue };
            let bytes = token.piece.to_bytes();
            // What was read in parts is one text to a spec.
            if reads.peek().is_some_and(|next| next.at < at + bytes.len()) {
                read.wanted = Wanted::Text { lengths: None, pattern: None };
            }
            if matches!(read.wanted, Wanted::Text { .. }) {
                token.piece = Piece::Text(bytes.into());
            }
            token.read = Some(Rc::new(read));
        }
        example
    }

    /// Its text with one token replaced.
    pub fn with(&self, (line, column): (usize, usize), new: Piece) -> Vec<u8> {
        let at = self.lines[..line].iter().map(|own| own.len() + 1).sum::<usize>() + column;
        Document::split(&self.text).print(&[(at, new)])
    }
}
