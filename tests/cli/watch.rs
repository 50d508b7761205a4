//! `--watch`.

use crate::background::Background;
use crate::support::{BUGGY_C, DOUBLE_C, Workspace, needs};

const IDLE: &str = "watching for changes";
const TESTS: &str = "tests = [{ name = 'one', input = '1' }, { name = 'seven', input = '7' }]";

/// What it prints between this save and its next rest.
fn after(watcher: &Background, save: impl FnOnce()) -> String {
    let before = watcher.said();
    save();
    watcher.wait_for(IDLE, before.matches(IDLE).count() + 1).said()[before.len()..].to_owned()
}

#[test]
fn judge_runs_again_on_save_and_starts_with_the_test_that_failed() {
    needs!("gcc");
    let work = Workspace::new();
    work.doubling_package(TESTS).write("a.c", BUGGY_C);
    let watcher = Background::start(&mut work.command("judge a.c -p p --watch"));
    assert!(watcher.wait_for(IDLE, 1).said().contains("seven"));

    // It now fails both tests, and in their own order `one` would be named.
    let said = after(&watcher, || _ = work.write("a.c", DOUBLE_C.replace("2 * n", "3 * n")));
    assert!(said.contains("found `21`") && !said.contains("found `3`"), "{said}");
    assert!(after(&watcher, || _ = work.write("a.c", "int main(")).contains("CE"));
    work.write("twice.h", "#define TWICE 2\n");
    let with_header = format!("#include \"twice.h\"\n{}", DOUBLE_C.replace("2 * n", "TWICE * n"));
    work.write("a.c", with_header);
    watcher.wait_for("AC ", 1);
    work.write("twice.h", "#define TWICE 5\n");
    watcher.wait_for("found `5`", 1);
}

#[test]
fn verify_outlives_a_broken_manifest_and_its_own_writes_start_no_round() {
    needs!("gcc");
    let work = Workspace::new();
    work.doubling_package(&format!("{TESTS}\nsolutions = [{{ source = 'buggy.c' }}]"));
    let watcher = Background::start(&mut work.command("verify p --watch --junit p/j.xml"));
    watcher.wait_for(IDLE, 1);
    let said = after(&watcher, || _ = work.write("p/buggy.c", DOUBLE_C.replace("2 * n", "3 * n")));
    assert!(said.contains("buggy.c changed") && said.contains("still fails"), "{said}");
    assert!(
        after(&watcher, || _ = work.edit("p/problem.toml", "tests", "tsets")).contains("tsets")
    );
    after(&watcher, || _ = work.edit("p/problem.toml", "tsets", "tests"));
    after(&watcher, || _ = work.write("p/buggy.c", DOUBLE_C));
    assert!(!work.read("p/j.xml").contains("<failure"));
    assert_eq!(watcher.said().matches(IDLE).count(), 5);
}
