//! Asking the package's visualizer for a picture of a test.

use super::{Caching, Jury};
use crate::host::{Call, attachment_path};
use crate::util::Result;

impl Jury<'_> {
    /// `None` if there is no visualizer, or if it prints nothing.
    pub fn visualize(&self, input: &[u8], answer: &[u8]) -> Result<Option<Vec<u8>>> {
        let Some(path) = &self.problem.visualizer else { return Ok(None) };
        let call = Call {
            arguments: &[attachment_path(0)],
            attachments: &[answer],
            ..Call::new(input, self.problem.limits.for_helper())
        };
        let printed =
            self.output("visualizer", &*self.program("visualizer", path)?, call, Caching::Once)?;
        Ok((!printed.trim_ascii().is_empty()).then_some(printed))
    }
}
