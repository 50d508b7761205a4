//! Many submissions on one machine.

use serde_json::{Value, json};

use crate::background::Background;
use crate::support::{BUGGY_C, DOUBLE_C, Workspace, needs};

/// It takes a third of a second on each test.
pub fn sleeper(number: usize) -> String {
    format!(
        "#include <unistd.h>\n// {number}\n{}",
        DOUBLE_C.replace("long n;", "long n; usleep(300000);")
    )
}

pub fn column(document: &Value, key: &str) -> Value {
    document["submissions"].as_array().unwrap().iter().map(|result| result[key].clone()).collect()
}

pub fn saved(work: &Workspace, folder: &str) -> Value {
    serde_json::from_str(&work.read(&format!("{folder}/results.json"))).unwrap()
}

fn contest(work: &Workspace) {
    for (problem, answer) in [("twice", "6"), ("thrice", "9")] {
        let plan = format!("tests = [{{ name = 'a', input = '3', answer = '{answer}' }}]");
        work.write(&format!("contest/{problem}/problem.toml"), plan);
    }
}

#[test]
fn a_folder_is_judged_once_for_each_different_source_and_a_bad_one_stops_nothing() {
    needs!("gcc");
    let work = Workspace::new();
    work.one_test("7", "14").write("s/a.c", DOUBLE_C).write("s/b.c", "int main(");
    work.write("s/c.c", vec![b' '; 2 << 20]).write("s/deep/d.c", BUGGY_C).write("s/e.c", DOUBLE_C);
    let output = work.write("s/notes.txt", "").run("judge s -p t --json");
    let document = output.exits(2).says("notes.txt").json();
    assert_eq!(column(&document, "verdict"), json!(["AC", "CE", null, "WA", "AC"]));
    assert_eq!(column(&document, "same_as"), json!([null, null, null, null, "s/a.c"]));
    let tests = column(&document, "tests");
    assert_eq!(tests[0], tests[4], "a second run would have other times");
    work.paste(column(&document, "replay")[3].as_str().unwrap()).exits(1).says("found `15`");
}

#[test]
fn a_list_or_the_folders_names_say_which_problem_each_is_for() {
    needs!("gcc");
    let work = Workspace::new();
    contest(&work);
    work.write("s/twice/a.c", DOUBLE_C).write("s/bob/thrice.c", DOUBLE_C);
    let document = work.run("judge s -p contest --json").exits(1).json();
    assert_eq!(column(&document, "problem"), json!(["thrice", "twice"]));
    assert_eq!(column(&document, "verdict"), json!(["WA", "AC"]));

    let rows = "\u{feff}ID;Problem;Source\r\n1;twice;twice/a.c\r\n\r\n2;twise;twice/a.c\r\n3;thrice;twice\\a.c\r\n4;twice;gone.c\r\n";
    let output = work.write("s/list.csv", rows).run("judge --list s/list.csv -p contest --json");
    assert_eq!(column(&output.exits(2).json(), "verdict"), json!(["AC", null, "WA", null]));
    output.says("there is no problem `twise`").says("gone.c");
    work.write("l.csv", "id,source\n1,a.c\n1,b.c\n")
        .run("judge --list l.csv -p contest")
        .exits(2)
        .says("l.csv:3");
}

#[test]
fn a_comparison_lists_whose_verdict_changed() {
    needs!("gcc");
    let work = Workspace::new();
    work.one_test("3", "6").write("s/a.c", DOUBLE_C).write("s/b.c", BUGGY_C);
    work.run("judge s -p t --out before").exits(0);
    work.one_test("7", "14").write("s/c.c", DOUBLE_C);
    work.run("judge s -p t --out before").exits(2).says("holds a finished run");
    let output = work.run("judge s -p t --out after --compare before");
    output.exits(1).says("1 changed").says("AC  → WA   t  s/b.c");
    let comparison = &saved(&work, "after")["comparison"];
    assert_eq!(comparison["changes"].as_array().unwrap().len(), 1);
    assert_eq!([&comparison["new"], &comparison["gone"]], [1, 0]);
    assert_eq!(column(&saved(&work, "before"), "verdict"), json!(["AC", "AC"]));
    work.run("judge s -p t --compare s/a.c").exits(2).says("holds no results");
}

#[test]
fn names_and_messages_stay_text_in_a_spreadsheet() {
    needs!("gcc");
    let work = Workspace::new();
    let names = ["=1+1.c", "-2,\"x\".c", "@å.c"];
    names.iter().for_each(|name| _ = work.write(name, BUGGY_C));
    work.one_test("7", "14")
        .write("l.csv", "id,source\n007,=1+1.c\n1-2,\"-2,\"\"x\"\".c\"\nx,@å.c\n");
    work.run("judge --list l.csv -p t --out r").exits(1);
    let text = work.read("r/results.csv");
    let mut reader = csv::Reader::from_reader(text.strip_prefix('\u{feff}').unwrap().as_bytes());
    let rows = Vec::from_iter(reader.records().map(Result::unwrap));
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row[1])), ["'007", "'1-2", "x"]);
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| &row[2])),
        names.map(|name| format!("'{name}"))
    );
    assert_eq!(column(&saved(&work, "r"), "path"), json!(names));
}

#[test]
fn an_interrupted_run_goes_on_and_keeps_no_result_that_is_out_of_date() {
    needs!("gcc");
    let (work, command) = (Workspace::new(), "judge s -p t --out r -j 1");
    (0..6).for_each(|number| _ = work.write(&format!("s/{number}.c"), sleeper(number)));
    let first = Background::start(&mut work.one_test("7", "14").command(command));
    first.wait_for("AC ", 2);
    work.run(command).exits(2).says("another command");
    drop(first);
    let journal = work.read("r/journal.jsonl");
    let kept: Value = serde_json::from_str(journal.lines().nth(2).unwrap()).unwrap();
    work.write("r/journal.jsonl", journal.clone() + r#"{"job":"cut sho"#).write("s/0.c", BUGGY_C);
    work.run(command).exits(1).says("from the interrupted run");
    assert_eq!(column(&saved(&work, "r"), "verdict"), json!(["WA", "AC", "AC", "AC", "AC", "AC"]));
    assert_eq!(saved(&work, "r")["submissions"][1], kept);
    assert_eq!(work.list("r"), ["results.csv", "results.json"]);

    work.write("again/journal.jsonl", journal).one_test("7", "13");
    work.run("judge s -p t --out again").exits(1).says("6 WA").never_says("interrupted");
}
