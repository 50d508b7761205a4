//! Parsing, and the shapes that the grammars share.

use tree_sitter::{Node, Parser, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Java,
    Python,
    Rust,
}

/// The parser leaves a macro's arguments as bare tokens, so it is shown code of the same length.
const RUST_MACROS: [(&str, &str); 8] = [
    ("vec![", "    ["),
    ("print!(", "print_("),
    ("println!(", "println_("),
    ("write!(", "write_("),
    ("writeln!(", "writeln_("),
    ("format!(", "format_("),
    ("max!(", "max ("),
    ("min!(", "min ("),
];

impl Language {
    /// From its name in the table of languages.
    pub fn of(id: &str) -> Option<Self> {
        Some(match id {
            "c" => Self::C,
            "cpp" => Self::Cpp,
            "java" => Self::Java,
            "python" | "pypy" | "python2" => Self::Python,
            "rust" => Self::Rust,
            _ => return None,
        })
    }

    pub fn parse(self, source: &[u8]) -> Option<Tree> {
        let grammar = match self {
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
        };
        let mut shown = source.to_vec();
        for (written, plain) in RUST_MACROS.iter().filter(|_| self == Self::Rust) {
            for at in memchr::memmem::find_iter(source, written) {
                shown[at..at + plain.len()].copy_from_slice(plain.as_bytes());
            }
        }
        let mut parser = Parser::new();
        parser.set_language(&grammar.into()).ok()?;
        parser.parse(&shown, None)
    }
}

#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    pub language: Language,
    pub source: &'a [u8],
}

pub struct Call<'a, 't> {
    pub name: &'a str,
    pub name_node: Node<'t>,
    /// What stands before the dot, unless that is only a namespace.
    pub receiver: Option<Node<'t>>,
    pub arguments: Vec<Node<'t>>,
}

impl<'a> Syntax<'a> {
    /// Empty if it is not UTF-8.
    pub fn text(self, node: Node<'_>) -> &'a str {
        let bytes = self.source.get(node.byte_range()).unwrap_or_default();
        std::str::from_utf8(bytes).unwrap_or_default()
    }

    pub fn call<'t>(self, node: Node<'t>) -> Option<Call<'a, 't>> {
        let arguments = parts(node.child_by_field_name("arguments")?);
        let (name_node, receiver) = match node.kind() {
            "method_invocation" => {
                (node.child_by_field_name("name")?, node.child_by_field_name("object"))
            }
            "call" | "call_expression" => {
                let function = node.child_by_field_name("function")?;
                match (function.kind(), &parts(function)[..]) {
                    ("field_expression" | "attribute", &[receiver, name]) => (name, Some(receiver)),
                    ("qualified_identifier" | "scoped_identifier", &[.., name]) => (name, None),
                    ("template_function", &[name, ..]) => (name, None),
                    _ => (function, None),
                }
            }
            _ => return None,
        };
        let receiver =
            receiver.filter(|&receiver| !["Math", "math", "np"].contains(&self.text(receiver)));
        Some(Call { name: self.text(name_node), name_node, receiver, arguments })
    }

    pub fn truth(self, value: bool) -> &'static str {
        let [no, yes] = match self.language {
            Language::C => ["0", "1"],
            Language::Python => ["False", "True"],
            _ => ["false", "true"],
        };
        if value { yes } else { no }
    }
}

/// The named children, without comments.
pub fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// The left operand, the operator and the right operand.
pub fn operation(node: Node<'_>) -> Option<[Node<'_>; 3]> {
    let kinds = [
        "binary_expression",
        "binary_operator",
        "boolean_operator",
        "comparison_operator",
        "range_expression",
    ];
    let children =
        || Vec::from_iter(node.children(&mut node.walk()).filter(|child| !child.is_extra()));
    kinds.contains(&node.kind()).then(children)?.try_into().ok()
}

/// Visits nodes in order, and goes into those for which `visit` holds. No depth exhausts the stack.
pub fn walk<'t>(root: Node<'t>, mut visit: impl FnMut(Node<'t>) -> bool) {
    let mut cursor = root.walk();
    loop {
        if visit(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}
