//! One language's installed tools, compiling in the sandbox and through the cache.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;

use super::locate::{Tool, locate};
use super::program::{self, CompiledFiles, Program};
use super::source::Source;
use super::table::{Language, Server};
use super::template::Template;
use crate::host::cache::{Cache, CacheKey};
use crate::host::sandbox::{
    Call, End, File, Image, Limit, Limits, PROGRAM_FOLDER, Run, Runner, Sandbox,
};
use crate::util::{Digest, Error, ErrorKind, MIB, Result, files, text};

pub const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(90),
    memory: 2048 * MIB,
    output: 16 * MIB,
    limits_stderr: true,
};

/// By the first byte of the key, so that a thread waits for a program that another is compiling.
static COMPILING: [Mutex<()>; 256] = [const { Mutex::new(()) }; 256];

/// What the compiler said of a source that it refused.
#[derive(Debug)]
pub struct CompileError(pub Vec<u8>);

impl CompileError {
    /// For a program that the package needs, with the first `lines` of what was said.
    pub fn of(&self, name: impl fmt::Display, lines: usize) -> Error {
        Error::package(format!("{name} does not compile:\n{}", text::head(&self.0, lines)))
    }
}

pub type Compiled = std::result::Result<Program, CompileError>;

#[derive(Serialize)]
struct SupportedFlags<'a> {
    compiler: Digest,
    language: &'a Language,
}

impl CacheKey for SupportedFlags<'_> {
    type Value = Vec<String>;
}

#[derive(Clone)]
pub struct Compiler {
    pub tool: Tool,
    /// The first flag that works from each of the language's `supported` lists.
    pub supported: Vec<String>,
    /// The tools of the languages that it `uses`.
    used: Vec<Tool>,
    pub language: Arc<Language>,
    sandbox: Arc<dyn Sandbox>,
    pub cache: Arc<Cache>,
}

impl Compiler {
    pub fn new(
        language: &Language,
        used: Vec<Tool>,
        sandbox: Arc<dyn Sandbox>,
        cache: Arc<Cache>,
    ) -> Result<Self> {
        let (tool, language) = (locate(language, &cache)?, Arc::new(language.clone()));
        let mut compiler = Self { tool, supported: Vec::new(), used, language, sandbox, cache };
        let key = SupportedFlags { compiler: compiler.identity(), language: &compiler.language };
        compiler.supported = compiler.cache.get_or_make(&key, || compiler.probe())?;
        Ok(compiler)
    }

    /// Finds the flags that work, by building and running the language's `probe`. A toolchain that
    /// cannot do that is reported here, so that no submission is ever blamed for it.
    fn probe(&self) -> Result<Vec<String>> {
        let choices = &self.language.supported;
        let best: Vec<String> = choices.iter().filter_map(|flags| flags.first().cloned()).collect();
        if self.probe_failure(&best)?.is_none() {
            return Ok(best);
        }
        if let Some(why) = self.probe_failure(&[])? {
            let (name, tool) = (&self.language.name, self.tool.path.display());
            let message = format!("{name} needs {tool}, which fails on an empty program:\n{why}");
            let help =
                "check the language's `flags`, and list folders that the tool needs under `expose`";
            return Err(Error::new(ErrorKind::Toolchain, message).hint(help));
        }
        let mut chosen = Vec::new();
        for alternatives in choices {
            for flag in alternatives {
                chosen.push(flag.clone());
                if self.probe_failure(&chosen)?.is_none() {
                    break;
                }
                chosen.pop();
            }
        }
        Ok(chosen)
    }

    fn probe_failure(&self, supported: &[String]) -> Result<Option<String>> {
        let Some(probe) = &self.language.probe else { return Ok(None) };
        let extension = self.language.extensions.first().map_or("", String::as_str);
        let name = Path::new("probe").with_extension(extension);
        let source = Source::new(format!("{probe}\n").into_bytes(), &name, &self.language);
        let trial = Self { supported: supported.to_vec(), ..self.clone() };
        Ok(match trial.compile(source, Path::new("probe"), false)? {
            Err(CompileError(message)) => Some(text::head(&message, 10)),
            Ok(program) => {
                let run = program.run(Call::new(b"", Limits { memory: 256 * MIB, ..LIMITS }))?;
                let failure = program.failure(&run, &LIMITS);
                failure.map(|failure| {
                    format!("it {}\n{}", failure.reason, text::tail(&run.stderr, 10))
                })
            }
        })
    }

    pub fn compile(&self, mut source: Source, path: &Path, may_fork: bool) -> Result<Compiled> {
        let original = Arc::new(source.clone());
        let server = if source.uses_fork_server { self.language.warm } else { Server::None };
        let run = server.add_to(&mut source, &self.language.run);
        let uses_fork_server = run.is_some();
        let compile = self.compile_command(&self.language.compile, &source);
        let libraries =
            super::libraries::included_by(source.files.iter().map(|file| &file.bytes[..]));
        let key =
            CompiledFiles(Digest::of_value(&(self.identity(), &source.files, &compile, libraries)));
        let mut files = match self.outputs(&key, &compile, &source, path)? {
            Ok(files) => files,
            Err(error) => return Ok(Err(error)),
        };
        let command = self.command(run.as_ref().unwrap_or(&self.language.run), &source);
        let program_file =
            command.words().first().and_then(|word| word.strip_prefix(PROGRAM_FOLDER));

        let lowercase = source.main().bytes.to_ascii_lowercase();
        if self.language.keeps_source() {
            files = source.files;
        }
        if program_file.is_some_and(|name| !has_executable(&files, name.trim_start_matches('/'))) {
            return Ok(Err(CompileError(b"the compiler made no program".to_vec())));
        }
        let forks = may_fork || self.language.processes || uses_fork_server;
        Ok(Ok(Program {
            path: path.to_owned(),
            identity: Digest::of_value(&(&key, &command, forks, self.language.runtime_memory)),
            may_read_clock: ["time", "clock", "date"]
                .iter()
                .any(|word| text::contains(&lowercase, word)),
            compiled_files: key,
            source: original,
            may_fork,
            language: self.language.clone(),
            command,
            first_argument: None,
            runner: self.runner(files, None, forks),
            servers: uses_fork_server.then(Default::default),
        }))
    }

    /// The files that the compile command writes. Refusals are not cached: they can be the host's doing.
    fn outputs(
        &self,
        key: &CompiledFiles,
        command: &Template,
        source: &Source,
        path: &Path,
    ) -> Result<std::result::Result<Vec<File>, CompileError>> {
        if command.is_empty() {
            return Ok(Ok(Vec::new()));
        }
        let _alone = COMPILING[usize::from(key.0.0[0])].lock();
        if let Some(files) = self.cache.get(key) {
            return Ok(Ok(files));
        }
        let run = match self.run_with_precompiled_header(source) {
            Some(run) => run,
            None => self.run_compiler(source, &[], None, LIMITS)?,
        };
        // The driver reports what ended its child as a fault of its own.
        let is_too_large =
            run.end != End::Exited(0) && text::contains(&run.stderr, "File size limit exceeded");
        let end = if is_too_large { End::Exceeded(Limit::FileSize) } else { run.end };
        let Some(failure) = program::failure(end, &LIMITS) else {
            self.cache.put(key, &run.files);
            return Ok(Ok(run.files));
        };
        let mut message =
            program::with_real_name(&[run.stderr, run.stdout].concat(), &source.main().name, path);
        if !matches!(end, End::Exited(_)) || message.is_empty() {
            message.splice(..0, format!("the compiler {}\n", failure.reason).into_bytes());
        }
        if self.language.not_found.iter().any(|phrase| text::contains(&message, phrase)) {
            message.extend(format!("note: {}\n", program::ONLY_OWN_FILES).bytes());
        }
        Ok(Err(CompileError(message)))
    }

    pub fn run_compiler(
        &self,
        source: &Source,
        more_flags: &[String],
        readable: Option<PathBuf>,
        limits: Limits,
    ) -> Result<Run> {
        let flags = [&["{flags}".to_owned()], more_flags].concat();
        let command = self.compile_command(&self.language.compile.splice("flags", &flags), source);
        let call =
            Call { arguments: command.words(), collect_files: true, ..Call::new(b"", limits) };
        self.runner(source.files.clone(), readable, true).run(call)
    }

    /// Covers the tools and where they run.
    pub fn identity(&self) -> Digest {
        let tools = Vec::from_iter(self.tools().map(|tool| tool.identity));
        Digest::of_value(&(tools, self.sandbox.tier(), self.env(), &self.language.expose))
    }

    /// For an interpreted language this checks one file, which has to be the contestant's.
    fn compile_command(&self, template: &Template, source: &Source) -> Template {
        let own = format!("{PROGRAM_FOLDER}/{}", source.main().name);
        match self.language.interpreted {
            true => self.command(&template.fill("source", &own), source),
            false => self.command(template, source),
        }
    }

    pub fn command(&self, template: &Template, source: &Source) -> Template {
        let units =
            Vec::from_iter(source.units.iter().map(|unit| format!("{PROGRAM_FOLDER}/{unit}")));
        let start = source.grader.as_ref().unwrap_or(&source.main().name);
        template
            .splice("flags", &[self.language.flags.words(), &source.flags].concat())
            .splice("sources", &units)
            .splice("supported", &self.supported)
            .fill("tool", &self.tool.path.to_string_lossy())
            .fill("bin", &files::folder_of(&self.tool.path).to_string_lossy())
            .fill("program", PROGRAM_FOLDER)
            .fill("source", &format!("{PROGRAM_FOLDER}/{start}"))
            .fill("main_class", &source.main_class)
    }

    fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.used.iter().chain([&self.tool])
    }

    fn env(&self) -> Vec<String> {
        let folders = self.tools().map(|tool| files::folder_of(&tool.path).to_string_lossy());
        let bin = folders.collect::<Vec<_>>().join(":");
        let mut env = self.language.env.clone();
        env.entry("PATH".to_owned())
            .or_insert_with(|| format!("{bin}:/usr/local/bin:/usr/bin:/bin"));
        env.entry("LANG".to_owned()).or_insert_with(|| "C.UTF-8".to_owned());
        if let Some(prefix) = self.tool.conda_prefix() {
            env.entry("CONDA_PREFIX".to_owned()).or_insert_with(|| prefix.display().to_string());
        }
        env.iter().map(|(name, value)| format!("{name}={value}")).collect()
    }

    fn runner(
        &self,
        files: Vec<File>,
        readable: Option<PathBuf>,
        may_fork: bool,
    ) -> Arc<dyn Runner> {
        let expose = self.tools().flat_map(|tool| tool.expose.clone()).chain(readable).collect();
        self.sandbox.clone().load(Image { files, expose, env: self.env(), may_fork })
    }
}

/// A source can ask for a library instead, as Rust's `crate_type` does.
fn has_executable(files: &[File], name: &str) -> bool {
    let is_executable = |bytes: &[u8]| bytes.starts_with(b"\x7fELF") || bytes.starts_with(b"#!");
    files.iter().any(|file| file.name == name && is_executable(&file.bytes))
}
