//! The command line: it parses, calls a job and prints. No other folder prints or exits.
//!
//! Scripts rely on the names of the commands and their options: add to them, and never change one.

mod build;
mod compare;
mod completions;
mod console;
mod contest;
mod doctor;
mod export;
mod r#gen;
mod grow;
mod harden;
mod infer;
mod judge;
mod listen;
mod man;
mod new;
mod options;
mod replay;
mod report;
mod schema;
mod shrink;
mod solve;
mod status;
mod stress;
mod validate;
mod verify;
mod watch;
mod worker;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::report::json;
use crate::util::{Error, Result, text};
use console::Console;
use options::{Context, Global};
use status::Status;

const EXIT_STATUS: &str = "Exit status: 0 all is well; 1 a finding (a rejected submission, a counterexample, a failed \
verification, a proven hole); 2 wrong usage, an invalid input or a broken package; 3 the host failed.";

/// Prepare contest tests, judge solutions safely, and reproduce a failing seed
#[derive(Parser)]
#[command(name = "rinkside", version, after_help = EXIT_STATUS, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    /// Build and validate the tests, then hold every solution and pitfall to what the package says
    #[command(after_help = "Example: rinkside verify problems/rink")]
    Verify(verify::Args),
    /// Generate, validate and answer the tests
    #[command(after_help = "Example: rinkside build problems/rink --out tests")]
    Build(build::Args),
    /// Compile and judge submissions
    #[command(after_help = "Example: rinkside judge alice.cpp bob.py -p problems/rink")]
    Judge(judge::Args),
    /// Validate one input and print the reference answer
    #[command(after_help = "Example: printf '1 2\\nGD\\n' | rinkside solve -p problems/rink")]
    Solve(solve::Args),
    /// Print one generated input, or list the built-in families
    #[command(after_help = "Example: rinkside gen 'rink.planted rows=4 cols=5' --seed 7")]
    Gen(r#gen::Args),
    /// Print an input spec, guessed from the tests and the validator
    #[command(after_help = "Example: rinkside infer my-problem > input.spec")]
    Infer(infer::Args),
    /// Search for an input on which a program fails, and shrink it
    #[command(
        after_help = "Example: rinkside stress fast.cpp --ref slow.py --gen 'gen.py 10 {seed}'"
    )]
    Stress(stress::Args),
    /// Make one input again from its seed, and judge a program on it
    #[command(
        after_help = "Example: rinkside replay fast.cpp --ref slow.py --gen gen.py --seed 1234"
    )]
    Replay(replay::Args),
    /// Make a failing input small
    #[command(
        after_help = "Example: rinkside shrink fast.cpp big.in --ref slow.py --validator input.spec"
    )]
    Shrink(shrink::Args),
    /// Build a strong test set from the validator and the accepted solutions
    #[command(after_help = "Example: rinkside grow my-problem --apply")]
    Grow(grow::Args),
    /// Find wrong programs that pass the tests, and the inputs that stop them
    #[command(after_help = "Example: rinkside harden problems/rink --apply")]
    Harden(harden::Args),
    /// Check inputs, exactly as they are, against the validators
    #[command(after_help = "Example: rinkside validate tests/*.in --validator input.spec")]
    Validate(validate::Args),
    /// Check an output against an answer
    #[command(after_help = "Example: rinkside compare 1.ans mine.out --checker float:1e-6")]
    Compare(compare::Args),
    /// Write a self-contained package for a contest system
    #[command(after_help = "Example: rinkside export problems/rink --to domjudge --out rink.zip")]
    Export(export::Args),
    /// Write one self-contained HTML page about a package
    #[command(after_help = "Example: rinkside report problems/rink --out rink.html")]
    Report(report::Args),
    /// Judge the jobs that `judge --queue` sends
    #[command(after_help = "Example: rinkside worker --queue redis://queue.internal")]
    Worker(worker::Args),
    /// Receive problems from the Competitive Companion browser extension
    #[command(after_help = "Example: rinkside listen ~/contests")]
    Listen(listen::Args),
    /// Start a package that verifies as it stands
    #[command(after_help = "Example: rinkside new my-problem")]
    New(new::Args),
    /// Show the toolchains found, the sandbox tier, and how to get what is missing
    #[command(after_help = "Example: rinkside doctor")]
    Doctor,
    /// Print a script that completes commands and options in a shell
    #[command(
        after_help = "Example: rinkside completions bash > ~/.local/share/bash-completion/completions/rinkside"
    )]
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    #[command(after_help = "Example: rinkside man | man -l -")]
    Man,
    /// Print a JSON Schema of problem.toml, for editors
    #[command(after_help = "Example: rinkside schema > problem.schema.json")]
    Schema,
}

pub fn main() -> ExitCode {
    let status = match Cli::try_parse() {
        Ok(Cli { command, global }) => {
            let context = Context { console: Console::new(global.json), global };
            run(&context, command).unwrap_or_else(|error| {
                context.console.fail(&error);
                error.kind.into()
            })
        }
        Err(complaint) => explain_usage(&complaint),
    };
    ExitCode::from(status as u8)
}

fn run(context: &Context, command: Command) -> Result<Status> {
    match command {
        Command::Verify(args) => verify::run(context, args),
        Command::Build(args) => build::run(context, args),
        Command::Judge(args) => judge::run(context, args),
        Command::Solve(args) => solve::run(context, args),
        Command::Gen(args) => r#gen::run(context, args),
        Command::Infer(args) => infer::run(context, args),
        Command::Stress(args) => stress::run(context, args),
        Command::Replay(args) => replay::run(context, args),
        Command::Shrink(args) => shrink::run(context, args),
        Command::Grow(args) => grow::run(context, args),
        Command::Harden(args) => harden::run(context, args),
        Command::Validate(args) => validate::run(context, args),
        Command::Compare(args) => compare::run(context, args),
        Command::Export(args) => export::run(context, args),
        Command::Report(args) => report::run(context, args),
        Command::Worker(args) => worker::run(context, args),
        Command::Listen(args) => listen::run(context, args),
        Command::New(args) => new::run(context, args),
        Command::Doctor => doctor::run(context),
        Command::Completions { shell } => completions::run(context, shell, Cli::command()),
        Command::Man => man::run(context, Cli::command()),
        Command::Schema => schema::run(context),
    }
}

fn explain_usage(complaint: &clap::Error) -> Status {
    let said = complaint.to_string();
    // Only a mistake repeats what was typed.
    let safe = if complaint.use_stderr() { text::without_passwords(&said) } else { said.clone() };
    if safe == said {
        let _ = complaint.print();
    } else {
        Console::new(false).note(&safe);
    }
    if !complaint.use_stderr() {
        return Status::Fine;
    }
    let has_spare_file = complaint.kind() == clap::error::ErrorKind::UnknownArgument
        && !complaint.to_string().contains("argument '-");
    if has_spare_file && std::env::args_os().any(|argument| argument == "stress") {
        Console::new(false).note("help: the other two files go after options: stress SOURCE --ref REFERENCE --gen GENERATOR\n");
    }
    let error = Error::usage(safe.trim().trim_start_matches("error: "));
    let console = Console::new(std::env::args_os().any(|argument| argument == "--json"));
    let _ = console.document(|| serde_json::json!({ "error": json::error(&error) }));
    Status::Broken
}
