//! Validating by a spec, beside merely reading the same numbers in C++.

use crate::bench::{Bench, Result, race_on_one_core};

const SCANF: &str = "#include <cstdio>\nint main(int, char** argv) { if (!std::freopen(argv[1], \"r\", stdin)) return 2; \
    long long sum = 0; for (int x; std::scanf(\"%d\", &x) == 1;) sum += x; std::printf(\"%lld\\n\", sum); }";

pub fn integers(bench: &Bench) -> Result<()> {
    bench.write("input.spec", "n: int 1..1e7\na: int[n] -1e9..1e9\n")?;
    bench.write("scanf.cpp", SCANF)?;
    let scanf = bench.compile_like_rinkside("scanf")?.display().to_string();
    for n in ["1e6", "1e7"] {
        bench.write(
            &format!("{n}.in"),
            bench.rinkside(&format!("gen input.spec n={n} --seed 1"), 0)?,
        )?;
    }
    let validate =
        |n| move || bench.rinkside(&format!("validate {n}.in --validator input.spec"), 0).map(drop);
    race_on_one_core(&[
        ("rinkside validate, 10^6 integers", &validate("1e6")),
        ("scanf loop, 10^6 integers", &|| bench.run(&scanf, "1e6.in", 0).map(drop)),
        ("rinkside validate, 10^7 integers", &validate("1e7")),
    ])
    .map(drop)
}
