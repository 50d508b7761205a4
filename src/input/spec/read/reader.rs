//! Reading an input, statement by statement.

use std::collections::HashMap;
use std::fmt;

use super::cursor::Cursor;
use super::recorder::Recorder;
use crate::input::layout::{Items, Layout, Piece};
use crate::input::picture::Figure;
use crate::input::spec::coverage::Reach;
use crate::input::spec::expr::Expr;
use crate::input::spec::model::{BlockId, Item, ROOT, Rule, Span, Spec, Statement};
use crate::util::Place;

/// The first way in which an input breaks its spec.
#[derive(Debug)]
pub struct Fault {
    pub line: usize,
    pub column: usize,
    /// Such as `a[3]`.
    pub field: String,
    pub expected: String,
    pub found: String,
    /// In the spec.
    pub place: Place,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, column, field, expected, found, .. } = self;
        write!(f, "line {line}, column {column}: {field}: expected {expected}, found {found}")
    }
}

pub type Read<T> = Result<T, Box<Fault>>;

impl Spec {
    /// Validates `input`, and returns how far it goes towards each bound.
    pub fn validate(&self, input: &[u8]) -> Read<Reach> {
        Reader::read(self, input, None, false).map(|reader| reader.reach)
    }

    /// Takes a valid input apart.
    pub fn layout(&self, input: &[u8]) -> Option<Layout> {
        Some(Reader::read(self, input, Some(Recorder::new(self)), false).ok()?.recorder?.layout)
    }

    /// The grids, graphs and points in a valid input.
    pub fn figures(&self, input: &[u8]) -> Vec<Figure> {
        Reader::read(self, input, None, true)
            .ok()
            .and_then(|reader| reader.figures)
            .unwrap_or_default()
    }
}

pub struct Reader<'a> {
    pub spec: &'a Spec,
    pub cursor: Cursor<'a>,
    pub values: Vec<i128>,
    /// Where in the input each slot last got its value.
    pub offsets: Vec<usize>,
    /// The declaration read last, and its name.
    pub latest: (&'a str, &'a Span),
    pub reach: Reach,
    pub recorder: Option<Recorder>,
    pub figures: Option<Vec<Figure>>,
}

impl<'a> Reader<'a> {
    pub fn read(
        spec: &'a Spec,
        input: &'a [u8],
        recorder: Option<Recorder>,
        draws: bool,
    ) -> Read<Self> {
        let (values, offsets) = (vec![0; spec.slots.len()], vec![0; spec.slots.len()]);
        let latest = ("the input", &spec.blocks[ROOT].span);
        let mut reader = Self {
            spec,
            cursor: Cursor::new(input),
            values,
            offsets,
            latest,
            reach: Reach::new(spec),
            recorder,
            figures: draws.then(Vec::new),
        };
        reader.block(ROOT)?;
        if reader.cursor.peek().is_some() {
            let (at, after) = (reader.cursor.at, format!("after {}", reader.latest.0));
            return Err(reader.unexpected(at, after, "the end of the input".to_owned()));
        }
        Ok(reader)
    }

    #[cold]
    pub fn fault(&self, at: usize, field: String, expected: String, found: String) -> Box<Fault> {
        let before = &self.cursor.input[..at];
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        let column = at - memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1) + 1;
        Box::new(Fault {
            line,
            column,
            field,
            expected,
            found,
            place: self.spec.place(self.latest.1),
        })
    }

    #[cold]
    pub fn unexpected(&self, at: usize, field: String, expected: String) -> Box<Fault> {
        self.fault(at, field, expected, self.cursor.describe(at))
    }

    pub fn record(&mut self, piece: impl FnOnce() -> Piece) {
        if let Some(recorder) = &mut self.recorder {
            recorder.layout.document.push(&piece());
        }
    }

    /// The index that the next recorded piece will have.
    pub fn next_piece(&self) -> usize {
        self.recorder.as_ref().map_or(0, |recorder| recorder.layout.document.len())
    }

    pub fn end_line(&mut self) -> Read<()> {
        if !self.cursor.end_line() {
            let after = format!("after {}", self.latest.0);
            return Err(self.unexpected(self.cursor.at, after, "the end of the line".to_owned()));
        }
        self.record(|| Piece::LineEnd);
        Ok(())
    }

    pub fn size(&self, size: &Expr) -> Read<u128> {
        let value = size.value(&self.values);
        let negative = |_| {
            let (field, expected) = (self.latest.0.to_owned(), "a size of at least 0".to_owned());
            self.fault(self.cursor.at, field, expected, value.to_string())
        };
        u128::try_from(value).map_err(negative)
    }

    pub fn block(&mut self, id: BlockId) -> Read<()> {
        let (spec, start) = (self.spec, self.cursor.at);
        spec.reset_totals(id, &mut self.values);
        self.reach.entered[id] = true;
        for statement in &spec.blocks[id].statements {
            match statement {
                Statement::Line(items) => {
                    items.iter().try_for_each(|item| self.item(item))?;
                    self.end_line()?;
                }
                Statement::Table(field) => {
                    let start = self.cursor.at;
                    self.field(*field)?;
                    self.draw_table(&spec.fields[*field], start);
                }
                Statement::Edges(edges) => {
                    let start = self.cursor.at;
                    self.edges(edges)?;
                    self.draw_edges(edges, start);
                }
                Statement::Repeat { body, is_distinct } => self.repeat(*body, *is_distinct)?,
                Statement::Choose(alternatives) => self.choose(alternatives)?,
                Statement::Require(rule) => {
                    self.require(&spec.rules[*rule])?;
                    self.reach.note_rule(spec, *rule, &self.values);
                }
            }
        }
        spec.feed_totals(id, &mut self.values);
        spec.blocks[id].feeds.iter().for_each(|&total| self.offsets[total] = start);
        Ok(())
    }

    pub fn item(&mut self, item: &'a Item) -> Read<()> {
        let word = match item {
            Item::Field(field) => {
                let start = self.cursor.at;
                self.field(*field)?;
                self.draw_parents(&self.spec.fields[*field], start);
                return Ok(());
            }
            Item::Literal(word) => word,
        };
        let (is_separated, at) = (self.cursor.start_token(), self.cursor.at);
        if !is_separated || self.cursor.token() != word.as_bytes() {
            let after = format!("after {}", self.latest.0);
            return Err(self.unexpected(at, after, format!("`{word}`")));
        }
        self.record(|| Piece::Text(word.as_bytes().into()));
        Ok(())
    }

    pub fn choose(&mut self, alternatives: &'a [(String, BlockId)]) -> Read<()> {
        let tag = self.cursor.token_at(self.cursor.at);
        if let Some((_, block)) = alternatives.iter().find(|(known, _)| known.as_bytes() == tag) {
            self.latest = ("the tag", &self.spec.blocks[*block].span);
            return self.block(*block);
        }
        self.latest.1 = &self.spec.blocks[alternatives[0].1].span;
        let tags: Vec<&str> = alternatives.iter().map(|(tag, _)| tag.as_str()).collect();
        let expected = format!("one of `{}`", tags.join("`, `"));
        Err(self.unexpected(self.cursor.at, "the tag".to_owned(), expected))
    }

    pub fn repeat(&mut self, body: BlockId, is_distinct: bool) -> Read<()> {
        let (spec, mut seen) = (self.spec, HashMap::new());
        let bounds = self.passes(body, |reader, pass| {
            let start = reader.cursor.at;
            reader.block(body)?;
            let text = &reader.cursor.input[start..reader.cursor.at];
            let Some(earlier) = is_distinct.then(|| seen.insert(text, pass)).flatten() else {
                return Ok(());
            };
            let span = &spec.blocks[body].span;
            reader.latest.1 = span;
            let found = format!("item {} again", earlier + 1);
            Err(reader.fault(start, spec.quote(span).to_owned(), "a new item".to_owned(), found))
        })?;
        if let (Some(recorder), Some(count)) = (&mut self.recorder, &spec.blocks[body].count) {
            recorder.sequence(count, Items::Blocks(bounds));
        }
        Ok(())
    }

    /// Calls `pass` as often as the block repeats. When recording, returns the pieces' bounds.
    pub fn passes(
        &mut self,
        body: BlockId,
        mut pass: impl FnMut(&mut Self, usize) -> Read<()>,
    ) -> Read<Vec<usize>> {
        let block = &self.spec.blocks[body];
        let Some(count) = &block.count else { return Ok(Vec::new()) };
        self.latest = (self.spec.quote(&block.span), &block.span);
        let (outer_holder, mut bounds) =
            (self.recorder.as_ref().and_then(|recorder| recorder.holder), vec![self.next_piece()]);
        let mut seen = vec![Vec::new(); block.across.len()];
        for index in (0..self.size(count)?).map(|index| index as usize) {
            let start = self.cursor.at;
            if let Some(counter) = block.counter {
                self.values[self.spec.fields[counter].slot] = index as i128 + 1;
            }
            if let Some(recorder) = &mut self.recorder {
                recorder.enter_item(count, index);
            }
            pass(self, index)?;
            seen.iter_mut()
                .zip(&block.across)
                .for_each(|(seen, own)| seen.push(self.note_pass(own)));
            bounds.extend(self.recorder.is_some().then(|| self.next_piece()));
            // A pass that read nothing would do so for ever. A second shows whether repeats matter.
            if self.cursor.at == start && index > 0 {
                break;
            }
        }
        self.recorder.iter_mut().for_each(|recorder| recorder.holder = outer_holder);
        block.across.iter().zip(&seen).try_for_each(|(own, seen)| self.check_across(own, seen))?;
        Ok(bounds)
    }

    pub fn require(&mut self, rule: &'a Rule) -> Read<()> {
        if rule.holds.value(&self.values) != 0 {
            return Ok(());
        }
        let term = |(span, term): &(Span, Expr)| (self.spec.quote(span), term.value(&self.values));
        let mut terms = Vec::from_iter(rule.terms.iter().map(term));
        let mut seen = std::collections::HashSet::new();
        terms.retain(|(name, _)| seen.insert(*name));
        let names: Vec<&str> = terms.iter().map(|(name, _)| *name).collect();
        let found: Vec<String> =
            terms.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let offsets = rule.holds.slots().into_iter().map(|slot| self.offsets[slot]);
        let at = offsets.max().unwrap_or(self.cursor.at);
        self.latest.1 = &rule.span;
        let expected = format!("`{}`", self.spec.quote(&rule.span));
        Err(self.fault(at, names.join(", "), expected, found.join(", ")))
    }
}
