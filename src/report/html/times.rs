//! Running times against the limit.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use maud::{Markup, html};

use super::solution::{name_of, short_path, verdict_of};
use crate::jobs::overview::Overview;
use crate::jobs::verify::{Checked, Timing, Verification};
use crate::judge::TestResult;
use crate::report::style;

const FASTEST: Duration = Duration::from_micros(300);
/// The axis has this many positions, and runs that share one share a mark.
const POSITIONS: f64 = 500.0;

pub fn times(overview: &Overview) -> Option<Markup> {
    let (verification, limit) = (&overview.verification, overview.limits.time);
    let slowest = |checked: &Checked| {
        checked.judgement.tests.iter().map(|result| (result.was_stopped, result.cpu)).max()
    };
    let rows = Vec::from_iter(
        verification.solutions.iter().filter_map(|checked| Some((checked, slowest(checked)?))),
    );
    let span = (3 * limit).div_duration_f64(FASTEST).ln();
    let share = |time: Duration| (time.div_duration_f64(FASTEST).ln() / span).clamp(0.002, 0.998);
    let marks = |checked: &Checked, was_stopped: bool| -> String {
        let runs = checked.judgement.tests.iter().filter(|own| own.was_stopped == was_stopped);
        let places = runs.map(|own: &TestResult| (share(own.cpu) * POSITIONS) as u32);
        let shape = if was_stopped { "l8 5l-8 5z" } else { "v10" };
        BTreeSet::from_iter(places).iter().map(|x| format!("M{x} 4{shape}")).collect()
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
        @if let Some(timing) = &verification.timing { (separation(timing, verification)) }
        p.faint { "One mark for each run's CPU time, on a logarithmic scale. An arrow is a run that was stopped, and would have gone on. The slowest run is on the right." }
        div.chart {
            span {}
            div.axis {
                @for &tick in &ticks { span style=(left(tick)) { (label(tick)) } }
                b style=(left(limit)) { "limit " (label(limit)) }
            }
            span {}
            @for (checked, (was_stopped, slowest)) in &rows {
                div.who { (verdict_of(checked)) span.name { bdi { (name_of(checked, verification)) } } }
                svg viewBox={ "0 0 " (POSITIONS) " 18" } preserveAspectRatio="none" aria-hidden="true" {
                    path.grid d=(grid) {}
                    path.limit d=(format!("M{:.0} 0v18", share(limit) * POSITIONS)) {}
                    path.runs d=(marks(checked, false)) {}
                    @if *was_stopped { path.stopped d=(marks(checked, true)) {} }
                }
                span.figure.surprise[*slowest > limit] { @if *was_stopped { "stopped at " } (style::time(*slowest)) }
            }
        }
    })
}

/// In words.
fn separation(timing: &Timing, verification: &Verification) -> Markup {
    let who = |source: &Path| short_path(source, verification);
    let (slowest, source) = &timing.slowest_accepted;
    let has_room = timing.warnings().next().is_none();
    let summary = match &timing.fastest_too_slow {
        _ if *slowest > timing.limit => {
            "The limit does not separate right from slow: a right solution is over it."
        }
        None if has_room => {
            "Right solutions pass with room to spare, but no slow solution shows that the limit stops one."
        }
        None => {
            "Right solutions pass with little room, and no slow solution shows that the limit stops one."
        }
        Some(_) if has_room => "The limit separates right from slow.",
        Some(_) => {
            "The limit only just separates right from slow, so another machine may judge otherwise."
        }
    };
    html! { p #separation {
        b { (summary) }
        " The slowest right solution, " (who(source)) ", takes " (style::time(*slowest)) "."
        @if let Some((fastest, source)) = &timing.fastest_too_slow {
            " The fastest of the slow ones, " (who(source)) ", takes " (style::time(*fastest)) " or more."
        }
        @if !has_room { " Advice: " (timing.advice()) "." }
    } }
}
