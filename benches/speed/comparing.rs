//! Comparing 100 MB of output by tokens, beside `cmp` and `wc`.

use crate::bench::{Bench, Result, race_on_one_core};

pub fn tokens(bench: &Bench) -> Result<()> {
    let mut answer = String::new();
    for number in (1..).map(|index: u64| index * 2_654_435_761 % 1_000_000_007) {
        answer += &format!("{number}\n");
        if answer.len() >= 100_000_000 {
            break;
        }
    }
    bench.write("answer", &answer)?;
    bench.write("same", &answer)?;
    bench.write("spaced", answer.replace('\n', " "))?;
    let compare = |output| move || bench.rinkside(&format!("compare answer {output}"), 0).map(drop);
    race_on_one_core(&[
        ("cmp", &|| bench.run("cmp", "answer same", 0).map(drop)),
        ("rinkside compare, equal bytes", &compare("same")),
    ])?;
    race_on_one_core(&[
        ("wc -w on both", &|| bench.run("env", "LC_ALL=C wc -w answer spaced", 0).map(drop)),
        ("rinkside compare, other spacing", &compare("spaced")),
    ])
    .map(drop)
}
