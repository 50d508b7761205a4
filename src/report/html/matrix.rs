//! Solutions against tests, and the data that the script shows when a cell is opened.

use std::collections::HashMap;

use maud::{Markup, html};
use serde_json::{Value, json};

use super::solution::{name_of, verdict_of};
use crate::jobs::overview::{Overview, Preview};
use crate::jobs::verify::Checked;
use crate::judge::{Evidence, TestResult, option};
use crate::report::diff;
use crate::report::style::out_of;
use crate::util::Verdict::{self, *};
use crate::util::{excerpt, plural, printable, shell};

const MOST_CELLS: usize = 100_000;
/// For the details of all the failures, shared evenly by the solutions.
const DETAIL_BYTES: usize = 3 << 20;
const SIGNS: [(Verdict, &str, &str); 7] = [
    (Accepted, "·", "accepted"),
    (WrongAnswer, "W", "wrong answer"),
    (TimeLimit, "T", "time limit"),
    (MemoryLimit, "M", "memory limit"),
    (OutputLimit, "O", "output limit"),
    (RuntimeError, "R", "run-time error"),
    (JudgeError, "J", "judge error"),
];

pub fn shown_previews(overview: &Overview) -> &[Preview] {
    let most = MOST_CELLS / overview.verification.solutions.len().max(10);
    &overview.previews[..overview.previews.len().min(most)]
}

fn row<'c>(checked: &'c Checked, previews: &[Preview]) -> Vec<Option<&'c TestResult>> {
    let results: HashMap<_, _> =
        checked.judgement.tests.iter().map(|result| (&result.name, result)).collect();
    previews.iter().map(|preview| results.get(&preview.name).copied()).collect()
}

fn cell(verdict: Option<Verdict>) -> Markup {
    match SIGNS.iter().find(|(known, ..)| Some(*known) == verdict) {
        Some((verdict, sign, _)) => html!(i.(verdict) { (sign) }),
        None => html!(i {}),
    }
}

pub fn matrix(overview: &Overview) -> Option<Markup> {
    let (verification, previews) = (&overview.verification, shown_previews(overview));
    (!previews.is_empty()).then(|| html! {
        p.legend {
            @for (verdict, _, meaning) in SIGNS { span { (cell(Some(verdict))) " " (meaning) } }
            span { (cell(None)) " not run" }
        }
        div #matrix tabindex="0" aria-label="Verdicts by solution and test. The arrow keys move, and Enter opens a cell."
            style={ "--tests:" (previews.len()) } {
            div.row.heads {
                div.who { span.faint { "Click a cell to open it." } }
                div.cells { @for preview in previews { i { (printable(&preview.name)) } } }
            }
            @for checked in &verification.solutions {
                @let name = name_of(checked, verification);
                div.row {
                    div.who title=(name) {
                        (verdict_of(checked))
                        span.name { bdi { (name) } }
                        @if let Some((score, best)) = checked.judgement.score { span.faint { (out_of(score, best)) } }
                        @match checked.as_expected {
                            Some(true) => {},
                            Some(false) => b.surprise { "unexpected" },
                            None => span.faint { "skipped" },
                        }
                    }
                    div.cells { @for result in row(checked, previews) { (cell(result.map(|result| result.verdict))) } }
                }
            }
        }
        @if previews.len() < overview.previews.len() {
            p.faint { "Cut: these are the first " (previews.len()) " of " (plural(overview.previews.len(), "test")) "." }
        }
        @if let Some(pretests) = &verification.audit.pretests {
            p { @if pretests.are_fewest { "The fewest" } @else { "A few" } " tests that catch every wrong solution: " (excerpt(pretests.names.join(", ").as_bytes(), 2000)) "." }
        }
    })
}

pub fn data(overview: &Overview) -> Value {
    let (verification, previews) = (&overview.verification, shown_previews(overview));
    let test = |preview: &Preview| {
        json!({
            "name": printable(&preview.name),
            "origin": preview.origin.as_ref().map(printable),
            "description": preview.description,
            "option": shell::join(option("--test", &preview.name)),
            "input": preview.input,
            "answer": preview.answer,
            "isExact": preview.is_exact,
            "picture": preview.picture.as_ref().map(|picture| &picture.0),
        })
    };
    let solution = |checked: &Checked| {
        let mut room = DETAIL_BYTES / verification.solutions.len();
        let failure = checked.judgement.failure.as_ref();
        let claims = checked.solution.pitfall.iter().flat_map(|pitfall| &pitfall.claims);
        let claims = Vec::from_iter(claims.map(|claim| &claim.test));
        let run = |result: Option<&TestResult>| {
            let result = result?;
            // Only the failure that decides keeps a very long conversation.
            let deciding = failure.filter(|own| own.test.as_ref() == Some(&result.name));
            let evidence =
                deciding.and_then(|own| own.evidence.as_ref()).or(result.evidence.as_deref());
            let is_key = claims.contains(&&result.name) || deciding.is_some();
            let detail = (result.verdict != Accepted && (room > 0 || is_key))
                .then(|| detail(result, evidence));
            room =
                room.saturating_sub(detail.as_ref().map_or(0, |detail| detail.to_string().len()));
            Some(json!([
                result.verdict,
                result.cpu.as_micros().div_ceil(1000),
                result.memory.div_ceil(1 << 20),
                detail,
                result.was_stopped
            ]))
        };
        json!({
            "name": name_of(checked, verification),
            "command": overview.reproducer.judge(&checked.solution.source, None),
            "refusal": match &checked.judgement.verdict {
                Ok(CompileError) => failure.map(|failure| failure.reason.clone()),
                verdict => verdict.as_ref().err().map(|error| printable(&error.message)),
            },
            "runs": row(checked, previews).into_iter().map(run).collect::<Value>(),
        })
    };
    json!({
        "tests": previews.iter().map(test).collect::<Value>(),
        "solutions": verification.solutions.iter().map(solution).collect::<Value>(),
    })
}

fn detail(result: &TestResult, evidence: Option<&Evidence>) -> Value {
    let mut detail = json!({ "reason": printable(&result.reason) });
    if let Some(evidence) = evidence {
        detail["isCut"] = json!(evidence.is_transcript_cut);
        let diff = evidence
            .windows
            .as_ref()
            .map(|(expected, output)| json!(diff::lines(expected, output)));
        let texts = [
            ("transcript", evidence.transcript.as_ref()),
            ("wholeTranscript", evidence.long_transcript.as_ref()),
            ("laterInput", evidence.later_input.as_ref()),
            ("stderr", Some(&evidence.stderr)),
        ];
        let texts = texts
            .map(|(key, text)| (key, text.filter(|text| !text.is_empty()).map(|text| json!(text))));
        for (key, value) in texts.into_iter().chain([("diff", diff)]) {
            value.into_iter().for_each(|value| detail[key] = value);
        }
    }
    detail
}
