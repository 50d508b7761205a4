//! Each solution's points in each group.

use maud::{Markup, html};

use super::solution::{name_of, verdict_of};
use crate::jobs::verify::Verification;
use crate::judge::GroupResult;
use crate::report::style::out_of;
use crate::util::printable;

pub fn scores(verification: &Verification) -> Option<Markup> {
    let scored = verification.solutions.iter().filter_map(|own| Some((own, own.judgement.score?)));
    let (first, _) = scored.clone().next()?;
    let groups = Vec::from_iter(first.judgement.groups.iter().filter(|own| !own.has_subgroups));
    let is_blocked = |own: &GroupResult| !own.counts;
    let has_blocked = scored.clone().any(|(own, _)| own.judgement.groups.iter().any(is_blocked));
    Some(html! {
        div.scrolls { table.scores {
            tr { th { "Solution" } th { "Total" } @for group in &groups { th { (printable(&group.name)) } } }
            @for (checked, (score, best)) in scored {
                tr {
                    th { div.who { (verdict_of(checked)) span.name { bdi { (name_of(checked, verification)) } } } }
                    td { b { (out_of(score, best)) } }
                    @for GroupResult { name, .. } in groups.iter().copied() {
                        @match checked.judgement.groups.iter().find(|own| own.name == *name) {
                            Some(own @ GroupResult { verdict: Some(verdict), .. }) => td.(verdict) {
                                (out_of(own.score, own.points)) @if is_blocked(own) { "*" } " " small { (verdict) }
                            },
                            Some(own) => td.faint { (out_of(own.score, own.points)) @if is_blocked(own) { "*" } " not run" },
                            None => td.faint { "not run" },
                        }
                    }
                }
            }
        } }
        @if has_blocked { p.faint { "* The group earns nothing, because a group that it requires failed." } }
    })
}
