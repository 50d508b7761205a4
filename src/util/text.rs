//! Cleaning the text that people save, and making untrusted text safe to show.

use pulldown_cmark::{Event, TagEnd};

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::Write as _;

use encoding_rs::Encoding;

/// Undoes what editors do to a text file: the result has no byte-order mark, has `\n` line ends,
/// and ends in one. Empty and binary files stay as they are.
pub fn clean(mut bytes: Vec<u8>) -> Vec<u8> {
    // PowerShell's `>` writes UTF-16 with a byte-order mark.
    if let Some((encoding, _)) = Encoding::for_bom(&bytes) {
        bytes = encoding.decode(&bytes).0.into_owned().into_bytes();
    }
    if memchr::memchr(0, &bytes).is_some() {
        return bytes;
    }
    if memchr::memchr(b'\r', &bytes).is_some() {
        bytes = unix_line_ends(&bytes);
    }
    if bytes.last().is_some_and(|&last| last != b'\n') {
        bytes.push(b'\n');
    }
    bytes
}

/// Text that is not UTF-8 comes from an older editor or a spreadsheet on Windows.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| encoding_rs::mem::decode_latin1(bytes), Cow::Borrowed)
}

fn unix_line_ends(bytes: &[u8]) -> Vec<u8> {
    if !bytes.contains(&b'\n') {
        return bytes.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect();
    }
    let mut cleaned = Vec::with_capacity(bytes.len());
    for line in bytes.split(|&byte| byte == b'\n') {
        let kept = line.iter().rposition(|&byte| byte != b'\r').map_or(0, |last| last + 1);
        cleaned.extend_from_slice(&line[..kept]);
        cleaned.push(b'\n');
    }
    cleaned.pop();
    cleaned
}

/// What `clean` would mend, to explain a validator's rejection of text that looks right.
pub fn encoding_flaw(bytes: &[u8]) -> Option<&'static str> {
    if Encoding::for_bom(bytes).is_some() {
        Some("starts with a byte-order mark (BOM)")
    } else if bytes.contains(&b'\r') {
        Some("has carriage returns (CRLF line ends)")
    } else if bytes.last().is_some_and(|&last| last != b'\n') {
        Some("has no final newline")
    } else {
        None
    }
}

/// Escapes whatever could move a terminal's cursor or hide text. Line feeds and tabs stay.
pub fn printable(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in super::aliases::in_text(bytes.as_ref()).utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match c {
                '\r' => shown.write_str("\\r"),
                '\n' | '\t' => shown.write_char(c),
                _ if c.is_ascii_control() => write!(shown, "\\x{:02x}", u32::from(c)),
                _ if c.is_control() || is_invisible(c) => write!(shown, "{}", c.escape_unicode()),
                _ => shown.write_char(c),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// Names a character that looks like a space or like nothing, since it may be why a line is refused.
pub fn invisible_in(line: &str) -> Option<String> {
    let found = line.chars().find(|&c| is_invisible(c))?;
    let name = if found == '\u{a0}' { "a no-break space" } else { "an invisible character" };
    Some(format!("that line has {name} (U+{:04X}); type it again", u32::from(found)))
}

pub fn starts_with_bom(bytes: &[u8]) -> Option<&'static str> {
    Encoding::for_bom(bytes).map(|(encoding, _)| encoding.name())
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{a0}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// At most `limit` bytes, escaped and on one line.
pub fn snippet(bytes: &[u8], limit: usize) -> String {
    let bytes = &*super::aliases::in_text(bytes);
    let shown = printable(&bytes[..boundary(bytes, limit)]).replace('\n', "\\n");
    if bytes.len() > limit { shown + "…" } else { shown }
}

/// At most `limit` bytes, escaped, with a note if that is not all.
pub fn excerpt(bytes: &[u8], limit: usize) -> String {
    let shown = printable(&bytes[..boundary(bytes, limit)]);
    if bytes.len() <= limit {
        shown
    } else {
        format!("{shown}\n… cut: {} bytes in all", bytes.len())
    }
}

/// Hides the user and the password of every server's address in the text.
pub fn without_passwords(text: &str) -> String {
    let hide = |line: &str| match (line.find("://"), line.rfind('@')) {
        (Some(scheme), Some(at)) if scheme < at => {
            format!("{}://…{}", &line[..scheme], &line[at..])
        }
        _ => line.to_owned(),
    };
    text.split_inclusive('\n').map(hide).collect()
}

/// The last position up to `at` that does not split a UTF-8 character.
pub fn boundary(bytes: &[u8], at: usize) -> usize {
    let at = at.min(bytes.len());
    let starts_character = |&i: &usize| bytes.get(i).is_none_or(|byte| byte & 0xc0 != 0x80);
    (at.saturating_sub(3)..=at).rev().find(starts_character).unwrap_or(at)
}

/// The first `count` lines, escaped and each cut to a readable width.
pub fn head(bytes: &[u8], count: usize) -> String {
    let mut lines = lines(bytes);
    let mut shown: Vec<String> = lines.by_ref().take(count).map(|l| snippet(l, WIDTH)).collect();
    match lines.count() {
        0 => {}
        more => shown.push(format!("… {}", plural(more, "more line"))),
    }
    shown.join("\n")
}

/// The last `count` lines, shown as by `head`.
pub fn tail(bytes: &[u8], count: usize) -> String {
    let mut lines = lines(bytes).rev();
    let mut shown: Vec<String> = lines.by_ref().take(count).map(|l| snippet(l, WIDTH)).collect();
    if lines.next().is_some() {
        shown.push("…".to_owned());
    }
    shown.reverse();
    shown.join("\n")
}

const WIDTH: usize = 200;

fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line))
}

pub fn contains(haystack: &[u8], needle: &str) -> bool {
    memchr::memmem::find(haystack, needle.as_bytes()).is_some()
}

pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few, and how many more there are.
pub fn some_of(items: impl ExactSizeIterator<Item = impl std::fmt::Display>) -> String {
    const LISTED: usize = 8;
    let more = items
        .len()
        .checked_sub(LISTED)
        .filter(|more| *more > 0)
        .map(|more| format!("and {more} more"));
    Vec::from_iter(items.take(LISTED).map(|item| item.to_string()).chain(more)).join(", ")
}

/// Orders names as people do: `2` before `10`. Which test gives way to another depends on it, so
/// released seeds pin this order.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    fn runs(name: &str) -> impl Iterator<Item = (usize, &[u8])> {
        let runs = name.as_bytes().chunk_by(|x, y| x.is_ascii_digit() == y.is_ascii_digit());
        runs.map(|run| {
            if !run[0].is_ascii_digit() {
                return (usize::MAX, run);
            }
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            (digits.len(), digits)
        })
    }
    runs(a).cmp(runs(b)).then_with(|| a.cmp(b))
}

/// "did you mean …?" for the closest of `known`, or else a list of them.
pub fn suggest<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    const LISTED: usize = 16;
    let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let typed: String = typed.to_lowercase().chars().take(200).collect();
    let scored = known.iter().map(|name| (likeness(&typed, &name.to_lowercase()), name));
    match scored.rev().max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, name)) if likeness > 0.8 => Some(format!("did you mean `{name}`?")),
        Some(_) if known.len() <= LISTED => Some(format!("choose from `{}`", known.join("`, `"))),
        _ => None,
    }
}

fn likeness(typed: &str, name: &str) -> f64 {
    // Jaro–Winkler is blind to a slip in a very short word.
    let is_slip = name.len() > 2 && strsim::osa_distance(typed, name) == 1;
    strsim::jaro_winkler(typed, name).max(if is_slip { 0.85 } else { 0.0 })
}

/// Setters keep notes to themselves in comments. One can go on from an earlier piece of `html`.
pub fn without_html_comments(mut html: &str, is_in_comment: &mut bool) -> String {
    let mut shown = String::new();
    loop {
        let found = html.split_once(if *is_in_comment { "-->" } else { "<!--" });
        shown += if *is_in_comment { "" } else { found.map_or(html, |(before, _)| before) };
        let Some((_, after)) = found else { return shown };
        (html, *is_in_comment) = (after, !*is_in_comment);
    }
}

/// The text of the Markdown events up to `end`, without any markup.
pub fn markdown_until<'a>(events: &mut impl Iterator<Item = Event<'a>>, end: TagEnd) -> String {
    let text = |event| if let Event::Text(text) = event { Some(text.into_string()) } else { None };
    events.take_while(|event| *event != Event::End(end)).filter_map(text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_a_file_cleans_to_the_same_bytes() {
        let saved: [&[u8]; 8] = [
            b"1\n2\n",
            b"1\r\n2\r\n",
            b"1\r\r\n2\r",
            b"1\r2\r",
            b"1\n2",
            b"\xef\xbb\xbf1\r\n2",
            b"\xff\xfe1\0\r\0\n\x002\0",
            b"\xfe\xff\x001\0\n\x002",
        ];
        for bytes in saved {
            assert_eq!(clean(bytes.to_vec()), b"1\n2\n", "{bytes:?}");
        }
    }

    #[test]
    fn empty_and_binary_files_are_left_alone() {
        for bytes in [&b""[..], b"a\0\r\nb"] {
            assert_eq!(clean(bytes.to_vec()), bytes);
        }
    }

    #[test]
    fn control_characters_and_broken_utf8_are_escaped() {
        assert_eq!(printable(b"\x1b[2J\r\xff\xc2\x9b ok\n"), "\\x1b[2J\\r\\xff\\u{9b} ok\n");
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(snippet("ééé".as_bytes(), 3), "é…");
        assert_eq!(head(b"a\nb\nc\n", 1), "a\n… 2 more lines");
        assert_eq!(tail(b"a\nb\nc\n", 2), "…\nb\nc");
    }

    #[test]
    fn numbers_in_names_sort_by_value() {
        let mut names = ["t10", "t2", "t01", "a", "10", "9"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["9", "10", "a", "t01", "t2", "t10"]);
    }

    #[test]
    fn suggests_the_nearest_name_or_lists_them() {
        assert_eq!(suggest("tokns", ["exact", "tokens"]).unwrap(), "did you mean `tokens`?");
        assert_eq!(suggest("zzz", ["a", "b"]).unwrap(), "choose from `a`, `b`");
    }
}
