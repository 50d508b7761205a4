//! Errors of system calls.

use std::fmt::Display;
use std::io;

/// Names the step that failed, since an errno alone does not.
pub trait Step<T> {
    fn step(self, name: impl Display) -> io::Result<T>;
}

impl<T, E: Display> Step<T> for Result<T, E> {
    fn step(self, name: impl Display) -> io::Result<T> {
        self.map_err(|cause| io::Error::other(format!("cannot {name}: {cause}")))
    }
}

/// Turns the -1 of a raw call into its error.
pub fn check(result: impl Into<i64>) -> io::Result<i64> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}
