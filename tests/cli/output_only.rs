//! Tasks whose submissions are files of outputs.

use std::io::Write;

use serde_json::json;

use crate::support::{DOUBLE_C, Workspace, needs};

fn doubling() -> Workspace {
    let work = Workspace::new();
    let tests = ["one", "two", "three", "four"].iter().zip(1..);
    let tests = String::from_iter(
        tests.map(|(name, n)| format!("{{ name = '{name}', input = '{n}', answer = {} }},", 2 * n)),
    );
    let sample = "{ name = 'shown', input = '9', answer = 18, sample = true }";
    work.write("p/problem.toml", format!("output_only = true\ntests = [{sample}, {tests}]"));
    work
}

#[test]
fn each_file_is_scored_and_what_is_missing_or_stray_is_named() {
    let work = doubling();
    work.write("s/ONE.out.txt", "\u{feff}2\r\n")
        .write("s/output_001.txt", "4")
        .write("s/four.out", "9")
        .write("s/fuor.out", "8");
    let output = work.run("judge s -p p --json");
    output
        .exits(1)
        .says("lacks these outputs, which get 0: three.out")
        .says("for no test: fuor.out");
    let judged = &output.json()["submissions"][0];
    assert_eq!(
        (&judged["score"], &judged["tests"][2]["message"]),
        (&json!(50.0), &json!("the submission has no three.out"))
    );
    work.write("s/two.ans", "4").run("judge s -p p").exits(2).says("output_001.txt and two.ans");
    std::os::unix::fs::symlink(work.path("p/problem.toml"), work.path("s/three.out")).unwrap();
    work.run("judge s -p p").exits(2).says("leads outside");
}

#[test]
fn a_folder_holds_zip_files_folders_and_programs() {
    needs!("gcc");
    let work = doubling();
    work.write("all/a/one.out", "2").write("all/c.c", DOUBLE_C);
    let mut zip = zip::ZipWriter::new(std::fs::File::create(work.path("all/b.zip")).unwrap());
    for (name, text) in [("mine/one.out", "2"), ("mine/two.out", "4")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let judged = work.run("judge all -p p --json").json();
    let scores = Vec::from_iter(
        judged["submissions"].as_array().unwrap().iter().map(|own| own["score"].as_f64()),
    );
    assert_eq!(scores, [25.0, 50.0, 100.0].map(Some), "{judged}");
}

#[test]
fn a_kattis_problem_can_take_answers() {
    let work = Workspace::new();
    work.write(
        "k/problem.yaml",
        "problem_format_version: 2025-09\ntype: submit-answer\nlimits:\n  time_limit: 1\n",
    );
    work.write("k/data/secret/1.in", "1\n").write("k/data/secret/1.ans", "2\n");
    work.write("k/submissions/accepted/a/1.ans", "2\n")
        .write("k/submissions/wrong_answer/b/1.ans", "3\n");
    work.run("verify k").exits(0).says("2 solutions as expected");
}
