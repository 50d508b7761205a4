//! `build` and `gen`: seeds, `keep`, duplicates, the lock and the output folder.

use std::collections::BTreeSet;

use crate::support::{Workspace, needs};

const TEN: &str = "[[tests]]\nname = 'n'\ngenerator = 'gen.c 12'\ncount = 10\n";

fn inputs(work: &Workspace, options: &str) -> Vec<String> {
    work.run(&format!("build p --out out {options}")).exits(0);
    (1..=10).map(|n| work.read(&format!("out/n-{n}.in"))).collect()
}

#[test]
fn duplicates_are_drawn_again_the_same_way_at_any_number_of_jobs() {
    needs!("gcc");
    let plan = format!("{TEN}keep = 'answer != 0'\n[[tests]]\nname = 'given'\ninput = '5'");
    let [serial, parallel] =
        ["-j 1", "-j 7"].map(|jobs| inputs(Workspace::new().doubling_package(&plan), jobs));
    assert_eq!(serial, parallel);
    let wanted: BTreeSet<String> = (1..12).filter(|&n| n != 5).map(|n| format!("{n}\n")).collect();
    assert_eq!(BTreeSet::from_iter(serial), wanted);
}

#[test]
fn adding_a_test_changes_no_other() {
    needs!("gcc");
    let work = Workspace::new();
    let before = inputs(work.doubling_package(TEN), "");
    let earlier = format!("[[tests]]\nname = 'a'\ngenerator = 'gen.c 12'\ncount = 2\n{TEN}");
    assert_eq!(inputs(work.doubling_package(&earlier), ""), before);
    assert_ne!(inputs(work.doubling_package(&format!("seed = 1\n{TEN}")), ""), before);
}

#[test]
fn gen_gives_the_bytes_of_a_test_from_its_seed() {
    needs!("gcc");
    let work = Workspace::new();
    work.doubling_package("[[tests]]\nname = 'a'\ngenerator = 'gen.c 1000 {seed} extra'\n[[tests]]\nname = 'b'\ngenerator = 'gen.c 100'\nseed = 1234");
    let built = work.run("build p --out out --json").json();
    let seed = built["tests"][0]["seed"].as_str().unwrap();
    assert!(seed.parse::<i32>().is_ok());
    assert_eq!(
        work.run(&format!("gen 'gen.c 1000' -p p --seed {seed}")).stdout,
        work.read("out/a.in")
    );
    assert_eq!([work.read("out/b.in"), work.read("out/b.ans")], ["34\n", "68\n"]);
    assert_eq!(
        work.run("gen rink.open rows=2 cols=3 ends=diagonal --seed 1").stdout,
        "2 3\nG..\n..D\n"
    );
    work.run("gen --list").says("rink.sealed").says("blocked=0..30");
    let fresh = work.run("gen rink.planted");
    assert_eq!(work.run(&format!("gen rink.planted --{}", fresh.stderr)).stdout, fresh.stdout);
}

#[test]
fn the_lock_follows_the_plan_and_nothing_else() {
    needs!("gcc");
    let work = Workspace::new();
    work.doubling_package(TEN).run("build p --locked").exits(2).says("test `n-1` is new");
    work.run("judge p/double.c -p p").exits(0);
    assert!(!work.path("p/tests.lock").exists());
    work.run("build p").says("wrote tests.lock");
    work.run("build p --locked").exits(0).never_says("wrote");
    work.edit("p/problem.toml", "count = 10", "count = 9")
        .run("verify p --locked")
        .exits(2)
        .says("test `n-10` is gone");
    work.run("build p").says("wrote tests.lock");

    let lock = work.read("p/tests.lock");
    work.run("build p --ref p/buggy.c").exits(0);
    work.edit("p/double.c", "2 * n", "3 * n")
        .run("build p")
        .exits(2)
        .says("another answer")
        .says("--update-lock");
    work.edit("p/gen.c", "atoi(argv[2])", "1 + atoi(argv[2])")
        .run("judge p/double.c -p p")
        .exits(2)
        .says("another input");
    assert_eq!(work.read("p/tests.lock"), lock);
    work.run("build p --update-lock").exits(0);
    work.run("verify p --locked").exits(0);
    work.write("p/tests.lock", "<<<<<<< ours\n")
        .run("build p")
        .exits(2)
        .says("p/tests.lock:1")
        .says("delete it");
}

#[test]
fn a_plan_that_cannot_be_met_ends_with_the_reason() {
    needs!("gcc");
    let work = Workspace::new();
    work.doubling_package(&format!("{TEN}keep = 'answer == 7'"))
        .run("build p")
        .exits(2)
        .says("none has `answer == 7`");
    work.doubling_package(&TEN.replace("12", "3"))
        .run("build p")
        .exits(2)
        .says("3 different inputs")
        .says("lower `count`");
}

#[test]
fn a_program_of_the_package_that_fails_is_named() {
    needs!("gcc");
    let head = "#include <stdio.h>\n#include <sys/random.h>\n#include <unistd.h>\n";
    for (body, complaint) in [
        ("fputs(\"boom\", stderr); return 4;", "exited with code 4\n       boom"),
        ("for (volatile int i = 0;;) i++;", "passed the time limit"),
        ("unsigned n; getrandom(&n, 4, 0); printf(\"%u\\n\", n);", "is not deterministic"),
        ("oops", "does not compile"),
    ] {
        for (role, name) in [("generator", "p/gen.c"), ("reference", "p/double.c")] {
            let work = Workspace::new();
            work.doubling_package(&format!("limits.helper_time = 0.2\n{TEN}"))
                .write(name, format!("{head}int main(void) {{ {body} }}"));
            for command in ["build p", "stress p/buggy.c -p p"] {
                work.run(command).exits(2).says(&format!("the {role} {name} {complaint}"));
            }
            assert!(!work.path("p/tests.lock").exists());
        }
    }
}

#[test]
fn a_generator_seeded_by_the_clock_is_named() {
    needs!("gcc");
    let work = Workspace::new();
    work.doubling_package("[[tests]]\nname = 'a'\ngenerator = 'gen.c'");
    work.write(
        "p/gen.c",
        "#include <stdio.h>\n#include <time.h>\nint main(void) { printf(\"%ld\\n\", time(0)); }",
    );
    for _ in 0..2 {
        work.run("build p").exits(2).says("the generator p/gen.c is not deterministic");
    }
}

#[test]
fn an_invalid_test_is_named_with_its_rule_even_after_a_build_without_validation() {
    needs!("gcc");
    let work = Workspace::new();
    work.write("p/check.c", "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); if (n < 50) return 42; puts(\"n must be below 50\"); return 43; }");
    work.doubling_package(
        "[[tests]]\nname = 'fine'\ninput = '1'\n[[tests]]\nname = 'large'\ninput = '99'",
    )
    .run("build p")
    .exits(0);
    work.run("build p --validator check.c")
        .exits(2)
        .says("test `large`")
        .says("n must be below 50")
        .says("p/problem.toml:7");
    work.feed("solve -p p --validator check.c", "99").exits(2).says("n must be below 50");
}

#[test]
fn the_output_folder_loses_only_what_a_build_wrote_and_nobody_edited() {
    needs!("gcc");
    let work = Workspace::new();
    work.write("out/mine.in", "mine")
        .doubling_package(&TEN.replace("10", "3"))
        .run("build p --out out")
        .exits(0);
    work.write("out/n-3.in", "edited")
        .edit("p/problem.toml", "count = 3", "count = 1")
        .run("build p --out out")
        .exits(0);
    assert_eq!(work.list("out"), [".rinkside-written", "mine.in", "n-1.ans", "n-1.in", "n-3.in"]);

    work.edit("p/problem.toml", "count = 1", "count = 3")
        .run("build p --out out")
        .exits(2)
        .says("out/n-3.in is in the way");
    assert_eq!([work.read("out/n-3.in"), work.read("out/mine.in")], ["edited", "mine"]);
    work.run("build p --out out --force").exits(0);
    assert_ne!(work.read("out/n-3.in"), "edited");
}

#[test]
fn loose_files_or_a_folder_entry_make_a_test_set_too() {
    needs!("gcc");
    let work = Workspace::new();
    work.doubling_package("[[tests]]\nname = 'old'\nfolder = 'data'");
    work.run("build --ref p/double.c --gen 'p/gen.c 9' --count 9 --out p/data")
        .exits(0)
        .says("built 9 tests");
    work.run("judge p/buggy.c -p p --all-tests")
        .exits(1)
        .says("passed 7 of 9")
        .says("test `old-from-gen-");
}

#[test]
fn tests_beyond_the_memory_budget_keep_their_bytes() {
    needs!("gcc");
    let work = Workspace::new();
    work.doubling_package("[[tests]]\nname = 'n'\ngenerator = 'gen.c'\ncount = 4");
    work.write(
        "p/gen.c",
        "#include <stdio.h>\nint main(int n, char **v) { printf(\"%7000000s\\n\", v[1]); }",
    );
    work.run("build p --out out").exits(0);
    work.run("verify out --ref p/double.c").exits(0).says("4 tests");
}
