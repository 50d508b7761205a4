//! Watching one run, from its start until nothing of it is left.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::control::Control;
use super::errors::check;
use super::pipes::Wiring;
use super::protocol::{Report, Request};
use super::spawn::{Child, Launcher};
use super::streams::{PIPE_CAPACITY, Streams};
use super::usage::{self, Meter};
use super::workdir::Workdir;
use crate::host::sandbox::call::{End, Limit, Limits};

/// A run is sampled a thousand times within its time limit, but not more or less often than this.
const TICKS: (Duration, Duration) = (Duration::from_millis(5), Duration::from_millis(25));
/// While output only trickles, the pipes go unwatched for this long. Otherwise a program that
/// flushes every line would be charged for waking the worker each time.
const NAP: Duration = Duration::from_millis(1);

pub fn run(
    launcher: &mut Launcher,
    request: &Request,
    mut inputs: Vec<OwnedFd>,
    workdir: &Workdir,
    spool: &File,
    judge: &UnixStream,
) -> io::Result<Report> {
    let limits = &request.limits;
    let mut streams = Streams::new(spool)?;
    let Wiring { has_stdout, has_held_input, has_orders, has_reports } = request.wiring;
    let [wired_stdout, held, orders, reports] =
        [has_stdout, has_held_input, has_orders, has_reports]
            .map(|is_sent| (is_sent && inputs.len() > 1).then(|| inputs.remove(1)));
    let mut control = orders.map(|orders| Control::new(orders, held, reports));
    let (stdin, attachments) = inputs.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let standard =
        [stdin, wired_stdout.as_ref().unwrap_or(&streams.stdout.write), &streams.stderr.write];
    let descriptors: Vec<_> = standard.into_iter().chain(attachments).map(AsFd::as_fd).collect();

    let started = Instant::now();
    let child = launcher.spawn(&request.argv, &descriptors, limits)?;
    let mut meter = Meter::new(child.pid, started, workdir, limits);
    let watched = watch(&child, &mut streams, &mut meter, limits, judge, &mut control);
    let wall = started.elapsed();
    let remains = end_all(child.pid)?;
    let stopped_for = watched?;
    while streams.drain()? > 0 {}

    let cpu = remains.cpu.max(meter.cpu());
    let memory = meter.peak_memory(remains.peak_memory);
    let memory = memory.max(workdir.usage().unwrap_or(limits.memory + 1));
    let exceeded = (memory > limits.memory)
        .then_some(Limit::Memory)
        .or((cpu > limits.cpu).then_some(Limit::Cpu))
        .or(streams.exceeded(limits));
    let end = stopped_for.or(exceeded.map(End::Exceeded)).unwrap_or(remains.end);
    let saw_end_of_input = control.is_some_and(|control| control.has_ended_input());
    let stdout_size = streams.stdout.total;
    Ok(Report {
        end,
        cpu,
        wall,
        memory,
        stdout_size,
        stderr: streams.into_stderr(),
        files: Vec::new(),
        saw_end_of_input,
        written: None,
    })
}

/// Returns when the child ends, or with the reason to end it.
fn watch(
    child: &Child,
    streams: &mut Streams<'_>,
    meter: &mut Meter<'_>,
    limits: &Limits,
    judge: &UnixStream,
    control: &mut Option<Control>,
) -> io::Result<Option<End>> {
    let tick = (limits.cpu / 1000).clamp(TICKS.0, TICKS.1);
    let mut next_check = Instant::now() + tick;
    let mut napping = true;
    loop {
        let orders = control.as_ref().map_or(judge.as_fd(), |control| control.orders.as_fd());
        let watched = [
            child.pidfd.as_fd(),
            judge.as_fd(),
            orders,
            streams.stdout.read.as_fd(),
            streams.stderr.read.as_fd(),
        ];
        let mut events =
            watched.map(|descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN));
        let until_check = next_check.saturating_duration_since(Instant::now());
        let (count, wait) = if napping { (3, NAP.min(until_check)) } else { (5, until_check) };
        let timeout = Timespec::try_from(wait).map_err(io::Error::other)?;
        retry_on_intr(|| poll(&mut events[..count], Some(&timeout)))?;
        if !events[1].revents().is_empty() {
            return Err(io::Error::other("the judge has gone"));
        }
        if !events[0].revents().is_empty() {
            return Ok(None);
        }
        let has_order = !events[2].revents().is_empty();
        if let Some(control) = control.as_mut().filter(|_| has_order)
            && control.take_order()?
        {
            return Ok(Some(End::Stopped));
        }
        napping = (1..PIPE_CAPACITY / 16).contains(&streams.drain()?);
        let mut exceeded = streams.exceeded(limits);
        if exceeded.is_none() && Instant::now() >= next_check {
            exceeded = meter.check();
            control.iter_mut().for_each(|control| control.check(meter));
            next_check = Instant::now() + tick;
        }
        if exceeded.is_some() {
            return Ok(exceeded.map(End::Exceeded));
        }
    }
}

struct Remains {
    end: End,
    cpu: Duration,
    peak_memory: u64,
}

/// Kills and waits for the child and everything that it started.
fn end_all(child: Pid) -> io::Result<Remains> {
    let _ = kill_process_group(child, Signal::KILL);
    let _ = kill_process(child, Signal::KILL);
    let mut remains =
        Remains { end: End::Signalled(libc::SIGKILL), cpu: Duration::ZERO, peak_memory: 0 };
    let mut child_is_reaped = false;
    loop {
        let options = libc::__WALL | if child_is_reaped { libc::WNOHANG } else { 0 };
        let mut status = 0;
        // SAFETY: `rusage` is plain integers, and both pointers are to live locals.
        let (result, usage) = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            (libc::wait4(-1, &mut status, options, &mut usage), usage)
        };
        match check(result) {
            Err(error) if Errno::from_io_error(&error) == Some(Errno::CHILD) => return Ok(remains),
            Err(error) => return Err(error),
            Ok(0) => {
                // Without a sandbox, a process can have left the group.
                for orphan in
                    usage::children(std::process::id() as i32).into_iter().filter_map(Pid::from_raw)
                {
                    let _ = kill_process(orphan, Signal::KILL);
                }
                std::thread::sleep(NAP / 10);
            }
            Ok(_) => {
                let time =
                    |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
                remains.cpu += time(usage.ru_utime) + time(usage.ru_stime);
                remains.peak_memory = remains.peak_memory.max(usage.ru_maxrss as u64 * 1024);
                if result == child.as_raw_nonzero().get() {
                    remains.end = decode(status);
                    child_is_reaped = true;
                }
            }
        }
    }
}

fn decode(status: i32) -> End {
    if libc::WIFEXITED(status) {
        return End::Exited(libc::WEXITSTATUS(status));
    }
    match libc::WTERMSIG(status) {
        libc::SIGXFSZ => End::Exceeded(Limit::FileSize),
        signal => End::Signalled(signal),
    }
}
