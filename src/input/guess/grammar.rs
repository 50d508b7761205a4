//! A loose description of an input's lines: which integers count which lines, tokens or characters.

use std::ops::Range;

use crate::input::layout::Document;

/// A header's tokens are variables, numbered in the order of the headers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub variable: usize,
    pub offset: isize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// This many tokens, which become variables.
    Header(usize),
    Fields(usize),
    Row(Size),
    /// One token of that many characters.
    Text(Size),
    /// The first token counts the others.
    Counted,
    Any,
}

/// One line, or `times` of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    pub shape: Shape,
    pub times: Option<Size>,
}

#[derive(Clone, Debug, Default)]
pub struct Grammar {
    pub items: Vec<Item>,
    /// Whether all the items after the first repeat, as often as the first variable says.
    pub has_cases: bool,
}

/// An input's lines, indexed so that a run of alike lines is checked in one step.
pub struct Lines {
    pub document: Document,
    /// Each line's tokens. Its line end follows them.
    pub tokens: Vec<Range<usize>>,
    /// For each line, how many from it on have its number of tokens, its text length, or count themselves.
    runs: Vec<[u32; 3]>,
}

/// Of a line that is one token.
fn text_length(document: &Document, line: &Range<usize>) -> Option<usize> {
    (line.len() == 1).then(|| document.bytes(line.start).len())
}

impl Lines {
    pub fn new(input: &[u8]) -> Self {
        let (document, mut start) = (Document::split(input), 0);
        let ends = (0..document.len()).filter(|&piece| document.is_line_end(piece));
        let tokens: Vec<Range<usize>> =
            ends.map(|end| std::mem::replace(&mut start, end + 1)..end).collect();
        let length = |line: usize| text_length(&document, tokens.get(line)?);
        let mut runs = vec![[0; 3]; tokens.len() + 1];
        for (line, range) in tokens.iter().enumerate().rev() {
            let is_counted = document.integer(range.start) == Some(range.len() as i128 - 1);
            let alike = [
                tokens.get(line + 1).map(Range::len) == Some(range.len()),
                line + 1 < tokens.len() && length(line + 1) == length(line),
            ];
            let [by_tokens, by_text] =
                [0, 1].map(|kind| 1 + if alike[kind] { runs[line + 1][kind] } else { 0 });
            runs[line] = [by_tokens, by_text, if is_counted { 1 + runs[line + 1][2] } else { 0 }];
        }
        Self { document, tokens, runs }
    }

    /// The value of a size, given the pieces that the variables are.
    pub fn value(&self, size: Size, variables: &[usize]) -> Option<usize> {
        usize::try_from(self.document.integer(*variables.get(size.variable)?)?)
            .ok()?
            .checked_add_signed(size.offset)
    }

    /// The lines that `item` covers from `line` on, if they fit it.
    pub fn cover(&self, item: Item, line: usize, variables: &[usize]) -> Option<Range<usize>> {
        let count = item.times.map_or(Some(1), |times| self.value(times, variables))?;
        let lines = line..line.checked_add(count).filter(|&end| end <= self.tokens.len())?;
        let fits = count == 0 || {
            let (tokens, [by_tokens, by_text, counted]) =
                (self.tokens[line].len(), self.runs[line].map(|own| own as usize));
            match item.shape {
                Shape::Header(width) | Shape::Fields(width) => {
                    tokens == width && by_tokens >= count
                }
                Shape::Row(size) => {
                    Some(tokens) == self.value(size, variables) && by_tokens >= count
                }
                Shape::Text(size) => {
                    text_length(&self.document, &self.tokens[line])
                        .is_some_and(|length| Some(length) == self.value(size, variables))
                        && by_text >= count
                }
                Shape::Counted => counted >= count,
                Shape::Any => true,
            }
        };
        fits.then_some(lines)
    }
}

/// Where an item lies in one input.
pub struct Placed {
    pub item: usize,
    pub lines: Range<usize>,
    /// The pieces that the variables are there, a header's own included.
    pub variables: Vec<usize>,
}

/// Where a grammar's items lie in one input.
#[derive(Default)]
pub struct Placement {
    /// Up to the last case that is taken apart.
    pub items: Vec<Placed>,
    /// The first line of every case.
    pub case_starts: Vec<usize>,
}

/// A case takes far more memory taken apart than as text, so later ones can only be removed whole.
pub const MOST_CASES_APART: usize = 50_000;

impl Grammar {
    /// `None` unless the grammar accounts for exactly these lines.
    pub fn place(&self, lines: &Lines) -> Option<Placement> {
        self.place_counting(lines, &mut 0)
    }

    /// Adds to `steps` the items that it went through, whether or not it fits.
    pub fn place_counting(&self, lines: &Lines, steps: &mut usize) -> Option<Placement> {
        let cover = |item: usize, start: usize, variables: &mut Vec<usize>| {
            let covered = lines.cover(self.items[item], start, variables)?;
            if let Shape::Header(_) = self.items[item].shape {
                variables.extend(lines.tokens[covered.start].clone());
            }
            Some(covered)
        };
        let (mut placement, mut variables) = (Placement::default(), Vec::new());
        let first = cover(0, 0, &mut variables)?;
        let (mut end, outer) = (first.end, variables.len());
        placement.items.push(Placed { item: 0, lines: first, variables: variables.clone() });
        let count = Size { variable: 0, offset: 0 };
        let cases = if self.has_cases { lines.value(count, &variables)? } else { 1 };
        for case in 0..Some(cases).filter(|&cases| cases <= lines.tokens.len())? {
            placement.case_starts.push(end);
            variables.truncate(outer);
            *steps += self.items.len();
            for item in 1..self.items.len() {
                let lines = cover(item, end, &mut variables)?;
                end = lines.end;
                if case < MOST_CASES_APART {
                    placement.items.push(Placed { item, lines, variables: variables.clone() });
                }
            }
        }
        (end == lines.tokens.len()).then_some(placement)
    }
}
