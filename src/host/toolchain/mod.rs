//! Turning a source file, in any language of the table, into a program that can be run.

mod build_settings;
mod compiler;
mod fork_server;
mod graders;
mod java;
pub mod libraries;
mod locate;
mod outputs;
mod precompiled;
mod program;
pub mod python;
mod query;
mod sanitizer;
mod source;
mod table;
mod template;
pub mod tex;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::cache::{Cache, CacheKey};
use super::sandbox::Sandbox;
use crate::util::{Error, Result, files, limits};
pub use build_settings::{ANY_LANGUAGE, BuildSettings, Graders, Part, Role, SCRIPT, SourceTree};
use compiler::Compiler;
pub use compiler::{CompileError, Compiled};
pub use locate::locate;
pub use outputs::OUTPUTS;
use program::CompiledFiles;
pub use program::Program;
pub use source::{ReadProgram, Source};
pub use table::Table;
pub use template::{Template, split_words};

/// A program has been built for a fork server before, so the cache probably has that build.
#[derive(Serialize)]
struct HasForkServer(CompiledFiles);

impl CacheKey for HasForkServer {
    type Value = ();
}

/// Looks for each language's tools when a source first needs them.
pub struct Toolchains {
    pub table: Table,
    /// The usual one, and the one for debug builds.
    compilers: BTreeMap<String, [OnceLock<Result<Compiler>>; 2]>,
    sandbox: Arc<dyn Sandbox>,
    cache: Arc<Cache>,
}

impl Toolchains {
    pub fn new(table: Table, sandbox: Arc<dyn Sandbox>, cache: Arc<Cache>) -> Self {
        let compilers = table.0.keys().map(|id| (id.clone(), Default::default())).collect();
        Self { table, compilers, sandbox, cache }
    }

    pub fn compiler(&self, id: &str) -> Result<&Compiler> {
        self.compiler_for(id, false)
    }

    fn compiler_for(&self, id: &str, sanitizes: bool) -> Result<&Compiler> {
        let entry = self.table.0.get(id).zip(self.compilers.get(id));
        let (language, slots) =
            entry.ok_or_else(|| Error::usage(format!("unknown language `{id}`")))?;
        let sanitized = sanitizes.then(|| language.sanitized()).flatten();
        let language = sanitized.as_ref().unwrap_or(language);
        let compiler = slots[usize::from(language.is_sanitized)].get_or_init(|| {
            let used = language.uses.iter().filter_map(|id| self.table.0.get(id));
            let tools = used.filter_map(|other| locate::locate(other, &self.cache).ok());
            Compiler::new(language, tools.collect(), self.sandbox.clone(), self.cache.clone())
        });
        compiler.as_ref().map_err(Error::clone)
    }

    pub fn build(&self, read: ReadProgram, path: &Path, may_fork: bool) -> Result<Compiled> {
        if read.language == OUTPUTS {
            return Ok(Ok(Program::of_outputs(read.source, path)));
        }
        let compiler = self.compiler_for(&read.language, read.source.is_sanitized)?;
        compiler.compile(read.source, path, may_fork)
    }

    pub fn read(&self, path: &Path, build: &BuildSettings, role: Role) -> Result<ReadProgram> {
        let (mut id, source) = self.source(path, build, role)?;
        let notes = build.of_program(path);
        let is_left_open =
            role == Role::Submission && notes.is_none_or(|notes| notes.language.is_none());
        let prefers_pypy =
            build.prefers_pypy && is_left_open || notes.is_some_and(|notes| notes.prefers_pypy);
        if id == "python"
            && prefers_pypy
            && !source.files.iter().any(|file| python::needs_cpython(&file.bytes))
            && self.compiler("pypy").is_ok()
        {
            id = "pypy";
        }
        Ok(ReadProgram { language: id.to_owned(), source })
    }

    /// The same source, built to run from a fork server, if its language has one.
    pub fn with_fork_server(&self, program: &Program) -> Option<Program> {
        self.cache.put(&HasForkServer(program.compiled_files), &());
        let source = Source { uses_fork_server: true, ..Source::clone(&program.source) };
        let read = ReadProgram { language: program.language.id.clone(), source };
        let served = self.build(read, &program.path, program.may_fork).ok()?.ok()?;
        Some(Program { first_argument: program.first_argument.clone(), ..served })
            .filter(Program::uses_fork_server)
    }

    /// Whether `with_fork_server` needs no compiler, or has been through one before.
    pub fn has_fork_server_ready(&self, program: &Program) -> bool {
        program.language.interpreted
            || self.cache.get(&HasForkServer(program.compiled_files)).is_some()
    }

    /// Whether its language is known and installed.
    pub fn check_language(&self, path: &Path, build: &BuildSettings) -> Result<()> {
        self.compiler(self.language_of(path, build)?).map(drop)
    }

    /// A program's language and files. It takes no toolchain.
    pub fn source(&self, path: &Path, build: &BuildSettings, role: Role) -> Result<(&str, Source)> {
        let id = self.language_of(path, build)?;
        let (id, language) = self.table.0.get_key_value(id).ok_or_else(|| {
            Error::usage(format!("{} is in `{id}`, which is no known language", path.display()))
                .hint("--languages FILE adds more")
        })?;
        let included = if role == Role::Submission { build.included_in(id) } else { &[] };
        let mut source = Source::read(path, language, build, included)?;
        if let Some(graders) = build.graders.as_ref().filter(|_| role == Role::Submission) {
            graders.add_to(&mut source, language, &self.table)?;
        }
        Ok((id, source))
    }

    fn language_of<'a>(&'a self, path: &Path, build: &'a BuildSettings) -> Result<&'a str> {
        let notes = build.of_program(path);
        if let Some(id) = notes.and_then(|notes| notes.language.as_deref()) {
            return Ok(id);
        }
        let parts = notes.map_or(&[][..], |notes| &notes.parts);
        if parts.is_empty() {
            files::checked_size(path, limits::SOURCE_BYTES, "a source")?;
            return self.table.identify(path).map(|(id, _)| id);
        }
        let known = parts.iter().filter_map(|(name, _)| self.table.identify(Path::new(name)).ok());
        let ids: Vec<&str> = known.map(|(id, _)| id).collect::<BTreeSet<_>>().into_iter().collect();
        match ids[..] {
            [only] => Ok(only),
            [] => Err(Error::usage(format!("{} is in no known language", path.display()))),
            _ => {
                Err(Error::usage(format!("{} mixes languages: {}", path.display(), ids.join(", "))))
            }
        }
    }
}
