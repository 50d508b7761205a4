//! Each key, file and solution is obeyed, or named.

use super::package;
use crate::support::{BUGGY_C, DOUBLE_C, Workspace, needs};

#[test]
fn whatever_is_not_used_is_named() {
    let work = package(
        "name: a\nlanguages: [c]\ncolour: red\nlimits:\n  code: 64\n  validation_memory: 9000\ngrading:\n  bonus: 1\nname: b",
    );
    let files = [
        (
            "domjudge-problem.ini",
            "color = red\ntimelimit = 3\nmemlimit = 5",
            "`memlimit` is ignored",
        ),
        ("data/secret/testdata.yaml", "max_score: 5\nshuffle: true", "`shuffle` is ignored"),
        ("data/secret/a/testdata.yaml", "input_validator_flags: {gone: x}", "called `gone`"),
        ("data/extra/1.in", "1", "data/extra/1.in"),
        ("data/secret/2.IN", "1", "data/secret/2.IN"),
        ("data/secret/3.ans", "1", "data/secret/3.ans"),
        ("submissions/loose.c", "", "submissions/loose.c"),
        ("submissions/accepted/b.txt", "", "accepted/b.txt"),
        ("submissions/accepted/c.c", "// @EXPECTED_RESULTS@: CORECT", "`CORECT`"),
        ("submissions/odd/d.c", "", "odd/d.c"),
        ("input_validator/v.c", "", "did you mean `input_validators`"),
        ("answer_validators/v.c", "", "answer_validators/v.c"),
        ("graders/g.c", "", "graders/g.c"),
        ("include/a.c", "", "include/a.c"),
        ("include/a.h", "", "include/a.h"),
        ("include/c++/a.h", "", "a language called `c++`"),
        ("include/python3/a.py", "", "include/python3numpy"),
        ("include/python3numpy/b.py", "", "another folder there is for the same language"),
        ("data/secret/test_groups.yaml", "args: [1]", "test_groups.yaml has no input"),
        ("data/secret/4.files/a", "", "4.files has no input"),
        ("data/testdata.yml", "", "testdata.yml is not used; did you mean `data/testdata.yaml`"),
        ("submissions.yaml", "", "did you mean `submissions/submissions.yaml`"),
        ("generators/generators.yml", "", "did you mean `generators/generators.yaml`"),
        ("data/secret/test_group.yaml", "", "another file of settings: t/data/secret/test_group"),
        ("timelimit", "9", "did you mean `.timelimit`"),
        (
            "submissions/submissions.yaml",
            "accepted/*: {}\naccepted/*: {}",
            "submissions.yaml:2: `accepted/*` is given again",
        ),
        ("data/sample/1.yaml", "hint: a\n---\nargs: [1]", "1.yaml:3: only the first document"),
    ];
    files.iter().for_each(|(name, text, _)| _ = work.write(&format!("t/{name}"), text));
    let output = work.write("t/submissions/accepted/README.md", "").run("build t");
    output.exits(0).never_says("README").never_says("`color`");
    let keys = [
        "`languages`",
        "`colour`",
        "`code`",
        "`validation_memory`",
        "`bonus`",
        "problem.yaml:9: `name` is given again",
        "`max_score`",
        "ini:2: this time limit",
    ];
    files.iter().map(|(.., said)| said).chain(&keys).for_each(|said| _ = output.says(said));
}

#[test]
fn every_command_shows_the_warnings() {
    needs!("gcc");
    let work = package("colour: red");
    work.write("t/input_validators/v.ctd", "INT(0,9) NEWLINE").write("in", "1\n");
    for command in
        ["replay t/submissions/accepted/a.c --input in", "solve in", "validate in", "compare in in"]
    {
        work.run(&format!("{command} -p t")).exits(0).says("`colour` is ignored");
    }
}

#[test]
fn a_solution_in_any_language_is_run_or_named() {
    needs!("gcc");
    let work = package("");
    for name in
        ["submissions/accepted/b.nim", "submissions/accepted/c.mine", "input_validators/v.fs"]
    {
        work.write(&format!("t/{name}"), DOUBLE_C);
    }
    work.run("verify t").exits(0).says("b.nim").says("c.mine").says("v.fs").says("2 skipped");
    work.write("l.toml", "c.extensions = ['c', 'mine']");
    work.run("verify t --languages l.toml").exits(0).says("2 solutions as expected");
}

#[test]
fn a_stored_answer_is_used_with_a_generated_input() {
    needs!("gcc");
    let work = Workspace::new();
    work.write("t/problem.yaml", "")
        .write("t/.timelimit", "1")
        .write("t/submissions/accepted/a.c", DOUBLE_C);
    work.write(
        "t/generators/generators.yaml",
        "data:\n  secret:\n    data:\n      a: {in: '7', note: x}\n      b:",
    );
    work.write("t/data/secret/a.ans", "15\n").write("t/data/secret/c.ans", "");
    let judged = work.judge("b.c", BUGGY_C, "");
    judged
        .is("AC")
        .output
        .says("a.ans")
        .says("c.ans has no input")
        .says("`note`")
        .says("`secret/b` has no input");
}

#[test]
fn domjudge_s_older_layout_is_read_and_its_own_programs_are_not_guessed() {
    needs!("gcc");
    let work = Workspace::new();
    work.write("t/domjudge-problem.ini", "timelimit='1'\n")
        .write("t/a.in", "7\n")
        .write("t/a.out", "14\n");
    work.write("t/b.c", format!("// @EXPECTED_RESULTS@: WRONG-ANSWER\n{BUGGY_C}"));
    work.run("verify t").exits(0).says("1 solution as expected");
    work.write("t/domjudge-problem.ini", "timelimit='1'\nspecial_compare='float'\n");
    work.run("judge t/b.c -p t").exits(2).says("special_compare");
    work.run("judge t/b.c -p t --checker float:0.1").exits(0);
    work.edit("t/domjudge-problem.ini", "_compare", "_run")
        .run("build t")
        .exits(2)
        .says("special_run");
}

#[test]
fn no_text_from_a_package_reaches_the_terminal_with_its_control_characters() {
    needs!("gcc");
    let code = "\x1b[2J\u{9b}\x7f";
    let work = package("name: \"a\\e[2J\\x9b\"\n\"k\\e[2J\": 1");
    work.write(&format!("t/data/secret/{code}/{code}.in"), "14\n")
        .write(&format!("t/data/secret/{code}/{code}.ans"), code);
    work.write(&format!("t/submissions/accepted/{code}.c"), format!("#error {code}"));
    work.write(&format!("t/submissions/{code}/b.c"), "")
        .write(&format!("t/submissions/accepted/b.{code}"), "");
    for command in [
        "verify t -v",
        "build t",
        "judge t/submissions/accepted -p t -v",
        "harden t",
        "export t --to kattis --out e --force",
    ] {
        for json in ["", "--json"] {
            work.run(&format!("{command} {json}"))
                .never_says("\x1b")
                .never_says("\u{9b}")
                .never_says("\x7f");
        }
    }
}
