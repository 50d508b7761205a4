//! `judge` and `solve` as a user sees them.

use serde_json::json;

use crate::support::{BUGGY_C, DOUBLE_C, Output, Workspace, needs};

fn numbered_tests(work: &Workspace) -> &Workspace {
    for n in 1..=20 {
        work.write(&format!("t/{n}.in"), format!("{n}\n"))
            .write(&format!("t/{n}.out"), format!("{}\n", 2 * n));
    }
    work.write("good.c", DOUBLE_C).write("bad.c", BUGGY_C)
}

#[test]
fn judging_stops_at_the_first_failure_at_any_number_of_jobs() {
    needs!("gcc");
    let work = Workspace::new();
    for (options, count) in [("-j 1", 7), ("-j 8", 7), ("--all-tests", 20)] {
        let judged = numbered_tests(&work).judge("bad.c", BUGGY_C, options);
        let tests = judged.is("WA").submission["tests"].as_array().unwrap();
        assert_eq!(
            (tests.len(), &tests[6]["name"], &tests[6]["verdict"]),
            (count, &json!("7"), &json!("WA"))
        );
        assert!(
            ["cpu_ms", "wall_ms", "memory_kib"]
                .iter()
                .all(|key| tests[0][key].as_f64().unwrap() > 0.0)
        );
        assert!(judged.submission.get("score").is_some() && judged.submission["path"] == "bad.c");
    }
}

#[test]
fn a_failure_shows_its_input_and_a_command_that_repeats_it() {
    needs!("gcc");
    let work = Workspace::new();
    let output = numbered_tests(&work).run("judge good.c bad.c missing.c -p t --time-limit 1.5");
    output
        .exits(2)
        .says("AC  good.c  passed 20 of 20 tests")
        .says("WA  bad.c  stopped at test 7 of 20");
    output.says("1 - 14\n").says("1 + 15\n").says("missing.c does not exist").never_says("\x1b");
    assert!(output.reproduction().ends_with("judge bad.c -p t --time-limit 1.5 --test 7"));
    work.paste(output.reproduction()).exits(1).says("passed 0 of 1 test").says("test `7`");
}

#[test]
fn huge_and_hostile_output_is_cut_and_escaped() {
    needs!("gcc");
    let work = Workspace::new();
    let line = "7 ".repeat(200_000);
    work.one_test(
        &format!("{line}\n").repeat(30),
        &format!("{}{line}8\n", "same\n".repeat(50_000)),
    );
    let source = "#include <stdio.h>\nint main(void) { for (int i = 0; i < 50000; i++) { puts(\"same\"); fprintf(stderr, \"log %d\\n\", i); }
        for (int i = 0; i < 200000; i++) printf(\"7 \"); printf(\"\\033[2J\\a\\xff\\n\"); fprintf(stderr, \"\\033]0;title\\a\"); }";
    let output = Output::of(
        work.write("a.c", source).command("judge a.c -p t").env("CLICOLOR_FORCE", "1"),
        b"",
    );
    output
        .exits(1)
        .says("line 50001: expected `8`")
        .says("7 7 \\x1b[2J\\x07\\xff")
        .says("log 49999")
        .says("\\x1b]0;title");
    output.says("\x1b[31m").never_says("\x1b[2J").never_says("\x07").never_says("log 4000\n");
    assert!(output.stdout.len() < 10_000);
}

#[test]
fn an_answer_larger_than_the_usual_output_limit_can_be_printed() {
    needs!("gcc");
    let source =
        "#include <stdio.h>\nint main(void) { for (int i = 0; i < 6000000; i++) puts(\"1\"); }";
    let work = Workspace::new();
    work.one_test("", &"1\n".repeat(6_000_000)).judge("a.c", source, "--time-limit 10").is("AC");
    work.judge("a.c", source, "--output-limit 8").is("OLE");
}

#[test]
fn tests_saved_on_windows_are_judged_like_clean_ones_but_a_validator_sees_them_as_they_are() {
    needs!("gcc");
    let work = Workspace::new();
    work.write(
        "strict.c",
        "#include <stdio.h>\nint main(void) { return getchar() != '4' || getchar() != '\\n'; }",
    );
    for (input, blemish) in
        [("4\r\n", "CRLF"), ("\u{feff}4\n", "byte-order mark"), ("4", "no final newline")]
    {
        work.one_test(input, &input.replace('4', "8"))
            .judge("a.c", DOUBLE_C, "--checker exact")
            .is("AC");
        work.run("verify t --validator strict.c").exits(2).says("test `1`").says(blemish);
        assert_eq!(work.feed("solve --ref a.c --validator strict.c", input).stdout, "8\n");
    }
}

#[test]
fn a_plain_folder_needs_answers_or_a_reference() {
    needs!("gcc");
    let work = Workspace::new();
    work.write("t/secret/a.in", "7").write("good.c", DOUBLE_C).write("bad.c", BUGGY_C);
    work.run("judge bad.c -p t").exits(2).says("test `secret/a`: it has no answer");
    work.run("judge bad.c -p t --ref good.c").exits(1);
    work.write("t/secret/a.ans", "15")
        .run("judge bad.c -p t --ref good.c")
        .exits(2)
        .says("disagrees with the stated answer");
    work.write("t/problem.xml", "").run("judge bad.c -p t").exits(2).says("t/problem.xml:1");
}

#[test]
fn the_enclosing_package_is_the_default() {
    needs!("gcc");
    let work = Workspace::new();
    work.run("solve").exits(2).says("no package");
    work.doubling_package("[[tests]]\nname = 'a'\ninput = '7'").write("p/deep/er/mine.c", BUGGY_C);
    let inside =
        |arguments| Output::of(work.command(arguments).current_dir(work.path("p/deep/er")), b"5");
    inside("judge mine.c").exits(1).says("judge mine.c -p ../.. --test a");
    assert_eq!(inside("solve --json").json(), json!({ "answer": "10\n" }));
    inside("verify").exits(0);
}

#[test]
fn sources_and_tests_past_the_limits_are_refused_unread() {
    let work = Workspace::new();
    let grow = |name, size| std::fs::File::create(work.path(name)).unwrap().set_len(size).unwrap();
    work.one_test("", "").write("a.rs", "fn main() {}");
    grow("big.rs", 1 << 40);
    work.run("judge big.rs -p t").exits(2).says("the limit for a source is 1 MiB");
    grow("t/1.ans", 1 << 40);
    work.run("judge a.rs -p t").exits(2).says("the limit for a test is 256 MiB");
}

#[test]
fn with_json_an_error_is_a_document_too() {
    let work = Workspace::new();
    for arguments in [
        "judge a.c -p nowhere --json",
        "judge --json",
        "judge a.c --json --time-limit nan",
        "stress a.c --json -j 0",
    ] {
        assert_eq!(work.run(arguments).exits(2).json()["error"]["kind"], "usage");
    }
    let output = Output::of(
        work.write("file", "")
            .command("doctor --json")
            .env("RINKSIDE_CACHE_DIR", work.path("file/cache")),
        b"",
    );
    assert_eq!(output.exits(3).json()["error"]["kind"], "host");
}
