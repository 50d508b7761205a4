//! Checkers, built in and as programs, through the whole judge.

use crate::support::{Workspace, needs};

const ECHO: &str =
    "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }";

/// Accepts any output that has the answer's parity.
const TESTLIB_STYLE: &str = "import sys
_, output, answer = (open(path).read().split() for path in sys.argv[1:])
if len(output) != 1 or not output[0].isdigit(): print('not a number', file=sys.stderr); sys.exit(2)
if output == ['13']: sys.exit(3)
if int(output[0]) % 2 != int(answer[0]) % 2 or 1 // int(output[0]) < 0: sys.exit('wrong parity')";

const KATTIS_STYLE: &str = "import sys
output, answer = int(input()), int(open(sys.argv[2]).read())
if output == 13: sys.exit(0)
if output % 2 == answer % 2: sys.exit(42)
open(sys.argv[3] + 'judgemessage.txt', 'w').write('wrong parity')
sys.exit(43)";

#[test]
fn the_option_chooses_a_built_in_checker() {
    needs!("gcc");
    let work = Workspace::new();
    for (checker, answer, output, verdict) in [
        ("tokens", "a b", "a  \n b ", "AC"),
        ("tokens", "a", "A", "WA"),
        ("caseless", "a", "A", "AC"),
        ("exact", "a", "\na", "WA"),
        ("unordered", "a\nb", "b\na", "AC"),
        ("float:rel=1e-6", "331997010.5", "331997342.4970105", "AC"),
        ("float:1e-6", "1", "1.1", "WA"),
    ] {
        work.one_test(output, answer)
            .judge("echo.c", ECHO, &format!("--checker {checker}"))
            .is(verdict);
    }
    work.run("judge echo.c -p t --checker caseles").exits(2).says("did you mean `caseless`?");
}

#[test]
fn a_token_that_straddles_a_buffer_is_read_whole() {
    needs!("gcc");
    let work = Workspace::new();
    for boundary in [4096, 8192, 65536, 1 << 20] {
        let padded = |text: &str| format!("{}{text}", "\n".repeat(boundary - 2));
        for checker in ["--checker tokens", "--checker unordered", "--checker float"] {
            work.one_test(&padded("1234"), "1234").judge("echo.c", ECHO, checker).is("AC");
            work.one_test(&padded("1234"), "12\n34").judge("echo.c", ECHO, checker).is("WA");
        }
    }
}

#[test]
fn both_conventions_work_whether_stated_or_not() {
    for work in Workspace::in_every_sandbox(&["gcc", "python3"]) {
        work.write("testlib.py", TESTLIB_STYLE).write("kattis.py", KATTIS_STYLE);
        for checker in ["testlib.py", "kattis.py", "testlib:testlib.py", "kattis:kattis.py"] {
            let judge = |output: &str| {
                work.one_test(output, "2").judge("echo.c", ECHO, &format!("--checker {checker}"))
            };
            judge("4").is("AC");
            judge("5").is("WA").because("wrong parity");
            judge("13").is("JE").because("exited with code");
        }
    }
}

#[test]
fn a_checker_that_crashes_or_loops_is_je() {
    needs!("gcc", "python3");
    let work = Workspace::new();
    // An uncaught exception exits with 1, like a testlib rejection.
    work.write("check.py", TESTLIB_STYLE)
        .one_test("0", "2")
        .judge("echo.c", ECHO, "--checker check.py")
        .is("JE")
        .because("ZeroDivisionError");
    work.write("loop.c", "int main(void) { for (volatile int i = 0;;) i++; }")
        .write("crash.c", "int main(void) { __builtin_trap(); }");
    for convention in ["", "testlib:", "kattis:"] {
        work.judge(
            "echo.c",
            ECHO,
            &format!("--checker {convention}loop.c --helper-time-limit 0.2"),
        )
        .is("JE")
        .because("time limit");
        work.judge("echo.c", ECHO, &format!("--checker {convention}crash.c"))
            .is("JE")
            .because("crash.c was ended by");
    }
}

#[test]
fn a_checker_that_always_exits_with_0_or_1_decides_nothing() {
    needs!("gcc");
    let work = Workspace::new();
    for code in [0, 1] {
        work.write("check.c", format!("int main(void) {{ return {code}; }}"));
        work.one_test("1", "2")
            .judge("echo.c", ECHO, "--checker check.c")
            .is("JE")
            .because("`testlib:`, `kattis:` or `cms:`");
    }
}

#[test]
fn compare_rules_on_two_files() {
    let work = Workspace::new();
    let long = "1 2\n".repeat(100_000);
    work.write("answer", &long)
        .write("same", &long)
        .write("last", long.replace("1 2\n", "1 2 ").trim_end().to_owned() + "0");
    work.write("late", long[..long.len() - 2].to_owned() + "3\n")
        .write("spaced", long.replace('\n', "\r\n"));
    work.run("compare answer same").exits(0);
    work.run("compare answer spaced").exits(0);
    work.run("compare answer spaced --checker exact").exits(1);
    work.run("compare answer last").exits(1).says("expected `2`, found `20`");
    assert_eq!(
        work.run("compare answer late --json").exits(1).json()["message"],
        "line 100000: expected `2`, found `3`"
    );
    work.write("half", "0.5").feed("compare half - --checker float:1e-3", "0.5001").exits(0);
    work.run("compare answer missing").exits(2).says("does not exist");
    needs!("gcc");
    work.write("no.c", "int main(void) { return 43; }")
        .run("compare answer same --checker kattis:no.c")
        .exits(2)
        .says("--input");
    work.run("compare answer same --checker kattis:no.c --input half").exits(1);
}

#[test]
fn a_checker_that_cannot_start_or_that_panics_rejects_nothing() {
    for (tool, name, source) in [
        ("javac", "Check.java", "public class Check {}"),
        ("go", "check.go", "package main\nfunc main() { panic(1) }"),
    ] {
        if crate::support::has_all(&[tool, "gcc"], false) {
            let work = Workspace::new();
            work.one_test("1", "2").write(name, source);
            work.judge("a.c", crate::support::DOUBLE_C, &format!("--checker testlib:{name}"))
                .is("JE");
        }
    }
}
