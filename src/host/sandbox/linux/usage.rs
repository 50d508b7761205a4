//! Measuring a running program and its descendants through `/proc`.

use std::collections::HashMap;
use std::fs;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::workdir::Workdir;
use crate::host::sandbox::call::{Limit, Limits};

/// However busy the host, a run ends at this multiple of its wall limit.
const LONGEST_WALL: u32 = 10;

/// The kernel counts pages per core, and its two figures for one peak can be this far apart.
const COUNTER_DRIFT: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    /// Some thread is running, waiting for a core or reading from the disk.
    Busy,
    Idle,
    /// Idle, and only another program can wake it. Not every kernel tells.
    WaitsForPipe,
}

pub struct Meter<'a> {
    child: i32,
    started: Instant,
    workdir: &'a Workdir,
    limits: &'a Limits,
    /// Remembered, because the time of a child that nobody waits for disappears with it.
    cpu_by_process: HashMap<i32, Duration>,
    previous_memory: u64,
    peak_memory: u64,
}

impl<'a> Meter<'a> {
    pub fn new(child: Pid, started: Instant, workdir: &'a Workdir, limits: &'a Limits) -> Self {
        let child = child.as_raw_nonzero().get();
        Self {
            child,
            started,
            workdir,
            limits,
            cpu_by_process: HashMap::new(),
            previous_memory: 0,
            peak_memory: 0,
        }
    }

    pub fn cpu(&self) -> Duration {
        self.cpu_by_process.values().sum()
    }

    /// The kernel's figure, `at_exit`, starts from the worker's own peak. So under a tiny limit it can
    /// pass the limit and prove nothing, and then the samples decide.
    pub fn peak_memory(&self, at_exit: u64) -> u64 {
        let worker = std::process::id() as i32;
        let is_inherited = at_exit > self.limits.memory
            && at_exit <= sum_fields(worker, &[worker], "status", &["VmHWM:"]) + COUNTER_DRIFT;
        self.peak_memory.max(if is_inherited { self.limits.memory } else { at_exit })
    }

    /// Takes a sample, and returns the limit that the run has broken, if any.
    pub fn check(&mut self) -> Option<Limit> {
        let Some(processes) = self.processes() else { return Some(Limit::Tasks) };
        for &(pid, _) in &processes {
            let seen = self.cpu_by_process.entry(pid).or_default();
            *seen = cpu_time(pid).unwrap_or_default().max(*seen);
        }
        let memory = self.memory(&processes);
        self.peak_memory = self.peak_memory.max(memory);
        if memory > self.limits.memory {
            Some(Limit::Memory)
        } else if self.cpu() > self.limits.cpu {
            Some(Limit::Cpu)
        } else {
            self.is_out_of_wall_time(&processes).then_some(Limit::Wall)
        }
    }

    pub fn activity(&self) -> Activity {
        let Some(processes) = self.processes() else { return Activity::Busy };
        let any_thread = |file: &str, holds: fn(&str) -> bool| {
            let in_process = |(pid, threads): &(i32, Vec<i32>)| {
                threads.iter().any(|&thread| holds(&read(*pid, thread, file)))
            };
            processes.iter().any(in_process)
        };
        let is_busy = |stat: &str| {
            stat.rsplit_once(") ").is_some_and(|(_, rest)| rest.starts_with(['R', 'D']))
        };
        if any_thread("stat", is_busy) {
            Activity::Busy
        } else if any_thread("wchan", |place| place.contains("pipe_"))
            && !any_thread("wchan", |place| place.contains("nanosleep"))
        {
            Activity::WaitsForPipe
        } else {
            Activity::Idle
        }
    }

    /// Each process of the run with its threads, or `None` if they are too many.
    fn processes(&self) -> Option<Vec<(i32, Vec<i32>)>> {
        let mut pending = children(std::process::id() as i32);
        pending.retain(|&pid| pid != self.child);
        pending.push(self.child);
        let (mut processes, mut task_count) = (Vec::<(i32, Vec<i32>)>::new(), 0);
        while let Some(pid) = pending.pop() {
            if processes.iter().any(|&(seen, _)| seen == pid) {
                continue;
            }
            let threads = threads(pid);
            task_count += threads.len() as u64;
            if task_count > Limits::TASKS {
                return None;
            }
            pending.extend(threads.iter().flat_map(|&thread| children_of_thread(pid, thread)));
            processes.push((pid, threads));
        }
        Some(processes)
    }

    fn memory(&mut self, processes: &[(i32, Vec<i32>)]) -> u64 {
        let Some(files) = self.workdir.usage() else { return self.limits.memory + 1 };
        let total = |file: &str, fields: &[&str]| -> u64 {
            processes.iter().map(|(pid, threads)| sum_fields(*pid, threads, file, fields)).sum()
        };
        let mut memory = files + total("status", &["VmRSS:", "VmSwap:", "VmPTE:"]);
        if processes.len() > 1 && memory > self.limits.memory {
            // Forked processes share pages. Counting each once is slow, so it waits until it matters.
            memory =
                files + total("smaps_rollup", &["Pss:", "SwapPss:"]) + total("status", &["VmPTE:"]);
        }
        let previous = std::mem::replace(&mut self.previous_memory, memory);
        // Between `vfork` and `execve`, two processes show the same memory for a moment.
        if processes.len() > 1 { memory.min(previous) } else { memory }
    }

    /// Time spent waiting for a core is the host's doing, and does not count.
    fn is_out_of_wall_time(&self, processes: &[(i32, Vec<i32>)]) -> bool {
        let (elapsed, limit) = (self.started.elapsed(), self.limits.wall);
        let waits = processes.iter().flat_map(|(pid, threads)| {
            threads.iter().filter_map(move |&thread| time_waiting_for_a_core(*pid, thread))
        });
        elapsed > limit
            && (elapsed > LONGEST_WALL * limit || elapsed > limit + waits.sum::<Duration>())
    }
}

fn read(pid: i32, thread: i32, file: &str) -> String {
    // A program chooses its own name, which need not be UTF-8.
    let bytes = fs::read(format!("/proc/{pid}/task/{thread}/{file}")).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}

fn threads(pid: i32) -> Vec<i32> {
    let entries = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

/// The children of a single-threaded process.
pub fn children(pid: i32) -> Vec<i32> {
    children_of_thread(pid, pid)
}

fn children_of_thread(pid: i32, thread: i32) -> Vec<i32> {
    read(pid, thread, "children")
        .split_whitespace()
        .filter_map(|child| child.parse().ok())
        .collect()
}

/// Adds up fields given in KiB. A thread that has ended shows none, even the main one.
fn sum_fields(pid: i32, threads: &[i32], file: &str, fields: &[&str]) -> u64 {
    let kib = |line: &str| -> Option<u64> {
        let value = fields.iter().find_map(|field| line.strip_prefix(field))?;
        value.split_whitespace().next()?.parse().ok()
    };
    let mut sums = threads.iter().map(|&t| read(pid, t, file).lines().filter_map(kib).sum::<u64>());
    sums.find(|&sum| sum > 0).unwrap_or(0) * 1024
}

fn time_waiting_for_a_core(pid: i32, thread: i32) -> Option<Duration> {
    let nanoseconds = read(pid, thread, "schedstat").split_whitespace().nth(1)?.parse().ok()?;
    Some(Duration::from_nanos(nanoseconds))
}

/// Of all the threads of a process, exactly; `/proc` counts only whole ticks.
fn cpu_time(pid: i32) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: both calls only write to the locals that they are given.
    let found = unsafe {
        libc::clock_getcpuclockid(pid, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    found.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// From `/proc/self/io`, which takes in each child that has been waited for.
pub fn bytes_written(traffic: &fs::File) -> Option<u64> {
    let mut buffer = [0; 512];
    let size = rustix::io::pread(traffic, &mut buffer, 0).ok()?;
    let mut lines = str::from_utf8(&buffer[..size]).ok()?.lines();
    lines.find_map(|line| line.strip_prefix("wchar: "))?.parse().ok()
}
