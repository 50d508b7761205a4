//! Mistakes in the width of a number's type, in one place or throughout.

use tree_sitter::Node;

use super::finder::{Edit, Finder};
use super::idle::Idle;
use super::syntax::{Language, walk};

pub const MISTAKES: [&str; 4] = [
    HERE,
    "64 bits become 32 throughout",
    "128 bits become 64 throughout",
    "doubles become floats throughout",
];
const HERE: &str = "a type is too narrow";

/// For each of the mistakes that are made throughout: what becomes of which words.
type Narrowings = [&'static [(&'static str, &'static str)]; 3];

const C: Narrowings = [
    &[
        ("long long", "int"),
        ("long long int", "int"),
        ("long", "int"),
        ("long int", "int"),
        ("int64_t", "int32_t"),
        ("unsigned long long", "unsigned"),
        ("unsigned long", "unsigned"),
        ("uint64_t", "uint32_t"),
    ],
    &[
        ("__int128", "long long"),
        ("__int128_t", "long long"),
        ("unsigned __int128", "unsigned long long"),
        ("__uint128_t", "unsigned long long"),
        ("long double", "double"),
    ],
    &[("double", "float"), ("long double", "float")],
];
const JAVA: Narrowings = [
    &[
        ("long", "int"),
        ("Long", "Integer"),
        ("nextLong", "nextInt"),
        ("parseLong", "parseInt"),
        ("longValue", "intValue"),
    ],
    &[],
    &[
        ("double", "float"),
        ("Double", "Float"),
        ("nextDouble", "nextFloat"),
        ("parseDouble", "parseFloat"),
    ],
];
const RUST: Narrowings =
    [&[("i64", "i32"), ("u64", "u32")], &[("i128", "i64"), ("u128", "u64")], &[("f64", "f32")]];
/// The usual short names of `long long`.
const ALIASES: [&str; 7] = ["ll", "LL", "lli", "lint", "i64", "ull", "u64"];
const FORMATS: [&[(&str, &str)]; 3] =
    [&[("%lld", "%d"), ("%llu", "%u"), ("%ld", "%d")], &[], &[("%lf", "%f")]];

impl Finder<'_> {
    fn narrowings(&self) -> Narrowings {
        match self.syntax.language {
            Language::C | Language::Cpp => C,
            Language::Java => JAVA,
            Language::Rust => RUST,
            Language::Python => [&[]; 3],
        }
    }

    pub fn narrow(&mut self, node: Node<'_>) {
        let text = self.syntax.text(node).trim();
        let is_type = [
            "primitive_type",
            "sized_type_specifier",
            "integral_type",
            "type_identifier",
            "preproc_arg",
        ]
        .contains(&node.kind());
        if !is_type {
            // `1LL << n` and `1L * a * b`
            let narrow = self.without_long_suffix(node).filter(|_| {
                node.parent().is_some_and(|parent| parent.kind() == "binary_expression")
            });
            return narrow.into_iter().for_each(|narrow| self.replace(HERE, node, narrow));
        }
        let parent = node.parent().map_or("", |parent| parent.kind());
        let is_named_here = parent == "alias_declaration"
            || parent == "type_definition" && node.kind() == "type_identifier";
        let [wide, wider, _] = self.narrowings();
        match wide.iter().chain(wider).find(|(word, _)| *word == text) {
            _ if parent == "sized_type_specifier" || is_named_here => {}
            Some((_, narrow)) => self.replace(HERE, node, *narrow),
            None if self.syntax.language != Language::Rust && ALIASES.contains(&text) => {
                self.replace(HERE, node, "int")
            }
            None => {}
        }
    }

    fn without_long_suffix(&self, node: Node<'_>) -> Option<String> {
        let text = self.syntax.text(node);
        let is_literal = ["number_literal", "decimal_integer_literal"].contains(&node.kind());
        (is_literal && text.ends_with(['l', 'L']))
            .then(|| text.trim_end_matches(['l', 'L']).to_owned())
    }

    /// Reading and printing have to change with the rest, so only unused code is passed over.
    pub fn narrow_everywhere(&mut self, root: Node<'_>, idle: &Idle<'_>) {
        for (index, words) in self.narrowings().into_iter().enumerate() {
            let (mut edits, mut changes_a_type) = (Vec::<Edit>::new(), false);
            walk(root, |node| {
                let (text, kind) = (self.syntax.text(node).trim(), node.kind());
                if idle.is_unused(node) || kind.contains("comment") {
                    return false;
                }
                let as_word = words
                    .iter()
                    .find(|(word, _)| *word == text)
                    .map(|(_, narrow)| narrow.to_string());
                changes_a_type |= as_word.is_some();
                let as_suffix = || {
                    let mut all = words
                        .iter()
                        .filter(|_| ["integer_literal", "float_literal"].contains(&kind));
                    all.find_map(|(word, narrow)| {
                        Some(format!("{}{narrow}", text.strip_suffix(word)?))
                    })
                };
                let as_format = || {
                    let change =
                        |text: String, (wide, narrow): &(&str, &str)| text.replace(wide, narrow);
                    (kind == "string_literal")
                        .then(|| FORMATS[index].iter().fold(text.to_owned(), change))
                };
                let new = as_word.or_else(as_suffix).or_else(as_format);
                let new = new.or_else(|| self.without_long_suffix(node).filter(|_| index == 0));
                let is_done = new.is_some() || kind == "sized_type_specifier";
                edits.extend(new.filter(|new| new != text).map(|new| (node.byte_range(), new)));
                !is_done
            });
            if changes_a_type {
                self.add(MISTAKES[index + 1], edits);
            }
        }
    }
}
