//! From a spec's text to its model. Names are resolved on the way, since they only refer back.

mod expressions;
mod fields;
mod implied;
mod lexer;
mod statements;

use std::path::Path;
use std::sync::Arc;

use super::expr::{Expr, Op};
use super::model::{Block, BlockId, FieldId, ROOT, Rule, Span, Spec, Statement};
use crate::digest::Key;
use crate::error::{Error, Result};
use lexer::Token;

pub const MAX_NESTING: usize = 16;
pub const MAX_TOKENS: usize = 5000;
/// In one expression, which bounds the depth of every recursion over it.
pub const MAX_OPERATIONS: usize = 100;
pub const MAX_MAGNITUDE: i128 = 10_i128.pow(30);

struct Parser {
    tokens: Vec<(Token, Span)>,
    next: usize,
    spec: Spec,
    /// The block being parsed.
    block: BlockId,
    constants: Vec<(String, i128)>,
    groups: Vec<Group>,
    scan: expressions::Scan,
}

#[derive(Default)]
struct Group {
    name: String,
    bounds: Vec<(FieldId, Expr, Expr, Span)>,
    rules: Vec<Rule>,
}

pub fn parse(path: &Path, text: Arc<str>) -> Result<Spec> {
    let mut spec =
        Spec { path: path.to_owned(), text, blocks: vec![Block::default()], ..Spec::default() };
    let mut tokens = lexer::tokens(&spec.text)
        .map_err(|m| Error::usage(m.message).at(Some(&spec.place(&m.span))).hint(m.help))?;
    tokens.dedup_by(|a, b| a.0 == Token::Break && b.0 == Token::Break);
    let words = tokens
        .iter()
        .map(|(token, span)| if *token == Token::Break { ";" } else { spec.quote(span) });
    spec.fingerprint = Key::new("spec")
        .part(words.collect::<Vec<_>>().join(" ").trim_matches([' ', ';']))
        .finish()
        .short();
    let mut parser = Parser {
        tokens,
        next: 0,
        spec,
        block: ROOT,
        constants: Vec::new(),
        groups: Vec::new(),
        scan: Default::default(),
    };
    if let Some((_, span)) = parser.tokens.get(MAX_TOKENS) {
        return Err(parser.error(
            span,
            format!("the spec is too long: the limit is {MAX_TOKENS} words and signs"),
        ));
    }
    parser.statements(false)?;
    if *parser.peek() != Token::End {
        return Err(parser.error(&parser.span(), "this `}` closes nothing").hint("remove it"));
    }
    if parser.spec.blocks[ROOT].statements.is_empty() {
        return Err(parser
            .error(&parser.span(), "the spec describes no input")
            .hint("start with a line such as `n: int 1..100`"));
    }
    let Parser { spec, groups, .. } = parser;
    let mut whole = implied::complete(spec.clone())?;
    for group in groups {
        let tightened = implied::complete(tighten(spec.clone(), &group)?)
            .map_err(|e| e.context(format_args!("group `{}`", group.name)))?;
        whole.groups.push((group.name, Arc::new(tightened)));
    }
    Ok(whole)
}

fn tighten(mut spec: Spec, group: &Group) -> Result<Spec> {
    let declared = spec.declared_intervals();
    for (field, low, high, span) in &group.bounds {
        let allowed = declared[spec.fields[*field].slot];
        if low.constant().is_some_and(|low| low > allowed.high)
            || high.constant().is_some_and(|high| high < allowed.low)
        {
            let error = Error::usage("no value is both in this range and in the field's own")
                .at(Some(&spec.place(span)));
            return Err(error.hint("a group can only narrow a range"));
        }
        let field = &mut spec.fields[*field];
        field.low = Expr::new(Op::Max, field.low.clone(), low.clone());
        field.high = Expr::new(Op::Min, field.high.clone(), high.clone());
    }
    for rule in &group.rules {
        spec.blocks[rule.block].statements.push(Statement::Require(spec.rules.len()));
        spec.rules.push(rule.clone());
    }
    Ok(spec)
}

impl Parser {
    fn peek_at(&self, ahead: usize) -> &Token {
        self.tokens.get(self.next + ahead).map_or(&Token::End, |(token, _)| token)
    }

    fn peek(&self) -> &Token {
        self.peek_at(0)
    }

    /// Of the next token.
    fn span(&self) -> Span {
        self.tokens
            .get(self.next)
            .or(self.tokens.last())
            .map(|(_, span)| span.clone())
            .unwrap_or_default()
    }

    /// From `start` to the end of the last token taken.
    fn span_from(&self, start: &Span) -> Span {
        start.start
            ..self
                .tokens
                .get(self.next.wrapping_sub(1))
                .map_or(0, |(_, span)| span.end)
                .max(start.start)
    }

    /// Whether the next token is this sign or word.
    fn sees(&self, text: &str) -> bool {
        match self.peek() {
            Token::Sign(sign) => *sign == text,
            Token::Name(name) => name == text,
            _ => false,
        }
    }

    fn takes(&mut self, text: &str) -> bool {
        let is_there = self.sees(text);
        self.next += usize::from(is_there);
        is_there
    }

    /// `example` shows the construct being parsed.
    fn expect(&mut self, text: &str, example: &str) -> Result<()> {
        if self.takes(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"), example)) }
    }

    fn expected(&self, wanted: &str, example: &str) -> Error {
        let found = match self.peek() {
            Token::Break => "the end of the line".to_owned(),
            Token::End => "the end of the spec".to_owned(),
            _ => format!("`{}`", self.spec.quote(&self.span())),
        };
        let span = if *self.peek() == Token::Break {
            self.span().start..self.span().start
        } else {
            self.span()
        };
        self.error(&span, format!("expected {wanted}, found {found}"))
            .help(format!("for example: {example}"))
    }

    fn name(&mut self, example: &str) -> Result<(String, Span)> {
        let Token::Name(name) = self.peek().clone() else {
            return Err(self.expected("a name", example));
        };
        self.next += 1;
        Ok((name, self.tokens[self.next - 1].1.clone()))
    }

    fn quoted(&mut self) -> Option<(String, Span)> {
        let (Token::Quoted(text), span) = (self.peek().clone(), self.span()) else { return None };
        self.next += 1;
        Some((text, span))
    }

    fn error(&self, span: &Span, message: impl Into<String>) -> Error {
        Error::usage(message).at(Some(&self.spec.place(span)))
    }

    fn is_open(&self, block: BlockId) -> bool {
        self.spec.ancestry(self.block).any(|open| open == block)
    }
}
