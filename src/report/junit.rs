//! Verifications as JUnit XML: a suite for each package, with a case for each solution and one for the rest.

use maud::{Markup, html};

use super::{style, terminal};
use crate::jobs::verify::{Checked, Severity, Verification};
use crate::util::printable;

pub const START: &str =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"rinkside verify\"";

struct Case {
    name: String,
    seconds: f64,
    failures: Vec<String>,
    details: String,
    skipped: Option<String>,
}

pub fn document(suites: &[String]) -> String {
    format!("{START}>\n{}\n</testsuites>\n", suites.join("\n"))
}

pub fn suite(verification: &Verification) -> String {
    let messages = |severity: Severity, is_wanted: &dyn Fn(usize) -> bool| {
        let findings = verification.findings.iter().enumerate();
        let wanted =
            findings.filter(|(index, finding)| finding.severity == severity && is_wanted(*index));
        Vec::from_iter(wanted.map(|(_, finding)| printable(finding.error.to_string())))
    };
    let solution = |Checked { solution, judgement, as_expected, findings, .. }: &Checked| Case {
        name: style::path(
            solution.source.strip_prefix(&verification.root).unwrap_or(&solution.source),
        ),
        seconds: judgement
            .tests
            .iter()
            .map(|result| result.cpu)
            .sum::<std::time::Duration>()
            .as_secs_f64(),
        failures: match messages(Severity::Error, &|index| findings.contains(&index)) {
            none if none.is_empty() && *as_expected == Some(false) => {
                vec!["could not be judged".to_owned()]
            }
            failures => failures,
        },
        details: judgement
            .failure
            .iter()
            .map(|failure| style::plain(&terminal::failure(failure)))
            .collect(),
        skipped: judgement
            .verdict
            .as_ref()
            .err()
            .filter(|_| as_expected.is_none())
            .map(|error| printable(&error.message)),
    };
    let is_general = |index: usize| {
        verification.solutions.iter().all(|checked| !checked.findings.contains(&index))
    };
    let package = Case {
        name: "package".to_owned(),
        seconds: 0.0,
        failures: messages(Severity::Error, &is_general),
        details: String::new(),
        skipped: None,
    };
    let cases =
        Vec::from_iter([package].into_iter().chain(verification.solutions.iter().map(solution)));
    let (path, warnings) =
        (style::path(&verification.path), messages(Severity::Warning, &|_| true));
    let failures = cases.iter().filter(|case| !case.failures.is_empty()).count();
    let skipped = cases.iter().filter(|case| case.skipped.is_some()).count();
    let seconds = cases.iter().map(|case| case.seconds).sum::<f64>();
    let suite = html! {
        testsuite name=(path) tests=(cases.len()) failures=(failures) errors="0" skipped=(skipped) time=(format!("{seconds:.3}")) {
            @for case in &cases { "\n" (case.xml(&path)) }
            @if !warnings.is_empty() { "\n" system-out { (warnings.join("\n")) } }
        }
    };
    suite.into_string()
}

impl Case {
    fn xml(&self, package: &str) -> Markup {
        html! {
            testcase classname=(package) name=(self.name) time=(format!("{:.3}", self.seconds)) {
                @if let Some(first) = self.failures.first() {
                    failure message=(first.lines().next().unwrap_or_default()) { (self.failures.join("\n")) "\n" (self.details) }
                }
                @if let Some(why) = &self.skipped { skipped message=(why) {} }
            }
        }
    }
}
