//! POSIX extended regular expressions, which take the longest match.

use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;

use regex_automata::meta::{Config, Regex};
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input, MatchKind};

/// `[a-z]{1,1000000}` fits.
const MAX_BYTES: usize = 200 << 20;
const MAX_KEPT: usize = 32;

#[derive(Debug, Default)]
pub struct Cache(Mutex<HashMap<Arc<[u8]>, Arc<Regex>>>);

impl Cache {
    /// The length of the match at the start of `text`.
    pub fn longest(&self, pattern: &Arc<[u8]>, text: &[u8]) -> Result<Option<usize>, String> {
        let mut known = self.0.lock();
        let regex = match known.get(pattern) {
            Some(regex) => regex.clone(),
            None => {
                if known.len() == MAX_KEPT {
                    known.clear();
                }
                known.entry(pattern.clone()).insert_entry(Arc::new(compile(pattern)?)).get().clone()
            }
        };
        drop(known);
        Ok(regex.search_half(&Input::new(text).anchored(Anchored::Yes)).map(|end| end.offset()))
    }
}

fn compile(pattern: &[u8]) -> Result<Regex, String> {
    let config =
        Config::new().match_kind(MatchKind::All).utf8_empty(false).nfa_size_limit(Some(MAX_BYTES));
    let syntax = syntax::Config::new().unicode(false).utf8(false).dot_matches_new_line(true);
    let build = |text: String| {
        Regex::builder()
            .configure(config)
            .syntax(syntax)
            .build(&text)
            .map_err(|cause| cause.to_string())
    };
    translate(pattern)
        .and_then(build)
        .map_err(|cause| format!("the regular expression cannot be used: {cause}"))
}

/// What `[:name:]`, `[.c.]` or `[=c=]` stands for between brackets.
fn class(mark: u8, name: &[u8]) -> Result<String, String> {
    const NAMES: [&str; 12] = [
        "alnum", "alpha", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space",
        "upper", "xdigit",
    ];
    let name = match (mark, &*String::from_utf8_lossy(name).to_lowercase()) {
        (b'.' | b'=', _) if name.len() == 1 => return Ok(format!("\\x{:02x}", name[0])),
        (b':', "d") => "digit",
        (b':', "s") => "space",
        (b':', "w") => "word",
        (_, given) => NAMES
            .into_iter()
            .find(|known| *known == given && mark == b':')
            .ok_or(format!("no class is called `{given}`"))?,
    };
    Ok(format!("[:{name}:]"))
}

/// POSIX has no lazy repeats, no flags and no `\d`. Between brackets it has no escapes and no set operations.
pub fn translate(mut rest: &[u8]) -> Result<String, String> {
    let literal = |byte: u8| format!("\\x{byte:02x}");
    let (mut translated, mut set_size) = (String::new(), None);
    while let [byte, after @ ..] = rest {
        let mark = after.first().filter(|mark| b":.=".contains(mark));
        let class_end = mark.and_then(|&mark| memchr::memmem::find(&after[1..], &[mark, b']']));
        let (text, length) = match (set_size, *byte, after.first()) {
            (None, b'[', next) => {
                set_size = Some(0);
                translated += if next == Some(&b'^') { "[^" } else { "[" };
                rest = after.strip_prefix(b"^").unwrap_or(after);
                continue;
            }
            (None, b'\\', Some(&next)) if !next.is_ascii_alphanumeric() => (literal(next), 2),
            (None, b'\\', Some(&next)) => {
                let next = char::from(next);
                return Err(format!(
                    "POSIX has no `\\{next}`; write a class such as [0-9], or the character itself"
                ));
            }
            (None, b'?', _) if translated.ends_with('(') => {
                return Err("POSIX has no `(?`".to_owned());
            }
            (None, b'?', _) => ("{0,1}".to_owned(), 1),
            (None, b'.', _) => ("[^\\x00]".to_owned(), 1),
            (None, ..0x80, _) => (char::from(*byte).to_string(), 1),
            (Some(1..), b']', _) => {
                set_size = None;
                ("]".to_owned(), 1)
            }
            (Some(1..), b'-', Some(next)) if *next != b']' && !translated.ends_with('-') => {
                ("-".to_owned(), 1)
            }
            (Some(_), b'[', _) if class_end.is_some() => {
                let end = class_end.unwrap_or_default();
                (class(after[0], &after[1..=end])?, end + 4)
            }
            _ => (literal(*byte), 1),
        };
        set_size = set_size.map(|size: usize| size + 1);
        translated += &text;
        rest = &rest[length..];
    }
    Ok(translated)
}
