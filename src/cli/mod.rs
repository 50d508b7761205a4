//! The command line: the only layer that prints or exits.

mod args;
mod bulk;
mod comparing;
mod console;
mod exporting;
mod hardening;
mod hunting;
mod judging;
mod making;
mod overrides;
mod queueing;
mod reporting;
mod setup;
mod verifying;
mod watching;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::formats::JSON_SCHEMA;
use crate::jobs::doctor::diagnose;
use crate::report::{json, terminal};
use crate::util::{Error, ErrorKind, Result, Verdict, text};
use args::{Cli, Command, Global};
use console::Console;

/// The exit status. When several apply, the highest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Fine = 0,
    Finding = 1,
    Broken = 2,
    HostFailed = 3,
}

impl From<&Error> for Status {
    fn from(error: &Error) -> Self {
        match error.kind {
            ErrorKind::Usage | ErrorKind::Package | ErrorKind::TooSlow | ErrorKind::FalseClaim => {
                Self::Broken
            }
            ErrorKind::Toolchain | ErrorKind::Host => Self::HostFailed,
        }
    }
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Fine,
            Verdict::JudgeError => Self::Broken,
            _ => Self::Finding,
        }
    }
}

/// What every command is given.
struct Context {
    global: Global,
    console: Console,
}

pub fn main() -> ExitCode {
    let status = match Cli::try_parse() {
        Ok(Cli { command, global }) => {
            let context = Context { console: Console::new(global.json), global };
            run(&context, command).unwrap_or_else(|error| {
                context.console.fail(&error);
                Status::from(&error)
            })
        }
        Err(complaint) => explain_usage(&complaint),
    };
    ExitCode::from(status as u8)
}

fn run(context: &Context, command: Command) -> Result<Status> {
    match command {
        Command::Verify(args) => verifying::verify(context, &args),
        Command::Judge(args) => judging::judge(context, &args),
        Command::Stress(args) => hunting::stress(context, &args),
        Command::Replay(args) => hunting::replay(context, &args),
        Command::Shrink(args) => hunting::shrink(context, &args),
        Command::Harden(args) => hardening::harden(context, &args),
        Command::Validate(args) => making::validate(context, &args),
        Command::Compare(args) => comparing::compare(context, &args),
        Command::Build(args) => making::build(context, &args),
        Command::Solve(args) => making::solve(context, &args),
        Command::Gen(args) => making::generate(context, &args),
        Command::Export(args) => exporting::export(context, &args),
        Command::New(args) => making::new(context, &args),
        Command::Report(args) => reporting::report(context, &args),
        Command::Worker(args) => queueing::worker(context, &args),
        Command::Doctor => doctor(context),
        Command::Completions { shell } => completions(context, shell),
        Command::Schema => context
            .console
            .stream(|out| out.write_all(JSON_SCHEMA.as_bytes()))
            .map(|()| Status::Fine),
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

fn completions(Context { console, .. }: &Context, shell: clap_complete::Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "rinkside", &mut script);
    console.show_bytes(&script)?;
    console.document(|| serde_json::json!({ "script": json::text(&script) }))?;
    Ok(Status::Fine)
}

fn doctor(Context { global, console }: &Context) -> Result<Status> {
    let diagnosis = diagnose(setup::cache()?, global.tier(), global.table()?, global.jobs())?;
    console.show(|| terminal::diagnosis(&diagnosis))?;
    console.document(|| json::diagnosis(&diagnosis))?;
    Ok(diagnosis.tier.as_ref().map_or_else(Status::from, |_| Status::Fine))
}
