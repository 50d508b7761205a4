//! Lines, `repeat`, `choose`, `require`, `let` and `group`.

use super::lexer::Token;
use super::parser::{Group, MAX_NESTING, Parser};
use crate::input::spec::expr::{Expr, Op};
use crate::input::spec::model::{Block, BlockId, Field, Item, Kind, ROOT, Rule, Span, Statement};
use crate::util::{Result, text};

const KEYWORDS: [&str; 5] = ["repeat", "choose", "require", "let", "group"];
const LINE: &str = "n: int 1..100, m: int 1..n";
const CHOOSE: &str = "choose { \"add\", x: int 1..9; \"pop\" }";
const GROUP: &str = "group small { n: 1..10 }";

impl Parser {
    /// Parses up to a `}` or the end, or in an alternative, up to the next tag.
    pub fn statements(&mut self, is_alternative: bool) -> Result<()> {
        loop {
            self.skip_break();
            let has_begun = !self.spec.blocks[self.block].statements.is_empty();
            let is_next_tag =
                is_alternative && has_begun && matches!(self.peek(), Token::Quoted(_));
            if *self.peek() == Token::End || self.sees("}") || is_next_tag {
                return Ok(());
            }
            if let Some(statement) = self.statement()? {
                self.spec.blocks[self.block].statements.push(statement);
            }
            self.end_of_statement()?;
        }
    }

    fn skip_break(&mut self) {
        self.next += usize::from(*self.peek() == Token::Break);
    }

    fn end_of_statement(&self) -> Result<()> {
        if matches!(self.peek(), Token::Break | Token::End) || self.sees("}") {
            return Ok(());
        }
        Err(self.expected("`,` or the end of the line", LINE))
    }

    fn statement(&mut self) -> Result<Option<Statement>> {
        let start = self.span();
        if let (Token::Name(word), false) =
            (self.peek().clone(), *self.peek_at(1) == Token::Sign(":"))
        {
            self.next += 1;
            return match word.as_str() {
                "repeat" => self.repeat(start).map(Some),
                "choose" => self.choose().map(Some),
                "require" => {
                    let rule = self.rule(false)?;
                    self.spec.rules.push(rule);
                    Ok(Some(Statement::Require(self.spec.rules.len() - 1)))
                }
                "let" => self.constant().map(|()| None),
                "group" => self.group(&start).map(|()| None),
                _ => {
                    let near = text::suggest(&word, KEYWORDS)
                        .filter(|help| help.starts_with("did you mean"));
                    Err(self.expected("`:` after the field's name", LINE).help(near))
                }
            };
        }
        if matches!(self.peek_at(2), Token::Name(kind) if kind == "tree" || kind == "graph") {
            return self.edges().map(Some);
        }
        if self.sees_points() {
            return self.points().map(Some);
        }
        let items = self.items()?;
        let is_table = |item: &Item| matches!(item, Item::Field(field) if self.spec.fields[*field].rows.is_some());
        match items[..] {
            [Item::Field(field)] if is_table(&items[0]) => Ok(Some(Statement::Table(field))),
            _ => self.line(items).map(Some),
        }
    }

    pub fn items(&mut self) -> Result<Vec<Item>> {
        let mut items = vec![self.item()?];
        while self.takes(",") {
            items.push(self.item()?);
        }
        Ok(items)
    }

    fn item(&mut self) -> Result<Item> {
        match self.quoted() {
            Some((word, span)) => self.check_word(&word, &span).map(|()| Item::Literal(word)),
            None => {
                let (name, span) = self.new_name(LINE)?;
                self.expect(":", LINE)?;
                self.field(name, span).map(Item::Field)
            }
        }
    }

    pub fn line(&self, items: Vec<Item>) -> Result<Statement> {
        for (index, item) in items.iter().enumerate() {
            let Item::Field(field) = item else { continue };
            let field = &self.spec.fields[*field];
            if field.rows.is_some() {
                return Err(self
                    .error(&field.span, "a grid or a matrix takes whole lines")
                    .hint("declare it on a line of its own"));
            }
            if matches!(&field.kind, Kind::Text(alphabet) if alphabet.has(b' '))
                && (index + 1 < items.len() || field.length.is_some())
            {
                return Err(self
                    .error(&field.span, "a string with spaces runs to the end of its line")
                    .hint("make it the line's last field, and not an array"));
            }
        }
        Ok(Statement::Line(items))
    }

    /// Opens a block, parses it with `body`, and closes it.
    pub fn nested(
        &mut self,
        count: Option<Expr>,
        span: Span,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<BlockId> {
        if self.spec.ancestry(self.block).count() > MAX_NESTING {
            return Err(self
                .error(&span, format!("blocks are nested too deep: the limit is {MAX_NESTING}")));
        }
        let (outer, inner) = (self.block, self.spec.blocks.len());
        self.spec.blocks.push(Block { parent: Some(outer), count, span, ..Block::default() });
        self.block = inner;
        body(self)?;
        self.block = outer;
        Ok(inner)
    }

    fn repeat(&mut self, start: Span) -> Result<Statement> {
        const EXAMPLE: &str = "repeat q { l: int 1..n, r: int l..n }";
        let count = self.size()?;
        let counter = self.takes("as").then(|| self.new_name("repeat n as i { … }")).transpose()?;
        let is_distinct = self.takes("distinct");
        let span = self.span_from(&start);
        self.expect("{", EXAMPLE)?;
        let body = self.nested(Some(count.clone()), span.clone(), |parser| {
            if let Some((name, span)) = counter {
                let (low, high) = (Expr::Constant(1), count);
                let field =
                    Field { low, high, is_counter: true, ..Field::new(name, span, parser.block) };
                parser.spec.blocks[parser.block].counter = Some(parser.add_field(field));
            }
            parser.statements(false)
        })?;
        self.expect("}", EXAMPLE)?;
        if self.spec.blocks[body]
            .statements
            .iter()
            .all(|statement| matches!(statement, Statement::Require(_)))
        {
            return Err(self
                .error(&span, "this repeats no input")
                .help(format!("for example: {EXAMPLE}")));
        }
        Ok(Statement::Repeat { body, is_distinct })
    }

    fn choose(&mut self) -> Result<Statement> {
        self.expect("{", CHOOSE)?;
        self.skip_break();
        let mut alternatives: Vec<(String, BlockId)> = Vec::new();
        while let (Token::Quoted(tag), span) = (self.peek().clone(), self.span()) {
            if alternatives.iter().any(|(known, _)| *known == tag) {
                return Err(self
                    .error(&span, "two alternatives have this tag")
                    .hint("give each its own"));
            }
            alternatives.push((tag, self.nested(None, span, |parser| parser.statements(true))?));
        }
        if alternatives.is_empty() {
            return Err(self.expected("a quoted tag", CHOOSE));
        }
        self.expect("}", CHOOSE)?;
        Ok(Statement::Choose(alternatives))
    }

    /// In a group, a rule about the fields of a `repeat` holds in each pass through it.
    fn rule(&mut self, is_in_group: bool) -> Result<Rule> {
        let start = self.span();
        let (holds, inner) = self.expression_reaching(is_in_group)?;
        let span = self.span_from(&start);
        if !matches!(&holds, Expr::Binary(op, _) if op.is_condition())
            && !matches!(holds, Expr::Constant(0 | 1))
        {
            let example = "for example: require rows * cols <= 20";
            let help = if self.sees("=") { "compare with `==`" } else { example };
            return Err(self.error(&span, "this is a number, not a condition").hint(help));
        }
        let terms = std::mem::take(&mut self.scan.terms);
        Ok(Rule { holds, span, block: inner.unwrap_or(self.block), implied: None, terms })
    }

    fn constant(&mut self) -> Result<()> {
        const EXAMPLE: &str = "let LIMIT = 2e5";
        let (name, _) = self.new_name(EXAMPLE)?;
        self.expect("=", EXAMPLE)?;
        let value = self.fixed_number()?;
        self.constants.push((name, value));
        Ok(())
    }

    fn group(&mut self, start: &Span) -> Result<()> {
        if self.block != ROOT {
            return Err(self
                .error(start, "a group cannot be inside a block")
                .hint("put it at the end of the spec"));
        }
        let (name, span) = match (self.quoted(), self.peek().clone(), self.span()) {
            (Some(quoted), ..) => quoted,
            (None, Token::Number { .. }, span) => {
                self.next += 1;
                (self.spec.quote(&span).to_owned(), span)
            }
            _ => self.name(GROUP)?,
        };
        if self.groups.iter().any(|group| group.name == name) {
            return Err(self.error(&span, "two groups have this name").hint("rename one of them"));
        }
        let mut group = Group { name, ..Group::default() };
        self.expect("{", GROUP)?;
        self.skip_break();
        while !self.takes("}") {
            if self.takes("require") {
                group.rules.push(self.rule(true)?);
            } else {
                self.tighter_bounds(&mut group)?;
            }
            if !self.takes(",") {
                self.end_of_statement()?;
            }
            self.skip_break();
        }
        self.groups.push(group);
        Ok(())
    }

    fn tighter_bounds(&mut self, group: &mut Group) -> Result<()> {
        let (name, start) = self.name(GROUP)?;
        let fields = self.fields_called(&name, &start)?;
        self.expect(":", GROUP)?;
        let _ = self.takes("int") || self.takes("decimal");
        let resume = self.next;
        for field in fields {
            self.next = resume;
            let (low, high) = match self.spec.fields[field].kind {
                Kind::Decimal(_, places) => self.decimal_range()?.scaled(places),
                Kind::Word(_) => return Err(self.error(&start, "a word has no range to narrow")),
                _ => {
                    let low = self.fixed_number()?;
                    (low, if self.takes("..") { self.fixed_number()? } else { low })
                }
            };
            self.check_range(
                &Expr::new(Op::AtMost, Expr::Constant(low), Expr::Constant(high)),
                &start,
            )?;
            let (low, high) = (Expr::Constant(low), Expr::Constant(high));
            group.bounds.push((field, low, high, self.span_from(&start)));
        }
        Ok(())
    }
}
