//! The references of the grid-counting problems, the first of them beside Graphillion.

use crate::bench::{Bench, Result, race_on_one_core};

const PROBLEMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/problems");
const RINK: &str = "rink-large/solutions/frontier.rs";
const SIDE: usize = 13;
/// The edges are in reading order, with which Graphillion is many times faster than by default.
const GRAPHILLION: &str = "\
import sys
from graphillion import GraphSet
n = int(sys.argv[1])
edges = [(a, a + 1) for a in range(n * n) if (a + 1) % n] + [(a, a + n) for a in range(n * n - n)]
GraphSet.set_universe(sorted(edges), traversal='as-is')
print(GraphSet.paths(0, n * n - 1, is_hamilton=True).len())
";

pub fn references(bench: &Bench) -> Result<()> {
    let ice = vec![".".repeat(SIDE); SIDE].join("\n");
    let rink = format!("{SIDE} {SIDE}\nG{}D\n", &ice[1..ice.len() - 1]);
    bench.write("rink.in", &rink)?;
    bench.write("count.py", GRAPHILLION)?;
    bench.write("frontier.rs", std::fs::read(format!("{PROBLEMS}/{RINK}"))?)?;
    bench.run("rustc", "-O --edition 2021 frontier.rs", 0)?;
    let python = format!("{}/python", bench.peers()?);
    let ours = || bench.run("sh", "-c './frontier < rink.in'", 0);
    let theirs = || bench.run(&python, &format!("count.py {SIDE}"), 0);
    if ours()? != theirs()? {
        return Err("the two counts differ".into());
    }
    race_on_one_core(&[
        ("rink-large's reference, open 13×13", &|| ours().map(drop)),
        ("Graphillion", &|| theirs().map(drop)),
    ])?;
    for (name, source, input) in [
        ("rink-large, open 13×13", RINK, rink.as_str()),
        ("trails, 10×10", "trails/solutions/sweep.rs", "10 10\n"),
        ("trails, 11×11", "trails/solutions/sweep.rs", "11 11\n"),
        ("ants, 14×14", "ants/solutions/cycle_covers.rs", "14 14\n"),
    ] {
        bench.write("reference.rs", std::fs::read(format!("{PROBLEMS}/{source}"))?)?;
        bench.write("t/1.in", input)?;
        let command =
            "judge reference.rs -p t --ref reference.rs --time-limit 60 --memory-limit 1024 --json";
        let document: serde_json::Value = serde_json::from_str(&bench.rinkside(command, 0)?)?;
        let figure =
            |key: &str| document["submissions"][0]["tests"][0][key].as_f64().unwrap_or(f64::NAN);
        println!(
            "  {name:<44} {:>9.1} ms {:>6.0} MiB",
            figure("cpu_ms"),
            figure("memory_kib") / 1024.0
        );
    }
    Ok(())
}
