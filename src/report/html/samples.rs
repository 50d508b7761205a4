//! The samples of a statement, each shown once: where the statement asks for it, or else after it.

use maud::{Markup, html};

use crate::formats::statement::{SampleMark, Words};
use crate::host::Speaker;
use crate::jobs::statement::{Pass, Sample};

#[derive(Default)]
pub struct Samples<'a> {
    /// Those still to be shown, with their numbers.
    waiting: Vec<(usize, &'a Sample)>,
    words: Words,
}

impl<'a> Samples<'a> {
    pub fn new(all: &'a [Sample], words: Words) -> Self {
        Self { waiting: (1..).zip(all).collect(), words }
    }

    /// The one whose input a block of code holds.
    pub fn in_place_of(&mut self, code: &str) -> Option<Markup> {
        let index = self.waiting.iter().position(|(_, sample)| sample.is_shown_by(code))?;
        let (number, sample) = self.waiting.remove(index);
        Some(shown(number, sample, &self.words))
    }

    pub fn at(&mut self, mark: SampleMark) -> Markup {
        let most = if mark == SampleMark::Next { 1 } else { usize::MAX };
        let taken = self.waiting.drain(..most.min(self.waiting.len()));
        html!(@for (number, sample) in taken { (shown(number, sample, &self.words)) })
    }
}

fn shown(number: usize, Sample(passes): &Sample, words: &Words) -> Markup {
    html! {
        @for (pass, own) in passes.iter().zip(1..) {
            @let which = html!(" " (number) @if passes.len() > 1 { " (" (words.pass) " " (own) ")" });
            @match pass {
                Pass::Plain { input, answer } => div.pair.sample {
                    @for (title, text) in [(words.sample_input, input), (words.sample_output, answer)] {
                        // A browser drops the first line end of a `pre`.
                        div { h4 { (title) (which) } pre { "\n" (text) } }
                    }
                },
                Pass::Dialogue(lines) => div.sample {
                    h4 { (words.sample_interaction) (which) }
                    table.dialogue {
                        tr { th { (words.read) } th { (words.write) } }
                        @for (speaker, line) in lines {
                            tr { @for side in [Speaker::Interactor, Speaker::Solution] {
                                td { @if *speaker == side { (line) } }
                            } }
                        }
                    }
                },
            }
        }
    }
}
