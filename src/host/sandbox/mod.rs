//! Runs untrusted programs under limits. All `unsafe` and OS-specific code is below this module.
//!
//! A worker process serves one program, many times over, and its file system holds only that
//! program and its toolchain. `docs/sandbox.md` has the promises and their limits.

mod call;
#[allow(unsafe_code)]
pub mod linux;
mod runner;
mod transcript;
mod view;
mod workers;

pub use call::{
    Call, End, File, Image, Limit, Limits, PROGRAM_FOLDER, Run, Tier, attachment_path, take_file,
};
pub use linux::{
    Communication, Dialogue, FileStamp, MAX_PROCESSES, Route, communicate, converse, create_file,
    create_private_folder, describe_signal, file_stamp, host_name, host_stamp, make_readable,
    serve_if_worker, tighter_host_limits,
};
pub use runner::{Runner, Sandbox};
pub use transcript::{Speaker, Transcript};
pub use workers::WorkerSandbox;

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
compile_error!(
    "Rinkside runs on Linux (x86-64 or AArch64); elsewhere, use WSL 2 or a virtual machine"
);
