//! A submission to an output-only task, which stands in for a program and is never run.

use std::path::Path;
use std::sync::Arc;

use super::program::{CompiledFiles, Program};
use super::source::Source;
use super::table::Language;
use crate::host::sandbox::{Call, File, Run, Runner};
use crate::util::{Digest, Error, Result};

/// In place of a language.
pub const OUTPUTS: &str = "outputs";

struct NoRunner;

impl Runner for NoRunner {
    fn run(&self, _: Call<'_>) -> Result<Run> {
        Err(Error::usage("a folder of outputs has none for a new input").hint("name a program"))
    }

    fn files(&self) -> &[File] {
        &[]
    }

    fn release(&self) {}
}

impl Program {
    pub fn of_outputs(source: Source, path: &Path) -> Self {
        let identity = Digest::of_value(&(OUTPUTS, &source.files));
        let language = Language { id: OUTPUTS.to_owned(), ..Language::default() };
        Self {
            path: path.to_owned(),
            identity,
            may_read_clock: false,
            compiled_files: CompiledFiles(identity),
            language: Arc::new(language),
            source: Arc::new(source),
            may_fork: false,
            command: Default::default(),
            first_argument: None,
            runner: Arc::new(NoRunner),
            servers: None,
        }
    }

    pub fn outputs(&self) -> Option<&[File]> {
        (self.language.id == OUTPUTS).then_some(&self.source.files)
    }
}
