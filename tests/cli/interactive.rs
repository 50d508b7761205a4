//! Interactive and multi-pass problems.

use crate::support::{Workspace, fixture, needs};

const RACE_RUNS: usize = 200;

/// A package whose `count` tests tell the interactor and the solution what to do.
fn scripted<'d>(
    work: &'d Workspace,
    interactor: &str,
    solution: &str,
    count: usize,
) -> &'d Workspace {
    let tests: String = (0..count)
        .map(|n| format!("[[tests]]\nname = 't{n}'\ninput = '{interactor} {solution}'\n"))
        .collect();
    work.write("t/interactor.c", fixture("programs/scripted_interactor.c"));
    work.write(
        "t/problem.toml",
        format!("interactor = 'interactor.c'\nlimits = {{ time = 0.2, helper_time = 1 }}\n{tests}"),
    )
}

fn judge(work: &Workspace, options: &str) -> crate::support::Judged {
    work.judge("solution.c", &fixture("programs/scripted_solution.c"), options)
}

#[test]
fn each_race_gives_one_verdict_every_time() {
    needs!("gcc");
    for (interactor, solution, verdict) in [
        ("fair", "right", "AC"),
        ("fair", "wrong", "WA"),
        ("fair", "wrong-and-crash", "WA"),
        ("fair", "wrong-crash-at-end", "WA"),
        ("fair", "wrong-spin-at-end", "WA"),
        ("fair", "wrong-and-flood", "WA"),
        ("fair", "crash", "RE"),
        ("fair", "close-and-crash", "RE"),
        ("fair", "quit", "WA"),
        ("fair", "right-and-crash", "RE"),
        ("fair", "right-and-chatter", "AC"),
        ("chatty", "right", "AC"),
        ("chatty", "quit", "WA"),
        ("crash", "right", "JE"),
    ] {
        let work = Workspace::new();
        let judged = judge(scripted(&work, interactor, solution, RACE_RUNS), "--all-tests -j 4");
        let tests = judged.is(verdict).submission["tests"].as_array().unwrap();
        let stray = tests.iter().find(|test| test["verdict"] != verdict);
        assert!(
            stray.is_none() && (tests.len() == RACE_RUNS || verdict == "JE"),
            "{interactor} {solution}: {stray:?}"
        );
    }
}

#[test]
fn limits_end_every_conversation_in_every_sandbox() {
    for work in Workspace::in_every_sandbox(&["gcc"]) {
        for (interactor, solution, verdict) in [
            ("fair", "reopen", "AC"),
            ("late", "right", "AC"),
            ("fair", "spin", "TLE"),
            ("fair", "wait", "TLE"),
            ("slow", "ask-for-ever", "TLE"),
            ("slow", "wrong-and-flood", "TLE"),
            ("drain", "wrong-and-flood", "OLE"),
        ] {
            judge(scripted(&work, interactor, solution, 1), "").is(verdict);
        }
    }
    needs!("gcc");
    judge(scripted(&Workspace::new(), "spin", "wait", 1), "--helper-time-limit 2")
        .is("JE")
        .because("the interactor");
}

#[test]
fn a_failure_shows_the_transcript_and_stress_needs_no_reference() {
    needs!("python3");
    let work = Workspace::new();
    work.run("new p --from interactive").exits(0);
    work.edit("p/problem.toml", "reference", "# reference");
    let output = work.run("stress p/pitfalls/one_by_one.py -p p --seed 1 --shrink-seconds 120");
    output
        .exits(1)
        .says("not found in 20 guesses")
        .says("21 21\n")
        .says("< 21\n      > 1\n      < higher\n")
        .says("more lines");
    work.paste(output.reproduction()).exits(1).says("WA");
    work.feed("solve -p p", "5 3").exits(2).says("no one answer");
}

#[test]
fn a_testlib_interactor_answers_with_its_own_exit_codes() {
    needs!("gcc");
    let work = Workspace::new();
    let source = fixture("programs/scripted_interactor.c").replace("42", "0").replace("43", "1");
    for (solution, verdict) in [("right", "AC"), ("wrong", "WA")] {
        scripted(&work, "fair", solution, 1).write("t/interactor.c", &source).edit(
            "t/problem.toml",
            "'interactor",
            "'testlib:interactor",
        );
        judge(&work, "").is(verdict);
    }
}

#[test]
fn an_interactor_is_taken_for_testlib_only_if_it_includes_the_header() {
    needs!("gcc");
    let work = Workspace::new();
    let kattis = fixture("programs/scripted_interactor.c");
    let testlib = kattis.replace("42", "0").replace("43", "1");
    for source in [
        format!("// Needs no testlib.h\n{kattis}"),
        format!("#if 0\n  # include \"testlib.h\"\n#endif\n{testlib}"),
    ] {
        scripted(&work, "fair", "right", 1).write("t/interactor.c", &source);
        judge(&work, "").is("AC");
    }
}

/// Has a number encoded and then decoded, and keeps the original in its feedback folder meanwhile.
const RELAY: &str = "import sys, os
task, output = open(sys.argv[1]).read().split(), input()
if task[0] == 'encode':
    open(sys.argv[3] + 'original', 'w').write(task[1])
    open(sys.argv[3] + 'nextpass.in', 'w').write(f'decode {output}\\n')
    sys.exit(42)
assert not os.path.exists(sys.argv[3] + 'nextpass.in')
sys.exit(42 if output == open(sys.argv[3] + 'original').read() else 43)";

#[test]
fn passes_share_the_checkers_files_but_not_the_solutions() {
    for work in Workspace::in_every_sandbox(&["python3"]) {
        work.write("t/check.py", RELAY).write(
            "t/problem.toml",
            "checker = 'check.py'\npasses = 2\n[[tests]]\nname = 'a'\ninput = 'encode 123'",
        );
        work.judge("honest.py", "print(input().split()[1][::-1])", "").is("AC");
        let smuggler = "import os\ntask, n = input().split()\nif task == 'encode': open('n', 'w').write(n)\nprint(open('n').read() if task == 'decode' and os.path.exists('n') else 0)";
        work.judge("smuggler.py", smuggler, "").is("WA").because("in pass 2");
        work.edit("t/check.py", "decode {", "encode {")
            .run("judge honest.py -p t")
            .exits(2)
            .says("asks for pass 3, but `passes` is 2");
    }
}

#[test]
fn a_long_dialogue_gets_the_same_verdicts_without_the_judge_in_between() {
    let interactor = "#include <stdio.h>\nint main(void) { for (int n = 400, got; n > 0; n--) { printf(\"%d\\n\", n); fflush(stdout);\n if (scanf(\"%d\", &got) != 1 || got != n) return 43; } return 42; }";
    let solution = |at_last: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ for (int n = 9; n > 1 && scanf(\"%d\", &n) == 1; fflush(stdout)) {{ if (n == 1) {{ {at_last} }} printf(\"%d\\n\", n); }} }}"
        )
    };
    for work in Workspace::in_every_sandbox(&["gcc"]) {
        scripted(&work, "", "", 5).write("t/interactor.c", interactor).edit(
            "t/problem.toml",
            "time = 0.2",
            "time = 0.5",
        );
        for (at_last, verdict) in [
            ("", "AC"),
            ("n = 0;", "WA"),
            ("return 0;", "WA"),
            ("return 1;", "RE"),
            ("puts(\"0\"); fflush(stdout); return 1;", "WA"),
            ("for (;;) puts(\"0\");", "WA"),
            ("puts(\"1\"); for (int i = 0; i < 99999; i++) puts(\"more\");", "AC"),
            ("for (;;) fputs(\"                                \", stdout);", "OLE"),
        ] {
            let judged = work.judge("a.c", &solution(at_last), "--all-tests --output-limit 1");
            assert!(
                judged.is(verdict).submission["tests"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .all(|test| test["verdict"] == verdict)
            );
        }
        work.write("a.c", solution("n = 0;"))
            .run("judge a.c -p t")
            .says("< 400\n")
            .says("< 1\n      > 0\n");
    }
}
