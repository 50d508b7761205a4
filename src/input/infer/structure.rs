//! The structure of an input: which lines, how many of each, and which fields are on them.

use super::example::{Example, Token};
use crate::input::spec::{Expr, Op};

/// A field's number. In an `Expr` it stands for the field's value, or for the length of a text.
pub type Id = usize;

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub field: Id,
    /// Of an array.
    pub length: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Line(Vec<Item>),
    /// A whole line as one text, spaces and all.
    Sentence(Id),
    /// The field `counter` numbers the passes from 1, and also names the block.
    Repeat {
        count: Expr,
        counter: Id,
        body: Vec<Node>,
    },
    /// For each first word of a line, what follows it.
    Choose(Vec<(Vec<u8>, Vec<Item>)>),
}

#[derive(Clone, Debug)]
pub struct Structure {
    pub nodes: Vec<Node>,
    pub field_count: usize,
}

/// Where a field stands.
#[derive(Clone, Default)]
pub struct Position {
    /// The single fields and counters that have a value there, the earliest first.
    pub scope: Vec<Id>,
    /// The blocks around it, the outermost first, and their counts.
    pub blocks: Vec<(Id, Expr)>,
    pub length: Option<Expr>,
    /// The fields of its line, itself among them.
    pub line: Vec<Id>,
    pub tag: Option<Vec<u8>>,
    pub is_counter: bool,
    pub is_sentence: bool,
    /// Whether its line is all that its block has.
    pub is_only_line: bool,
    pub is_size: bool,
}

/// A token of a field: its line and column, and the other fields' values there.
pub type Visitor<'v> = dyn FnMut(Id, &Token, (usize, usize), &[i128]) + 'v;

impl Structure {
    /// Whether the example has this structure. Visits its tokens as far as it does.
    pub fn place(&self, example: &Example, visit: &mut Visitor<'_>) -> bool {
        let mut placer = Placer { example, line: 0, values: vec![0; self.field_count], visit };
        placer.nodes(&self.nodes).is_some() && placer.line == example.lines.len()
    }

    pub fn positions(&self) -> Vec<Position> {
        let mut all = vec![Position::default(); self.field_count];
        note_positions(&self.nodes, Position::default(), &mut all);
        let counts =
            all.iter().flat_map(|own| own.blocks.iter().map(|(_, count)| count).chain(&own.length));
        for size in Vec::from_iter(counts.flat_map(Expr::slots)) {
            all[size].is_size = true;
        }
        all
    }

    /// About how many tokens an input has, when its fields have these values.
    pub fn tokens(&self, values: &[i128]) -> i128 {
        let of_field = |own: Position| {
            let counts = own.blocks.iter().map(|(_, count)| count).chain(&own.length);
            counts.map(|count| count.value(values).max(1)).fold(1, i128::saturating_mul)
        };
        let fields = self.positions().into_iter().filter(|own| !own.is_counter);
        fields.map(of_field).fold(0, i128::saturating_add)
    }
}

fn note_positions(nodes: &[Node], mut here: Position, all: &mut [Position]) {
    fn line(items: &[Item], here: &mut Position, all: &mut [Position]) {
        let line = Vec::from_iter(items.iter().map(|item| item.field));
        for Item { field, length } in items {
            all[*field] = Position { length: length.clone(), line: line.clone(), ..here.clone() };
            here.scope.extend(length.is_none().then_some(*field));
        }
    }
    here.is_only_line = nodes.len() == 1 && !here.blocks.is_empty();
    for node in nodes {
        match node {
            Node::Line(items) => line(items, &mut here, all),
            Node::Sentence(field) => {
                line(&[Item { field: *field, length: None }], &mut here, all);
                all[*field].is_sentence = true;
            }
            Node::Choose(alternatives) => alternatives.iter().for_each(|(tag, items)| {
                line(items, &mut Position { tag: Some(tag.clone()), ..here.clone() }, all)
            }),
            Node::Repeat { count, counter, body } => {
                let mut inner = here.clone();
                inner.blocks.push((*counter, count.clone()));
                all[*counter] = Position { is_counter: true, ..inner.clone() };
                inner.scope.push(*counter);
                note_positions(body, inner, all);
            }
        }
    }
}

pub struct Placer<'p, 'v> {
    pub example: &'p Example,
    pub line: usize,
    pub values: Vec<i128>,
    pub visit: &'p mut Visitor<'v>,
}

impl Placer<'_, '_> {
    pub fn nodes(&mut self, nodes: &[Node]) -> Option<()> {
        nodes.iter().try_for_each(|node| self.node(node))
    }

    fn node(&mut self, node: &Node) -> Option<()> {
        let tokens = self.example.lines.get(self.line);
        match node {
            Node::Line(items) => self.items(items, 0),
            Node::Choose(alternatives) => {
                let first = tokens?.first()?.piece.to_bytes();
                self.items(&alternatives.iter().find(|(tag, _)| *tag == first)?.1, 1)
            }
            Node::Sentence(field) => {
                let words = Vec::from_iter(tokens?.iter().map(|token| token.piece.to_bytes()));
                let piece = crate::input::layout::Piece::Text(words.join(&b' ').into());
                let token =
                    Token { piece, read: tokens?.first().and_then(|first| first.read.clone()) };
                (self.visit)(*field, &token, (self.line, 0), &self.values);
                (self.values[*field], self.line) = (token.length(), self.line + 1);
                Some(())
            }
            Node::Repeat { count, counter, body } => {
                let count = Some(count.value(&self.values)).filter(|count| *count >= 0)?;
                (1..=count).try_for_each(|pass| {
                    self.values[*counter] = pass;
                    self.nodes(body)
                })
            }
        }
    }

    fn items(&mut self, items: &[Item], mut column: usize) -> Option<()> {
        let tokens = self.example.lines.get(self.line)?;
        for Item { field, length } in items {
            let length = length.as_ref().map_or(1, |length| length.value(&self.values));
            for _ in 0..usize::try_from(length).ok()? {
                let token = tokens.get(column)?;
                (self.visit)(*field, token, (self.line, column), &self.values);
                (self.values[*field], column) = (token.measure(), column + 1);
            }
        }
        self.line += 1;
        (column == tokens.len()).then_some(())
    }
}

/// The formulas that sizes and bounds usually are, each with a cost that is higher for a rarer one.
pub fn formulas(scope: &[Id]) -> Vec<(usize, Expr)> {
    let (of, number) = (Expr::Slot, Expr::Constant);
    let mut all = Vec::new();
    for &field in scope {
        let (own, twice) = (of(field), number(2).times(of(field)));
        let pairs = Expr::new(Op::Divide, of(field).times(of(field).plus(-1)), number(2));
        all.extend([(0, own.clone()), (1, own.clone().plus(-1)), (4, own.clone().plus(1))]);
        all.extend([(4, twice.clone()), (7, twice.clone().plus(-1)), (7, twice.plus(1))]);
        all.extend([(7, own.clone().plus(-2)), (5, Expr::new(Op::Power, number(2), own.clone()))]);
        all.extend([
            (7, own.clone().times(own.clone())),
            (7, pairs),
            (7, number(3).times(own.clone())),
        ]);
        all.push((8, Expr::new(Op::Power, own, number(3))));
        for &other in scope.iter().filter(|&&other| other != field) {
            let both = |op| Expr::new(op, of(field), of(other));
            all.extend([
                (7, both(Op::Subtract)),
                (8, both(Op::Subtract).plus(1)),
                (9, both(Op::Power)),
            ]);
            if field < other {
                all.extend([
                    (6, both(Op::Multiply)),
                    (6, both(Op::Add)),
                    (8, both(Op::Add).plus(-1)),
                ]);
                all.push((8, both(Op::Min)));
            }
        }
    }
    all.sort_by_key(|(cost, _)| *cost);
    all
}
