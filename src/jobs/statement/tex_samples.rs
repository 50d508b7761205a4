//! Samples as rows of the class's boxes, which can break between pages.

use super::samples::{Pass, Sample};
use crate::formats::statement::{Words, escaped};
use crate::host::Speaker;

/// How many characters fit across half a page, and across a whole one.
const HALF_WIDTH: usize = 40;
const WHOLE_WIDTH: usize = 82;

pub fn definitions(samples: &[Sample], words: &Words) -> String {
    let define = |(Sample(passes), number): (&Sample, usize)| {
        let shown = passes.iter().zip(1..).map(|(pass, own)| {
            let which =
                if passes.len() > 1 { format!(" ({} {own})", words.pass) } else { String::new() };
            boxes(pass, &format!("{number}{which}"), words)
        });
        format!("\\definesample{{{number}}}{{%\n{}}}\n", String::from_iter(shown))
    };
    samples.iter().zip(1..).map(define).collect()
}

fn boxes(pass: &Pass, number: &str, words: &Words) -> String {
    match pass {
        Pass::Plain { input, answer } => {
            let [first, second] =
                [words.sample_input, words.sample_output].map(|own| format!("{own} {number}"));
            if input.lines().chain(answer.lines()).any(|line| line.chars().count() > HALF_WIDTH) {
                return wide(&first, input) + &wide(&second, answer);
            }
            let [left, right] = [input, answer].map(|text| rows(text, HALF_WIDTH));
            let cell = |rows: &[String], index: usize| rows.get(index).cloned().unwrap_or_default();
            let pairs = (0..left.len().max(right.len()).max(1)).map(|index| {
                format!("\\pairrow{{{}}}{{{}}}\n", cell(&left, index), cell(&right, index))
            });
            format!("\\pairtop{{{first}}}{{{second}}}\n{}\\pairbottom\n", String::from_iter(pairs))
        }
        Pass::Dialogue(lines) => {
            let line = |(speaker, text): &(Speaker, String)| {
                let rows = rows(&format!("{text}\n"), HALF_WIDTH).into_iter();
                String::from_iter(rows.map(|row| match speaker {
                    Speaker::Interactor => format!("\\pairrow{{{row}}}{{}}\n"),
                    Speaker::Solution => format!("\\pairrow{{}}{{{row}}}\n"),
                }))
            };
            let Words { sample_interaction, read, write, .. } = words;
            format!(
                "\\pairtop{{{sample_interaction} {number}: {read}}}{{{write}}}\n{}\\pairbottom\n",
                String::from_iter(lines.iter().map(line))
            )
        }
    }
}

fn wide(title: &str, text: &str) -> String {
    let rows = rows(text, WHOLE_WIDTH).into_iter().map(|row| format!("\\widerow{{{row}}}\n"));
    format!("\\widetop{{{title}}}\n{}\\widebottom\n", String::from_iter(rows))
}

/// A line that is too long goes on in the next row, after a space if it has one.
fn rows(text: &str, width: usize) -> Vec<String> {
    let shown = |chars: &[char]| {
        let text = String::from_iter(chars).replace('\t', "    ");
        escaped(&text).replace(' ', "~").replace('\'', "\\textquotesingle{}")
    };
    let mut rows = Vec::new();
    for line in text.lines() {
        let chars = Vec::from_iter(line.chars());
        let mut rest = &chars[..];
        while rest.len() > width {
            let end =
                rest[..width - 1].iter().rposition(|c| *c == ' ').map_or(width - 1, |at| at + 1);
            rows.push(shown(&rest[..end]) + "\\goeson");
            rest = &rest[end..];
        }
        rows.push(shown(rest));
    }
    rows
}

#[cfg(test)]
mod tests {
    #[test]
    fn long_lines_break_between_tokens_and_stay_text() {
        assert_eq!(
            super::rows("100 200 300\n\n%{_\nabcdefghijk", 9),
            ["100~200~\\goeson", "300", "", "\\%\\{\\_", "abcdefgh\\goeson", "ijk"]
        );
    }
}
