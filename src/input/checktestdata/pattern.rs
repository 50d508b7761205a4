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
    let built = Regex::builder().configure(config).syntax(syntax).build(&translate(pattern));
    built.map_err(|cause| format!("the regular expression cannot be used: {cause}"))
}

/// Between brackets, POSIX has no escapes and no set operations.
fn translate(mut rest: &[u8]) -> String {
    let literal = |byte: u8| format!("\\x{byte:02x}");
    let (mut translated, mut set_size) = (String::new(), None);
    while let [byte, after @ ..] = rest {
        let class_end =
            after.starts_with(b":").then(|| memchr::memmem::find(after, b":]")).flatten();
        let (text, length) = match (set_size, *byte, after.first()) {
            (None, b'[', next) => {
                set_size = Some(0);
                translated += if next == Some(&b'^') { "[^" } else { "[" };
                rest = after.strip_prefix(b"^").unwrap_or(after);
                continue;
            }
            (None, b'\\', Some(&next)) if !next.is_ascii_alphanumeric() => (literal(next), 2),
            (None, ..0x80, _) => (char::from(*byte).to_string(), 1),
            (Some(1..), b']', _) => {
                set_size = None;
                ("]".to_owned(), 1)
            }
            (Some(1..), b'-', Some(next)) if *next != b']' && !translated.ends_with('-') => {
                ("-".to_owned(), 1)
            }
            (Some(_), b'[', _) if class_end.is_some() => {
                let length = class_end.unwrap_or_default() + 3;
                (String::from_utf8_lossy(&rest[..length]).into_owned(), length)
            }
            _ => (literal(*byte), 1),
        };
        set_size = set_size.map(|size: usize| size + 1);
        translated += &text;
        rest = &rest[length..];
    }
    translated
}
