//! The judge's handle on a worker.

use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::{fs, io};

use parking_lot::Mutex;
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use serde::de::DeserializeOwned;

use super::errors::Step;
use super::protocol::{self, Listing, Reply, Report, Request, Setup};
use crate::host::sandbox::call::{Call, File, Image, Run, Tier};

/// A spool up to this size is kept for the next run.
const KEPT_SPOOL: u64 = 64 << 10;

pub struct Worker {
    /// The worker ends, with all that it started, when this closes, even by `kill -9`.
    socket: UnixStream,
    spool: fs::File,
    process: Option<Child>,
    reaper: Arc<Reaper>,
}

impl Worker {
    pub fn start(
        tier: Tier,
        image: &Image,
        visible: Vec<PathBuf>,
        scratch: &Path,
        reaper: Arc<Reaper>,
    ) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let spool = fs::File::from(memfd_create("spool", MemfdFlags::CLOEXEC)?);
        let process = Command::new("/proc/self/exe")
            .arg0("rinkside")
            .arg(protocol::WORKER_ARGUMENT)
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .step("start a worker")?;

        let worker = Self { socket, spool, process: Some(process), reaper };
        let setup = Setup {
            tier,
            files: worker.put_in_spool(&image.files)?,
            visible: visible.into_iter().map(PathBuf::into_os_string).collect(),
            scratch: scratch.into(),
            env: image.env.clone(),
            may_fork: image.may_fork,
        };
        protocol::send(&worker.socket, &setup, &[worker.spool.as_fd()])?;
        worker.reply::<()>()?;
        worker.spool.set_len(0)?;
        Ok(worker)
    }

    pub fn run(&mut self, call: &Call<'_>) -> io::Result<Run> {
        let wiring = call.pipes.map(|pipes| pipes.wiring).unwrap_or_default();
        let mut inputs =
            Vec::from_iter((!wiring.has_stdout).then(|| sealed(call.stdin)).transpose()?);
        inputs.extend(call.pipes.iter().flat_map(|pipes| pipes.descriptors.take()));
        for attachment in call.attachments {
            inputs.push(sealed(attachment)?);
        }
        let (argv, files) = (call.arguments.to_vec(), self.put_in_spool(call.files)?);
        let request =
            Request { argv, limits: call.limits, wiring, files, collect_files: call.collect_files };
        let descriptors = Vec::from_iter(inputs.iter().map(AsFd::as_fd));
        protocol::send(&self.socket, &request, &descriptors)?;
        drop(inputs);

        let Report {
            end,
            cpu,
            wall,
            memory,
            stdout_size,
            stderr,
            files,
            saw_end_of_input,
            written,
        } = self.reply()?;
        let mut offset = 0;
        let mut take = |size: u64| -> io::Result<Vec<u8>> {
            let mut bytes = vec![0; size as usize];
            self.spool.read_exact_at(&mut bytes, offset)?;
            offset += size;
            Ok(bytes)
        };
        let stdout = take(stdout_size)?;
        let files = files.into_iter().map(|(name, size)| Ok(File { name, bytes: take(size)? }));
        let files = files.collect::<io::Result<_>>()?;
        if offset > KEPT_SPOOL {
            self.spool.set_len(0)?;
        }
        Ok(Run { end, cpu, wall, memory, stdout, stderr, files, saw_end_of_input, written })
    }

    fn put_in_spool(&self, files: &[File]) -> io::Result<Listing> {
        let mut offset = 0;
        let put = |file: &File| {
            self.spool.write_all_at(&file.bytes, offset)?;
            offset += file.bytes.len() as u64;
            Ok((file.name.clone(), file.bytes.len() as u64))
        };
        files.iter().map(put).collect()
    }

    fn reply<T: DeserializeOwned>(&self) -> io::Result<T> {
        match protocol::receive::<Reply<T>>(&self.socket)? {
            Some((reply, _)) => reply.map_err(io::Error::other),
            None => Err(io::Error::other("a worker was killed")),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        let mut ending = self.reaper.0.lock();
        ending.retain_mut(|process| matches!(process.try_wait(), Ok(None)));
        ending.extend(self.process.take());
    }
}

/// Waits for workers at the end, because tearing down namespaces takes the kernel milliseconds.
#[derive(Default)]
pub struct Reaper(Mutex<Vec<Child>>);

impl Drop for Reaper {
    fn drop(&mut self) {
        for process in self.0.lock().iter_mut() {
            let _ = process.wait();
        }
    }
}

/// A file that a program can reopen, seek and map, as solutions do with `/dev/stdin`, but not change.
fn sealed(bytes: &[u8]) -> io::Result<OwnedFd> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let file = fs::File::from(memfd_create("input", flags)?);
    file.write_all_at(bytes, 0)?;
    // `WRITE` would also refuse read-only shared maps on older kernels.
    let seals = SealFlags::FUTURE_WRITE | SealFlags::SHRINK | SealFlags::GROW | SealFlags::SEAL;
    fcntl_add_seals(&file, seals)?;
    Ok(file.into())
}
