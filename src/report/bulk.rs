//! The results of a bulk run: as lines for a person, as JSON and as CSV.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::style::{self, DOUBTFUL, FAINT, STRONG, paint};
use super::{json, terminal};
use crate::jobs::bulk::{FORMAT, Mark, Results, SavedResult, Tally};
use crate::jobs::rejudge::Arrival;
use crate::judge::Judgement;
use crate::util::{Verdict, plural, printable, text};

const COLUMNS: [&str; 13] = [
    "problem",
    "id",
    "path",
    "verdict",
    "score",
    "test",
    "cpu_ms",
    "memory_kib",
    "message",
    "worker",
    "same_as",
    "earlier_verdict",
    "earlier_score",
];
const MESSAGE_BYTES: usize = 500;
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

pub fn result(Arrival { judgement, label, worker, same_as, .. }: &Arrival<'_>) -> Value {
    let same_as = same_as.map(Path::to_string_lossy);
    let mut value = json::judgement(judgement);
    let test = judgement.failure.as_ref().and_then(|failure| failure.test.as_deref());
    let more = [
        ("problem", Some(&*label.problem)),
        ("id", label.id.as_deref()),
        ("job", label.job.as_deref()),
        ("worker", *worker),
        ("same_as", same_as.as_deref()),
        ("test", test),
    ];
    more.into_iter().for_each(|(key, text)| value[key] = text.into());
    value
}

pub fn line(
    judgement: &Judgement,
    problem: Option<&str>,
    worker: Option<&str>,
    in_full: bool,
) -> String {
    let whole = terminal::judgement(judgement, false);
    let (first, rest) = whole.split_once('\n').unwrap_or((&whole, ""));
    let test = judgement.failure.as_ref().and_then(|failure| failure.test.as_ref());
    let notes = [
        problem.map(|name| format!("problem {name}")),
        test.map(|name| format!("fails {name}")),
        worker.map(|name| format!("on {name}")),
    ];
    let notes = Vec::from_iter(notes.into_iter().flatten()).join(", ");
    let notes = if notes.is_empty() { notes } else { format!("  {}", paint(FAINT, notes)) };
    let needs_reason = in_full
        || judgement.verdict.as_ref().is_ok_and(|verdict| *verdict == Verdict::JudgeError)
        || judgement.verdict.is_err();
    format!("{first}{notes}\n{}", if needs_reason { rest } else { "" })
}

pub fn summary(tally: &Tally) -> String {
    let kind = |(verdict, count): &(Option<Verdict>, usize)| {
        verdict.map_or(format!("{count} not judged"), |verdict| format!("{count} {verdict}"))
    };
    let total = tally.verdicts.iter().map(|(_, count)| count).sum();
    let kinds = Vec::from_iter(tally.verdicts.iter().map(kind)).join(", ");
    let mut shown = format!("{}: {kinds}", paint(STRONG, plural(total, "submission")));
    for (count, what) in
        [(tally.copies, "the same as another"), (tally.resumed, "from the interrupted run")]
    {
        shown.extend((count > 0).then(|| format!("; {count} {what}")));
    }
    shown.push('\n');
    let Some(comparison) = &tally.comparison else { return shown };
    shown += &paint(STRONG, format_args!("{} changed", comparison.changes.len()));
    for (count, what) in [
        (comparison.new_count(), "not in the earlier run"),
        (comparison.gone, "only in the earlier run"),
    ] {
        shown.extend((count > 0).then(|| format!("; {count} {what}")));
    }
    let mark = |Mark { verdict, score }: Mark| {
        verdict.map_or_else(|| paint(DOUBTFUL, "-- "), style::verdict)
            + &score.map_or_else(String::new, |score| format!(" {score}"))
    };
    for (before, now) in &comparison.changes {
        let names =
            Vec::from_iter(now.problem.iter().chain(&now.id).chain([&now.path]).map(printable));
        shown += &format!("\n  {} → {}  {}", mark(*before), mark(now.mark()), names.join("  "));
    }
    shown + "\n"
}

pub fn write_json(
    out: &mut dyn Write,
    results @ Results { tally, .. }: &Results,
) -> io::Result<()> {
    let change = |(before, now): &(Mark, SavedResult)| json!({ "problem": now.problem, "id": now.id, "path": now.path, "before": before, "after": now.mark() });
    let comparison = tally.comparison.as_ref().map(|comparison| {
        json!({ "changes": comparison.changes.iter().map(change).collect::<Value>(), "new": comparison.new_count(), "gone": comparison.gone })
    });
    write!(out, r#"{{"format":{FORMAT},"comparison":{},"submissions":["#, json!(comparison))?;
    for (index, result) in results.each().enumerate() {
        write!(out, "{}\n{}", if index > 0 { "," } else { "" }, result?)?;
    }
    out.write_all(b"\n]}\n")
}

pub fn write_csv(out: &mut dyn Write, results @ Results { tally, .. }: &Results) -> io::Result<()> {
    // Without a byte-order mark, Excel does not read UTF-8.
    out.write_all("\u{feff}".as_bytes())?;
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(COLUMNS)?;
    for (index, result) in results.each().enumerate() {
        let mut result = result?;
        for key in ["cpu_ms", "memory_kib"] {
            let figures = result["tests"].as_array().into_iter().flatten().map(|test| &test[key]);
            result[key] = figures
                .max_by(|a, b| a.as_f64().unwrap_or(0.0).total_cmp(&b.as_f64().unwrap_or(0.0)))
                .cloned()
                .into();
        }
        if let Some(mark) =
            tally.comparison.as_ref().and_then(|comparison| comparison.earlier[index])
        {
            (result["earlier_verdict"], result["earlier_score"]) =
                (json!(mark.verdict), json!(mark.score));
        }
        if result["message"].is_null() {
            result["message"] = result["error"]["message"].clone();
        }
        csv.write_record(COLUMNS.map(|key| match &result[key] {
            Value::Null => String::new(),
            Value::String(said) => as_text(said),
            number => number.to_string(),
        }))?;
    }
    csv.flush()
}

/// Puts an apostrophe wherever a spreadsheet would see a formula, or would change a name into a date or a number.
fn as_text(cell: &str) -> String {
    let is_formula = |part: &str| {
        part.trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    let cell = text::snippet(cell.as_bytes(), MESSAGE_BYTES).replace('\t', "\\t");
    // Some split the line at semicolons, whatever the quotes say.
    let parts = cell
        .split(';')
        .map(|part| if is_formula(part) { format!("'{part}") } else { part.to_owned() });
    let (cell, lowercase) = (Vec::from_iter(parts).join(";"), cell.to_lowercase());
    let mut words = lowercase
        .split(|c: char| c.is_ascii_digit() || " .,:/%$()+-".contains(c))
        .filter(|word| !word.is_empty());
    let is_notation = |word: &str| {
        ["e", "t", "am", "pm"].contains(&word)
            || word.len() <= 9 && MONTHS.iter().any(|month| word.starts_with(month))
    };
    let looks_numeric = cell.contains(|c: char| c.is_ascii_digit()) && words.all(is_notation);
    let survives =
        cell.len() < 12 && cell.parse::<u64>().is_ok_and(|number| number.to_string() == cell);
    if looks_numeric && !survives && !cell.starts_with('\'')
        || ["true", "false"].contains(&&*lowercase)
    {
        format!("'{cell}")
    } else {
        cell
    }
}

#[cfg(test)]
mod tests {
    use super::as_text;

    #[test]
    fn a_spreadsheet_gets_text() {
        for guarded in [
            "=1+1",
            " +1",
            "-2",
            "@SUM(A1)",
            "＝1",
            "007",
            "1e5",
            "1-2",
            "3/4",
            "dec-1",
            "1.50",
            "123456789012345678",
            "TRUE",
        ] {
            assert_eq!(as_text(guarded), format!("'{guarded}"));
        }
        for plain in ["", "17", "a.cpp", "big-3", "2x2", "secret/01", "line 1: expected `-1`"] {
            assert_eq!(as_text(plain), plain);
        }
        assert_eq!(as_text("a;=1\n=2\t=3"), "a;'=1\\n=2\\t=3");
    }
}
