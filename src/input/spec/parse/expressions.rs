//! Expressions, and what their names mean where they stand.

use super::lexer::{self, Token};
use super::parser::{MAX_MAGNITUDE, MAX_OPERATIONS, Parser, Scan};
use crate::input::spec::expr::{Expr, Op};
use crate::input::spec::model::{BlockId, FieldId, Fold, Kind, Slot, Span, Summary};
use crate::util::{Result, text};

const FUNCTIONS: [&str; 8] = ["sum", "min", "max", "len", "count", "first", "last", "abs"];

/// Each operator's sign, how tightly it binds, and whether its sides are swapped.
const OPERATORS: [(&str, u8, Op, bool); 16] = [
    ("||", 1, Op::Or, false),
    ("or", 1, Op::Or, false),
    ("&&", 2, Op::And, false),
    ("and", 2, Op::And, false),
    ("==", COMPARISON, Op::Equal, false),
    ("!=", COMPARISON, Op::Unequal, false),
    ("<", COMPARISON, Op::Less, false),
    ("<=", COMPARISON, Op::AtMost, false),
    (">", COMPARISON, Op::Less, true),
    (">=", COMPARISON, Op::AtMost, true),
    ("+", 4, Op::Add, false),
    ("-", 4, Op::Subtract, false),
    ("*", 5, Op::Multiply, false),
    ("/", 5, Op::Divide, false),
    ("%", 5, Op::Remainder, false),
    ("^", POWER, Op::Power, false),
];
const COMPARISON: u8 = 3;
const POWER: u8 = 6;

impl Parser {
    pub fn expression(&mut self) -> Result<Expr> {
        self.expression_reaching(false).map(|(expression, _)| expression)
    }

    /// With `may_reach_in`, it may use the fields of a closed block, and that block is returned.
    pub fn expression_reaching(&mut self, may_reach_in: bool) -> Result<(Expr, Option<BlockId>)> {
        self.scan = Scan::default();
        let expression = self.binary(0)?;
        if let Some((_, span)) = self.scan.closed.first().filter(|_| !may_reach_in) {
            let name = self.spec.quote(span);
            let help = format!(
                "use sum({name}), min({name}) or max({name}), or move this inside the block"
            );
            return Err(self
                .error(span, format!("`{name}` has no one value outside its block"))
                .help(help));
        }
        Ok((expression, self.innermost_closed(0)?))
    }

    /// An expression that says how many of something there are.
    pub fn size(&mut self) -> Result<Expr> {
        let size = self.expression()?;
        for slot in size.slots() {
            if let Slot::Value(field) = self.spec.slots[slot] {
                self.spec.fields[field].is_size = true;
            }
        }
        Ok(size)
    }

    pub fn fixed_number(&mut self) -> Result<i128> {
        let start = self.span();
        let value = self.expression()?.constant();
        value.ok_or_else(|| {
            self.error(&self.span_from(&start), "this has to be a fixed number")
                .hint("use `require` to relate fields")
        })
    }

    fn binary(&mut self, loosest: u8) -> Result<Expr> {
        let start = self.span();
        let mut left = self.operand()?;
        // The right side of the last comparison, so that `1 <= l <= r` chains.
        let mut compared: Option<Expr> = None;
        while let Some(&(_, level, op, swaps)) =
            OPERATORS.iter().find(|(sign, level, ..)| *level >= loosest && self.sees(sign))
        {
            self.next += 1;
            let right = self.binary(if level == POWER { level } else { level + 1 })?;
            let join =
                |a: Expr, b: Expr| if swaps { Expr::new(op, b, a) } else { Expr::new(op, a, b) };
            let middle =
                std::mem::replace(&mut compared, (level == COMPARISON).then(|| right.clone()));
            left = match middle.filter(|_| level == COMPARISON) {
                Some(middle) => {
                    self.scan.operations += middle.slots().len();
                    Expr::new(Op::And, left, join(middle, right))
                }
                None => join(left, right),
            };
            self.check_magnitude(&left, &start)?;
        }
        Ok(left)
    }

    fn check_magnitude(&self, expression: &Expr, start: &Span) -> Result<()> {
        if expression.constant().is_none_or(|value| value.saturating_abs() <= MAX_MAGNITUDE) {
            return Ok(());
        }
        Err(self
            .error(&self.span_from(start), "this is past 1e30, the largest number in a spec")
            .hint("describe a longer number as a string of \"0-9\""))
    }

    fn operand(&mut self) -> Result<Expr> {
        const EXAMPLE: &str = "100, 2e5, n - 1 or min(n, 10)";
        let start = self.span();
        self.scan.operations += 1;
        if self.scan.operations > MAX_OPERATIONS {
            return Err(self.error(
                &start,
                format!("the expression is too long: the limit is {MAX_OPERATIONS} terms"),
            ));
        }
        if self.takes("-") {
            return Ok(Expr::new(Op::Subtract, Expr::Constant(0), self.binary(POWER)?));
        }
        if self.takes("!") || self.takes("not") {
            return Ok(Expr::new(Op::Equal, self.binary(COMPARISON)?, Expr::Constant(0)));
        }
        if self.takes("(") {
            let inner = self.binary(0)?;
            return self.expect(")", "(n - 1) * 2").map(|()| inner);
        }
        if let Token::Number { digits, exponent } = *self.peek() {
            self.next += 1;
            let value = lexer::whole(digits, exponent).or((exponent > 0).then_some(i128::MAX));
            let value = value.ok_or_else(|| {
                self.error(&start, "this is not a whole number")
                    .hint("only a `decimal` has such bounds")
            })?;
            return self
                .check_magnitude(&Expr::Constant(value), &start)
                .map(|()| Expr::Constant(value));
        }
        let Token::Name(name) = self.peek().clone() else {
            return Err(self.expected("a number or a name", EXAMPLE));
        };
        self.next += 1;
        let terms = self.scan.terms.len();
        let term =
            if self.takes("(") { self.call(&name, &start)? } else { self.named(&name, &start)? };
        if let Expr::Slot(slot) = &term {
            self.scan.terms.truncate(terms);
            self.scan.terms.push((self.span_from(&start), Expr::Slot(*slot)));
        }
        Ok(term)
    }

    pub fn fields_called(&self, name: &str, span: &Span) -> Result<Vec<FieldId>> {
        let fields = &self.spec.fields;
        let called: Vec<FieldId> =
            (0..fields.len()).filter(|&field| fields[field].name == name).collect();
        if !called.is_empty() {
            return Ok(called);
        }
        let known = fields
            .iter()
            .map(|field| &field.name)
            .chain(self.constants.iter().map(|(name, _)| name));
        let error = self
            .error(span, format!("unknown name `{name}`"))
            .hint("a field has to be declared before it is used");
        Err(error.help(text::suggest(name, known)))
    }

    /// The field that a name means here. If its block has closed, that is noted.
    fn resolve(&mut self, name: &str, span: &Span) -> Result<FieldId> {
        let called = self.fields_called(name, span)?;
        if let Some(&field) =
            called.iter().find(|&&field| self.is_open(self.spec.fields[field].block))
        {
            return Ok(field);
        }
        let [field] = called[..] else {
            return Err(self
                .error(span, format!("several fields are called `{name}`"))
                .hint("give them different names"));
        };
        self.scan.closed.push((self.spec.fields[field].block, span.clone()));
        Ok(field)
    }

    fn named(&mut self, name: &str, span: &Span) -> Result<Expr> {
        if let Some(&(_, value)) = self.constants.iter().find(|(known, _)| known == name) {
            return Ok(Expr::Constant(value));
        }
        let field = self.resolve(name, span)?;
        let field = &self.spec.fields[field];
        let (what, help) = match field.kind {
            Kind::Integer if field.is_single() => return Ok(Expr::Slot(field.slot)),
            Kind::Integer => (
                "an array",
                format!("use sum({name}), min({name}), max({name}) or count({name}, 0)"),
            ),
            Kind::Text(_) => ("text", format!("use len({name}) or count({name}, \"a\")")),
            _ => ("not an integer", "a validator program beside the spec can check it".to_owned()),
        };
        Err(self
            .error(span, format!("`{name}` is {what}, and expressions are of single integers"))
            .help(help))
    }

    /// After the opening bracket.
    fn call(&mut self, function: &str, start: &Span) -> Result<Expr> {
        let closed = self.scan.closed.len();
        let fold = match function {
            "len" | "count" | "first" | "last" => return self.measure(function),
            "sum" => Fold::Sum,
            "min" => Fold::Min,
            "max" => Fold::Max,
            "abs" => {
                let inner = self.binary(0)?;
                return self
                    .expect(")", "abs(x - y)")
                    .map(|()| Expr::new(Op::Apart, inner, Expr::Constant(0)));
            }
            _ => {
                return Err(self
                    .error(start, format!("unknown function `{function}`"))
                    .help(text::suggest(function, FUNCTIONS)));
            }
        };
        let is_array = |name: &str| {
            let mut named = self.spec.fields.iter().filter(|field| field.name == name);
            named.any(|field| matches!(field.kind, Kind::Integer) && !field.is_single())
        };
        let is_of_field = matches!((self.peek(), self.peek_at(1)), (Token::Name(name), Token::Sign(")")) if is_array(name));

        let mut value = if is_of_field { self.summary_of_array(fold)? } else { self.binary(0)? };
        let has_several = fold != Fold::Sum && self.sees(",");
        while has_several && self.takes(",") {
            let op = if fold == Fold::Min { Op::Min } else { Op::Max };
            value = Expr::new(op, value, self.binary(0)?);
        }
        self.expect(")", "sum(n) or min(n, 10)")?;
        match self.innermost_closed(closed)?.filter(|_| !has_several) {
            Some(over) => {
                self.scan.closed.truncate(closed);
                self.check_is_known_in(over, &value, start)?;
                Ok(self.total(fold, value, over))
            }
            None if has_several || is_of_field => Ok(value),
            None => Err(self
                .error(
                    &self.span_from(start),
                    format!("here there is only one value to take the {function} of"),
                )
                .hint("for a total over the passes of a `repeat`, put this after its `}`")),
        }
    }

    fn summary_of_array(&mut self, fold: Fold) -> Result<Expr> {
        let (name, span) = self.name("sum(a)")?;
        let field = self.resolve(&name, &span)?;
        if !matches!(self.spec.fields[field].kind, Kind::Integer) {
            return self.named(&name, &span);
        }
        Ok(self.summary(field, Summary::Fold(fold)))
    }

    /// `len(x)`, `first(array)`, `last(array)`, `count(text, "letters")` or `count(array, value)`.
    fn measure(&mut self, function: &str) -> Result<Expr> {
        let example = match function {
            "len" => "len(s)",
            "count" => "count(s, \"ab\") or count(a, 0)",
            _ => "first(a) or last(a), for an array of integers",
        };
        let (name, span) = self.name(example)?;
        let id = self.resolve(&name, &span)?;
        let field = self.spec.fields[id].clone();
        let measure = match (function, &field.kind) {
            ("len", Kind::Text(_)) if field.is_single() => Expr::Slot(field.slot),
            ("len", Kind::Text(_)) => self.summary(id, Summary::Fold(Fold::Sum)),
            ("len", _) if !field.is_single() => field.count(),
            ("first", Kind::Integer) if !field.is_single() => self.summary(id, Summary::First),
            ("last", Kind::Integer) if !field.is_single() => self.summary(id, Summary::Last),
            ("count", Kind::Text(alphabet)) => {
                self.expect(",", example)?;
                let (span, letters) = (self.span(), self.alphabet(example)?);
                if let Some(&stray) = letters.letters.iter().find(|&&letter| !alphabet.has(letter))
                {
                    return Err(self
                        .error(&span, format!("`{name}` cannot have `{}`", char::from(stray)))
                        .hint("add it to the field's characters"));
                }
                self.summary(id, Summary::Letters(letters))
            }
            ("count", Kind::Integer) => {
                self.expect(",", example)?;
                let value = self
                    .binary(0)?
                    .constant()
                    .ok_or_else(|| self.error(&span, "only a fixed number can be counted"))?;
                self.summary(id, Summary::Equal(value))
            }
            _ => {
                return Err(self
                    .error(&span, format!("`{function}` does not apply to `{name}`"))
                    .help(format!("for example: {example}")));
            }
        };
        self.expect(")", example).map(|()| measure)
    }

    fn summary(&mut self, field: FieldId, summary: Summary) -> Expr {
        let is_it = |(slot, known): (_, &Summary)| (*known == summary).then_some(slot);
        let known = self.spec.summaries(&self.spec.fields[field]).find_map(is_it);
        Expr::Slot(known.unwrap_or_else(|| {
            self.spec.fields[field].summaries.push(self.spec.slots.len());
            self.spec.slots.push(Slot::Summary(field, summary));
            self.spec.slots.len() - 1
        }))
    }

    /// A total is taken as its block is read, so it cannot use what comes after that.
    fn check_is_known_in(&self, over: BlockId, value: &Expr, start: &Span) -> Result<()> {
        let is_later = |slot: usize| match self.spec.slots[slot] {
            Slot::Value(field) | Slot::Summary(field, _) => {
                let field = &self.spec.fields[field];
                field.block != over && field.span.start > self.spec.blocks[over].span.start
            }
            Slot::Total { .. } => true,
        };
        if !value.slots().into_iter().any(is_later) {
            return Ok(());
        }
        let error = self.error(
            &self.span_from(start),
            "a total cannot use another total, or a field that comes after its block",
        );
        Err(error.hint("move that part outside the brackets"))
    }

    fn total(&mut self, fold: Fold, of: Expr, over: BlockId) -> Expr {
        let within =
            self.spec.ancestry(over).find(|&block| self.is_open(block)).unwrap_or_default();
        let slot = self.spec.slots.len();
        self.spec.blocks[over].feeds.push(slot);
        self.spec.blocks[within].resets.push(slot);
        self.spec.slots.push(Slot::Total { fold, of, over, within });
        Expr::Slot(slot)
    }

    /// The block in which all the closed fields used since `from` have a value.
    fn innermost_closed(&self, from: usize) -> Result<Option<BlockId>> {
        let uses = &self.scan.closed[from..];
        let Some(innermost) = uses.iter().map(|(block, _)| *block).max() else { return Ok(None) };
        match uses
            .iter()
            .find(|(block, _)| !self.spec.ancestry(innermost).any(|outer| outer == *block))
        {
            Some((_, span)) => Err(self
                .error(span, "this is from another block than the rest")
                .hint("take a total of each block by itself")),
            None => Ok(Some(innermost)),
        }
    }
}
