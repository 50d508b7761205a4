//! `harden`: holes that it proves, what it must not call a hole, and the tests that it adds.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::interrupts::{descendants, eventually, status};
use crate::support::{DOUBLE_C, GEN_C, Workspace, has_all, needs};

/// Doubles a number, by another way for those from 500 on. No test of a fixture has such a one.
const TWO_WAYS: &str = "#include <stdio.h>\nint main(void) {\n  int n;\n  scanf(\"%d\", &n);\n  printf(\"%d\\n\", n < 500 ? n + n : 2 * n);\n}\n";
const SUM: &str = "#include <stdio.h>\nint main(void) {\n  int n, x;\n  long long sum = 0;\n  scanf(\"%d\", &n);\n  while (n--) {\n    scanf(\"%d\", &x);\n    sum += x;\n  }\n  printf(\"%lld\\n\", sum);\n}\n";
const SUM_SPEC: &str = "n: int 1..100000\na: int[n] 1..100000\n";
const SUM_VALIDATOR: &str = "#include <stdio.h>\nint main(void) { long long n, x; if (scanf(\"%18lld\", &n) != 1 || n < 1 || n > 100000) return 1;\n while (n--) if (scanf(\"%18lld\", &x) != 1 || x < 1 || x > 100000) return 1;\n return scanf(\"%*s\") == EOF ? 42 : 1; }";
const RANGE_VALIDATOR: &str = "#include <stdio.h>\nint main(void) { long n; return scanf(\"%9ld\", &n) == 1 && n >= 0 && n <= 1000 ? 42 : 1; }";
const QUICK: &str = "--inputs 60 --shrink-seconds 2 --json";

fn two_ways() -> Workspace {
    let work = Workspace::new();
    work.write("p/a.c", TWO_WAYS).write("p/input.spec", "n: int 0..1000\n");
    work.write("p/problem.toml", "# Mine.\nreference = 'a.c'  # the best\nvalidator = 'input.spec'\n\n[[tests]]\nname = 'one'\ninput = '1'\n\n# The end.\n");
    work
}

fn holes(result: &Value) -> &[Value] {
    result["holes"].as_array().unwrap()
}

fn items(input: &Value) -> usize {
    input.as_str().unwrap().split_whitespace().count()
}

/// Proves a hole, adds tests, and proves none with them.
#[track_caller]
fn close_holes(work: &Workspace, package: &str, options: &str) {
    let first = work.run(&format!("harden {package} {options} --apply {QUICK}")).exits(1).json();
    let second = work.run(&format!("harden {package} {options} {QUICK}")).exits(0).json();
    assert_eq!(second["mutants"]["total"], first["mutants"]["total"]);
    assert!(second["mutants"]["killed"].as_u64() > first["mutants"]["killed"].as_u64());
    work.run(&format!("verify {package}")).exits(0);
}

#[test]
fn the_rink_s_seven_original_tests_have_holes_until_they_are_hardened() {
    needs!("g++", "python3");
    let work = Workspace::new();
    work.run("new rink --from rink").exits(0);
    let seven =
        work.read("rink/problem.toml").split("# The smallest rinks").next().unwrap().to_owned();
    work.write("rink/problem.toml", &seven);
    close_holes(&work, "rink", "--mutate solutions/memoised.py");
}

#[test]
fn a_hole_is_shown_as_a_change_beside_its_shrunk_input() {
    needs!("gcc");
    let work = two_ways();
    let before = work.list("p");
    work.run("harden p --out new")
        .exits(1)
        .says("hole a.c:5: a constant is off by one")
        .says("5 + printf(\"%d\\n\", n < 500 ? n + n : 3 * n);  │ 500")
        .says("expected `1000`, found `1500`")
        .says("--apply adds 1 new test");
    assert_eq!((work.list("p"), work.read("p/a.c")), (before, TWO_WAYS.to_owned()));
    assert_eq!(
        (work.read("new/hardened-1.in"), work.read("new/hardened-1.ans")),
        ("500\n".into(), "1000\n".into())
    );
    work.run("judge new/hole-1/a.c -p p").exits(0);
    work.run("judge new/hole-1/a.c -p new").exits(1).says("WA");
    work.run("harden p --out new").exits(2).says("already exists");
}

#[test]
fn applying_keeps_the_manifest_s_comments_and_the_lock_in_step() {
    needs!("gcc");
    let work = two_ways();
    work.run("build p").exits(0);
    let before = work.read("p/problem.toml");
    let result = work.run(&format!("harden p --apply {QUICK}")).exits(1).json();
    let mutants = |key: &str| result["mutants"][key].as_u64().unwrap();
    assert_eq!(mutants("total"), mutants("killed") + mutants("holes") + mutants("unresolved"));
    assert!(mutants("holes") >= 2 && mutants("holes") == holes(&result).len() as u64);
    let added = "\n# Stops a.c:5: two operators are mixed up, and 2 more.\n[[tests]]\nname = \"hardened-1\"\nfile = \"edge-cases/hardened-1.in\"\n";
    assert_eq!(work.read("p/problem.toml").replace(added, ""), before);
    work.run("verify p --locked").exits(0).says("2 tests");
    work.run("harden p --inputs 60").exits(0).says("no hole proved");
}

#[test]
fn an_overflow_that_no_test_needs_is_proved_with_a_large_input() {
    needs!("gcc");
    // With no spec and no generator, the one tiny test has to grow.
    for (name, validator) in [("input.spec", SUM_SPEC), ("valid.c", SUM_VALIDATOR)] {
        let work = Workspace::new();
        work.one_test("3\n1 2 3\n", "6\n").write("sum.c", SUM).write(name, validator);
        let result = work
            .run(&format!("harden t --ref sum.c --validator {name} {QUICK} --out new"))
            .exits(1)
            .json();
        let hole = holes(&result)
            .iter()
            .find(|hole| hole["mutation"] == "sum.c:4: 64 bits become 32 throughout")
            .unwrap();
        assert!(items(&hole["input"]) > 21_474, "{name}");
        assert!(
            hole["expected"].as_str().unwrap().trim().parse::<i64>().unwrap() > i32::MAX.into()
        );
        work.run(&format!("validate new/hardened-1.in --validator {name}")).exits(0);
    }
}

#[test]
fn each_language_is_mutated() {
    for (tool, name, source) in [
        (
            "g++",
            "a.cpp",
            "#include <cstdio>\nint main() {\n int n;\n std::scanf(\"%d\", &n);\n std::printf(\"%d\", n % 50);\n}",
        ),
        ("python3", "a.py", "n = int(input())\nprint(n % 50)"),
        (
            "rustc",
            "a.rs",
            "fn main() {\n let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n println!(\"{}\", n % 50);\n}",
        ),
        (
            "javac",
            "A.java",
            "public class A { public static void main(String[] x) {\n int n = new java.util.Scanner(System.in).nextInt();\n System.out.println(n % 50);\n} }",
        ),
    ] {
        if !has_all(&[tool], false) {
            continue;
        }
        let work = Workspace::new();
        work.one_test("1\n", "1\n").write(name, source).write("input.spec", "n: int 0..1000\n");
        let result = work
            .run(&format!("harden t --ref {name} --validator input.spec {QUICK}"))
            .exits(1)
            .json();
        assert!(
            holes(&result)
                .iter()
                .any(|hole| hole["mutation"].as_str().unwrap().ends_with("a modulo is dropped")),
            "{result}"
        );
    }
}

#[test]
fn without_a_validator_only_a_generated_input_is_a_proof() {
    needs!("gcc");
    let work = Workspace::new();
    work.one_test("1\n", "2\n").write("a.c", TWO_WAYS).write("gen.c", GEN_C);
    work.run("harden t --ref a.c").exits(0).says("no generator and no validator");
    let result =
        work.run(&format!("harden t --ref a.c --gen 'gen.c 1000' --apply {QUICK}")).exits(1).json();
    let hole = &holes(&result)[0];
    let seed = hole["origin"].as_str().unwrap().rsplit(' ').next().unwrap();
    assert_eq!(work.run(&format!("gen gen.c 1000 --seed {seed}")).stdout, hole["input"]);
    assert_eq!(
        (&hole["unvalidated"], work.read("t/hardened-1.in")),
        (&"500\n".into(), hole["input"].as_str().unwrap().to_owned())
    );
    work.run("harden t --ref a.c --gen 'gen.c 1000' --inputs 60").exits(0);
}

#[test]
fn a_kattis_package_gets_its_tests_where_its_tools_look() {
    needs!("gcc");
    for plan in [None, Some("data:\n  secret:\n    data:\n      - one: gen.c 9 {seed}  # small\n")]
    {
        let work = crate::kattis::package("");
        work.write("t/submissions/accepted/a.c", TWO_WAYS)
            .write("t/input_validators/v.c", RANGE_VALIDATOR);
        if let Some(plan) = plan {
            std::fs::remove_dir_all(work.path("t/data/secret")).unwrap();
            work.write("t/generators/gen.c", GEN_C).write("t/generators/generators.yaml", plan);
        }
        close_holes(&work, "t", "");
        let folder = if plan.is_some() { "generators/hardened" } else { "data/secret/b" };
        assert_eq!(work.read(&format!("t/{folder}/hardened-1.ans")), "1000\n");
        if let Some(plan) = plan {
            let listed = work.read("t/generators/generators.yaml");
            assert!(
                listed.starts_with(plan)
                    && listed
                        .ends_with("      - hardened-1:\n          copy: hardened/hardened-1\n")
            );
        }
    }
}

#[test]
fn a_polygon_package_gets_numbered_tests_in_its_last_group() {
    needs!("gcc");
    let work = crate::polygon::with_points("complete-group");
    work.write("t/solutions/a.c", TWO_WAYS)
        .write("t/files/val.c", RANGE_VALIDATOR.replace("42", "0"));
    work.edit("t/problem.xml", "<tests>", "<test-count>3</test-count><tests>");
    close_holes(&work, "t", "");
    let xml = work.read("t/problem.xml");
    assert!(
        xml.contains("<test-count>4<")
            && xml.contains("group=\"hard\" method=\"manual\" points=\"0.0\"/>\r\n      </tests>"),
        "{xml}"
    );
    assert_eq!(work.read("t/tests/04") + &work.read("t/tests/04.a"), "500\n1000\n");
}

#[test]
fn real_submissions_that_pass_are_hunted_too() {
    needs!("gcc");
    let work = two_ways();
    work.write("subs/right.c", DOUBLE_C).write("subs/notes.txt", "").write("subs/broken.c", "x");
    work.write("subs/team/lucky.c", crate::support::BUGGY_C)
        .write("subs/wrong.c", "int main(void) {}");
    let result = work
        .run(&format!("harden p --suspects subs --no-mutants {QUICK}"))
        .exits(1)
        .says("broken.c: it does not compile:\n")
        .says("error: ")
        .json();
    assert_eq!(
        result["submissions"],
        serde_json::json!({ "total": 3, "killed": 1, "holes": 1, "unresolved": 1, "untried": 0, "dropped": 1 })
    );
    assert_eq!(
        (&holes(&result)[0]["path"], &holes(&result)[0]["input"]),
        (&"subs/team/lucky.c".into(), &"0\n".into())
    );
}

#[test]
fn a_submission_that_fails_only_on_a_long_shape_is_found_with_shorter_lists() {
    needs!("gcc");
    let degrees = "#include <stdio.h>\nint d[64001];\nint main(void) { int n, m, a, b, most = 0; scanf(\"%d %d\", &n, &m);\n while (m--) { scanf(\"%d %d\", &a, &b); if (++d[a] > most) most = d[a]; if (++d[b] > most) most = d[b]; }\n printf(\"%d\\n\", most); }";
    let work = Workspace::new();
    work.write("p/a.c", degrees)
        .write("p/input.spec", "n: int 1..64000, m: int 0..128000\ne: graph(n, m) simple\n")
        .write(
            "p/problem.toml",
            "reference = 'a.c'\nvalidator = 'input.spec'\n[[tests]]\nname = 'one'\ninput = '1 0'\n",
        )
        .write("b.c", degrees.replace("\", most)", "\", most + (n == 2000 && most == n - 2))"));
    let result = work
        .run("harden p --suspects b.c --no-mutants --shrink-seconds 0.1 --json")
        .exits(1)
        .json();
    assert!(holes(&result)[0]["input"].as_str().unwrap().starts_with("2000 1998\n"));
}

#[test]
fn an_input_that_the_accepted_solutions_disagree_on_is_never_added() {
    needs!("gcc");
    let work = two_ways();
    work.write("p/b.c", TWO_WAYS.replace("2 * n", "-1"));
    work.edit("p/problem.toml", "# The end.", "[[solutions]]\nsource = 'b.c'");
    let result = work.run(&format!("harden p --apply {QUICK}")).exits(1).json();
    assert_eq!(
        (&result["disputes"][0]["path"], &result["disputes"][0]["input"]),
        (&"p/b.c".into(), &"500\n".into())
    );
    work.run("verify p").exits(0);
    work.run("harden p --inputs 60").exits(1).says("dispute b.c");
    // What was remembered of the mutants does not outlive the solution that hid their holes.
    work.write("p/b.c", DOUBLE_C).run("harden p --inputs 60").exits(1).says("hole a.c:5");
}

#[test]
fn a_solution_that_should_be_too_slow_gets_an_input_that_makes_it_so() {
    needs!("gcc");
    let work = Workspace::new();
    let slow = SUM.replace("sum += x;", "for (volatile int i = 0; i < x; i++) sum++;");
    work.write("p/sum.c", SUM).write("p/slow.c", slow).write("p/input.spec", SUM_SPEC).write(
        "p/problem.toml",
        "reference = 'sum.c'\nvalidator = 'input.spec'\nlimits = { time = 0.3 }\n[[tests]]\nname = 'a'\ninput = \"1\\n5\"\n[[solutions]]\nsource = 'slow.c'\nexpect = 'TLE'\n",
    );
    work.run("verify p").exits(1).says("should get TLE");
    work.run("harden p --no-mutants --apply").exits(1).says("hole slow.c: meant to be too slow");
    work.run("verify p").exits(0);
    let result = work.run(&format!("harden p --no-mutants --slow sum.c {QUICK}")).exits(0).json();
    assert!(
        result["slow"][0]["tried"].as_u64() > Some(10) && result["slow"][0]["origin"].is_string(),
        "{result}"
    );
}

#[test]
fn a_solution_that_is_slow_on_every_test_leaves_time_for_the_mutants() {
    needs!("gcc");
    let slow = DOUBLE_C.replace("printf", "while (clock() < CLOCKS_PER_SEC);\nprintf");
    let test = |number| format!("[[tests]]\nname = 't{number}'\ninput = '{number}'\n");
    let (work, tests) = (Workspace::new().with_empty_cache(), String::from_iter((1..99).map(test)));
    work.write("p/a.c", DOUBLE_C).write("p/slow.c", format!("#include <time.h>\n{slow}")).write(
        "p/problem.toml",
        format!("reference = 'a.c'\nlimits = {{ time = 3 }}\n{tests}[[solutions]]\nsource = 'slow.c'\nexpect = 'TLE'\n"),
    );
    let result = work.run("harden p --json --seconds 12").exits(0).json();
    assert!(result["mutants"]["killed"].as_u64() > Some(0), "{result}");
    assert_eq!(result["finished"], false);
}

#[test]
fn mutants_that_loop_flood_or_crash_are_killed() {
    needs!("gcc");
    let work = Workspace::new();
    let source = "#include <stdio.h>\nint main(int n, char **v) {\n volatile int on = n;\n while (on) on = 0;\n on = n;\n while (on) { puts(\"x\"); on = 0; }\n char *volatile p = 0;\n if (n) p = *v;\n return !*p;\n}";
    work.one_test("", "x").write("a.c", source);
    let result = work.run("harden t --ref a.c --json").exits(0).json();
    assert_eq!(
        (&result["mutants"]["killed"], &result["mutants"]["unresolved"]),
        (&5.into(), &3.into()),
        "{result}"
    );
}

#[test]
fn a_reference_that_fails_its_own_tests_stops_the_run() {
    needs!("gcc");
    let work = crate::kattis::package("");
    work.write("t/data/secret/a/1.ans", "15\n")
        .run("harden t")
        .exits(2)
        .says("the reference cannot be trusted")
        .says("gets WA on test `secret/a/1`");
    Workspace::new().one_test("1", "2").run("harden t").exits(2).says("no reference solution");
}

#[test]
fn a_run_that_is_cut_short_goes_on_from_the_cache() {
    needs!("gcc");
    let work = two_ways().with_empty_cache();
    let cut = work.run("harden p --json --seconds 0").exits(0).json();
    assert!(
        cut["finished"] == false
            && cut["mutants"]["total"] == 0
            && cut["mutants"]["untried"].as_u64() > Some(0)
    );
    let whole = work.run("harden p --json -j 1").exits(1).json();
    assert_eq!(work.run("harden p --json -j 2").exits(1).json(), whole);
    // With no time to run anything, all that it knows comes from the cache.
    assert_eq!(
        work.run("harden p --json --seconds 0").json()["mutants"]["killed"],
        whole["mutants"]["killed"]
    );
}

#[test]
fn an_interrupted_apply_leaves_the_package_as_it_was() {
    needs!("gcc");
    let work = two_ways();
    work.run("harden p --inputs 60").exits(1);
    let waits = "#include <sys/prctl.h>\n#include <unistd.h>\n".to_owned()
        + &DOUBLE_C.replace("{ long", "{ prctl(PR_SET_NAME, \"waits\"); sleep(1); long");
    work.write("waits.c", waits);
    let before = (work.list("p"), work.read("p/problem.toml"));
    let mut command = work.command("harden p --apply --inputs 60 --suspects waits.c -j 2");
    let harden = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually(|| descendants(harden.id()).iter().any(|&pid| status(pid).contains("(waits)")));
    kill_process(Pid::from_child(&harden), Signal::INT).unwrap();
    let output = harden.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("interrupted"), "{output:?}");
    assert_eq!((work.list("p"), work.read("p/problem.toml")), before);
    // A write that fails takes back the earlier ones.
    work.write("p/edge-cases", "")
        .run("harden p --apply --inputs 60")
        .exits(3)
        .says("nothing was added");
    assert_eq!(work.read("p/problem.toml"), before.1);
}

#[test]
fn a_checker_s_crash_kills_nothing_and_no_time_proves_nothing() {
    needs!("gcc");
    let work = Workspace::new();
    work.one_test("7\n", "14\n").write("a.c", DOUBLE_C).write("b.c", crate::support::BUGGY_C);
    work.write("check.c", "#include <stdio.h>\nint main(void) { int n; return scanf(\"%d\", &n) == 1 && n == 14 ? 42 : 9; }");
    let command = "harden t --ref a.c --no-mutants --suspects b.c --checker kattis:check.c";
    let output = work.run(&format!("{command} --json"));
    assert_eq!(output.says("neither kill").json()["submissions"]["killed"], 0);
    work.run(&format!("{command} --seconds 0.001")).says("tried 0 of 1 program: nothing is known");
}
