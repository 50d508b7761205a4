//! The result of `harden`: each hole as a change of the source, beside the input that proves it.

use std::path::Path;
use std::sync::Arc;

use anstyle::{AnsiColor, Style};
use serde_json::{Value, json};
use similar::{ChangeTag, TextDiff};

use super::json::{milliseconds, path, text};
use super::style::{self, BAD, DOUBTFUL, FAINT, GOOD, STRONG, indent, paint};
use crate::jobs::harden::{Hardening, Hole, SlowSearch, Suspect, SuspectKind, SuspectStatus};
use crate::search::Candidate;
use crate::util::{head, plural, printable, snippet};

const HOLES_SHOWN: usize = 12;
const LINES_SHOWN: usize = 12;
const CODE_WIDTH: usize = 76;
/// A wider input goes under the code.
const INPUT_WIDTH: usize = 36;

type Line = (Style, String);

pub fn hardening(hardening: &Hardening, in_full: bool) -> String {
    let most = if in_full { usize::MAX } else { HOLES_SHOWN };
    let mut shown: String = hardening
        .holes
        .iter()
        .take(most)
        .map(|found| hole("hole", found, &hardening.root, &hardening.names))
        .collect();
    if let Some(more @ 1..) = hardening.holes.len().checked_sub(most) {
        shown += &format!("… and {}; -v shows them all\n\n", plural(more, "more hole"));
    }
    shown.extend(hardening.disputes.iter().map(|found| dispute(found, &hardening.root)));
    for (suspect, _) in hardening.suspects.iter().filter(|(suspect, status)| {
        in_full && *status == SuspectStatus::Unresolved && is_counted(suspect)
    }) {
        let name = printable(suspect.describe(&hardening.root));
        shown += &format!("{} {name}\n", paint(DOUBTFUL, "unresolved"));
        shown += &indent(&beside(&code(suspect), &[]), 4);
    }
    let is_open =
        |search: &&SlowSearch| hardening.holes.iter().all(|hole| hole.suspect.path != search.path);
    shown.extend(hardening.slow.iter().filter(is_open).map(slow));
    shown + &table(hardening, &hardening.root) + &summary(hardening)
}

pub fn dispute(found: &Hole, root: &Path) -> String {
    hole("dispute", found, root, &[])
        + "    It or the reference is wrong, or the validator allows too much. Such inputs are not added.\n\n"
}

fn is_counted(suspect: &Suspect) -> bool {
    matches!(suspect.kind, SuspectKind::Mutant { .. } | SuspectKind::Submission)
}

fn hole(
    title: &str,
    Hole { suspect, proof, unvalidated, test }: &Hole,
    root: &Path,
    names: &[String],
) -> String {
    let witness = &proof.candidate;
    let input = |title: &str, bytes: &[u8]| {
        let mut lines = vec![(FAINT, format!("{title} ({}):", style::size(bytes.len() as u64)))];
        lines.extend(head(bytes, LINES_SHOWN).lines().map(|line| (Style::new(), line.to_owned())));
        lines
    };
    let mut body = beside(&code(suspect), &input("input", &witness.input));
    let reason = printable(head(proof.outcome.reason.as_bytes(), 3).trim_end());
    body += &format!("{} {reason}\n", style::verdict(proof.outcome.verdict));
    if let Some(smaller) = unvalidated {
        body += &beside(&[], &input("it also fails this, which no validator has checked", smaller));
    }
    let stopper = test
        .and_then(|test| names.get(test))
        .map_or_else(String::new, |name| format!("; new test `{name}` stops it"));
    let how = if witness.is_shrunk { "shrunk from" } else { "from" };
    let origin = format!("{how} {}{stopper}", witness.origin);
    let title = format!("{} {}", paint(BAD, title), paint(STRONG, suspect.describe(root)));
    format!("{title}\n{}\n", indent(&(body + &paint(FAINT, origin)), 4))
}

/// The lines that a mutant changes, without their common indentation.
fn code(suspect: &Suspect) -> Vec<Line> {
    let Some((old, new)) = suspect.change() else { return Vec::new() };
    let [old, new] = [old, &new].map(String::from_utf8_lossy);
    let diff = TextDiff::from_lines(&*old, &*new);
    let changes =
        Vec::from_iter(diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal));
    let margin = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = changes.iter().map(|change| margin(change.value())).min().unwrap_or(0);
    let mut lines = Vec::from_iter(changes.iter().take(LINES_SHOWN).map(|change| {
        let is_old = change.tag() == ChangeTag::Delete;
        let (sign, colour) = if is_old { ('-', AnsiColor::Red) } else { ('+', AnsiColor::Green) };
        let (number, code) = (
            change.old_index().or(change.new_index()).unwrap_or(0) + 1,
            change.value()[shared..].trim_end().replace('\t', "    "),
        );
        (colour.on_default(), format!("{number:>3} {sign} {}", snippet(code.as_bytes(), 200)))
    }));
    lines.extend((changes.len() > LINES_SHOWN).then(|| (FAINT, "    …".to_owned())));
    lines
}

/// In two columns if both are narrow enough, and otherwise one after the other.
fn beside(left: &[Line], right: &[Line]) -> String {
    let width =
        |lines: &[Line]| lines.iter().map(|(_, line)| line.chars().count()).max().unwrap_or(0);
    if left.is_empty() || right.is_empty() || width(left) > CODE_WIDTH || width(right) > INPUT_WIDTH
    {
        return left.iter().chain(right).map(|(style, line)| paint(*style, line) + "\n").collect();
    }
    let cell = |lines: &[Line], row: usize, width: usize| {
        let (style, line) = lines.get(row).cloned().unwrap_or_default();
        paint(style, format_args!("{line:<width$}"))
    };
    (0..left.len().max(right.len()))
        .map(|row| format!("{}  │ {}\n", cell(left, row, width(left)), cell(right, row, 0)))
        .collect()
}

fn slow(search: &SlowSearch) -> String {
    let best = search.longest.as_ref().map_or_else(String::new, |(time, origin)| {
        format!("; the slowest takes {}: {}", style::time(*time), printable(origin))
    });
    let (path, on_tests) = (style::path(&search.path), style::time(search.longest_test));
    let tried = plural(search.tried, "new input");
    format!(
        "{} {path} should be too slow, but needs {on_tests} for the tests and is in time on {tried}{best}\n",
        paint(DOUBTFUL, "unresolved")
    )
}

fn table(hardening: &Hardening, root: &Path) -> String {
    let mutants = hardening.suspects.iter().filter(|(suspect, _)| suspect.is_mutant());
    let mut paths = Vec::from_iter(mutants.map(|(suspect, _)| &suspect.path));
    paths.sort();
    paths.dedup();
    let row = |label: String, is_wanted: &dyn Fn(&Suspect) -> bool| {
        let counts = hardening.counts(is_wanted);
        if counts == [0; 5] {
            String::new()
        } else {
            counts.map(|count| format!("{count:>11}")).concat() + &format!("  {label}\n")
        }
    };
    let label = |path: &Path| {
        format!("mutants of {}", style::path(path.strip_prefix(root).unwrap_or(path)))
    };
    let rows: String = paths
        .iter()
        .map(|&path| row(label(path), &|suspect| suspect.is_mutant() && suspect.path == *path))
        .collect();
    let rows = rows
        + &row("submissions".to_owned(), &|suspect| {
            matches!(suspect.kind, SuspectKind::Submission)
        });
    let titles = ["killed", "holes", "unresolved", "untried", "dropped"]
        .map(|title| format!("{title:>11}"))
        .concat();
    if rows.is_empty() { rows } else { format!("{}\n{rows}", paint(FAINT, titles)) }
}

fn summary(hardening: &Hardening) -> String {
    let (tests, time) = (plural(hardening.test_count, "test"), style::time(hardening.elapsed));
    let (tried, all) = hardening.tried();
    let found = match hardening.holes.len() {
        0 if tried == 0 => paint(DOUBTFUL, "nothing is known of holes"),
        0 => paint(if tried == all { GOOD } else { DOUBTFUL }, "no hole proved"),
        count => paint(BAD, format_args!("{} proved", plural(count, "hole"))),
    };
    let disputes = Some(hardening.disputes.len())
        .filter(|count| *count > 0)
        .map_or_else(String::new, |count| format!(", and {}", plural(count, "dispute")));
    let mut shown = format!(
        "tried {tried} of {}: {found} in {tests}{disputes} ({time}, seed {})\n",
        plural(all, "program"),
        hardening.seed
    );
    if !hardening.is_finished() {
        let why = if hardening.is_interrupted { "interrupted" } else { "out of time" };
        shown += &format!(
            "{} the same command goes on from here\n",
            paint(DOUBTFUL, format_args!("{why}:"))
        );
    }
    let new = plural(hardening.tests.len(), "new test");
    shown.extend(
        hardening.written.iter().map(|folder| format!("wrote {new} to {}\n", style::path(folder))),
    );
    match (&hardening.changed[..], &hardening.names[..]) {
        (_, []) => shown,
        ([], _) => shown + &format!("--apply adds {new}, which would stop every hole\n"),
        (paths, _) => {
            let paths: String =
                paths.iter().map(|path| format!("  {}\n", style::path(path))).collect();
            shown
                + &format!(
                    "added {new}; `rinkside verify` shows what the other solutions make of that\n{paths}"
                )
        }
    }
}

pub fn hardening_json(hardening: &Hardening) -> Value {
    let counts = |is_wanted: &dyn Fn(&Suspect) -> bool| {
        let [killed, holes, unresolved, untried, dropped] = hardening.counts(is_wanted);
        json!({ "total": killed + holes + unresolved, "killed": killed, "holes": holes, "unresolved": unresolved, "untried": untried, "dropped": dropped })
    };
    let hole = |found: &Hole| hole_json(found, &hardening.root, &hardening.names);
    let slow = |search: &SlowSearch| {
        json!({
            "path": path(&search.path),
            "longest_test_ms": milliseconds(search.longest_test),
            "tried": search.tried,
            "longest_ms": search.longest.as_ref().map(|(time, _)| milliseconds(*time)),
            "origin": search.longest.as_ref().map(|(_, origin)| origin),
        })
    };
    let unresolved = hardening
        .suspects
        .iter()
        .filter(|(suspect, status)| *status == SuspectStatus::Unresolved && is_counted(suspect));
    let test = |(witness, name): (&Arc<Candidate>, &String)| json!({ "name": name, "input": text(&witness.input), "answer": text(&witness.answer) });
    json!({
        "seed": hardening.seed.to_string(),
        "finished": hardening.is_finished(),
        "mutants": counts(&Suspect::is_mutant),
        "submissions": counts(&|suspect| matches!(suspect.kind, SuspectKind::Submission)),
        "holes": hardening.holes.iter().map(hole).collect::<Value>(),
        "disputes": hardening.disputes.iter().map(hole).collect::<Value>(),
        "unresolved": unresolved.map(|(suspect, _)| program_json(suspect, &hardening.root)).collect::<Value>(),
        "slow": hardening.slow.iter().map(slow).collect::<Value>(),
        "tests": hardening.tests.iter().zip(&hardening.names).map(test).collect::<Value>(),
        "applied": hardening.changed.iter().map(|changed| path(changed)).collect::<Value>(),
    })
}

fn program_json(suspect: &Suspect, root: &Path) -> Value {
    let kind = match suspect.kind {
        SuspectKind::Mutant { .. } => "mutant",
        SuspectKind::Submission => "submission",
        SuspectKind::Accepted => "accepted",
        SuspectKind::TooSlow => "slow",
    };
    let (mutation, diff) = (suspect.describe(root), suspect.unified_diff());
    json!({ "kind": kind, "mutation": mutation, "path": path(&suspect.file()), "line": suspect.line(), "diff": diff })
}

/// `names` are those of the new tests.
pub fn hole_json(
    Hole { suspect, proof, unvalidated, test }: &Hole,
    root: &Path,
    names: &[String],
) -> Value {
    let mut value = program_json(suspect, root);
    let details = [
        ("input", text(&proof.candidate.input)),
        ("expected", text(&proof.candidate.answer)),
        ("output", text(&proof.outcome.run.stdout)),
        ("verdict", json!(proof.outcome.verdict)),
        ("message", proof.outcome.reason.clone().into()),
        ("origin", proof.candidate.origin.clone().into()),
        ("shrunk", proof.candidate.is_shrunk.into()),
        ("unvalidated", unvalidated.as_deref().map(text).into()),
        ("test", test.and_then(|test| names.get(test).cloned()).into()),
    ];
    details.into_iter().for_each(|(key, detail)| value[key] = detail);
    value
}
