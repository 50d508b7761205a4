//! Results as JSON. Scripts rely on these keys: add to them, and never change one.

use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};

use crate::generators::{self, Accepts, Param};
use crate::input::spec::Fault;
use crate::jobs::doctor::Diagnosis;
use crate::jobs::stress::{Counterexample, FailedInput, StressResult};
use crate::jobs::verify::{Checked, Finding, Severity, Timing, Verification};
use crate::judge::{GroupResult, Invalid, Judgement, TestResult};
use crate::problem::{Test, TestSet};
use crate::search::{Ending, Shrinking};
use crate::util::aliases;
use crate::util::{Error, ErrorKind, files};

/// Bytes that are not UTF-8 become U+FFFD.
pub fn text(bytes: &[u8]) -> Value {
    String::from_utf8_lossy(bytes).into()
}

pub fn path(path: &Path) -> Value {
    files::or_here(path).to_string_lossy().into()
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

pub fn error(error: &Error) -> Value {
    let kind = match error.kind {
        ErrorKind::Usage => "usage",
        ErrorKind::Package | ErrorKind::TooSlow | ErrorKind::FalseClaim => "package",
        ErrorKind::Toolchain => "toolchain",
        ErrorKind::Host => "host",
    };
    let place = error.place.as_deref();
    json!({
        "kind": kind,
        "message": text(&aliases::in_text(error.to_string().as_bytes())),
        "file": place.map(|place| path(&aliases::shown(&place.path))),
        "line": place.map(|place| place.line()),
    })
}

pub fn judgement(judgement: &Judgement) -> Value {
    let test = |result: &TestResult| {
        json!({
            "name": result.name,
            "verdict": result.verdict,
            "score": result.score,
            "cpu_ms": milliseconds(result.cpu),
            "wall_ms": milliseconds(result.wall),
            "memory_kib": result.memory / 1024,
            "stopped": result.was_stopped,
            "message": Some(&result.reason).filter(|reason| !reason.is_empty()),
        })
    };
    let group = |group: &GroupResult| json!({ "name": group.name, "verdict": group.verdict, "score": group.score, "points": group.points });
    let failure = judgement.failure.as_ref();
    json!({
        "path": path(&judgement.source),
        "verdict": judgement.verdict.as_ref().ok(),
        "score": judgement.score.map(|(score, _)| score),
        "graded": judgement.graded,
        "groups": judgement.groups.iter().map(group).collect::<Value>(),
        "message": failure.map(|failure| &failure.reason),
        "replay": failure.map(|failure| &failure.command),
        "error": judgement.verdict.as_ref().err().map(error),
        "tests": judgement.tests.iter().map(test).collect::<Value>(),
    })
}

pub fn verification(verification: &Verification) -> Value {
    let finding = |finding: &Finding| {
        let mut value = error(&finding.error);
        value["severity"] =
            if finding.severity == Severity::Error { "error" } else { "warning" }.into();
        value
    };
    let timing = |timing: &Timing| {
        json!({
            "limit_ms": milliseconds(timing.limit),
            "slowest_accepted_ms": milliseconds(timing.slowest_accepted.0),
            "fastest_too_slow_ms": timing.fastest_too_slow.as_ref().map(|(time, _)| milliseconds(*time)),
            "suggested_limit_ms": timing.suggested_limit().map(milliseconds),
        })
    };
    let submission = |Checked { solution, judgement, as_expected, is_cached, .. }: &Checked| {
        let caught = judgement.failed_tests();
        json!({
            "path": path(&solution.source),
            "verdict": judgement.verdict.as_ref().ok(),
            "score": judgement.score.map(|(score, _)| score),
            "graded": judgement.graded,
            "as_expected": as_expected,
            "cached": is_cached,
            "not_run": judgement.test_count.saturating_sub(judgement.tests.len()),
            "expected": solution.expect,
            "pitfall": solution.pitfall.as_ref().map(|pitfall| &pitfall.name),
            "caught_by": caught.map(|result| result.name.as_str()).collect::<Value>(),
            "replay": judgement.failure.as_ref().map(|failure| &failure.command),
        })
    };
    json!({
        "path": path(&verification.path),
        "name": verification.name,
        "ok": verification.ok(),
        "test_count": verification.test_count,
        "timing": verification.timing.as_ref().map(timing),
        "pretests": verification.audit.pretests.as_ref().map(|pretests| &pretests.names),
        "tolerance_used": verification.audit.closest.as_ref().map(|closest| closest.share),
        "findings": verification.findings.iter().map(finding).collect::<Value>(),
        "submissions": verification.solutions.iter().map(submission).collect::<Value>(),
    })
}

pub fn search(search: &StressResult) -> Value {
    let case = |case: &FailedInput| {
        json!({
            "verdict": case.failure.verdict,
            "message": case.failure.reason,
            "input": text(&case.input),
            "expected": text(&case.expected),
            "output": text(&case.output),
            "replay": case.failure.command,
        })
    };
    let shrunk = |(input, shrunk): &(FailedInput, Shrinking)| {
        let mut value = case(input);
        value["validated"] = shrunk.is_validated.into();
        value["finished"] = (shrunk.ending == Ending::Finished).into();
        value
    };
    let failure = |found: &Counterexample| {
        let mut value = case(&found.case);
        value["recipe"] = found.origin.as_ref().map(|(recipe, _)| recipe.for_command_line()).into();
        value["seed"] = found.origin.as_ref().map(|(_, seed)| seed.to_string()).into();
        value["flaky"] = found.is_flaky.into();
        value["shrunk"] = found.shrunk.as_ref().map(shrunk).into();
        value
    };
    json!({
        "seed": search.seed.map(|seed| seed.to_string()),
        "iterations": search.iterations,
        "auto_iterations": search.auto_iterations,
        "failure": search.found.as_ref().map(failure),
        "saved": search.saved.as_deref().map(path),
    })
}

pub fn validity(name: &str, invalid: Option<&Invalid>) -> Value {
    let mut value = json!({ "path": name, "valid": invalid.is_none(), "message": invalid.map(|invalid| invalid.error(name).to_string()) });
    if let Some(Invalid::BySpec(fault)) = invalid {
        let Fault { line, column, field, expected, found, .. } = &**fault;
        value["fault"] = json!({ "line": line, "column": column, "field": field, "expected": expected, "found": found });
    }
    value
}

pub fn built(set: &TestSet, out: Option<&Path>) -> Value {
    let test = |test: &Test| {
        json!({
            "name": test.plan.name,
            "sample": test.plan.sample,
            "recipe": test.plan.draw().map(|draw| draw.recipe.for_command_line()),
            "seed": test.seed.map(|seed| seed.to_string()),
        })
    };
    json!({ "tests": set.tests.iter().map(test).collect::<Value>(), "wrote_lock": set.wrote_lock, "out": out.map(path) })
}

pub fn families() -> Value {
    let param = |param: &Param| {
        let choices = match param.accepts {
            Accepts::Words(words) => Some(words),
            _ => None,
        };
        json!({ "name": param.name, "default": param.default, "about": param.about, "choices": choices })
    };
    let families = generators::families().map(|family| {
        json!({ "name": family.name, "about": family.about, "parameters": family.params.iter().map(param).collect::<Value>() })
    });
    json!({ "families": families.collect::<Value>() })
}

pub fn diagnosis(diagnosis: &Diagnosis) -> Value {
    let tiers = diagnosis.tiers.iter().map(|(tier, refusal)| json!({ "name": tier, "available": refusal.is_none(), "message": refusal }));
    let languages = diagnosis.languages.iter().map(|language| {
        let tool = language.tool.as_ref().ok();
        json!({
            "id": language.id,
            "name": language.name,
            "available": tool.is_some(),
            "tool": tool.map(|tool| path(&tool.path)),
            "version": tool.map(|tool| &tool.version),
            "flags": tool.map(|tool| &tool.flags),
            "message": language.tool.as_ref().err().map(Error::to_string),
        })
    });
    json!({
        "sandbox": diagnosis.tier.as_ref().ok(),
        "tiers": tiers.collect::<Value>(),
        "languages": languages.collect::<Value>(),
        "tex": {
            "available": diagnosis.tex.is_ok(),
            "tool": diagnosis.tex.as_ref().ok().map(|tex| path(&tex.path)),
            "version": diagnosis.tex.as_ref().ok().map(|tex| &tex.version),
            "message": diagnosis.tex.as_ref().err().map(Error::to_string),
        },
        "cache": path(&diagnosis.cache),
    })
}
