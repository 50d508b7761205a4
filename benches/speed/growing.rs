//! How many of the rink's pitfalls are rejected by tests that `grow` makes without them.

use std::fs;

use crate::bench::{Bench, Result};

const SEEDS: u32 = 3;

pub fn rink(bench: &Bench) -> Result<()> {
    bench.rinkside("new rink --from rink", 0)?;
    bench.write("sample/1.in", "2 2\nGD\n..\n")?;
    bench.write("sample/1.ans", "1\n")?;
    let programs = "--ref rink/solutions/backtrack.rs --validator rink/input.spec";
    for seed in 0..SEEDS {
        // A run would otherwise go on from the one before.
        if seed > 0 {
            fs::remove_dir_all(bench.path("cache"))?;
        }
        bench.rinkside(&format!("grow sample {programs} --seed {seed} --out tests-{seed}"), 0)?;
        let judged = bench.rinkside(&format!("judge rink/pitfalls -p tests-{seed} --json"), 1)?;
        let judged: serde_json::Value = serde_json::from_str(&judged)?;
        let pitfalls = judged["submissions"].as_array().ok_or("no verdicts")?;
        let rejected = pitfalls.iter().filter(|pitfall| pitfall["verdict"] != "AC").count();
        println!("  seed {seed}: {rejected} of {} pitfalls are rejected", pitfalls.len());
    }
    Ok(())
}
