//! What a worker gives up before it runs anything.

use std::io;

use rustix::process::{DumpableBehavior, set_dumpable_behavior};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use super::errors::Step;

/// Drops the descriptors, terminal, umask and signal settings of whoever started the judge, and
/// blocks signals, so that only the judge's going ends the worker.
pub fn forget_inheritance() {
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    // SAFETY: nothing in this new, single-threaded process owns a descriptor above 2 or relies on
    // a signal handler, and the signal set is initialised before it is read.
    unsafe {
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0);
        let mut all = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_SETMASK, &all, std::ptr::null_mut());
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
    }
    // Ctrl-C must reach the judge alone, so that the worker lives to clean up.
    let _ = rustix::process::setsid();
}

/// With `no_new_privs`, not even user 0 gets capabilities back from `execve`.
pub fn drop_all() -> io::Result<()> {
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })
        .step("drop capabilities")?;
    set_no_new_privs(true).step("set no_new_privs")?;
    set_dumpable_behavior(DumpableBehavior::NotDumpable).step("hide the worker's memory")
}
