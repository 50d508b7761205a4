//! What goes into the sandbox and what comes out.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::linux::pipes::Pipes;
use crate::util::Digest;

/// Where a program finds the files of its image. Being relative to the working folder, it is the
/// same in every tier and puts no host path into a compiled program.
pub const PROGRAM_FOLDER: &str = "../program";

/// The path under which a program can open one of its call's attachments.
pub fn attachment_path(index: usize) -> String {
    format!("/proc/self/fd/{}", 3 + index)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    /// A relative path.
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// All that a program can see, for every one of its runs.
#[derive(Clone, Debug, Default)]
pub struct Image {
    /// Read-only, in `PROGRAM_FOLDER`.
    pub files: Vec<File>,
    /// Host paths that are readable besides the system folders.
    pub expose: Vec<PathBuf>,
    /// `NAME=value`
    pub env: Vec<String>,
    pub may_fork: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    pub wall: Duration,
    /// Bytes of resident memory, page tables and files in the working folder.
    pub memory: u64,
    /// Bytes of standard output.
    pub output: u64,
    /// Whether standard error is held to that too.
    pub limits_stderr: bool,
}

impl Limits {
    /// Threads and processes together.
    pub const TASKS: u64 = 256;

    /// Bytes in any one file that a program writes.
    pub fn file_size(&self) -> u64 {
        self.output.max(64 << 20)
    }
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// To a `Runner`, the whole command.
    pub arguments: &'a [String],
    pub stdin: &'a [u8],
    /// Further read-only files; see `attachment_path`.
    pub attachments: &'a [&'a [u8]],
    pub limits: Limits,
    /// A connection to another program, which may replace `stdin` and standard output.
    pub pipes: Option<&'a Pipes>,
    /// What the working folder starts with.
    pub files: &'a [File],
    /// Whether to return the files left in the working folder.
    pub collect_files: bool,
    /// Runs with different numbers never share a worker, where one could leave a trace for the other.
    pub process_number: usize,
}

impl<'a> Call<'a> {
    pub fn new(stdin: &'a [u8], limits: Limits) -> Self {
        let (arguments, attachments, pipes, files, collect_files, process_number) =
            Default::default();
        Self { arguments, stdin, attachments, limits, pipes, files, collect_files, process_number }
    }

    /// Covers all that the program is given.
    pub fn digest(&self) -> Digest {
        let Self { arguments, stdin, attachments, limits, files, collect_files, .. } = self;
        let inputs =
            Vec::from_iter([stdin].into_iter().chain(*attachments).map(|bytes| Digest::of(bytes)));
        Digest::of_value(&(arguments, inputs, limits, files, collect_files))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Stdout,
    Stderr,
    FileSize,
    Tasks,
    /// It waits for a program that waits too.
    Deadlock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    Exceeded(Limit),
    /// By the judge, because the program that it was talking to had decided the matter.
    #[default]
    Stopped,
}

#[derive(Clone, Debug, Default)]
pub struct Run {
    pub end: End,
    pub cpu: Duration,
    pub wall: Duration,
    /// The peak, in bytes.
    pub memory: u64,
    pub stdout: Vec<u8>,
    /// The start and the end of it, when it is long.
    pub stderr: Vec<u8>,
    pub files: Vec<File>,
    /// With pipes: whether its input was ended while it still ran.
    pub saw_end_of_input: bool,
    /// With pipes: the bytes that it wrote to anything, where the kernel counts them.
    pub written: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    /// Namespaces, a read-only root and seccomp.
    Container,
    /// Landlock and seccomp, for hosts that refuse namespaces.
    Landlock,
    /// Limits only.
    None,
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Container => "container",
            Self::Landlock => "landlock",
            Self::None => "none",
        })
    }
}

pub fn take_file(files: &mut Vec<File>, name: &str) -> Option<Vec<u8>> {
    files.iter().position(|file| file.name == name).map(|index| files.swap_remove(index).bytes)
}
