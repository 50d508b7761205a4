//! Finding the expression or the statement in which a mutation can be switched on and off.

use std::ops::Range;

use tree_sitter::Node;

use crate::search::mutation::finder::Mutation;
use crate::search::mutation::syntax::{Language, Syntax};

/// Each mutant has its own copy of the site.
const LONGEST_SITE: usize = 400;
const STATEMENTS: [&str; 4] =
    ["expression_statement", "return_statement", "break_statement", "continue_statement"];
const OTHER_EXPRESSIONS: &str = "identifier call attribute subscript integer float true false list tuple \
    method_invocation array_access field_access list_comprehension preproc_defined";
/// What is in these has to be known when compiling, or is no expression of its own.
const FIXED: &str = "template_argument_list array_declarator type_arguments array_type switch_label \
    enumerator bitfield_clause match_pattern case_pattern interpolation string";
const BODIES: [&str; 4] =
    ["compound_statement", "block", "lambda_expression", "closure_expression"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Statement,
    Expression,
    /// Its mutants may have other types, which all convert to a truth value.
    Condition,
    /// Its mutants may be other types of iterator.
    Iterated,
}

fn is_in(list: &str, node: Node<'_>) -> bool {
    list.split(' ').any(|kind| kind == node.kind())
}

fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(node), Node::parent)
}

fn has_body(node: Node<'_>) -> bool {
    let mut has_body = false;
    crate::search::mutation::syntax::walk(node, |own| {
        has_body |= BODIES.contains(&own.kind());
        !has_body
    });
    has_body
}

/// The largest that is still short, so that the mutant has the types that it would have alone.
pub fn site_of(
    syntax: Syntax<'_>,
    root: Node<'_>,
    mutation: &Mutation,
) -> Option<(Range<usize>, Form)> {
    let span = mutation.edits.first()?.0.start..mutation.edits.last()?.0.end;
    let (smallest, mut best) = (root.descendant_for_byte_range(span.start, span.end)?, None);
    runs_later(syntax, smallest).then_some(())?;
    for node in ancestors(smallest) {
        let (kind, parent) = (node.kind(), node.parent()?);
        // The parser takes `rep(i, n) …` for a call that lacks its semicolon.
        let is_broken =
            node.has_error() || parent.kind() == "expression_statement" && parent.has_error();
        if is_broken || node.byte_range().len() > LONGEST_SITE {
            break;
        }
        let is_loop = kind == "while_statement" && smallest.kind() == "while";
        if (STATEMENTS.contains(&kind) && !has_body(node) || is_loop) && stands_alone(syntax, node)
        {
            return Some((node.byte_range(), Form::Statement));
        }
        let is_outside =
            ["statement", "declaration", "definition"].iter().any(|end| kind.ends_with(end));
        if is_outside || has_body(node) {
            break;
        }
        let is_expression =
            ["_expression", "_operator", "_literal"].iter().any(|end| kind.ends_with(end));
        let is_target = parent.kind().ends_with("assignment") && parent.child(0) == Some(node);
        let is_macro_part =
            syntax.language == Language::Rust && syntax.source[..node.start_byte()].ends_with(b"!");
        if is_in(FIXED, node) || is_target || is_macro_part {
            best = None;
        } else if (is_expression || is_in(OTHER_EXPRESSIONS, node))
            && !is_bracket_of_statement(node)
        {
            best = Some(node);
        }
    }
    let (node, parent) = (best?, best?.parent()?);
    let is_field = |name| parent.child_by_field_name(name) == Some(node);
    let form = match (syntax.language, parent.kind()) {
        (_, "case_statement") if is_field("value") => return None,
        (Language::Cpp, "condition_clause") if parent.parent()?.kind() != "switch_statement" => {
            Form::Condition
        }
        (Language::Cpp, "for_statement") if is_field("condition") => Form::Condition,
        (Language::Rust, "for_expression") if is_field("value") => Form::Iterated,
        (Language::Java, "for_statement") if !is_field("condition") => return None,
        _ => Form::Expression,
    };
    Some((node.byte_range(), form))
}

fn is_bracket_of_statement(node: Node<'_>) -> bool {
    node.kind() == "parenthesized_expression"
        && node.parent().is_some_and(|parent| parent.kind().ends_with("_statement"))
}

/// In Python, a statement can only become an `if` where it has its lines to itself.
fn stands_alone(syntax: Syntax<'_>, node: Node<'_>) -> bool {
    let mut before =
        syntax.source[..node.start_byte()].iter().rev().take_while(|&&own| own != b'\n');
    let after = syntax.source[node.end_byte()..].iter().find(|own| !b" \t".contains(own));
    syntax.language != Language::Python
        || node.kind() != "while_statement"
            && before.all(u8::is_ascii_whitespace)
            && after.is_none_or(|own| b"#\n".contains(own))
}

/// Whether it is worked out when the program runs, and not when it is compiled.
fn runs_later(syntax: Syntax<'_>, node: Node<'_>) -> bool {
    let is_constant = |own: Node<'_>| {
        let head = syntax.text(own).split(['=', '{']).next().unwrap_or_default();
        let has = |word: &str| head.split_whitespace().any(|own| own == word);
        let has_only_numbers = || {
            let value = syntax.text(own).split_once('=').unwrap_or_default().1;
            !value
                .split(|c: char| !c.is_alphanumeric())
                .any(|word| word.starts_with(char::is_lowercase))
        };
        match own.kind() {
            "const_item" | "static_item" | "constant_declaration" => true,
            "function_item" => has("const"),
            "function_definition" => has("constexpr") || has("consteval"),
            "declaration" => {
                has("constexpr") || has("static") || has("const") && has_only_numbers()
            }
            _ => false,
        }
    };
    syntax.language == Language::Python
        || ancestors(node)
            .any(|own| BODIES.contains(&own.kind()) || own.kind() == "constructor_body")
            && !ancestors(node).any(is_constant)
}
