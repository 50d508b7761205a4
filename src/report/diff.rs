//! The first difference between an answer and an output, as a diff.

use anstyle::{AnsiColor, Style};
use similar::{Algorithm, ChangeTag, capture_diff_slices};

use super::style::{FAINT, paint};
use crate::judge::Window;

/// Each line's number, its sign and its text.
pub fn lines(expected: &Window, output: &Window) -> Vec<(usize, char, String)> {
    let operations = capture_diff_slices(Algorithm::Myers, &expected.lines, &output.lines);
    let changes = operations
        .iter()
        .flat_map(|operation| operation.iter_changes(&expected.lines, &output.lines));
    let lines = changes.map(|change| {
        let sign = match change.tag() {
            ChangeTag::Equal => ' ',
            ChangeTag::Delete => '-',
            ChangeTag::Insert => '+',
        };
        let in_output = change.new_index().map(|index| output.first_line + index);
        let in_answer = expected.first_line + change.old_index().unwrap_or(0);
        (in_output.unwrap_or(in_answer), sign, change.value())
    });
    lines.collect()
}

pub fn diff(expected: &Window, output: &Window) -> String {
    let width = (expected.first_line.max(output.first_line) + 9).to_string().len();
    let mut shown = String::new();
    for (number, sign, text) in lines(expected, output) {
        let style = match sign {
            '-' => AnsiColor::Red.on_default(),
            '+' => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        let line = paint(style, format_args!("{sign} {text}"));
        shown += &format!("{} {line}\n", paint(FAINT, format_args!("{number:>width$}")));
    }
    if expected.goes_on || output.goes_on {
        shown += "…\n";
    }
    shown
}
