//! The cost of judging, beside the cost of merely starting the program.

use std::fs::File;
use std::process::{Command, Stdio};

use crate::bench::{Bench, Result, race_on_one_core};

const TESTS: usize = 2000;
const ADD: &str = "#include <cstdio>\nint main() { int a, b; if (std::scanf(\"%d %d\", &a, &b) == 2) std::printf(\"%d\\n\", a + b); }";

pub fn tiny_tests(bench: &Bench) -> Result<()> {
    for test in 0..TESTS {
        bench.write(&format!("tests/{test}.in"), format!("{test} 1\n"))?;
        bench.write(&format!("tests/{test}.ans"), format!("{}\n", test + 1))?;
    }
    bench.write("add.cpp", ADD)?;
    let binary = bench.compile_like_rinkside("add")?;
    // The standard library starts these with `posix_spawn`. The output is not even read.
    let bare = || {
        for test in 0..TESTS {
            let input = File::open(bench.path(&format!("tests/{test}.in")))?;
            if !Command::new(&binary).stdin(input).stdout(Stdio::null()).status()?.success() {
                return Err("the program failed".into());
            }
        }
        Ok(())
    };
    let judge = |tier| {
        move || {
            bench.rinkside(&format!("judge add.cpp -p tests -j 1 --sandbox {tier}"), 0).map(drop)
        }
    };
    race_on_one_core(&[
        ("2,000 bare spawns", &bare),
        ("rinkside judge, container", &judge("container")),
        ("rinkside judge, landlock", &judge("landlock")),
    ])
}
