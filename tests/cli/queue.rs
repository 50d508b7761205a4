//! Judging through a real server, with workers that share no file with the client.

use serde_json::{Value, json};

use crate::background::Background;
use crate::interrupts::{descendants, eventually, status};
use crate::redis_server::{RedisServer, free_port};
use crate::rejudge::{column, saved, sleeper};
use crate::support::{BUGGY_C, DOUBLE_C, Output, Workspace, needs};

const SLEEPS_FOR_INPUT: &str = "#include <stdio.h>\n#include <unistd.h>\nint main(void) { int n; if (scanf(\"%d\", &n) == 1) sleep(n); printf(\"%d\\n\", 2 * n); }\n";

struct Worker {
    process: Background,
    _work: Workspace,
}

impl Worker {
    fn start(server: &RedisServer, name: &str, languages: &str) -> Self {
        let work = Workspace::new().with_empty_cache();
        let command =
            format!("worker --queue {} --name {name} --only {languages} -j 1", server.url());
        let process = Background::start(&mut work.command(&command));
        process.wait_for("is ready", 1);
        Self { process, _work: work }
    }

    /// Whether a submission is asleep in it.
    fn is_busy(&self) -> bool {
        descendants(self.process.id()).into_iter().any(|pid| status(pid).contains("(main) S"))
    }

    fn wait_until_busy(&self) {
        eventually(|| self.is_busy());
    }
}

/// Eight submissions in `s` for the test in `t`, most of them slow enough to be interrupted.
fn submissions() -> Workspace {
    let work = Workspace::new();
    (0..5).for_each(|number| _ = work.write(&format!("s/{number}.c"), sleeper(number)));
    work.write("s/5.c", BUGGY_C).write("s/6.c", "int main(").write("s/7.c", sleeper(0));
    work.one_test("7", "14");
    work
}

fn client(work: &Workspace, server: &RedisServer) -> Background {
    Background::start(&mut work.command(&format!("judge s -p t --out r --queue {}", server.url())))
}

#[track_caller]
fn assert_as_local(work: &Workspace, arguments: &str, there: &Value) {
    let here = work.run(&format!("judge {arguments} --json")).json();
    for key in ["path", "verdict", "score", "groups", "test", "message", "replay"] {
        assert_eq!(column(there, key), column(&here, key), "{key} of {arguments}");
    }
}

/// Each submission is shown once and saved once, with the verdict that it gets here.
#[track_caller]
fn assert_whole(work: &Workspace, said: &str) {
    for number in 0..8 {
        assert_eq!(said.matches(&format!(" s/{number}.c ")).count(), 1, "{number} in {said}");
    }
    assert_as_local(work, "s -p t", &saved(work, "r"));
}

#[test]
fn two_workers_share_the_jobs_of_two_clients_and_every_key_expires() {
    needs!("gcc", "redis-server");
    let (server, workspaces) = (RedisServer::start(""), [submissions(), submissions()]);
    workspaces[1].one_test("3", "6");
    let workers = ["left", "right"].map(|name| Worker::start(&server, name, "c"));
    let mut clients = workspaces.each_ref().map(|work| client(work, &server));
    for (work, client) in workspaces.iter().zip(&mut clients) {
        assert_whole(work, &client.exits(1).said());
    }
    let names = workspaces.each_ref().map(|work| column(&saved(work, "r"), "worker"));
    assert!(["left", "right"].iter().all(|name| json!(names).to_string().contains(name)));
    let judged = workers.iter().map(|worker| worker.process.said().matches(" s/").count());
    assert_eq!(judged.sum::<usize>(), 2 * 7, "the copy is not judged");
    let keys = server.keys("*");
    assert!(!keys.is_empty() && keys.iter().all(|key| server.ask::<i64>(&["TTL", key]) > 0));
}

#[test]
fn a_dead_workers_job_is_taken_over_and_a_living_one_keeps_a_long_job() {
    needs!("gcc", "redis-server");
    let (server, work) = (RedisServer::start(""), Workspace::new());
    work.one_test("10", "20").write("s/a.c", SLEEPS_FOR_INPUT);
    let doomed = Worker::start(&server, "doomed", "c");
    let command = format!("judge s -p t --time-limit 20 --out r --queue {}", server.url());
    let mut client = Background::start(&mut work.command(&command));
    doomed.wait_until_busy();
    let others = ["left", "right"].map(|name| Worker::start(&server, name, "c"));
    drop(doomed);
    eventually(|| {
        assert!(!others.iter().all(Worker::is_busy), "a living worker's job was taken from it");
        others.iter().any(|worker| worker.process.said().contains("s/a.c"))
    });
    assert_eq!(client.exits(0).said().matches(" s/a.c ").count(), 1);
    assert_ne!(column(&saved(&work, "r"), "worker")[0], "doomed");
}

/// Makes the claim on the pending job look old, as if its worker had died long ago.
fn age_the_claim(server: &RedisServer) {
    let stream = &server.keys("*:jobs:*")[0];
    let pending: Vec<(String, String, u64, u64)> =
        server.ask(&["XPENDING", stream, "workers", "-", "+", "1"]);
    let (id, owner, ..) = &pending[0];
    server.ask::<()>(&["XCLAIM", stream, "workers", owner, "0", id, "IDLE", "60000", "JUSTID"]);
}

#[test]
fn no_result_is_lost_or_doubled_with_a_worker_killed_mid_job() {
    needs!("gcc", "redis-server");
    let (server, work) = (RedisServer::start(""), submissions());
    let (doomed, mut client) = (Worker::start(&server, "doomed", "c"), client(&work, &server));
    client.wait_for("on doomed", 1);
    doomed.wait_until_busy();
    drop(doomed);
    let _heir = Worker::start(&server, "heir", "c");
    assert_whole(&work, &client.exits(1).said());
}

#[test]
fn a_job_that_keeps_killing_workers_ends_as_a_judge_error() {
    needs!("gcc", "redis-server");
    let (server, work) = (RedisServer::start(""), Workspace::new());
    work.one_test("30", "60").write("s/a.c", SLEEPS_FOR_INPUT);
    let command = format!("judge s -p t --time-limit 60 --queue {}", server.url());
    let mut client = Background::start(&mut work.command(&command));
    for _ in 0..3 {
        Worker::start(&server, "doomed", "c").wait_until_busy();
        age_the_claim(&server);
    }
    let _last = Worker::start(&server, "last", "c");
    client.exits(2).wait_for("JE ", 1).wait_for("3 workers died", 1);
}

#[test]
fn a_killed_client_goes_on_where_it_was() {
    needs!("gcc", "redis-server");
    let (server, work) = (RedisServer::start(""), submissions());
    let _worker = Worker::start(&server, "only", "c");
    client(&work, &server).wait_for("on only", 3);
    let kept = work.read("r/journal.jsonl").lines().count() - 1;
    let said = client(&work, &server).exits(1).said();
    assert!(said.contains(&format!("{kept} from the interrupted run")), "{said}");
    assert_eq!(said.matches("on only").count(), 8 - kept);
    assert_as_local(&work, "s -p t", &saved(&work, "r"));
}

#[test]
fn a_server_that_restarts_empty_is_filled_again() {
    needs!("gcc", "redis-server");
    let (mut server, work) = (RedisServer::start(""), submissions());
    let (worker, mut client) = (Worker::start(&server, "old", "c"), client(&work, &server));
    client.wait_for("on old", 1);
    worker.wait_until_busy();
    server.restart_empty();
    let _with_no_tests_cached = Worker::start(&server, "new", "c");
    assert_whole(&work, &client.exits(1).said());
}

#[test]
fn a_large_test_goes_in_chunks_and_a_damaged_one_is_sent_again() {
    needs!("gcc", "redis-server");
    let (server, work) = (RedisServer::start(""), Workspace::new());
    work.one_test(&format!("{}7\n", " ".repeat(5 << 19)), "14").write("s/a.c", DOUBLE_C);
    let worker = Worker::start(&server, "first", "c");
    client(&work, &server).exits(0);
    drop(worker);
    let [last_chunk] = &server.keys("*:blob:*:2")[..] else { panic!("it is not in three chunks") };
    server.ask::<()>(&["SETRANGE", last_chunk, "0", "1"]);
    let _worker = Worker::start(&server, "second", "c");
    work.run(&format!("judge s -p t --queue {}", server.url())).exits(0).says("on second");
}

#[test]
fn a_worker_takes_only_its_languages_and_the_client_names_the_missing_one() {
    needs!("gcc", "python3", "redis-server");
    let (server, work) = (RedisServer::start(""), Workspace::new());
    work.one_test("7", "14").write("s/a.c", DOUBLE_C).write("s/b.py", "print(2 * int(input()))");
    let _c = Worker::start(&server, "cee", "c");
    let command = format!("judge s -p t --out r --wait 3 --queue {}", server.url());
    work.run(&command).exits(3).says("no worker can take 1 job in python");
    assert_eq!(column(&saved(&work, "r"), "verdict"), json!(["AC", null]));
    let _python = Worker::start(&server, "snake", "python");
    client(&work, &server).exits(0);
    assert_eq!(column(&saved(&work, "r"), "worker"), json!(["cee", "snake"]));
    let unsafe_worker = format!("worker --sandbox none --queue {}", server.url());
    work.run(&unsafe_worker).exits(2).says("always uses the sandbox");
}

#[test]
fn every_kind_of_problem_is_judged_as_it_is_here() {
    needs!("g++", "python3", "pypy3", "redis-server");
    let (server, work) = (RedisServer::start(""), Workspace::new());
    let _worker = Worker::start(&server, "only", "c,cpp,python,pypy");
    let compare = |arguments: String| {
        let there = work.run(&format!("judge {arguments} --json --queue {}", server.url())).json();
        assert!(
            column(&there, "verdict").as_array().unwrap().iter().all(Value::is_string),
            "{there}"
        );
        assert_as_local(&work, &arguments, &there);
    };
    for kind in ["checker", "interactive"] {
        work.run(&format!("new {kind} --from {kind}")).exits(0);
        compare(format!("{kind}/solutions {kind}/pitfalls -p {kind}"));
    }
    work.run("new scored --from scored").exits(0);
    compare("scored/solutions -p scored".to_owned());
    work.run("export checker --to kattis --out kattis.zip").exits(0);
    compare("checker/solutions checker/pitfalls -p kattis.zip".to_owned());
}

#[test]
fn an_absent_server_or_a_wrong_password_is_a_clear_error_that_shows_no_password() {
    needs!("gcc", "redis-server");
    let (server, work) = (RedisServer::start("--requirepass right-secret"), submissions());
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let at = |port: u16| format!("redis://:wrong-secret@127.0.0.1:{port}");
    for (url, status, phrase) in [
        (at(free_port()), 3, "cannot reach the queue at 127.0.0.1"),
        (at(silent.local_addr().unwrap().port()), 3, "cannot reach the queue at 127.0.0.1"),
        (at(server.port), 2, "needs another password"),
        (server.url(), 2, "needs another password"),
        (at(server.port).replace("redis:", "http:"), 2, "--queue takes redis://"),
    ] {
        for command in ["worker", "judge s -p t --json"] {
            let output = work.run(&format!("{command} --queue {url}"));
            output.exits(status).says(phrase).never_says("secret");
        }
    }
}

#[test]
fn tls_and_a_password_come_from_the_url_and_the_environment() {
    needs!("gcc", "redis-server", "openssl");
    let work = Workspace::new();
    work.one_test("7", "14").write("s/a.c", DOUBLE_C);
    let certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem \
        -subj /CN=queue -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    work.paste(certify).exits(0);
    let [certificate, key] = ["cert.pem", "key.pem"].map(|name| work.path(name));
    let server = RedisServer::start(&format!(
        "--port 0 --tls-port {{port}} --tls-cert-file {certificate:?} --tls-key-file {key:?} --tls-auth-clients no --requirepass s3cr/t"
    ));
    let url = server.url().replace("redis:", "rediss:");
    let mut worker = work.command(&format!("worker --only c --queue {url}"));
    let worker = Background::start(
        worker.env("SSL_CERT_FILE", &certificate).env("RINKSIDE_QUEUE_PASSWORD", "s3cr/t"),
    );
    let mut judge =
        work.command(&format!("judge s -p t --queue {}", url.replace("//", "//:s3cr%2Ft@")));
    Output::of(&mut judge, b"").exits(3).says("certificate").never_says("s3cr");
    Output::of(judge.env("SSL_CERT_FILE", &certificate), b"").exits(0).never_says("s3cr");
    assert!(!worker.said().contains("s3cr"));
}

#[test]
fn a_worker_and_a_client_wait_for_a_server_that_is_full() {
    needs!("gcc", "redis-server");
    let (server, work) = (RedisServer::start(""), Workspace::new());
    work.one_test("7", "14").write("s/a.c", DOUBLE_C);
    let mut worker = Worker::start(&server, "w", "c");
    server.ask::<()>(&["CONFIG", "SET", "maxmemory", "1"]);
    worker.process.wait_for("trying again", 1);
    work.run(&format!("judge s -p t --wait 1 --queue {}", server.url())).exits(3).says("OOM");
    let mut client = client(&work, &server);
    client.wait_for("trying again", 1);
    server.ask::<()>(&["CONFIG", "SET", "maxmemory", "0"]);
    client.exits(0);
    assert!(!worker.process.has_ended());
}
