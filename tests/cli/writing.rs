//! What commands leave on disk, and where a saved test goes.

use std::os::unix::process::ExitStatusExt;

use rustix::process::{Pid, Signal, kill_process};

use crate::interrupts::eventually;
use crate::support::{BUGGY_C, DOUBLE_C, Workspace, needs};
use crate::{kattis, polygon};

#[test]
fn a_saved_input_goes_into_every_group_whose_bounds_it_meets() {
    needs!("gcc");
    for (requires, input, groups) in [
        ("", 7, "small large"),
        ("requires = ['small']", 7, "small"),
        ("", 14, "large"),
        ("", 700, ""),
    ] {
        let work = Workspace::new();
        let test = |name, input| {
            format!("[[tests]]\nname = '{name}'\ngroup = '{name}'\ninput = '{input}'\n")
        };
        let rest = format!(
            "[[groups]]\nname = 'small'\npoints = 1\n[[groups]]\nname = 'large'\npoints = 2\n{requires}\n"
        );
        work.doubling_package(&format!(
            "validator = 'a.spec'\n{rest}{}{}",
            test("small", 1),
            test("large", 20)
        ));
        work.write("p/a.spec", "n: int 1..999\ngroup small { n: 1..9 }\ngroup large { n: 1..99 }");
        work.feed("replay p/buggy.c -p p --input - --save new", input.to_string())
            .exits(if groups.is_empty() { 2 } else { 1 });
        let manifest = work.read("p/problem.toml");
        let saved =
            manifest.lines().filter_map(|line| line.strip_prefix("group = \"")?.strip_suffix('"'));
        assert_eq!(Vec::from_iter(saved).join(" "), groups);
        work.run("build p").exits(0);
    }
}

#[test]
fn harden_adds_to_an_earlier_group_only_if_the_validator_knows_its_bounds() {
    needs!("gcc");
    for (validator, score) in [("'e'", 0.0), ("'x'", 10.0)] {
        let work = polygon::with_points("complete-group");
        work.edit("t/problem.xml", "sample=\"true\" ", "").edit("t/files/val.c", "'e'", validator);
        work.edit("t/problem.xml", "each-test", "complete-group");
        work.write("b.c", BUGGY_C.replace("n % 7 == 0", "n == 4"));
        work.run("harden t --no-mutants --suspects b.c --gen 'files/gen.c 9' --apply").exits(1);
        assert_eq!(work.run("judge b.c -p t --json").json()["submissions"][0]["score"], score);
    }
}

#[test]
fn no_record_is_left_in_a_kattis_package() {
    needs!("gcc");
    let work = kattis::package("");
    work.doubling_package("[[tests]]\nname = 'a'\ninput = '1'")
        .run("build p --out t/data/secret/c")
        .exits(0);
    work.edit("p/problem.toml", "'a'", "'b'").run("build p --out t/data/secret/c").exits(0);
    assert_eq!(work.list("t/data/secret/c"), ["b.ans", "b.in"]);
}

#[test]
fn an_input_past_the_size_limit_is_not_built() {
    let work = Workspace::new();
    work.write("p/a.spec", format!("a: word[270000] \"{}\"", "x".repeat(1000)));
    work.write(
        "p/problem.toml",
        "validator = 'a.spec'\n[[tests]]\nname = 'a'\ngenerator = 'spec'\nanswer = '1'",
    );
    work.run("build p --out o").exits(2).says("the limit for a test is 256 MiB");
}

#[test]
fn an_export_that_is_stopped_leaves_no_hidden_tests() {
    needs!("gcc");
    let work = Workspace::new();
    // The export judges this solution while it writes, which gives time to stop it.
    work.write(
        "p/slow.c",
        format!("#include <unistd.h>\n{}", DOUBLE_C.replace("printf", "sleep(1); printf")),
    );
    work.doubling_package("[[groups]]\nname = 'g'\npoints = 1\n[[tests]]\nname = 'a'\ngroup = 'g'\ninput = '1'\n[[solutions]]\nsource = 'slow.c'\ngroups = { g = 'AC' }");
    for (signal, left) in [(Signal::INT, 0), (Signal::TERM, 0), (Signal::KILL, 1)] {
        let mut export = work.command("export p --to kattis --out o.zip").spawn().unwrap();
        eventually(|| work.list("").len() > 1);
        kill_process(Pid::from_child(&export), signal).unwrap();
        assert_eq!(export.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!(work.list("").len(), 1 + left);
    }
    work.run("export p --to kattis --out o.zip").exits(0);
    assert_eq!(work.list(""), ["o.zip", "p"]);
}

#[test]
fn a_full_disk_is_the_host_s_fault() {
    needs!("gcc", "unshare");
    let work = Workspace::new();
    work.one_test("1", "2")
        .write("a.c", DOUBLE_C)
        .write("b.c", BUGGY_C)
        .write("c.c", "#error No space left on device");
    work.judge("c.c", &work.read("c.c"), "--sandbox landlock").is("CE");
    work.write(
        "big/1.in",
        Vec::from_iter(
            (0..1_000_000_u32).map(|n| (n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 24) as u8),
        ),
    );
    work.write("big/1.ans", "").write("d/.keep", "");
    let script = "mount -t tmpfs -o size=8m tmpfs d; export RINKSIDE_CACHE_DIR=d/c; r() { \"$0\" -j 1 --sandbox landlock \"$@\"; echo \"status $?\"; }
        r judge a.c -p t; cat /dev/zero > d/fill; truncate -s -300K d/fill; r judge b.c -p t; r export big --to kattis --out d/o.zip";
    let output = crate::support::Output::of(
        work.program("unshare").args(["-rm", "sh", "-c", script, crate::support::BINARY]),
        b"",
    );
    output
        .says("status 0\n")
        .says("the disk is full")
        .says("status 3\nstatus 3")
        .never_says("CE")
        .never_says("ZipWriter");
}
