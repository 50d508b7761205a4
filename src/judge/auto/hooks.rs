//! Putting a hook at the start of each reading function of a C++ validator and its headers.
//!
//! Functions and parameters are known by their names, so this works for any version of a library, and
//! for a validator's own helpers if they are named in the usual way.

use std::sync::LazyLock;

use regex_automata::meta::Regex;

use crate::host::{File, Source};

const HEADER: &str = "rinkside-hooks.hpp";

#[derive(Clone, Copy, PartialEq)]
enum Reads {
    Integer,
    Decimal,
    Numbers,
    Text,
    Words,
    /// A given one, or else any.
    Letter,
    Byte(&'static str),
}

/// In lower case and without underscores.
const FUNCTIONS: [(&str, Reads); 9] = [
    ("readint readinteger readlong readunsignedlong readll readnumber integer int", Reads::Integer),
    (
        "readdouble readreal readstrictdouble readstrictreal readfloat real realstrict float",
        Reads::Decimal,
    ),
    ("readnumbers", Reads::Numbers),
    ("readtoken readword readstring readline getstring string line", Reads::Text),
    ("teststrings teststring expectstring", Reads::Words),
    ("readchar char", Reads::Letter),
    ("readspace space", Reads::Byte("' '")),
    ("readeoln readeol readnewline newline endl", Reads::Byte("'\\n'")),
    ("readeof eof", Reads::Byte("0")),
];
const LOWS: &str = "minv min lo low lower l mn from minvalue minlen minlength";
const HIGHS: &str = "maxv max hi high upper r mx to maxvalue maxlen maxlength";
const NAMES: &str = "name variablename";
const PATTERNS: &str = "p ptrn pattern";
const FEWEST_PLACES: &str = "minafterpointdigitcount mindecimals";
const MOST_PLACES: &str = "maxafterpointdigitcount maxdecimals";

/// A result type, a name, parameters and an opening brace.
static DEFINITION: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let parameters = r"((?:[^(){};]|\([^()]*\)|\{\})*)";
    Regex::new(&format!(r"[\w>&][ \t]+(?:(\w+)::)?(\w+)\({parameters}\)\s*(?:const\s*)?\{{")).ok()
});
/// A variable, and the start of the call that gives it its value.
static ASSIGNMENT: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"([A-Za-z_]\w*)(?:\[[^\]=;]*\])*\s*=\s*((?:\w+(?:\.|::))?(\w+)(?:<\w+>)?\()").ok()
});

fn plain(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

fn reads(function: &str) -> Option<Reads> {
    let function = plain(function);
    FUNCTIONS.iter().find(|(names, _)| names.split(' ').any(|own| own == function)).map(|own| own.1)
}

/// Returns whether any function that reads a value was found.
pub fn add_hooks(source: &mut Source) -> bool {
    let mut is_found = false;
    for (index, file) in source.files.iter_mut().enumerate() {
        let text = String::from_utf8_lossy(&file.bytes).into_owned();
        // In this one family of libraries, a range of integers leaves out its end.
        let mut edits = hooks_in(&text, file.name.ends_with("validate.h"));
        is_found |= edits.iter().any(|(_, hook)| !hook.contains("::literal("));
        if index == 0 {
            edits.extend(names_in(&text));
            edits.push((0, format!("#include \"{HEADER}\"\n#line 1\n")));
        }
        edits.sort_by_key(|&(at, _)| std::cmp::Reverse(at));
        let mut text = text;
        edits.into_iter().for_each(|(at, added)| text.insert_str(at, &added));
        file.bytes = text.into_bytes();
    }
    source.files.push(File { name: HEADER.to_owned(), bytes: include_bytes!("hooks.hpp").into() });
    source.flags.extend(["-O0", "-w"].map(String::from));
    is_found
}

fn hooks_in(text: &str, excludes_high: bool) -> Vec<(usize, String)> {
    let definitions = DEFINITION.iter().flat_map(|regex| regex.captures_iter(text));
    let hook = |found: regex_automata::util::captures::Captures| {
        let part = |group| found.get_group(group).map_or("", |span| &text[span.range()]);
        let whole = found.get_match()?;
        let line = text[..whole.start()].rsplit('\n').next()?;
        // testlib's buffers have a function called `eof` too, which is asked in the middle of a token.
        let is_query = plain(part(2)) == "eof" && !format!("{line}{}", part(0)).contains("void");
        let is_cast = format!("{line}{}", part(0)).contains("operator");
        let call = call_for(reads(part(2))?, part(3), excludes_high)?;
        let guard = if call.starts_with("numbers") {
            ""
        } else {
            " ::rinkside_hooks::Reading rinkside_reading;"
        };
        (!is_query && !is_cast && !line.contains("constexpr"))
            .then(|| (whole.end(), format!("{guard} ::rinkside_hooks::{call};")))
    };
    definitions.filter_map(hook).collect()
}

fn call_for(reads: Reads, parameters: &str, excludes_high: bool) -> Option<String> {
    let name_of = |declared: &'_ str| {
        let declared = declared.split('=').next()?.trim();
        declared.rfind([' ', '&', '*']).map(|before| declared[before + 1..].to_owned())
    };
    let all = Vec::from_iter(parameters.split(',').filter_map(name_of));
    let find = |known: &str| all.iter().find(|own| known.split(' ').any(|name| name == plain(own)));
    let of =
        |function: &str, parameter: &String| format!("::rinkside_hooks::{function}({parameter})");
    let as_text = |parameter: &String| of("text_of", &format!("{parameter}, 0"));
    let name = find(NAMES).map_or("\"\"".to_owned(), as_text);
    let bounds = |is_whole: bool| match find(LOWS).zip(find(HIGHS)) {
        Some((low, high)) => of("bounds", &format!("{low}, {high}, {excludes_high}")),
        None => of("no_bounds", &is_whole.to_string()),
    };
    let text = |lengths: String, pattern: String, is_letter: bool| {
        format!("text({name}, {lengths}, {pattern}, {is_letter})")
    };
    Some(match reads {
        Reads::Integer | Reads::Decimal => {
            let places = find(FEWEST_PLACES).zip(find(MOST_PLACES)).map(|(fewest, most)| {
                of("bounds", &format!("{fewest}, {most}, {excludes_high}")) + ".shown"
            });
            let places = places.unwrap_or_else(|| "\"\"".to_owned());
            format!("number({name}, {}, {places})", bounds(reads == Reads::Integer))
        }
        Reads::Numbers => format!("numbers({name}, {})", bounds(true)),
        Reads::Text => {
            let letters = find("chars alphabet").map(|letters| of("of_letters", letters));
            let pattern = letters.or(find(PATTERNS).map(as_text));
            text(bounds(true), pattern.unwrap_or_else(|| "\"\"".to_owned()), false)
        }
        Reads::Words => text(bounds(true), of("of_words", find("expected")?), false),
        Reads::Letter => match all.first() {
            Some(wanted) => format!("literal({wanted})"),
            None => text(of("bounds", &"1, 1, false".to_owned()), "\"\"".to_owned(), true),
        },
        Reads::Byte(byte) if all.is_empty() => format!("literal({byte})"),
        Reads::Byte(_) => return None,
    })
}

/// Turns `n = read(…)` into `n = (Named("n"), read(…))`.
fn names_in(text: &str) -> Vec<(usize, String)> {
    let assignments = ASSIGNMENT.iter().flat_map(|regex| regex.captures_iter(text));
    let edits = |found: regex_automata::util::captures::Captures| {
        let (name, call, function) =
            (found.get_group(1)?, found.get_group(2)?, found.get_group(3)?);
        let function = text[function.range()].replace("Spaced", "");
        reads(&function).or_else(|| reads(function.strip_suffix('s')?))?;
        let mut depth = 1;
        let length = text[call.end..].bytes().position(|byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        })?;
        // A bracket in a quoted pattern could be taken for the call's own.
        let quoted = text[call.end..][..length].split(['"', '\'']).skip(1).step_by(2);
        quoted.clone().all(|inner| !inner.contains(['(', ')'])).then_some(())?;
        text[call.end..][..length].matches(['"', '\'']).count().is_multiple_of(2).then_some(())?;
        let start = format!("(::rinkside_hooks::Named(\"{}\"), ", &text[name.range()]);
        Some([(call.start, start), (call.end + length + 1, ")".to_owned())])
    };
    assignments.filter_map(edits).flatten().collect()
}
