//! A manager and the processes of a solution.

use crate::support::{Workspace, needs};

/// It sends 21 to process 0 and closes that pipe, and wants 42 back through process 1.
const MANAGER: &str = r#"import sys
def ask(process, line):
    with open(sys.argv[2 * process + 2], "w") as to_it:
        to_it.write(line)
    return open(sys.argv[2 * process + 1]).readline()
reply = ask(0, input() + "\n")
assert reply != "crash\n"
print(int(reply.strip().isdigit() and ask(1, reply) == "42\n"))
"#;
const START: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <signal.h>\n#include <time.h>\n#include <unistd.h>\n";

fn task(work: &Workspace, manager: &str, more: &str) {
    let plan = format!(
        "manager = {{ source = 'manager.py', processes = 2{more} }}\ntests = [{{ name = 'a', input = '21' }}]"
    );
    work.write("t/problem.toml", plan).write("t/manager.py", manager);
}

/// `n` is what it has read, up to the end of its input.
fn solution(body: &str) -> String {
    format!(
        "{START}int main(int argc, char **argv) {{ int me = atoi(argv[1]), n; while (scanf(\"%d\", &n) == 1); {body} }}"
    )
}

#[test]
fn the_verdict_does_not_depend_on_who_ends_first() {
    for work in Workspace::in_every_sandbox(&["gcc", "python3"]) {
        task(&work, MANAGER, "");
        for (verdict, body) in [
            ("AC", r#"printf("%d\n", me ? 2 * n : n);"#),
            ("WA", r#"printf("%d\n", n);"#),
            ("WA", r#"puts("no"); fflush(stdout); abort();"#),
            ("WA", r#"puts("no"); fflush(stdout); for (;;);"#),
            ("RE", r#"if (me) abort(); printf("%d\n", n);"#),
            ("RE", r#"printf("%d\n", me ? 2 * n : n); return me;"#),
            ("JE", r#"puts("crash");"#),
        ] {
            work.judge("s.c", &solution(body), "").is(verdict);
        }
    }
}

#[test]
fn the_time_limit_is_for_all_the_processes_and_the_memory_limit_for_each() {
    needs!("gcc", "python3");
    let work = Workspace::new();
    task(&work, MANAGER, "");
    let reply = r#"printf("%d\n", me ? 2 * n : n);"#;
    let busy = solution(&format!("while (clock() < CLOCKS_PER_SEC * 3 / 10); {reply}"));
    work.judge("s.c", &busy, "--time-limit 0.5").is("TLE");
    let large = solution(&format!(
        "volatile char *all = malloc(40 << 20); for (int i = 0; i < 40 << 20; i += 4096) all[i] = 1; {reply}"
    ));
    work.judge("s.c", &large, "--memory-limit 64").is("AC");
    work.judge("s.c", &large, "--memory-limit 32").is("MLE");
}

#[test]
fn a_deadlock_is_told_from_a_pause_and_ends_long_before_the_limit() {
    for work in Workspace::in_every_sandbox(&["gcc", "python3"]) {
        task(
            &work,
            "import sys\npipe = open(sys.argv[2], 'w')\nprint(int(open(sys.argv[1]).readline() == '1\\n'))\n",
            "",
        );
        // Only the wall limit could end it otherwise, with another reason.
        work.judge("s.c", &solution(""), "--time-limit 20").is("TLE").because("a deadlock");
        work.judge("s.c", &format!("{START}int main(void) {{ sleep(1); puts(\"1\"); }}"), "")
            .is("AC");
    }
}

#[test]
fn with_fifos_a_process_gets_paths_and_its_own_output_is_dropped() {
    needs!("python3");
    let work = Workspace::new();
    task(&work, MANAGER, ", fifos = true");
    let source = "import sys\nprint('debug')\nn = int(open(sys.argv[1]).read())\nprint(n << int(sys.argv[3]), file=open(sys.argv[2], 'w'))\n";
    work.judge("s.py", source, "").is("AC");
}

#[test]
fn processes_cannot_pass_data_by_files_shared_memory_or_signals() {
    let source = crate::support::fixture("programs/sharing.c");
    // Process 0 tries while process 1 listens, and process 1 then says what has reached it.
    let manager = r#"import sys
pipes = [(open(sys.argv[i + 1], "w", 1), open(sys.argv[i])) for i in (1, 3)]
def ask(process, line):
    print(line, file=pipes[process][0])
    return pipes[process][1].readline().strip()
said = [ask(0, ask(1, "listen")), ask(1, "look")]
print(int(said == ["tried", "nothing"]))
print(*said, file=sys.stderr)
"#;
    for work in Workspace::in_every_sandbox(&["gcc", "python3"]) {
        task(&work, manager, "");
        work.judge("s.c", &source.replace("FOLDER", work.path("").to_str().unwrap()), "").is("AC");
    }
    // With no sandbox every way works, so the test can fail.
    needs!("gcc", "python3");
    let work = Workspace::new();
    task(&work, manager, "");
    let source = source.replace("FOLDER", work.path("").to_str().unwrap());
    work.judge("s.c", &source, "--sandbox none").is("WA").because("file memory signal");
}
