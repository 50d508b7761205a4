//! The worker's end of an interactive run: it holds back the end of the program's input, and can
//! be told to stop the program.

use std::io;
use std::os::fd::OwnedFd;

/// Orders, one byte each.
pub const STOP: u8 = b'k';
pub const END_INPUT: u8 = b'n';
pub const END_INPUT_WHEN_IDLE: u8 = b'w';

/// A runtime's threads can all be asleep for a moment while it is still at work.
const IDLE_CHECKS: u8 = 3;

pub struct Control {
    pub orders: OwnedFd,
    /// A writing end of the program's standard input.
    held: Option<OwnedFd>,
    idle_checks: Option<u8>,
}

impl Control {
    pub fn new(orders: OwnedFd, held: OwnedFd) -> Self {
        Self { orders, held: Some(held), idle_checks: None }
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

    pub fn check(&mut self, is_idle: impl FnOnce() -> bool) {
        if let Some(checks) = self.idle_checks.filter(|_| self.held.is_some()) {
            self.idle_checks = Some(if is_idle() { checks + 1 } else { 0 });
            self.held.take_if(|_| self.idle_checks == Some(IDLE_CHECKS));
        }
    }

    pub fn has_ended_input(&self) -> bool {
        self.held.is_none()
    }
}
