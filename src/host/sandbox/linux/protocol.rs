//! Messages between the judge and a worker.
//!
//! No test data travels in them: a child's `ru_maxrss` starts from its parent's peak, so the worker
//! has to stay small. Inputs are passed as descriptors, and everything else through the *spool*, an
//! in-memory file that both sides hold.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::pipes::Wiring;
use crate::host::sandbox::call::{End, Limits, Tier};

pub const WORKER_ARGUMENT: &str = "--sandbox-worker";
/// Of a solution that talks to a manager.
pub const MAX_PROCESSES: usize = 32;
pub const MAX_DESCRIPTORS: usize = 8 + 2 * MAX_PROCESSES;

/// Names and sizes of files that lie one after another in the spool.
pub type Listing = Vec<(String, u64)>;

/// The first message, sent with the spool.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub tier: Tier,
    pub files: Listing,
    pub visible: Vec<OsString>,
    pub scratch: OsString,
    pub env: Vec<String>,
    pub may_fork: bool,
}

/// Sent with the descriptors of `wiring`. The spool holds `files`.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub argv: Vec<String>,
    pub limits: Limits,
    pub wiring: Wiring,
    pub files: Listing,
    pub collect_files: bool,
}

/// The spool holds standard output and then `files`.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub end: End,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub stdout_size: u64,
    pub stderr: Vec<u8>,
    pub saw_end_of_input: bool,
    pub written: Option<u64>,
    pub files: Listing,
}

/// The worker's answer to either message; an error is a failure of the sandbox itself.
pub type Reply<T> = Result<T, String>;

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    descriptors: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let size = u32::try_from(frame.len() - 4).map_err(io::Error::other)?;
    frame[..4].copy_from_slice(&size.to_le_bytes());
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() && !control.push(SendAncillaryMessage::ScmRights(descriptors)) {
        return Err(io::Error::other("too many attachments"));
    }
    let sent = retry_on_intr(|| {
        sendmsg(socket, &[IoSlice::new(&frame)], &mut control, SendFlags::NOSIGNAL)
    })?;
    socket.write_all(&frame[sent..])
}

/// `None` when the other side has gone.
pub fn receive<T: DeserializeOwned>(
    mut socket: &UnixStream,
) -> io::Result<Option<(T, Vec<OwnedFd>)>> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let mut size = [0; 4];
    let flags = RecvFlags::CMSG_CLOEXEC;
    let header =
        retry_on_intr(|| recvmsg(socket, &mut [IoSliceMut::new(&mut size)], &mut control, flags))?;
    if header.bytes == 0 {
        return Ok(None);
    }
    let mut descriptors = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(received) = message {
            descriptors.extend(received);
        }
    }
    socket.read_exact(&mut size[header.bytes..])?;
    let mut frame = vec![0; u32::from_le_bytes(size) as usize];
    socket.read_exact(&mut frame)?;
    Ok(Some((postcard::from_bytes(&frame).map_err(io::Error::other)?, descriptors)))
}
