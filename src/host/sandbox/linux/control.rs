//! The worker's end of a run that talks to another: it can hold back the end of the program's input,
//! say what the program is doing, and be told to stop it.

use std::io;
use std::os::fd::OwnedFd;

use super::usage::{Activity, Meter};

/// Orders, one byte each.
pub const STOP: u8 = b'k';
pub const END_INPUT: u8 = b'n';
pub const END_INPUT_WHEN_IDLE: u8 = b'w';

/// A runtime's threads can all be asleep for a moment while it is still at work.
pub const IDLE_CHECKS: u8 = 3;
/// A report is an `Activity`, and then the microseconds of CPU time so far.
pub const REPORT_BYTES: usize = 9;

pub struct Control {
    pub orders: OwnedFd,
    /// A writing end of the program's standard input.
    held: Option<OwnedFd>,
    idle_checks: Option<u8>,
    reports: Option<OwnedFd>,
}

impl Control {
    pub fn new(orders: OwnedFd, held: Option<OwnedFd>, reports: Option<OwnedFd>) -> Self {
        Self { orders, held, idle_checks: None, reports }
    }

    /// Takes a waiting order, and returns whether the program is to be stopped.
    pub fn take_order(&mut self) -> io::Result<bool> {
        let mut order = [STOP];
        rustix::io::read(&self.orders, &mut order)?;
        match order {
            [END_INPUT] => self.held = None,
            [END_INPUT_WHEN_IDLE] => self.idle_checks = Some(0),
            _ => return Ok(true),
        }
        Ok(false)
    }

    pub fn check(&mut self, meter: &Meter<'_>) {
        if let Some(reports) = &self.reports {
            let cpu = (meter.cpu().as_micros() as u64).to_le_bytes();
            // The pipe does not block, and a lost report only delays what the judge concludes.
            let _ = rustix::io::write(reports, &[&[meter.activity() as u8], &cpu[..]].concat());
        }
        if let Some(checks) = self.idle_checks.filter(|_| self.held.is_some()) {
            self.idle_checks =
                Some(if meter.activity() == Activity::Busy { 0 } else { checks + 1 });
            self.held.take_if(|_| self.idle_checks == Some(IDLE_CHECKS));
        }
    }

    pub fn has_ended_input(&self) -> bool {
        self.held.is_none()
    }
}
