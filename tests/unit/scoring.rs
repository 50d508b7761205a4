use super::fake::{FakePackage, exits, numbers, prints, tests};
use crate::host::{File, Run};
use crate::util::Verdict::{self, Accepted, JudgeError, RuntimeError, WrongAnswer};

/// `small` has the tests 1 and 2, and `large` the tests 3 to 6.
fn package(top: &str, large: &str) -> FakePackage {
    FakePackage::doubling(&format!(
        "{top}\n[[groups]]\nname = 'small'\npoints = 20\n[[groups]]\nname = 'large'\npoints = 80\n{large}\n{}{}",
        tests("small", &[1, 2]),
        tests("large", &[3, 4, 5, 6])
    ))
}

fn wrong_on(package: &FakePackage, wrong: &'static [i64]) -> (Verdict, f64) {
    package.solution("a.fake", |n| prints(2 * n + i64::from(wrong.contains(&n))));
    let judgement = package.judge("a.fake");
    (judgement.verdict.unwrap(), judgement.score.unwrap().0)
}

#[test]
fn a_group_is_worth_its_worst_test() {
    assert_eq!(wrong_on(&package("", ""), &[]), (Accepted, 100.0));
    assert_eq!(wrong_on(&package("", ""), &[6]), (WrongAnswer, 20.0));
    assert_eq!(wrong_on(&package("", ""), &[1]), (WrongAnswer, 80.0));
}

#[test]
fn the_tests_of_a_summed_group_share_its_points() {
    assert_eq!(wrong_on(&package("", "scoring = 'sum'"), &[3, 5, 6]), (WrongAnswer, 40.0));
}

#[test]
fn a_group_counts_only_if_those_that_it_requires_are_passed() {
    assert_eq!(wrong_on(&package("", "requires = ['small']"), &[2]), (WrongAnswer, 0.0));
}

#[test]
fn only_the_tests_that_the_score_needs_are_run() {
    let package = package("", "");
    wrong_on(&package, &[1, 4]);
    assert_eq!(package.inputs_of("a.fake"), [1, 3, 4]);
}

#[test]
fn the_first_failing_test_gives_the_verdict_at_any_number_of_jobs() {
    for jobs in [1, 4] {
        let mut package = package("", "scoring = 'sum'");
        package.jobs = jobs;
        package.solution("a.fake", |n| if n == 4 { exits(3) } else { prints(2 * n + n / 5) });
        let judgement = package.judge("a.fake");
        assert_eq!(judgement.verdict.unwrap(), RuntimeError);
        assert_eq!(judgement.failure.unwrap().test.as_deref(), Some("t4"));
        assert_eq!(judgement.score, Some((40.0, 100.0)));
    }
}

fn with_share_on_test_3(share: &'static str, large: &str) -> (Verdict, Option<f64>) {
    let package = package("checker = 'kattis:check.fake'", large);
    package.program("check.fake", move |call| {
        let bytes = if numbers(call.attachments[0]) == [3] { share } else { "1" }.into();
        Run { files: vec![File { name: "score_multiplier.txt".into(), bytes }], ..exits(42) }
    });
    let judgement = package.judge("double.fake");
    (judgement.verdict.unwrap(), judgement.score.map(|(score, _)| score))
}

#[test]
fn a_checker_can_give_part_of_a_test_but_never_more_than_all() {
    assert_eq!(with_share_on_test_3("0.5", ""), (Accepted, Some(60.0)));
    assert_eq!(with_share_on_test_3("0.5", "scoring = 'sum'"), (Accepted, Some(90.0)));
    assert_eq!(with_share_on_test_3("1.5", ""), (JudgeError, None));
}
