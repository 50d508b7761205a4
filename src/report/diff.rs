//! The first difference between an answer and an output, as a diff.

use anstyle::{AnsiColor, Style};
use similar::{Algorithm, ChangeTag, capture_diff_slices};

use super::style::{FAINT, paint};
use crate::judge::Window;

pub fn diff(expected: &Window, output: &Window) -> String {
    let operations = capture_diff_slices(Algorithm::Myers, &expected.lines, &output.lines);
    let width = (expected.first_line.max(output.first_line) + 9).to_string().len();
    let mut shown = String::new();
    for change in operations
        .iter()
        .flat_map(|operation| operation.iter_changes(&expected.lines, &output.lines))
    {
        let (sign, style) = match change.tag() {
            ChangeTag::Equal => (' ', Style::new()),
            ChangeTag::Delete => ('-', AnsiColor::Red.on_default()),
            ChangeTag::Insert => ('+', AnsiColor::Green.on_default()),
        };
        let in_output = change.new_index().map(|index| output.first_line + index);
        let number = in_output.unwrap_or(expected.first_line + change.old_index().unwrap_or(0));
        let line = paint(style, format_args!("{sign} {}", change.value()));
        shown += &format!("{} {line}\n", paint(FAINT, format_args!("{number:>width$}")));
    }
    if expected.goes_on || output.goes_on {
        shown += "…\n";
    }
    shown
}
