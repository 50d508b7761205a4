//! Mistakes in formulas and updates.

use tree_sitter::Node;

use super::finder::Finder;
use super::numbers::value;
use super::syntax::{Language, operation};

const MIXED_UP: [(&str, &str); 8] = [
    ("+", "-"),
    ("-", "+"),
    ("*", "+"),
    ("&&", "||"),
    ("||", "&&"),
    ("and", "or"),
    ("or", "and"),
    ("^", "|"),
];
const UPDATES: [&str; 6] = ["+=", "-=", "*=", "|=", "&=", "^="];

impl Finder<'_> {
    pub fn arithmetic(&mut self, node: Node<'_>) {
        if let Some([left, operator, right]) = operation(node) {
            return self.formula(node, left, operator, right);
        }
        match node.child(1).zip(node.child_by_field_name("right")) {
            Some((operator, _)) if UPDATES.contains(&operator.kind()) => {
                self.replace("an update overwrites", operator, "=")
            }
            _ if node.kind() == "while_statement" => {
                let is_endless = |own| ["True", "(true)", "(1)"].contains(&self.syntax.text(own));
                if !node.child_by_field_name("condition").is_some_and(is_endless)
                    && let Some(word) = node.child(0)
                {
                    self.replace("a loop runs only once", word, "if");
                }
            }
            _ => {}
        }
    }

    fn formula(&mut self, node: Node<'_>, left: Node<'_>, operator: Node<'_>, right: Node<'_>) {
        let is_text = |own: &Node<'_>| own.kind().contains("string") || own.kind() == "list";
        if [left, right].iter().any(is_text) {
            return;
        }
        for (_, other) in MIXED_UP.iter().filter(|(own, _)| *own == operator.kind()) {
            self.replace("two operators are mixed up", operator, *other);
        }
        let divides = if self.syntax.language == Language::Python { "//" } else { "/" };
        match operator.kind() {
            "+" | "-" if value(self.syntax.text(right)).is_none() => {
                self.reduce("a term is dropped", node, left)
            }
            kind if kind == divides => {
                let more = format!(" + {} - 1)", self.syntax.text(right));
                self.wrap("a division rounds up", left, "(", &more);
            }
            _ => {}
        }
    }
}
