//! A compiled program, and what its runs mean.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::compiler::Compiler;
use super::fork_server::Servers;
use super::sanitizer;
use super::source::Source;
use super::table::Language;
use super::template::Template;
use crate::host::sandbox::linux::pipes::Pipes;
use crate::host::sandbox::{
    End, File, Job, Limit, Limits, PROGRAM_FOLDER, Run, Runner, describe_signal,
};
use crate::util::{Digest, Key, MIB, Result, Verdict, text};

/// The JVM takes no larger stack.
const MAX_STACK_KIB: u64 = 1 << 20;

pub struct Program {
    /// The source, as the user named it.
    pub path: PathBuf,
    /// Covers everything but the input and the limits that a run's result depends on.
    pub identity: Digest,
    /// Whether the source has a word that suggests reading the clock.
    pub may_read_clock: bool,
    /// The cache entry of what the compiler wrote.
    pub build: Digest,
    pub language: Arc<Language>,
    /// What it was compiled by and from, and whether it may fork.
    pub origin: Box<(Compiler, Source, bool)>,
    pub source_name: String,
    pub command: Template,
    pub data: Vec<File>,
    pub runner: Arc<Runner>,
    /// With these, a run is only a quick guess at how an ordinary one would go.
    pub servers: Option<Servers>,
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub arguments: &'a [String],
    pub stdin: &'a [u8],
    pub attachments: &'a [&'a [u8]],
    pub limits: Limits,
    pub pipes: Option<&'a Pipes>,
    pub files: &'a [File],
    pub collect_files: bool,
}

impl<'a> Call<'a> {
    pub fn new(stdin: &'a [u8], limits: Limits) -> Self {
        Self {
            arguments: &[],
            stdin,
            attachments: &[],
            limits,
            pipes: None,
            files: &[],
            collect_files: false,
        }
    }
}

/// How a run that did not exit with 0 went wrong.
pub struct Failure {
    pub verdict: Verdict,
    /// Completes "the program …".
    pub reason: String,
}

impl Program {
    pub fn run(&self, call: Call<'_>) -> Result<Run> {
        let is_sanitized = self.language.is_sanitized;
        let mut limits = if is_sanitized { sanitizer::widened(call.limits) } else { call.limits };
        let command = self.command.fill("memory_mib", &(limits.memory / MIB).to_string());
        let command =
            command.fill("stack_kib", &(limits.memory / 1024).min(MAX_STACK_KIB).to_string());
        let heap_mib = limits.memory / MIB + u64::from(self.language.runtime_memory) / 3;
        let command = command.fill("heap_mib", &heap_mib.to_string());
        limits.memory += u64::from(self.language.runtime_memory) * MIB;
        if let Some(servers) = &self.servers {
            return Ok(servers.run(&self.runner, command.words(), Call { limits, ..call }));
        }
        let Call { stdin, attachments, pipes, files, collect_files, .. } = call;
        let is_free = |own: &&File| files.iter().all(|file| file.name != own.name);
        let files = &self.data.iter().filter(is_free).chain(files).cloned().collect::<Vec<_>>();
        let argv = [command.words(), call.arguments].concat();
        let mut run = self.runner.run(&Job {
            argv,
            stdin,
            attachments,
            limits,
            pipes,
            files,
            collect_files,
        })?;
        if !matches!(run.end, End::Exited(0) | End::Exceeded(_) | End::Stopped)
            && says(&run, &self.language.out_of_memory)
        {
            run.end = End::Exceeded(Limit::Memory);
        }
        if !run.stderr.is_empty() {
            run.stderr = with_real_name(&run.stderr, &self.source_name, &self.path);
        }
        if is_sanitized && matches!(run.end, End::Exited(1..) | End::Signalled(_)) {
            sanitizer::condense(&mut run.stderr, &self.path);
        }
        Ok(run)
    }

    /// The same for two sources that compile to the same bytes.
    pub fn object_code(&self) -> Digest {
        let files = self.runner.files().iter();
        files.fold(Key::new("object code"), |key, file| key.part(&file.bytes)).finish()
    }

    /// The same source, built to run from a fork server where its language has one.
    pub fn warmed(&self) -> Option<Self> {
        let (compiler, source, may_fork) = &*self.origin;
        compiler.cache.put(self.warmed_key(), b"");
        compiler
            .compile(Source { is_warm: true, ..source.clone() }, &self.path, *may_fork)
            .ok()?
            .ok()
    }

    /// Whether `warmed` needs no compiler, or has been through one before.
    pub fn is_cheap_to_warm(&self) -> bool {
        self.language.interpreted || self.origin.0.cache.get(self.warmed_key()).is_some()
    }

    fn warmed_key(&self) -> Digest {
        Key::new("warmed").part(self.identity.0).finish()
    }

    pub fn is_warm(&self) -> bool {
        self.servers.is_some()
    }

    /// Frees its workers until the next run.
    pub fn rest(&self) {
        self.runner.rest();
        self.servers.iter().for_each(Servers::rest);
    }

    /// A cache key for what `call` prints.
    pub fn key(&self, purpose: &str, call: &Call<'_>) -> Digest {
        let key = Key::new(purpose).part(self.identity.0).list(call.arguments).part(call.stdin);
        let key = call.files.iter().fold(key, |key, file| key.part(&file.name).part(&file.bytes));
        key.list(call.attachments).part(format!("{:?}", call.limits)).finish()
    }

    /// Whether the runtime reported an uncaught exception, which it ends with an ordinary exit code.
    pub fn crashed(&self, run: &Run) -> bool {
        says(run, &self.language.crashed)
    }

    /// How the run ended, to complete "the program …".
    pub fn reason(&self, run: &Run, limits: &Limits) -> String {
        self.failure(run, limits)
            .map_or_else(|| "exited with code 0".to_owned(), |failure| failure.reason)
    }

    pub fn failure(&self, run: &Run, limits: &Limits) -> Option<Failure> {
        let is_sanitized = self.language.is_sanitized;
        let limits = &if is_sanitized { sanitizer::widened(*limits) } else { *limits };
        let mut failure = failure(run.end, limits)?;
        if is_sanitized
            && failure.verdict == Verdict::RuntimeError
            && let Some(reason) = sanitizer::reason(&run.stderr)
        {
            failure.reason = reason;
        } else if failure.verdict == Verdict::RuntimeError
            && says(run, &self.language.allocation_failed)
        {
            failure.reason += "; it seems to have asked for more memory than can be allocated";
        } else if failure.verdict == Verdict::MemoryLimit && says(run, &self.language.out_of_memory)
        {
            failure.reason = format!(
                "asked for more heap or stack than the memory limit of {} MiB",
                limits.memory / MIB
            );
        } else if run.end == End::Signalled(11) && run.memory < limits.memory / 4 {
            failure.reason += "; a memory allocation that is far too large also ends this way";
        }
        Some(failure)
    }
}

fn says(run: &Run, phrases: &[String]) -> bool {
    phrases.iter().any(|phrase| text::contains(&run.stderr, phrase))
}

pub fn failure(end: End, limits: &Limits) -> Option<Failure> {
    let seconds = |time: Duration| time.as_secs_f64();
    let size = |bytes: u64| bytes.div_ceil(MIB);
    let (verdict, reason) = match end {
        End::Exited(0) => return None,
        End::Stopped => (Verdict::JudgeError, "was stopped".to_owned()),
        End::Exited(code) => (Verdict::RuntimeError, format!("exited with code {code}")),
        End::Signalled(signal) => {
            (Verdict::RuntimeError, format!("was ended by {}", describe_signal(signal)))
        }
        End::Exceeded(limit) => match limit {
            Limit::Cpu => {
                (Verdict::TimeLimit, format!("passed the time limit of {} s", seconds(limits.cpu)))
            }
            Limit::Wall => (
                Verdict::TimeLimit,
                format!("was still waiting at the wall time limit of {} s", seconds(limits.wall)),
            ),
            Limit::Memory => (
                Verdict::MemoryLimit,
                format!("passed the memory limit of {} MiB", size(limits.memory)),
            ),
            Limit::Stdout => (
                Verdict::OutputLimit,
                format!("wrote more than {} MiB of output", size(limits.output)),
            ),
            Limit::Stderr => (
                Verdict::OutputLimit,
                format!("wrote more than {} MiB to standard error", size(limits.output)),
            ),
            Limit::FileSize => (
                Verdict::OutputLimit,
                format!("wrote a file of more than {} MiB", size(limits.file_size())),
            ),
            Limit::Tasks => (
                Verdict::RuntimeError,
                format!("started more than {} threads and processes", Limits::TASKS),
            ),
        },
    };
    Some(Failure { verdict, reason })
}

/// Makes messages name the user's file instead of the sandbox's copy, whatever path leads to that.
pub fn with_real_name(message: &[u8], source_name: &str, path: &std::path::Path) -> Vec<u8> {
    let copy = format!("{}/{source_name}", PROGRAM_FOLDER.trim_start_matches('.'));
    let path = if path.is_dir() { &path.join(source_name) } else { path };
    let (mut renamed, mut done) = (Vec::new(), 0);
    for at in memchr::memmem::find_iter(message, &copy) {
        let before = message[done..at].iter().rposition(|byte| b" \t\n\"'`(".contains(byte));
        renamed
            .extend_from_slice(&message[done..before.map_or(done, |boundary| done + boundary + 1)]);
        renamed.extend_from_slice(path.as_os_str().as_encoded_bytes());
        done = at + copy.len();
    }
    renamed.extend_from_slice(&message[done..]);
    renamed
}
