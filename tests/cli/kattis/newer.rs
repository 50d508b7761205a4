//! The `2023-07-draft` and `2025-09` versions.

use super::package;
use crate::support::{BUGGY_C, DOUBLE_C, Workspace, needs};

fn newer(config: &str) -> Workspace {
    package(&format!(
        "problem_format_version: 2025-09\nname:\n  sv: Dubbel\n  en: Double\n{config}"
    ))
}

#[test]
fn folders_hold_every_test_to_their_verdict_unless_submissions_yaml_says_otherwise() {
    needs!("gcc");
    let work = newer("");
    let wrong_then_crash = "#include <stdio.h>\nint main(void) { return getchar() == '7'; }";
    work.write("t/submissions/wrong_answer/c.c", wrong_then_crash)
        .write("t/submissions/mine/b.c", BUGGY_C);
    work.run("verify t")
        .exits(1)
        .says("t: Double")
        .says("should get only AC or WA, but gets RE on test `secret/a/1`");
    for (rules, status, said) in [
        (
            "sample: {permitted: [AC]}\n  secret/{a,b}: {required: [WA]}",
            0,
            "3 solutions as expected",
        ),
        ("secret/b: {permitted: [AC]}", 1, "should get only AC in `secret/b`, but gets WA"),
        ("required: [TLE]", 1, "should get TLE, but never does"),
        ("message: too large", 1, "the message `too large`"),
        ("permited: [AC]", 2, "did you mean `permitted`"),
        ("required: [MLE]", 2, "submissions.yaml:4"),
    ] {
        let file = format!("wrong_answer:\n  permitted: [WA, RTE]\nmine/*:\n  {rules}");
        work.write("t/submissions/submissions.yaml", file).run("verify t").exits(status).says(said);
    }
}

#[test]
fn groups_are_scored_by_their_aggregation_and_their_dependencies() {
    needs!("gcc");
    let work = newer("type: scoring");
    for (name, n) in [("a/2", 2), ("c/1", 3)] {
        work.write(&format!("t/data/secret/{name}.in"), format!("{n}\n"))
            .write(&format!("t/data/secret/{name}.ans"), format!("{}\n", 2 * n));
    }
    let group = |name: &str, settings: &str| {
        work.write(&format!("t/data/secret/{name}/test_group.yaml"), settings)
    };
    let score = || work.judge("b.c", BUGGY_C, "").is("WA").submission["score"].clone();
    group("a", "max_score: 50\nscore_aggregation: sum");
    group("b", "max_score: 30");
    group("c", "max_score: 20\nrequire_pass: sample");
    assert_eq!(score(), 45.0);
    group("c", "max_score: 20\nrequire_pass: [secret/b]");
    assert_eq!(score(), 25.0);
    group("a", "scoring:\n  score: 50\n  aggregation: min");
    assert_eq!(score(), 0.0);
    assert_eq!(work.judge("a.c", DOUBLE_C, "").is("AC").submission["score"], 100.0);
    group("a", "max_score: 51").judge("a.c", DOUBLE_C, "").is("JE").because("outside its range");
    group("a", "max_score: 50\nrequire_pass: secret/c")
        .run("verify t")
        .exits(2)
        .says("a/test_group.yaml:2");
}

#[test]
fn the_time_limit_leaves_room_for_wrong_answers_too() {
    needs!("gcc");
    let work = newer("limits:\n  time_resolution: 0.5");
    std::fs::remove_file(work.path("t/.timelimit")).unwrap();
    let limit = || work.run("verify t --json").json()["packages"][0]["timing"]["limit_ms"].clone();
    work.write(
        "t/submissions/wrong_answer/w.c",
        "#include <time.h>\nint main(void) { while (clock() < 0.3 * CLOCKS_PER_SEC) {} }",
    );
    assert_eq!(limit(), 1000.0);
    work.write("t/submissions/submissions.yaml", "wrong_answer:\n  use_for_time_limit: false");
    assert_eq!(limit(), 500.0);
    work.edit("t/problem.yaml", "time_resolution: 0.5", "time_limit: 2.5");
    assert_eq!(limit(), 2500.0);
}

#[test]
fn constants_arguments_and_files_reach_the_programs() {
    needs!("gcc");
    let work = newer("constants:\n  k: 2\n  most: {value: 9, tex: nine}");
    let source = "#include <stdio.h>\nint main(int n, char **v) { FILE *f = fopen(\"extra.txt\", \"r\");\n printf(\"%d\\n\", {{k}} * (getchar() - '0') + (n > 1 ? *v[1] - '0' : 0) + (f ? fgetc(f) - '0' : 0)); }";
    work.write("t/submissions/accepted/a.c", source)
        .write("t/input_validators/v.ctd", "INT(1, {{most.value}}) NEWLINE");
    work.write("t/data/secret/a/test_group.yaml", "args: ['{{k}}']")
        .write("t/data/secret/a/1.ans", "16\n");
    work.write("t/data/secret/b/1.files/extra.txt", "5")
        .write("t/data/secret/b/1.yaml", "args: [1]")
        .write("t/data/secret/b/1.ans", "20\n");
    work.write("t/data/invalid_input/big.in", "10\n");
    work.write("t/data/invalid_output/1.in", "1\n")
        .write("t/data/invalid_output/1.ans", "2\n")
        .write("t/data/invalid_output/1.out", "3\n");
    work.run("verify t").exits(0).says("3 tests, all valid; 2 checks");
    work.write("t/data/invalid_input/big.in", "9\n")
        .run("verify t")
        .exits(1)
        .says("`invalid_input/big`: the validator should reject it");
    work.run("export t --to kattis --out e").exits(2).says("no place for arguments and files");
}

#[test]
fn a_multi_pass_validator_is_found_under_either_name() {
    needs!("gcc", "python3");
    let checker = "import sys\nsaid = int(input())\nif said % 4:\n    open(sys.argv[3] + 'nextpass.in', 'w').write(str(said))\nelse:\n    open(sys.argv[3] + 'judgemessage.txt', 'w').write(f'ends at {said}')\nsys.exit(42)";
    for (version, folder) in
        [("2025-09", "output_validator"), ("2023-07-draft", "output_validators/v")]
    {
        let work =
            package(&format!("problem_format_version: {version}\ntype: [pass-fail, multi-pass]"));
        work.write(&format!("t/{folder}/v.py"), checker)
            .write("t/submissions/submissions.yaml", "accepted/a.c:\n  message: ends at 28");
        work.run("verify t").exits(0);
        work.judge("b.c", BUGGY_C, "").is("JE").because("asks for pass 3");
    }
}
