//! The command line. Scripts rely on these names: add to them, and never change one.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};

use crate::formats::native::templates;
use crate::problem::ProblemLimits;
use crate::util::limits;

const EXIT_STATUS: &str = "Exit status: 0 all is well; 1 a finding (a rejected submission, a counterexample, a failed \
verification, a proven hole); 2 wrong usage, an invalid input or a broken package; 3 the host failed.";

/// Prepare contest tests, judge solutions safely, and reproduce a failing seed
#[derive(Parser)]
#[command(name = "rinkside", version, after_help = EXIT_STATUS, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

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

#[derive(Subcommand)]
pub enum Command {
    /// Build and validate the tests, then hold every solution and pitfall to what the package says
    #[command(after_help = "Example: rinkside verify problems/rink")]
    Verify(Verify),
    /// Generate, validate and answer the tests
    #[command(after_help = "Example: rinkside build problems/rink --out tests")]
    Build(Build),
    /// Compile and judge submissions
    #[command(after_help = "Example: rinkside judge alice.cpp bob.py -p problems/rink")]
    Judge(Judge),
    /// Validate one input and print the reference answer
    #[command(after_help = "Example: printf '1 2\\nGD\\n' | rinkside solve -p problems/rink")]
    Solve(Solve),
    /// Print one generated input, or list the built-in families
    #[command(after_help = "Example: rinkside gen 'rink.planted rows=4 cols=5' --seed 7")]
    Gen(Gen),
    /// Search for an input on which a program fails, and shrink it
    #[command(
        after_help = "Example: rinkside stress fast.cpp --ref slow.py --gen 'gen.py 10 {seed}'"
    )]
    Stress(Stress),
    /// Make one input again from its seed, and judge a program on it
    #[command(
        after_help = "Example: rinkside replay fast.cpp --ref slow.py --gen gen.py --seed 1234"
    )]
    Replay(Replay),
    /// Make a failing input small
    #[command(
        after_help = "Example: rinkside shrink fast.cpp big.in --ref slow.py --validator input.spec"
    )]
    Shrink(Shrink),
    /// Find wrong programs that pass the tests, and the inputs that stop them
    #[command(after_help = "Example: rinkside harden problems/rink --apply")]
    Harden(Harden),
    /// Check inputs, exactly as they are, against the validators
    #[command(after_help = "Example: rinkside validate tests/*.in --validator input.spec")]
    Validate(Validate),
    /// Check an output against an answer
    #[command(after_help = "Example: rinkside compare 1.ans mine.out --checker float:1e-6")]
    Compare(Compare),
    /// Write a self-contained package for a contest system
    #[command(after_help = "Example: rinkside export problems/rink --to domjudge --out rink.zip")]
    Export(Export),
    /// Write one self-contained HTML page about a package
    #[command(after_help = "Example: rinkside report problems/rink --out rink.html")]
    Report(Report),
    /// Judge the jobs that `judge --queue` sends
    #[command(after_help = "Example: rinkside worker --queue redis://queue.internal")]
    Worker(Worker),
    /// Start a package that verifies as it stands
    #[command(after_help = "Example: rinkside new my-problem")]
    New(New),
    /// Show the toolchains found, the sandbox tier, and how to get what is missing
    #[command(after_help = "Example: rinkside doctor")]
    Doctor,
    /// Print a script that completes commands and options in a shell
    #[command(
        after_help = "Example: rinkside completions bash > ~/.local/share/bash-completion/completions/rinkside"
    )]
    Completions { shell: clap_complete::Shell },
    /// Print a JSON Schema of problem.toml, for editors
    #[command(after_help = "Example: rinkside schema > problem.schema.json")]
    Schema,
}

#[derive(Args)]
pub struct Verify {
    /// Packages, or folders of packages [default: the enclosing package]
    #[arg(value_name = "PKG")]
    pub packages: Vec<PathBuf>,
    /// Run every solution, even if nothing that it depends on has changed
    #[arg(long)]
    pub rerun: bool,
    /// Also write the results to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Run again whenever a file is saved, failing tests first
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub lock: LockFlags,
    #[command(flatten)]
    pub extra: ExtraTests,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct Build {
    /// The package [default: the enclosing one]
    #[arg(value_name = "PKG", conflicts_with = "package")]
    pub path: Option<PathBuf>,
    /// Write NAME.in and NAME.ans into this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace files in the way that no build wrote
    #[arg(long, requires = "out")]
    pub force: bool,
    #[command(flatten)]
    pub lock: LockFlags,
    #[command(flatten)]
    pub extra: ExtraTests,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct Judge {
    /// The submissions, or folders of them
    #[arg(value_name = "SOURCE", required_unless_present = "list")]
    pub sources: Vec<PathBuf>,
    /// Go on after the first failing test
    #[arg(long)]
    pub all_tests: bool,
    /// Run only this test or plan entry; can be repeated
    #[arg(long = "test", value_name = "NAME")]
    pub tests: Vec<String>,
    /// Fail if tests.lock is missing or out of date
    #[arg(long)]
    pub locked: bool,
    /// Run again whenever a file is saved, failing tests first
    #[arg(long, conflicts_with_all = ["out", "queue", "list"])]
    pub watch: bool,
    #[command(flatten)]
    pub build: DebugBuild,
    #[command(flatten)]
    pub extra: ExtraTests,
    #[command(flatten)]
    pub bulk: Bulk,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct DebugBuild {
    /// Build with sanitizers and library checks, so that a crash names its line
    #[arg(long)]
    pub sanitize: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Many submissions")]
pub struct Bulk {
    /// Judge the rows of this CSV file: problem,source; -p is then a folder of packages
    #[arg(long, value_name = "FILE")]
    pub list: Option<PathBuf>,
    /// Write results.csv and results.json here; after an interruption, go on from there
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// List the verdicts that differ from this earlier --out folder or --json file
    #[arg(long, value_name = "PATH")]
    pub compare: Option<PathBuf>,
    /// Have the workers of this Valkey or Redis server do the judging
    #[arg(long, value_name = "URL")]
    pub queue: Option<String>,
    /// How long to wait for a worker that can take a job, or for a lost server
    #[arg(long, value_name = "S", value_parser = duration, default_value = "60", requires = "queue")]
    pub wait: Duration,
}

#[derive(Args)]
pub struct Worker {
    /// redis://HOST, or rediss://HOST for TLS; RINKSIDE_QUEUE_PASSWORD can hold the password
    #[arg(long, value_name = "URL")]
    pub queue: String,
    /// What results call this worker [default: the host's name]
    #[arg(long)]
    pub name: Option<String>,
    /// Take only these languages [default: all that work here]
    #[arg(long, value_name = "ID,ID", value_delimiter = ',')]
    pub only: Vec<String>,
}

#[derive(Args)]
pub struct Report {
    /// The package [default: the enclosing one]
    #[arg(value_name = "PKG", conflicts_with = "package")]
    pub path: Option<PathBuf>,
    /// The page to write; only an earlier one is replaced
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Write only the statement and its samples, for contestants
    #[arg(long)]
    pub statement: bool,
    /// Run every solution, even if nothing that it depends on has changed
    #[arg(long, conflicts_with = "statement")]
    pub rerun: bool,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct Solve {
    /// The input [default: standard input]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct Gen {
    /// A built-in family, `spec` or a source file, with its arguments
    #[arg(value_name = "RECIPE", required_unless_present_any = ["list", "recipe"], conflicts_with = "recipe", allow_negative_numbers = true)]
    pub words: Vec<String>,
    /// The seed [default: a fresh one, shown on standard error]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// List the built-in families and their parameters
    #[arg(long, conflicts_with_all = ["words", "seed"])]
    pub list: bool,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct Stress {
    /// The program under suspicion
    pub source: PathBuf,
    /// Decides every input of the search [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Stop after this many inputs [default, with no --seconds: 5000, or 30 seconds]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub iterations: Option<u32>,
    /// Stop after this long
    #[arg(long, value_name = "S", value_parser = duration)]
    pub seconds: Option<Duration>,
    /// Report the failing input as it was found
    #[arg(long)]
    pub no_shrink: bool,
    #[command(flatten)]
    pub build: DebugBuild,
    #[command(flatten)]
    pub after: AfterFailure,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct Replay {
    /// The program to judge
    pub source: PathBuf,
    /// The seed of the input, as a failure shows it
    #[arg(long, value_name = "N", required_unless_present = "input")]
    pub seed: Option<u64>,
    /// Use this file, or `-` for standard input, instead of a seed
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "hash"])]
    pub input: Option<PathBuf>,
    /// Shrink the input if it fails
    #[arg(long)]
    pub shrink: bool,
    /// Stop if the SHA-256 of the input does not start with this
    #[arg(long, value_name = "HEX")]
    pub hash: Option<String>,
    #[command(flatten)]
    pub build: DebugBuild,
    #[command(flatten)]
    pub after: AfterFailure,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct Shrink {
    /// The program that fails
    pub source: PathBuf,
    /// The input on which it fails, or `-` for standard input
    pub file: PathBuf,
    /// The same as --shrink-seconds
    #[arg(long, value_name = "S", value_parser = duration, conflicts_with = "shrink_seconds")]
    pub seconds: Option<Duration>,
    #[command(flatten)]
    pub build: DebugBuild,
    #[command(flatten)]
    pub after: AfterFailure,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct Harden {
    /// The package [default: the enclosing one]
    #[arg(value_name = "PKG", conflicts_with = "package")]
    pub path: Option<PathBuf>,
    /// Add the tests that stop every hole to the package
    #[arg(long)]
    pub apply: bool,
    /// Write those tests and the mutants that they stop into this new folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Stop after this long; the next run goes on from there
    #[arg(long, value_name = "S", value_parser = duration, default_value = "300")]
    pub seconds: Duration,
    /// Decides the order of the mutants and every new input
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Try each program that passes the tests on up to this many new inputs
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub inputs: u32,
    /// Shrink each input for at most this long
    #[arg(long, value_name = "S", value_parser = duration, default_value = "5")]
    pub shrink_seconds: Duration,
    /// Mutate this solution instead of all the accepted ones; can be repeated
    #[arg(long, value_name = "SOURCE", conflicts_with = "no_mutants")]
    pub mutate: Vec<PathBuf>,
    /// Try only real programs
    #[arg(long)]
    pub no_mutants: bool,
    /// Also try to break this submission, or all those in this folder; can be repeated
    #[arg(long, value_name = "PATH")]
    pub suspects: Vec<PathBuf>,
    /// Also search for an input on which this solution is too slow; can be repeated
    #[arg(long, value_name = "SOURCE")]
    pub slow: Vec<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct Validate {
    /// The inputs [default: standard input]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Hold them to this group of the spec
    #[arg(long, value_name = "NAME")]
    pub group: Option<String>,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct Compare {
    /// The right answer
    pub answer: PathBuf,
    /// What a program printed, or `-` for standard input
    pub output: PathBuf,
    /// The input, for a checker program
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub struct AfterFailure {
    /// Shrink for at most this long
    #[arg(long, value_name = "S", value_parser = duration, default_value = "30")]
    pub shrink_seconds: Duration,
    /// Write the failing input, shrunk if it was, to this new file
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Add the failing input to the package as a test of this name
    #[arg(long, value_name = "NAME")]
    pub save: Option<String>,
}

#[derive(Args)]
pub struct Export {
    /// The package [default: the enclosing one]
    #[arg(value_name = "PKG", conflicts_with = "package")]
    pub path: Option<PathBuf>,
    /// The contest system
    #[arg(long, value_name = "SYSTEM")]
    pub to: System,
    /// The folder or the zip file to create
    #[arg(long, value_name = "PATH")]
    pub out: PathBuf,
    /// Replace an earlier export
    #[arg(long)]
    pub force: bool,
    /// Fail if tests.lock is missing or out of date
    #[arg(long)]
    pub locked: bool,
    #[command(flatten)]
    pub extra: ExtraTests,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum System {
    /// A folder in the legacy format, or a zip file if PATH ends in .zip or .kpp
    Kattis,
    /// A zip file
    Domjudge,
}

#[derive(Args)]
pub struct New {
    /// The folder to create
    pub name: PathBuf,
    /// What to start from: basic, checker, interactive, scored or rink
    #[arg(long, value_name = "TEMPLATE", default_value = templates::DEFAULT)]
    pub from: String,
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
    /// tokens, caseless, exact, unordered, float:1e-6, or a program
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

fn number(text: &str) -> Result<f64, String> {
    text.parse().map_err(|_| "expected a number of seconds, such as 1.5".to_owned())
}

fn time_limit(text: &str) -> Result<Duration, String> {
    ProblemLimits::seconds(number(text)?)
}

fn duration(text: &str) -> Result<Duration, String> {
    Duration::try_from_secs_f64(number(text)?)
        .map_err(|_| "expected a number of seconds, at least 0".to_owned())
}
