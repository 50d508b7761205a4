//! `--sanitize`.

use crate::support::{DOUBLE_C, GEN_C, Workspace, needs};

const OVERRUN: &str = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n  long n, *a = malloc(4 * sizeof *a);\n  if (scanf(\"%ld\", &n) != 1) return 9;\n  a[n > 3 ? 4 : n] = n;\n  printf(\"%ld\\n\", 2 * n);\n}\n";

#[test]
fn a_crash_names_its_line_in_every_sandbox() {
    for work in Workspace::in_every_sandbox(&["gcc"]) {
        work.one_test("5", "10").judge("my file.c", OVERRUN, "").is("AC");
        let judged = work.judge("my file.c", OVERRUN, "--sanitize");
        judged.is("RE").because("my file.c:6");
        let replay = judged.submission["replay"].as_str().unwrap();
        work.paste(replay).exits(1).says("my file.c:6");
        work.judge("right.c", DOUBLE_C, "--sanitize --memory-limit 16").is("AC");
    }
}

#[test]
fn undefined_behaviour_and_misuse_of_the_library_are_caught() {
    needs!("g++", "rustc");
    let work = Workspace::new();
    let cpp = "#include <cstdio>\n#include <vector>\nint main() { int n; std::scanf(\"%d\", &n); std::vector<int> v(2); v.reserve(9);\n\
        if (n == 1) v[n + 3] = 1;\nif (n == 2) v[0] = n * 2000000000;\nif (n == 3) v.at(n);\n}\n";
    for (input, place, what) in [
        ("1", "a.cpp:4", "out-of-bounds"),
        ("2", "a.cpp:5", "overflow"),
        ("3", "a.cpp:6", "out_of_range"),
    ] {
        work.one_test(input, "")
            .judge("a.cpp", cpp, "--sanitize")
            .is("RE")
            .because(place)
            .because(what);
    }
    let rust =
        "fn main() {\n    let n = std::hint::black_box(200_u8);\n    println!(\"{}\", n + n);\n}\n";
    work.one_test("", "144").judge("a.rs", rust, "").is("AC");
    work.judge("a.rs", rust, "--sanitize").is("RE").because("a.rs:3").because("overflow");
}

#[test]
fn stress_finds_and_replays_what_only_a_debug_build_shows() {
    needs!("gcc");
    let work = Workspace::new();
    work.write("a.c", OVERRUN).write("ref.c", DOUBLE_C).write("gen.c", GEN_C);
    let stress = "stress a.c --ref ref.c --gen 'gen.c 9' --seed 1 --iterations 50";
    work.run(stress).exits(0);
    let found = work.run(&format!("{stress} --sanitize"));
    work.paste(found.exits(1).says("a.c:6").reproduction()).exits(1).says("a.c:6");
}
