//! A package's report, put together from its sections.

use maud::{PreEscaped, html};

use super::page::{SCRIPT, page};
use super::samples::Samples;
use super::{catalogue, charts, matrix, scores, statement, status, times};
use crate::jobs::overview::Overview;
use crate::util::printable;

/// `contest` is the link to the page of the contest that it is in.
pub fn report(overview: &Overview, contest: Option<&str>) -> String {
    let Overview { verification, title, .. } = overview;
    let statement = overview.statement_page.as_ref().map(|statement| {
        html!(div.paper lang=(statement.heading.language) { (statement::statement_body(statement, 1)) })
    });
    let editorial = overview.editorial.as_ref().map(|editorial| {
        html!(div.paper { (statement::document(editorial, 1, &mut Samples::default())) })
    });
    let sections = [
        ("Solutions", matrix::matrix(overview)),
        ("Scores", scores::scores(verification)),
        ("Times", times::times(overview)),
        ("Statement", statement),
        ("Editorial", editorial),
        ("Pictures", catalogue::gallery(overview)),
        ("Answers", charts::answers(overview)),
        ("Bounds", charts::bounds(&verification.bounds)),
        ("Pitfalls", catalogue::pitfalls(overview)),
        ("Hardening", catalogue::hardening(overview)),
    ];
    let sections =
        Vec::from_iter(sections.into_iter().filter_map(|(name, body)| Some((name, body?))));
    // Only `<` could end the element early.
    let data = matrix::data(overview).to_string().replace('<', "\\u003c");
    let body = html! {
        main {
            @if let Some(link) = contest { p { a href=(link) { "All the problems" } } }
            h1 { (printable(title)) }
            (status::status(overview))
            nav { @for (name, _) in &sections { a href={ "#" (name.to_lowercase()) } { (name) } } }
            @for (name, body) in &sections { section id=(name.to_lowercase()) { h2 { (name) } (body) } }
            footer { "Rinkside " (env!("CARGO_PKG_VERSION")) ". This page holds secret tests." }
        }
        dialog #detail aria-label="One test" { form method="dialog" { button { "Close" } } div {} }
        script #data type="application/json" { (PreEscaped(data)) }
        script { (PreEscaped(SCRIPT)) }
    };
    page(&format!("{title}: report"), &body)
}
