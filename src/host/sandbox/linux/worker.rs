//! A worker's life: confine itself once, then run its program on request.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use rustix::process;

use super::errors::Step;
use super::protocol::{self, Reply, Report, Request, Setup};
use super::spawn::Launcher;
use super::workdir::{self, Scratch, Workdir};
use super::{container, landlock, privileges, seccomp, supervise, usage};
use crate::host::sandbox::call::{End, Tier};

/// If this process was started as a worker, serves until the judge goes and returns true.
pub fn serve_if_worker() -> bool {
    if std::env::args_os().nth(1).is_none_or(|argument| argument != protocol::WORKER_ARGUMENT) {
        return false;
    }
    privileges::forget_inheritance();
    if let Ok(socket) = io::stdin().as_fd().try_clone_to_owned().map(UnixStream::from)
        && let Err(failure) = serve(&socket)
    {
        let _ = protocol::send(&socket, &Reply::<()>::Err(failure.to_string()), &[]);
    }
    true
}

fn serve(socket: &UnixStream) -> io::Result<()> {
    let Some((setup, mut descriptors)) = protocol::receive::<Setup>(socket)? else { return Ok(()) };
    let spool = File::from(descriptors.pop().ok_or(io::ErrorKind::InvalidInput)?);
    let Some(mut worker) = Worker::set_up(setup, spool)? else { return Ok(()) };
    protocol::send(socket, &Reply::Ok(()), &[])?;
    while let Some((request, inputs)) = protocol::receive::<Request>(socket)? {
        let report = worker.run(&request, inputs, socket)?;
        protocol::send(socket, &Reply::Ok(report), &[])?;
    }
    Ok(())
}

struct Worker {
    launcher: Launcher,
    workdir: Workdir,
    spool: File,
    traffic: Option<File>,
    _scratch: Option<Scratch>,
}

impl Worker {
    /// `None` in the process that only waited for the container's first process.
    fn set_up(setup: Setup, spool: File) -> io::Result<Option<Self>> {
        let visible: Vec<PathBuf> = setup.visible.iter().map(PathBuf::from).collect();
        let mut traffic = None;
        let mut install = |home: &Path| {
            // This is the last moment at which the worker may open it.
            traffic = File::open("/proc/self/io").ok();
            workdir::install(home, &setup.files, &spool)
        };
        let (home, scratch) = if setup.tier == Tier::Container {
            if !container::enter(&visible, install)? {
                return Ok(None);
            }
            (PathBuf::from(container::HOME), None)
        } else {
            let scratch = Scratch::create(Path::new(&setup.scratch))?;
            install(scratch.path())?;
            process::set_child_subreaper(Some(process::getpid())).step("adopt orphans")?;
            (scratch.path().to_owned(), Some(scratch))
        };
        let workdir = Workdir::enter(&home, setup.tier == Tier::Container)?;

        let mut launcher = Launcher::new(&setup.env, workdir.path())?;
        let blocking = seccomp::keep_output_blocking();
        if setup.tier != Tier::None {
            blocking?;
            if setup.tier == Tier::Landlock {
                launcher.ruleset = Some(landlock::ruleset(&visible, &home)?);
                if !landlock::confines_signals() {
                    launcher.filter = seccomp::signals_only_to_itself()?;
                }
            }
            privileges::drop_all()?;
            seccomp::reserve_for_worker(setup.may_fork, setup.tier == Tier::Container)?;
            seccomp::install_allowlist(setup.may_fork)?;
        }
        Ok(Some(Self { launcher, workdir, spool, traffic, _scratch: scratch }))
    }

    fn run(
        &mut self,
        request: &Request,
        inputs: Vec<OwnedFd>,
        judge: &UnixStream,
    ) -> io::Result<Report> {
        if !request.files.is_empty() {
            workdir::unpack(self.workdir.path(), &request.files, &self.spool)?;
        }
        let written = || {
            self.traffic
                .as_ref()
                .filter(|_| request.wiring.has_stdout)
                .and_then(usage::bytes_written)
        };
        let before = written();
        let mut report =
            supervise::run(&mut self.launcher, request, inputs, &self.workdir, &self.spool, judge)?;
        report.written = written().zip(before).map(|(after, before)| after.saturating_sub(before));
        if request.collect_files && matches!(report.end, End::Exited(_)) {
            report.files = self.workdir.collect(&self.spool, report.stdout_size)?;
        }
        self.workdir.empty().step("empty the working folder")?;
        Ok(report)
    }
}
