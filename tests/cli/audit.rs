//! The audit in `verify`: each finding, and its absence from a package that is sound.

use crate::support::{DOUBLE_C, Workspace, needs};

fn folder(tests: &[(&str, &str)]) -> Workspace {
    let work = Workspace::new();
    for (number, (input, answer)) in tests.iter().enumerate() {
        work.write(&format!("t/{number}.in"), input).write(&format!("t/{number}.ans"), answer);
    }
    work
}

#[test]
fn one_answer_that_passes_most_tests_is_named() {
    let with_answers = |answers: &str| {
        let inputs = Vec::from_iter((0..answers.len()).map(|number| number.to_string()));
        folder(&Vec::from_iter(
            inputs.iter().map(String::as_str).zip(answers.split_inclusive(|_| true)),
        ))
        .run("verify t")
    };
    with_answers("0000001234")
        .exits(0)
        .says("printing `0` passes 6 of the 10 different tests")
        .says("help: add tests with other answers");
    with_answers("YYYYYYYYNN").says("printing `Y` passes 8 of");
    for fair in ["0000012345", "YYYYYYNNNN", "000"] {
        with_answers(fair).never_says("printing");
    }
}

#[test]
fn a_group_that_one_answer_passes_is_named() {
    needs!("gcc");
    let work = Workspace::new();
    let test = |name: &str, group: &str, input: &str| {
        format!("[[tests]]\nname = '{name}'\ngroup = '{group}'\ninput = '{input}'\n")
    };
    let groups = "[[groups]]\nname = 'easy'\npoints = 40\n[[groups]]\nname = 'hard'\npoints = 60\n";
    let tests = [
        test("a", "easy", "1"),
        test("b", "easy", "+1"),
        test("c", "hard", "1"),
        test("d", "hard", "2"),
    ];
    work.doubling_package(&format!("{groups}{}", tests.concat()));
    work.run("verify p")
        .exits(0)
        .says("printing `2` passes every test of group `easy`")
        .never_says("`hard`")
        .never_says("duplicate");
}

#[test]
fn duplicates_are_named() {
    folder(&[("1", "2"), ("2", "4"), ("1", "2")])
        .run("verify t")
        .exits(0)
        .says("1 duplicate test: `2` repeats `0`");
}

#[test]
fn a_pitfall_that_one_random_test_catches_is_named_and_the_pretests_are_fewest() {
    needs!("gcc");
    let work = Workspace::new();
    let wrong = |name: &str| format!("[[solutions]]\nsource = '{name}.c'\nexpect = 'WA'\n");
    let drawn = "[[tests]]\nname = 'drawn'\ngenerator = 'gen.c 14'\nkeep = 'answer == 14'\n";
    let written = [1, 2, 3].map(|n| format!("[[tests]]\nname = 'n{n}'\ninput = '{n}'\n")).concat();
    work.doubling_package(&format!(
        "{written}{drawn}{}",
        ["buggy", "low", "middle"].map(wrong).concat()
    ));
    work.write("p/low.c", DOUBLE_C.replace("2 * n", "n < 3 ? 0 : 2 * n"))
        .write("p/middle.c", DOUBLE_C.replace("2 * n", "n / 2 == 1 ? 0 : 2 * n"));
    work.run("verify p")
        .exits(0)
        .says("only one random test, `drawn`, catches p/buggy.c")
        .says("its 3 wrong programs: n2, drawn");
    assert_eq!(
        work.run("verify p --json").json()["packages"][0]["pretests"],
        serde_json::json!(["n2", "drawn"])
    );
    work.edit("p/problem.toml", "input = '1'", "input = '14'")
        .run("verify p")
        .exits(0)
        .never_says("only one random");
}

#[test]
fn a_validator_that_accepts_damaged_inputs_is_named() {
    needs!("python3");
    let work = folder(&[("1 2\n", "3\n"), ("30 4\n", "34\n")]);
    work.write("lax.py", "a, b = map(int, input().split())\nassert a < 100");
    work.run("verify t --validator lax.py")
        .exits(0)
        .says("the validator accepts an input that has an extra line, or ends with a huge number, or has a leading zero")
        .never_says("is empty");
    work.write(
        "strict.py",
        "import re, sys\nassert re.fullmatch(r'[1-9]\\d? [1-9]\\d?\\n', sys.stdin.read())",
    );
    work.run("verify t --validator strict.py").exits(0).never_says("validator accepts");
}

#[test]
fn a_checker_that_accepts_or_crashes_on_damaged_outputs_is_named() {
    needs!("python3");
    let work = folder(&[("1\n", "1 2\n"), ("2\n", "3 4\n")]);
    let checker = |is_right: &str| {
        work.write("check.py", format!("import sys\nwanted = open(sys.argv[2], 'rb').read().split()\ngot = sys.stdin.buffer.read().split()\nsys.exit(42 if {is_right} else 43)"));
        work.run("verify t --checker kattis:check.py")
    };
    checker("all(int(a) == int(b) for a, b in zip(wanted, got))")
        .exits(0)
        .says(
            "the checker accepts an output that is empty, or is cut short, or has garbage after it",
        )
        .says("the checker fails on an output that is garbage, or has `nan` for a number");
    checker("wanted == got").exits(0).never_says("the checker");
}

#[test]
fn how_near_a_solution_comes_to_the_float_tolerance_is_shown() {
    needs!("python3");
    let work = folder(&[("1\n", "0.5\n")]);
    work.write("near.py", "print(0.5008)").write("far.py", "print(0.5001)");
    work.run("verify t --ref near.py --checker float:1e-3")
        .exits(0)
        .says("near.py uses 80% of the float tolerance on test `0`");
    work.run("verify t --ref far.py --checker float:1e-3")
        .says("at most 10.0% of the float tolerance")
        .never_says("far.py uses");
}
