//! A command that runs beside the test, and ends with it.

use std::fs::{self, File};
use std::process::{Child, Command, Stdio};

use crate::interrupts::eventually;

pub struct Background {
    process: Child,
    log: tempfile::NamedTempFile,
}

impl Background {
    pub fn start(command: &mut Command) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        let stream = || File::options().append(true).open(log.path()).unwrap();
        let process =
            command.stdin(Stdio::null()).stdout(stream()).stderr(stream()).spawn().unwrap();
        Self { process, log }
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// Both streams, so far.
    pub fn said(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.log.path()).unwrap()).into_owned()
    }

    #[track_caller]
    pub fn wait_for(&self, phrase: &str, times: usize) -> &Self {
        eventually(|| self.said().matches(phrase).count() >= times);
        self
    }

    pub fn has_ended(&mut self) -> bool {
        self.process.try_wait().unwrap().is_some()
    }

    #[track_caller]
    pub fn exits(&mut self, status: i32) -> &Self {
        eventually(|| self.has_ended());
        assert_eq!(self.process.wait().unwrap().code(), Some(status));
        self
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
        if std::thread::panicking() {
            eprintln!("A command in the background said:\n{}", self.said());
        }
    }
}
