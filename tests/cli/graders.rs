//! Tasks in which the contestant writes a function.

use crate::support::{Workspace, needs};

/// `twice.c` is a function that doubles, and `buggy.c` is wrong for multiples of 7.
fn doubling() -> Workspace {
    let work = Workspace::new();
    let plan = "reference = 'right.c'\nvalidator = 'input.spec'\ngrader = { module = 'twice', private = 'grader' }";
    work.write(
        "p/problem.toml",
        format!("{plan}\ntests = [{{ name = 'a', input = '1', sample = true }}]"),
    );
    work.write("p/input.spec", "n: int 1..100\n")
        .write("p/grader/twice.h", "long twice(long n);\n");
    work.write(
        "p/grader/grader.c",
        "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { long n; if (scanf(\"%ld\", &n) == 1 && n < 500) printf(\"%ld\\n\", twice(n)); }\n",
    );
    work.write("p/grader/grader.py", "import twice\nprint(twice.twice(int(input())))\n");
    work.write(
        "p/right.c",
        "#include \"twice.h\"\nlong twice(long n) { return n > 50 ? n + n : 2 * n; }\n",
    );
    work.write("buggy.c", "long twice(long n) { return 2 * n + (n % 7 == 0); }\n");
    work
}

#[test]
fn the_contestants_mistakes_are_theirs_and_the_graders_files_cannot_be_replaced() {
    needs!("gcc", "python3");
    let work = doubling();
    work.write("twice.h", "#error mine")
        .write("header.c", "#include \"twice.h\"\nlong twice(long n) { return 2 * n; }");
    work.write("grader.py", "def twice(n):\n    return 2 * n\n")
        .write("syntax.py", "def twice(n)\n");
    work.write("main.c", "int main(void) {}").write("other.js", ";");
    work.run("judge -p p header.c grader.py").exits(0);
    work.run("judge -p p syntax.py").exits(1).says("CE").says("syntax.py\", line 1");
    work.run("judge -p p main.c").exits(1).says("CE");
    work.run("judge -p p other.js").exits(2).says("no grader for JavaScript").says("C, Python 3");
}

#[test]
fn searches_work_and_only_the_solution_is_mutated() {
    needs!("gcc");
    let work = doubling();
    assert_eq!(
        work.run("stress buggy.c -p p --json").exits(1).json()["failure"]["shrunk"]["input"],
        "7\n"
    );
    let hardened = work.run("harden p --json").exits(1).json();
    let holes = hardened["holes"].as_array().unwrap();
    assert!(
        !holes.is_empty() && holes.iter().all(|hole| hole["path"] == "p/right.c"),
        "{hardened}"
    );
    assert!(!hardened.to_string().contains("scanf"), "{hardened}");
    work.run("grow p --apply --seconds 3 --max-tests 5").exits(0).says("added");
}

#[test]
fn a_skeleton_has_to_build_with_the_public_grader() {
    needs!("gcc");
    let work = doubling();
    work.run("verify p").exits(0).says("no `public` folder");
    work.edit("p/problem.toml", "'grader' }", "'grader', public = 'public' }");
    work.run("verify p").exits(2).says("holds no grader");
    work.write("p/public/grader.c", work.read("p/grader/grader.c"));
    work.run("verify p").exits(2).says("no skeleton beside it, called twice.c");
    work.write("p/public/twice.c", "long thrice(long n) { return 0; }");
    work.run("verify p").exits(2).says("the skeleton p/public/twice.c does not compile");
    work.edit("p/public/twice.c", "thrice", "twice").run("verify p").exits(0);
}
