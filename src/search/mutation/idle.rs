//! The code that is not worth mutating: reading input, assertions, debugging, and unused templates.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

use super::syntax::{Syntax, parts, walk};
use crate::util::text;

/// A simple statement with any of these words is left alone.
const WORDS: &str = "cin scanf getchar getchar_unlocked getline gets fgets fread freopen sync_with_stdio \
    input raw_input stdin read readline readlines read_line read_to_string readLine parse parseInt parseLong \
    nextInt nextLong nextDouble nextToken nextLine Scanner BufferedReader StringTokenizer \
    assert static_assert assert_eq assert_ne debug_assert debug_assert_eq abort panic unreachable \
    cerr clog stderr eprintln eprintln_ dbg debug setrecursionlimit stack_size reserve with_capacity";
const SIMPLE: [&str; 7] = [
    "expression_statement",
    "declaration",
    "let_declaration",
    "local_variable_declaration",
    "field_declaration",
    "return_statement",
    "static_assert_declaration",
];
const ALWAYS: [&str; 15] = [
    "comment",
    "line_comment",
    "block_comment",
    "assert_statement",
    "raise_statement",
    "throw_statement",
    "import_statement",
    "import_from_statement",
    "import_declaration",
    "use_declaration",
    "preproc_include",
    "attribute_item",
    "decorator",
    "type",
    "token_tree",
];
const DEFINITIONS: [&str; 17] = [
    "function_definition",
    "function_item",
    "method_declaration",
    "class_definition",
    "class_declaration",
    "class_specifier",
    "struct_specifier",
    "struct_item",
    "type_definition",
    "alias_declaration",
    "type_item",
    "const_item",
    "static_item",
    "preproc_def",
    "preproc_function_def",
    "declaration",
    "assignment",
];
/// The language or its library calls these.
const CALLED_UNSEEN: &str = "main Main run compare compareTo equals hashCode toString cmp partial_cmp eq hash \
    finish write write_u64 write_usize fmt from next add sub mul div neg add_assign mul_assign index default drop begin end";
const DEBUG_MACROS: [&str; 4] = ["LOCAL", "DEBUG", "_DEBUG", "LOCAL_TEST"];
/// A longer list is a table of data.
const LONGEST_LIST: usize = 16;
/// Each round finds what only the last round's finds had used.
const ROUNDS: usize = 8;

pub struct Idle<'a> {
    syntax: Syntax<'a>,
    /// Where each of `WORDS` is, in order.
    marks: Vec<usize>,
    unused: HashMap<usize, Range<usize>>,
}

impl<'a> Idle<'a> {
    pub fn new(syntax: Syntax<'a>, root: Node<'_>, others: &[&[u8]]) -> Self {
        let (mut uses, mut definitions) = (HashMap::<&[u8], Vec<usize>>::new(), Vec::new());
        walk(root, |node| {
            definitions.extend(name_defined(syntax, node).map(|name| (name, node)));
            if node.child_count() == 0
                && !node.kind().contains("comment")
                && !node.kind().starts_with("string")
            {
                for word in words(syntax.text(node).as_bytes()) {
                    uses.entry(word).or_default().push(node.start_byte());
                }
            }
            !node.kind().contains("comment")
        });
        let places = |word: &str| uses.get(word.as_bytes()).into_iter().flatten().copied();
        let mut marks: Vec<usize> = WORDS.split(' ').flat_map(places).collect();
        marks.sort_unstable();
        let elsewhere: std::collections::HashSet<&[u8]> =
            others.iter().flat_map(|file| words(file)).collect();
        // A Rust format string can name a constant.
        let is_formatted = |name: &str| text::contains(syntax.source, &format!("{{{name}}}"));
        definitions.retain(|(name, _)| {
            !name.starts_with("__")
                && !elsewhere.contains(name.as_bytes())
                && CALLED_UNSEEN.split(' ').all(|known| known != *name)
        });
        let (mut unused, mut is_dead) = (HashMap::new(), vec![false; syntax.source.len() + 1]);
        for _ in 0..ROUNDS {
            definitions.retain(|(name, node)| {
                let span = node.byte_range();
                let holds_main = places("main").any(|at| span.contains(&at));
                let is_used = holds_main
                    || places(name).any(|at| !span.contains(&at) && !is_dead[at])
                    || is_formatted(name);
                if !is_used {
                    is_dead[span.clone()].fill(true);
                    unused.insert(node.id(), span);
                }
                is_used
            });
        }
        Self { syntax, marks, unused }
    }

    pub fn is_unused(&self, node: Node<'_>) -> bool {
        self.unused.contains_key(&node.id())
    }

    pub fn holds(&self, node: Node<'_>) -> bool {
        let field = |name| node.child_by_field_name(name);
        let lone_statement = || {
            let body =
                field("body").or(field("consequence").filter(|_| field("alternative").is_none()))?;
            if !["block", "compound_statement"].contains(&body.kind()) {
                return Some(body);
            }
            <[Node<'_>; 1]>::try_from(parts(body)).ok().map(|[only]| only)
        };
        self.is_unused(node)
            || self.is_chore(node)
            || match node.kind() {
                "for_statement" | "for_expression" | "for_range_loop" | "if_statement"
                | "if_expression" => lone_statement().is_some_and(|only| self.is_chore(only)),
                "preproc_ifdef" => {
                    let is_positive = node.child(0).is_some_and(|word| word.kind() == "#ifdef");
                    let name = field("name").map_or("", |name| self.syntax.text(name));
                    field("alternative").is_none()
                        && if is_positive {
                            DEBUG_MACROS.contains(&name)
                        } else {
                            name == "ONLINE_JUDGE"
                        }
                }
                "mod_item" => field("name").is_some_and(|name| self.syntax.text(name) == "tests"),
                "initializer_list" | "array_initializer" | "array_expression" | "list"
                | "tuple" | "dictionary" | "set" => node.named_child_count() > LONGEST_LIST,
                _ => false,
            }
    }

    fn is_chore(&self, node: Node<'_>) -> bool {
        let first_mark = self.marks.get(self.marks.partition_point(|&at| at < node.start_byte()));
        let has_mark = first_mark.is_some_and(|&at| at < node.end_byte());
        // In Rust a loop is an expression, and anywhere a statement can hold a closure.
        let has_body = || self.syntax.text(node).contains("{\n");
        node.is_named() && ALWAYS.contains(&node.kind())
            || SIMPLE.contains(&node.kind()) && has_mark && !has_body()
    }
}

fn words(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes
        .split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_')
        .filter(|word| !word.is_empty())
}

fn name_defined<'a>(syntax: Syntax<'a>, node: Node<'_>) -> Option<&'a str> {
    let kind = node.kind();
    if !DEFINITIONS.contains(&kind)
        || node.children_by_field_name("declarator", &mut node.walk()).count() > 1
    {
        return None;
    }
    if kind.ends_with("specifier") {
        // `struct S { … } s;` is in use through its variable.
        node.child_by_field_name("body")
            .filter(|_| node.next_sibling().is_some_and(|next| next.kind() == ";"))?;
    }
    // A variable's first value may have side effects, unless it is only a constant's.
    let value =
        node.child_by_field_name("declarator").and_then(|part| part.child_by_field_name("value"));
    let value = value.or(node.child_by_field_name("right"));
    if ["declaration", "assignment"].contains(&kind)
        && value.is_none_or(|value| syntax.text(value).contains('('))
    {
        return None;
    }
    let declarators =
        std::iter::successors(Some(node), |part| part.child_by_field_name("declarator"));
    let name = node
        .child_by_field_name("name")
        .or(node.child_by_field_name("left"))
        .or(declarators.last())?;
    ["identifier", "type_identifier", "field_identifier"]
        .contains(&name.kind())
        .then(|| syntax.text(name))
}
