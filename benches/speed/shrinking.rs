//! Shrinking each rink pitfall from many full-size rinks, on all cores.

use std::time::Instant;

use crate::bench::{Bench, Result};

const STARTS: u64 = 10;

pub fn rinks(bench: &Bench) -> Result<()> {
    bench.rinkside("new rink --from rink", 0)?;
    let mut sources = std::fs::read_dir(bench.path("rink/pitfalls"))?
        .map(|entry| Ok(entry?.file_name()))
        .collect::<Result<Vec<_>>>()?;
    sources.sort();
    for source in sources.iter().map(|name| name.to_string_lossy()) {
        let family = if source.starts_with("reachable") { "sealed" } else { "planted" };
        let (mut most_cells, mut longest) = (0, 0.0_f64);
        for seed in 0..STARTS {
            let (program, input) =
                (format!("rink/pitfalls/{source} -p rink"), format!("{source}-{seed}.in"));
            let recipe = format!("rink.{family} rows=2..10 cols=2..10 cells=20");
            bench.rinkside(
                &format!(
                    "stress {program} --gen '{recipe}' --seed {seed} --no-shrink --out {input}"
                ),
                1,
            )?;
            let started = Instant::now();
            let found = bench.rinkside(&format!("shrink {program} {input} --json"), 1)?;
            longest = longest.max(started.elapsed().as_secs_f64());
            let found: serde_json::Value = serde_json::from_str(&found)?;
            let shrunk = found["failure"]["shrunk"]["input"].as_str().ok_or("not shrunk")?;
            most_cells = most_cells.max(shrunk.matches(['G', 'D', '.', '#']).count());
        }
        println!("  {source:<26} at worst {most_cells:>2} cells, {:>4.0} ms", longest * 1000.0);
    }
    Ok(())
}
