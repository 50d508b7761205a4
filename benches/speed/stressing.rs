//! `stress`, beside bare spawns and beside a shell loop.

use crate::bench::{ADD, Bench, Result, race_on_one_core, spawn_bare};

const GENERATOR: &str = "#include <cstdio>\n#include <cstdlib>\nint main(int, char **v) { int seed = std::atoi(v[1]); std::printf(\"%d %d\\n\", seed % 1000, seed / 1000); }";
const NO_SERVERS: &str = "[cpp]\nwarm = 'none'\n";
const LOOP: &str = "for seed in $(seq 100); do $1 gen.py $seed > in; $1 ref.py < in > a; $1 sol.py < in > b; cmp a b || exit 1; done";

pub fn compiled(bench: &Bench) -> Result<()> {
    for (name, contents) in [
        ("gen.cpp", GENERATOR),
        ("ref.cpp", ADD),
        ("sol.cpp", &ADD.replace("a + b", "b + a")),
        ("in", "1 2\n"),
        ("plain.toml", NO_SERVERS),
    ] {
        bench.write(name, contents)?;
    }
    let binaries = ["gen", "ref", "sol"]
        .iter()
        .map(|name| bench.compile_like_rinkside(name))
        .collect::<Result<Vec<_>>>()?;
    let bare = || {
        binaries
            .iter()
            .cycle()
            .take(3000)
            .try_for_each(|binary| spawn_bare(binary, &["7"], &bench.path("in")))
    };
    let stress = |more| {
        move || {
            bench
                .rinkside(
                    &format!(
                        "stress sol.cpp --ref ref.cpp --gen gen.cpp --iterations 1000 -j 1 {more}"
                    ),
                    0,
                )
                .map(drop)
        }
    };
    race_on_one_core(&[
        ("1,000 times three bare spawns", &bare),
        ("rinkside stress", &stress("")),
        ("rinkside stress, no fork servers", &stress("--languages plain.toml")),
    ])
    .map(drop)
}

pub fn python(bench: &Bench) -> Result<()> {
    bench.write("gen.py", "import random, sys\nrandom.seed(int(sys.argv[1]))\nprint(random.randint(1, 999), random.randint(1, 999))\n")?;
    bench.write("ref.py", "print(sum(map(int, input().split())))\n")?;
    bench.write("sol.py", "a, b = map(int, input().split())\nprint(a + b)\n")?;
    bench.write("loop.sh", LOOP)?;
    // A shim would slow the loop down unfairly.
    let python = bench.run("python3", "-c 'import sys; print(sys.executable)'", 0)?;
    race_on_one_core(&[
        ("rinkside stress, 100 inputs", &|| {
            bench
                .rinkside("stress sol.py --ref ref.py --gen gen.py --iterations 100 -j 1", 0)
                .map(drop)
        }),
        ("a shell loop", &|| bench.run("sh", &format!("loop.sh {}", python.trim()), 0).map(drop)),
    ])
    .map(drop)
}
