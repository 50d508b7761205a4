//! Programs that break a limit, or only seem to, get the right verdict in every sandbox.

use crate::support::needs;
use crate::support::{Workspace, fixture};

/// Each case is what to tell `misbehave.c`, its verdict, and a phrase of the reason.
#[track_caller]
fn expect(options: &str, cases: &[(&str, &str, &str)]) {
    for work in Workspace::in_every_sandbox(&["gcc"]) {
        for (order, verdict, reason) in cases {
            let judged = work.one_test(order, "ok").judge(
                "misbehave.c",
                &fixture("programs/misbehave.c"),
                options,
            );
            assert_eq!(judged.submission["verdict"], *verdict, "on `{order}`: {}", judged.output);
            if !reason.is_empty() {
                judged.is(verdict).because(reason);
            }
        }
    }
}

#[test]
fn cpu_time_counts_all_threads_and_ignores_signal_handlers() {
    let slow = "time limit of 0.2 s";
    expect(
        "--time-limit 0.2",
        &[("spin", "TLE", slow), ("threads 80", "TLE", slow), ("threads 5", "AC", "")],
    );
}

#[test]
fn waiting_ends_at_the_wall_limit() {
    expect(
        "--time-limit 0.1",
        &[("sleep", "TLE", "wall"), ("stop", "TLE", "wall"), ("close-and-sleep", "TLE", "wall")],
    );
}

#[test]
fn memory_is_seen_between_polls_after_main_and_in_files() {
    let over = "memory limit of 32 MiB";
    expect(
        "--memory-limit 32 --time-limit 10",
        &[
            ("touch 500", "MLE", over),
            ("spike 33", "MLE", over),
            ("outlive-main 40", "MLE", over),
            ("fill-files 40", "MLE", over),
            ("touch 25", "AC", ""),
            ("fill-files 5", "AC", ""),
        ],
    );
}

#[test]
fn the_stack_may_use_the_whole_memory_limit() {
    expect(
        "--time-limit 10",
        &[
            ("recurse -1", "MLE", "256 MiB"),
            ("recurse 100000", "AC", ""),
            ("recurse-in-thread 100000", "AC", ""),
            ("raise-stack", "AC", ""),
        ],
    );
}

#[test]
fn untouched_memory_is_free_and_a_failed_allocation_gets_a_hint() {
    expect("", &[("untouched 5", "AC", ""), ("huge", "RE", "memory allocation")]);
    for work in Workspace::in_every_sandbox(&["g++"]) {
        let source = "char* volatile p; int main() { p = new char[1L << 55]; }";
        work.one_test("", "")
            .judge("a.cpp", source, "")
            .is("RE")
            .because("more memory than can be allocated");
    }
}

#[test]
fn floods_are_stopped() {
    expect(
        "",
        &[
            ("flood", "OLE", "8 MiB of output"),
            ("flood-errors", "OLE", "standard error"),
            ("many-threads", "RE", "256 threads"),
        ],
    );
}

#[test]
fn a_right_answer_does_not_excuse_a_bad_end() {
    expect(
        "",
        &[
            ("exit 3", "RE", "code 3"),
            ("abort", "RE", "SIGABRT"),
            ("crash 0", "RE", "SIGSEGV"),
            ("exit 0", "AC", ""),
        ],
    );
}

#[test]
fn input_can_be_ignored_reopened_or_mapped() {
    expect("", &[(&format!("nothing {}", "1 ".repeat(2_000_000)), "AC", ""), ("reopen", "AC", "")]);
}

#[test]
fn several_processes_are_charged_together() {
    expect(
        "--processes --time-limit 0.2",
        &[
            ("children-work 80", "TLE", "0.2 s"),
            ("children-work 5", "AC", ""),
            ("orphan", "AC", ""),
        ],
    );
    expect(
        "--processes --memory-limit 32",
        &[("children-touch 15", "MLE", "32 MiB"), ("children-share 20", "AC", "")],
    );
}

#[test]
fn the_size_of_the_tests_is_not_charged_to_the_program() {
    for work in Workspace::in_every_sandbox(&["gcc"]) {
        work.one_test(&format!("nothing {}", " ".repeat(60 << 20)), "ok")
            .write("t/2.in", "nothing")
            .write("t/2.ans", "ok");
        work.judge("misbehave.c", &fixture("programs/misbehave.c"), "--memory-limit 16 -j 1")
            .is("AC");
    }
}

#[test]
fn the_memory_of_the_judge_is_not_charged_under_a_tiny_limit() {
    expect(
        "--memory-limit 3",
        &[("nothing", "AC", ""), ("outlive-main 3", "MLE", "3 MiB"), ("spike 40", "MLE", "3 MiB")],
    );
}

#[test]
fn java_and_node_get_their_heap_and_no_more() {
    let java = "import java.util.*; class A { static int f(int n) { return n == 0 ? 0 : f(n - 1) + 1; }
        public static void main(String[] x) { Scanner in = new Scanner(System.in); f(in.nextInt());
        List<byte[]> kept = new ArrayList<>(); for (int i = in.nextInt(); i > 0; i--) kept.add(new byte[1 << 20]);
        for (int i = 0; i < 300; i++) kept.set(0, new byte[1 << 20]); System.out.println(\"ok\"); } }";
    let node = "const [depth, size] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ').map(Number);
        const f = n => n == 0 ? 0 : f(n - 1) + 1; f(depth); const kept = [];
        for (let i = 0; i < size; i++) kept.push(new Array(1 << 17).fill(0.5)); console.log('ok');";
    for (tool, name, source) in [("javac", "a.java", java), ("node", "a.js", node)] {
        for work in Workspace::in_every_sandbox(&[tool]) {
            for (input, verdict) in
                [("200000 1", "AC"), ("0 40", "AC"), ("0 400", "MLE"), ("-1 1", "MLE")]
            {
                work.one_test(input, "ok")
                    .judge(name, source, "--memory-limit 64 --time-limit 20")
                    .is(verdict);
            }
        }
    }
}

#[test]
fn a_compiler_that_is_led_astray_is_stopped() {
    for work in Workspace::in_every_sandbox(&["gcc"]) {
        work.one_test("", "");
        work.judge("zero.c", "#include \"/dev/zero\"\n", "").is("CE").because("memory limit");
        work.judge(
            "large.c",
            "int a[50000000] = {1}; int main(int n, char **v) { return a[n]; }",
            "",
        )
        .is("CE");
    }
}

#[test]
fn node_loses_no_output_to_a_full_pipe() {
    let source = "for (let i = 0; i < 3; i++) console.log('x'.repeat(1 << 20)); process.exit(0);";
    let answer = format!("{}\n", "x".repeat(1 << 20)).repeat(3);
    for work in Workspace::in_every_sandbox(&["node"]) {
        work.one_test("", &answer).judge("a.js", source, "").is("AC");
        work.judge("flood.js", "for (;;) console.log('x'.repeat(999));", "").is("OLE");
    }
}

#[test]
fn a_tighter_limit_of_the_shell_is_named() {
    needs!("gcc");
    let work = Workspace::new();
    work.one_test("1", "2").write("a.c", crate::support::DOUBLE_C);
    let judge =
        format!("'{}' judge a.c -p t --memory-limit 8000 --time-limit 500", crate::support::BINARY);
    work.paste(&format!("ulimit -d 4000000 -t 400; {judge}"))
        .exits(0)
        .says("`ulimit -d`")
        .says("`ulimit -Ht`");
    work.paste(&format!("ulimit -v 64000000; {judge}")).exits(0).says("`ulimit -v` is set");
    work.paste(&judge).exits(0).never_says("`ulimit -d`");
}
