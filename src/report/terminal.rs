//! Results as text for a person.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::diff::diff;
use super::style::{self, BAD, DOUBTFUL, FAINT, GOOD, STRONG, indent, out_of, paint};
use crate::generators::{self, Accepts};
use crate::jobs::doctor::Diagnosis;
use crate::jobs::stress::{FailedInput, StressResult};
use crate::jobs::verify::{Finding, Severity};
use crate::judge::{Failure, Judgement};
use crate::search::{Ending, Shrinking};
use crate::util::{Error, Place, Verdict, plural, printable, text};

/// A longer line of a file is not quoted.
const LONGEST_QUOTE: usize = 2000;

pub fn error(error: &Error) -> String {
    diagnostic(Level::ERROR, error)
}

pub fn warning(warning: &Error) -> String {
    diagnostic(Level::WARNING, warning)
}

pub fn findings(findings: &[Finding]) -> String {
    let show = |Finding { severity, error: own }: &Finding| {
        if *severity == Severity::Error { error(own) } else { warning(own) }
    };
    findings.iter().map(show).collect()
}

fn diagnostic(level: Level<'_>, error: &Error) -> String {
    let title = printable(&error.message);
    let quoted = error.place.as_deref().filter(|place| can_quote(place));
    let title = match &error.place {
        Some(place) if quoted.is_none() => format!("{}: {title}", printable(place.to_string())),
        _ => title,
    };
    let mut group = Group::with_title(level.primary_title(title));
    if let Some(place) = quoted {
        let snippet = Snippet::source(&*place.text).path(style::path(&place.path));
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(place.span.clone())));
    }
    let mut shown = Renderer::styled().render(&[group]) + "\n";
    if let Some(help) = &error.help {
        shown += &format!("  {} {}\n", paint(STRONG, "help:"), printable(help));
    }
    let line = error.place.as_ref().and_then(|place| place.text.lines().nth(place.line() - 1));
    let note = line.and_then(text::invisible_in);
    shown + &note.map(|note| format!("  {} {note}\n", paint(STRONG, "note:"))).unwrap_or_default()
}

fn can_quote(place: &Place) -> bool {
    let Some(spanned) = place.text.get(place.span.clone()) else { return false };
    let lines = place.text.split('\n').skip(place.line() - 1).take(spanned.split('\n').count());
    let is_plain = |text: &str| text.len() < LONGEST_QUOTE && printable(text) == text;
    lines.clone().next().is_some_and(|first| !first.is_empty())
        && lines.chain([spanned]).all(is_plain)
}

/// The time and memory of the most demanding tests.
pub fn usage(judgement: &Judgement) -> Option<String> {
    let cpu = judgement.tests.iter().map(|result| result.cpu).max()?;
    let memory = judgement.tests.iter().map(|result| result.memory).max()?;
    Some(format!("{}, {}", style::time(cpu), style::size(memory)))
}

/// One line, and then the failure, if there is one.
pub fn judgement(judgement: &Judgement, every_test: bool) -> String {
    let path = paint(STRONG, style::path(&judgement.source));
    let verdict = match &judgement.verdict {
        Ok(verdict) => style::verdict(*verdict),
        Err(cause) => {
            let cause = indent(&error(cause), 4);
            return format!("{} {path}  not judged\n{cause}", paint(DOUBTFUL, "-- "));
        }
    };
    let mut shown = format!("{verdict} {path}");
    if let Some(usage) = usage(judgement) {
        let passed =
            judgement.tests.iter().filter(|result| result.verdict == Verdict::Accepted).count();
        let count = if let Some((score, points)) = judgement.score {
            format!("{} points", out_of(score, points))
        } else if judgement.tests.len() < judgement.test_count && judgement.groups.is_empty() {
            format!("stopped at test {} of {}", judgement.tests.len(), judgement.test_count)
        } else {
            format!("passed {passed} of {}", plural(judgement.test_count, "test"))
        };
        shown += &format!("  {count}, {usage}");
    }
    shown.push('\n');
    if judgement.graded == Some(Verdict::Accepted) && judgement.failure.is_some() {
        shown += "    the package's grader calls this partly accepted\n";
    }
    for group in
        judgement.groups.iter().filter(|group| judgement.score.is_some() && !group.has_subgroups)
    {
        let verdict = group.verdict.map_or_else(|| "-- ".to_owned(), style::verdict);
        let note = if group.counts { "" } else { " (a group that it requires failed)" };
        let (name, score) = (printable(&group.name), out_of(group.score, group.points));
        shown += &format!("    {verdict} group {name}: {score}{note}\n");
    }
    for result in judgement.tests.iter().filter(|_| every_test) {
        let (time, memory) = (style::time(result.cpu), style::size(result.memory));
        let (verdict, name) = (style::verdict(result.verdict), printable(&result.name));
        shown += &format!("    {verdict} {time:>8} {memory:>8}  {name}\n");
    }
    let found = judgement.failure.as_ref().map(|found| failure_text(found, every_test));
    shown + &indent(&found.unwrap_or_default(), 4)
}

pub fn still_failing(judgement: &Judgement) -> String {
    let Some(found) = &judgement.failure else { return String::new() };
    let path = paint(STRONG, style::path(&judgement.source));
    let (verdict, details) = (style::verdict(found.verdict), indent(&failure(found), 4));
    format!("{verdict} {path}  still fails, on a test that was run first\n{details}")
}

pub fn failure(failure: &Failure) -> String {
    failure_text(failure, false)
}

fn failure_text(failure: &Failure, in_full: bool) -> String {
    let reason = printable(&failure.reason);
    let mut shown = match failure.subject.as_str() {
        "" => format!("{reason}\n"),
        subject => format!("{}: {reason}\n", printable(subject)),
    };
    let mut section =
        |title: &str, body: &str| shown += &format!("{}\n{}", paint(FAINT, title), indent(body, 2));
    if let Some(evidence) = &failure.evidence {
        section(&format!("input ({}):", style::size(evidence.input_size as u64)), &evidence.input);
        if let Some(input) = &evidence.later_input {
            section("input of the failing pass:", input);
        }
        if let Some(transcript) = &evidence.transcript {
            let long = evidence.long_transcript.as_ref().filter(|_| in_full);
            let more = if evidence.is_transcript_cut && !in_full {
                "; `judge -v` shows it all"
            } else {
                ""
            };
            let title = format!("transcript (< interactor, > solution{more}):");
            section(&title, long.unwrap_or(transcript));
        }
        if let Some((expected, output)) = &evidence.windows {
            section("first difference (- expected, + output):", &diff(expected, output));
        }
        if !evidence.stderr.is_empty() {
            section("standard error:", &evidence.stderr);
        }
    }
    section("reproduce:", &printable(&failure.command));
    shown
}

pub fn search(search: &StressResult) -> String {
    let (path, time) = (paint(STRONG, style::path(&search.source)), style::time(search.elapsed));
    let seed = search.seed.map_or_else(|| "this input".to_owned(), |seed| format!("seed {seed}"));
    let Some(found) = &search.found else {
        let mut inputs = plural(search.iterations, "input");
        if search.auto_iterations > 0 {
            inputs += &format!(", and {} from `auto`,", search.auto_iterations);
        }
        let extent = if search.is_stress { format!("{inputs} in {time} ({seed})") } else { seed };
        return format!("{} {path}  passed {extent}\n", style::verdict(Verdict::Accepted));
    };
    let mut shown = format!("{} {path}", style::verdict(found.case.failure.verdict));
    if search.is_stress && search.iterations > 0 {
        shown += &format!(
            "  failed on input {} after {time} (stress {seed})",
            search.iterations + search.auto_iterations
        );
    }
    shown.push('\n');
    if found.is_flaky {
        let advice = "it does not fail this way on every run; look for uninitialised memory, randomness or a race";
        shown += &format!("    {} {advice}\n", paint(DOUBTFUL, "flaky:"));
    }
    let details = found.shrunk.as_ref().map(|(case, how)| shrunk(&found.case, case, how));
    shown += &indent(&details.unwrap_or_else(|| failure(&found.case.failure)), 4);
    for (verb, path) in [("saved as", &search.saved), ("wrote", &search.written)] {
        shown += &path
            .as_ref()
            .map_or_else(String::new, |path| format!("{verb} {}\n", style::path(path)));
    }
    shown
}

fn shrunk(original: &FailedInput, case: &FailedInput, shrunk: &Shrinking) -> String {
    let ending = match shrunk.ending {
        Ending::Finished => "",
        Ending::OutOfTime => "; out of time, and --shrink-seconds gives it more",
        Ending::Interrupted => "; interrupted",
    };
    if case.input == original.input {
        return format!("{}shrinking found nothing smaller{ending}\n", failure(&original.failure));
    }
    let [before, after] = [original, case].map(|case| style::size(case.input.len() as u64));
    let (subject, time) = (printable(&original.failure.subject), style::time(shrunk.elapsed));
    let mut shown = format!("{subject}: shrunk from {before} to {after} in {time}{ending}\n");
    if !shrunk.is_validated {
        shown += &format!(
            "{} with no --validator, check that the result is a legal input\n",
            paint(DOUBTFUL, "unvalidated:")
        );
    }
    shown += &failure(&case.failure);
    let command = printable(&original.failure.command);
    shown + &format!("{}\n  {command}\n", paint(FAINT, "reproduce the original:"))
}

pub fn comparison(verdict: Verdict, message: Option<&str>) -> String {
    format!("{} {}", style::verdict(verdict), printable(message.unwrap_or_default()))
        .trim_end()
        .to_owned()
        + "\n"
}

pub fn families() -> String {
    let (mut shown, all) = (String::new(), generators::families().collect::<Vec<_>>());
    let names = |family: &generators::Family| {
        family.params.iter().map(|param| (param.name, param.default)).collect::<Vec<_>>()
    };
    for alike in all.chunk_by(|a, b| names(a) == names(b)) {
        for family in alike {
            let name = paint(STRONG, format_args!("{:<26}", family.name));
            shown += &format!("{name} {}\n", family.about);
        }
        for param in alike[0].params {
            let choices = if let Accepts::Words(words) = param.accepts {
                format!(": {}", words.join(", "))
            } else {
                String::new()
            };
            let setting = format!("{}={}", param.name, param.default);
            shown += &format!("    {setting:<22} {}{choices}\n", param.about);
        }
    }
    shown
        + "\nThe values shown are the defaults. A range such as 3..5 includes both ends, and the seed picks\n\
        from it. The recipe `spec` generates from the package's input spec.\n"
}

pub fn diagnosis(diagnosis: &Diagnosis) -> String {
    let mark = |works: bool| if works { paint(GOOD, "ok     ") } else { paint(BAD, "missing") };
    let mut shown = match &diagnosis.tier {
        Ok(tier) => format!("{} {tier}\n", paint(STRONG, "sandbox:")),
        Err(cause) => error(cause),
    };
    for (tier, refusal) in &diagnosis.tiers {
        let why = printable(refusal.as_deref().unwrap_or_default());
        shown += format!("  {} {tier:<10} {why}", mark(refusal.is_none())).trim_end();
        shown.push('\n');
    }
    shown += &format!("{}\n", paint(STRONG, "languages:"));
    let entry = |name: &str, found: Result<String, &Error>| {
        let (mark, name) = (mark(found.is_ok()), printable(name));
        let lines = found.unwrap_or_else(|cause| {
            format!("{}\n{}", cause.message, cause.help.as_deref().unwrap_or_default())
        });
        let lines = indent(text::printable(lines).trim_end(), 21);
        format!("  {mark} {name:<10} {}", lines.trim_start())
    };
    for language in &diagnosis.languages {
        let found = language.tool.as_ref().map(|tool| {
            format!("{}\n{} {}", tool.version, tool.path.display(), tool.flags.join(" "))
        });
        shown += &entry(&language.name, found);
    }
    let tex = diagnosis.tex.as_ref().map(|tex| format!("{}\n{}", tex.version, tex.path.display()));
    shown += &format!("{}\n{}", paint(STRONG, "statements as PDF:"), entry("TeX", tex));
    shown + &format!("{} {}\n", paint(STRONG, "cache:"), style::path(&diagnosis.cache))
}

pub fn built(count: usize, wrote_lock: bool, out: Option<&std::path::Path>) -> String {
    let place = out.map_or_else(String::new, |out| format!(" in {}", style::path(out)));
    let lock = if wrote_lock { "; wrote tests.lock" } else { "" };
    format!("built {}{place}{lock}\n", plural(count, "test"))
}
