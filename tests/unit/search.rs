use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::fake::{FakePackage, exits, numbers, prints, reproducer};
use crate::host::Run;
use crate::jobs::stress::{Counterexample, Inputs, StressOptions, search};
use crate::judge::Helpers;
use crate::util::{Result, Verdict};

/// The sum of a list of at least two numbers.
fn package(
    validators: &str,
    solution: impl Fn(&[i64]) -> Run + Send + Sync + 'static,
) -> FakePackage {
    let package = FakePackage::new();
    package.write("input.spec", "n: int 2..50\na: int[n] 1..1000\n");
    package.write("problem.toml", &format!("reference = 'sum.fake'\nvalidator = {validators}"));
    package.program("sum.fake", |call| prints(sum(&numbers(call.stdin)[1..])));
    package.program("a.fake", move |call| solution(&numbers(call.stdin)[1..]));
    package
}

fn sum(list: &[i64]) -> i64 {
    list.iter().sum()
}

fn wrong_from_500(list: &[i64]) -> Run {
    prints(list.iter().map(|&value| value.min(499)).sum::<i64>())
}

fn stress(package: &FakePackage) -> Result<(usize, Option<Counterexample>)> {
    let options = StressOptions {
        package: Default::default(),
        source: package.path("a.fake"),
        inputs: Inputs::Random { seed: 1, count: Some(200), time: None },
        shrink_for: Some(Duration::from_secs(600)),
        out: None,
        save: None,
    };
    let (problem, host) = (package.problem(), package.host());
    let result = search(&Helpers::new(&problem, &host)?, &reproducer(), &options)?;
    Ok((result.iterations, result.found))
}

fn shrunk(package: &FakePackage) -> Vec<i64> {
    let mut list = numbers(&stress(package).unwrap().1.unwrap().shrunk.unwrap().0.input);
    list[1..].sort();
    list
}

#[test]
fn a_right_program_passes_every_input() {
    let (tried, found) = stress(&package("'input.spec'", |list| prints(sum(list)))).unwrap();
    assert_eq!((tried, found.is_none()), (200, true));
}

#[test]
fn a_failure_is_shrunk_to_the_smallest_valid_input() {
    assert_eq!(shrunk(&package("'input.spec'", wrong_from_500)), [2, 1, 500]);
}

#[test]
fn no_program_is_given_an_input_that_a_validator_rejects() {
    let package = package("['input.spec', 'odd.fake']", wrong_from_500);
    package.solution("odd.fake", |n| exits(i32::from(n % 2 == 0)));
    assert_eq!(shrunk(&package), [3, 1, 1, 500]);
    let sizes = [package.inputs_of("a.fake"), package.inputs_of("sum.fake")].concat();
    assert!(sizes.iter().all(|n| n % 2 == 1), "{sizes:?}");
}

#[test]
fn shrinking_keeps_the_kind_of_failure() {
    let package = package("'input.spec'", |list| match list.len() {
        ..4 if list.iter().all(|&value| value == 1) => prints(0),
        ..20 => prints(sum(list)),
        _ => exits(3),
    });
    let inputs = Inputs::Given { input: format!("30\n{}7\n", "7 ".repeat(29)).into(), path: None };
    let (shrink_for, source) = (Some(Duration::from_secs(600)), package.path("a.fake"));
    let options = StressOptions {
        package: Default::default(),
        source,
        inputs,
        shrink_for,
        out: None,
        save: None,
    };
    let (problem, host) = (package.problem(), package.host());
    let result = search(&Helpers::new(&problem, &host).unwrap(), &reproducer(), &options).unwrap();
    let (case, _) = result.found.unwrap().shrunk.unwrap();
    assert_eq!((case.failure.verdict, numbers(&case.input)[0]), (Verdict::RuntimeError, 20));
}

#[test]
fn the_earliest_failure_is_reported_at_any_number_of_jobs() {
    let [one, many] = [1, 8].map(|jobs| {
        let mut package = package("'input.spec'", wrong_from_500);
        package.jobs = jobs;
        let (tried, found) = stress(&package).unwrap();
        (tried, found.unwrap().case.input)
    });
    assert_eq!(one, many);
}

#[test]
fn a_failure_that_does_not_repeat_is_flaky_and_is_not_shrunk() {
    let has_failed = AtomicBool::new(false);
    let once =
        move |list: &[i64]| prints(sum(list) * i64::from(has_failed.swap(true, Ordering::Relaxed)));
    let found = stress(&package("'input.spec'", once)).unwrap().1.unwrap();
    assert!(found.is_flaky && found.shrunk.is_none());
}

#[test]
fn a_crash_of_the_reference_is_not_blamed_on_the_program() {
    let package = package("'input.spec'", |list| prints(sum(list)));
    package.program("sum.fake", |_| exits(1));
    let error = stress(&package).err().unwrap().to_string();
    assert!(error.contains("reference"), "{error}");
}
