//! Specs in packages: validation, groups, the catalogue, and the manual's examples.

use crate::support::{CHECKOUT, Workspace, needs};

fn package(spec: &str, plan: &str) -> Workspace {
    let work = Workspace::new();
    work.write("p/input.spec", spec).doubling_package(&format!("validator = 'input.spec'\n{plan}"));
    work
}

#[test]
fn validate_is_strict_and_points_into_both_files() {
    let work = Workspace::new();
    work.write("a.spec", "\u{feff}n: int 1..9\r\na: int[n] 1..5")
        .write("good.in", "1\n5\n")
        .write("bad.in", "2\n5 6\n")
        .write("dos.in", "1\r\n5\r\n");
    let output = work.run("validate good.in bad.in dos.in --validator a.spec");
    output
        .exits(2)
        .says("good.in is valid")
        .says("bad.in is invalid: line 2, column 3: a[2]")
        .says("a.spec:2:1")
        .says("CRLF");
    let fault = &work.run("validate bad.in --validator a.spec --json").json()["inputs"][0]["fault"];
    assert!(
        fault["line"] == 2
            && fault["column"] == 3
            && fault["field"] == "a[2]"
            && fault["found"] == "`6`"
    );
    work.write("a.spec", "n: itn 1..9")
        .run("validate good.in --validator a.spec")
        .exits(2)
        .says("a.spec:1:4")
        .says("did you mean `int`?");
}

#[test]
fn verify_reports_unreached_bounds_until_a_catalogue_reaches_them() {
    needs!("gcc");
    let work = package("n: int 2..1000", "[[tests]]\nname = 'a'\ninput = '2'\n");
    work.run("verify p")
        .exits(0)
        .says("no test has n = 1000; the nearest is 2")
        .says("p/input.spec:1")
        .never_says("n = 2;");
    work.write(
        "p/problem.toml",
        work.read("p/problem.toml") + "[[tests]]\nname = 'edge'\ncatalogue = true",
    );
    work.run("verify p").exits(0).never_says("warning").says("2 tests");
    work.run("verify p --locked").exits(0);
    work.edit("p/input.spec", "n:", "# A comment changes nothing.\nn:")
        .run("verify p --locked")
        .exits(0);
    work.edit("p/input.spec", "1000", "2000")
        .run("build p --out out")
        .exits(0)
        .says("wrote tests.lock");
    assert_eq!(work.read("out/edge-largest.in"), "2000\n");
}

#[test]
fn a_test_in_a_group_is_held_to_its_bounds() {
    needs!("gcc");
    let work = package(
        "n: int 1..1000\ngroup small { n: 1..5 }",
        "[[tests]]\nname = 'a'\ngroup = 'small'\ngenerator = 'spec n=max'",
    );
    work.run("build p --out out").exits(0);
    assert_eq!(work.read("out/a.in"), "5\n");
    work.edit("p/problem.toml", "generator = 'spec n=max'", "input = '6'")
        .run("build p")
        .exits(2)
        .says("test `a`")
        .says("from 1 to 5");
    work.edit("p/problem.toml", "small", "smal")
        .run("build p")
        .exits(2)
        .says("did you mean `small`?");
}

#[test]
fn a_program_beside_the_spec_says_what_the_spec_cannot() {
    needs!("gcc");
    let work = package(
        "n: int 1..100",
        "[[tests]]\nname = 'a'\ngenerator = 'spec'\ncount = 5\n[[tests]]\nname = 'edge'\ncatalogue = true",
    );
    work.write("p/odd.c", "#include <stdio.h>\nint main(void) { int n; return scanf(\"%d\", &n) != 1 || n % 2 == 0; }");
    work.edit("p/problem.toml", "'input.spec'", "['input.spec', 'odd.c']").run("verify p").exits(0);
    work.feed("solve -p p", "2").exits(2).says("odd.c says");
    work.feed("solve -p p", "101").exits(2).says("from 1 to 100");
    work.run("stress p/double.c -p p --iterations 50 --seed 1")
        .exits(0)
        .says("the validator program refused");
}

#[test]
fn every_example_in_the_manual_parses_and_accepts_its_sample() {
    let (work, manual) =
        (Workspace::new(), std::fs::read_to_string(format!("{CHECKOUT}/docs/spec.md")).unwrap());
    let mut samples = 0;
    for block in manual.split("```").skip(1).step_by(2) {
        if let Some(spec) = block.strip_prefix("spec\n") {
            work.write("a.spec", spec).run("gen a.spec --seed 1").exits(0);
        } else if let Some(input) = block.strip_prefix("input\n") {
            work.feed("validate --validator a.spec", input).exits(0);
            samples += 1;
        }
    }
    assert!(samples >= 5);
}

#[test]
fn a_package_keeps_its_version_of_drawing_and_is_told_how_to_move_up() {
    needs!("gcc");
    let plan = "tests = [{ name = 'big', generator = 'spec n=max' }]";
    let work = package("n: int 1..1e5, k: int 1..n\nrequire k == 1", plan);
    assert_eq!(work.run("gen 'p/input.spec n=max' --seed 1").stdout, "100000 1\n");
    assert_eq!(work.run("gen 'spec n=max' --seed 1 -p p").stdout, "1 1\n");
    work.run("gen 'spec n=1000' --seed 1 -p p").exits(2).says("spec_version = 2");
    work.run("verify p").exits(0).says("fall short of their recipes: big").says("spec_version = 2");

    work.edit("p/problem.toml", "format = 1", "format = 1\nspec_version = 2");
    work.run("build p --update-lock --out out").exits(0);
    assert_eq!(work.read("out/big.in"), "100000 1\n");
    work.run("verify p").exits(0).never_says("fall short");
    // The SHA-256 of `1 1` starts so.
    work.run("replay p/double.c -p p --gen 'spec n=max' --seed 1 --hash 3f11ad6b").exits(0);
}
