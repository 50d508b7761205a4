//! What every job needs from the host: the cache, the sandbox, the toolchains and some threads.

pub mod cache;
pub mod sandbox;
pub mod toolchain;

use std::path::Path;
use std::sync::Arc;

use crate::problem::Problem;
use crate::util::{Error, Progress, Result, files, limits, text};
pub use cache::Cache;
use sandbox::hard_stack_limit;
pub use sandbox::{
    End, File, Limit, Limits, Route, Run, Sandbox, Speaker, Tier, Transcript, attachment_path,
    converse, create_file, file_stamp, host_name, host_stamp, serve_if_worker,
};
pub use toolchain::{
    ANY_LANGUAGE, BuildSettings, Call, CompileError, Compiled, Part, Program, ReadProgram, Role,
    SCRIPT, Source, Table, Template, Toolchains, locate, split_words,
};

#[derive(Clone)]
pub struct Host<'a> {
    pub toolchains: Arc<Toolchains>,
    pub sandbox: Arc<Sandbox>,
    pub cache: Arc<Cache>,
    pub jobs: usize,
    pub progress: &'a dyn Progress,
}

impl<'a> Host<'a> {
    pub fn new(
        cache: Arc<Cache>,
        tier: Option<Tier>,
        table: Table,
        jobs: usize,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let sandbox = Arc::new(Sandbox::new(tier, cache.scratch())?);
        sandbox.hide(cache.root());
        let toolchains = Arc::new(Toolchains::new(table, sandbox.clone(), cache.clone()));
        Ok(Self { toolchains, sandbox, cache, jobs, progress })
    }

    /// Hides the package from programs, and returns the toolchains with its flags.
    pub fn admit(&self, problem: &Problem) -> Result<Arc<Toolchains>> {
        self.sandbox.hide(files::or_here(problem.root.as_deref().unwrap_or(Path::new(""))));
        if let Some(stack) =
            hard_stack_limit().filter(|&stack| stack < problem.limits.memory_mib * limits::MIB)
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
        Ok(Arc::new(Toolchains::new(table, self.sandbox.clone(), self.cache.clone())))
    }
}
