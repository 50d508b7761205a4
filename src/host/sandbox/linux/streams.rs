//! Taking in a program's standard output and standard error.
//!
//! They are pipes, not files, so that reopening `/dev/stdout` appends and a flood cannot rewind.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;

use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, pipe_with};

use crate::host::sandbox::call::{Limit, Limits};

pub const PIPE_CAPACITY: usize = 64 << 10;
/// Compilers say what matters first, and crashes last, so this much is kept of each end.
const STDERR_END: usize = 16 << 10;

pub struct Pipe {
    pub read: OwnedFd,
    /// Stays open in the worker, so that a program that closes its end wakes nobody.
    pub write: OwnedFd,
    pub total: u64,
}

impl Pipe {
    fn new() -> io::Result<Self> {
        let (read, write) = pipe_with(PipeFlags::CLOEXEC)?;
        fcntl_setfl(&read, OFlags::NONBLOCK)?;
        Ok(Self { read, write, total: 0 })
    }

    fn take(&mut self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        buffer.clear();
        match rustix::io::read(&self.read, rustix::buffer::spare_capacity(buffer)) {
            Ok(_) | Err(Errno::AGAIN) => self.total += buffer.len() as u64,
            Err(errno) => return Err(errno.into()),
        }
        Ok(buffer.len())
    }
}

pub struct Streams<'a> {
    pub stdout: Pipe,
    pub stderr: Pipe,
    spool: &'a File,
    buffer: Vec<u8>,
    stderr_ends: Vec<u8>,
}

impl<'a> Streams<'a> {
    pub fn new(spool: &'a File) -> io::Result<Self> {
        let (stdout, stderr, buffer) =
            (Pipe::new()?, Pipe::new()?, Vec::with_capacity(PIPE_CAPACITY));
        Ok(Self { stdout, stderr, spool, buffer, stderr_ends: Vec::new() })
    }

    /// Takes what is waiting, and returns how many bytes that was.
    pub fn drain(&mut self) -> io::Result<usize> {
        let offset = self.stdout.total;
        let mut taken = self.stdout.take(&mut self.buffer)?;
        self.spool.write_all_at(&self.buffer, offset)?;
        taken += self.stderr.take(&mut self.buffer)?;
        self.stderr_ends.extend_from_slice(&self.buffer);
        let size = self.stderr_ends.len();
        if size > 2 * STDERR_END {
            self.stderr_ends.drain(STDERR_END..size - STDERR_END);
        }
        Ok(taken)
    }

    pub fn exceeded(&self, limits: &Limits) -> Option<Limit> {
        let is_flooded = limits.limits_stderr && self.stderr.total > limits.output;
        (self.stdout.total > limits.output)
            .then_some(Limit::Stdout)
            .or(is_flooded.then_some(Limit::Stderr))
    }

    pub fn into_stderr(mut self) -> Vec<u8> {
        if self.stderr.total > self.stderr_ends.len() as u64 {
            self.stderr_ends.splice(STDERR_END..STDERR_END, "\n…\n".bytes());
        }
        self.stderr_ends
    }
}
