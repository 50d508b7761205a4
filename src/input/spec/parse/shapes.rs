//! Declarations that take a line for each of their parts: trees, graphs, points and polygons.

use super::lexer::Token;
use super::parser::Parser;
use crate::generators::Traits;
use crate::generators::geometry::MAX_COORDINATE;
use crate::input::spec::expr::Expr;
use crate::input::spec::model::{
    Across, Edges, Field, Item, Kind, Outline, Pattern, Points, Statement, Structure,
};
use crate::util::Result;

const GRAPH: &str = "edges: graph(n, m) simple connected, w: int 1..9";
const POINTS: &str = "p: points(n) distinct, x: int 0..9, y: int 0..9";
const GRAPH_WORDS: [&str; 10] = [
    "simple",
    "connected",
    "directed",
    "acyclic",
    "loopless",
    "ascending",
    "bipartite",
    "grid",
    "reaches",
    "from",
];

impl Parser {
    pub fn edges(&mut self) -> Result<Statement> {
        let (name, start) = self.new_name(GRAPH)?;
        self.expect(":", GRAPH)?;
        let is_tree = self.name(GRAPH)?.0 == "tree";
        self.expect("(", GRAPH)?;
        let vertices = self.size()?;
        let count = if is_tree {
            vertices.clone().plus(-1)
        } else {
            self.expect(",", GRAPH).and_then(|()| self.size())?
        };
        self.expect(")", if is_tree { "edges: tree(n)" } else { GRAPH })?;
        let known: &[&str] = if is_tree { &["ascending", "grid", "from"] } else { &GRAPH_WORDS };
        let (mut words, mut base, mut structure) = (Vec::new(), 1, Structure::default());
        while let Some(word) = self.modifier(known)? {
            words.push(word);
            match word {
                "from" => base = self.fixed_number()?,
                "grid" => {
                    let [width] = self.arguments("edges: graph(rows * cols, m) grid(cols)")?;
                    structure.grid_width = Some(width);
                }
                "reaches" => {
                    structure.path = Some(self.arguments("edges: graph(n, m) reaches(1, n)")?)
                }
                _ => {}
            }
        }
        let has = |word| words.contains(&word);
        let [simple, connected, directed, acyclic] =
            ["simple", "connected", "directed", "acyclic"].map(has);
        let mut traits =
            if is_tree { Traits::TREE } else { Traits { simple, connected, directed, acyclic } };
        (structure.is_ascending, structure.is_bipartite) = (has("ascending"), has("bipartite"));
        structure.is_loopless = has("loopless") || structure.is_ascending;
        traits.acyclic |= directed && structure.is_ascending;
        let body = self.nested(Some(count), self.span_from(&start), |parser| {
            let items = if parser.takes(",") { parser.items()? } else { Vec::new() };
            let line = parser.line(items)?;
            parser.spec.blocks[parser.block].statements.push(line);
            Ok(())
        })?;
        Ok(Statement::Edges(Edges { name, vertices, traits, structure, is_tree, base, body }))
    }

    fn arguments<const COUNT: usize>(&mut self, example: &str) -> Result<[Expr; COUNT]> {
        let mut arguments = [const { Expr::Constant(0) }; COUNT];
        for (index, argument) in arguments.iter_mut().enumerate() {
            self.expect(if index == 0 { "(" } else { "," }, example)?;
            *argument = self.expression()?;
        }
        self.expect(")", example).map(|()| arguments)
    }

    pub fn sees_points(&self) -> bool {
        matches!(self.peek_at(2), Token::Name(kind) if kind == "points" || kind == "polygon")
    }

    pub fn points(&mut self) -> Result<Statement> {
        let (name, start) = self.new_name(POINTS)?;
        self.expect(":", POINTS)?;
        let is_polygon = self.name(POINTS)?.0 == "polygon";
        self.expect("(", POINTS)?;
        let count = self.size()?;
        self.expect(")", POINTS)?;
        let (words, _) = self.modifiers(if is_polygon {
            &["simple", "convex", "strict", "counterclockwise", "clockwise"]
        } else {
            &["distinct", "general"]
        })?;
        let (has, span) = (|word| words.contains(&word), self.span_from(&start));
        let outline = match () {
            () if has("convex") => Outline::Convex,
            () if is_polygon => Outline::Simple,
            () if has("general") => Outline::General,
            () if has("distinct") => Outline::Distinct,
            () => Outline::Any,
        };
        let turning = match (has("counterclockwise"), has("clockwise")) {
            (true, true) => return Err(self.error(&span, "these two words exclude each other")),
            (left, right) => left.cmp(&right),
        };
        let body = self.nested(Some(count), span.clone(), |parser| {
            parser.expect(",", POINTS)?;
            let items = parser.items()?;
            let [Item::Field(x), Item::Field(y), ..] = items[..] else {
                return Err(parser.expected("two coordinates", POINTS));
            };
            [x, y]
                .into_iter()
                .try_for_each(|id| parser.check_coordinate(&parser.spec.fields[id]))?;
            let (line, is_strict) = (parser.line(items)?, has("strict"));
            let points = Points { name, axes: [x, y], outline, is_strict, turning };
            let block = &mut parser.spec.blocks[parser.block];
            block.statements.push(line);
            block.across.push(Across::Points(points));
            Ok(())
        })?;
        Ok(Statement::Repeat { body, is_distinct: false })
    }

    fn check_coordinate(&self, field: &Field) -> Result<()> {
        let range = self.spec.declared_intervals()[field.slot];
        let why = match field.kind {
            Kind::Word(_) | Kind::Text(_) => "a coordinate is a number",
            _ if !field.is_single() || field.pattern != Pattern::default() => {
                "a coordinate is one plain number"
            }
            _ if range.low < -MAX_COORDINATE || range.high > MAX_COORDINATE => {
                "a coordinate is at most 1e18, with its decimal point left out"
            }
            _ => return self.check_is_same_in_each_pass(field),
        };
        Err(self.error(&field.span, why))
    }

    pub fn check_is_same_in_each_pass(&self, field: &Field) -> Result<()> {
        let used = [field.low.slots(), field.high.slots()].concat();
        if used.into_iter().all(|slot| self.spec.home_of(slot) != field.block) {
            return Ok(());
        }
        let error = self.error(&field.span, "these bounds have to be the same on every line");
        Err(error.hint("use `require` to relate the fields of one line"))
    }
}
