//! The recipe `auto`, and `infer`.

use std::collections::HashSet;

use crate::support::{Workspace, fixture, needs};

const SLOW: &str = "input()\na = list(map(int, input().split()))\nprint(max(sum(a[i:j]) for j in range(len(a) + 1) for i in range(j)))\n";
const FAST: &str = "input()\nbest = here = 0\nfor x in map(int, input().split()):\n    here = max(0, here + x)\n    best = max(best, here)\nprint(best)\n";
const ARRAY: &str = "import sys\nsize = int(input())\nvalues = list(map(int, input().split()))\nassert 1 <= size == len(values) <= 3000\nassert all(-500 <= x <= 500 for x in values)\nsys.exit(42)\n";

/// A Kattis package with a sample, a validator and one solution.
fn first_day(validator: &str, source: &str, sample: &str) -> Workspace {
    let work = Workspace::new();
    work.write("p/problem.yaml", "name: New\n")
        .write("p/data/sample/1.in", sample)
        .write("p/data/sample/1.ans", "5\n")
        .write("p/submissions/accepted/slow.py", SLOW)
        .write(&format!("p/input_validators/{validator}"), source);
    work
}

fn in_cpp(body: &str, sample: &str) -> Workspace {
    let source = format!(
        "#include <set>\n#include \"reader.h\"\nint main() {{\n{body}\ninf.readEof();\nreturn 42;\n}}\n"
    );
    let work = first_day("v/v.cpp", &source, sample);
    work.write("p/input_validators/v/reader.h", fixture("reader.h"));
    work
}

fn valid_draws(work: &Workspace, recipe: &str, count: usize) -> HashSet<String> {
    let draw = |seed| {
        let input = work.run(&format!("gen {recipe} --seed {seed} -p p")).exits(0).stdout.clone();
        work.feed("validate -p p", &input).exits(0);
        input
    };
    (0..count).map(draw).collect()
}

#[test]
fn one_sample_is_enough_to_find_and_shrink_a_bug() {
    needs!("python3");
    let work = Workspace::new();
    work.write("slow.py", SLOW)
        .write("fast.py", FAST)
        .write("samples/1.in", "5\r\n2 -3 4 1 -6\r\n");
    let output = work.run("stress fast.py --ref slow.py -p samples --seed 1 --json");
    let failure = output.exits(1).says("the constraints are guessed").json()["failure"].clone();
    assert_eq!(failure["shrunk"]["input"], "1\n-1\n");
    assert!(!failure["replay"].as_str().unwrap().contains("--seed"), "{failure}");
    work.paste(failure["replay"].as_str().unwrap()).exits(1).says("WA");
}

#[test]
fn an_input_that_the_reference_crashes_on_is_left_out() {
    needs!("python3");
    let work = Workspace::new();
    work.write("slow.py", SLOW.replace("print(", "assert len(a) > 1\nprint("))
        .write("same.py", SLOW)
        .write("broken.py", "raise SystemExit(3)")
        .write("samples/1.in", "5\n2 -3 4 1 -6\n");
    work.run("stress same.py --ref slow.py -p samples --seed 1 --iterations 30")
        .exits(0)
        .says("that the reference failed on");
    work.run("stress same.py --ref broken.py -p samples --iterations 5")
        .exits(2)
        .says("exited with code 3");
}

#[test]
fn a_package_on_its_first_day_works_with_gen_infer_and_stress() {
    needs!("python3");
    let work = first_day("v.py", ARRAY, "5\n2 -3 4 1 -6\n");
    assert!(valid_draws(&work, "auto", 6).len() > 3);
    assert!(valid_draws(&work, "auto size=max", 1).iter().all(|input| input.starts_with("3000\n")));
    let inferred = work.run("infer p --json").exits(0).json();
    work.run("infer p").says("values: int[size2] -500..500").says("size2: int 1..3000");
    assert_eq!(inferred["guessed"][1]["field"], "values");
    work.write("fast.py", FAST).run("stress fast.py -p p --seed 1").exits(1).says("WA");
    work.run("verify p").exits(2).says("has no tests");
}

#[test]
fn a_cpp_validator_gives_its_names_its_bounds_and_its_rules() {
    needs!("g++");
    let work = in_cpp(
        "int towns = inf.readInt(2, 500); inf.readSpace(); int roads = inf.readInt(1, 2000); inf.readEoln();
        std::set<std::pair<int, int>> seen;
        while (roads--) {
            int a = inf.readInt(1, towns); inf.readSpace(); int b = inf.readInt(1, towns); inf.readSpace();
            int toll = inf.readInt(0, 1000000000); inf.readEoln();
            ensure(a != b && seen.insert({a, b}).second && seen.insert({b, a}).second, \"a new road\");
        }",
        "2 1\n1 2 1\n",
    );
    work.run("infer p")
        .exits(0)
        .says("towns: int 2..500, roads: int 1..2000")
        .says("edges: graph(towns, roads) simple, toll: int 0..1e9")
        .says("# edges: `simple` is guessed");
    assert!(
        valid_draws(&work, "auto size=max", 1).iter().all(|input| input.starts_with("500 2000\n"))
    );
    let draw = |jobs| work.run(&format!("gen auto --seed 5 -p p -j {jobs}")).stdout;
    assert_eq!(draw(1), draw(2));
}

#[test]
fn a_position_in_a_list_that_grows_is_bounded_by_its_greatest_length() {
    needs!("g++");
    let work = in_cpp(
        "int n = inf.readInt(1, 200000); inf.readSpace(); int q = inf.readInt(1, 200000); inf.readEoln();
        for (int i = 0; i < n; i++) { inf.readInt(1, 9); inf.readEoln(); }
        for (int i = 0, length = n; i < q; i++) { int at = inf.readInt(0, length); inf.readEoln(); length += at != 1; }",
        "1 5\n7\n0\n2\n1\n3\n4\n",
    );
    work.run("infer p").exits(0).says("at: int 0..n + q");
}

#[test]
fn a_rule_that_no_spec_can_state_still_gives_inputs_and_is_named() {
    needs!("g++");
    let work = in_cpp(
        "int count = inf.readInt(1, 3000), height = 0; inf.readEoln();
        while (count--) {
            int kind = inf.readInt(0, 2);
            if (kind == 0) height++;
            if (kind == 1) ensure(height-- > 0, \"something to pop\");
            if (kind == 2) inf.readSpace(), inf.readInt(0, height);
            inf.readEoln();
        }",
        "2\n0\n1\n",
    );
    let small = valid_draws(&work, "auto size=3..8", 12);
    assert!(small.len() > 8 && small.iter().any(|input| input.contains("\n2 ")), "{small:?}");
    assert!(valid_draws(&work, "auto size=max", 1).iter().all(|input| input.starts_with("3000\n")));
    work.run("infer p").exits(0).says("lacks one of the validator's rules");
}

#[test]
fn a_size_is_found_from_one_validator_though_another_refuses_nearly_every_draw() {
    needs!("python3");
    let size = "import sys\nsize = int(input())\nassert 1 <= size <= 3000\nassert len(input().split()) == size\nsys.exit(42)\n";
    let work = first_day("size.py", size, "3\n0 1 4\n");
    let squares = "import sys\ninput()\nassert all(x == str(i * i % 500) for i, x in enumerate(input().split()))\nsys.exit(42)\n";
    work.write("p/input_validators/a_rule.py", squares);
    work.run("infer p").exits(0).says("..3000");
}

#[test]
fn where_nothing_is_valid_the_check_is_named() {
    let work = first_day("v.ctd", "INT(1, 9, n) NEWLINE\nASSERT(n > 9)\n", "5\n");
    work.run("gen auto -p p").exits(2).says("found no valid input").says("v.ctd:2");
    work.write("none.py", "").run("gen auto").exits(2).says("no test to learn");
    work.run("gen auto size=big -p p").exits(2).says("size=big");
}

#[test]
fn auto_goes_beside_a_generator_and_is_never_a_stored_recipe() {
    needs!("python3");
    let work = Workspace::new();
    let plan = "reference = 'slow.py'\nvalidator = 'v.py'\n[[tests]]\nname = 'a'\ngenerator = 'array.random n=3 values=1..9'\n";
    work.write("p/slow.py", SLOW)
        .write("p/v.py", ARRAY)
        .write("fast.py", FAST)
        .write("p/problem.toml", plan);
    let found = work.run("stress fast.py -p p --seed 1 --iterations 120 --json").exits(1).json();
    assert_eq!((&found["iterations"], &found["failure"]["recipe"]), (&120.into(), &"auto".into()));
    work.edit("p/problem.toml", "array.random n=3 values=1..9", "auto");
    work.run("build p").exits(2).says("store what it draws as a file");
}
