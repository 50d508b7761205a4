//! The part of a failed run that is worth showing. Its size is bounded, whatever the run printed.

use serde::{Deserialize, Serialize};

use super::outcome::Outcome;
use crate::checkers::{Builtin, tokens};
use crate::host::{Speaker, Transcript};
use crate::problem::{Checker, JudgingRules, TestCase};
use crate::util::text;

const INPUT_LINES: usize = 22;
const STDERR_LINES: usize = 10;
const TRANSCRIPT_LINES: [usize; 2] = [8, 12];
const BRIEF_BYTES: usize = 32 << 10;
const LINES_BEFORE: usize = 2;
const LINES_FROM: usize = 5;
const LINE_WIDTH: usize = 100;

/// All the text is escaped.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub input: String,
    pub input_size: usize,
    /// The answer and the output, around their first difference.
    pub windows: Option<(Window, Window)>,
    /// The start and the end of the conversation with an interactor.
    pub transcript: Option<String>,
    /// Whether `transcript` leaves anything out.
    pub is_transcript_cut: bool,
    /// All that was kept of it, if `transcript` is cut and there is room.
    pub long_transcript: Option<String>,
    /// The input of the pass that failed, if that was not the first.
    pub later_input: Option<String>,
    pub stderr: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Window {
    pub first_line: usize,
    pub lines: Vec<String>,
    pub goes_on: bool,
}

impl Evidence {
    pub fn new(
        rules: &JudgingRules,
        TestCase { input, answer, .. }: &TestCase<'_>,
        outcome: &Outcome,
    ) -> Self {
        let spacing_matters = matches!(rules.checker, Checker::Builtin(Builtin::Exact));
        let output = &outcome.run.stdout;
        let window = |bytes, offset| Window::around(bytes, offset, spacing_matters);
        let windows = outcome.difference.map(|(a, b)| (window(answer, a), window(output, b)));
        let stderr = text::tail(&outcome.run.stderr, STDERR_LINES);
        let shown = |lines, width| outcome.transcript.as_ref().map(|own| script(own, lines, width));
        let transcript = shown(TRANSCRIPT_LINES, LINE_WIDTH).filter(|own| !own.is_empty());
        let long_transcript = shown([usize::MAX; 2], usize::MAX)
            .filter(|long| transcript.as_ref().is_some_and(|short| short != long));
        let is_transcript_cut = long_transcript.is_some();
        let later_input = outcome.later_pass.as_ref().map(|own| text::head(&own.1, INPUT_LINES));
        let (input, input_size) = (text::head(input, INPUT_LINES), input.len());
        Self {
            input,
            input_size,
            windows,
            transcript,
            is_transcript_cut,
            long_transcript,
            later_input,
            stderr,
        }
    }

    /// What is kept for every failed test, and not only for the one that decides.
    pub fn brief(&self) -> Self {
        let long_transcript = self.long_transcript.clone().filter(|own| own.len() <= BRIEF_BYTES);
        Self { input: String::new(), long_transcript, ..self.clone() }
    }
}

/// The lines, each cut to `width`, with a note in place of those between the `first` and the `last`.
fn script(transcript: &Transcript, [first, last]: [usize; 2], width: usize) -> String {
    let line = |(speaker, bytes): &(Speaker, Vec<u8>)| {
        format!("{} {}\n", speaker.sign(), text::snippet(bytes, width))
    };
    let Transcript { first: start, skipped, last: end, .. } = transcript;
    let kept = start.len() + end.len();
    let first = first.min(if *skipped > 0 { start.len() } else { kept });
    let last = last.min(if *skipped > 0 { end.len() } else { kept - first });
    let left_out = kept + skipped - first - last;
    let gap = (left_out > 0).then(|| format!("… {}\n", text::plural(left_out, "more line")));
    let (start, end) = (transcript.lines().take(first), transcript.lines().skip(kept - last));
    start.map(line).chain(gap).chain(end.map(line)).collect()
}

impl Window {
    fn around(bytes: &[u8], offset: usize, spacing_matters: bool) -> Self {
        let mut line_starts =
            memchr::memrchr_iter(b'\n', &bytes[..offset]).map(|newline| newline + 1);
        let column = offset - line_starts.next().unwrap_or(0);
        let start = line_starts.nth(LINES_BEFORE - 1).unwrap_or(0);
        let before = memchr::memchr_iter(b'\n', &bytes[start..offset]).count();
        let mut lines = bytes[start..].split_inclusive(|&byte| byte == b'\n');
        let show = |(index, line): (usize, &[u8])| {
            let kept = line.iter().rposition(|byte| {
                if spacing_matters { *byte != b'\n' } else { !tokens::is_space(byte) }
            });
            let line = &line[..kept.map_or(0, |last| last + 1)];
            if index != before || column < LINE_WIDTH - 20 {
                return text::snippet(line, LINE_WIDTH);
            }
            let from = text::boundary(line, column - LINE_WIDTH / 2);
            format!("…{}", text::snippet(&line[from..], LINE_WIDTH))
        };
        Self {
            first_line: memchr::memchr_iter(b'\n', &bytes[..start]).count() + 1,
            lines: lines.by_ref().take(before + LINES_FROM).enumerate().map(show).collect(),
            goes_on: lines.next().is_some(),
        }
    }
}
