//! The ways to read some lines as lines of one kind.

use std::collections::BTreeMap;

use super::example::Token;
use super::structure::{Id, Item, Node, formulas};
use crate::input::layout::Piece;
use crate::input::spec::Expr;

const MOST_FIELDS: usize = 12;
const MOST_TAGS: usize = 12;
const MOST_BEFORE_ARRAY: usize = 3;
const MOST_AFTER_ARRAY: usize = 2;
/// For tokens that a validator reads in different places, or that are of different types.
const MIXED: usize = 8;
const SENTENCE: usize = 30;

/// A line's tokens, and the values of the fields before it.
#[derive(Clone)]
pub struct Line<'e> {
    pub tokens: &'e [Token],
    pub values: Vec<i128>,
}

pub struct Shape {
    pub cost: usize,
    pub node: Node,
    /// The number of the next new field.
    pub next: Id,
}

pub struct Context<'c> {
    /// The fields that a length may use.
    pub scope: &'c [Id],
    pub next: Id,
    pub is_repeated: bool,
}

/// The cheapest first.
pub fn shapes(lines: &[Line<'_>], context: &Context<'_>) -> Vec<Shape> {
    let of_items = |(cost, items): (usize, Vec<Item>)| Shape {
        cost,
        next: context.next + items.len(),
        node: Node::Line(items),
    };
    let mut all = Vec::from_iter(item_lists(lines, context).into_iter().map(of_items));
    all.extend(alternatives(lines, context, !all.is_empty()));
    let has_text = lines.iter().flat_map(|line| line.tokens).any(is_text);
    let cost = if has_text { SENTENCE } else { 2 * SENTENCE };
    all.push(Shape { cost, node: Node::Sentence(context.next), next: context.next + 1 });
    all.sort_by_key(|shape| shape.cost);
    all
}

fn is_text(token: &Token) -> bool {
    matches!(&token.piece, Piece::Text(text) if token.read.is_some() || !text.iter().all(u8::is_ascii_digit))
}

fn mixing<'t>(tokens: impl Iterator<Item = &'t Token>) -> usize {
    let mut kinds = tokens.map(|token| (token.site(), is_text(token)));
    let Some(first) = kinds.next() else { return 0 };
    MIXED
        * usize::from(
            kinds.any(|own| own.1 != first.1 || own.0.zip(first.0).is_some_and(|(a, b)| a != b)),
        )
}

fn item_lists(
    lines: &[Line<'_>],
    &Context { scope, next, is_repeated }: &Context<'_>,
) -> Vec<(usize, Vec<Item>)> {
    let widths = || lines.iter().map(|line| line.tokens.len());
    let (narrowest, widest) = (widths().min().unwrap_or(0), widths().max().unwrap_or(0));
    let singles = |fields: std::ops::Range<Id>| fields.map(|field| Item { field, length: None });
    let column = |index: usize| mixing(lines.iter().map(move |line| &line.tokens[index]));
    let mut all = Vec::new();
    if narrowest == widest {
        let first = lines.first().map_or(&[][..], |line| line.tokens);
        let has_one_site = widest > 1 && first[0].site().is_some() && mixing(first.iter()) == 0;
        if (1..=MOST_FIELDS).contains(&widest) {
            let usual = if is_repeated { 1 + 2 * widest.saturating_sub(3) } else { 2 + widest };
            let cost = usual + (0..widest).map(column).max().unwrap_or(0);
            all.push((
                cost + 4 * usize::from(has_one_site && widest > 2),
                singles(next..next + widest).collect(),
            ));
        }
        let cost =
            if has_one_site { 5 } else { 11 } + mixing(lines.iter().flat_map(|line| line.tokens));
        all.push((cost, vec![Item { field: next, length: Some(Expr::Constant(widest as i128)) }]));
    }
    for before in 0..=MOST_BEFORE_ARRAY.min(narrowest) {
        let counts =
            |&index: &usize| lines.iter().all(|line| line.tokens[index].piece.integer().is_some());
        let own = (0..before).filter(counts).map(|index| next + index);
        let scope = Vec::from_iter(scope.iter().copied().chain(own));
        let values = |line: &Line<'_>| {
            let mut values = line.values.clone();
            values.resize(next, 0);
            values.extend(line.tokens[..before].iter().map(Token::measure));
            values
        };
        let (values, formulas) = (Vec::from_iter(lines.iter().map(values)), formulas(&scope));
        for after in 0..=MOST_AFTER_ARRAY.min(narrowest - before) {
            let fits = |(_, length): &&(usize, Expr)| {
                let mut each = widths().zip(&values);
                each.all(|(width, values)| length.value(values) == (width - before - after) as i128)
            };
            // The first element is often read apart, to save a test for the separator.
            let elements = lines
                .iter()
                .flat_map(|line| line.tokens[before..line.tokens.len() - after].iter().skip(1));
            let mixed = mixing(elements).max((0..before).map(column).max().unwrap_or(0));
            for (cost, length) in formulas.iter().filter(fits).take(3) {
                let array = Item { field: next + before, length: Some(length.clone()) };
                let rest = singles(next + before + 1..next + before + 1 + after);
                let items = singles(next..next + before).chain([array]).chain(rest).collect();
                let is_own = length.slots().iter().any(|&field| field >= next);
                let extra = before * if is_own { 3 } else { 5 } + 5 * after;
                all.push((cost + extra + mixed + usize::from(is_repeated), items));
            }
        }
    }
    all.sort_by_key(|(cost, _)| *cost);
    all.truncate(5);
    all
}

/// Lines whose first word says what follows it.
fn alternatives(lines: &[Line<'_>], context: &Context<'_>, are_alike: bool) -> Option<Shape> {
    let mut groups = BTreeMap::<Vec<u8>, Vec<Line<'_>>>::new();
    for line in lines {
        let (first, tokens) = line.tokens.split_first()?;
        let tag = first.piece.to_bytes();
        let is_word = is_text(first) && tag.len() <= 20 && tag.iter().all(u8::is_ascii_graphic);
        let is_quotable = !(tag.contains(&b'"') && tag.contains(&b'\''));
        (is_word && is_quotable
            || first.piece.integer().is_some_and(|own| (-1..=20).contains(&own)))
        .then_some(())?;
        groups.entry(tag).or_default().push(Line { tokens, values: line.values.clone() });
        (groups.len() <= MOST_TAGS).then_some(())?;
    }
    let has_words = lines.iter().all(|line| is_text(&line.tokens[0]));
    let is_traced = lines.iter().any(|line| line.tokens[0].read.is_some());
    let others =
        lines.iter().flat_map(|line| &line.tokens[1..]).filter_map(|own| own.piece.integer());
    let largest_tag = lines.iter().filter_map(|line| line.tokens[0].piece.integer()).max();
    let looks_tagged = lines.len() >= 2 * groups.len()
        && lines.iter().any(|line| line.tokens.len() > 1 + usize::from(!has_words))
        && (has_words
            || groups.len() <= 3
                && lines[0].tokens.len() <= 4
                && largest_tag <= Some(3)
                && others.max() > largest_tag.map(|own| own + 1));
    // A number alone on its line is more often a field than a tag.
    let has_bare_number = !is_traced && lines.iter().any(|line| line.tokens.len() == 1);
    let mut cost = match () {
        () if groups.len() < 2 => return None,
        () if !has_words && has_bare_number => 8 + groups.len(),
        () if !are_alike => 2 + groups.len() / 2,
        () if looks_tagged && !is_traced && context.is_repeated => 0,
        // It must not undercut plain columns, which cost more the more there are.
        () => 4 + 2 * lines[0].tokens.len().saturating_sub(4),
    } + mixing(lines.iter().map(|line| &line.tokens[0]));
    let (mut next, mut all) = (context.next, Vec::new());
    for (tag, lines) in groups {
        let own = Context { next, is_repeated: true, ..*context };
        let is_bare = lines.iter().all(|line| line.tokens.is_empty());
        let lists = || {
            item_lists(&lines, &own).into_iter().min_by_key(|(cost, items)| {
                cost + 2 * usize::from(items.iter().any(|item| item.length.is_some()))
            })
        };
        let (own_cost, items) = if is_bare { (0, Vec::new()) } else { lists()? };
        (cost, next) = (cost + own_cost.saturating_sub(5), next + items.len());
        all.push((tag, items));
    }
    Some(Shape {
        cost: cost + 8 * usize::from(!context.is_repeated && are_alike),
        node: Node::Choose(all),
        next,
    })
}
