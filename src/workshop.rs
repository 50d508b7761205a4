//! What every job needs from the host: the cache, the sandbox, the toolchains and some threads.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::package::Problem;
use crate::progress::Progress;
use crate::sandbox::{self, Sandbox, Tier};
use crate::store::Store;
use crate::toolchain::{Table, Toolchains};
use crate::{files, limits, text};

#[derive(Clone)]
pub struct Workshop<'a> {
    pub toolchains: Arc<Toolchains>,
    pub sandbox: Arc<Sandbox>,
    pub store: Arc<Store>,
    pub jobs: usize,
    pub progress: &'a dyn Progress,
}

impl<'a> Workshop<'a> {
    pub fn new(
        store: Arc<Store>,
        tier: Option<Tier>,
        table: Table,
        jobs: usize,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let sandbox = Arc::new(Sandbox::new(tier, store.scratch())?);
        sandbox.hide(store.root());
        let toolchains = Arc::new(Toolchains::new(table, sandbox.clone(), store.clone()));
        Ok(Self { toolchains, sandbox, store, jobs, progress })
    }

    /// Hides the package from programs, and returns the toolchains with its flags.
    pub fn admit(&self, problem: &Problem) -> Result<Arc<Toolchains>> {
        self.sandbox.hide(files::or_here(problem.root.as_deref().unwrap_or(Path::new(""))));
        if let Some(stack) = sandbox::hard_stack_limit()
            .filter(|&stack| stack < problem.limits.memory_mib * limits::MIB)
        {
            let stack = stack / limits::MIB;
            self.progress.warn(&format!(
                "`ulimit -Hs` holds the stack to {stack} MiB, so deep recursion will crash early"
            ));
        }
        if problem.flags.is_empty() {
            return Ok(self.toolchains.clone());
        }
        let mut table = self.toolchains.table.clone();
        for (id, (flags, place)) in &problem.flags {
            let Some(language) = table.0.get_mut(id) else {
                let help = text::suggest(id, self.toolchains.table.0.keys());
                return Err(Error::package(format!("unknown language `{id}`"))
                    .at(Some(place))
                    .help(help));
            };
            language.flags = flags.clone();
        }
        Ok(Arc::new(Toolchains::new(table, self.sandbox.clone(), self.store.clone())))
    }
}
