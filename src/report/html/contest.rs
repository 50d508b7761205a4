//! A contest's report: one row for each problem, with its state and a link to its own report.

use std::path::Path;

use maud::html;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};

use super::page::page;
use super::statement::color_mark;
use super::status;
use crate::jobs::overview::Overview;
use crate::problem::Contest;
use crate::util::{Result, plural, printable, text};

/// What is kept of a problem's report.
pub struct ProblemRow {
    pub is_ready: bool,
    title: String,
    link: String,
    blockers: Vec<String>,
    figures: Vec<String>,
}

/// From a page in the same folder.
pub fn link_to(page: &Path) -> String {
    const ESCAPED: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.');
    percent_encode(page.file_name().unwrap_or_default().as_encoded_bytes(), ESCAPED).to_string()
}

impl ProblemRow {
    pub fn new(overview: &Overview, page: &Path) -> Self {
        let Overview { verification, limits, title, .. } = overview;
        let warnings = verification.findings.len() - verification.errors().count();
        let figures = verification.test_count.map(|tests| {
            let solutions = plural(verification.solutions.len(), "solution");
            [
                plural(tests, "test"),
                format!("{} of {solutions} as expected", verification.count_of(Some(true))),
                format!("{} s, {} MiB", limits.time.as_secs_f64(), limits.memory_mib),
            ]
        });
        let warnings = (warnings > 0).then(|| plural(warnings, "warning"));
        Self {
            is_ready: overview.is_ready(),
            title: printable(title),
            link: link_to(page),
            blockers: status::blockers(overview),
            figures: figures.into_iter().flatten().chain(warnings).collect(),
        }
    }
}

/// `rows` are in the contest's order.
pub fn contest(contest: &Contest, rows: &[Result<&ProblemRow>]) -> String {
    let is_ready = |row: &Result<&ProblemRow>| row.as_ref().is_ok_and(|own| own.is_ready);
    let ready = rows.iter().filter(|row| is_ready(row)).count();
    let class = |is_ready| if is_ready { "ready" } else { "unready" };
    let body = html! {
        main {
            h1 { (printable(&contest.title)) }
            div #status class=(class(ready == rows.len())) {
                strong { (status::state(ready == rows.len())) }
                span { (ready) " of " (plural(rows.len(), "problem")) " ready" }
                @if !contest.warnings.is_empty() { ul { @for warning in &contest.warnings { li { (printable(warning)) } } } }
            }
            table #problems {
                @for (entry, row) in contest.problems.iter().zip(rows) {
                    tr {
                        th { (color_mark(entry.color.as_deref())) (entry.letter) }
                        td { @match row {
                            Ok(row) => {
                                a href=(row.link) { (row.title) }
                                div.faint { (row.figures.join(" · ")) }
                                @for blocker in &row.blockers { div { (blocker) } }
                            },
                            Err(error) => { (entry.id) div { (text::snippet(error.message.as_bytes(), 300)) } },
                        } }
                        td.state.(class(is_ready(row))) { (status::state(is_ready(row))) }
                    }
                }
            }
            footer { "Rinkside " (env!("CARGO_PKG_VERSION")) ". The problems' pages hold secret tests." }
        }
    };
    page(&format!("{}: report", contest.title), &body)
}
