//! The tokens that are still to be read, and the macros that stand for others.

use std::collections::HashMap;
use std::rc::Rc;

use super::tokens::{Token, source, tokenize};

/// A macro can call itself for ever, or double its argument each time.
const MOST_TOKENS: usize = 3_000_000;

pub struct Macro {
    pub parameters: usize,
    /// Of the first parameter, which is then optional.
    pub default: Option<Vec<Token>>,
    pub body: Vec<Token>,
}

pub type Macros = HashMap<String, Rc<Macro>>;

#[derive(Default)]
pub struct Input {
    /// The next is the last.
    tokens: Vec<Token>,
    pushed: usize,
}

impl Input {
    pub fn is_endless(&self) -> bool {
        self.pushed > MOST_TOKENS
    }

    pub fn next(&mut self) -> Option<Token> {
        self.tokens.pop().filter(|_| !self.is_endless())
    }

    /// They are read next.
    pub fn push(&mut self, tokens: &[Token]) {
        self.pushed += tokens.len() + 1;
        if !self.is_endless() {
            self.tokens.extend(tokens.iter().rev().cloned());
        }
    }

    pub fn push_text(&mut self, text: &str) {
        self.push(&tokenize(text));
    }

    /// Takes the next token if it is this one.
    pub fn takes(&mut self, token: &Token) -> bool {
        self.tokens.pop_if(|next| next == token).is_some()
    }

    /// Up to the first token outside braces that `is_end`, which is dropped.
    pub fn until(&mut self, is_end: impl Fn(&Token) -> bool) -> Vec<Token> {
        let (mut taken, mut depth) = (Vec::new(), 0_usize);
        while let Some(token) = self.next().filter(|token| depth > 0 || !is_end(token)) {
            depth += usize::from(token == Token::Open);
            depth = depth.saturating_sub(usize::from(token == Token::Close));
            taken.push(token);
        }
        taken
    }

    /// One token, or all within braces.
    pub fn argument(&mut self) -> Vec<Token> {
        while self.takes(&Token::Space) {}
        match self.tokens.pop_if(|next| *next != Token::Close) {
            Some(Token::Open) => self.until(|token| *token == Token::Close),
            token => Vec::from_iter(token),
        }
    }

    pub fn word(&mut self) -> String {
        source(&self.argument()).trim().to_owned()
    }

    /// What is within brackets, if they come next.
    pub fn optional(&mut self) -> Option<Vec<Token>> {
        let had_space = self.takes(&Token::Space);
        if self.takes(&Token::Char('[')) {
            return Some(self.until(|token| *token == Token::Char(']')));
        }
        self.tokens.extend(had_space.then_some(Token::Space));
        None
    }

    /// A length or a number with no braces, as in `\vskip -2em` and `\looseness=1`.
    pub fn skip_length(&mut self) {
        let is_number = |token: &mut Token| match token {
            Token::Char(c) => c.is_ascii_digit() || "=+-.".contains(*c),
            other => *other == Token::Space,
        };
        while self.tokens.pop_if(is_number).is_some() {}
        let next = Vec::from_iter(self.tokens.iter().rev().take(2).cloned());
        let is_unit = ["pt", "em", "ex", "cm", "mm", "in"].contains(&&*source(&next));
        let is_register = matches!(next.first(), Some(Token::Command(name))
            if ["skip", "width", "height", "indent"].iter().any(|end| name.ends_with(end)));
        let count = if is_unit { next.len() } else { usize::from(is_register) };
        self.tokens.truncate(self.tokens.len() - count);
    }

    pub fn expand(&mut self, Macro { parameters, default, body }: &Macro) {
        let _ = *parameters > 0 && self.takes(&Token::Char('*'));
        let first = default.as_ref().map(|usual| self.optional().unwrap_or_else(|| usual.clone()));
        let mut arguments = Vec::from_iter(first);
        while arguments.len() < *parameters {
            arguments.push(self.argument());
        }
        for token in body.iter().rev() {
            match token {
                Token::Parameter(number) if (1..=arguments.len()).contains(number) => {
                    self.push(&arguments[number - 1])
                }
                other => self.push(std::slice::from_ref(other)),
            }
        }
    }

    /// What follows the name in `\newcommand` and `\newenvironment`.
    pub fn definition(&mut self) -> Macro {
        let count = self.optional().and_then(|count| source(&count).trim().parse().ok());
        let (parameters, default) = (count.unwrap_or(0).min(9), self.optional());
        Macro { parameters, default, body: self.argument() }
    }
}
