use super::fake::{FakePackage, after, exits, findings, numbers, prints, tests};

fn advice(accepted: u64, too_slow: u64) -> String {
    let rest = format!(
        "limits.time = 0.5\n{}[[solutions]]\nsource = 'a.fake'\nexpect = 'TLE'",
        tests("", &[1])
    );
    let package = FakePackage::doubling(&rest);
    package.solution("double.fake", move |_| after(accepted, prints(2)));
    package.solution("a.fake", move |_| after(too_slow, prints(2)));
    package.verify().timing.unwrap().advice()
}

#[test]
fn a_suggested_limit_never_lets_a_slow_solution_pass() {
    assert_eq!(advice(100, 900), "0.5 s would do");
    assert_eq!(advice(100, 600), "0.2 s would do");
    assert_eq!(advice(310, 900), "no limit separates them well");
    assert!(advice(450, 9000).starts_with("no limit is known"));
}

#[test]
fn a_test_is_random_only_if_its_seed_matters() {
    for uses_seed in [false, true] {
        let rest = "[[tests]]\nname = 'g'\ngenerator = 'gen.fake'\n[[solutions]]\nsource = 'a.fake'\nexpect = 'WA'";
        let package = FakePackage::doubling(&format!("{}{rest}", tests("", &[0])));
        package.program("gen.fake", move |call| {
            prints(if uses_seed { call.arguments.last().unwrap() } else { "7" })
        });
        package.solution("a.fake", |_| prints(0));
        assert_eq!(findings(&package.verify()).contains("only one random test"), uses_seed);
    }
}

#[test]
fn a_rule_that_the_spec_lacks_is_named_with_a_remedy() {
    let package = FakePackage::doubling(
        "validator = ['a.spec', 'v.fake']\n[[tests]]\nname = 'edge'\ncatalogue = true",
    );
    package.write("a.spec", "n: int 1..1000").solution("v.fake", |n| exits(i32::from(n > 1)));
    assert!(
        findings(&package.verify())
            .contains("left out, since the spec lacks a validator's rule: edge-largest")
    );
    package.write("problem.toml", "reference = 'double.fake'\nvalidator = ['a.spec', 'v.fake']\n[[tests]]\nname = 'a'\ngenerator = 'spec n=2..1000'");
    let said = findings(&package.verify());
    assert!(
        said.contains("the spec lacks one of its rules") && said.contains("write a generator"),
        "{said}"
    );
}

#[test]
fn pretests_are_the_fewest_only_if_every_run_was_made() {
    let package = FakePackage::new();
    package.write("problem.yaml", "limits: {time_limit: 1}");
    for n in 1..=3 {
        package
            .write(&format!("data/secret/{n}.in"), &n.to_string())
            .write(&format!("data/secret/{n}.ans"), "0");
    }
    for passed in [1, 2] {
        package.program(&format!("submissions/wrong_answer/{passed}.fake"), move |call| {
            prints(i64::from(numbers(call.stdin)[0] != passed))
        });
    }
    let pretests = package.verify().audit.pretests.unwrap();
    assert_eq!((pretests.names.len(), pretests.are_fewest), (2, false));
}
