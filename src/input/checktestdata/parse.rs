//! From tokens to steps.

use super::syntax::{Action, Expr, Name, Step, Test, Until, Variable};
use super::tokens::{self, Mistake, Token};
use super::value::{Arithmetic, Value};

/// Of blocks, brackets and chains of operators together.
const MAX_DEPTH: usize = 200;
const COMPARISONS: [(&str, [bool; 3]); 6] = [
    ("<", [true, false, false]),
    ("<=", [true, true, false]),
    ("==", [false, true, false]),
    ("!=", [true, false, true]),
    (">=", [false, true, true]),
    (">", [false, false, true]),
];
/// From the loosest to the tightest.
const LEVELS: [&[(&str, Arithmetic)]; 3] = [
    &[("+", Arithmetic::Add), ("-", Arithmetic::Subtract)],
    &[("*", Arithmetic::Multiply), ("/", Arithmetic::Divide), ("%", Arithmetic::Remainder)],
    &[("^", Arithmetic::Power)],
];

type Parsed<T> = Result<T, Mistake>;

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    depth: usize,
    names: Vec<String>,
    searched: Vec<Name>,
}

/// The steps, the names of the variables, and those that `INARRAY` looks in.
pub fn parse(script: &str) -> Parsed<(Vec<Step>, Vec<String>, Vec<Name>)> {
    let mut parser = Parser {
        tokens: tokens::split(script)?,
        next: 0,
        depth: 0,
        names: Vec::new(),
        searched: Vec::new(),
    };
    let mut steps = parser.block()?;
    if !parser.peek().text.is_empty() {
        return Err(parser.expected("a command"));
    }
    steps.push(Step { at: script.trim_end().len(), action: Action::End });
    Ok((steps, parser.names, parser.searched))
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.next.min(self.tokens.len() - 1)]
    }

    fn expected(&self, what: &str) -> Mistake {
        match self.peek() {
            Token { at, text: "", .. } => {
                (*at, format!("expected {what}, found the end of the script"))
            }
            Token { at, text, .. } => (*at, format!("expected {what}, found `{text}`")),
        }
    }

    fn takes(&mut self, text: &str) -> bool {
        let is_there = self.peek().text == text;
        self.next += usize::from(is_there);
        is_there
    }

    fn need(&mut self, text: &str) -> Parsed<()> {
        if self.takes(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err((self.peek().at, format!("this is nested more than {MAX_DEPTH} deep")));
        }
        Ok(())
    }

    fn nested<T>(&mut self, part: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.depth;
        let parsed = self.deepen().and_then(|()| part(self));
        self.depth = outer;
        parsed
    }

    fn bracketed<T>(&mut self, part: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.need("(")?;
        let parsed = self.nested(part)?;
        self.need(")").map(|()| parsed)
    }

    fn after_comma<T>(&mut self, part: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.takes(",").then(|| part(self)).transpose()
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.takes(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn block(&mut self) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        while !["END", "ELSE", ""].contains(&self.peek().text) {
            steps.push(self.nested(Self::step)?);
        }
        Ok(steps)
    }

    fn step(&mut self) -> Parsed<Step> {
        let Token { at, text, .. } = *self.peek();
        self.next += 1;
        let action = match text {
            "SPACE" => Action::Byte(b' '),
            "NEWLINE" => Action::Byte(b'\n'),
            "EOF" => Action::End,
            "INT" => self.bracketed(|p| {
                Ok(Action::Integer { range: p.pair()?, into: p.after_comma(Self::variable)? })
            })?,
            "FLOAT" | "FLOATP" => self.bracketed(|p| p.float(text == "FLOATP"))?,
            "STRING" => Action::Text(self.bracketed(Self::expr)?),
            "REGEX" => {
                self.bracketed(|p| Ok(Action::Pattern(p.expr()?, p.after_comma(Self::variable)?)))?
            }
            "ASSERT" => Action::Assert(self.bracketed(Self::test)?),
            "SET" => Action::Set(self.bracketed(|p| {
                p.list(|p| Ok((p.variable()?, p.need("=").and_then(|()| p.expr())?)))
            })?),
            "UNSET" => Action::Unset(self.bracketed(|p| p.list(Self::name))?),
            "REP" | "REPI" | "WHILE" | "WHILEI" => self.repetition(text)?,
            "IF" => {
                let (test, then) = (self.bracketed(Self::test)?, self.block()?);
                let otherwise = if self.takes("ELSE") { self.block()? } else { Vec::new() };
                self.need("END").map(|()| Action::If(test, then, otherwise))?
            }
            _ => {
                self.next -= 1;
                return Err(self.expected("a command"));
            }
        };
        Ok(Step { at, action })
    }

    fn pair(&mut self) -> Parsed<(Expr, Expr)> {
        Ok((self.expr()?, self.need(",").and_then(|()| self.expr())?))
    }

    fn float(&mut self, counts_decimals: bool) -> Parsed<Action> {
        let range = self.pair()?;
        let decimals =
            counts_decimals.then(|| self.need(",").and_then(|()| self.pair())).transpose()?;
        let into = self.after_comma(Self::variable)?;
        let notation = |p: &mut Self| {
            if p.takes("FIXED") { Ok(false) } else { p.need("SCIENTIFIC").map(|()| true) }
        };
        Ok(Action::Float { range, decimals, into, has_exponent: self.after_comma(notation)? })
    }

    fn repetition(&mut self, command: &str) -> Parsed<Action> {
        self.need("(")?;
        let counter = command
            .ends_with('I')
            .then(|| self.variable().and_then(|counter| self.need(",").map(|()| counter)))
            .transpose()?;
        let until = if command.starts_with("REP") {
            Until::Count(self.expr()?)
        } else {
            Until::Fails(self.test()?)
        };
        let separator = self.after_comma(|p| p.nested(Self::step))?.map(Box::new);
        let body = self.need(")").and_then(|()| self.block())?;
        self.need("END").map(|()| Action::Loop { counter, until, separator, body })
    }

    fn name(&mut self) -> Parsed<Name> {
        let text = self.peek().text;
        if !text.starts_with(|c: char| c.is_ascii_lowercase()) {
            return Err(self.expected("a variable"));
        }
        self.next += 1;
        Ok(self.names.iter().position(|known| known == text).unwrap_or_else(|| {
            self.names.push(text.to_owned());
            self.names.len() - 1
        }))
    }

    fn variable(&mut self) -> Parsed<Variable> {
        let (name, mut indices) = (self.name()?, Vec::new());
        if self.takes("[") {
            indices = self.list(Self::expr)?;
            self.need("]")?;
        }
        Ok(Variable { name, indices })
    }

    fn expr(&mut self) -> Parsed<Expr> {
        self.nested(|p| p.chain(0))
    }

    fn chain(&mut self, level: usize) -> Parsed<Expr> {
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        let (mut left, outer) = (self.chain(level + 1)?, self.depth);
        while let Some((_, operation)) = operators.iter().find(|(mark, _)| self.takes(mark)) {
            self.deepen()?;
            left = binary(*operation, left, self.chain(level + 1)?);
        }
        self.depth = outer;
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Expr> {
        if let Some(value) = self.peek().literal.clone() {
            self.next += 1;
            Ok(Expr::Constant(value))
        } else if self.takes("-") {
            let negated = self.nested(|p| p.chain(LEVELS.len() - 1))?;
            Ok(binary(Arithmetic::Subtract, Expr::Constant(Value::Small(0)), negated))
        } else if self.takes("STRLEN") {
            Ok(Expr::Length(Box::new(self.bracketed(Self::expr)?)))
        } else if self.peek().text == "(" {
            self.bracketed(Self::expr)
        } else {
            self.variable().map(Expr::Variable)
        }
    }

    /// `&&` and `||` bind alike, from the left, and `!` takes all that follows it.
    fn test(&mut self) -> Parsed<Test> {
        let (mut left, outer) = (self.simple_test()?, self.depth);
        while let Some(mark) = ["&&", "||"].into_iter().find(|mark| self.takes(mark)) {
            self.deepen()?;
            let sides = Box::new((left, self.simple_test()?));
            left = if mark == "&&" { Test::And(sides) } else { Test::Or(sides) };
        }
        self.depth = outer;
        Ok(left)
    }

    fn simple_test(&mut self) -> Parsed<Test> {
        if self.takes("!") {
            Ok(Test::Not(Box::new(self.nested(Self::test)?)))
        } else if self.takes("ISEOF") {
            Ok(Test::AtEnd)
        } else if self.takes("MATCH") {
            Ok(Test::NextIsOneOf(self.bracketed(Self::expr)?))
        } else if self.takes("UNIQUE") {
            Ok(Test::Unique(self.bracketed(|p| p.list(Self::name))?))
        } else if self.takes("INARRAY") {
            let (value, name) =
                self.bracketed(|p| Ok((p.expr()?, p.need(",").and_then(|()| p.name())?)))?;
            self.searched.push(name);
            Ok(Test::InArray(value, name))
        } else if self.opens_test() {
            self.bracketed(Self::test)
        } else {
            let left = self.expr()?;
            let comparison = COMPARISONS.iter().find(|(mark, _)| self.takes(mark));
            let (_, comparison) = *comparison.ok_or_else(|| self.expected("a comparison"))?;
            Ok(Test::Compare(comparison, left, self.expr()?))
        }
    }

    /// A bracket holds a test unless an operator follows its end.
    fn opens_test(&self) -> bool {
        let mut depth = 0;
        let mut rest =
            self.tokens[self.next.min(self.tokens.len())..].iter().map(|token| token.text);
        let closes = |text: &str| {
            depth += i64::from(text == "(") - i64::from(text == ")");
            depth == 0
        };
        self.peek().text == "("
            && rest.any(closes)
            && matches!(rest.next(), Some("&&" | "||" | ")" | ","))
    }
}

/// Bounds such as `10^9` are worked out once.
fn binary(operation: Arithmetic, left: Expr, right: Expr) -> Expr {
    if let (Expr::Constant(a), Expr::Constant(b)) = (&left, &right)
        && a.size() + b.size() < 1000
        && !matches!((operation, b), (Arithmetic::Power, Value::Small(1000..)))
        && let Ok(value) = a.apply(operation, b)
    {
        return Expr::Constant(value);
    }
    Expr::Binary(operation, Box::new((left, right)))
}
