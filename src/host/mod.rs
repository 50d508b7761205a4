//! What every job needs from the machine: the cache, the sandbox, the toolchains and some threads.

pub mod cache;
pub mod sandbox;
mod settings;
pub mod toolchain;
mod unpacked;

use std::sync::Arc;

use crate::util::{Progress, Result};
pub use cache::{Cache, CacheKey};
pub use sandbox::{
    Call, Communication, Dialogue, End, File, FileStamp, Limit, Limits, MAX_PROCESSES, Route, Run,
    Sandbox, Speaker, Tier, Transcript, WorkerSandbox, attachment_path, communicate, converse,
    create_file, file_stamp, host_name, host_stamp, serve_if_worker, take_file,
    tighter_host_limits,
};
pub use settings::HostSettings;
pub use toolchain::{
    ANY_LANGUAGE, BuildSettings, CompileError, Compiled, Graders, OUTPUTS, Part, Program,
    ReadProgram, Role, SCRIPT, Source, SourceTree, Table, Template, Toolchains, locate,
    split_words,
};
pub use unpacked::Unpacked;

#[derive(Clone)]
pub struct Host<'a> {
    pub toolchains: Arc<Toolchains>,
    pub sandbox: Arc<dyn Sandbox>,
    pub cache: Arc<Cache>,
    pub jobs: usize,
    pub progress: &'a dyn Progress,
}

impl<'a> Host<'a> {
    pub fn start(settings: &HostSettings<'a>) -> Result<Self> {
        let (cache, table) = (Cache::of_user()?, settings.table()?);
        let sandbox = Arc::new(WorkerSandbox::new(settings.tier, cache.scratch())?);
        sandbox.hide(cache.root());
        let toolchains = Arc::new(Toolchains::new(table, sandbox.clone(), cache.clone()));
        Ok(Self { toolchains, sandbox, cache, jobs: settings.jobs, progress: settings.progress })
    }
}
