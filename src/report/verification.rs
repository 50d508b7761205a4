//! A verification as text: one line for each solution, and which tests catch which pitfall.

use super::style::{self, BAD, DOUBTFUL, FAINT, GOOD, STRONG, indent, paint};
use super::{subtasks, terminal};
use crate::jobs::verify::{Audit, Checked, Timing, Verification};
use crate::judge::Judgement;
use crate::problem::Behaviour;
use crate::util::{Verdict, plural, printable, text};

/// The list of tests that catch a pitfall is cut near this width.
const CATCHERS_WIDTH: usize = 60;

pub fn verification(verification: &Verification, in_full: bool) -> String {
    let path = style::path(&verification.path);
    let mut shown = paint(STRONG, &path);
    if let Some(name) = verification.name.as_ref().filter(|name| **name != path) {
        shown += &format!(": {}", printable(name));
    }
    shown.push('\n');
    if let Some(count) = verification.test_count {
        let valid = if verification.validated { ", all valid" } else { "" };
        let lock = if verification.wrote_lock { "; wrote tests.lock" } else { "" };
        let checks = match verification.check_count {
            0 => String::new(),
            count => format!("; {} of the validator or checker", plural(count, "check")),
        };
        shown += &format!("  {}{valid}{checks}{lock}\n", plural(count, "test"));
    }
    let label = |checked: &Checked| {
        let source = &checked.solution.source;
        style::path(source.strip_prefix(&verification.root).unwrap_or(source))
    };
    let widths = verification.solutions.iter().map(|checked| label(checked).chars().count());
    let width = widths.max().unwrap_or(0);
    for checked in &verification.solutions {
        shown += &indent(&solution(checked, &format!("{:<width$}", label(checked)), in_full), 2);
    }
    let row = |checked| (format!("{:<width$}", label(checked)), &checked.judgement);
    shown += &subtasks::table(&Vec::from_iter(verification.solutions.iter().map(row)));
    shown += &verification.timing.as_ref().map_or_else(String::new, timing);
    shown += &audit(&verification.audit);
    shown += &terminal::findings(&verification.findings);
    shown + &summary(verification, &path)
}

fn audit(Audit { pretests, closest }: &Audit) -> String {
    let closest = closest.iter().map(|closest| {
        let percent = 100.0 * closest.share;
        format!("  accepted solutions use at most {percent:.1}% of the float tolerance\n")
    });
    let pretests = pretests.iter().map(|pretests| {
        let programs = plural(pretests.program_count, "wrong program");
        let names = printable(pretests.names.join(", "));
        let which = if pretests.are_fewest { "the fewest" } else { "a few" };
        format!("  pretests, {which} that catch its {programs}: {names}\n")
    });
    closest.chain(pretests).collect()
}

fn timing(timing: &Timing) -> String {
    let name = |source: &std::path::Path| {
        printable(source.file_name().unwrap_or_default().as_encoded_bytes())
    };
    let ((slowest, source), limit) = (&timing.slowest_accepted, timing.limit.as_secs_f64());
    let (time, who) = (style::time(*slowest), name(source));
    let mut shown = format!("  time limit {limit} s: slowest accepted {time} ({who})");
    if let Some((fastest, source)) = &timing.fastest_too_slow {
        let margin = fastest.div_duration_f64(*slowest).floor();
        let (time, who) = (style::time(*fastest), name(source));
        shown += &format!(", fastest too slow {time} or more ({who}), {margin}× apart");
    }
    shown + &format!("; {}\n", timing.advice())
}

fn solution(checked: &Checked, label: &str, in_full: bool) -> String {
    let judgement = &checked.judgement;
    let mark = match checked.as_expected {
        Some(true) => paint(GOOD, "ok  "),
        Some(false) => paint(BAD, "FAIL"),
        None => paint(DOUBTFUL, "skip"),
    };
    let verdict = judgement
        .verdict
        .as_ref()
        .map_or_else(|_| "-- ".to_owned(), |verdict| style::verdict(*verdict));
    let caught = judgement.failed_tests().count();
    let is_meant_to_fail = caught > 0 && checked.solution.expect != [Verdict::Accepted];
    let note = if is_meant_to_fail { witness(checked) } else { terminal::usage(judgement) };
    let points = judgement.score.map(|(score, _)| format!("{score} points"));
    let part = (!checked.solution.only.is_empty() && !is_meant_to_fail)
        .then(|| format!("on {}", plural(judgement.test_count, "test")));
    let note = points.into_iter().chain(part).chain(note).collect::<Vec<_>>().join(", ");
    let mut shown = format!("{mark} {verdict} {label}  {note}").trim_end().to_owned() + "\n";
    if let Some(pitfall) = checked.solution.pitfall.as_ref().filter(|_| in_full) {
        shown += &indent(&printable(&pitfall.why), 9);
    }
    if is_meant_to_fail && judgement.tests.len() == judgement.test_count {
        let names = catchers(judgement, in_full);
        let list = format!("caught by {caught} of {}: {names}", judgement.test_count);
        shown += &indent(&paint(FAINT, list), 9);
    }
    shown.extend(not_run(checked).map(|note| indent(&paint(FAINT, note), 9)));
    match &judgement.failure {
        Some(failure) if checked.as_expected == Some(false) => {
            shown + &indent(&terminal::failure(failure), 9)
        }
        _ => shown,
    }
}

fn not_run(Checked { judgement, is_brief, .. }: &Checked) -> Option<String> {
    let (run, all) = (judgement.tests.len(), judgement.test_count);
    let rest = all.checked_sub(run).filter(|rest| *rest > 0 && run > 0)?;
    Some(match is_brief {
        true => format!(
            "{rest} of {all} tests not run to the end after the first timeout; --all-tests does that"
        ),
        false => format!("{rest} of {all} tests not run, since the result was settled"),
    })
}

/// The pitfall's own test, once it has been seen to do what the package says.
fn witness(checked: &Checked) -> Option<String> {
    let claims =
        &checked.solution.pitfall.as_ref().filter(|_| checked.as_expected == Some(true))?.claims;
    let fails = |name: &str| checked.judgement.failed_tests().any(|result| result.name == name);
    let test = &claims.iter().find(|claim| fails(&claim.test))?.test;
    let printed =
        claims.iter().filter(|claim| claim.test == *test).find_map(|claim| match &claim.does {
            Behaviour::Prints(printed) => {
                Some(format!("prints {}", text::snippet(printed.trim().as_bytes(), 30)))
            }
            _ => None,
        });
    Some(format!("{} on {}", printed.as_deref().unwrap_or("fails"), printable(test)))
}

/// Every test by name, or else the first few plan entries.
fn catchers(judgement: &Judgement, in_full: bool) -> String {
    let mut names = Vec::new();
    for entry in judgement.tests.chunk_by(|a, b| a.entry == b.entry && !in_full) {
        match entry.iter().filter(|result| result.verdict != Verdict::Accepted).collect::<Vec<_>>()
            [..]
        {
            [] => {}
            [only] => names.push(only.name.clone()),
            ref several => names.push(format!("{} ×{}", several[0].entry, several.len())),
        }
    }
    let mut width = 0;
    let fits = |name: &&String| {
        width += name.len() + 2;
        in_full || width <= CATCHERS_WIDTH
    };
    let listed = names.iter().take_while(fits).count().max(1);
    names[..listed].join(", ") + if listed < names.len() { ", …" } else { "" }
}

fn summary(verification: &Verification, path: &str) -> String {
    let errors = verification.errors().count();
    let count = |wanted| {
        verification.solutions.iter().filter(|checked| checked.as_expected == wanted).count()
    };
    let mut parts = vec![match errors {
        0 => format!("{} as expected", plural(count(Some(true)), "solution")),
        _ => plural(errors, "error"),
    }];
    parts.extend((count(None) > 0).then(|| format!("{} skipped", count(None))));
    let warnings = verification.findings.len() - errors;
    parts.extend((warnings > 0).then(|| plural(warnings, "warning")));
    let word = if errors == 0 { paint(GOOD, "verified") } else { paint(BAD, "failed") };
    let cached = verification.solutions.iter().filter(|checked| checked.is_cached).count();
    let cached = if cached > 0 {
        format!("; {cached} unchanged and not run again without --rerun")
    } else {
        String::new()
    };
    format!("{word} {path}: {}{cached}\n", parts.join(", "))
}
