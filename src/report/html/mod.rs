//! A package as one page that loads nothing.
//!
//! `maud` escapes every value, and the script shows its data only as text. Besides, the page's
//! policy lets no other script run and nothing be fetched.

mod catalogue;
mod charts;
mod markdown;
mod matrix;
mod solution;
mod statement;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::style;
use crate::jobs::overview::{Overview, StatementPage};
use crate::jobs::verify::{Finding, Severity};
use crate::util::{Digest, excerpt, plural, printable};
use statement::statement_body;

/// How every page starts, by which an earlier one is known.
pub const START: &str = "<!DOCTYPE html><html lang=\"en\" data-made-by=\"rinkside\">";
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
const FINDINGS_SHOWN: usize = 200;

fn page(title: &str, body: &Markup) -> String {
    let script = BASE64_STANDARD.encode(Digest::of(SCRIPT.as_bytes()).0);
    let policy = format!(
        "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{script}'; base-uri 'none'; form-action 'none'"
    );
    let page = html! {
        (DOCTYPE)
        html lang="en" data-made-by="rinkside" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(policy);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (printable(title)) }
                style { (PreEscaped(STYLE)) }
            }
            body { (body) }
        }
    };
    page.into_string() + "\n"
}

pub fn statement(statement_page: &StatementPage) -> String {
    page(
        &statement_page.title,
        &html! { main.alone { h1 { (printable(&statement_page.title)) } (statement_body(statement_page, 0)) } },
    )
}

pub fn report(overview: &Overview) -> String {
    let verification = &overview.verification;
    let title = verification.name.clone().unwrap_or_else(|| style::path(&verification.path));
    let statement = overview
        .statement_page
        .as_ref()
        .map(|statement_page| html!(div.paper { (statement_body(statement_page, 1)) }));
    let editorial = overview
        .editorial
        .as_ref()
        .map(|document| html!(div.paper { (markdown::to_html(document, 1, |_| None)) }));
    let sections = [
        ("Solutions", matrix::matrix(overview)),
        ("Times", charts::times(overview)),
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
            h1 { (printable(&title)) }
            (readiness(overview))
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

fn readiness(overview: &Overview) -> Markup {
    let Overview { verification, limits, .. } = overview;
    let (errors, warnings): (Vec<&Finding>, Vec<_>) =
        verification.findings.iter().partition(|finding| finding.severity == Severity::Error);
    let count = |wanted| {
        verification.solutions.iter().filter(|checked| checked.as_expected == wanted).count()
    };
    let list = |findings: &[&Finding]| {
        html! {
            @for Finding { error, .. } in findings.iter().take(FINDINGS_SHOWN) {
                li {
                    span.said { (excerpt(error.message.as_bytes(), 3000)) }
                    @if let Some(place) = &error.place { " " span.faint { "(" (printable(place.to_string())) ")" } }
                    @if let Some(help) = &error.help { div.faint { (excerpt(help.as_bytes(), 1000)) } }
                }
            }
            @if findings.len() > FINDINGS_SHOWN { li { "… cut: " (findings.len()) " in all" } }
        }
    };
    html! {
        div #status class=(if overview.is_ready() { "ready" } else { "unready" }) {
            strong { @if overview.is_ready() { "✓ Ready" } @else { "✗ Not ready" } }
            @if let Some(tests) = verification.test_count {
                span {
                    (plural(tests, "test")) " · " (count(Some(true))) " of " (plural(verification.solutions.len(), "solution")) " as expected"
                    @if count(None) > 0 { ", " (count(None)) " skipped" }
                    " · " (limits.time.as_secs_f64()) " s, " (limits.memory_mib) " MiB"
                }
            }
            @if !overview.is_ready() {
                ul {
                    (list(&errors))
                    @if overview.open_holes() > 0 {
                        li { a href="#hardening" { "harden proved " (plural(overview.open_holes(), "fault")) " in the tests or the solutions" } }
                    }
                }
            }
            @if !warnings.is_empty() {
                details open[warnings.len() <= 3] { summary { (plural(warnings.len(), "warning")) } ul { (list(&warnings)) } }
            }
        }
    }
}
