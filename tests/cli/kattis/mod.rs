//! Kattis packages, used in place.

mod as_specified;
mod generated;
pub mod graded;
mod ignored;
mod newer;
mod programs;
mod zipped;

use crate::support::{BUGGY_C, DOUBLE_C, Workspace, fixture, needs};

pub fn package(config: &str) -> Workspace {
    let work = Workspace::new();
    work.write("t/problem.yaml", config)
        .write("t/.timelimit", "0.5\n")
        .write("t/submissions/accepted/a.c", DOUBLE_C);
    for (name, n) in [("sample/1", 1), ("secret/a/1", 7), ("secret/b/1", 7)] {
        work.write(&format!("t/data/{name}.in"), format!("{n}\n"))
            .write(&format!("t/data/{name}.ans"), format!("{}\n", 2 * n));
    }
    work
}

#[test]
fn each_folder_is_held_to_its_verdict_and_nothing_is_written() {
    needs!("gcc");
    let work = package("name: Double\nlimits:\nsource_url: null\n");
    let wrong_then_slow =
        "#include <stdio.h>\nint main(void) { for (volatile int c = getchar(); c == '7';) {} }";
    work.write("t/submissions/wrong_answer/dir/b.c", BUGGY_C)
        .write("t/submissions/time_limit_exceeded/c.c", wrong_then_slow);
    work.write(
        "t/submissions/mixed/d.c",
        format!("// @EXPECTED_RESULTS@: CORRECT, WRONG-ANSWER\n{BUGGY_C}"),
    )
    .write("t/submissions/odd/e.c", "");
    work.write("t/submissions/accepted/f.rb", "").write("t/submissions/accepted/notes.txt", "");
    let before = work.list("t");
    work.run("verify t")
        .exits(0)
        .says("4 solutions as expected")
        .says("f.rb")
        .says("e.c: `odd` is not a verdict");
    assert_eq!(work.feed("solve -p t", "4").stdout, "8\n");
    work.run("replay t/submissions/mixed/d.c -p t --input t/data/secret/a/1.in --save x")
        .exits(2)
        .says("not supported");
    assert_eq!(work.list("t"), before);
    work.write("t/submissions/run_time_error/h.c", BUGGY_C)
        .run("verify t")
        .exits(1)
        .says("h.c should get RE");
}

#[test]
fn the_default_validator_follows_its_flags() {
    needs!("gcc");
    for (flags, printed, verdict) in [
        ("", "YES  1.0", "AC"),
        ("", "Yes 1", "WA"),
        ("case_sensitive", "YES 1.0", "WA"),
        ("space_change_sensitive", "yes 1.0", "AC"),
        ("space_change_sensitive", "Yes  1.0", "WA"),
        ("float_tolerance 1e-3", "yes +1001e-3", "AC"),
        ("float_relative_tolerance 1e-3", "Yes 1.002", "WA"),
    ] {
        let work = package(&format!("validator_flags: {flags}"));
        for name in ["sample/1", "secret/a/1", "secret/b/1"] {
            work.write(&format!("t/data/{name}.ans"), "Yes 1.0\n");
        }
        work.judge(
            "a.c",
            &format!("#include <stdio.h>\nint main(void) {{ puts(\"{printed}\"); }}"),
            "",
        )
        .is(verdict);
    }
}

#[test]
fn one_input_in_two_groups_is_validated_under_the_flags_of_each() {
    needs!("gcc");
    let work = package("");
    let below = "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **v) { return getchar() - '0' < atoi(v[1]) ? 42 : 0; }";
    work.write("t/input_format_validators/v/v.c", below)
        .write("t/data/testdata.yaml", "input_validator_flags: 9")
        .run("verify t")
        .exits(0);
    work.write("t/data/secret/b/testdata.yaml", "input_validator_flags: 5")
        .run("verify t")
        .exits(2)
        .says("test `secret/b/1`");
}

#[test]
fn custom_and_interactive_validators_get_the_flags() {
    needs!("gcc");
    let work = package("validator_flags: case_sensitive");
    work.write(
        "t/output_validators/v/v.c",
        "int main(int n, char **v) { return n == 5 && *v[4] == 'c' ? 42 : 0; }",
    );
    work.judge("b.c", BUGGY_C, "").is("WA").output.says("is not used");
    work.write("t/problem.yaml", "validation: custom\nvalidator_flags: c")
        .judge("b.c", BUGGY_C, "")
        .is("AC");
    work.write("t/problem.yaml", "validation: custom").judge("b.c", BUGGY_C, "").is("JE");

    work.write("t/problem.yaml", "validation: custom interactive")
        .write("t/output_validators/v/v.c", fixture("programs/scripted_interactor.c"));
    work.write("t/data/sample/1.in", "fair right").write("t/data/secret/a/1.in", "fair wrong");
    let judged = work.judge("s.c", &fixture("programs/scripted_solution.c"), "");
    assert_eq!(judged.is("WA").submission["tests"][0]["verdict"], "AC");
}

#[test]
fn a_time_limit_is_stated_by_a_contest_system_or_inferred() {
    needs!("gcc");
    let work = package("limits:\n  time_multiplier: 2");
    let limit = |options: &str| {
        work.run(&format!("verify t --json {options}")).exits(0).json()["packages"][0]["timing"]["limit_ms"].clone()
    };
    assert_eq!(limit(""), 500.0);
    std::fs::remove_file(work.path("t/.timelimit")).unwrap();
    assert_eq!([limit(""), limit("--time-limit 7")], [1000.0, 7000.0]);
    work.write("t/domjudge-problem.ini", "name='x'\ntimelimit='2.5'\n");
    assert_eq!(limit(""), 2500.0);
}

#[test]
fn what_is_broken_or_not_supported_is_named_and_never_judged() {
    for (config, complaint) in [
        ("name: x\ntype: submit-essay", "t/problem.yaml:2"),
        ("problem_format_version: 2031-01", "`problem_format_version: 2031-01` is not supported"),
        ("name: x\nlimits: [1", "not valid YAML"),
        ("limits:\n  memory: lots", "t/problem.yaml:2"),
        ("validator_flags: float_tolerence 1", "no flag `float_tolerence`"),
        ("validation: custom", "has 0 output validators"),
    ] {
        package(config).run("verify t").exits(2).says(complaint);
    }
    for (file, contents, complaint) in [
        ("static_validator/v.py", "", "static_validator is not supported"),
        ("data/secret/a/testdata.yaml", "\non_reject: stop", "a/testdata.yaml:2"),
        ("data/secret/testdata.yaml", "grading: custom", "exactly one program in graders/"),
        ("data/secret/c.in", "1", "c.in has no .ans"),
        ("input_validators/v.ctd", "SPACE\nINT(", "v.ctd:2"),
        (".timelimit", "soon", ".timelimit:1"),
    ] {
        package("").write(&format!("t/{file}"), contents).run("verify t").exits(2).says(complaint);
    }
}

#[test]
fn a_broken_package_does_not_stop_the_others() {
    needs!("gcc");
    let work = package("");
    work.write("a/problem.yaml", "limits: [").write("b/problem.xml", "<problem>\n<a></b>");
    work.run("verify .")
        .exits(2)
        .says("a/problem.yaml:")
        .says("b/problem.xml:2")
        .says("verified t");
}

#[test]
fn each_group_has_its_own_flags_for_the_default_validator() {
    needs!("gcc");
    let work = package("");
    work.write(
        "t/data/secret/a/testdata.yaml",
        "output_validator_flags: float_absolute_tolerance 1",
    );
    let judged = work.judge("b.c", BUGGY_C, "");
    let tests = &judged.is("WA").submission["tests"];
    assert_eq!([&tests[1]["verdict"], &tests[2]["verdict"]], ["AC", "WA"]);
    assert_eq!(
        work.judge("b.c", BUGGY_C, "--checker tokens").submission["tests"][1]["verdict"],
        "WA"
    );
}

#[test]
fn links_may_share_tests_and_code_but_reach_nothing_else() {
    needs!("gcc");
    let work = package("");
    let link =
        |target: &str, name: &str| std::os::unix::fs::symlink(target, work.path(name)).unwrap();
    work.write("shared.h", "#define VALID 42")
        .write("private.in", "1\n")
        .write("private.txt", "int x;");
    work.write(
        "t/input_validators/v/v.c",
        "#include \"shared.h\"\nint main(void) { return VALID; }",
    );
    link("../../../shared.h", "t/input_validators/v/shared.h");
    link("a", "t/data/secret/c");
    link("..", "t/data/secret/loop");
    link("nowhere", "t/data/secret/gone.in");
    link("../../../private.txt", "t/submissions/accepted/leak.c");
    let output = work.run("verify t");
    output
        .exits(0)
        .says("4 tests, all valid")
        .says("1 solution as")
        .says("shared.h is linked from outside");
    output.says("gone.in is a broken link").says("loop is a link").says("leak.c leads outside");
    link("../../../private.in", "t/data/secret/x.in");
    work.write("t/data/secret/x.ans", "2\n")
        .run("export t --to kattis --out e")
        .exits(2)
        .says("x.in leads outside");
    assert!(!work.path("e").exists());
}

#[test]
fn a_manifest_beside_it_adds_a_spec_tests_and_pitfalls() {
    needs!("gcc");
    let work = package("");
    work.write("t/input.spec", "n: int 1..100").write("t/buggy.c", BUGGY_C);
    let pitfall =
        "[[pitfalls]]\nname = 'sevens'\nwhy = ''\nsolution = 'buggy.c'\nwitness = 'secret/a/1'";
    work.write(
        "t/problem.toml",
        format!("validator = 'input.spec'\n[[tests]]\nname = 'edge'\ncatalogue = true\n{pitfall}"),
    );
    work.run("verify t")
        .exits(0)
        .says("4 tests")
        .says("2 solutions as expected")
        .says("time limit 0.5 s");
    assert!(!work.path("t/tests.lock").exists());
    work.run("stress t/buggy.c -p t --seed 1 --save found")
        .exits(1)
        .says("saved as t/edge-cases/found.in");
    work.edit("t/problem.toml", "validator", "checker = 'exact'\nvalidator")
        .run("verify t")
        .exits(2)
        .says("not supported");
}

#[test]
fn near_misses_in_the_settings_are_named() {
    needs!("gcc");
    let work = package("limits: {timelimit: 1}\nkeywords: any");
    std::fs::remove_file(work.path("t/.timelimit")).unwrap();
    work.write("t/data/testdata.yaml", "output_validator_flag: x");
    work.write("t/domjudge-problem.ini", "timelimit_factor = 9\ntimelimit = 0.5 # half");
    let output = work.run("verify t");
    output
        .exits(0)
        .says("time limit 0.5 s")
        .says("did you mean `time_limit`")
        .never_says("keywords");
    output.says("testdata.yaml:1: `output_validator_flag` is ignored");
}
