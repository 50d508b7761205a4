//! Telling from Python source which interpreter it needs. Comments and strings are no evidence.

use std::sync::LazyLock;

use regex_automata::meta::Regex;

use crate::util::text;

/// Packages that are seldom installed for PyPy.
const CPYTHON_PACKAGES: [&str; 2] = ["numpy", "scipy"];

const REMOVED_FUNCTIONS: [&str; 2] = ["raw_input", "xrange"];

static COMMENT_OR_STRING: LazyLock<Regex> = LazyLock::new(|| {
    // A string that is never closed matches too, or each of its quotes would start another scan.
    let patterns = [
        r"#.*",
        r#"(?s)"""(\\.?|[^\\])*?("""|\z)"#,
        r"(?s)'''(\\.?|[^\\])*?('''|\z)",
        r#"(?s)"(\\.|[^"\\\n])*"?"#,
        r"(?s)'(\\.|[^'\\\n])*'?",
    ];
    Regex::new_many(&patterns).expect("the patterns are valid")
});

/// Whether the `#!` line names any of these.
pub fn shebang_names(source: &[u8], names: &[&str]) -> bool {
    let first = source.split(|&byte| byte == b'\n').next().unwrap_or_default();
    first.starts_with(b"#!") && names.iter().any(|name| text::contains(first, name))
}

pub fn needs_cpython(source: &[u8]) -> bool {
    let is_for_cpython = |module: &str| {
        let package = module.trim_start().split(|c| !is_name_part(c)).next();
        package.is_some_and(|package| CPYTHON_PACKAGES.contains(&package))
    };
    shebang_names(source, &["cpython"])
        || code(source).split(['\n', ';', ':']).any(|statement| {
            match statement.trim_start().split_once(char::is_whitespace) {
                Some(("import", modules)) => modules.split(',').any(is_for_cpython),
                Some(("from", module)) => is_for_cpython(module),
                _ => false,
            }
        })
}

/// Whether it uses what Python 3 no longer has.
pub fn looks_like_python_2(source: &[u8]) -> bool {
    let code = code(source);
    let is_print_statement = |line: &str| {
        let rest = line.trim_start().strip_prefix("print ").map(str::trim_start);
        rest.is_some_and(|rest| rest.starts_with(|first| first != '(' && first != '='))
    };
    let calls_builtin = |name: &str| {
        let uses = || {
            let sides = code.match_indices(name).map(|(at, _)| code.split_at(at));
            sides.map(|(before, from)| (before, &from[name.len()..])).filter(|(before, after)| {
                !before.ends_with(|last| is_name_part(last) || last == '.')
                    && !after.starts_with(is_name_part)
            })
        };
        let is_own = uses().any(|(before, after)| {
            before.ends_with("def ")
                || before.ends_with(" as ")
                || after.trim_start().starts_with('=')
        });
        !is_own && uses().any(|(_, after)| after.starts_with('('))
    };
    code.lines().any(is_print_statement) || REMOVED_FUNCTIONS.into_iter().any(calls_builtin)
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The source with no comments, and with every string empty.
fn code(source: &[u8]) -> String {
    let source = String::from_utf8_lossy(source);
    let (mut code, mut kept_from) = (String::new(), 0);
    for found in COMMENT_OR_STRING.find_iter(source.as_ref()) {
        code.push_str(&source[kept_from..found.start()]);
        if !source[found.range()].starts_with('#') {
            code.push_str("''");
        }
        kept_from = found.end();
    }
    code + &source[kept_from..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_import_or_the_first_line_asks_for_cpython() {
        for (source, expected) in [
            ("#!/usr/bin/env cpython\n", true),
            ("import numpy as np\n", true),
            ("import sys, scipy.linalg\r\n", true),
            ("def f():\n\tfrom numpy.fft import rfft", true),
            ("x = '#'; import numpy", true),
            ("if True: import numpy", true),
            ("#!/usr/bin/env python3\n# After cpython/Lib/heapq.py\n", false),
            ("# import numpy\n", false),
            ("\"\"\"It's faster to\nimport numpy\n\"\"\"", false),
            ("import numpy_free\n", false),
            ("from mine import numpy\n", false),
        ] {
            assert_eq!(needs_cpython(source.as_bytes()), expected, "{source}");
        }
    }

    #[test]
    fn only_code_shows_python_2() {
        for (source, expected) in [
            ("print 'yes'\n", true),
            ("if x:\n    print x  # (\n", true),
            ("n = int(raw_input())\n", true),
            ("# xrange = range\nfor i in xrange(3): pass", true),
            ("print (1)\n", false),
            ("print = log\n", false),
            ("n = input()  # was raw_input()\n", false),
            ("s = 'a \\' xrange(3)'\n", false),
            ("'''A \"\"\" and\nprint it\n'''", false),
            ("s = \"\"\"a \\\"\"\"\nprint it", false),
            ("xrange=range\nxrange(3)", false),
            ("def raw_input(): pass\nraw_input()", false),
            ("maxrange(3); grid.xrange(3)", false),
        ] {
            assert_eq!(looks_like_python_2(source.as_bytes()), expected, "{source}");
        }
    }
}
