//! `export`: the result judges as its source does, and nothing is overwritten.

use std::process::Command;

use serde_json::Value;

use crate::support::{BUGGY_C, CHECKOUT, DOUBLE_C, Output, Workspace, fixture, needs};
use crate::{kattis, polygon};

/// Each solution's verdict and score, whatever its file is called.
pub fn results(work: &Workspace, package: &str) -> Vec<String> {
    let document = work.run(&format!("verify {package} --json")).exits(0).json();
    let solutions = document["packages"][0]["submissions"].as_array().unwrap().iter();
    let mut results: Vec<String> =
        solutions.map(|s| format!("{} {}", s["verdict"], s["score"])).collect();
    results.sort();
    results
}

#[track_caller]
fn export_and_compare(work: &Workspace, package: &str) {
    work.run(&format!("export {package} --to kattis --out e --force")).exits(0);
    assert_eq!(results(work, "e"), results(work, package), "{package}");
}

#[test]
fn each_template_gives_the_same_verdicts_once_exported() {
    needs!("g++", "python3");
    let work = Workspace::new();
    for template in ["checker", "scored", "interactive"] {
        work.run(&format!("new {template} --from {template}")).exits(0);
        export_and_compare(&work, template);
    }
    assert!(work.read("e/data/sample/1-sample.interaction").starts_with("<10\n>5\n<higher\n"));
}

#[test]
fn the_rink_gives_the_same_verdicts_and_the_same_bytes() {
    needs!("g++", "python3", "rustc");
    let (work, rink) = (
        Workspace::new(),
        shlex::try_quote(&format!("{CHECKOUT}/problems/rink")).unwrap().into_owned(),
    );
    work.run("new copy --from rink").exits(0);
    for (package, out) in [(rink.as_str(), "a.zip"), ("copy", "b.zip")] {
        work.run(&format!("export {package} --to domjudge --out {out}")).exits(0);
    }
    assert!(
        std::fs::read(work.path("a.zip")).unwrap() == std::fs::read(work.path("b.zip")).unwrap()
    );
    assert_eq!(results(&work, "a.zip"), results(&work, "copy"));
}

#[test]
fn polygon_and_kattis_packages_keep_their_verdicts_and_scores() {
    needs!("gcc", "python3");
    let partial = polygon::with_points("each-test");
    partial.edit("t/files/check.c", "#ifdef", "#ifndef").edit(
        "t/problem.xml",
        "wrong-answer",
        "time-limit-exceeded-or-accepted",
    );
    let graded = kattis::graded::scored();
    graded.write("t/submissions/partially_accepted/b.c", BUGGY_C);
    // The test of `hard` that is failed is worth nothing, but `easy` requires it.
    let gated = polygon::with_points("each-test");
    gated.edit("t/problem.xml", "points=\"60\"", "points=\"0\"").edit(
        "t/problem.xml",
        "each-test\"/>",
        "each-test\"><dependencies><dependency group=\"hard\"/></dependencies></group>",
    );
    for work in
        [gated, partial, graded, polygon::with_points("complete-group"), polygon::interactive()]
    {
        export_and_compare(&work, "t");
    }
}

#[test]
fn each_built_in_checker_is_as_strict_as_it_was() {
    needs!("gcc", "python3");
    let outputs = [
        "a 1\\nb\\n",
        "A 1\\nb\\n",
        "a  1\\nb",
        "b\\na 1\\n",
        "1 b a",
        "a 1.05\\nb\\n",
        "a 1.2\\nb\\n",
    ];
    let work = Workspace::new();
    for (index, output) in outputs.iter().enumerate() {
        work.write(
            &format!("{index}.c"),
            format!("#include <stdio.h>\nint main(void) {{ fputs(\"{output}\", stdout); }}"),
        );
    }
    work.one_test("", "a 1\nb\n");
    let verdicts = |options: &str| -> Vec<Value> {
        let document =
            work.run(&format!("judge 0.c 1.c 2.c 3.c 4.c 5.c 6.c --json {options}")).json();
        document["submissions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|judged| judged["verdict"].clone())
            .collect()
    };
    for checker in ["tokens", "caseless", "exact", "unordered", "unordered:tokens", "float:abs=0.1"]
    {
        work.run(&format!("export t --checker {checker} --to kattis --out e --force")).exits(0);
        assert_eq!(verdicts("-p e"), verdicts(&format!("-p t --checker {checker}")), "{checker}");
    }
}

#[test]
fn nothing_is_replaced_without_force_and_only_an_export_with_it() {
    needs!("gcc");
    let work = Workspace::new();
    let verdicts = "[[solutions]]\nsource = 'buggy.c'\nexpect = ['WA', 'TLE']";
    work.doubling_package(&format!(
        "license = 'cc0'\n[[tests]]\nname = 'a'\ninput = '7'\n{verdicts}"
    ));
    work.write("p/statement.md", "![leak](../private.png)")
        .write("private.png", "")
        .write("mine/problem.yaml", "");
    work.run("export p --to kattis --out e")
        .exits(0)
        .says("the picture `../private.png` is left out")
        .says("no input validator");
    assert!(work.read("e/problem.yaml").contains("license: \"cc0\""));
    assert!(
        work.read("e/submissions/mixed/buggy.c")
            .ends_with("@EXPECTED_RESULTS@: WRONG-ANSWER, TIMELIMIT\n")
    );
    work.write("e/stale", "").run("export p --to kattis --out e").exits(2).says("--force");
    work.run("export p --to kattis --out mine --force").exits(2).says("no earlier export");
    work.run("export p --to kattis --out . --force").exits(2).says("holds the package itself");
    work.run("export p --to domjudge --out p/double.c --force").exits(2).says("no earlier export");
    work.write("p/double.c", "broken").run("export p --to kattis --out e --force").exits(2);
    assert!(work.path("e/stale").exists());
    work.write("p/double.c", DOUBLE_C).run("export p --to kattis --out e --force").exits(0);
    assert!(!work.path("e/stale").exists());
    assert_eq!(work.list(""), ["e", "mine", "p", "private.png"]);
}

#[test]
fn the_standalone_validator_agrees_with_the_spec_on_damaged_inputs() {
    needs!("g++");
    ["everything.spec", "structured.spec"].into_iter().for_each(compare_standalone_validator);
}

fn compare_standalone_validator(spec: &str) {
    let work = Workspace::new();
    work.write("input.spec", fixture(spec));
    let inputs: Vec<String> = (0..12)
        .map(|seed| work.run(&format!("gen input.spec --seed {seed}")).exits(0).stdout.clone())
        .collect();
    work.one_test(&inputs[0], "")
        .run("export t --validator input.spec --to kattis --out e")
        .exits(0);
    let mut compiler = work.program("g++");
    Output::of(
        compiler.args([
            "-std=c++11",
            "-static",
            "-Wall",
            "-Werror",
            "-o",
            "v",
            "e/input_validators/validator1.cpp",
        ]),
        b"",
    )
    .exits(0);

    let mut names = Vec::new();
    let mut random = 1_usize;
    for (number, input) in inputs.iter().cycle().take(1500).enumerate() {
        let mut below = |bound: usize| {
            random = random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (random >> 33) % bound
        };
        let (mut damaged, at) = (input.clone(), below(input.len()));
        let replacement = [
            "",
            "0",
            "1",
            "2",
            "3",
            "9",
            "-",
            ".",
            " ",
            "\n",
            "a",
            "b",
            "#",
            "10000000000000000000000000000000000000000",
        ][below(14)];
        damaged.replace_range(at..at + usize::from(below(4) > 0), replacement);
        names.push(format!("in/{number}"));
        work.write(&names[number], damaged);
    }
    for (option, argument) in [("", "none"), ("--group tiny", "group=tiny")] {
        let document = work
            .run(&format!("validate --validator input.spec --json {option} {}", names.join(" ")))
            .json();
        let mut valid = 0;
        for (name, verdict) in names.iter().zip(document["inputs"].as_array().unwrap()) {
            let file = std::fs::File::open(work.path(name)).unwrap();
            let status =
                Command::new(work.path("v")).arg(argument).stdin(file).output().unwrap().status;
            assert_eq!(
                status.code(),
                Some(if verdict["valid"] == true { 42 } else { 43 }),
                "{verdict}\n{}",
                work.read(name)
            );
            valid += usize::from(verdict["valid"] == true);
        }
        assert!((20..1000).contains(&valid), "{valid}");
    }
}
