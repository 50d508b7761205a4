//! The box that says whether a package is ready, and if not, why.

use maud::{Markup, html};

use super::solution::name_of;
use crate::jobs::overview::Overview;
use crate::jobs::verify::{Finding, Severity, Verification};
use crate::util::{excerpt, plural, printable, text};

const FINDINGS_SHOWN: usize = 200;
/// More findings than this are folded away.
const FEW: usize = 3;

pub fn state(is_ready: bool) -> &'static str {
    if is_ready { "✓ Ready" } else { "✗ Not ready" }
}

/// What stands between the package and "ready", in a few words for each kind.
pub fn blockers(overview: &Overview) -> Vec<String> {
    let verification = &overview.verification;
    let surprising = verification.solutions.iter().filter(|own| own.as_expected == Some(false));
    let names = Vec::from_iter(surprising.clone().map(|own| name_of(own, verification)));
    let is_other = |(index, own): &(usize, &Finding)| {
        own.severity == Severity::Error
            && !surprising.clone().any(|checked| checked.findings.contains(index))
    };
    let others = Vec::from_iter(verification.findings.iter().enumerate().filter(is_other));
    let mut blockers = Vec::new();
    if let Some((_, first)) = others.first() {
        let what = match (&verification.name, verification.test_count) {
            (None, None) => "The package cannot be read".to_owned(),
            (_, None) => "The tests cannot be built".to_owned(),
            _ => format!("{} in the package", plural(others.len(), "error")),
        };
        let message = without_root(&first.error.message, verification);
        let start = text::snippet(message.lines().next().unwrap_or_default().as_bytes(), 120);
        blockers
            .push(format!("{what}: {start}{}", if others.len() > 1 { ", and more" } else { "" }));
    }
    if !names.is_empty() {
        let count = plural(names.len(), "solution");
        blockers.push(format!("{count} not as expected: {}", text::some_of(names.iter())));
    }
    if overview.open_holes() > 0 {
        let count = plural(overview.open_holes(), "fault");
        blockers.push(format!("harden proved {count} in the tests or the solutions"));
    }
    blockers
}

pub fn status(overview: &Overview) -> Markup {
    let Overview { verification, limits, .. } = overview;
    let (errors, warnings): (Vec<&Finding>, Vec<_>) =
        verification.findings.iter().partition(|finding| finding.severity == Severity::Error);
    let count = |wanted| verification.count_of(wanted);
    html! {
        div #status class=(if overview.is_ready() { "ready" } else { "unready" }) {
            strong { (state(overview.is_ready())) }
            @if let Some(tests) = verification.test_count {
                span {
                    (plural(tests, "test")) " · " (count(Some(true))) " of " (plural(verification.solutions.len(), "solution")) " as expected"
                    @if count(None) > 0 { ", " (count(None)) " skipped" }
                    " · " (limits.time.as_secs_f64()) " s, " (limits.memory_mib) " MiB"
                }
            }
            @if !overview.is_ready() { ul.blockers { @for blocker in blockers(overview) { li { (blocker) } } } }
            (findings(&errors, "error", verification))
            (findings(&warnings, "warning", verification))
        }
    }
}

fn findings(all: &[&Finding], noun: &str, verification: &Verification) -> Markup {
    let short = |text: &str| without_root(text, verification);
    html! { @if !all.is_empty() {
        details open[all.len() <= FEW] {
            summary { (plural(all.len(), noun)) }
            ul {
                @for Finding { error, .. } in all.iter().take(FINDINGS_SHOWN) {
                    li {
                        span.said { (excerpt(short(&error.message).as_bytes(), 3000)) }
                        @if let Some(place) = &error.place { " " span.faint { "(" (printable(short(&place.to_string()))) ")" } }
                        @if let Some(help) = &error.help { div.faint { (excerpt(help.as_bytes(), 1000)) } }
                    }
                }
                @if all.len() > FINDINGS_SHOWN { li { "… cut: " (all.len()) " in all" } }
            }
        }
    } }
}

/// The page is read on other machines, where the package lies elsewhere.
fn without_root(text: &str, Verification { root, path, .. }: &Verification) -> String {
    let roots = [root, path].into_iter().filter(|own| own.is_absolute() && own.parent().is_some());
    roots.fold(text.to_owned(), |text, own| text.replace(&*own.join("").to_string_lossy(), ""))
}
