//! What programs cannot reach. They aim only at files, a port and a process of the test's own.

use std::net::TcpListener;
use std::process::Command;

use crate::support::{BINARY, DOUBLE_C, Output, Workspace, fixture, needs, skip};

#[test]
fn every_forbidden_call_fails_and_has_no_effect() {
    for work in Workspace::in_every_sandbox(&["gcc"]) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let mut bystander = work.program("sleep").arg("60").spawn().unwrap();
        let (answer, folder, port) =
            (work.path("t/1.ans"), work.path("t"), listener.local_addr().unwrap().port());
        let input =
            format!("{} {} {port} {}\n", answer.display(), folder.display(), bystander.id());
        let judged =
            work.one_test(&input, "done\n").judge("escape.c", &fixture("programs/escape.c"), "");
        let bystander_lived = bystander.try_wait().unwrap().is_none();
        bystander.kill().and_then(|()| bystander.wait()).unwrap();

        judged.is("AC");
        assert!(bystander_lived && listener.accept().is_err());
        assert_eq!(work.list("t"), ["1.ans", "1.in"]);
        assert_eq!([work.read("t/1.in"), work.read("t/1.ans")], [input, "done\n".to_owned()]);
    }
}

/// Reads the file named in its input, or in its first argument.
const PEEK: &str = "#include <stdio.h>\nint main(int n, char **v) { char p[999]; if (n > 1) sprintf(p, \"%s\", v[1]); \
    else if (scanf(\"%s\", p) != 1) return 9; puts(fopen(p, \"r\") ? \"seen\" : \"hidden\"); }";

#[test]
fn without_a_sandbox_the_same_read_succeeds() {
    needs!("gcc");
    let work = Workspace::new();
    work.one_test(work.path("t/1.ans").to_str().unwrap(), "seen");
    work.judge("peek.c", PEEK, "--sandbox none").is("AC");
    work.judge("peek.c", PEEK, "").is("WA");
}

#[test]
fn the_packages_own_programs_are_confined_too() {
    for work in Workspace::in_every_sandbox(&["gcc"]) {
        let secret =
            work.write("secret", "x").write("peek.c", PEEK).path("secret").display().to_string();
        assert_eq!(work.run(&format!("gen peek.c {secret} --seed 1")).stdout, "hidden\n");
        assert_eq!(work.feed("solve --ref peek.c", &secret).stdout, "hidden\n");
        let spy = |code| {
            format!(
                "#include <stdio.h>\nint main(void) {{ return fopen(\"{secret}\", \"r\") ? 5 : {code}; }}"
            )
        };
        work.one_test("1", "2").write("validator.c", spy(0)).write("checker.c", spy(42));
        work.judge("a.c", DOUBLE_C, "--validator validator.c --checker checker.c").is("AC");
    }
}

#[test]
fn files_left_by_one_test_are_gone_in_the_next() {
    for work in Workspace::in_every_sandbox(&["gcc"]) {
        for test in 1..=3 {
            work.write(&format!("t/{test}.in"), "").write(&format!("t/{test}.ans"), "empty");
        }
        work.judge("litter.c", &fixture("programs/litter.c"), "-j 1").is("AC");
    }
}

#[test]
fn a_compile_cannot_read_an_answer() {
    for work in Workspace::in_every_sandbox(&["gcc"]) {
        let answer = work.one_test("", "SECRET\n").path("t/1.ans");
        std::os::unix::fs::symlink(&answer, work.path("t/answer.h")).unwrap();
        for path in [answer.to_str().unwrap(), "1.ans", "../t/1.ans", "answer.h"] {
            for source in [
                format!("#include \"{path}\"\n"),
                format!("__asm__(\".incbin \\\"{path}\\\"\"); int main(void) {{}}"),
            ] {
                work.judge("t/thief.c", &source, "").is("CE").output.never_says("SECRET");
            }
        }
    }
    for tier in ["container", "landlock"] {
        let mut work = Workspace::new();
        let answer = work.one_test("", "SECRET\n").path("t/1.ans");
        work.tier = Some(tier);
        if work.run("build t").status == 3 {
            skip("a tier does not work");
            continue;
        }
        for path in [answer.to_str().unwrap(), "1.ans"] {
            let source = format!("fn main() {{ print!(include_str!(\"{path}\")); }}");
            work.judge("t/thief.rs", &source, "").is("CE").output.never_says("SECRET");
        }
    }
}

#[test]
fn the_tier_is_chosen_by_trying_and_none_is_never_chosen() {
    needs!("gcc");
    let work = Workspace::new();
    work.one_test("1", "2").write("a.c", DOUBLE_C).write("refuse.c", fixture("programs/refuse.c"));
    assert!(
        Command::new("gcc")
            .args(["refuse.c", "-o", "refuse"])
            .current_dir(work.path(""))
            .status()
            .unwrap()
            .success()
    );
    let without = |missing: &str, arguments: &str| {
        Output::of(
            work.program(work.path("refuse")).args([missing, BINARY]).args(arguments.split(' ')),
            b"",
        )
    };
    if work.run("build t --sandbox landlock").status == 0 {
        assert_eq!(without("namespaces", "doctor --json").json()["sandbox"], "landlock");
        without("namespaces", "judge a.c -p t").exits(0);
    } else {
        skip("there is no Landlock");
    }
    without("namespaces", "judge a.c -p t --sandbox container").exits(3);
    without("both", "judge a.c -p t").exits(3).says("--sandbox none");
    without("both", "doctor").exits(3).says("gcc");
    without("both", "judge a.c -p t --sandbox none").exits(0);
}
