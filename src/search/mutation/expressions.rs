//! Mistakes in operators, calls and indices.

use tree_sitter::Node;

use super::finder::Finder;
use super::numbers::value;
use super::syntax::{Call, Language, operation, parts};

const BOUND: &str = "a bound is off by one";
const BOUNDS: [(&str, &str); 3] = [("<", "<="), (">", ">="), ("..", "..=")];
const OPPOSITES: [(&str, &str); 8] = [
    ("min", "max"),
    ("fmin", "fmax"),
    ("chmin", "chmax"),
    ("min_element", "max_element"),
    ("lower_bound", "upper_bound"),
    ("bisect_left", "bisect_right"),
    ("floor", "ceil"),
    ("any", "all"),
];
/// The usual names of a grid's two sizes.
const SIZES: [(&str, &str); 8] = [
    ("n", "m"),
    ("N", "M"),
    ("h", "w"),
    ("H", "W"),
    ("R", "C"),
    ("rows", "cols"),
    ("rows", "columns"),
    ("height", "width"),
];
/// A larger number is no mere margin.
const LARGEST_MARGIN: u128 = 10;

fn partner(
    pairs: &[(&'static str, &'static str)],
    word: &str,
) -> impl Iterator<Item = &'static str> {
    let both_ways = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
    both_ways.filter(move |(own, _)| *own == word).map(|(_, other)| other)
}

impl<'a> Finder<'a> {
    pub fn expression(&mut self, node: Node<'_>) {
        if let Some(operands) = operation(node) {
            self.operation(node, operands);
        } else if let Some(call) = self.syntax.call(node) {
            self.call(node, &call);
        } else if node.kind() == "comparison_operator" {
            for operator in node.children(&mut node.walk()).filter(|child| !child.is_named()) {
                partner(&BOUNDS, operator.kind())
                    .for_each(|other| self.replace(BOUND, operator, other));
            }
        } else {
            self.indices(node);
        }
    }

    fn operation(&mut self, node: Node<'_>, [left, operator, right]: [Node<'_>; 3]) {
        let constant = value(self.syntax.text(right));
        for other in partner(&BOUNDS, operator.kind()) {
            self.replace(BOUND, operator, other);
            self.other_size(right);
        }
        match operator.kind() {
            "==" if constant.is_some_and(|constant| constant > 0) => {
                for other in ["<=", ">="] {
                    self.replace("an exact test is loosened", operator, other);
                }
            }
            "+" | "-"
                if constant.is_some_and(|constant| (1..=LARGEST_MARGIN).contains(&constant)) =>
            {
                self.reduce("an offset is dropped", node, left);
            }
            "+" if is_remainder(left)
                || node
                    .parent()
                    .and_then(|inner| inner.parent())
                    .and_then(operation)
                    .is_some_and(|[_, outer, modulus]| {
                        outer.kind() == "%" && self.syntax.text(modulus) == self.syntax.text(right)
                    }) =>
            {
                self.reduce("a remainder may be negative", node, left)
            }
            "%" if !left.kind().starts_with("string") => {
                self.reduce("a modulo is dropped", node, left)
            }
            "&&" | "||" | "and" | "or" => {
                for kept in [left, right] {
                    self.reduce("part of a condition is dropped", node, kept);
                }
            }
            "//" if self.syntax.language == Language::Python => {
                let (start, end) = (node.start_byte(), node.end_byte());
                let edits = [(start..start, "int("), (operator.byte_range(), "/"), (end..end, ")")];
                self.add(
                    "an integer goes through a float",
                    edits.map(|(span, new)| (span, new.to_owned())).into(),
                );
            }
            _ => {}
        }
    }

    fn call(&mut self, node: Node<'_>, call: &Call<'_, '_>) {
        // In C++, `all` is a macro for the two ends of a range.
        let is_macro = call.name == "all" && self.syntax.language == Language::Cpp;
        for other in partner(&OPPOSITES, call.name).filter(|_| !is_macro) {
            self.replace("a function is mixed up with its opposite", call.name_node, other);
        }
        let operands: Vec<Node<'_>> =
            call.receiver.iter().chain(&call.arguments).copied().collect();
        match (call.name, &operands[..]) {
            ("min" | "max", &[a, b]) => {
                for kept in [a, b] {
                    self.reduce("a minimum or maximum is dropped", node, kept);
                }
            }
            ("abs" | "fabs" | "llabs" | "sorted" | "reversed" | "rev", &[inner]) => {
                self.reduce("a step is dropped", node, inner);
            }
            ("filter", &[inner, _]) if call.receiver.is_some() => {
                self.reduce("a special case is dropped", node, inner)
            }
            ("range", &([end] | [_, end])) if self.syntax.language == Language::Python => {
                if operation(end).is_none() && value(self.syntax.text(end)).is_none() {
                    self.wrap(BOUND, end, "", " - 1");
                }
                if operands.len() == 1 {
                    self.wrap(BOUND, end, "1, ", "");
                }
                self.other_size(end);
            }
            _ => {}
        }
    }

    /// Where `node` is one size of a grid, or a field of that name.
    fn other_size(&mut self, node: Node<'_>) {
        let name = ["field", "attribute"]
            .iter()
            .find_map(|field| node.child_by_field_name(field))
            .unwrap_or(node);
        for other in partner(&SIZES, self.syntax.text(name)) {
            let visible =
                if name == node { self.visible_from(node) } else { vec![self.syntax.source] };
            let is_gap = |byte: &u8| !byte.is_ascii_alphanumeric() && *byte != b'_';
            if visible.iter().flat_map(|own| own.split(is_gap)).any(|word| word == other.as_bytes())
            {
                self.replace("two sizes are mixed up", name, other);
            }
        }
    }

    /// The parts of the source that may declare a name for `node`. One mutant that does not compile costs a whole compile.
    fn visible_from(&self, node: Node<'_>) -> Vec<&'a [u8]> {
        let source = self.syntax.source;
        if ![Language::C, Language::Cpp].contains(&self.syntax.language) {
            return vec![source];
        }
        let around = std::iter::successors(node.parent(), Node::parent).flat_map(parts);
        let declarations = around.filter(|own| {
            own.end_byte() <= node.start_byte() && own.kind() != "function_definition"
        });
        declarations.map(|own| &source[own.byte_range()]).collect()
    }

    fn indices(&mut self, node: Node<'_>) {
        let indexed = |node: Node<'_>| {
            ["subscript_expression", "subscript", "array_access", "index_expression"]
                .contains(&node.kind())
        };
        let Some(inner) = node.named_child(0).filter(|&inner| indexed(node) && indexed(inner))
        else {
            return;
        };
        let Some(base) = inner.named_child(0) else { return };
        let (first, second) =
            (base.end_byte()..inner.end_byte(), inner.end_byte()..node.end_byte());
        let text = |span| String::from_utf8_lossy(&self.syntax.source[span]).into_owned();
        let edits = vec![(first.clone(), text(second.clone())), (second, text(first))];
        self.add("two indices are swapped", edits);
    }
}

fn is_remainder(node: Node<'_>) -> bool {
    let inner =
        if node.kind() == "parenthesized_expression" { parts(node).pop() } else { Some(node) };
    inner.and_then(operation).is_some_and(|[_, operator, _]| operator.kind() == "%")
}
