//! Contests: each command takes one, and a broken problem does not stop the others.

use serde_json::{Value, json};

use crate::domjudge::import;
use crate::statements::{assert_in_order, text_of};
use crate::support::{BUGGY_C, DOUBLE_C, Workspace, needs};

/// Problem A does not load, B is `p`, and C is `q`.
pub fn partly_broken(title: &str) -> Workspace {
    let work = Workspace::new();
    let problems = "problems = ['broken', { path = 'p', color = 'red' }, 'q']";
    work.write("contest.toml", format!("title = '{title}'\nlimits = {{ time = 3 }}\n{problems}\n"));
    work.write("broken/problem.toml", "refrence = 'a.c'");
    for (name, more) in
        [("p", "limits = { time = 4 }"), ("q", "solutions = [{ source = 'buggy.c' }]")]
    {
        let tests = "tests = [{ name = 'a', input = '7', sample = true }]";
        let plan = format!(
            "name = 'Twice {name}'\nreference = 'double.c'\nvalidator = 'input.spec'\n{tests}\n{more}"
        );
        work.write(&format!("{name}/problem.toml"), plan)
            .write(&format!("{name}/input.spec"), "n: int 1..20");
        work.write(&format!("{name}/double.c"), DOUBLE_C)
            .write(&format!("{name}/buggy.c"), BUGGY_C);
        work.write(&format!("{name}/statement.tex"), "Double it, as in \\ref{problem:p}.");
    }
    work
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn three_commands_give_a_verified_contest_a_booklet_and_an_export() {
    needs!("g++", "python3", "xelatex", "pdftotext");
    let work = Workspace::new();
    work.run("new cup --from contest").exits(0);
    work.edit("cup/contest.toml", "\"cup\"", "'50% & $x_1$ <b>'");
    assert_eq!(
        work.run("verify cup --json").exits(0).json()["packages"].as_array().unwrap().len(),
        3
    );
    work.run("report cup --statement --out cup.pdf")
        .exits(0)
        .says("3 problems")
        .never_says("warning");
    let booklet = text_of(&work, "cup.pdf");
    let pages = Vec::from_iter(booklet.split_terminator('\x0c'));
    assert_eq!(pages.len(), 4, "{booklet}");
    assert_in_order(
        pages[0],
        &["50% & $x_1$ <b>", "2030-03-01", "C Guess the number", "256 MiB 4"],
    );
    assert_in_order(pages[3], &["Problem C", "Guess the number", "higher", "50% & $x_1$ <b>", "4"]);

    work.run("export cup --to domjudge --out out").exits(0);
    let expected =
        "contest.yaml factor factor.zip guess guess.zip problems.yaml problemset.pdf sum sum.zip";
    assert_eq!(work.list("out").join(" "), expected);
    assert!(
        import(&work, "out/guess.zip").files["domjudge-problem.ini"].contains("short-name = 'C'")
    );
    let config = [
        "name: \"50% & $x_1$ <b>\"",
        "start_time: \"2030-03-01T10:00:00+01:00\"",
        "duration: \"5:00:00\"",
    ];
    assert_in_order(&work.read("out/contest.yaml"), &config);
    assert_in_order(
        &work.read("out/problems.yaml"),
        &["\"sum\"", "label: \"A\"", "rgb: \"#e6194b\""],
    );
    // What was written is a contest as BAPCtools keeps it.
    work.run("report out --statement --out again.html").exits(0).says("3 problems");
    assert_in_order(
        &work.read("again.html"),
        &["50% &amp; $x_1$ &lt;b&gt;", "Problem C: Guess the number"],
    );
}

#[test]
fn a_broken_problem_does_not_stop_the_others() {
    needs!("gcc", "xelatex", "pdftotext");
    let work = partly_broken("Cup");
    let verified = work.run("verify --json").exits(2).json();
    assert_eq!(column(&verified["packages"], "ok"), json!([false, true, false]));
    let reported = work.run("report --out cup.html --json").exits(2).json();
    assert_eq!(column(&reported["problems"], "ready"), json!([false, true, false]));

    work.run("report --statement --out cup.pdf")
        .exits(2)
        .says("problem A (broken)")
        .says("2 of 3 problems");
    assert_in_order(
        &text_of(&work, "cup.pdf"),
        &["Missing", "Problem B", "4 s", "Problem C", "as in B."],
    );
    work.run("export --to kattis --out out")
        .exits(2)
        .says("refrence")
        .says("exported 2 of 3 problems");
    assert_eq!(work.list("out"), ["contest.yaml", "p", "problems.yaml", "q"]);

    let grown = work.run("grow --out more --seconds 2 --max-tests 3 --json").exits(2).json();
    assert_eq!(column(&grown["problems"], "letter"), json!(["A", "B", "C"]));
    assert_eq!(work.list("more"), ["p", "q"]);

    work.write("in/team/A.c", DOUBLE_C)
        .write("in/team/b.c", DOUBLE_C)
        .write("in/team/q.c", BUGGY_C);
    let judged = work.run("judge in --json").exits(2).json();
    assert_eq!(column(&judged["submissions"], "verdict"), json!([null, "AC", "WA"]));
}

#[test]
fn a_problem_has_the_contests_settings_however_it_is_named() {
    needs!("gcc");
    let work = partly_broken("Cup");
    work.run("report q --statement --out q.html").exits(0);
    assert!(work.read("q.html").contains("Time limit: 3 s."));
    work.run("new extra").exits(0).says("contest.toml");
    assert!(work.read("contest.toml").contains("'q', \"extra\"]"));
    work.edit("contest.toml", ", \"extra\"", "")
        .run("report --statement --out all.html")
        .says("does not list it: extra");
}

#[test]
fn a_mistake_in_the_contests_file_is_named() {
    let work = partly_broken("Cup");
    for (text, said) in [
        ("titel = 'Cup'", "titel"),
        ("problems = [{ path = 'p', color = 'reddish' }]", "reddish"),
        (
            "problems = [{ path = 'p', letter = 'A' }, { path = 'q', letter = 'a' }]",
            "have the letter",
        ),
        ("problems = ['p', 'p']", "twice"),
        ("duration = 'long'", "contest.toml:1"),
    ] {
        work.write("contest.toml", text).run("report --statement --out s.html").exits(2).says(said);
    }
}
