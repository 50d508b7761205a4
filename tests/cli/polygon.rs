//! Polygon packages, used in place.

use crate::support::{BUGGY_C, DOUBLE_C, GEN_C, Workspace, needs};

const XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="double">
  <names><name language="russian" value="Dva"/><name language="english" value="Double"/></names>
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>1500</time-limit>
      <memory-limit>268435456</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" group="easy" points="0"/>
        <test method="generated" cmd="gen 100 &quot;114&quot;" group="hard" points="0"/>
        <test method="generated" cmd="gen 100 205" group="hard" points="0"/>
      </tests>
      <groups/>
    </testset>
  </judging>
  <files><executables><executable><source path="files/gen.c" type="c.gcc"/><binary path="files/gen.exe"/></executable></executables></files>
  <assets>
    <checker type="testlib"><source path="files/check.c" type="c.gcc"/></checker>
    <validators><validator><source path="files/val.c" type="c.gcc"/></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/a.c" type="c.gcc"/></solution>
      <solution tag="wrong-answer"><source path="solutions/b.c" type="c.gcc"/></solution>
      <solution tag="do-not-run"><source path="solutions/b.c" type="c.gcc"/></solution>
    </solutions>
  </assets>
</problem>"#;

/// An output that is one too large earns 2 points if the answer is 28 and `PARTIAL` is set.
const CHECKER: &str = "#include \"lib.h\"\nint main(int n, char **v) { int got = first(v[2]), wanted = first(v[3]);\n#ifdef PARTIAL\n if (got == 29) return fputs(\"points 2\", stderr), 7;\n#endif\n return got != wanted; }";
/// Takes one line with no carriage return, and only one digit in the group `easy`.
const VALIDATOR: &str = "#include \"lib.h\"\nint main(int n, char **v) { int x; return scanf(\"%d\", &x) != 1 || getchar() != '\\n' || n == 5 && *v[4] == 'e' && x > 9 ? 3 : 0; }";
const LIBRARY: &str = "#include <stdio.h>\nstatic int first(char *path) { int x = -1; fscanf(fopen(path, \"r\"), \"%d\", &x); return x; }";

pub fn polygon() -> Workspace {
    let work = Workspace::new();
    for (name, contents) in [
        ("problem.xml", XML),
        ("files/gen.c", GEN_C),
        ("files/gen.exe", "MZ"),
        ("files/check.c", CHECKER),
        ("files/val.c", VALIDATOR),
        ("files/lib.h", LIBRARY),
        ("solutions/a.c", DOUBLE_C),
        ("solutions/b.c", BUGGY_C),
        ("tests/01", "3\n"),
        ("statement-sections/english/legend.tex", "Double $n$.\n"),
    ] {
        work.write(&format!("t/{name}"), contents.replace('\n', "\r\n"));
    }
    work
}

/// `BUGGY_C` gets the 10 points of `easy`, and fails the first test of `hard`.
pub fn with_points(policy: &str) -> Workspace {
    let work = polygon();
    for points in [10, 60, 30] {
        work.edit("t/problem.xml", "points=\"0\"", &format!("points=\"{points}\""));
    }
    work.edit("t/problem.xml", "<groups/>", &format!("<groups><group name=\"easy\" points-policy=\"each-test\"/><group name=\"hard\" points-policy=\"{policy}\"/></groups>"));
    work
}

pub fn interactive() -> Workspace {
    let work = polygon();
    let interactor = "#include \"lib.h\"\nint main(int n, char **v) { int x; printf(\"%d\\n\", first(v[1])); fflush(stdout);\n return scanf(\"%d\", &x) != 1 ? 2 : fprintf(fopen(v[2], \"w\"), \"%d\\n\", x) < 0; }";
    work.write("t/files/talk.c", interactor);
    work.edit(
        "t/problem.xml",
        "<validators>",
        "<interactor><source path=\"files/talk.c\"/></interactor><validators>",
    );
    work
}

#[test]
fn missing_tests_are_generated_and_each_solution_is_held_to_its_tag() {
    needs!("gcc");
    let work = polygon();
    let output = work.run("verify t");
    output
        .exits(0)
        .says("t: Double")
        .says("3 tests, all valid")
        .says("time limit 1.5 s")
        .says("2 solutions as expected")
        .says("tagged `do-not-run`");
    work.run("build t --out o").exits(0);
    assert_eq!(
        ["01.in", "02.in", "02.ans"].map(|name| work.read(&format!("o/{name}"))),
        ["3\n", "14\n", "28\n"]
    );
    assert_eq!(work.list("t/tests"), ["01"]);
    work.edit("t/problem.xml", "wrong-answer", "time-limit-exceeded")
        .run("verify t")
        .exits(1)
        .says("should get TLE, but gets WA on test `02`");
    work.write("t/tests/01", "10\n")
        .run("verify t")
        .exits(2)
        .says("test `01`")
        .says("problem.xml:11");
}

#[test]
fn points_follow_each_group_s_policy_and_dependencies() {
    needs!("gcc");
    let score = |work: &Workspace| work.judge("b.c", BUGGY_C, "").submission["score"].clone();
    assert_eq!(score(&with_points("complete-group")), 10.0);
    let work = with_points("each-test");
    assert_eq!(score(&work), 40.0);
    work.edit(
        "t/problem.xml",
        "each-test\"/>",
        "each-test\"><dependencies><dependency group=\"hard\"/></dependencies></group>",
    );
    assert_eq!(score(&work), 30.0);
    assert_eq!(score(work.edit("t/files/check.c", "#ifdef", "#ifndef")), 42.0);
    assert_eq!(
        score(work.edit(
            "t/problem.xml",
            "<judging",
            "<judging treat-points-from-checker-as-percent=\"true\""
        )),
        41.2
    );
}

#[test]
fn the_checker_reads_what_the_interactor_wrote() {
    needs!("gcc");
    let work = interactive();
    work.run("verify t").exits(0).says("2 solutions as expected");
    work.run("judge t/solutions/b.c -p t").exits(1).says("< 14").says("> 29");
    work.judge("c.c", "int main(void) {}", "").is("WA");
}

#[test]
fn solutions_and_generators_can_use_files() {
    needs!("gcc");
    let work = polygon();
    work.edit(
        "t/problem.xml",
        "input-file=\"\" output-file=\"\"",
        "input-file=\"in.txt\" output-file=\"out.txt\"",
    );
    work.edit("t/problem.xml", "cmd=\"gen 100 205\"", "cmd=\"gen 100 205\" from-file=\"3\"");
    work.edit("t/files/gen.c", "printf(", "fputs(\"6\\n\", fopen(\"3\", \"w\")); printf(");
    work.edit(
        "t/solutions/a.c",
        "long n;",
        "long n; freopen(\"in.txt\", \"r\", stdin); freopen(\"out.txt\", \"w\", stdout);",
    );
    work.run("build t --out o").exits(0);
    assert_eq!(work.read("o/03.ans"), "12\n");
    work.run("judge t/solutions/a.c -p t").exits(0);
    work.judge("streams.c", DOUBLE_C, "").is("RE");
}

#[test]
fn the_validator_s_own_tests_are_run_and_stress_uses_the_generators() {
    needs!("gcc");
    let work = polygon();
    let tests = "<testset><input-path-pattern>files/v/%d</input-path-pattern><tests><test verdict=\"invalid\"/></tests></testset></validator>";
    work.edit("t/problem.xml", "</validator>", tests)
        .write("t/files/v/1", "5")
        .run("verify t")
        .exits(0)
        .says("1 check");
    work.write("t/files/v/1", "5\r\n")
        .run("verify t")
        .exits(1)
        .says("the validator should reject it");
    work.edit("t/files/gen.c", "argv[2]", "argv[argc - 1]");
    work.paste(work.run("stress t/solutions/b.c -p t --seed 1").exits(1).reproduction())
        .exits(1)
        .says("WA");
}

#[test]
fn what_is_broken_or_not_supported_is_named_at_its_line() {
    for (from, to, line, complaint) in [
        ("<judging", "<judging run-count=\"2\"", 4, "`run-count=\"2\"` is not supported"),
        ("1500", "soon", 6, "`soon` is not a number"),
        ("gen 100 205", "gem 1", 13, "no executable is called `gem`"),
        ("type=\"testlib\"", "type=\"ejudge\"", 20, "not supported"),
        ("files/check.c", "../private.txt", 20, "leads outside the package"),
        ("tests/%02d<", "../%02d<", 11, "leads outside the package"),
        ("</tests>", "</test>", 14, "not valid XML"),
    ] {
        let work = polygon();
        work.write("private.txt", "").write("01", "").edit("t/problem.xml", from, to);
        work.run("verify t").exits(2).says(&format!("t/problem.xml:{line}:")).says(complaint);
    }
}

#[test]
fn a_main_solution_that_does_not_build_here_gives_way_to_an_accepted_one() {
    needs!("gcc");
    let work = polygon();
    work.write("t/solutions/a.c", "#include <windows.h>\n").write("t/solutions/c.c", DOUBLE_C);
    work.feed("solve -p t", "40\n").exits(2).says("does not compile");
    work.edit(
        "t/problem.xml",
        "\"do-not-run\"><source path=\"solutions/b.c",
        "\"accepted\"><source path=\"solutions/c.c",
    );
    assert_eq!(
        work.feed("solve -p t", "40\n").exits(0).says("c.c gives the answers").stdout,
        "80\n"
    );
}

#[test]
fn a_tag_or_a_test_of_the_validator_that_is_not_used_is_named() {
    needs!("gcc");
    let work = polygon();
    let tests = "<testset><input-path-pattern>files/v/%d</input-path-pattern><tests><test verdict=\"crashed\"/><test verdict=\"valid\"/></tests></testset></validator>";
    let tags = "<extra-tags><extra-tag group=\"easy\" tag=\"do-not-run\"/></extra-tags></solution>";
    work.edit("t/problem.xml", "</validator>", tests).edit("t/problem.xml", "</solution>", tags);
    work.write("t/files/v/1", "5")
        .run("verify t")
        .exits(0)
        .says("since the verdict `crashed` is not supported")
        .says("since its files are not in the package")
        .says("problem.xml:23: this tag is ignored");
}
