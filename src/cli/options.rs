//! The options that several commands share.

use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};

use super::console::Console;
use crate::generators::MAX_DERIVED_SEED;
use crate::host::{HostSettings, Tier};
use crate::jobs::options::PackageOptions;
use crate::judge::Locking;
use crate::problem::ProblemLimits;
use crate::util::limits;

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Global {
    /// Programs to run at once [default: the number of cores]
    #[arg(short, long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Print one JSON document on standard output
    #[arg(long, global = true)]
    pub json: bool,
    /// List every test
    #[arg(short, long, global = true)]
    pub verbose: bool,
    /// How to isolate programs
    #[arg(long, global = true, value_name = "TIER", default_value = "auto")]
    pub sandbox: SandboxChoice,
    /// Add to or override the table of languages
    #[arg(long, global = true, value_name = "FILE")]
    pub languages: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SandboxChoice {
    Auto,
    Container,
    Landlock,
    None,
}

#[derive(Args)]
pub struct DebugBuild {
    /// Build with sanitizers and library checks, so that a crash names its line
    #[arg(long)]
    pub sanitize: bool,
}

#[derive(Args)]
pub struct LockFlags {
    /// Fail if tests.lock is missing or out of date
    #[arg(long)]
    pub locked: bool,
    /// Accept that unchanged recipes now give other inputs or answers
    #[arg(long, conflicts_with_all = ["locked", "reference", "recipe"])]
    pub update_lock: bool,
}

impl LockFlags {
    pub fn locking(&self) -> Option<Locking> {
        self.locked.then_some(Locking::Frozen).or(self.update_lock.then_some(Locking::Update))
    }
}

#[derive(Args)]
pub struct ExtraTests {
    /// How many tests --gen adds
    #[arg(long, value_name = "N", default_value_t = 20, requires = "recipe", value_parser = value_parser!(u32).range(1..=limits::TEST_COUNT as i64))]
    pub count: u32,
}

#[derive(Args)]
#[command(next_help_heading = "Package options")]
pub struct Overrides {
    /// The package [default: the enclosing one]
    #[arg(short, long, value_name = "PKG")]
    pub package: Option<PathBuf>,
    /// The reference solution
    #[arg(long = "ref", value_name = "SOURCE")]
    pub reference: Option<PathBuf>,
    /// A built-in family, `spec`, or a source file with arguments: 'gen.py 10 {seed}'
    #[arg(long = "gen", value_name = "RECIPE")]
    pub recipe: Option<String>,
    /// An input spec, or a program that reads an input and exits with 0 or 42 if it is valid
    #[arg(long, value_name = "FILE")]
    pub validator: Vec<PathBuf>,
    /// tokens, caseless, exact, unordered, float:1e-6, or a program (testlib:, kattis: or cms: states its kind)
    #[arg(long, value_name = "NAME|SOURCE")]
    pub checker: Option<String>,
    /// CPU time for each test [default: the package's, or 2]
    #[arg(long, value_name = "SECONDS", value_parser = time_limit)]
    pub time_limit: Option<Duration>,
    /// Memory for each test [default: the package's, or 256]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u64).range(1..=limits::MAX_MEMORY_MIB))]
    pub memory_limit: Option<u64>,
    /// Output for each test [default: the package's, or 8, or twice the answer]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u64).range(1..=limits::MAX_OUTPUT_MIB))]
    pub output_limit: Option<u64>,
    /// CPU time for a generator, validator or checker, or the reference [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = time_limit)]
    pub helper_time_limit: Option<Duration>,
    /// Let programs start other processes
    #[arg(long)]
    pub processes: bool,
}

impl Overrides {
    /// For a job that is about new inputs, and not about the package's tests.
    pub fn for_new_inputs(self, named: Option<PathBuf>) -> PackageOptions {
        PackageOptions { needs_no_tests: true, ..self.options(named) }
    }

    /// `named` is a package that is given without `-p`.
    pub fn options(self, named: Option<PathBuf>) -> PackageOptions {
        PackageOptions {
            package: named.or(self.package),
            reference: self.reference,
            recipe: self.recipe,
            validators: self.validator,
            checker: self.checker,
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            helper_time_limit: self.helper_time_limit,
            processes: self.processes,
            ..PackageOptions::default()
        }
    }
}

fn number(text: &str) -> Result<f64, String> {
    text.parse().map_err(|_| "expected a number of seconds, such as 1.5".to_owned())
}

fn time_limit(text: &str) -> Result<Duration, String> {
    ProblemLimits::seconds(number(text)?)
}

pub fn duration(text: &str) -> Result<Duration, String> {
    Duration::try_from_secs_f64(number(text)?)
        .map_err(|_| "expected a number of seconds, at least 0".to_owned())
}

/// What every command is given.
pub struct Context {
    pub global: Global,
    pub console: Console,
}

impl Context {
    pub fn host(&self) -> HostSettings<'_> {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let tier = match self.global.sandbox {
            SandboxChoice::Auto => None,
            SandboxChoice::Container => Some(Tier::Container),
            SandboxChoice::Landlock => Some(Tier::Landlock),
            SandboxChoice::None => Some(Tier::None),
        };
        let (jobs, languages) =
            (self.global.jobs.map_or_else(cores, usize::from), self.global.languages.clone());
        HostSettings { jobs, tier, languages, progress: &self.console }
    }
}

pub fn fresh_seed() -> u64 {
    rand::random_range(0..=MAX_DERIVED_SEED)
}
