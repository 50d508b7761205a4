//! From a spec's text to its model. Names are resolved on the way, since they only refer back.

mod expressions;
mod fields;
mod implied;
mod lexer;
mod parser;
mod shapes;
mod statements;

use std::path::Path;
use std::sync::Arc;

use super::expr::{Expr, Op};
use super::model::{Block, ROOT, Spec, Statement};
use crate::util::{Error, Hasher, Result};
use lexer::Token;
use parser::{Group, MAX_TOKENS, Parser};

pub fn parse(path: &Path, text: Arc<str>) -> Result<Spec> {
    let mut spec =
        Spec { path: path.to_owned(), text, blocks: vec![Block::default()], ..Spec::default() };
    let mut tokens = lexer::tokens(&spec.text)
        .map_err(|m| Error::usage(m.message).at(Some(&spec.place(&m.span))).hint(m.help))?;
    tokens.dedup_by(|a, b| a.0 == Token::Break && b.0 == Token::Break);
    let words = tokens
        .iter()
        .map(|(token, span)| if *token == Token::Break { ";" } else { spec.quote(span) });
    spec.fingerprint = Hasher::new("spec")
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
