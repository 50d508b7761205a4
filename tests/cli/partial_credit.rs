//! Checkers that answer with a score: testlib's `_pc` and `quitp`, and CMS's.

use crate::polygon;
use crate::support::{BUGGY_C, DOUBLE_C, Workspace, needs};

/// It says and exits with what the test's input tells it to.
const PARROT: &str = "#include <stdio.h>\nint main(int n, char **v) { int code; char said[99] = \"\"; fscanf(fopen(v[1], \"r\"), \"%d %[^;]\", &code, said); fputs(said, stderr); return code; }";
const CMS: &str = "#include <stdio.h>\nint first(char *path) { int x = -1; fscanf(fopen(path, \"r\"), \"%d\", &x); return x; }\nint main(int n, char **v) { int wanted = first(v[2]), got = first(v[3]); puts(got == wanted ? \"1.0\" : got == wanted + 1 ? \"0.25\" : \"0\"); }";

fn package(checker: &str, input: &str, is_scored: bool) -> Workspace {
    let (work, group) = (Workspace::new(), "group = 'g'\n[[groups]]\nname = 'g'\npoints = 100");
    let group = if is_scored { group } else { "" };
    work.write("t/double.c", DOUBLE_C).write("t/parrot.c", PARROT).write("t/cms.c", CMS);
    work.write("t/problem.toml", format!("reference = 'double.c'\nchecker = '{checker}'\n[[tests]]\nname = 'a'\ninput = \"{input}\"\n{group}"));
    work
}

/// The verdict and the score, which the export has to give too.
fn result(work: &Workspace, source: &str) -> String {
    work.write("a.c", source).run("export t --to kattis --out e --force").exits(0);
    let [own, exported] = ["t", "e"].map(|package| {
        let document = work.run(&format!("judge a.c -p {package} --json --time-limit 5")).json();
        format!(
            "{} {}",
            document["submissions"][0]["verdict"].as_str().unwrap(),
            document["submissions"][0]["score"]
        )
    });
    assert_eq!(own, exported);
    own
}

#[test]
fn testlib_s_partial_results_are_read_from_what_it_says() {
    needs!("gcc", "python3");
    for (said, is_scored, expected) in [
        ("0 partially correct (0) no", false, "WA null"),
        ("50 partially correct (50) half", false, "WA null"),
        ("150 partially correct (100) all", false, "AC null"),
        ("7 points 0 none", false, "WA null"),
        ("7 points 0 none", true, "WA 0.0"),
        ("7 partially correct (7)", true, "AC 7.0"),
        ("7 read 3 points 1 by 1\\npoints 0.5", true, "AC 50.0"),
        ("1 wrong answer found\\npartially correct (1)", true, "WA 0.0"),
    ] {
        assert_eq!(
            result(&package("testlib:parrot.c", said, is_scored), DOUBLE_C),
            expected,
            "{said}"
        );
    }
}

#[test]
fn a_cms_checker_is_recognised_and_is_never_taken_for_testlib() {
    needs!("gcc", "python3");
    assert_eq!(result(&package("cms:cms.c", "7", true), BUGGY_C), "AC 25.0");
    assert_eq!(result(&package("cms.c", "7", false), BUGGY_C), "WA null");
    package("cms.c", "7", false).judge("a.c", DOUBLE_C, "").is("AC");
    package("testlib:cms.c", "7", false).judge("a.c", BUGGY_C, "").is("JE").because("`cms:`");
}

#[test]
fn a_complete_group_gets_the_share_of_its_worst_test() {
    needs!("gcc", "python3");
    // The test that `BUGGY_C` fails has 60 points of its own, and its group has 90.
    for (points, expected) in [(0, "WA 10.0"), (20, "AC 40.0"), (60, "AC 100.0"), (90, "JE null")] {
        let work = polygon::with_points("complete-group");
        work.edit("t/files/check.c", "#ifdef", "#ifndef").edit(
            "t/problem.xml",
            "wrong-answer",
            "do-not-run",
        );
        work.edit("t/files/check.c", "points 2", &format!("points {points}"));
        assert_eq!(result(&work, BUGGY_C), expected, "{points}");
    }
}

#[test]
fn a_polygon_checker_is_told_the_group_unless_its_testlib_is_too_old() {
    needs!("gcc", "python3");
    let work = polygon::polygon();
    work.edit(
        "t/files/check.c",
        "return got != wanted",
        "return got != wanted && (n != 8 || *v[7] != 'h')",
    );
    assert_eq!(result(&work, BUGGY_C), "AC null");
    work.write("t/files/testlib.h", "// <input-file> <output-file> <answer-file>")
        .judge("b.c", BUGGY_C, "")
        .is("WA");
}
