//! The two ways in which checker programs are called and answer.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// `checker INPUT OUTPUT ANSWER`
    Testlib,
    /// `checker INPUT ANSWER FEEDBACK_DIR/ < OUTPUT`
    Kattis,
}

/// The file in the feedback folder that holds a Kattis checker's reason.
pub const KATTIS_MESSAGE_FILE: &str = "judgemessage.txt";

impl Convention {
    /// Splits `testlib:check.cpp` or `kattis:check.py`.
    pub fn split(checker: &str) -> (Option<Self>, &str) {
        match checker.split_once(':') {
            Some(("testlib", path)) => (Some(Self::Testlib), path),
            Some(("kattis", path)) => (Some(Self::Kattis), path),
            _ => (None, checker),
        }
    }

    /// Whether an exit code accepts the output. `None` means that the checker failed.
    pub fn accepts(self, exit_code: i32) -> Option<bool> {
        match (self, exit_code) {
            (Self::Testlib, 0) | (Self::Kattis, 42) => Some(true),
            // Wrong answer, wrong format, extra output, and output that ends early.
            (Self::Testlib, 1 | 2 | 4 | 8) | (Self::Kattis, 43) => Some(false),
            _ => None,
        }
    }

    pub fn exit_codes(self) -> &'static str {
        match self {
            Self::Testlib => "a testlib checker exits with 0 to accept and with 1 or 2 to reject",
            Self::Kattis => "a Kattis checker exits with 42 to accept and with 43 to reject",
        }
    }
}
