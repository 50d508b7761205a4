//! `grow`: the tests that it makes without seeing a wrong solution, and the inputs that it leaves out.

use std::panic::{RefUnwindSafe, catch_unwind};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::interrupts::{descendants, eventually, status};
use crate::support::{DOUBLE_C, Workspace, has_all, needs};

const BEST_RUN: &str = "#include <stdio.h>\nint main(void) {\n  int n, x;\n  long long here = 0, best = -2000000000;\n  scanf(\"%d\", &n);\n  while (n--) {\n    scanf(\"%d\", &x);\n    here = here > 0 ? here + x : x;\n    if (here > best) best = here;\n  }\n  printf(\"%lld\\n\", best);\n}\n";
const QUADRATIC: &str = "#include <stdio.h>\nint a[100000];\nint main(void) { int n; long long best = -2000000000; scanf(\"%d\", &n);\n for (int i = 0; i < n; i++) { scanf(\"%d\", a + i); volatile long long sum = 0;\n for (int j = i; j >= 0; j--) if ((sum += a[j]) > best) best = sum; }\n printf(\"%lld\\n\", best); }";
const ARRAY: &str =
    "INT(1, 100000, n) NEWLINE REP(n, SPACE) INT(-1000000000, 1000000000) END NEWLINE";

/// What a search finds in its time depends on the machine and its load, so a test that fails starts
/// again with more. `test` is given what makes a command from its seconds and its other arguments.
fn with_enough_time(test: impl Fn(&dyn Fn(u32, &str) -> String) + RefUnwindSafe) {
    let attempt = |factor: u32| {
        test(&|seconds, arguments| format!("grow {arguments} --seconds {}", factor * seconds))
    };
    if [1, 3].into_iter().all(|factor| catch_unwind(|| attempt(factor)).is_err()) {
        attempt(8);
    }
}

fn first_day(settings: &str) -> Workspace {
    let work = Workspace::new();
    work.write("p/problem.yaml", format!("name: Run\n{settings}"))
        .write("p/.timelimit", "1")
        .write("p/data/sample/1.in", "3\n2 -1 4\n")
        .write("p/data/sample/1.ans", "5\n")
        .write("p/input_validators/v.ctd", ARRAY)
        .write("p/submissions/accepted/a.c", BEST_RUN);
    work
}

fn with_spec(reference: &str, spec: &str, input: &str) -> Workspace {
    let work = Workspace::new();
    work.write("p/a.c", reference).write("p/input.spec", spec);
    work.write(
        "p/problem.toml",
        format!("reference = 'a.c'\nvalidator = 'input.spec'\n[[tests]]\nname = 'one'\ninput = {input:?}\n"),
    );
    work
}

fn doubling() -> Workspace {
    with_spec(DOUBLE_C, "n: int 0..1000\n", "1")
}

fn names(result: &Value) -> Vec<&str> {
    result["tests"].as_array().unwrap().iter().map(|test| test["name"].as_str().unwrap()).collect()
}

#[test]
fn a_package_on_its_first_day_gets_tests_that_stop_unseen_solutions() {
    needs!("gcc");
    with_enough_time(|grow| {
        let work = first_day("");
        let result = work.run(&grow(12, "p --apply --max-tests 25 --json")).exits(0).json();
        assert!((10..=25).contains(&names(&result).len()), "{result}");
        let (name, why) = (names(&result)[0], result["tests"][0]["why"].as_str().unwrap());
        assert_eq!(work.read(&format!("p/data/secret/{name}.desc")), format!("{why}\n"));
        work.run("verify p").exits(0);
        for (source, verdict) in [
            (BEST_RUN.replace("-2000000000", "0"), "WA"),
            (BEST_RUN.replace("long long", "int").replace("%lld", "%d"), "WA"),
            (QUADRATIC.to_owned(), "TLE"),
        ] {
            work.write("wrong.c", source).run("judge wrong.c -p p").exits(1).says(verdict);
        }
        work.run("report p --out page.html").exits(0);
        assert!(work.read("page.html").contains(why.split(['`', '<', '&']).next().unwrap()));
    });
}

#[test]
fn a_second_run_adds_only_what_the_first_lacks_and_keeps_the_lock() {
    needs!("gcc");
    with_enough_time(|grow| {
        let work = doubling();
        work.run("build p").exits(0);
        let first = work.run(&grow(2, "p --apply --max-tests 2 --json")).exits(0).json();
        let second = work.run(&grow(2, "p --apply --json")).exits(0).json();
        assert_eq!(names(&first).len(), 2);
        assert!(
            names(&second)[0].starts_with("grown-03-") && names(&second).len() < 30,
            "{second}"
        );
        assert!(work.read("p/problem.toml").contains("\ndescription = \"It "));
        work.run("verify p --locked").exits(0).never_says("are the same");
    });
}

#[test]
fn an_input_that_the_accepted_solutions_disagree_on_is_shrunk_and_left_out() {
    needs!("gcc");
    with_enough_time(|grow| {
        let work = first_day("problem_format_version: 2025-09\n");
        work.write("p/submissions/accepted/b.c", BEST_RUN.replace("-2000000000", "0"));
        let result = work.run(&grow(6, "p --apply --json")).exits(1).json();
        assert_eq!(result["disputes"][0]["input"], "1\n-1\n", "{result}");
        assert!(
            work.read(&format!("p/data/secret/{}.yaml", names(&result)[0]))
                .starts_with("description: \"It ")
        );
        work.run("verify p").exits(0);
    });
}

#[test]
fn an_input_that_an_accepted_solution_passes_only_by_luck_is_left_out() {
    needs!("gcc");
    let luck = "struct timespec now;\n  clock_gettime(CLOCK_MONOTONIC, &now);\n  if (n < 3 && now.tv_nsec / 1000 % 3 == 0) return 1;\n  while";
    with_enough_time(|grow| {
        let work = first_day("");
        let source = format!("#include <time.h>\n{}", BEST_RUN.replace("while", luck));
        work.write("p/submissions/accepted/b.c", source);
        let output = work.run(&grow(8, "p --out new --json"));
        let result = output.exits(1).says("do not always give the same result").json();
        assert!(names(&result).len() > 10, "{result}");
        for name in names(&result) {
            let input = work.read(&format!("new/{name}.in"));
            assert!(!input.starts_with("1\n") && !input.starts_with("2\n"), "{input}");
        }
    });
}

#[test]
fn an_accepted_solution_that_is_too_slow_is_a_dispute_and_passes_the_tests() {
    needs!("gcc");
    with_enough_time(|grow| {
        let work = first_day("");
        work.write("p/submissions/accepted/slow.c", QUADRATIC);
        let output = work.run(&grow(12, "p --out new --time-limit 0.5 --json"));
        let result = output.exits(1).says("too slow at full size").json();
        assert_eq!(result["disputes"][0]["verdict"], "TLE");
        work.run("judge p/submissions/accepted/slow.c -p new --time-limit 1").exits(0);
    });
}

#[test]
fn a_solution_that_does_not_compile_is_left_out_with_the_compiler_s_words() {
    needs!("gcc");
    with_enough_time(|grow| {
        let work = first_day("");
        work.write("p/submissions/wrong_answer/b.c", "#include \"absent.h\"\n");
        work.run(&grow(2, "p --out new --max-tests 2"))
            .exits(0)
            .says("b.c: it does not compile:\n")
            .says("absent.h");
    });
}

#[test]
fn a_validator_that_is_too_slow_at_full_size_gets_smaller_tests() {
    needs!("gcc");
    with_enough_time(|grow| {
        let work = first_day("");
        let endless = "#include <stdio.h>\nint main(void) { volatile int n; scanf(\"%d\", &n); while (n > 30000) {} return 42; }";
        work.write("p/input_validators/slow.c", endless);
        let output = work.run(&grow(12, "p --out new --max-tests 10 --json"));
        let result = output.exits(0).says("a validator is too slow at full size").json();
        let longest = work.read(&format!("new/{}.in", names(&result).last().unwrap()));
        assert!(longest.starts_with("25000\n"), "{result}");
    });
}

#[test]
fn a_solution_without_its_speed_up_stands_for_the_slow_ones() {
    needs!("gcc");
    let parts = "#include <stdio.h>\nint up[200001];\nint top(int a) {\n  return up[a] ? (up[a] = top(up[a])) : a;\n}\nint main(void) {\n  int n, m, a, b, sum = 0;\n  scanf(\"%d %d\", &n, &m);\n  while (m--) {\n    scanf(\"%d %d\", &a, &b);\n    a = top(a), b = top(b);\n    if (a != b) up[a] = b;\n  }\n  while (n) sum ^= top(n--);\n  printf(\"%d\\n\", sum);\n}\n";
    with_enough_time(|grow| {
        let spec = "n: int 1..2e5, m: int 0..2e5\nrepeat m { a: int 1..n, b: int 1..n }\n";
        let work = with_spec(parts, spec, "1 0");
        work.run(&grow(10, "p --out new --max-tests 12"))
            .exits(0)
            .says("when a result is not stored");
        work.write("slow.c", parts.replace("(up[a] = top(up[a]))", "top(up[a])"));
        work.run("judge slow.c -p new --time-limit 0.5").exits(1).says("TLE");
    });
}

#[test]
fn large_tests_are_found_for_a_rule_that_no_spec_states_though_it_is_slow_to_refuse() {
    needs!("gcc");
    let validator = "#include <stdio.h>\n#include <stdlib.h>\nlong s[100000][2];\nint before(const void *a, const void *b) { return *(long *)a - *(long *)b; }\nint main(void) { int n; if (scanf(\"%d\", &n) != 1 || n < 1 || n > 100000) return 43;\n for (int i = 0; i < n; i++) if (scanf(\"%ld %ld\", s[i], s[i] + 1) != 2 || s[i][0] < 0 || s[i][0] >= s[i][1] || s[i][1] > 1000000000) return 43;\n qsort(s, n, sizeof *s, before);\n for (int i = 1; i < n; i++) if (s[i - 1][1] > s[i][0]) { for (volatile int slow = n > 90000; slow;) {} return 43; }\n return scanf(\"%d\", &n) == 1 ? 43 : 42; }";
    let covered = "#include <stdio.h>\nint main(void) { int n, a, b, sum = 0; scanf(\"%d\", &n);\n while (n--) { scanf(\"%d %d\", &a, &b); sum += b - a; }\n printf(\"%d\\n\", sum); }";
    with_enough_time(|grow| {
        let work = first_day("");
        work.write("p/data/sample/1.in", "3\n7 9\n1 4\n12 20\n")
            .write("p/data/sample/1.ans", "13\n")
            .write("p/input_validators/v.ctd", "INT(1, 100000, n) NEWLINE REP(n) INT(0, 999999999, a) SPACE INT(a + 1, 1000000000) NEWLINE END")
            .write("p/input_validators/apart.c", validator)
            .write("p/submissions/accepted/a.c", covered);
        let result = work.run(&grow(20, "p --out new --max-tests 10 --json")).exits(0).json();
        let longest = work.read(&format!("new/{}.in", names(&result).last().unwrap()));
        assert!(longest.lines().count() > 50_000, "{result}");
    });
}

#[test]
fn roads_that_may_not_cross_get_a_large_test() {
    needs!("gcc");
    let read = "#include <stdio.h>\nlong long x[901], y[901];\nint n, m, a[2701], b[2701];\nint turn(int p, int q, int r) { long long c = (x[q] - x[p]) * (y[r] - y[p]) - (y[q] - y[p]) * (x[r] - x[p]); return (c > 0) - (c < 0); }\nint main(void) {\n scanf(\"%d %d\", &n, &m);\n for (int i = 1; i <= n; i++) scanf(\"%lld %lld\", x + i, y + i);\n for (int i = 0; i < m; i++) scanf(\"%d %d\", a + i, b + i);\n";
    let crossing = "for (int i = 0; i < m; i++) for (int j = 0; j < i; j++) if (turn(a[i], b[i], a[j]) * turn(a[i], b[i], b[j]) <= 0 && turn(a[j], b[j], a[i]) * turn(a[j], b[j], b[i]) < 0) return 43;\n return 42; }";
    with_enough_time(|grow| {
        let work = doubling();
        work.write("p/a.c", format!("{read} printf(\"%d\\n\", m - n + 2); }}"))
            .write("p/input.spec", "n: int 2..900, m: int 1..2700\np: points(n) distinct, x: int 0..1e9, y: int 0..1e9\ne: graph(n, m) simple connected\n")
            .write("p/v.c", format!("{read}{crossing}"))
            .edit("p/problem.toml", "'input.spec'", "['input.spec', 'v.c']")
            .edit("p/problem.toml", "input = \"1\"", "input = \"2 1\\n0 0\\n1 1\\n1 2\"");
        let result = work.run(&grow(4, "p --out new --max-tests 10 --json")).exits(0).json();
        let longest = work.read(&format!("new/{}.in", names(&result).last().unwrap()));
        assert!(longest.lines().count() > 2000, "{result}");
        assert!(result.to_string().contains("in the plane"), "{result}");
    });
}

#[test]
fn a_third_solution_guides_too_and_a_variant_of_it_does_not() {
    needs!("gcc");
    let sums = "#include <stdio.h>\nint main(void) {\n  long long n, sum = 0, low = 0, top = -2e9, item;\n  scanf(\"%lld\", &n);\n  for (long long i = 0; i < n; i++) {\n    scanf(\"%lld\", &item);\n    sum += item;\n    if (sum - low > top) top = sum - low;\n    if (sum < low) low = sum;\n  }\n  printf(\"%lld\\n\", top);\n}\n";
    let backwards = "#include <stdio.h>\nlong a[100001], count, most;\nint main() {\n  scanf(\"%ld\", &count);\n  for (int k = 0; k < count; k++) scanf(\"%ld\", a + k);\n  most = a[count - 1];\n  for (int k = count - 2; k >= 0; k--) {\n    if (a[k + 1] > 0) a[k] += a[k + 1];\n    if (a[k] > most) most = a[k];\n  }\n  printf(\"%ld\\n\", most);\n}\n";
    with_enough_time(|grow| {
        let work = first_day("");
        work.write("p/input_validators/v.ctd", ARRAY.replace("100000, n", "9, n"))
            .write("p/submissions/accepted/b.c", sums)
            .write("p/submissions/accepted/c.c", backwards)
            .write("p/submissions/accepted/d.c", backwards.replace("100001", "10"));
        let result = work.run(&grow(8, "p --out new --json")).exits(0).json().to_string();
        let [a, b, c, d] = ["a", "b", "c", "d"].map(|own| result.contains(&format!(" {own}.c:")));
        assert!(a && b && c != d, "{result}");
    });
}

#[test]
fn points_that_a_solution_looks_up_get_keys_that_collide() {
    needs!("gcc");
    let count = "#include <stdio.h>\nlong key[50], x, y;\nint main(void) {\n  int n, count = 0;\n  scanf(\"%d\", &n);\n  for (int i = 0; i < n; i++) {\n    scanf(\"%ld %ld\", &x, &y);\n    key[i] = (x << 32) + y;\n    int j = 0;\n    while (key[j] != key[i]) j++;\n    count += j == i;\n  }\n  printf(\"%d\\n\", count);\n}\n";
    with_enough_time(|grow| {
        let spec = "n: int 1..50\nrepeat n { x: int -2e5..2e5, y: int -2e5..2e5 }\n";
        let work = with_spec(count, spec, "4\n1 2\n3 1\n1 2\n3 1");
        work.run(&grow(3, "p --out new")).exits(0).says("two points with the same x * 200001 + y");
        work.write("wrong.c", count.replace("(x << 32)", "x * 200001"));
        work.run("judge wrong.c -p new").exits(1).says("WA");
    });
}

#[test]
fn products_that_agree_only_in_64_bits_get_a_test() {
    needs!("gcc");
    let source = "#include <stdio.h>\nint main(void) { unsigned long long a, b, c, d;\n scanf(\"%llu %llu %llu %llu\", &a, &b, &c, &d);\n puts((__int128)a * d == (__int128)b * c ? \"equal\" : \"unequal\"); }";
    let spec = "a: int 1..1e18, b: int 1..1e18, c: int 1..1e18, d: int 1..1e18\n";
    with_enough_time(|grow| {
        let work = with_spec(source, spec, "3 6 1 2");
        work.run(&grow(3, "p --apply")).exits(0).says("by a multiple of 2^64");
        work.write("wrong.c", source.replace("(__int128)", ""));
        work.run("judge wrong.c -p p").exits(1).says("WA");
    });
}

#[test]
fn points_that_are_nearly_on_a_line_stop_a_solution_that_rounds() {
    needs!("gcc");
    let source = "#include <stdio.h>\nint main(void) { long a, b, c, d;\n scanf(\"%ld %ld %ld %ld\", &a, &b, &c, &d);\n puts((__int128)a * d < (__int128)b * c ? \"right\" : \"left\"); }";
    let spec = "a: int -1e12..1e12, b: int -1e12..1e12\nc: int -1e12..1e12, d: int -1e12..1e12\n";
    with_enough_time(|grow| {
        let work = with_spec(source, spec, "1 2\n2 3");
        work.run(&grow(3, "p --apply")).exits(0).says("in nearly the same ratio");
        work.write("wrong.c", source.replace("__int128", "double"));
        work.run("judge wrong.c -p p").exits(1).says("WA");
    });
}

#[test]
fn copies_of_a_sample_make_a_large_test_where_no_draw_is_valid() {
    needs!("gcc");
    let triangles = "#include <stdio.h>\nint degree[30001], n, m, a, b;\nint main(void) {\n if (scanf(\"%d %d\", &n, &m) != 2 || n < 1 || n > 30000 || m < 1 || m > 30000) return 1;\n while (m--) {\n  if (scanf(\"%d %d\", &a, &b) != 2 || a < 1 || b < 1 || a > n || b > n || a == b || (a - 1) / 3 != (b - 1) / 3) return 1;\n  degree[a]++, degree[b]++;\n }\n for (a = 1; a <= n; a++) if (degree[a] % 2) return 1;\n return scanf(\"%d\", &a) == 1; }";
    let count = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n / 3); }";
    with_enough_time(|grow| {
        let work = Workspace::new();
        work.one_test("9 6\n1 2\n2 3\n3 1\n7 8\n9 8\n7 9\n", "3\n")
            .write("a.c", count)
            .write("v.c", triangles);
        work.run(&grow(8, "t --ref a.c --validator v.c --apply"))
            .exits(0)
            .says("in copies side by side");
        work.write("wrong.c", count.replace("n / 3", "n > 20000 ? 0 : n / 3"));
        work.run("judge wrong.c -p t").exits(1).says("WA");
    });
}

#[test]
fn the_smallest_input_of_zeros_is_a_test_and_no_reason_is_given_twice() {
    needs!("gcc");
    with_enough_time(|grow| {
        let work = with_spec(BEST_RUN, "n: int 1..50\na: int[n] -1e9..1e9\n", "3\n2 -1 4");
        let said = work.run(&grow(3, "p --out new --json")).exits(0).json();
        let read = |name, end| work.read(&format!("new/{name}.{end}"));
        assert!(names(&said).into_iter().any(|name| read(name, "in") == "1\n0\n"));
        for why in names(&said).into_iter().map(|name| read(name, "desc")) {
            let reasons = why[3..].split_once(". From").unwrap().0.split_once(", and ");
            assert!(reasons.is_none_or(|(first, second)| first != second), "{why}");
        }
    });
}

#[test]
fn a_large_test_misses_the_rare_answer_by_one_item() {
    needs!("gcc");
    let rises = "#include <stdio.h>\nint main(void) { int n, x, last, falls = 0; scanf(\"%d%d\", &n, &last);\n for (int i = 1; i < n; i++) { scanf(\"%d\", &x); if (x <= last) falls++; last = x; }\n puts(falls ? \"no\" : \"yes\"); }\n";
    with_enough_time(|grow| {
        let work = first_day("");
        work.write("p/submissions/accepted/a.c", rises).write("p/data/sample/1.ans", "no\n");
        work.run(&grow(6, "p --apply --max-tests 20")).exits(0);
        work.write("wrong.c", rises.replace("falls ?", "falls > (n > 5000) ?"));
        work.run("judge wrong.c -p p").exits(1).says("WA");
    });
}

#[test]
fn the_package_s_own_wrong_solutions_are_stopped_or_named() {
    needs!("gcc");
    with_enough_time(|grow| {
        let work = doubling();
        let wrong = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", 2 * n + (n % 20 == 17)); }";
        let listed = "[[solutions]]\nsource = 'odd.c'\nexpect = 'WA'\n[[solutions]]\nsource = 'right.c'\nexpect = 'WA'\n";
        work.write("p/odd.c", wrong)
            .write("p/right.c", DOUBLE_C)
            .write("p/problem.toml", work.read("p/problem.toml") + listed);
        work.run(&grow(6, "p --out new --max-tests 1"))
            .exits(0)
            .says("It stops odd.c")
            .says("no input that was tried stops right.c");
        assert_eq!(
            work.read("new/grown-01-wrong-solution.in").trim().parse::<u32>().unwrap() % 20,
            17
        );
    });
}

#[test]
fn small_cases_are_packed_into_one_test() {
    needs!("gcc");
    with_enough_time(|grow| {
        let each = "#include <stdio.h>\nint main(void) { int t, n; scanf(\"%d\", &t);\n while (t--) {\n scanf(\"%d\", &n);\n printf(\"%d\\n\", n % 7 < 3 ? n + 1 : n);\n }\n}";
        let work = with_spec(each, "t: int 1..500\nrepeat t { n: int 0..1000 }\n", "1\n1");
        work.run(&grow(4, "p --out new")).exits(0).says("From the cases of");
    });
}

#[test]
fn each_language_guides_with_its_mutants() {
    for (tool, name, source) in [
        (
            "g++",
            "a.cpp",
            "#include <bits/stdc++.h>\n#define rep(i, n) for (int i = 0; i < (n); i++)\nint main() {\n int n, s = 0;\n std::cin >> n;\n std::vector<int> v{1, 2};\n auto at = v.begin() + 1;\n rep(i, n % 50) s += *at;\n std::cout << s;\n}",
        ),
        (
            "python3",
            "a.py",
            "n = int(input())\ns = 0\nfor i in range(n % 50):\n    if i < 0: break\n    s += 2\nprint(s)\n",
        ),
        (
            "rustc",
            "a.rs",
            "fn main() {\n let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n let mut s = vec![0; 1];\n for _ in 0..n % 50 {\n s[0] += 2;\n }\n println!(\"{}\", s[0]);\n}",
        ),
        (
            "javac",
            "A.java",
            "public class A { public static void main(String[] x) {\n int n = new java.util.Scanner(System.in).nextInt();\n System.out.println(n % 50 * 2);\n} }",
        ),
    ] {
        if has_all(&[tool], false) {
            with_enough_time(|grow| {
                let work = Workspace::new();
                work.one_test("1\n", "2\n")
                    .write(name, source)
                    .write("input.spec", "n: int 0..1000\n");
                let command = grow(6, &format!("t --ref {name} --validator input.spec --apply"));
                work.run(&command)
                    .exits(0)
                    .never_says("could be mutated")
                    .says(&format!("{name}:"));
                work.run(&format!("judge {name} -p t")).exits(0);
            });
        }
    }
}

#[test]
fn an_interactive_problem_and_a_scored_one_get_tests() {
    needs!("gcc", "python3");
    with_enough_time(|grow| {
        let work = crate::polygon::with_points("complete-group");
        work.write("t/files/val.c", "#include <stdio.h>\nint main(void) { long n; return scanf(\"%9ld\", &n) != 1 || n < 0 || n > 1000; }");
        work.run(&grow(4, "t --apply --max-tests 3")).exits(0).says("added 3 tests");
        assert_eq!(work.read("t/problem.xml").matches("description=\"grown-").count(), 3);
        work.run("verify t").exits(0);
        work.run("new talk --from interactive").exits(0);
        work.run(&grow(6, "talk --apply --max-tests 3")).exits(0).says("added 3 tests");
        work.run("verify talk").exits(0);
    });
}

#[test]
fn ctrl_c_keeps_what_was_found() {
    needs!("gcc");
    let work = first_day("");
    // It says when the search has reached a large input.
    let named = "#include <sys/prctl.h>\n#include <unistd.h>\n".to_owned()
        + &BEST_RUN.replace(
            "  while",
            "  if (n > 99999) prctl(PR_SET_NAME, \"large\"), usleep(200000);\n  while",
        );
    work.write("p/submissions/accepted/a.c", named);
    let mut command = work.command("grow p --apply --seconds 600");
    let grow = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually(|| descendants(grow.id()).iter().any(|&pid| status(pid).contains("(large)")));
    kill_process(Pid::from_child(&grow), Signal::INT).unwrap();
    let output = grow.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.contains("interrupted") && said.contains("added "), "{output:?}");
    work.run("verify p").exits(0);
}

#[test]
fn what_cannot_work_is_refused_at_once() {
    needs!("gcc");
    let work = doubling();
    work.run("grow p").exits(2).says("--apply");
    work.run("grow p --out p").exits(2).says("already exists");
    work.one_test("1\n", "2\n")
        .run("grow t --ref p/a.c --apply")
        .exits(2)
        .says("there is no validator");
    work.run("grow t --validator p/input.spec --apply").exits(2).says("no reference solution");
    work.write("no.c", "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); puts(\"too odd\"); return n != 1 || getchar() != 10; }");
    with_enough_time(|grow| {
        work.run(&grow(2, "t --ref p/a.c --validator no.c --apply"))
            .exits(2)
            .says("found no new valid input")
            .says("write a spec");
    });
    work.run("grow p --apply --seconds 0.000001").exits(2).says("raise --seconds");
}
