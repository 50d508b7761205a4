//! A long dialogue, beside the same two programs on bare pipes.

use std::process::Command;

use crate::bench::{Bench, Contender, Result, race, race_on_one_core};

const INTERACTOR: &str = "#include <cstdio>\nint main() { for (int n = 100000, got; n >= 0; n--) { std::printf(\"%d\\n\", n); std::fflush(stdout);\n if (std::scanf(\"%d\", &got) != 1 || got != n + 1) return 43; } return 42; }";
const SOLUTION: &str = "#include <cstdio>\nint main() { for (int n = 1; n && std::scanf(\"%d\", &n) == 1; std::fflush(stdout)) std::printf(\"%d\\n\", n + 1); }";

pub fn exchanges(bench: &Bench) -> Result<()> {
    bench.write("p/interactor.cpp", INTERACTOR)?;
    bench.write("p/solution.cpp", SOLUTION)?;
    bench.write(
        "p/problem.toml",
        "interactor = 'interactor.cpp'\nlimits = { time = 5 }\n[[tests]]\nname = 'a'\ninput = ''\n",
    )?;
    let binaries =
        [bench.compile_like_rinkside("p/interactor")?, bench.compile_like_rinkside("p/solution")?];
    let bare = || {
        let (up, down) = (std::io::pipe()?, std::io::pipe()?);
        let mut interactor = Command::new(&binaries[0]).stdin(up.0).stdout(down.1).spawn()?;
        Command::new(&binaries[1]).stdin(down.0).stdout(up.1).status()?;
        if interactor.wait()?.code() == Some(42) {
            Ok(())
        } else {
            Err("the interactor rejected".into())
        }
    };
    let judge = || bench.rinkside("judge p/solution.cpp -p p", 0).map(drop);
    let contenders = |[first, second]: [&'static str; 2]| -> [Contender<'_>; 2] {
        [(first, &bare), (second, &judge)]
    };
    race(&contenders(["bare pipes", "rinkside judge"]))?;
    race_on_one_core(&contenders(["bare pipes, one core", "rinkside judge, one core"])).map(drop)
}
