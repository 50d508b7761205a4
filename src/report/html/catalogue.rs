//! The samples' pictures, the pitfalls with their witnesses, and the holes that `harden` proved.

use std::collections::HashSet;

use maud::{Markup, html};

use super::matrix::shown_previews;
use super::solution::{name_of, verdict_of};
use crate::jobs::overview::Overview;
use crate::problem::{Behaviour, Claim};
use crate::util::{excerpt, plural, printable, text};

const HOLES_SHOWN: usize = 30;

/// The script gives each `img` its test's picture, so that the page holds each one once.
pub fn gallery(overview: &Overview) -> Option<Markup> {
    let previews = shown_previews(overview).iter().enumerate();
    let drawn = Vec::from_iter(previews.filter(|(_, preview)| preview.picture.is_some()));
    let has_samples = drawn.iter().any(|(_, preview)| preview.is_sample);
    (!drawn.is_empty()).then(|| html! {
        div.gallery {
            @for (index, preview) in drawn.iter().filter(|(_, preview)| preview.is_sample || !has_samples).take(8) {
                figure {
                    img data-picture=(index) alt={ "Test " (printable(&preview.name)) };
                    figcaption { button data-test=(index) { (printable(&preview.name)) } }
                }
            }
        }
        p.faint { "Pictures for " (drawn.len()) " of " (plural(overview.previews.len(), "test")) " open with their cells." }
    })
}

pub fn pitfalls(overview: &Overview) -> Option<Markup> {
    let (verification, previews) = (&overview.verification, shown_previews(overview));
    let solutions = verification.solutions.iter().enumerate();
    let pitfalls = Vec::from_iter(
        solutions
            .filter_map(|(row, checked)| Some((row, checked, checked.solution.pitfall.as_ref()?))),
    );
    let witness = |row: usize, claim: &Claim| {
        let (index, preview) =
            previews.iter().enumerate().find(|(_, preview)| preview.name == claim.test)?;
        let short = |said: &str| text::snippet(said.trim().as_bytes(), 30);
        (claim.does != Behaviour::Passes).then(|| html! {
            div.witness {
                pre { (text::head(preview.input.as_bytes(), 8)) }
                div {
                    button data-solution=(row) data-test=(index) { (printable(&preview.name)) }
                    div { "answer " code { (short(&preview.answer)) } }
                    @if let Behaviour::Prints(printed) = &claim.does { div { "prints " code { (short(printed)) } } }
                }
            }
        })
    };
    (!pitfalls.is_empty()).then(|| html! {
        div.cards {
            @for (row, checked, pitfall) in pitfalls {
                @let caught = checked.judgement.failed_tests().count();
                article {
                    h3 { (verdict_of(checked)) " " (printable(&pitfall.name)) }
                    p { (printable(&pitfall.why)) }
                    @for claim in telling(&pitfall.claims).filter_map(|claim| witness(row, claim)).take(3) { (claim) }
                    p.faint { (name_of(checked, verification)) ": caught by " (caught) " of " (plural(checked.judgement.tests.len(), "test")) }
                }
            }
        }
    })
}

/// One for each test: the last, which says what is printed if any does.
fn telling(claims: &[Claim]) -> impl Iterator<Item = &Claim> {
    let last_of = |test: &String| claims.iter().rfind(|claim| claim.test == *test);
    let mut seen = HashSet::new();
    claims
        .iter()
        .filter(move |claim| seen.insert(&claim.test))
        .filter_map(move |claim| last_of(&claim.test))
}

pub fn hardening(overview: &Overview) -> Option<Markup> {
    let Some(last) = &overview.hardening else {
        let advice = html!(p { "There is no result yet. " code { "rinkside harden" } " looks for wrong programs that pass these tests." });
        return (!overview.previews.is_empty()).then_some(advice);
    };
    let (holes, disputes) = (
        last.holes.iter().map(|hole| ("Hole", hole)),
        last.disputes.iter().map(|hole| ("Dispute", hole)),
    );
    let (counts, found) = (&last.mutants, Vec::from_iter(holes.chain(disputes)));
    Some(html! {
        @if !last.is_current { p.surprise { "The package has changed since this run." } }
        p {
            "Mutants, with seed " (last.seed) ": " (counts.killed) " killed, " b { (plural(counts.holes, "hole")) } ", "
            (counts.unresolved) " unresolved."
            @if !last.finished { " The run was cut short, with " (counts.untried) " untried." }
        }
        div.cards {
            @for (kind, hole) in found.iter().take(HOLES_SHOWN) {
                article {
                    h3 { (kind) ": " (printable(&hole.mutation)) }
                    @if let Some(diff) = &hole.diff {
                        @let changed = diff.lines().skip(2).filter(|line| line.starts_with(['+', '-']));
                        pre { @for line in changed.take(12) {
                            span class=(if line.starts_with('+') { "added" } else { "removed" }) { (text::snippet(line.as_bytes(), 200)) "\n" }
                        } }
                    }
                    pre { (hole.input) }
                    p.faint { (excerpt(hole.message.as_bytes(), 500)) }
                }
            }
        }
        @if found.len() > HOLES_SHOWN { p.faint { "Cut: these are the first " (HOLES_SHOWN) " of " (found.len()) "." } }
    })
}
