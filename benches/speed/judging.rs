//! The cost of judging, beside that of merely starting the program, and beside other tools.

use crate::bench::{ADD, Bench, Result, on_one_core, race_on_one_core, seconds, show, spawn_bare};

const TESTS: usize = 2000;
const YAML: &str =
    "name: Add\nuuid: 5d1a7c0e-3b0f-4a55-9d0e-0c1f2a3b4c5d\nlimits: {time_limit: 2}\n";
/// `oj` without its look for a newer version.
const OJ: &str =
    "import onlinejudge_command.main as oj\noj.update_checking.run = lambda: True\noj.main()\n";

pub fn tiny_tests(bench: &Bench) -> Result<()> {
    bench.additions("tests", TESTS, "out")?;
    bench.write("add.cpp", ADD)?;
    let binary = bench.compile_like_rinkside("add")?;
    let bare = || {
        (0..TESTS)
            .try_for_each(|test| spawn_bare(&binary, &[], &bench.path(&format!("tests/{test}.in"))))
    };
    let judge = |tier| {
        move || {
            bench.rinkside(&format!("judge add.cpp -p tests -j 1 --sandbox {tier}"), 0).map(drop)
        }
    };
    let baseline = race_on_one_core(&[
        ("2,000 bare spawns", &bare),
        ("rinkside judge, container", &judge("container")),
        ("rinkside judge, landlock", &judge("landlock")),
    ])?;

    bench.additions("package/data/secret", TESTS, "ans")?;
    bench.write("package/submissions/accepted/add.cpp", ADD)?;
    bench.write("package/statement/problem.en.tex", "\\problemname{Add}\n")?;
    bench.write("run_oj.py", OJ)?;
    let peers = bench.peers()?;
    // No version of the format suits both. With `-j 1`, BAPCtools wants a spare core.
    for (name, version, program, arguments) in [
        ("oj test", "", "python", "run_oj.py test -c ./add -d tests"),
        ("BAPCtools, bt run", "2025-09", "bt", "run --problem package -G -j 0 --no-bar"),
        ("problemtools", "2023-07-draft", "verifyproblem", "package -p submissions"),
    ] {
        bench
            .write("package/problem.yaml", format!("problem_format_version: {version}\n{YAML}"))?;
        // They are slow enough for one round.
        let time = on_one_core(|| {
            seconds(&|| bench.run(&format!("{peers}/{program}"), arguments, 0).map(drop))
        })?;
        show(name, time, time / baseline[0]);
    }
    Ok(())
}
