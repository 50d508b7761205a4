//! `listen`, with requests as the browser extension sends them.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, ChildStderr, Stdio};

use serde_json::{Value, json};

use crate::support::{BUGGY_C, DOUBLE_C, Workspace, needs};

const USUAL: &str = "POST / HTTP/1.1\r\nHost: localhost\r\nOrigin: moz-extension://1\r\nContent-Type: application/json";

struct Listening {
    process: Child,
    notes: BufReader<ChildStderr>,
    port: u16,
}

impl Listening {
    fn start(work: &Workspace) -> Self {
        let mut command = work.command("listen got --port 0");
        let mut process = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut own =
            Self { notes: BufReader::new(process.stderr.take().unwrap()), process, port: 0 };
        own.port = own.next_note().split([':', ';']).nth(1).unwrap().parse().unwrap();
        own
    }

    fn next_note(&mut self) -> String {
        (&mut self.notes).lines().next().unwrap().unwrap()
    }

    fn status_of(&self, head: &str, body: &str) -> u16 {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        write!(
            stream,
            "{head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        let line = BufReader::new(stream).lines().next().unwrap().unwrap();
        line.split(' ').nth(1).unwrap().parse().unwrap()
    }

    fn send(&self, changes: Value) {
        assert_eq!(self.status_of(USUAL, &problem(changes)), 200);
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn problem(changes: Value) -> String {
    let mut problem = json!({
        "name": "A. Twice", "group": "Cup - Round 1", "url": "https://example.org/a",
        "interactive": false, "memoryLimit": 128, "timeLimit": 1500,
        "tests": [{ "input": "3\n", "output": "6\n" }, { "input": "20\r\n", "output": "40" }],
        "input": { "type": "stdin" }, "output": { "type": "stdout" }, "batch": { "id": "1", "size": 1 },
    });
    problem.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    problem.to_string()
}

#[test]
fn a_received_problem_is_ready_to_judge_and_to_stress() {
    needs!("gcc");
    let work = Workspace::new();
    Listening::start(&work).send(json!({}));
    assert!(
        work.read("got/a-twice/problem.toml").contains("limits = { time = 1.5, memory = 128 }")
    );
    work.write("s.c", BUGGY_C).write("slow.c", DOUBLE_C);
    work.run("judge s.c -p got/a-twice").exits(0).says("2 tests").never_says("warning");
    work.run("stress s.c --ref slow.c -p got/a-twice --seed 1").exits(1).says("WA");
}

#[test]
fn a_contest_gets_a_folder_and_each_problem_what_its_site_says() {
    let work = Workspace::new();
    let (mut listening, batch) = (Listening::start(&work), json!({ "id": "2", "size": 3 }));
    listening.send(json!({ "batch": batch, "input": { "type": "file", "fileName": "a.in" } }));
    listening.send(json!({ "batch": batch, "name": "B. \"Угадай\"\nx = 1", "interactive": true }));
    assert!(listening.next_note().contains("it is interactive"));
    listening.send(json!({ "batch": batch, "name": "C", "timeLimit": null }));
    assert!(listening.next_note().contains("no time limit; 2 s is used"));
    assert_eq!(work.list("got/cup-round-1"), ["a-twice", "b-угадай-x-1", "c"]);
    assert!(work.read("got/cup-round-1/a-twice/problem.toml").contains("input_file = \"a.in\""));
    work.run("build got/cup-round-1/b-угадай-x-1").exits(2).says("there are no tests");
}

#[test]
fn no_name_leads_out_of_the_folder_and_nothing_is_overwritten() {
    let work = Workspace::new();
    let listening = Listening::start(&work);
    listening.send(json!({}));
    listening.send(json!({}));
    work.write("got/a-twice/samples/1.ans", "mine").write("elsewhere/file", "");
    listening.send(json!({}));
    std::os::unix::fs::symlink("../elsewhere", work.path("got/link")).unwrap();
    listening.send(json!({ "name": "../../x", "group": "link", "batch": { "size": 2 } }));
    listening.send(json!({ "name": "..", "output": { "type": "file", "fileName": "../y" } }));
    assert_eq!(work.list("got"), ["a-twice", "a-twice-2", "link", "link-2", "problem"]);
    assert_eq!([work.list("elsewhere"), work.list("got/link-2")], [["file"], ["x"]]);
    assert_eq!(work.read("got/a-twice/samples/1.ans"), "mine");
    assert!(!work.read("got/problem/problem.toml").contains("output_file"));
}

#[test]
fn web_pages_and_bad_requests_are_refused_and_it_goes_on() {
    let work = Workspace::new();
    let (mut listening, body) = (Listening::start(&work), problem(json!({})));
    let large = problem(json!({ "url": "x".repeat(17 << 20) }));
    for (from, to, body, status, why) in [
        ("moz-extension://1", "https://example.org", &*body, 403, "a web page"),
        ("moz-extension://1", "null", &body, 403, "a web page"),
        ("localhost", "example.org", &body, 403, "a web page"),
        ("POST", "PUT", &body, 405, "not a POST"),
        ("application/json", "text/plain", &body, 415, "application/json"),
        ("", "", &large, 413, "the limit for a request is 16 MiB"),
        ("", "", "{\"name\": \"a\"}", 400, "missing field `tests`"),
    ] {
        assert_eq!(listening.status_of(&USUAL.replacen(from, to, 1), body), status);
        assert!(listening.next_note().contains(why));
    }
    assert!(!work.path("got").exists());
    work.run(&format!("listen --port {}", listening.port)).exits(3).says("cannot listen on port");
    listening.send(json!({}));
}
