//! Mistakes of leaving something out: a reset, a step, a special case or a branch.

use tree_sitter::Node;

use super::finder::Finder;
use super::syntax::{Language, parts};
use crate::util::text;

const RESETS: [&str; 9] =
    ["clear", "memset", "fill", "assign", "reset", "pop_back", "erase", "remove", "discard"];
const STEPS: [&str; 8] =
    ["sort", "stable_sort", "sort_unstable", "sort_by_key", "reverse", "swap", "unique", "dedup"];
const CONSTANTS: [&str; 11] =
    ["0", "1", "-1", "true", "false", "True", "False", "None", "[]", "{}", "\"\""];
const RESET: &str = "a reset is dropped";

impl Finder<'_> {
    pub fn statement(&mut self, node: Node<'_>) {
        match node.kind() {
            "if_statement"
            | "if_expression"
            | "elif_clause"
            | "conditional_expression"
            | "ternary_expression"
            | "if_clause" => self.branch(node),
            "break_statement" | "continue_statement" if !self.is_whole_branch(node) => {
                self.delete("a jump is dropped", node)
            }
            "expression_statement" => {
                if let Some(mistake) = node.named_child(0).and_then(|inner| self.omission(inner)) {
                    self.delete(mistake, node);
                }
            }
            "assignment_expression" => self.unstored(node),
            _ => {}
        }
    }

    /// As in `return memo[n] = f(n)`. The answers stay right, and the program gets slow.
    fn unstored(&mut self, node: Node<'_>) {
        let is_used = |own: Node<'_>| {
            ["return_statement", "conditional_expression", "ternary_expression"]
                .contains(&own.kind())
        };
        let mut ancestors = std::iter::successors(node.parent(), Node::parent);
        if let (Some(true), Some("="), Some(right)) = (
            ancestors.find(|own| own.kind() != "parenthesized_expression").map(is_used),
            node.child(1).map(|own| own.kind()),
            node.child_by_field_name("right"),
        ) {
            self.reduce("a result is not stored", node, right);
        }
    }

    fn omission(&self, expression: Node<'_>) -> Option<&'static str> {
        if let Some(call) = self.syntax.call(expression) {
            let step = STEPS.contains(&call.name).then_some("a step is dropped");
            return step.or(RESETS.contains(&call.name).then_some(RESET));
        }
        let (operator, right) =
            (expression.child(1)?.kind(), expression.child_by_field_name("right")?);
        let target = expression.child_by_field_name("left")?;
        // A bare name's first assignment in Python is its declaration.
        let declares =
            self.syntax.language == Language::Python && target.kind() == "identifier" && {
                let name = self.syntax.text(target);
                !text::contains(&self.syntax.source[..target.start_byte()], &format!("{name} ="))
            };
        match operator {
            "%=" => Some("a modulo is dropped"),
            "+=" | "-=" => Some("an update is dropped"),
            "=" if target.kind().contains("subscript")
                && !CONSTANTS.contains(&self.syntax.text(right)) =>
            {
                Some("an update is dropped")
            }
            "=" if !declares && CONSTANTS.contains(&self.syntax.text(right)) => Some(RESET),
            _ => None,
        }
    }

    fn delete(&mut self, mistake: &'static str, statement: Node<'_>) {
        self.replace(
            mistake,
            statement,
            if self.syntax.language == Language::Python { "pass" } else { ";" },
        );
    }

    /// Then dropping it is the same as dropping the case.
    fn is_whole_branch(&self, statement: Node<'_>) -> bool {
        let mut ancestors = std::iter::successors(statement.parent(), Node::parent);
        let owner = ancestors.find(|node| {
            !["block", "compound_statement"].contains(&node.kind()) || parts(*node).len() > 1
        });
        owner.is_some_and(|owner| owner.kind() == "if_statement")
    }

    fn branch(&mut self, node: Node<'_>) {
        let condition = match (node.kind(), &parts(node)[..]) {
            ("if_clause", &[condition]) => {
                return self.replace("a special case is dropped", condition, "True");
            }
            ("conditional_expression", &[_, condition, _])
                if self.syntax.language == Language::Python =>
            {
                Some(condition)
            }
            _ => node.child_by_field_name("condition"),
        };
        let Some(mut condition) =
            condition.filter(|condition| !condition.kind().starts_with("let_"))
        else {
            return;
        };
        if node.kind() == "if_statement" && self.syntax.language != Language::Python {
            condition = parts(condition).pop().unwrap_or(condition);
        }
        if self.syntax.text(condition).starts_with("__name__") {
            return;
        }
        let has_two_ways = node.child_by_field_name("alternative").is_some()
            || node.kind() == "conditional_expression";
        let mistake =
            if has_two_ways { "a branch is never taken" } else { "a special case is dropped" };
        self.replace(mistake, condition, self.syntax.truth(false));
        if has_two_ways {
            self.replace(mistake, condition, self.syntax.truth(true));
        }
    }
}
