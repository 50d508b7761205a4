//! Debug builds: the room that they need, and their long reports cut down to the program's own lines.

use std::path::Path;

use crate::host::sandbox::{Limits, PROGRAM_FOLDER};
use crate::util::MIB;

const SLOWDOWN: u32 = 10;
const FRAMES_SHOWN: usize = 6;
const HEADLINE: &str = "failed check: ";
const FRAME: &str = "    at ";

pub fn widened(limits: Limits) -> Limits {
    Limits {
        cpu: SLOWDOWN * limits.cpu,
        wall: SLOWDOWN * limits.wall,
        memory: 3 * limits.memory + 128 * MIB,
        ..limits
    }
}

/// Leaves what the program itself wrote before the report, and all of it if there is no report.
pub fn condense(stderr: &mut Vec<u8>, source: &Path) {
    let text = String::from_utf8_lossy(stderr).into_owned();
    let lines = Vec::from_iter(text.lines());
    let Some((start, headline)) =
        (0..lines.len()).find_map(|at| Some((at, headline(&lines[at..])?)))
    else {
        return;
    };
    let source = source.to_string_lossy();
    let is_frame = |line: &&str| line.trim_start().starts_with('#');
    let stack =
        lines[start..].iter().copied().skip_while(|line| !is_frame(line)).take_while(is_frame);
    let mut places = Vec::from_iter(stack.filter_map(|line| place(line, &source)));
    if places.is_empty() {
        places.extend(place(lines[start], &source));
    }
    places.dedup();
    let signs = ["=====", "AddressSanitizer:", "In function:"];
    let is_preamble =
        |line: &&str| line.trim().is_empty() || signs.iter().any(|sign| line.starts_with(sign));
    let own = lines[..start].iter().take_while(|line| **line != "In function:");
    let mut shown: String = own
        .filter(|line| !is_preamble(line) && !line.starts_with("/usr/"))
        .map(|line| format!("{line}\n"))
        .collect();
    shown += &format!("{HEADLINE}{headline}\n");
    shown.extend(places.iter().take(FRAMES_SHOWN).map(|place| format!("{FRAME}{place}\n")));
    *stderr = shown.into_bytes();
}

/// Of a condensed report. It completes "the program …".
pub fn reason(stderr: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(stderr);
    let mut lines = text.rsplit_once(HEADLINE)?.1.lines();
    let (headline, place) = (lines.next()?, lines.next().and_then(|line| line.strip_prefix(FRAME)));
    Some(format!(
        "failed{}: {headline}",
        place.map_or_else(String::new, |place| format!(" at {place}"))
    ))
}

/// What went wrong, if a report starts at the first of these lines.
fn headline(lines: &[&str]) -> Option<String> {
    let (first, second) = (lines[0], lines.get(1).copied().unwrap_or_default());
    let after = |sign: &str| first.split_once(sign).map(|(_, rest)| rest.trim());
    if let Some(fault) = after("ERROR: AddressSanitizer: ") {
        let ends = [" on ", " (pc", ": "].iter().filter_map(|end| fault.find(end));
        return Some(fault[..ends.min().unwrap_or(fault.len())].to_owned());
    }
    if first.starts_with("Error: ")
        && lines.iter().take(8).any(|line| line.starts_with("Objects involved"))
    {
        let words = lines
            .iter()
            .take_while(|line| !line.is_empty())
            .flat_map(|line| line.split_whitespace());
        return Some(words.skip(1).collect::<Vec<_>>().join(" "));
    }
    if let Some(kind) = after("terminate called after throwing an instance of ") {
        let what = second.trim().strip_prefix("what():").map(|what| format!(": {}", what.trim()));
        return Some(format!("uncaught {}{}", kind.trim_matches('\''), what.unwrap_or_default()));
    }
    let assertion = || after(": Assertion ").map(|rest| format!("assertion {rest}"));
    let panic = || after(" panicked at ").map(|_| second.to_owned());
    after(": runtime error: ").map(String::from).or_else(assertion).or_else(panic)
}

/// `FILE:LINE`, if the text names a line of the source or of one of its headers.
fn place(line: &str, source: &str) -> Option<String> {
    let folder = format!("{}/", PROGRAM_FOLDER.trim_start_matches('.'));
    let rest = match line.rfind(source) {
        Some(at) => &line[at..],
        None => line.rsplit_once(&folder)?.1,
    };
    let from = if rest.starts_with(source) { source.len() } else { 0 };
    let colon = from + rest[from..].find(':')?;
    let digits = rest[colon + 1..].bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| rest[..=colon + digits].to_owned())
}
