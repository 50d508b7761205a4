//! Where the format or problemtools differs from Rinkside's own packages.

use super::package;
use crate::support::{BUGGY_C, DOUBLE_C, needs};

const NEWER: &str = "problem_format_version: 2025-09\n";

#[test]
fn constants_are_filled_into_the_package_s_programs_only() {
    needs!("gcc");
    let work = package(&format!("{NEWER}constants: {{n: 2}}"));
    work.write("t/submissions/accepted/a.c", DOUBLE_C.replace("2 *", "{{n}} *"));
    work.run("verify t").exits(0);
    work.judge("b.c", &DOUBLE_C.replace("printf", "long a[1][1] = {{n}}; n = **a; printf"), "")
        .is("AC");
}

#[test]
fn a_minimum_over_groups_takes_in_those_after_a_failure() {
    needs!("gcc");
    let work = package(&format!("{NEWER}type: scoring"));
    work.write("t/data/secret/test_group.yaml", "score_aggregation: min");
    work.write("t/data/secret/a/2.in", "1\n").write("t/data/secret/a/2.ans", "2\n");
    for group in ["a", "b"] {
        work.write(
            &format!("t/data/secret/{group}/test_group.yaml"),
            "score_aggregation: sum\nmax_score: 100",
        );
    }
    assert_eq!(work.judge("b.c", BUGGY_C, "").submission["score"], 0.0);
}

#[test]
fn the_oldest_grading_keys_still_count() {
    needs!("gcc");
    let work = package("type: scoring\ngrading:\n  accept_score: 10\n  range: 0 30");
    assert_eq!(work.judge("a.c", DOUBLE_C, "").submission["score"], 30.0);
}

#[test]
fn cpp_is_of_2023_and_java_has_a_contest_s_stack() {
    needs!("g++", "javac");
    let work = package("");
    let cpp = DOUBLE_C.replace("2 * n", "2z * n") + "static_assert(__cplusplus > 202002);";
    work.judge("a.cpp", &cpp, "").is("AC");
    let deep = "public class A { static int f(int n) { return n == 0 ? 0 : f(n - 1) + 1; }\n public static void main(String[] a) { f(6000000); } }";
    work.judge("A.java", deep, "--time-limit 20").is("RE").output.never_says("[gc]");
}

#[test]
fn java_that_collects_in_a_full_heap_is_over_the_memory_limit() {
    needs!("javac");
    // It keeps a little more than the limit alive, so there is always just enough room to go on.
    let source = "public class A { public static void main(String[] a) { Object[] all = new Object[MIB << 10];
        for (int i = 0; ; i = (i + 1) % all.length) all[i] = new byte[1000]; } }";
    for (mib, verdict) in [("72", "MLE"), ("8", "TLE")] {
        package("")
            .judge("A.java", &source.replace("MIB", mib), "--memory-limit 64 --time-limit 1")
            .is(verdict);
    }
}

#[test]
fn only_the_newer_versions_limit_standard_error() {
    needs!("gcc");
    let chatty = DOUBLE_C.replace(
        "printf",
        "static char noise[9 << 20]; fwrite(noise, 1, sizeof noise, stderr); printf",
    );
    package("").judge("a.c", &chatty, "").is("AC");
    package(NEWER).judge("a.c", &chatty, "").is("OLE");
}

#[test]
fn the_newest_version_ignores_odd_names() {
    needs!("gcc");
    for (version, verdict) in [(NEWER, "AC"), ("", "WA")] {
        let work = package(version);
        work.write("t/data/secret/1 (copy).in", "1\n").write("t/data/secret/1 (copy).ans", "3\n");
        work.judge("a.c", DOUBLE_C, "").is(verdict).output.says("1 (copy)");
    }
}

#[test]
fn a_program_of_several_languages_is_in_the_first_of_the_commonest() {
    needs!("gcc");
    let work = package("validation: custom");
    work.write("t/output_validators/v/plot.py", "print 1")
        .write("t/output_validators/v/v.c", "int main(void) { return 42; }");
    work.judge("b.c", BUGGY_C, "").is("AC").output.says("built as `c`");
}

#[test]
fn a_byte_order_mark_is_named_and_a_no_break_space_is_a_space() {
    needs!("gcc");
    let work = package("name:\u{a0}A\nlimits:\n\u{a0}\u{a0}memory:\u{a0}9");
    let greedy = "int main(void) { static volatile char a[1 << 25]; for (int i = 0; i < 1 << 25; i += 999) a[i] = 1; }";
    work.judge("a.c", greedy, "").is("MLE");
    work.write("t/data/sample/1.ans", b"\xff\xfe2\0\n\0")
        .judge("a.c", DOUBLE_C, "")
        .is("WA")
        .because("UTF-16");
    work.write("p/problem.toml", "name\u{a0}= 'a'").run("build p").exits(2).says("no-break space");
}

#[test]
fn what_a_checkout_left_in_a_test_s_place_gives_no_verdict() {
    needs!("gcc");
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 3\n";
    for (name, text, complaint) in [
        ("1.ans", pointer, "1.ans is a Git LFS pointer"),
        ("1.in", pointer, "1.in is a Git LFS pointer"),
        ("1.ans", "../a/1.ans", "1.ans is a link that was saved as text"),
    ] {
        let work = package("name: a");
        work.write(&format!("t/data/secret/b/{name}"), text);
        for command in ["verify t", "judge t/submissions/accepted/a.c -p t"] {
            work.run(command).exits(2).says(complaint).never_says("WA");
        }
    }
    let work = package("name: a");
    work.write("t/data/secret/b/1.ans", "../a/2.ans").judge("a.c", DOUBLE_C, "").is("WA");
}
