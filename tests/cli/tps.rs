//! Tasks of TPS, read in place.

use crate::support::{Workspace, needs};

const DATA: &str = "@subtask samples\nmanual 1.in\n@testset extra\ngen 14\n@subtask small\n@include samples\ngen 2 # two\n@subtask full\n@include small extra\n";

fn task() -> Workspace {
    let work = Workspace::new();
    work.write("t/problem.json", r#"{"name": "twice", "title": "Twice", "type": "Batch", "time_limit": 1, "memory_limit": 64, "has_checker": false}"#);
    work.write(
        "t/subtasks.json",
        r#"{"subtask_sensitive_validators": ["check.py {subtask}"], "subtasks": {
            "samples": {"index": 0, "score": 0}, "small": {"index": 1, "score": 30}, "full": {"index": 2, "score": 70}}}"#,
    );
    work.write("t/gen/data", DATA)
        .write("t/gen/manual/1.in", "1\r\n")
        .write("t/gen/input.header", "secret\n");
    work.write("t/gen/gen.py", "import sys\nprint(sys.argv[1])\n");
    work.write("t/validator/check.py", "import sys\nassert input() == 'secret'\nassert int(input()) < 10 or sys.argv[1] == 'full'\n");
    work.write(
        "t/grader/py/grader.py",
        "import twice\ninput()\nprint(twice.twice(int(input())))\n",
    );
    work.write("t/solution/right.py", "def twice(n): return 2 * n\n")
        .write("t/solution/low.py", "def twice(n): return 2 * n % 20\n");
    work.write(
        "t/solutions.json",
        r#"{"right.py": {"verdict": "model_solution"}, "low.py": {"verdict": "correct", "except": {"full": "incorrect"}}}"#,
    );
    work
}

#[test]
fn tests_validators_and_expectations_are_read() {
    needs!("python3");
    let work = task();
    work.run("verify t")
        .exits(0)
        .says("3 tests, all valid")
        .says("30 points")
        .says("2 solutions as expected");
    work.run("build t --out built").exits(0);
    assert_eq!(
        [work.read("built/0-01.in"), work.read("built/extra-01.ans")],
        ["secret\n1\n", "28\n"]
    );
    work.edit("t/solutions.json", "\"incorrect", "\"time_limit")
        .run("verify t")
        .exits(1)
        .says("should get TLE in group `full`, but gets WA");
    work.edit("t/gen/data", "@include samples", "@include extra")
        .run("build t")
        .exits(2)
        .says("test `extra-01`");
    work.edit("t/gen/data", "@include extra", "@include extar")
        .run("build t")
        .exits(2)
        .says("gen/data:6");
    work.edit("t/problem.json", "Batch", "TwoSteps")
        .run("build t")
        .exits(2)
        .says("`TwoSteps` is not supported");
}

#[test]
fn a_script_can_print_the_list_and_a_checker_can_follow_the_manager() {
    needs!("python3");
    let work = task();
    std::fs::remove_file(work.path("t/gen/data")).unwrap();
    work.write("t/gen/data.py", format!("print({DATA:?})\n"));
    work.edit("t/problem.json", "Batch", "Communication").edit("t/problem.json", "false", "true");
    work.write(
        "t/grader/manager.py",
        "import sys\nwith open(sys.argv[2], 'w') as pipe:\n    pipe.write(sys.stdin.read())\nprint(open(sys.argv[1]).read())\n",
    );
    work.write(
        "t/checker/checker.py",
        "import sys\nprint(int(open(sys.argv[2]).read() == open(sys.argv[3]).read()))\n",
    );
    work.run("verify t").exits(0).says("30 points").says("2 solutions as expected");
    work.write(
        "t/checker/checker.py",
        "import sys\nprint(0)\nsys.stderr.write('Judge Failure; Contact staff!')\n",
    );
    work.run("judge t/solution/right.py -p t").exits(2).says("JE");
}

#[test]
fn a_misspelt_or_repeated_key_is_named() {
    needs!("python3");
    let work = task();
    work.edit("t/solutions.json", "\"verdict\"", "\"excpet\": {}, \"verdict\"");
    work.edit("t/subtasks.json", "\"score\"", "\"validator\": [], \"score\": 9, \"score\"");
    work.run("build t")
        .exits(0)
        .says("`excpet` is ignored; did you mean `except`?")
        .says("`validator` is ignored; did you mean `validators`?")
        .says("`score` is given again");
}
