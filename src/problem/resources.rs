//! The limits on a problem's programs.

use serde::{Deserialize, Serialize};

use std::time::Duration;

use crate::host::Limits;
use crate::util::{MIB, limits};

/// A limit that is not stated is the slowest run that has to pass, times `factor`,
/// rounded up to a multiple of `step` seconds.
#[derive(Clone, Copy, Debug)]
pub struct TimeRule {
    pub factor: f64,
    pub step: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ProblemLimits {
    pub time: Duration,
    pub memory_mib: u64,
    pub output_mib: Option<u64>,
    pub helper_time: Option<Duration>,
    pub processes: bool,
    /// Whether a solution may write any amount to standard error.
    pub allows_any_stderr: bool,
}

impl Default for ProblemLimits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory_mib: 256,
            output_mib: None,
            helper_time: None,
            processes: false,
            allows_any_stderr: false,
        }
    }
}

impl ProblemLimits {
    /// For generators, validators, checkers, and the reference while it makes answers.
    pub fn for_helper(&self) -> Limits {
        let cpu = self.helper_time.unwrap_or((2 * self.time).max(Duration::from_secs(10)));
        let (wall, memory) = (cpu + Duration::from_secs(2), self.memory_mib.max(2048) * MIB);
        Limits { cpu, wall, memory, output: limits::TEST_BYTES, limits_stderr: true }
    }

    pub fn seconds(seconds: f64) -> std::result::Result<Duration, String> {
        if (0.001..=limits::MAX_SECONDS).contains(&seconds) {
            return Ok(Duration::from_secs_f64(seconds));
        }
        Err(format!("a time limit is in seconds, from 0.001 to {}", limits::MAX_SECONDS))
    }

    pub fn mebibytes(size: u64, most: u64) -> std::result::Result<u64, String> {
        (1..=most)
            .contains(&size)
            .then_some(size)
            .ok_or_else(|| format!("this limit is in MiB, from 1 to {most}"))
    }
}
