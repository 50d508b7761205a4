//! The Linux sandbox. `client`, `dialogue`, `communication` and `link` are the judge's side; the rest
//! runs in the worker process.

mod client;
mod communication;
mod container;
mod control;
mod dialogue;
mod errors;
mod landlock;
mod link;
pub mod pipes;
mod privileges;
mod protocol;
mod seccomp;
mod spawn;
mod streams;
mod supervise;
mod usage;
mod workdir;
mod worker;

use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use rustix::process::{Resource, getrlimit};
use serde::Serialize;

use crate::util::Digest;
pub use client::{Reaper, Worker};
pub use communication::{Communication, communicate};
pub use dialogue::{Dialogue, Route, converse};
pub use protocol::MAX_PROCESSES;
pub use worker::serve_if_worker;

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    std::fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// A warning of each limit of the user's shell that would end a run before its own `limits` do.
pub fn tighter_host_limits(limits: &super::call::Limits) -> Vec<String> {
    let [stack, space, data, cpu, file] = host_limits();
    let all = [
        ("-Hs", stack, limits.memory, "deep recursion"),
        ("-d", data, limits.memory, "a program that needs much memory"),
        ("-Ht", cpu, limits.cpu.as_secs() + 1, "a slow program"),
        ("-Hf", file, limits.file_size(), "a compiler that writes a large file"),
    ];
    let tighter =
        all.into_iter().filter(|(_, own, needed, _)| own.is_some_and(|own| own < *needed));
    // No value is safe, since runtimes such as Haskell's reserve far more addresses than they use.
    let of_space = space.map(|_| {
        "`ulimit -v` is set, so a program may crash with less memory than this problem allows"
            .into()
    });
    tighter
        .map(|(flag, .., what)| {
            format!("`ulimit {flag}` is below this problem's limit, so {what} will crash early")
        })
        .chain(of_space)
        .collect()
}

/// Those that a run inherits, or cannot be given more than.
fn host_limits() -> [Option<u64>; 5] {
    let (soft, hard) = (|own| getrlimit(own).current, |own| getrlimit(own).maximum);
    [
        hard(Resource::Stack),
        soft(Resource::As),
        soft(Resource::Data),
        hard(Resource::Cpu),
        hard(Resource::Fsize),
    ]
}

pub fn describe_signal(signal: i32) -> String {
    let described = match signal {
        libc::SIGSEGV => "SIGSEGV (an invalid memory access or a stack overflow)",
        libc::SIGABRT => "SIGABRT (an abort, a failed assertion or an uncaught exception)",
        libc::SIGFPE => "SIGFPE (an integer division by zero or overflow)",
        libc::SIGILL => "SIGILL (an illegal instruction, often from undefined behaviour)",
        libc::SIGBUS => "SIGBUS (an invalid memory access)",
        libc::SIGSYS => "SIGSYS (a system call of another architecture)",
        libc::SIGTRAP => "SIGTRAP",
        libc::SIGKILL => "SIGKILL",
        libc::SIGTERM => "SIGTERM",
        libc::SIGINT => "SIGINT",
        libc::SIGALRM => "SIGALRM",
        libc::SIGPIPE => "SIGPIPE",
        _ => return format!("signal {signal}"),
    };
    described.to_owned()
}

pub fn create_file(path: &Path, is_executable: bool) -> io::Result<std::fs::File> {
    use std::os::unix::fs::OpenOptionsExt;
    let mode = if is_executable { 0o777 } else { 0o666 };
    std::fs::File::options().write(true).create_new(true).mode(mode).open(path)
}

/// For the user that programs run as, whatever the umask.
pub fn make_readable(path: &Path) -> io::Result<()> {
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o644))
}

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

/// Changes whenever the file does, unless that is within a clock tick of the last change.
#[derive(Clone, PartialEq, Serialize)]
pub struct FileStamp {
    device_inode_and_size: [u64; 3],
    modified: (i64, i64),
    /// In seconds since 1970, and nanoseconds.
    pub changed: (i64, i64),
}

pub fn file_stamp(path: &Path) -> Option<FileStamp> {
    use std::os::unix::fs::MetadataExt;
    let file = path.metadata().ok()?;
    Some(FileStamp {
        device_inode_and_size: [file.dev(), file.ino(), file.size()],
        modified: (file.mtime(), file.mtime_nsec()),
        changed: (file.ctime(), file.ctime_nsec()),
    })
}

/// Whether the disk, or the user's quota on it, has no room for a file of this size.
pub fn lacks_room(folder: &Path, size: u64) -> bool {
    use std::io::ErrorKind::{QuotaExceeded, StorageFull};
    let reserve =
        |file| Ok(rustix::fs::fallocate(file, rustix::fs::FallocateFlags::empty(), 0, size)?);
    let reserved = tempfile::tempfile_in(folder).and_then(reserve);
    reserved.is_err_and(|cause| matches!(cause.kind(), StorageFull | QuotaExceeded))
}

/// Changes with this executable, and with whatever about the host could change a sandbox.
pub fn host_stamp() -> Digest {
    let boot = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    let (executable, user) = (file_stamp(Path::new("/proc/self/exe")), rustix::process::geteuid());
    Digest::of_value(&(executable, boot, user.as_raw(), host_limits()))
}
