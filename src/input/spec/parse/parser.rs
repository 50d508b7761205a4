//! The state of a parse, and reading single tokens.

use super::lexer::Token;
use crate::input::spec::expr::Expr;
use crate::input::spec::model::{BlockId, FieldId, Rule, Span, Spec};
use crate::util::{Error, Result};

pub const MAX_NESTING: usize = 16;
pub const MAX_TOKENS: usize = 5000;
/// In one expression, which bounds the depth of every recursion over it.
pub const MAX_OPERATIONS: usize = 100;
pub const MAX_MAGNITUDE: i128 = 10_i128.pow(30);

pub struct Parser {
    pub tokens: Vec<(Token, Span)>,
    pub next: usize,
    pub spec: Spec,
    /// The block being parsed.
    pub block: BlockId,
    pub constants: Vec<(String, i128)>,
    pub groups: Vec<Group>,
    pub scan: Scan,
}

#[derive(Default)]
pub struct Group {
    pub name: String,
    pub bounds: Vec<(FieldId, Expr, Expr, Span)>,
    pub rules: Vec<Rule>,
}

impl Parser {
    pub fn peek_at(&self, ahead: usize) -> &Token {
        self.tokens.get(self.next + ahead).map_or(&Token::End, |(token, _)| token)
    }

    pub fn peek(&self) -> &Token {
        self.peek_at(0)
    }

    /// Of the next token.
    pub fn span(&self) -> Span {
        let token = self.tokens.get(self.next).or(self.tokens.last());
        token.map(|(_, span)| span.clone()).unwrap_or_default()
    }

    /// From `start` to the end of the last token taken.
    pub fn span_from(&self, start: &Span) -> Span {
        let last = self.tokens.get(self.next.wrapping_sub(1));
        start.start..last.map_or(0, |(_, span)| span.end).max(start.start)
    }

    /// Whether the next token is this sign or word.
    pub fn sees(&self, text: &str) -> bool {
        match self.peek() {
            Token::Sign(sign) => *sign == text,
            Token::Name(name) => name == text,
            _ => false,
        }
    }

    pub fn takes(&mut self, text: &str) -> bool {
        let is_there = self.sees(text);
        self.next += usize::from(is_there);
        is_there
    }

    /// `example` shows the construct being parsed.
    pub fn expect(&mut self, text: &str, example: &str) -> Result<()> {
        if self.takes(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"), example)) }
    }

    pub fn expected(&self, wanted: &str, example: &str) -> Error {
        let found = match self.peek() {
            Token::Break => "the end of the line".to_owned(),
            Token::End => "the end of the spec".to_owned(),
            _ => format!("`{}`", self.spec.quote(&self.span())),
        };
        let whole = self.span();
        let span = if *self.peek() == Token::Break { whole.start..whole.start } else { whole };
        self.error(&span, format!("expected {wanted}, found {found}"))
            .help(format!("for example: {example}"))
    }

    pub fn name(&mut self, example: &str) -> Result<(String, Span)> {
        let Token::Name(name) = self.peek().clone() else {
            return Err(self.expected("a name", example));
        };
        self.next += 1;
        Ok((name, self.tokens[self.next - 1].1.clone()))
    }

    pub fn quoted(&mut self) -> Option<(String, Span)> {
        let (Token::Quoted(text), span) = (self.peek().clone(), self.span()) else { return None };
        self.next += 1;
        Some((text, span))
    }

    pub fn error(&self, span: &Span, message: impl Into<String>) -> Error {
        Error::usage(message).at(Some(&self.spec.place(span)))
    }

    pub fn is_open(&self, block: BlockId) -> bool {
        self.spec.ancestry(self.block).any(|open| open == block)
    }
}

/// What is known of the expression being parsed.
#[derive(Default)]
pub struct Scan {
    pub operations: usize,
    /// Uses of fields whose blocks have closed, which only a total can make sense of.
    pub closed: Vec<(BlockId, Span)>,
    pub terms: Vec<(Span, Expr)>,
}
