//! Writing commands that can be pasted into a shell.

use std::ffi::OsStr;

use super::text;

pub fn join<S: AsRef<OsStr>>(words: impl IntoIterator<Item = S>) -> String {
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

/// Recipes are stored in this form in `tests.lock`, so it must not change.
fn quote(word: &OsStr) -> String {
    let bytes = word.as_encoded_bytes();
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-+=.,:/@%".contains(byte);
    let shown = text::printable(bytes);
    if !bytes.is_empty() && (bytes.iter().all(is_plain) || bytes == b"{seed}") {
        shown
    } else if shown.as_bytes() == bytes && !bytes.contains(&b'\n') {
        format!("'{}'", shown.replace('\'', r"'\''"))
    } else {
        let escape = |byte: &u8| {
            if is_plain(byte) { char::from(*byte).to_string() } else { format!("\\{byte:03o}") }
        };
        format!("$'{}'", bytes.iter().map(escape).collect::<String>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_only_what_needs_it() {
        let words = ["a/b.py", "n=1..5", "{seed}", "", "it's $x", "é", "a\n\x1b1"];
        assert_eq!(join(words), r"a/b.py n=1..5 {seed} '' 'it'\''s $x' 'é' $'a\012\0331'");
    }
}
