use super::fake::{FakePackage, after, exits, findings, prints, tests};
use crate::host::Run;

/// Right on 1, wrong on 2, crashes on 3 and is too slow on 4.
fn by_number(n: i64) -> Run {
    match n {
        1 => prints(2),
        2 => prints(0),
        3 => exits(1),
        _ => after(60_000, prints(2 * n)),
    }
}

/// The errors of a native package that has these tests and expects this of `by_number`.
fn errors(inputs: &[i64], expectation: &str) -> String {
    let solution = format!("[[solutions]]\nsource = 'a.fake'\n{expectation}");
    let package = FakePackage::doubling(&format!("{}{solution}", tests("", inputs)));
    package.solution("a.fake", by_number);
    package.verify().errors().map(|error| error.message.clone()).collect()
}

#[test]
fn a_solution_has_to_get_what_is_expected_and_nothing_else() {
    assert_eq!(errors(&[1], ""), "");
    assert_eq!(errors(&[1, 2], "expect = 'WA'"), "");
    assert_eq!(errors(&[2, 3], "expect = ['WA', 'RE']"), "");
    assert!(errors(&[1, 2], "").ends_with("should get AC, but gets WA on test `t2`"));
    assert!(errors(&[1], "expect = 'WA'").ends_with("should get WA, but passes every test"));
    assert!(errors(&[2, 4], "expect = 'WA'").ends_with("but gets TLE on test `t4`"));
}

#[test]
fn a_solution_can_be_held_to_some_of_the_tests() {
    assert_eq!(errors(&[1, 4], "tests = ['t1']"), "");
}

/// Whether `by_number` belongs in `folder` of a Kattis package with these tests.
fn belongs(version: &str, folder: &str, inputs: &[i64]) -> bool {
    let package = FakePackage::new();
    let settings = format!("problem_format_version: {version}\nlimits:\n  time_limit: 1\n");
    package.write("problem.yaml", &settings);
    for (place, n) in inputs.iter().enumerate() {
        package.write(&format!("data/secret/{place}.in"), &format!("{n}\n"));
        package.write(&format!("data/secret/{place}.ans"), &format!("{}\n", 2 * n));
    }
    let source = format!("submissions/{folder}/a.fake");
    package.solution(&source, by_number);
    let verification = package.verify();
    let checked = verification.solutions.first().and_then(|checked| checked.as_expected);
    checked.unwrap_or_else(|| panic!("{}", findings(&verification)))
}

#[test]
fn a_legacy_folder_allows_milder_failures_first_and_a_newer_one_does_not() {
    assert!(belongs("legacy", "time_limit_exceeded", &[2, 4]));
    assert!(!belongs("legacy", "time_limit_exceeded", &[3, 4]));
    assert!(!belongs("2025-09", "time_limit_exceeded", &[2, 4]));
    assert!(belongs("2025-09", "brute_force", &[1, 3, 4]));
    assert!(!belongs("2025-09", "rejected", &[1]));
}

#[test]
fn only_what_was_as_expected_is_remembered() {
    for (expect, runs) in [("WA", 1), ("AC", 2)] {
        let solution = format!("[[solutions]]\nsource = 'a.fake'\nexpect = '{expect}'");
        let package = FakePackage::doubling(&format!("{}{solution}", tests("", &[2])));
        package.solution("a.fake", by_number);
        package.verify();
        package.verify();
        assert_eq!(package.inputs_of("a.fake").len(), runs);
    }
}
