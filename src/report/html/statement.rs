//! A statement, or a booklet of them, as contestants see it.

use maud::{Markup, html};

use super::page::page;
use super::samples::Samples;
use super::{latex, markdown};
use crate::formats::statement::SampleMark;
use crate::jobs::statement::{Content, Document, Heading, StatementPage};
use crate::problem::Contest;
use crate::util::printable;

pub fn statement(statement: &StatementPage) -> String {
    let Heading { title, language, .. } = &statement.heading;
    let body = html! {
        main.alone lang=(language) { h1 { (title_of(&statement.heading)) } (statement_body(statement, 0)) }
    };
    page(title, &body)
}

pub fn booklet(contest: &Contest, statements: &[StatementPage]) -> String {
    let place =
        |heading: &Heading| format!("problem-{}", heading.letter.as_deref().unwrap_or_default());
    let body = html! {
        main.alone {
            h1 { (printable(&contest.title)) }
            @for line in [contest.subtitle.as_deref(), contest.date()].into_iter().flatten() { p { (printable(line)) } }
            ul.contents { @for StatementPage { heading, .. } in statements {
                li { a href={ "#" (place(heading)) } { (title_of(heading)) } }
            } }
            @for statement in statements {
                section.problem id=(place(&statement.heading)) lang=(statement.heading.language) {
                    h2 { (title_of(&statement.heading)) }
                    (statement_body(statement, 1))
                }
            }
        }
    };
    page(&contest.title, &body)
}

pub fn color_mark(color: Option<&str>) -> Markup {
    html!(@if let Some(color) = color { span.color style={ "background:" (color) } {} " " })
}

fn title_of(Heading { title, words, letter, color, .. }: &Heading) -> Markup {
    html! {
        @if let Some(letter) = letter { (color_mark(color.as_deref())) (words.problem) " " (letter) ": " }
        (printable(title))
    }
}

/// The page has its own title, so headings are `lowered` by some levels.
pub fn statement_body(statement: &StatementPage, lowered: usize) -> Markup {
    let mut samples = Samples::new(&statement.samples, statement.heading.words);
    html! {
        p.faint { @for (name, value) in &statement.heading.facts { (name) ": " (printable(value)) ". " } }
        @match &statement.statement {
            Some(own) => (document(own, lowered, &mut samples)),
            None => p { "The package has no statement." },
        }
        (samples.at(SampleMark::Remaining))
    }
}

pub fn document(
    Document { content, pictures }: &Document,
    lowered: usize,
    samples: &mut Samples<'_>,
) -> Markup {
    html! { div.text { @match content {
        Content::Markdown(text) => (markdown::to_html(text, pictures, lowered, samples)),
        Content::Latex(nodes) => (latex::Writer { pictures, lowered, samples }.paragraphs(nodes)),
    } } }
}
