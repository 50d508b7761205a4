//! Mistakes in constants: off by one, an array or an infinity that is too small, a loose epsilon.

use tree_sitter::Node;

use super::finder::Finder;
use super::syntax;

const LITERALS: [&str; 8] = [
    "number_literal",
    "integer_literal",
    "float_literal",
    "integer",
    "float",
    "decimal_integer_literal",
    "decimal_floating_point_literal",
    "preproc_arg",
];
const INFINITIES: [&str; 7] = [
    "INT_MAX",
    "INT32_MAX",
    "Integer.MAX_VALUE",
    "i32::MAX",
    "u32::MAX",
    "0x3f3f3f3f",
    "numeric_limits<int>::max()",
];
const WIDE_INFINITIES: [&str; 13] = [
    "LLONG_MAX",
    "LONG_MAX",
    "INT64_MAX",
    "Long.MAX_VALUE",
    "i64::MAX",
    "u64::MAX",
    "usize::MAX",
    "0x3f3f3f3f3f3f3f3f",
    "numeric_limits<long long>::max()",
    "math.inf",
    "sys.maxsize",
    "float('inf')",
    "float(\"inf\")",
];
/// From here on a number is a size or a bound, and not a count or an offset.
const LARGE: u128 = 100;
const MILLION: u128 = 1_000_000;
const BILLION: u128 = 1_000_000_000;
const TOO_SMALL: &str = "a size or an infinity is too small";

/// The digits of a decimal literal, and its suffix.
fn split(literal: &str) -> (&str, &str) {
    let is_suffix = |c: char| "uUlLiIfFzZ".contains(c);
    let digits = literal[..literal.find(is_suffix).unwrap_or(literal.len())].trim_end_matches('_');
    literal.split_at(digits.len())
}

/// Of an integer that is written plainly.
pub fn value(literal: &str) -> Option<u128> {
    let digits = split(literal).0;
    let is_plain = digits == "0" || digits.starts_with(|c: char| ('1'..='9').contains(&c));
    digits.replace(['_', '\''], "").parse().ok().filter(|_| is_plain)
}

impl Finder<'_> {
    pub fn number(&mut self, node: Node<'_>) {
        let text = self.syntax.text(node).trim();
        let name = text.strip_prefix("std::").unwrap_or(text);
        if INFINITIES.contains(&name) {
            self.replace(TOO_SMALL, node, MILLION.to_string());
        } else if WIDE_INFINITIES.contains(&name) {
            self.replace(TOO_SMALL, node, BILLION.to_string());
        } else if let Some([base, operator, power]) = syntax::operation(node) {
            let (base, exponent) = (self.syntax.text(base), value(self.syntax.text(power)));
            let lower = match (operator.kind(), value(base), exponent) {
                ("**", Some(10), Some(11..)) => 9,
                ("<<", Some(1), Some(40..)) | ("**", Some(2), Some(40..)) => 30,
                _ => return,
            };
            self.replace(TOO_SMALL, power, lower.to_string());
        } else if LITERALS.contains(&node.kind()) && node.is_named() && !self.is_ceremony(node) {
            self.literal(node, text);
        }
    }

    fn literal(&mut self, node: Node<'_>, text: &str) {
        // C's grammar takes the sign into the literal.
        let (sign, text) = text.split_at(usize::from(text.starts_with('-')));
        let (digits, suffix) = split(text);
        let mut put =
            |mistake, new: String| self.replace(mistake, node, format!("{sign}{new}{suffix}"));
        match (value(text), digits.parse::<f64>()) {
            (Some(0), _) => put("a constant is off by one", "1".to_owned()),
            (Some(number @ ..LARGE), _) => {
                put("a constant is off by one", (number - 1).to_string());
                if number > 1 {
                    put("a constant is off by one", (number + 1).to_string());
                }
            }
            (Some(number), _) if number > 10 * BILLION => put(TOO_SMALL, BILLION.to_string()),
            (Some(number), _) => put(TOO_SMALL, (number / 2).to_string()),
            (None, Ok(number)) if digits.starts_with('0') && number >= 1.0 => {}
            (None, Ok(number)) if number > 1e10 => put(TOO_SMALL, "1e9".to_owned()),
            (None, Ok(number)) if number >= LARGE as f64 => {
                put(TOO_SMALL, format!("{:e}", number / 2.0))
            }
            (None, Ok(number)) if number > 0.0 && number < 1e-4 => {
                put("an epsilon is too large", "1e-3".to_owned());
                put("an epsilon is dropped", "0.0".to_owned());
            }
            _ => {}
        }
    }

    /// An exit code, a tuple's field, or the last `return 0` of `main`.
    fn is_ceremony(&self, literal: Node<'_>) -> bool {
        let mut ancestors = std::iter::successors(literal.parent(), Node::parent);
        let (Some(parent), Some(outer)) = (ancestors.next(), ancestors.next()) else {
            return false;
        };
        let is_main = |function: Node<'_>| {
            let name = function.child_by_field_name("declarator");
            name.is_some_and(|name| self.syntax.text(name).starts_with("main"))
        };
        match parent.kind() {
            "field_expression" => true,
            "return_statement" => ancestors.next().is_some_and(is_main),
            _ => self.syntax.call(outer).is_some_and(|call| ["exit", "tie"].contains(&call.name)),
        }
    }
}
