//! A compiled program, and what its runs mean.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::fork_server::ForkServers;
use super::source::Source;
use super::table::Language;
use super::template::Template;
use super::{java, sanitizer};
use crate::host::cache::CacheKey;
use crate::host::sandbox::{
    Call, End, File, Limit, Limits, PROGRAM_FOLDER, Run, Runner, describe_signal,
};
use crate::util::{Digest, MIB, Result, Verdict, text};

/// The JVM takes no larger stack.
const MAX_STACK_KIB: u64 = 1 << 20;

pub const ONLY_OWN_FILES: &str = "the sandbox shows a program only the system's libraries and the headers in or \
    under its folder; install what is missing, or put `library = [\"~/FOLDER\"]` under the language in ~/.config/rinkside/languages.toml";

/// What the compiler wrote for a source, by the digest of the two and the command.
#[derive(Clone, Copy, Serialize)]
pub struct CompiledFiles(pub Digest);

impl CacheKey for CompiledFiles {
    type Value = Vec<File>;
}

#[derive(Clone)]
pub struct Program {
    /// The source, as the user named it.
    pub path: PathBuf,
    /// Covers everything but the input and the limits that a run's result depends on.
    pub identity: Digest,
    /// Whether the source has a word that suggests reading the clock.
    pub may_read_clock: bool,
    pub compiled_files: CompiledFiles,
    pub language: Arc<Language>,
    /// What it was compiled from.
    pub source: Arc<Source>,
    pub may_fork: bool,

    pub command: Template,
    /// Comes before the arguments of each call.
    pub first_argument: Option<String>,

    pub runner: Arc<dyn Runner>,
    /// With these, a run is only a quick guess at how an ordinary one would go.
    pub servers: Option<Arc<ForkServers>>,
}

/// How a run that did not exit with 0 went wrong.
pub struct BadEnd {
    pub verdict: Verdict,
    /// Completes "the program …".
    pub reason: String,
}

impl Program {
    pub fn run(&self, call: Call<'_>) -> Result<Run> {
        let arguments = &[self.first_argument.as_slice(), call.arguments].concat();
        let (call, is_sanitized) = (Call { arguments, ..call }, self.language.is_sanitized);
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

        let is_free = |own: &&File| call.files.iter().all(|file| file.name != own.name);
        let files =
            &Vec::from_iter(self.source.data.iter().filter(is_free).chain(call.files).cloned());
        let arguments = &[command.words(), call.arguments].concat();
        let mut run = self.runner.run(Call { arguments, limits, files, ..call })?;
        let heap_in_use =
            self.language.logs_gc.then(|| java::take_gc_log(&mut run.stderr)).flatten();
        let is_thrashing = run.end == End::Exceeded(Limit::Cpu)
            && heap_in_use.is_some_and(|used| java::is_heap_full(used, call.limits.memory / MIB));
        let has_crashed = !matches!(run.end, End::Exited(0) | End::Exceeded(_) | End::Stopped);
        if is_thrashing || has_crashed && self.says_out_of_memory(&run) {
            run.end = End::Exceeded(Limit::Memory);
        }
        if !run.stderr.is_empty() {
            run.stderr = with_real_name(&run.stderr, &self.source.main().name, &self.path);
        }
        if is_sanitized && matches!(run.end, End::Exited(1..) | End::Signalled(_)) {
            sanitizer::condense(&mut run.stderr, &self.path);
        }
        Ok(run)
    }

    /// It shares this one's workers.
    pub fn with_first_argument(&self, argument: String) -> Self {
        let identity = Digest::of_value(&(self.identity, &argument));
        Self { identity, first_argument: Some(argument), ..self.clone() }
    }

    /// The same for two sources that compile to the same bytes.
    pub fn object_code(&self) -> Digest {
        let files = self.runner.files().iter();
        Digest::of_value(&Vec::from_iter(files.map(|file| Digest::of(&file.bytes))))
    }

    pub fn uses_fork_server(&self) -> bool {
        self.servers.is_some()
    }

    /// Frees its workers until the next run.
    pub fn release(&self) {
        self.runner.release();
        self.servers.iter().for_each(|servers| servers.release());
    }

    /// Whether the runtime reported an uncaught exception, which it ends with an ordinary exit code.
    pub fn crashed(&self, run: &Run) -> bool {
        says(run, &self.language.crashed)
    }

    fn says_out_of_memory(&self, run: &Run) -> bool {
        says(run, &self.language.out_of_memory) || says(run, &self.language.stack_overflow)
    }

    /// How the run ended, to complete "the program …".
    pub fn reason(&self, run: &Run, limits: &Limits) -> String {
        self.failure(run, limits)
            .map_or_else(|| "exited with code 0".to_owned(), |failure| failure.reason)
    }

    pub fn failure(&self, run: &Run, limits: &Limits) -> Option<BadEnd> {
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
        } else if failure.verdict == Verdict::MemoryLimit && self.says_out_of_memory(run) {
            failure.reason = format!(
                "asked for more heap or stack than the memory limit of {} MiB",
                limits.memory / MIB
            );
        } else if failure.verdict == Verdict::RuntimeError && says(run, &self.language.not_found) {
            failure.reason += &format!("; {ONLY_OWN_FILES}");
        } else if run.end == End::Signalled(11) && run.memory < limits.memory / 4 {
            failure.reason += "; a memory allocation that is far too large also ends this way";
        }
        Some(failure)
    }
}

fn says(run: &Run, phrases: &[String]) -> bool {
    phrases.iter().any(|phrase| text::contains(&run.stderr, phrase))
}

pub fn failure(end: End, limits: &Limits) -> Option<BadEnd> {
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
            Limit::Deadlock => (
                Verdict::TimeLimit,
                "and the manager each wait for the other: a deadlock".to_owned(),
            ),
            Limit::Tasks => (
                Verdict::RuntimeError,
                format!("started more than {} threads and processes", Limits::TASKS),
            ),
        },
    };
    Some(BadEnd { verdict, reason })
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
