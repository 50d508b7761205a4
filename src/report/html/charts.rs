//! The spread of answers, and the bounds reached.

use maud::{Markup, html};

use crate::input::spec::Bounds;
use crate::jobs::overview::Overview;
use crate::util::printable;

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
