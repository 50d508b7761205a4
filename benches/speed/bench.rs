//! A scratch folder, and fair timing of several contenders.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
pub type Contender<'a> = (&'a str, &'a dyn Fn() -> Result<()>);

const ROUNDS: usize = 7;

pub struct Bench(tempfile::TempDir);

impl Bench {
    pub fn new() -> Result<Self> {
        Ok(Self(tempfile::tempdir()?))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().ok_or("no folder")?)?;
        Ok(fs::write(path, contents)?)
    }

    /// Runs a command that has to exit with `status`, and returns what it printed.
    pub fn run(&self, program: &str, arguments: &str, status: i32) -> Result<String> {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("RINKSIDE_CACHE_DIR", self.path("cache"));
        let output = command.args(shlex::split(arguments).ok_or("bad quoting")?).output()?;
        let printed = String::from_utf8(output.stdout)?;
        if output.status.code() != Some(status) {
            return Err(format!(
                "{program} {arguments}: {printed}{}",
                String::from_utf8(output.stderr)?
            )
            .into());
        }
        Ok(printed)
    }

    pub fn rinkside(&self, arguments: &str, status: i32) -> Result<String> {
        self.run(env!("CARGO_BIN_EXE_rinkside"), arguments, status)
    }

    /// Builds `NAME.cpp` into `NAME` with the compiler and flags that Rinkside uses.
    pub fn compile_like_rinkside(&self, name: &str) -> Result<PathBuf> {
        let doctor: serde_json::Value = serde_json::from_str(&self.rinkside("doctor --json", 0)?)?;
        let mut languages = doctor["languages"].as_array().into_iter().flatten();
        let cpp = languages.find(|language| language["id"] == "cpp").ok_or("no C++")?;
        let flags: Vec<String> = serde_json::from_value(cpp["flags"].clone())?;
        self.run(
            cpp["tool"].as_str().ok_or("no C++")?,
            &format!("{} {name}.cpp -o {name}", flags.join(" ")),
            0,
        )?;
        Ok(self.path(name))
    }
}

/// Prints each contender's median wall time on one core, and its ratio to the first's. They take
/// turns, after a round that warms the caches, so that a slow spell of the host hits them alike.
pub fn race_on_one_core(contenders: &[Contender<'_>]) -> Result<()> {
    let (all_cores, mut one_core) = (sched_getaffinity(None)?, CpuSet::new());
    one_core.set(sched_getcpu());
    sched_setaffinity(None, &one_core)?;
    let mut times = vec![Vec::new(); contenders.len()];
    for round in 0..=ROUNDS {
        for ((_, contender), times) in contenders.iter().zip(&mut times) {
            let started = Instant::now();
            contender()?;
            times.extend((round > 0).then(|| started.elapsed()));
        }
    }
    sched_setaffinity(None, &all_cores)?;
    let median = |mut times: Vec<Duration>| {
        times.sort();
        times[ROUNDS / 2].as_secs_f64()
    };
    let medians: Vec<f64> = times.into_iter().map(median).collect();
    for ((name, _), seconds) in contenders.iter().zip(&medians) {
        println!("  {name:<44} {:>9.1} ms {:>6.2}×", seconds * 1000.0, seconds / medians[0]);
    }
    Ok(())
}
