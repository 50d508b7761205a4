//! Running times against the limit, the spread of answers, and the bounds reached.

use std::collections::BTreeSet;
use std::time::Duration;

use maud::{Markup, html};

use super::solution::{name_of, verdict_of};
use crate::input::spec::Bounds;
use crate::jobs::overview::Overview;
use crate::jobs::verify::Checked;
use crate::report::style;
use crate::util::printable;

const FASTEST: Duration = Duration::from_micros(300);
/// The axis has this many positions, and runs that share one share a mark.
const POSITIONS: f64 = 500.0;

pub fn times(overview: &Overview) -> Option<Markup> {
    let (verification, limit) = (&overview.verification, overview.limits.time);
    let slowest = |checked: &Checked| checked.judgement.tests.iter().map(|result| result.cpu).max();
    let rows = Vec::from_iter(
        verification.solutions.iter().filter_map(|checked| Some((checked, slowest(checked)?))),
    );
    let span = (3 * limit).div_duration_f64(FASTEST).ln();
    let share = |time: Duration| (time.div_duration_f64(FASTEST).ln() / span).clamp(0.002, 0.998);
    let marks = |checked: &Checked| -> String {
        let places =
            checked.judgement.tests.iter().map(|result| (share(result.cpu) * POSITIONS) as u32);
        BTreeSet::from_iter(places).iter().map(|x| format!("M{x} 4v10")).collect()
    };
    let decades = (0..7).map(|power| Duration::from_millis(10_u64.pow(power)));
    let ticks = Vec::from_iter(decades.filter(|&tick| share(tick) < share(limit) - 0.13));
    let grid: String =
        ticks.iter().map(|&tick| format!("M{:.0} 0v18", share(tick) * POSITIONS)).collect();
    let left = |time: Duration| format!("left:{:.1}%", 100.0 * share(time));
    let label = |time: Duration| {
        if time.as_secs() > 0 { format!("{} s", time.as_secs_f64()) } else { style::time(time) }
    };
    (!rows.is_empty()).then(|| html! {
        p.faint { "One mark for each run's CPU time, on a logarithmic scale. The slowest run is on the right." }
        div.chart {
            span {}
            div.axis {
                @for &tick in &ticks { span style=(left(tick)) { (label(tick)) } }
                b style=(left(limit)) { "limit " (label(limit)) }
            }
            span {}
            @for (checked, slowest) in &rows {
                div.who { (verdict_of(checked)) span.name { bdi { (name_of(checked, verification)) } } }
                svg viewBox={ "0 0 " (POSITIONS) " 18" } preserveAspectRatio="none" aria-hidden="true" {
                    path.grid d=(grid) {}
                    path.limit d=(format!("M{:.0} 0v18", share(limit) * POSITIONS)) {}
                    path.runs d=(marks(checked)) {}
                }
                span.figure.surprise[*slowest > limit] { (style::time(*slowest)) }
            }
        }
    })
}

pub fn answers(overview: &Overview) -> Option<Markup> {
    let most = overview.answers.iter().map(|(_, count)| *count).max()?;
    Some(html! {
        p.faint { "How many tests have each answer." }
        div.chart {
            @for (answer, count) in &overview.answers {
                code.name { bdi { @if answer.is_empty() { "(empty)" } @else { (answer) } } }
                div.bar style=(format!("width:{:.1}%", 100.0 * *count as f64 / most as f64)) {}
                span.figure { (count) }
            }
        }
    })
}

pub fn bounds(all: &[Bounds]) -> Option<Markup> {
    (!all.is_empty()).then(|| html! {
        p.faint { "A rule can put a field's own bound out of reach. One that a test could reach is also a warning above." }
        div.scrolls { table {
            tr { th { "Field or rule" } th { "Least" } th { "Greatest" } }
            @for bounds in all {
                tr {
                    td { code { (printable(&bounds.name)) } }
                    @for end in &bounds.ends {
                        td { @match end {
                            Some((limit, _, true)) => { "✓ " (limit) },
                            Some((limit, Some(nearest), _)) => span.surprise { "✗ " (limit) ": the nearest is " (nearest) },
                            Some((limit, None, _)) => span.surprise { "✗ " (limit) ": in no test" },
                            None => {},
                        } }
                    }
                }
            }
        } }
    })
}
