//! Speed as ratios to a baseline that is measured in the same run: `cargo bench [-- NAME]`.

mod bench;
mod comparing;
mod editing;
mod growing;
mod hardening;
mod interacting;
mod judging;
mod problems;
mod rejudging;
mod scaling;
mod shrinking;
mod stressing;
mod validating;

use bench::{Bench, Result};

type Group = fn(&Bench) -> Result<()>;
const GROUPS: [(&str, Group); 16] = [
    ("judging", judging::tiny_tests),
    ("stress-compiled", stressing::compiled),
    ("stress-python", stressing::python),
    ("cores", scaling::cores),
    ("sizes", scaling::sizes),
    ("unchanged", editing::unchanged),
    ("edited", editing::edited),
    ("comparing", comparing::tokens),
    ("interacting", interacting::exchanges),
    ("validating", validating::integers),
    ("shrinking", shrinking::rinks),
    ("hardening", hardening::rink),
    ("growing", growing::rink),
    ("problems", problems::references),
    ("bulk", rejudging::memory),
    ("queue", rejudging::queue),
];

fn main() -> Result<()> {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, group) in GROUPS {
        if wanted.is_empty() || wanted.iter().any(|word| name.contains(word)) {
            println!("{name}");
            group(&Bench::new()?)?;
        }
    }
    Ok(())
}
