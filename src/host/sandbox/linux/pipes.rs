//! Pipes in place of a program's standard input and output.

use std::cell::Cell;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::OwnedFd;
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags, fchmod, fcntl_setfl};
use serde::{Deserialize, Serialize};

/// Which descriptors follow standard input in a request, in this order. The rest are attachments.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Wiring {
    /// Otherwise the worker takes the output, and standard input is the call's.
    pub has_stdout: bool,
    /// A writing end of standard input, which the worker closes on an order.
    pub has_held_input: bool,
    pub has_orders: bool,
    /// On which the worker says what the program is doing.
    pub has_reports: bool,
}

/// What a program and its worker get to talk through. The run takes the descriptors.
pub struct Pipes {
    pub descriptors: Cell<Vec<OwnedFd>>,
    pub wiring: Wiring,
}

/// The judge's ends of one program's pipes. The program is stopped when they go.
pub struct Connection {
    pub hears: PipeReader,
    pub tells: PipeWriter,
    pub control: PipeWriter,
}

pub type Pipe = (PipeReader, PipeWriter);

/// The program may be another user, and may want to open `/dev/stdin` or `/dev/stdout`.
pub fn pipe() -> io::Result<Pipe> {
    let (reader, writer) = io::pipe()?;
    fchmod(&reader, Mode::from_raw_mode(0o666))?;
    Ok((reader, writer))
}

/// A run that is over no longer listens, which is fine.
pub fn order(mut control: &PipeWriter, order: u8) {
    let _ = control.write_all(&[order]);
}

impl Connection {
    pub fn new() -> io::Result<(Pipes, Self)> {
        Self::of(pipe()?, pipe()?)
    }

    /// For two programs, of which each reads what the other writes.
    pub fn joined() -> io::Result<[(Pipes, Self); 2]> {
        let (up, down) = (pipe()?, pipe()?);
        let copy =
            |(reader, writer): &Pipe| io::Result::Ok((reader.try_clone()?, writer.try_clone()?));
        Ok([Self::of(copy(&down)?, copy(&up)?)?, Self::of(up, down)?])
    }

    fn of((stdin, tells): Pipe, (hears, stdout): Pipe) -> io::Result<(Pipes, Self)> {
        let (orders, control) = io::pipe()?;
        let pipes = vec![stdin.into(), stdout.into(), tells.try_clone()?.into(), orders.into()];
        let wiring =
            Wiring { has_stdout: true, has_held_input: true, has_orders: true, has_reports: false };
        Ok((Pipes { descriptors: Cell::new(pipes), wiring }, Self { hears, tells, control }))
    }

    /// Lets `send` and `receive` give up.
    pub fn unblock(&self) -> io::Result<()> {
        fcntl_setfl(&self.tells, OFlags::NONBLOCK)?;
        Ok(fcntl_setfl(&self.hears, OFlags::NONBLOCK)?)
    }

    pub fn send(&mut self, mut bytes: &[u8], deadline: Instant) -> io::Result<()> {
        while !bytes.is_empty() {
            match self.tells.write(bytes) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    wait(PollFd::new(&self.tells, PollFlags::OUT), deadline)?
                }
                written => bytes = &bytes[written?..],
            }
        }
        Ok(())
    }

    pub fn receive(&mut self, mut buffer: &mut [u8], deadline: Instant) -> io::Result<()> {
        while !buffer.is_empty() {
            match self.hears.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    wait(PollFd::new(&self.hears, PollFlags::IN), deadline)?
                }
                Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
                read => buffer = &mut buffer[read?..],
            }
        }
        Ok(())
    }
}

fn wait(event: PollFd<'_>, deadline: Instant) -> io::Result<()> {
    let left = Timespec::try_from(deadline.saturating_duration_since(Instant::now()))
        .map_err(io::Error::other)?;
    match poll(&mut [event], Some(&left))? {
        0 => Err(io::ErrorKind::TimedOut.into()),
        _ => Ok(()),
    }
}
