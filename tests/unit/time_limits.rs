use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::fake::{FakePackage, after, findings, prints, tests};
use crate::judge::infer_time_limit;
use crate::util::Verdict::{Accepted, TimeLimit};

fn inferred(settings: &str, milliseconds: u64) -> Duration {
    let package = FakePackage::new();
    package.write("problem.yaml", settings);
    package.write("data/secret/1.in", "1\n").write("data/secret/1.ans", "2\n");
    package.solution("submissions/accepted/quick.fake", |_| after(10, prints(2)));
    package.solution("submissions/accepted/slow.fake", move |_| after(milliseconds, prints(2)));
    package.solution("submissions/time_limit_exceeded/a.fake", |_| after(50_000, prints(2)));
    let mut problem = package.problem();
    infer_time_limit(&mut problem, &package.host()).unwrap();
    problem.rules.limits.time
}

#[test]
fn an_unstated_limit_is_a_multiple_of_the_slowest_accepted_run() {
    assert_eq!(inferred("name: a", 20), Duration::from_secs(1));
    assert_eq!(inferred("name: a", 610), Duration::from_secs(4));
    assert_eq!(inferred("limits:\n  time_multiplier: 2", 610), Duration::from_secs(2));
    assert_eq!(inferred("problem_format_version: 2025-09", 1100), Duration::from_secs(3));
}

/// A package with a limit of one second, and a solution that takes each of these times in turn.
fn package(expect: &str, milliseconds: &'static [u64]) -> FakePackage {
    let solution = format!("[[solutions]]\nsource = 'a.fake'\nexpect = '{expect}'");
    let mut package =
        FakePackage::doubling(&format!("limits.time = 1\n{}{solution}", tests("", &[1])));
    // With one job, every run is already made alone.
    package.jobs = 2;
    let runs = AtomicU64::new(0);
    package.solution("a.fake", move |_| {
        let turn = runs.fetch_add(1, Ordering::Relaxed) as usize;
        after(milliseconds[turn.min(milliseconds.len() - 1)], prints(2))
    });
    package
}

#[test]
fn a_run_may_take_the_whole_limit_and_no_more() {
    assert_eq!(package("AC", &[1000]).judge("a.fake").verdict.unwrap(), Accepted);
    assert_eq!(package("AC", &[1001]).judge("a.fake").verdict.unwrap(), TimeLimit);
}

#[test]
fn verify_measures_a_run_near_the_limit_again() {
    assert!(package("AC", &[1200, 300]).verify().ok());
    assert!(!package("AC", &[900, 1200]).verify().ok());
    let quick = package("AC", &[300]);
    assert!(quick.verify().ok());
    assert_eq!(quick.inputs_of("a.fake").len(), 1);
}

#[test]
fn verify_warns_of_a_narrow_margin_on_either_side() {
    let said = |expect, times| findings(&package(expect, times).verify());
    assert!(said("AC", &[600]).contains("takes more than half the time limit"));
    assert!(!said("AC", &[400]).contains("time limit"));
    assert!(said("TLE", &[1200]).contains("is only just too slow"));
    assert!(!said("TLE", &[1600]).contains("too slow"));
}
