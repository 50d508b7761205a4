//! The exit status.

use crate::jobs::verify::Verification;
use crate::util::{ErrorKind, Verdict};

/// When several apply, the highest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine = 0,
    Finding = 1,
    Broken = 2,
    HostFailed = 3,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Fine,
            Verdict::JudgeError => Self::Broken,
            _ => Self::Finding,
        }
    }
}

impl From<ErrorKind> for Status {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::Usage | ErrorKind::Package | ErrorKind::TooSlow | ErrorKind::FalseClaim => {
                Self::Broken
            }
            ErrorKind::Toolchain | ErrorKind::Host => Self::HostFailed,
        }
    }
}

impl From<&Verification> for Status {
    fn from(verification: &Verification) -> Self {
        let status = |kind: ErrorKind| {
            if kind == ErrorKind::FalseClaim { Self::Finding } else { kind.into() }
        };
        Self::worst(verification.errors().map(|error| status(error.kind)))
    }
}

impl Status {
    pub fn worst(all: impl Iterator<Item = Self>) -> Self {
        all.fold(Self::Fine, Self::max)
    }
}
