//! Fork servers make `stress` quick, and change nothing that it reports.

use crate::interrupts::{descendants, eventually};
use crate::support::{GEN_C, Workspace, has_all};

/// They are slow at first, so that the servers have started by the one input that they fail. Each would
/// also fail if a run saw what an earlier one had left in memory.
const SOLUTIONS: [(&str, &str, &str); 3] = [
    (
        "gcc",
        "a.c",
        "#include <stdio.h>\n#include <unistd.h>\nint runs;\nint main(void) { long n; scanf(\"%ld\", &n); usleep(8000); printf(\"%ld\\n\", 2 * n + runs++ + (n == BAD)); }",
    ),
    (
        "g++",
        "a.cpp",
        "#include <iostream>\n#include <unistd.h>\nstruct Early { long n; Early() { std::cin >> n; } } early;\nint main() { usleep(8000); std::cout << 2 * early.n / (early.n != BAD); return early.n == BAD; }",
    ),
    (
        "python3",
        "a.py",
        "import atexit, sys, threading, time\ndef main():\n    n = int(open('/dev/stdin').read())\n    time.sleep(0.004)\n    sys.runs = getattr(sys, 'runs', 0) + 1\n    atexit.register(print, 2 * n * sys.runs + (n == BAD))\nif __name__ == '__main__':\n    threading.Thread(target=main).start()",
    ),
];

#[test]
fn the_same_failure_is_found_with_and_without_servers() {
    for (tool, name, source) in SOLUTIONS {
        if !has_all(&[tool, "gcc"], false) {
            continue;
        }
        let work = Workspace::new();
        work.doubling_package("").write("p/gen.c", GEN_C).write(
            "plain.toml",
            "[c]\nwarm = 'none'\n[cpp]\nwarm = 'none'\n[python]\nwarm = 'none'",
        );
        let stress = |source: &str, options: &str| {
            work.run(&format!(
                "stress {source} -p p --gen 'gen.c 300' --seed 1 --no-shrink --json -j 2 {options}"
            ))
            .exits(1)
            .json()
        };
        let late = work.write("late.c", crate::support::BUGGY_C.replace("n % 7 == 0", "n == 211"));
        let expected = stress("late.c", "--languages plain.toml");
        assert!(expected["iterations"].as_u64() > Some(300), "{expected}");
        late.write(name, source.replace("BAD", "211"));
        let found = stress(name, "");
        assert_eq!(
            (&found["iterations"], &found["failure"]["seed"]),
            (&expected["iterations"], &expected["failure"]["seed"])
        );
        assert_eq!(found["failure"]["flaky"], false);
    }
}

#[test]
fn servers_run_in_every_sandbox_and_what_they_say_is_no_verdict() {
    for work in Workspace::in_every_sandbox(&["python3"]) {
        // It is wrong only under a server, and then slow enough to be seen.
        let source = "import sys, time\nif sys._getframe().f_back:\n    time.sleep(0.2)\n    sys.exit(1)\ntime.sleep(0.03)\nprint(input())";
        work.write("a.py", source)
            .write("ref.py", "print(input())")
            .write("input.spec", "n: int 1..9");
        let mut command =
            work.command("stress a.py --ref ref.py --validator input.spec --iterations 10 -j 1");
        let mut stress = command.stdout(std::process::Stdio::null()).spawn().unwrap();
        let is_serving = |pid: u32| {
            let command =
                std::fs::read_to_string(format!("/proc/{pid}/cmdline")).unwrap_or_default();
            command.contains("rinkside-server.py") && !descendants(pid).is_empty()
        };
        eventually(|| descendants(stress.id()).into_iter().any(is_serving));
        assert!(stress.wait().unwrap().success());
    }
}
