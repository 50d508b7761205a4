//! Scoring by `testdata.yaml` and graders.

use super::package;
use crate::support::{BUGGY_C, DOUBLE_C, Workspace, needs};

/// `BUGGY_C` passes group `a`, for 30 points, and fails group `b`.
pub fn scored() -> Workspace {
    let work = package("type: scoring");
    work.write("t/data/secret/a/1.in", "2\n").write("t/data/secret/a/1.ans", "4\n");
    for (folder, settings) in [
        ("", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample"),
        ("sample", "accept_score: 0\ngrader_flags: first_error"),
        ("secret", "grader_flags: first_error accept_if_any_accepted"),
        ("secret/a", "on_reject: break\naccept_score: 30\ngrader_flags: min"),
        ("secret/b", "on_reject: break\naccept_score: 70\ngrader_flags: min"),
    ] {
        work.write(&format!("t/data/{folder}/testdata.yaml"), settings);
    }
    work
}

#[test]
fn a_partial_solution_gets_its_score_and_the_verdict_of_the_test_that_cost_it() {
    needs!("gcc");
    let work = scored();
    let judged = work.judge("b.c", BUGGY_C, "");
    let result = &judged.is("WA").submission;
    assert_eq!((&result["score"], &result["graded"]), (&30.0.into(), &"AC".into()));
    work.run("judge b.c -p t")
        .says("30 of 100 points")
        .says("partly accepted")
        .says("group secret/b: 0");

    work.write("t/data/sample/1.ans", "wrong\n");
    assert_eq!(work.judge("a.c", DOUBLE_C, "").is("AC").submission["score"], 100.0);
    work.write("t/data/secret/testdata.yaml", "grader_flags: sum");
    let judged = work.judge("b.c", BUGGY_C, "");
    assert_eq!(
        (&judged.submission["score"], &judged.submission["graded"]),
        (&0.0.into(), &"WA".into())
    );
    work.edit("t/data/secret/b/testdata.yaml", "70", "71")
        .judge("a.c", DOUBLE_C, "")
        .is("JE")
        .because("101");
}

#[test]
fn partially_accepted_and_expected_grades_are_checked() {
    needs!("gcc");
    let (work, partial) = (scored(), "t/submissions/partially_accepted/p.c");
    for (comment, source, complaint) in [
        ("AC WA", BUGGY_C, "2 solutions as expected"),
        ("AC TLE", BUGGY_C, "should get TLE in group `secret/b`"),
        ("", DOUBLE_C, "should get part of the points, but gets 100"),
        ("", "int main(void) {}", "should get part of the points, but gets 0"),
    ] {
        work.write(partial, format!("// @EXPECTED_GRADES@ {comment}\n{source}"))
            .run("verify t")
            .says(complaint);
    }
}

#[test]
fn a_custom_grader_decides_and_a_broken_one_is_a_judge_error() {
    needs!("gcc", "python3");
    let work = scored();
    work.write("t/data/secret/testdata.yaml", "grading: custom\ngrader_flags: 7");
    for group in ["a", "b"] {
        work.edit(&format!("t/data/secret/{group}/testdata.yaml"), "on_", "grading: default\non_");
    }
    let grader =
        "import sys\nassert sys.stdin.read() == 'AC 30\\nWA 0\\n'\nprint('AC', sys.argv[1])";
    assert_eq!(
        work.write("t/graders/g.py", grader).judge("b.c", BUGGY_C, "").submission["score"],
        7.0
    );
    work.judge("a.c", DOUBLE_C, "").is("JE").because("AssertionError");
    work.write("t/graders/g.py", "print('TLE 0')")
        .judge("a.c", DOUBLE_C, "")
        .is("TLE")
        .because("grader");
    work.write("t/graders/g.py", "print('fine')")
        .judge("a.c", DOUBLE_C, "")
        .is("JE")
        .because("`fine`");
}

#[test]
fn a_checker_can_give_any_score_and_lower_can_be_better() {
    needs!("gcc", "python3");
    let work = package("type: scoring\nvalidation: custom score\ngrading:\n  objective: min");
    let checker =
        "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write('-' + input())\nsys.exit(42)";
    work.write("t/output_validators/v.py", checker);
    assert_eq!(work.judge("a.c", DOUBLE_C, "").is("AC").submission["score"], -30.0);
    assert!(
        work.judge("c.c", "int main(void) { return 1; }", "").is("RE").submission["score"]
            .is_null()
    );
    work.write("t/output_validators/v.py", "exit(42)")
        .judge("a.c", DOUBLE_C, "")
        .is("JE")
        .because("no score.txt");
}

#[test]
fn a_pass_or_fail_problem_that_goes_on_after_a_failure_gets_the_worst_verdict() {
    needs!("gcc");
    let (work, source) =
        (package(""), "#include <stdio.h>\nint main(void) { return getchar() == '7'; }");
    work.judge("c.c", source, "").is("WA");
    let judged = work.write("t/data/testdata.yaml", "on_reject: continue").judge("c.c", source, "");
    assert!(judged.is("RE").submission["score"].is_null());
}

#[test]
fn a_test_that_a_manifest_adds_counts_towards_the_verdict_only() {
    needs!("gcc");
    let work = scored();
    work.write("t/problem.toml", "[[tests]]\nname = 'extra'\ninput = '14'");
    assert_eq!(work.judge("b.c", BUGGY_C, "").is("WA").submission["score"], 30.0);
    work.run("export t --to kattis --out e").exits(2).says("`extra`, a test outside the groups");
}
