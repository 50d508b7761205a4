//! The judge's view of the programs of a communication task, and of the pipes between them.

use std::cell::Cell;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags, fcntl_setfl};

use super::control::{IDLE_CHECKS, REPORT_BYTES, STOP};
use super::pipes::{Pipe, Pipes, Wiring, order, pipe};
use super::streams::PIPE_CAPACITY;
use super::usage::Activity;

/// Programs that have all waited for this long, and used less CPU time than that, wait for each other.
const STUCK_FOR: Duration = Duration::from_millis(400);
const STUCK_CPU: Duration = Duration::from_millis(4);

/// One run, as its worker reports on it.
pub struct Watched {
    orders: PipeWriter,
    reports: PipeReader,
    /// In a row, since `forget`.
    idle_reports: u8,
    /// With its CPU time then.
    waits_since: Option<(Instant, Duration)>,
    is_stuck: bool,
}

impl Watched {
    /// `streams` replace standard input and output, and `further` are the descriptors from 3 on.
    pub fn new(streams: Option<[OwnedFd; 2]>, further: Vec<OwnedFd>) -> io::Result<(Pipes, Self)> {
        let ((their_orders, orders), (reports, their_reports)) = (io::pipe()?, io::pipe()?);
        fcntl_setfl(&reports, OFlags::NONBLOCK)?;
        fcntl_setfl(&their_reports, OFlags::NONBLOCK)?;
        let has_stdout = streams.is_some();
        let wiring =
            Wiring { has_stdout, has_held_input: false, has_orders: true, has_reports: true };
        let all = streams.into_iter().flatten().chain([their_orders.into(), their_reports.into()]);
        let pipes = Pipes { descriptors: Cell::new(all.chain(further).collect()), wiring };
        Ok((pipes, Self { orders, reports, idle_reports: 0, waits_since: None, is_stuck: false }))
    }

    pub fn stop(&self) {
        order(&self.orders, STOP);
    }

    pub fn take_reports(&mut self) {
        let mut report = [0; REPORT_BYTES];
        while let Ok(REPORT_BYTES) = self.reports.read(&mut report) {
            let [activity, cpu @ ..] = report;
            let cpu = Duration::from_micros(u64::from_le_bytes(cpu));
            let is_busy = activity == Activity::Busy as u8;
            self.idle_reports = if is_busy { 0 } else { self.idle_reports.saturating_add(1) };
            let earlier = self.waits_since.filter(|(_, before)| cpu < *before + STUCK_CPU);
            self.waits_since = (activity == Activity::WaitsForPipe as u8)
                .then(|| earlier.unwrap_or((Instant::now(), cpu)));
            self.is_stuck = self.waits_since.is_some_and(|(since, _)| since.elapsed() > STUCK_FOR);
        }
    }

    /// What it did so far says nothing, since something has happened that may wake it.
    pub fn forget(&mut self) {
        self.take_reports();
        (self.idle_reports, self.waits_since, self.is_stuck) = (0, None, false);
    }

    pub fn is_idle(&self) -> bool {
        self.idle_reports > IDLE_CHECKS
    }

    pub fn is_stuck(&self) -> bool {
        self.is_stuck
    }
}

/// The two pipes between the manager and one process.
///
/// The manager is given only paths to them, as it would be to FIFOs. So when it closes what it opened,
/// the process sees the end of its input.
pub struct Link {
    /// The judge's own opening of the process's input, which does not block.
    input: PipeReader,
    /// So that neither side sees an end before the judge allows it, or ever gets SIGPIPE.
    pub held_input: Option<OwnedFd>,
    pub held_output: Option<PipeWriter>,
    output: PipeReader,
    /// Until the process starts: the ends that it reads and writes.
    pub own_ends: Option<[OwnedFd; 2]>,
}

fn reopen(pipe: &impl AsRawFd, flags: OFlags) -> io::Result<OwnedFd> {
    let path = format!("/proc/self/fd/{}", pipe.as_raw_fd());
    Ok(rustix::fs::open(path, flags | OFlags::CLOEXEC, Mode::empty())?)
}

impl Link {
    /// Also returns the manager's paths: from the process, and to it.
    pub fn new() -> io::Result<(Self, [OwnedFd; 2])> {
        Self::of(pipe()?, pipe()?)
    }

    fn of((mut reads, unused): Pipe, (hears, writes): Pipe) -> io::Result<(Self, [OwnedFd; 2])> {
        // A program that another thread is starting holds a copy of this end until its `exec`.
        // `is_open` would take that for the manager's, so wait until all copies are closed.
        drop(unused);
        reads.read_to_end(&mut Vec::new())?;
        let paths = [reopen(&hears, OFlags::PATH)?, reopen(&reads, OFlags::PATH)?];
        let [input, output] = [&reads, &hears].map(|end| reopen(end, OFlags::NONBLOCK));
        let link = Self {
            input: input?.into(),
            output: output?.into(),
            held_input: None,
            held_output: Some(writes.try_clone()?),
            own_ends: Some([reads.into(), writes.into()]),
        };
        Ok((link, paths))
    }

    /// Whether the manager has opened the process's input. Before that, reading it would give its end.
    pub fn is_open(&self) -> bool {
        let mut events = [PollFd::from_borrowed_fd(self.input.as_fd(), PollFlags::IN)];
        poll(&mut events, Some(&Timespec::default())).is_ok()
            && events[0].revents() != PollFlags::HUP
    }

    pub fn hold_input(&mut self) -> io::Result<()> {
        reopen(&self.input, OFlags::WRONLY).map(|end| self.held_input = Some(end))
    }

    /// Drops what is written to a listener that has gone, so that the writer is not held up.
    pub fn drain(&mut self, is_process_over: bool, is_manager_over: bool) {
        let ends = [(&mut self.input, is_process_over), (&mut self.output, is_manager_over)];
        for (end, _) in ends.into_iter().filter(|(_, is_unread)| *is_unread) {
            let _ = end.read(&mut [0; PIPE_CAPACITY]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_of_the_writing_end_that_closes_late_is_not_taken_for_the_manager() {
        let input = pipe().unwrap();
        let copy = input.1.try_clone().unwrap();
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(100));
            drop(copy);
        });
        let (link, [_, to_process]) = Link::of(input, pipe().unwrap()).unwrap();
        assert!(!link.is_open());
        let _managers_end = reopen(&to_process, OFlags::WRONLY).unwrap();
        assert!(link.is_open());
    }
}
