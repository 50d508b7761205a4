//! The real sandbox: each program has worker processes, which run it again and again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::call::{Call, End, File, Image, Run, Tier};
use super::linux::{Reaper, Worker, lacks_room};
use super::runner::{Runner, Sandbox};
use super::view;
use crate::util::{Error, ErrorKind, MIB, Result, text};

/// A linker that maps its output dies of SIGBUS.
const FULL_DISK: [&str; 5] =
    ["No space left", "no space left", "quota exceeded", "Disk full", "Bus error"];

pub struct WorkerSandbox {
    tier: Tier,
    /// Where workers without a file system of their own keep their files.
    scratch: PathBuf,
    /// Folders that stay out of sight even when they lie inside a system folder or a toolchain.
    secrets: Mutex<Vec<PathBuf>>,
    reaper: Arc<Reaper>,
}

impl WorkerSandbox {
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

    /// Outside a container the working folder is on the cache's disk. A program can print any excuse,
    /// so the disk itself is asked.
    fn check_room(&self, call: &Call<'_>, run: &Run) -> Result<()> {
        let has_failed = matches!(run.end, End::Exited(1..) | End::Signalled(_));
        if self.tier == Tier::Container || !has_failed && !call.collect_files {
            return Ok(());
        }
        let says = |phrase: &&str| {
            [&run.stderr, &run.stdout].iter().any(|said| text::contains(said, phrase))
        };
        // A compiler removes what it could not finish, which frees some room again.
        let needed = if has_failed && FULL_DISK.iter().any(says) { 64 * MIB } else { MIB / 16 };
        if lacks_room(&self.scratch, needed) {
            return Err(Error::io(
                ErrorKind::Host,
                "run a program in",
                &self.scratch,
                "the disk is full",
            )
            .hint("make room there, or move the cache with RINKSIDE_CACHE_DIR"));
        }
        Ok(())
    }

    fn start(&self, image: &Image) -> std::io::Result<Worker> {
        let visible = view::visible_paths(&image.expose, &self.secrets.lock());
        Worker::start(self.tier, image, visible, &self.scratch, self.reaper.clone())
    }
}

impl Sandbox for WorkerSandbox {
    fn tier(&self) -> Tier {
        self.tier
    }

    fn hide(&self, folder: &Path) {
        let mut secrets = self.secrets.lock();
        let new = folder.canonicalize().ok().filter(|folder| !secrets.contains(folder));
        secrets.extend(new);
    }

    fn load(self: Arc<Self>, image: Image) -> Arc<dyn Runner> {
        Arc::new(Workers { image, idle: Mutex::default(), sandbox: self })
    }
}

struct Workers {
    image: Image,
    /// By the `process_number` of their calls.
    idle: Mutex<BTreeMap<usize, Vec<Worker>>>,
    sandbox: Arc<WorkerSandbox>,
}

impl Runner for Workers {
    fn run(&self, call: Call<'_>) -> Result<Run> {
        let failed = |cause| Error::host(format!("the sandbox failed: {cause}"));
        let idle = self.idle.lock().get_mut(&call.process_number).and_then(Vec::pop);
        let mut worker =
            idle.map_or_else(|| self.sandbox.start(&self.image), Ok).map_err(failed)?;
        let run = worker.run(&call).map_err(failed)?;
        self.idle.lock().entry(call.process_number).or_default().push(worker);
        self.sandbox.check_room(&call, &run).map(|()| run)
    }

    fn files(&self) -> &[File] {
        &self.image.files
    }

    fn release(&self) {
        self.idle.lock().clear();
    }
}
