//! Plain folders of tests as judges and editors save them, and programs that name their own files.

use crate::support::{BUGGY_C, DOUBLE_C, GEN_C, Workspace, needs};

#[test]
fn every_test_of_a_mixed_folder_counts_and_a_stray_file_is_named() {
    needs!("gcc");
    let work = Workspace::new();
    for (input, answer, n) in [
        ("sample-1.in", "sample-1.out", 1),
        ("in/big.txt", "out/big.txt", 2),
        ("02", "02.a", 3),
        ("sum.in.1a", "sum.out.1a", 7),
    ] {
        work.write(&format!("t/{input}"), format!("{n}\r\n"));
        work.write(&format!("t/{answer}"), format!("{}", 2 * n));
    }
    work.write("t/input9.txt", "9\n");
    let judged = work.judge("s.c", BUGGY_C, "");
    judged.is("WA").output.says("pair up there: t/input9.txt");
    let names = judged.submission["tests"].as_array().unwrap().iter().map(|test| &test["name"]);
    assert_eq!(Vec::from_iter(names), ["sample-1", "02", "big", "sum.1a"]);
}

#[test]
fn a_compiled_program_is_no_answer_and_two_answers_are_told_apart() {
    needs!("gcc");
    let work = Workspace::new();
    work.write("t/a.in", "1\n").write("t/a.out", "\x7fELF");
    work.write("s.c", DOUBLE_C).run("judge s.c -p t").exits(2).says("it has no answer");
    work.write("t/expected/a.txt", "2\n").write("t/output/a.txt", "2\n");
    work.judge("s.c", DOUBLE_C, "").is("AC").output.never_says("warning");
    work.write("t/output/a.txt", "3\n");
    work.judge("s.c", DOUBLE_C, "")
        .is("AC")
        .output
        .says("with expected/a.txt and not with output/a.txt");
}

#[test]
fn the_current_folder_is_a_package_if_it_has_folders_of_inputs_and_outputs() {
    needs!("gcc");
    let work = Workspace::new();
    work.write("s.c", BUGGY_C).write("input.txt", "7\n").write("output.txt", "15\n");
    work.run("judge s.c").exits(2).says("there is no package");
    work.write("in/1.txt", "1\n").write("out/1.txt", "2\n");
    work.run("judge s.c").exits(0).says("pair up there: input.txt, output.txt");
}

#[test]
fn each_source_gets_the_tests_that_cph_saved_for_it() {
    needs!("gcc");
    let work = Workspace::new();
    let saved = |n: i32| {
        let tests = format!(
            r#"[{{"id":1,"input":"{n}","output":"{}"}},{{"input":"","output":""}}]"#,
            2 * n
        );
        format!(r#"{{"name":"Local","timeLimit":3000,"memoryLimit":1024,"tests":{tests}}}"#)
    };
    work.write("a.c", BUGGY_C).write(".cph/.a.c_01.prob", saved(1));
    work.run("judge a.c -p .").exits(0).says("no expected output, and are not used: 2");
    work.write("b.c", BUGGY_C).write(".cph/.b.c_02.prob", saved(7));
    work.run("judge a.c").exits(0);
    let failed = work.run("judge b.c");
    work.paste(failed.exits(1).reproduction()).exits(1).says("expected `14`");
    work.run("judge a.c -p .").exits(2).says("several problems");
    work.write(".cph/.b.c_02.prob", "{").run("judge b.c").exits(2).says(".b.c_02.prob");
}

const WITH_FILES: &str = r#"#include <stdio.h>
#define TASK "twice"
int main(void) {
    long n = 0;
    puts("debugging");
    fscanf(fopen(TASK ".in", "r"), "%ld", &n);
    fprintf(fopen(TASK ".out", "w"), "%ld\n", 2 * n + (n == 77));
}
"#;

#[test]
fn a_program_that_names_its_own_files_works_on_a_plain_folder_and_is_warned() {
    for work in Workspace::in_every_sandbox(&["gcc", "python3"]) {
        work.one_test("4\n", "8\n");
        work.judge("s.c", WITH_FILES, "")
            .is("AC")
            .output
            .says("s.c writes its output to twice.out");
        let python = "print(2 * int(open('input.txt').read()), file=open('output.txt', 'w'))";
        work.judge("s.py", python, "").is("AC");
        work.judge("s.py", &python.replace('2', "3"), "").is("WA").because("found `12`");
        let logging = "print(2 * int(input())); print(1, file=open('trace.out', 'w'))";
        work.judge("s.py", logging, "").is("AC").output.never_says("warning");
        let local = "#ifndef ONLINE_JUDGE\n#define IN \"input.txt\"\n#endif\n";
        work.judge("s.c", &format!("{local}{DOUBLE_C}"), "").is("AC").output.never_says("warning");
    }
}

#[test]
fn stress_takes_such_a_program_as_the_suspect_or_as_the_reference() {
    needs!("gcc");
    let work = Workspace::new();
    work.write("files.c", WITH_FILES).write("plain.c", DOUBLE_C).write("gen.c", GEN_C);
    for pair in ["files.c --ref plain.c", "plain.c --ref files.c"] {
        let found =
            work.run(&format!("stress {pair} --gen 'gen.c 100' --iterations 5000 --seed 1 --json"));
        assert_eq!(found.exits(1).json()["failure"]["input"], "77\n");
    }
}

#[test]
fn a_manifest_states_its_files_and_then_holds_programs_to_them() {
    needs!("gcc");
    let work = Workspace::new();
    let tests = "tests = [{ name = 'a', input = '4', answer = 8 }]\n";
    work.write("t/problem.toml", tests).judge("s.c", WITH_FILES, "").is("RE");
    work.write(
        "t/problem.toml",
        format!("{tests}input_file = 'twice.in'\noutput_file = 'twice.out'"),
    );
    work.judge("s.c", WITH_FILES, "").is("AC").output.never_says("warning");
    work.judge("s.c", DOUBLE_C, "").is("RE");
    work.edit("t/problem.toml", "twice.in", "../twice.in")
        .run("build t")
        .exits(2)
        .says("with no folder");
}

#[test]
fn a_library_is_named_once_and_its_edits_count() {
    needs!("g++", "python3");
    let work = Workspace::new();
    let table = "[cpp]\nlibrary = ['../../lib']\n[python]\nlibrary = ['../../lib']\n";
    work.one_test("4\n", "8\n").write("config/rinkside/languages.toml", table);
    let cpp = "#include <cstdio>\n#include <mine/all>\nint main() { printf(\"%d\", FACTOR * 4); }";
    work.write("a/s.cpp", cpp).run("judge a/s.cpp -p t").exits(2).says("which is no folder");
    for (factor, verdict) in [(2, "AC"), (30, "WA")] {
        work.write("lib/mine/all", format!("#define FACTOR {factor}\n"));
        work.write("lib/factors.py", format!("FACTOR = {factor}\n"));
        work.judge("a/s.cpp", cpp, "").is(verdict);
        work.judge("a/s.py", "import factors\nprint(factors.FACTOR * 4)", "").is(verdict);
    }
}
