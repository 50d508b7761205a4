//! Programs of several files, build scripts, included files and quirks of language.

use super::package;
use crate::support::{BUGGY_C, DOUBLE_C, Workspace, needs};

#[test]
fn a_submission_can_be_a_folder_in_any_language() {
    needs!("gcc", "python3", "javac");
    let work = package("");
    for (name, source) in [
        (
            "c/a.c",
            "#include <stdio.h>\n#include \"lib/twice.h\"\nint main(void) { printf(\"%d\", twice(getchar() - '0')); }",
        ),
        ("c/lib/twice.h", "int twice(int);"),
        ("c/lib/twice.c", "int twice(int n) { return 2 * n; }"),
        ("python/helper.py", "def twice(n): return n * int(open('factor.txt').read())"),
        ("python/main.py", "import helper\nprint(helper.twice(int(input())))"),
        ("python/factor.txt", "2"),
        ("java/A.java", "class A { static int twice(int n) { return 2 * n; } }"),
        (
            "java/b.java",
            "public class Start { public static void main(String[] a) throws Exception { System.out.println(A.twice(System.in.read() - '0')); } }",
        ),
        ("both/a.c", DOUBLE_C),
        ("both/a.py", ""),
    ] {
        work.write(&format!("t/submissions/accepted/{name}"), source);
    }
    work.run("verify t --time-limit 5")
        .exits(0)
        .says("5 solutions as expected")
        .says("mixes languages");
    work.edit("t/submissions/accepted/c/lib/twice.c", "2 *", "3 *");
    work.paste(work.run("verify t --time-limit 5").exits(1).reproduction())
        .exits(1)
        .says("expected `2`, found `3`");
}

#[test]
fn build_and_run_scripts_work_in_every_sandbox() {
    for work in Workspace::in_every_sandbox(&["gcc", "python3"]) {
        work.write("t/problem.yaml", "validation: custom").write("t/.timelimit", "1");
        work.write("t/data/secret/1.in", "7\n").write("t/data/secret/1.ans", "14\n");
        work.write(
            "t/output_validators/v/build",
            "cc -o same same.c\necho '\"$(dirname \"$0\")\"/same \"$2\"' > run\nchmod +x run",
        );
        work.write("t/output_validators/v/same.c", "#include <stdio.h>\nint main(int n, char **v) { int a, b; return scanf(\"%d\", &a) + fscanf(fopen(v[1], \"r\"), \"%d\", &b) == 2 && a == b ? 42 : 43; }");
        work.write(
            "t/input_validators/v/run",
            "#!/bin/sh\nexec python3 -c 'exit(42 if int(input()) < 9 else 43)'",
        );
        work.judge("a.c", DOUBLE_C, "").is("AC");
        work.judge("b.c", BUGGY_C, "").is("WA");
        work.write("t/output_validators/v/build", "echo no luck >&2; false")
            .run("judge a.c -p t")
            .exits(2)
            .says("no luck");
    }
}

#[test]
fn included_files_join_each_submission_and_a_driver_may_fork() {
    needs!("gcc", "python3");
    let work = package("");
    work.write("t/include/c/driver.c", "#include <stdio.h>\n#include <unistd.h>\n#include <sys/wait.h>\nint twice(int);\nint main(void) { if (fork()) return wait(0) < 0; printf(\"%d\", twice(getchar() - '0')); }");
    work.write("t/include/python3/main.py", "import solution\nprint(solution.twice(int(input())))");
    work.judge("a.c", "int twice(int n) { return 2 * n; }", "").is("AC");
    work.judge("a.c", DOUBLE_C, "").is("CE");
    work.judge("solution.py", "def twice(n): return 2 * n", "--time-limit 5").is("AC");
}

#[test]
fn every_output_validator_has_to_accept() {
    needs!("gcc");
    let work = package("validation: custom");
    work.write("t/output_validators/a.c", "int main(void) { return 42; }");
    work.write("t/output_validators/b.c", "#include <stdio.h>\nint main(void) { int n; return scanf(\"%d\", &n) == 1 && n % 2 ? 43 : 42; }");
    work.judge("a.c", DOUBLE_C, "").is("AC");
    work.judge("b.c", BUGGY_C, "").is("WA");
}

#[test]
fn a_validator_from_another_time_or_language_gets_a_warning() {
    needs!("gcc", "g++", "python3");
    let work = package("");
    work.write("t/input_validators/old.cpp", "int main() { return std::array<int, 1>{42}[0]; }");
    work.write("t/input_validators/v.rb", "exit 43")
        .write("t/input_validators/v.viva", "")
        .write("t/input_validators/v.py", "print 'x'");
    work.write("config/rinkside/languages.toml", "[python2]\ntools = ['no-such-tool']");
    work.write("t/input_validators/lacking/v.c", "#include \"gone.h\"");
    std::os::unix::fs::symlink("nowhere", work.path("t/input_validators/lacking/gone.h")).unwrap();
    work.write(
        "t/submissions/accepted/new.py",
        "'''\nprint twice the number\n'''\nprint(2 * int(input()))",
    );
    let output = work.run("verify t");
    output.says("2 solutions as expected").says("lacks the file behind a broken link");
    output
        .exits(0)
        .says("all valid")
        .says("only compiles here with `-include")
        .says("skipped the validator t/input_validators/v.rb");
    output.says("VIVA is not supported").says("v.py is taken for Python 2");
}

#[test]
fn python_submissions_run_under_pypy_unless_they_ask_for_cpython() {
    needs!("pypy3", "python3");
    let source = "import sys\nprint(2 * int(input()) if 'PyPy' in sys.version else 0)";
    let work = package("");
    work.judge(
        "a.py",
        &format!("# As in cpython, without import numpy\n{source}"),
        "--time-limit 5",
    )
    .is("AC");
    work.judge("a.py", &format!("#!/usr/bin/env cpython\n{source}"), "--time-limit 5").is("WA");
}
