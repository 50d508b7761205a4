//! Declarations of fields: `name: type …`.

use super::lexer::{self, Token};
use super::parser::Parser;
use crate::generators::strings;
use crate::input::spec::expr::{Expr, Op, SlotId};
use crate::input::spec::model::{Across, Alphabet, Field, FieldId, Kind, Pattern, Slot, Span};
use crate::util::{Result, text};

const TYPES: [&str; 11] = [
    "int",
    "decimal",
    "word",
    "string",
    "grid",
    "permutation",
    "parents",
    "tree",
    "graph",
    "points",
    "polygon",
];
/// Recipes use the first three as parameters beside the fields' names.
const RESERVED: [&str; 7] = ["size", "group", "style", "and", "or", "not", "of"];
const MAX_PLACES: i128 = 15;
const DECIMAL: &str = "x: decimal -1.5..1.5 places 0..6";

/// Both ends, scaled by `MAX_PLACES`.
pub struct DecimalRange(i128, i128);

impl DecimalRange {
    /// The values inside it that have `places` places, scaled by those.
    pub fn scaled(&self, places: u32) -> (i128, i128) {
        let unit = 10_i128.pow(MAX_PLACES as u32 - places);
        (-(-self.0).div_euclid(unit), self.1.div_euclid(unit))
    }
}

impl Parser {
    pub fn new_name(&mut self, example: &str) -> Result<(String, Span)> {
        let (name, span) = self.name(example)?;
        let is_visible =
            self.spec.fields.iter().any(|field| field.name == name && self.is_open(field.block));
        if is_visible || self.constants.iter().any(|(known, _)| *known == name) {
            return Err(self
                .error(&span, format!("`{name}` is already declared"))
                .hint("choose another name"));
        }
        if RESERVED.contains(&name.as_str()) {
            return Err(self
                .error(&span, format!("`{name}` is a reserved word"))
                .hint("choose another name"));
        }
        Ok((name, span))
    }

    pub fn field(&mut self, name: String, start: Span) -> Result<FieldId> {
        let mut field = Field::new(name, start.clone(), self.block);
        let (kind, kind_span) = self.name("n: int 1..100")?;
        match kind.as_str() {
            "int" | "decimal" | "word" | "string" => self.elements(&kind, &mut field)?,
            "grid" => self.grid(&mut field)?,
            "permutation" | "parents" => self.indices(&kind, &mut field)?,
            "tree" | "graph" | "points" | "polygon" => {
                return Err(self
                    .error(
                        &kind_span,
                        format!("a {} takes whole lines", kind.replace("points", "set of points")),
                    )
                    .hint("declare it on a line of its own"));
            }
            _ => {
                let usual = [
                    ("float", "decimal"),
                    ("double", "decimal"),
                    ("real", "decimal"),
                    ("long", "int"),
                    ("char", "string"),
                ];
                let meant = usual
                    .into_iter()
                    .find(|(other, _)| *other == kind)
                    .map_or(kind.as_str(), |(_, ours)| ours);
                return Err(self
                    .error(&kind_span, format!("unknown type `{kind}`"))
                    .help(text::suggest(meant, TYPES)));
            }
        }
        self.check_range(&field.low.clone().at_most(field.high.clone()), &start)?;
        field.span = self.span_from(&start);
        let column = Pattern { prime: false, balanced: false, ..field.pattern };
        if field.is_single() && column != Pattern::default() {
            self.check_is_same_in_each_pass(&field)?;
            field.pattern = Pattern { prime: field.pattern.prime, ..Pattern::default() };
            self.spec.blocks[self.block]
                .across
                .push(Across::Column(self.spec.fields.len(), column));
        }
        Ok(self.add_field(field))
    }

    pub fn add_field(&mut self, field: Field) -> FieldId {
        let id = self.spec.fields.len();
        self.spec.fields.push(Field { slot: self.spec.slots.len(), ..field });
        self.spec.slots.push(Slot::Value(id));
        id
    }

    pub fn check_range(&self, is_ordered: &Expr, start: &Span) -> Result<()> {
        if *is_ordered != Expr::Constant(0) {
            return Ok(());
        }
        Err(self
            .error(&self.span_from(start), "no value is in this range")
            .hint("put the smaller bound first"))
    }

    fn elements(&mut self, kind: &str, field: &mut Field) -> Result<()> {
        for _ in 0..2 {
            if self.takes("[") {
                field.rows = field.length.replace(self.size()?);
                self.expect("]", "a: int[n] 1..9")?;
            }
        }
        match kind {
            "int" => {
                field.low = self.expression()?;
                self.expect("..", "n: int 1..100")?;
                field.high = self.expression()?;
                field.index_into = self.index_into(&field.high);
            }
            "decimal" => self.decimal(field)?,
            "word" => self.words(field)?,
            _ => {
                field.low = self.size()?;
                field.high = if self.takes("..") { self.size()? } else { field.low.clone() };
                field.kind = Kind::Text(self.alphabet_after_of("s: string 1..n of \"a-z\"")?);
            }
        }
        let is_repeated = self.spec.blocks[self.block].count.is_some();
        let mut known = match (&field.kind, &field.rows, &field.length) {
            (Kind::Word(_) | Kind::Text(_), _, None) => vec![],
            (_, _, None) if !is_repeated => vec![],
            (Kind::Word(_) | Kind::Text(_), ..) => vec!["distinct"],
            (_, Some(_), _) => vec!["distinct", "symmetric", "zero_diagonal"],
            _ => vec!["distinct", "sorted", "descending"],
        };
        known.extend(matches!(field.kind, Kind::Integer).then_some("prime"));
        let has_two_letters = matches!(&field.kind, Kind::Text(own) if own.letters.len() == 2);
        known.extend((has_two_letters && field.is_single()).then_some("balanced"));
        let (words, _) = self.modifiers(&known)?;
        let [distinct, ascending, descending, symmetric, zero_diagonal, prime] =
            ["distinct", "sorted", "descending", "symmetric", "zero_diagonal", "prime"]
                .map(|word| words.contains(&word));
        let plain = Pattern { balanced: words.contains(&"balanced"), ..Pattern::default() };
        field.pattern =
            Pattern { distinct, ascending, descending, symmetric, zero_diagonal, prime, ..plain };
        let clash = match () {
            () if ascending && descending || (symmetric || zero_diagonal) && distinct => {
                "these two words exclude each other"
            }
            () if symmetric && field.rows != field.length => "a symmetric matrix is square",
            () if field.length.is_some()
                && matches!(&field.kind, Kind::Text(letters) if letters.has(b' ')) =>
            {
                "strings in an array cannot have spaces"
            }
            () => return Ok(()),
        };
        Err(self.error(&self.span_from(&field.span), clash))
    }

    /// Takes `1..n`, `0..n-1` and `l..n` for indices. Whether `n` is a size is settled later.
    fn index_into(&self, high: &Expr) -> Option<(SlotId, i128)> {
        let (slot, 1, offset @ (0 | -1)) = high.linear()? else { return None };
        let Slot::Value(bound) = self.spec.slots[slot] else { return None };
        let bound = &self.spec.fields[bound];
        bound.index_into.filter(|_| !bound.is_size).or(Some((slot, 1 + offset)))
    }

    fn decimal(&mut self, field: &mut Field) -> Result<()> {
        let range = self.decimal_range()?;
        self.expect("places", DECIMAL)?;
        let start = self.span();
        let fewest = self.fixed_number()?;
        let most = if self.takes("..") { self.fixed_number()? } else { fewest };
        if fewest < 0 || fewest > most || most > MAX_PLACES {
            return Err(self.error(
                &self.span_from(&start),
                format!("a decimal has 0 to {MAX_PLACES} places"),
            ));
        }
        let (low, high) = range.scaled(most as u32);
        (field.kind, field.low, field.high) =
            (Kind::Decimal(fewest as u32, most as u32), Expr::Constant(low), Expr::Constant(high));
        Ok(())
    }

    pub fn decimal_range(&mut self) -> Result<DecimalRange> {
        let low = self.decimal_bound()?;
        self.expect("..", DECIMAL)?;
        Ok(DecimalRange(low, self.decimal_bound()?))
    }

    fn decimal_bound(&mut self) -> Result<i128> {
        let (start, ahead) = (self.span(), usize::from(self.sees("-")));
        let (digits, exponent) = match *self.peek_at(ahead) {
            Token::Number { digits, exponent } if exponent < 0 => {
                self.next += ahead + 1;
                (if ahead == 1 { -digits } else { digits }, exponent)
            }
            _ => (self.fixed_number()?, 0),
        };
        let scaled = lexer::whole(digits, exponent + MAX_PLACES as i32)
            .filter(|scaled| scaled.abs() <= 10_i128.pow(33));
        let why =
            || format!("a decimal's bound has up to {MAX_PLACES} places, and is at most 1e18");
        scaled.ok_or_else(|| self.error(&self.span_from(&start), why()))
    }

    fn words(&mut self, field: &mut Field) -> Result<()> {
        let mut words = Vec::new();
        while let Some((word, span)) = self.quoted() {
            self.check_word(&word, &span)?;
            words.extend((!words.contains(&word)).then_some(word));
        }
        if words.is_empty() {
            return Err(self.expected("a quoted word", "side: word \"left\" \"right\""));
        }
        (field.high, field.kind) = (Expr::Constant(words.len() as i128 - 1), Kind::Word(words));
        Ok(())
    }

    pub fn check_word(&self, word: &str, span: &Span) -> Result<()> {
        if word.is_empty() || word.contains(|c: char| c.is_whitespace() || c.is_control()) {
            return Err(self
                .error(span, "a word is one token, with no spaces")
                .hint("write several as \"Case\", \"one\""));
        }
        Ok(())
    }

    fn grid(&mut self, field: &mut Field) -> Result<()> {
        const EXAMPLE: &str = "maze: grid(rows, cols) of \".#\"";
        self.expect("(", EXAMPLE)?;
        field.rows = Some(self.size()?);
        self.expect(",", EXAMPLE)?;
        field.low = self.size()?;
        field.high = field.low.clone();
        self.expect(")", EXAMPLE)?;
        let alphabet = self.alphabet_after_of(EXAMPLE)?;
        if self.takes("border") {
            let (span, border) = (self.span(), self.alphabet("border \"#\"")?);
            match border.letters[..] {
                [letter] if alphabet.has(letter) => field.border = Some(letter),
                _ => return Err(self.error(&span, "a border is one of the grid's characters")),
            }
        }
        field.kind = Kind::Text(alphabet);
        Ok(())
    }

    fn indices(&mut self, kind: &str, field: &mut Field) -> Result<()> {
        let example = format!("p: {kind}(n)");
        self.expect("(", &example)?;
        let size = self.size()?;
        self.expect(")", &example)?;
        let ((_, base), parents) = (self.modifiers(&["from"])?, kind == "parents");
        let length = size.plus(-i128::from(parents));
        (field.low, field.high) =
            (Expr::Constant(base), Expr::new(Op::Add, length.clone(), Expr::Constant(base - 1)));
        field.length = Some(length);
        field.pattern =
            Pattern { distinct: !parents, permutation: !parents, parents, ..Pattern::default() };
        Ok(())
    }

    /// The words of `known` that follow, and the number after `from`, or 1.
    pub fn modifiers(&mut self, known: &[&'static str]) -> Result<(Vec<&'static str>, i128)> {
        let (mut words, mut base) = (Vec::new(), 1);
        while let Some(word) = self.modifier(known)? {
            words.push(word);
            if word == "from" {
                base = self.fixed_number()?;
            }
        }
        Ok((words, base))
    }

    pub fn modifier(&mut self, known: &[&'static str]) -> Result<Option<&'static str>> {
        let (Token::Name(word), false) = (self.peek(), *self.peek_at(1) == Token::Sign(":")) else {
            return Ok(None);
        };
        let Some(&word) = known.iter().find(|known| *known == word) else {
            let error = self.error(&self.span(), format!("`{word}` does not apply here"));
            return Err(error.hint("remove it").help(text::suggest(word, known)));
        };
        self.next += 1;
        Ok(Some(word))
    }

    fn alphabet_after_of(&mut self, example: &str) -> Result<Alphabet> {
        self.expect("of", example)?;
        self.alphabet(example)
    }

    pub fn alphabet(&mut self, example: &str) -> Result<Alphabet> {
        let (written, span) =
            self.quoted().ok_or_else(|| self.expected("characters in quotes", example))?;
        let letters = strings::alphabet(&written).map_err(|why| self.error(&span, why))?;
        let contains = Box::new(std::array::from_fn(|byte| letters.contains(&(byte as u8))));
        Ok(Alphabet { letters, contains, written })
    }
}
