//! A scratch folder, and fair timing of several contenders.

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
pub type Contender<'a> = (&'a str, &'a dyn Fn() -> Result<()>);

pub const ADD: &str = "#include <cstdio>\nint main() { int a, b; if (std::scanf(\"%d %d\", &a, &b) == 2) std::printf(\"%d\\n\", a + b); }";
const ROUNDS: RangeInclusive<usize> = 5..=25;
/// Quick contenders get more rounds, for this long.
const PATIENCE: Duration = Duration::from_secs(45);
const PEERS: &str = "online-judge-tools==11.5.1 bapctools==2026.10.0 problemtools==1.20260907 graphillion==2.1 setuptools";

/// `BENCH_BINARY` names another build, such as an earlier release, to compare with.
pub fn binary() -> String {
    std::env::var("BENCH_BINARY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_rinkside").to_owned())
}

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

    pub fn command(&self, program: &str, arguments: &str) -> Result<Command> {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("RINKSIDE_CACHE_DIR", self.path("cache"));
        command.args(shlex::split(arguments).ok_or("bad quoting")?);
        Ok(command)
    }

    /// Runs a command that has to exit with `status`, and returns what it printed.
    pub fn run(&self, program: &str, arguments: &str, status: i32) -> Result<String> {
        let output = self.command(program, arguments)?.output()?;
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
        self.run(&binary(), arguments, status)
    }

    /// Of the `rinkside` process itself, in MiB, as last seen before it ended.
    pub fn peak_memory(&self, arguments: &str) -> Result<f64> {
        let mut command = self.command(&binary(), arguments)?;
        let (mut judge, mut peak) = (command.stdout(Stdio::null()).spawn()?, 0.0);
        while judge.try_wait()?.is_none() {
            let status = fs::read_to_string(format!("/proc/{}/status", judge.id()))?;
            let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
            peak =
                line.and_then(|line| line.split_whitespace().next()?.parse().ok()).unwrap_or(peak);
            std::thread::sleep(Duration::from_millis(1));
        }
        if judge.wait()?.success() {
            Ok(peak / 1024.0)
        } else {
            Err(format!("{arguments} failed").into())
        }
    }

    /// The folder of the other tools' commands, which are installed on first use.
    pub fn peers(&self) -> Result<String> {
        let home = concat!(env!("CARGO_TARGET_TMPDIR"), "/peers");
        if !Path::new(home).join("bin/verifyproblem").exists() {
            self.run("python3", &format!("-m venv {}", shlex::try_quote(home)?), 0)?;
            self.run(&format!("{home}/bin/pip"), &format!("install --quiet {PEERS}"), 0)?;
        }
        Ok(format!("{home}/bin"))
    }

    /// `count` tests for `ADD`.
    pub fn additions(&self, folder: &str, count: usize, answer_extension: &str) -> Result<()> {
        (0..count).try_for_each(|test| {
            self.write(&format!("{folder}/{test}.in"), format!("{test} 1\n"))?;
            self.write(&format!("{folder}/{test}.{answer_extension}"), format!("{}\n", test + 1))
        })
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

/// Runs `work`, and all that it starts, on one core.
pub fn on_one_core<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let (all_cores, mut one_core) = (sched_getaffinity(None)?, CpuSet::new());
    one_core.set(sched_getcpu());
    sched_setaffinity(None, &one_core)?;
    let result = work();
    sched_setaffinity(None, &all_cores)?;
    result
}

pub fn seconds(work: &dyn Fn() -> Result<()>) -> Result<f64> {
    let started = Instant::now();
    work().map(|()| started.elapsed().as_secs_f64())
}

pub fn show(name: &str, seconds: f64, ratio: f64) {
    println!("  {name:<44} {:>9.1} ms {ratio:>7.2}×", seconds * 1000.0);
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints each contender's median wall time, which it returns, and its median ratio to the first in the
/// same round, since a slow spell of the host hits a round's contenders alike. One round warms the caches.
pub fn race(contenders: &[Contender<'_>]) -> Result<Vec<f64>> {
    let round = || contenders.iter().map(|(_, work)| seconds(work)).collect::<Result<Vec<_>>>();
    round()?;
    let (started, mut rounds) = (Instant::now(), Vec::new());
    while rounds.len() < *ROUNDS.start()
        || rounds.len() < *ROUNDS.end() && started.elapsed() < PATIENCE
    {
        rounds.push(round()?);
    }
    let results = contenders.iter().enumerate().map(|(own, (name, _))| {
        let time = median(rounds.iter().map(|times| times[own]));
        show(name, time, median(rounds.iter().map(|times| times[own] / times[0])));
        time
    });
    Ok(results.collect())
}

pub fn race_on_one_core(contenders: &[Contender<'_>]) -> Result<Vec<f64>> {
    on_one_core(|| race(contenders))
}

/// The standard library starts it with `posix_spawn`. The output is not even read.
pub fn spawn_bare(binary: &Path, arguments: &[&str], input: &Path) -> Result<()> {
    let status = Command::new(binary)
        .args(arguments)
        .stdin(fs::File::open(input)?)
        .stdout(Stdio::null())
        .status()?;
    if status.success() { Ok(()) } else { Err("the program failed".into()) }
}
