//! The command line: the only layer that prints or exits.

mod args;
mod comparing;
mod console;
mod exporting;
mod hardening;
mod hunting;
mod judging;
mod making;
mod overrides;
mod setup;
mod verifying;

use std::process::ExitCode;

use clap::Parser;

use crate::error::{Error, Kind, Result};
use crate::report::json;
use crate::verdict::Verdict;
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
            Kind::Usage | Kind::Package | Kind::TooSlow | Kind::FalseClaim => Self::Broken,
            Kind::Toolchain | Kind::Host => Self::HostFailed,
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
        Command::Doctor => doctor(context),
    }
}

fn explain_usage(complaint: &clap::Error) -> Status {
    let _ = complaint.print();
    if !complaint.use_stderr() {
        return Status::Fine;
    }
    let has_spare_file = complaint.kind() == clap::error::ErrorKind::UnknownArgument
        && !complaint.to_string().contains("argument '-");
    if has_spare_file && std::env::args_os().any(|argument| argument == "stress") {
        Console::new(false).note("help: the other two files go after options: stress SOURCE --ref REFERENCE --gen GENERATOR\n");
    }
    let error = Error::usage(complaint.to_string().trim().trim_start_matches("error: "));
    let console = Console::new(std::env::args_os().any(|argument| argument == "--json"));
    let _ = console.document(|| serde_json::json!({ "error": json::error(&error) }));
    Status::Broken
}

fn doctor(Context { global, console }: &Context) -> Result<Status> {
    let diagnosis =
        crate::doctor::diagnose(setup::store()?, global.tier(), global.table()?, global.jobs())?;
    console.show(|| crate::report::terminal::diagnosis(&diagnosis))?;
    console.document(|| json::diagnosis(&diagnosis))?;
    Ok(diagnosis.tier.as_ref().map_or_else(Status::from, |_| Status::Fine))
}
