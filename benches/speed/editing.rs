//! What a setter waits for after an edit, or after none.

use std::cell::Cell;

use crate::bench::{ADD, Bench, Result, race, spawn_bare};

const SOLUTION: &str = "#include <bits/stdc++.h>\nusing namespace std;\nint main() { vector<int> v(2); cin >> v[0] >> v[1]; sort(v.begin(), v.end()); cout << v[0] + v[1] << endl; }\n";

pub fn unchanged(bench: &Bench) -> Result<()> {
    bench.write("add.cpp", ADD)?;
    bench.write("in", "1 2\n")?;
    let binary = bench.compile_like_rinkside("add")?;
    bench.rinkside("new rink --from rink", 0)?;
    race(&[
        ("40 bare spawns", &|| {
            (0..40).try_for_each(|_| spawn_bare(&binary, &[], &bench.path("in")))
        }),
        ("rinkside verify, nothing changed", &|| bench.rinkside("verify rink", 0).map(drop)),
    ])
    .map(drop)
}

pub fn edited(bench: &Bench) -> Result<()> {
    bench.additions("tests", 10, "ans")?;
    let edits = Cell::new(0);
    let edit_and_judge = || {
        bench.write("a.cpp", format!("{SOLUTION}int edit{};\n", edits.replace(edits.get() + 1)))?;
        bench.rinkside("judge a.cpp -p tests", 0).map(drop)
    };
    edit_and_judge()?;
    race(&[
        ("g++ -O2", &|| bench.run("g++", "-O2 a.cpp", 0).map(drop)),
        ("edit, and rinkside judge", &edit_and_judge),
    ])
    .map(drop)
}
