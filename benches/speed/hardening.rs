//! `harden` on the rink, from an empty cache and then again.

use std::time::Instant;

use crate::bench::{Bench, Result};

pub fn rink(bench: &Bench) -> Result<()> {
    bench.rinkside("new rink --from rink", 0)?;
    for name in ["cold", "again"] {
        let started = Instant::now();
        let result: serde_json::Value =
            serde_json::from_str(&bench.rinkside("harden rink --json", 0)?)?;
        if result["finished"] != true {
            return Err("harden ran out of time".into());
        }
        println!(
            "  {name:<44} {:>9.1} s  {} mutants",
            started.elapsed().as_secs_f64(),
            result["mutants"]["total"]
        );
    }
    Ok(())
}
