//! Turning a source file, in any language of the table, into a program that can be run.

mod compiler;
mod java;
mod locate;
mod program;
mod source;
mod table;
mod template;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::error::{Error, Result};
use crate::sandbox::Sandbox;
use crate::store::Store;
pub use compiler::{CompileError, Compiled, Compiler};
pub use program::{Call, Program};
use source::Source;
pub use table::Table;
pub use template::{Template, split as split_words};

/// Looks for each language's tools when a source first needs them.
pub struct Toolchains {
    pub table: Table,
    compilers: BTreeMap<String, OnceLock<Result<Compiler>>>,
    sandbox: Arc<Sandbox>,
    store: Arc<Store>,
}

impl Toolchains {
    pub fn new(table: Table, sandbox: Arc<Sandbox>, store: Arc<Store>) -> Self {
        let compilers = table.0.keys().map(|id| (id.clone(), OnceLock::new())).collect();
        Self { table, compilers, sandbox, store }
    }

    pub fn compiler(&self, id: &str) -> Result<&Compiler> {
        let entry = self.table.0.get(id).zip(self.compilers.get(id));
        let (language, slot) =
            entry.ok_or_else(|| Error::usage(format!("unknown language `{id}`")))?;
        let compiler =
            slot.get_or_init(|| Compiler::new(language, self.sandbox.clone(), self.store.clone()));
        compiler.as_ref().map_err(Error::clone)
    }

    pub fn compile(&self, path: &Path, may_fork: bool) -> Result<Compiled> {
        let (id, language) = self.table.identify(path)?;
        let source = Source::read(path, language)?;
        self.compiler(id)?.compile(source, path, may_fork)
    }
}
