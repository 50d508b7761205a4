//! Colours and layout. Colour only ever repeats what the words say.

use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

use anstyle::{AnsiColor, Style};

use crate::util::{Verdict, files, text};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

/// Escapes the text too, so that no package or submission can send its own codes to a terminal.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", text::printable(text.to_string()))
}

pub fn plain(painted: &str) -> String {
    anstream::adapter::strip_str(painted).to_string()
}

pub fn verdict(verdict: Verdict) -> String {
    paint(if verdict == Verdict::Accepted { GOOD } else { BAD }, format_args!("{verdict:<3}"))
}

pub fn path(path: &Path) -> String {
    text::snippet(files::or_here(path).as_os_str().as_encoded_bytes(), usize::MAX)
}

pub fn indent(text: &str, spaces: usize) -> String {
    let margin = |line: &str| if line.is_empty() { 0 } else { spaces };
    text.lines().map(|line| format!("{}{line}\n", " ".repeat(margin(line)))).collect()
}

pub fn time(time: Duration) -> String {
    if time < Duration::from_secs(1) {
        format!("{} ms", time.as_micros().div_ceil(1000))
    } else {
        format!("{:.2} s", time.as_secs_f64())
    }
}

pub fn size(bytes: u64) -> String {
    match bytes {
        ..1024 => text::plural(bytes as usize, "byte"),
        1024..1_048_576 => format!("{} KiB", bytes.div_ceil(1 << 10)),
        _ => format!("{} MiB", bytes.div_ceil(1 << 20)),
    }
}

pub fn out_of(score: f64, best: f64) -> String {
    if best.is_finite() && best >= score { format!("{score} of {best}") } else { score.to_string() }
}
