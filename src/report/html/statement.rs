//! The statement as contestants see it.

use maud::{Markup, html};

use super::markdown;
use crate::jobs::overview::{Sample, StatementPage};

/// A block of the statement that holds a sample's input becomes that sample. The others follow it.
pub fn statement_body(statement_page: &StatementPage, lowered: usize) -> Markup {
    let mut is_placed = vec![false; statement_page.samples.len()];
    let in_place = |code: &str| {
        let is_it = |sample: &Sample| matches!(sample, Sample::Plain { input, .. } if input.trim() == code.trim());
        let index =
            statement_page.samples.iter().position(is_it).filter(|&index| !is_placed[index])?;
        is_placed[index] = true;
        Some(sample(index, &statement_page.samples[index]))
    };
    let statement = statement_page
        .statement
        .as_ref()
        .map(|document| markdown::to_html(document, lowered, in_place));
    html! {
        p.faint { "Time limit: " (statement_page.limits.time.as_secs_f64()) " s. Memory limit: " (statement_page.limits.memory_mib) " MiB." }
        (statement.unwrap_or_else(|| html!(p { "The package has no statement." })))
        @for (index, own) in statement_page.samples.iter().enumerate().filter(|(index, _)| !is_placed[*index]) { (sample(index, own)) }
    }
}

fn sample(index: usize, sample: &Sample) -> Markup {
    // A browser drops the first line end of a `pre`.
    let part = |title: &str, text: &str| html!(div { h4 { "Sample " (title) " " (index + 1) } pre { "\n" (text) } });
    html! {
        div.pair { @match sample {
            Sample::Plain { input, answer } => { (part("input", input)) (part("output", answer)) },
            Sample::Dialogue(dialogue) => (part("dialogue (< read, > written)", dialogue)),
        } }
    }
}
