//! Ctrl-C and `kill -9` leave nothing running and nothing half-written.

use std::fs;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Stdio;
use std::sync::{Arc, atomic::AtomicBool};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use signal_hook::{consts::SIGINT, flag};

use crate::support::{Workspace, fixture, needs};

pub fn descendants(pid: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    let children = lists.split_whitespace().map(|child| child.parse().unwrap());
    children.flat_map(|child| [vec![child], descendants(child)].concat()).collect()
}

pub fn status(pid: u32) -> String {
    fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default()
}

#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn no_process_or_scratch_file_outlives_the_judge() {
    // A shell's background job ignores Ctrl-C, and so would its children, unless it has a handler.
    flag::register_conditional_default(SIGINT, Arc::new(AtomicBool::new(true))).unwrap();
    for work in Workspace::in_every_sandbox(&["gcc"]) {
        let work = work.with_empty_cache();
        work.one_test("nothing", "ok").judge("a.c", &fixture("programs/misbehave.c"), "").is("AC");
        work.one_test("children-work 50000", "ok");
        for (signal, whole_group) in
            [(Signal::INT, true), (Signal::KILL, false), (Signal::KILL, true)]
        {
            let mut command = work.command("judge a.c -p t --processes --time-limit 100");
            let mut judge = command.process_group(0).stdout(Stdio::null()).spawn().unwrap();
            let is_program = |pid: &&u32| status(**pid).contains("(main)");
            eventually(|| descendants(judge.id()).iter().filter(is_program).count() == 2);
            let (started, pid) = (descendants(judge.id()), Pid::from_child(&judge));
            if whole_group { kill_process_group(pid, signal) } else { kill_process(pid, signal) }
                .unwrap();
            assert_eq!(judge.wait().unwrap().signal(), Some(signal.as_raw()));
            eventually(|| {
                started.iter().all(|&pid| status(pid).is_empty() || status(pid).contains(") Z "))
            });
            assert_eq!(fs::read_dir(work.cache.join("v1/scratch")).unwrap().count(), 0);
        }
    }
}

#[test]
fn a_build_killed_at_any_moment_is_finished_by_the_next() {
    needs!("gcc");
    let plan = "[[tests]]\nname = 'n'\ngenerator = 'gen.c 1000000'\ncount = 150";
    let (calm, work) = (Workspace::new(), Workspace::new().with_empty_cache());
    calm.doubling_package(plan).run("build p --out out").exits(0);
    work.doubling_package(plan);
    let entries = |folder| fs::read_dir(folder).map_or(0, Iterator::count);
    for (folder, count) in [
        (work.cache.join("v1/entries"), 2),
        (work.cache.join("v1/entries"), 60),
        (work.path("out"), 20),
    ] {
        let mut build = work.command("build p --out out").stdout(Stdio::null()).spawn().unwrap();
        eventually(|| entries(folder.clone()) >= count);
        build.kill().and_then(|()| build.wait()).unwrap();
    }
    work.run("build p --out out").exits(0);
    assert_eq!(work.read("p/tests.lock"), calm.read("p/tests.lock"));
    for name in calm.list("out") {
        assert_eq!(work.read(&format!("out/{name}")), calm.read(&format!("out/{name}")), "{name}");
    }
    work.edit("out/.rinkside-written", "finished", "unfinished");
    work.run("judge p/double.c -p out").exits(2).says("did not finish");
}

#[test]
fn a_damaged_cache_is_rebuilt_and_two_commands_can_share_one() {
    needs!("gcc");
    let work = Workspace::new().with_empty_cache();
    work.doubling_package("[[tests]]\nname = 'n'\ngenerator = 'gen.c 1000'\ncount = 10");
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| work.run("verify p").exits(0).status);
        }
    });
    for entry in fs::read_dir(work.cache.join("v1/entries")).unwrap() {
        let path = entry.unwrap().path();
        let mut bytes = fs::read(&path).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        fs::write(path, bytes).unwrap();
    }
    work.run("verify p --locked").exits(0);
}
