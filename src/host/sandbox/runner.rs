//! The one interface through which every program runs.

use std::path::Path;
use std::sync::Arc;

use super::call::{Call, File, Image, Run, Tier};
use crate::util::Result;

pub trait Sandbox: Send + Sync {
    fn tier(&self) -> Tier;
    /// Hides `folder` from the programs started from now on.
    fn hide(&self, folder: &Path);
    fn load(self: Arc<Self>, image: Image) -> Arc<dyn Runner>;
}

/// One program. Any number of threads can run it at once.
pub trait Runner: Send + Sync {
    /// An error means that the sandbox failed. Whatever the program does is in the `Run`.
    fn run(&self, call: Call<'_>) -> Result<Run>;
    fn files(&self) -> &[File];
    /// Frees what it keeps ready for the next run.
    fn release(&self);
}
