//! More cores, more tests and larger tests; and how true the reported CPU time is.

use crate::bench::{ADD, Bench, Result, on_one_core, race, race_on_one_core};

const SPIN: &str = "#include <cstdio>\nint main() { long a, b; if (std::scanf(\"%ld %ld\", &a, &b) != 2) return 1;\n for (volatile long i = 0; i < 5000000; i = i + 1) {} std::printf(\"%ld\\n\", a + b); }";
const ECHO: &str = "#include <unistd.h>\nchar b[1 << 16];\nint main() { for (long n; (n = read(0, b, sizeof b)) > 0;) if (write(1, b, n) != n) return 1; }";
const BARE_TIME: &str = "import os, statistics\ndef once():\n    open_input = [(os.POSIX_SPAWN_OPEN, 0, 'few/0.in', os.O_RDONLY, 0), (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]\n    usage = os.wait4(os.posix_spawn('./spin', ['spin'], {}, file_actions=open_input), 0)[2]\n    return 1000 * (usage.ru_utime + usage.ru_stime)\nprint(statistics.median(once() for _ in range(200)))\n";

pub fn cores(bench: &Bench) -> Result<()> {
    bench.additions("tests", 2000, "ans")?;
    bench.write("add.cpp", ADD)?;
    let judge = |jobs| bench.rinkside(&format!("judge add.cpp -p tests -j {jobs}"), 0).map(drop);
    race(&[
        ("2,000 tiny tests, two cores", &|| judge(2)),
        ("one core", &|| on_one_core(|| judge(1))),
    ])?;
    bench.additions("few", 200, "ans")?;
    bench.write("spin.cpp", SPIN)?;
    let judge = |jobs| bench.rinkside(&format!("judge spin.cpp -p few --json -j {jobs}"), 0);
    race(&[
        ("200 busy tests, two cores", &|| judge(2).map(drop)),
        ("one core", &|| on_one_core(|| judge(1)).map(drop)),
    ])?;

    bench.compile_like_rinkside("spin")?;
    bench.write("bare.py", BARE_TIME)?;
    let (bare, judged): (f64, serde_json::Value) =
        (bench.run("python3", "bare.py", 0)?.trim().parse()?, serde_json::from_str(&judge(1)?)?);
    let tests = judged["submissions"][0]["tests"].as_array().ok_or("no tests")?;
    let mut times = Vec::from_iter(tests.iter().filter_map(|test| test["cpu_ms"].as_f64()));
    times.sort_by(f64::total_cmp);
    println!(
        "  median CPU time of a busy test: {bare:.2} ms by wait4, {:.2} ms reported",
        times[times.len() / 2]
    );
    Ok(())
}

pub fn sizes(bench: &Bench) -> Result<()> {
    bench.write("add.cpp", ADD)?;
    bench.write("echo.cpp", ECHO)?;
    bench.additions("few", 500, "ans")?;
    bench.additions("many", 5000, "ans")?;
    for (folder, lines) in [("small", 200_000), ("large", 2_000_000)] {
        for name in (0..10)
            .flat_map(|test| ["in", "ans"].map(|extension| format!("{folder}/{test}.{extension}")))
        {
            bench.write(&name, "123456789\n".repeat(lines))?;
        }
    }
    let judge = |what| move || bench.rinkside(&format!("judge {what} -j 1"), 0).map(drop);
    race_on_one_core(&[
        ("500 tiny tests", &judge("add.cpp -p few")),
        ("5,000", &judge("add.cpp -p many")),
    ])?;
    race_on_one_core(&[
        ("10 tests of 2 MB in and out", &judge("echo.cpp -p small")),
        ("of 20 MB", &judge("echo.cpp -p large")),
    ])?;
    for (source, folder) in [("add.cpp", "many"), ("echo.cpp", "large")] {
        let peak = bench.peak_memory(&format!("judge {source} -p {folder} -j 1"))?;
        println!("  the judge's peak memory on `{folder}`: {peak:.0} MiB");
    }
    Ok(())
}
