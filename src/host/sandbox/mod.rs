//! Runs untrusted programs under limits. All `unsafe` and OS-specific code is below this module.
//!
//! A worker process serves one program, many times over, and its file system holds only that
//! program and its toolchain. `docs/sandbox.md` has the promises and their limits.

mod call;
#[allow(unsafe_code)]
pub mod linux;
mod transcript;
mod view;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::util::{Error, Result};
pub use call::{End, File, Image, Job, Limit, Limits, PROGRAM_FOLDER, Run, Tier, attachment_path};
use linux::{Reaper, Worker};
pub use linux::{
    Route, converse, create_file, create_private_folder, describe_signal, file_stamp,
    hard_stack_limit, host_name, host_stamp, make_readable, serve_if_worker,
};
pub use transcript::{Speaker, Transcript};

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
compile_error!(
    "Rinkside runs on Linux (x86-64 or AArch64); elsewhere, use WSL 2 or a virtual machine"
);

pub struct Sandbox {
    tier: Tier,
    /// Where workers without a file system of their own keep their files.
    scratch: PathBuf,
    /// Folders that stay out of sight even when they lie inside a system folder or a toolchain.
    secrets: Mutex<Vec<PathBuf>>,
    reaper: Arc<Reaper>,
}

impl Sandbox {
    /// Sets up the tier asked for, or else the strongest one that works on this host.
    pub fn new(wanted: Option<Tier>, scratch: PathBuf) -> Result<Self> {
        let reaper = Arc::default();
        let mut sandbox = Self { tier: Tier::None, scratch, secrets: Mutex::default(), reaper };
        let mut refusals = String::new();
        for tier in wanted.map_or(vec![Tier::Container, Tier::Landlock], |tier| vec![tier]) {
            sandbox.tier = tier;
            match sandbox.start(&Image::default()) {
                Ok(_) => return Ok(sandbox),
                Err(refusal) => refusals += &format!("\n{tier}: {refusal}"),
            }
        }
        Err(Error::host(format!("the sandbox cannot start on this host{refusals}")).hint(
            "`rinkside doctor` shows what works here; `--sandbox none` runs programs without \
             isolation, for code that you trust",
        ))
    }

    pub fn tier(&self) -> Tier {
        self.tier
    }

    /// Hides `folder` from the programs started from now on.
    pub fn hide(&self, folder: &std::path::Path) {
        let mut secrets = lock(&self.secrets);
        let new = folder.canonicalize().ok().filter(|folder| !secrets.contains(folder));
        secrets.extend(new);
    }

    fn start(&self, image: &Image) -> std::io::Result<Worker> {
        let visible = view::visible_paths(&image.expose, &lock(&self.secrets));
        Worker::start(self.tier, image, visible, &self.scratch, self.reaper.clone())
    }
}

/// One program and its idle workers. Any number of threads can run it at once.
pub struct Runner {
    image: Image,
    idle: Mutex<Vec<Worker>>,
    sandbox: Arc<Sandbox>,
}

impl Runner {
    pub fn new(sandbox: Arc<Sandbox>, image: Image) -> Self {
        Self { image, idle: Mutex::default(), sandbox }
    }

    /// An error means that the sandbox failed. Whatever the program does is in the `Run`.
    pub fn run(&self, job: &Job<'_>) -> Result<Run> {
        let failed = |cause| Error::host(format!("the sandbox failed: {cause}"));
        let idle = lock(&self.idle).pop();
        let mut worker = match idle {
            Some(worker) => worker,
            None => self.sandbox.start(&self.image).map_err(failed)?,
        };
        let run = worker.run(job).map_err(failed)?;
        lock(&self.idle).push(worker);
        Ok(run)
    }

    pub fn files(&self) -> &[File] {
        &self.image.files
    }

    /// Ends the idle workers. The next run starts another.
    pub fn rest(&self) {
        lock(&self.idle).clear();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
