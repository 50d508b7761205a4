//! A package's own programs at work: its generators, validators, reference and checker.
//!
//! Each is compiled when first needed. When one fails, the package is broken, and the error names it.

mod checker;
mod generator;
mod grader;
mod passes;
mod validator;
mod visualizer;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use crate::checkers::convention::Convention;
use crate::host::{
    Call, CompileError, Compiled, End, File, Host, Limit, Program, ReadProgram, Role, Run, Source,
    Toolchains, host_stamp,
};
use crate::problem::{Checker, Problem, RunSettings, Scoring, TestSettings};
use crate::util::{Digest, Error, ErrorKind, Key, Result, files, limits, parallel, text};
pub use checker::CheckerResult;
pub use validator::Invalid;

/// How much to spend on one result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caching {
    /// One run, for an input that will probably be thrown away.
    Quick,
    /// One run, remembered in the cache.
    Once,
    /// Two runs that have to agree, remembered in the cache.
    Lasting,
}

/// One input, with all that a verdict on it takes.
#[derive(Clone, Copy)]
pub struct TestCase<'a> {
    pub input: &'a [u8],
    pub answer: &'a [u8],
    pub settings: &'a RunSettings,
}

type Slot = Arc<OnceLock<Result<Arc<Program>>>>;

pub struct Jury<'a> {
    pub problem: &'a Problem,
    pub host: &'a Host<'a>,
    toolchains: Arc<Toolchains>,
    programs: Mutex<HashMap<PathBuf, Slot>>,
    convention: OnceLock<std::result::Result<Convention, String>>,
    unavailable_validators: OnceLock<Vec<PathBuf>>,
    /// Whether its generators, validators and reference run from fork servers.
    is_warm: bool,
    stand_in: OnceLock<Option<Arc<Program>>>,
    /// Set if warnings are for a report, and not to be shown at once.
    kept_warnings: Option<Mutex<Vec<String>>>,
}

impl<'a> Jury<'a> {
    pub fn new(problem: &'a Problem, host: &'a Host<'a>) -> Result<Self> {
        let toolchains = host.admit(problem)?;
        Ok(Self {
            problem,
            host,
            toolchains,
            programs: Mutex::default(),
            convention: OnceLock::new(),
            unavailable_validators: OnceLock::new(),
            is_warm: false,
            stand_in: OnceLock::new(),
            kept_warnings: None,
        })
    }

    /// A jury whose results are quick guesses, and are not to be cached. `None` where runs need more
    /// than the standard streams.
    pub fn warm(&self) -> Option<Self> {
        let problem = self.problem;
        let is_plain = problem.has_reference_answers()
            && problem.input_file.is_none()
            && problem.output_file.is_none();
        let jury = is_plain.then(|| Self::new(problem, self.host).ok()).flatten()?;
        Some(Self { is_warm: true, convention: self.convention.clone(), ..jury.keeping_warnings() })
    }

    pub fn keeping_warnings(self) -> Self {
        Self { kept_warnings: Some(Mutex::default()), ..self }
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        let kept = self.kept_warnings.take().unwrap_or_default();
        kept.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn warn(&self, warning: String) {
        match &self.kept_warnings {
            Some(kept) => kept.lock().unwrap_or_else(PoisonError::into_inner).push(warning),
            None => self.host.progress.warn(&warning),
        }
    }

    /// Compiles a submission.
    pub fn compile(&self, source: &Path) -> Result<Compiled> {
        self.build(self.read(source)?, source)
    }

    pub fn read(&self, source: &Path) -> Result<ReadProgram> {
        let mut read = self.toolchains.read(source, &self.problem.build, Role::Submission)?;
        read.source.is_sanitized = self.problem.sanitizes;
        Ok(read)
    }

    pub fn build(&self, read: ReadProgram, path: &Path) -> Result<Compiled> {
        self.toolchains.build(read, path, self.problem.limits.processes)
    }

    /// The programs that a verdict or a score depends on, besides the submission.
    pub fn read_helpers(&self) -> Result<BTreeMap<PathBuf, ReadProgram>> {
        let graders = self.problem.groups.iter().filter_map(|group| match &group.scoring {
            Scoring::Graded(grading) => grading.program.as_ref(),
            _ => None,
        });
        let read = |path: &PathBuf| {
            Ok((path.clone(), self.toolchains.read(path, &self.problem.build, Role::Helper)?))
        };
        self.deciders().map(|(_, path)| path).chain(graders).map(read).collect()
    }

    /// Each language's flags, as the user and the package have set them.
    pub fn flags(&self) -> BTreeMap<String, Vec<String>> {
        let languages = self.toolchains.table.0.iter();
        languages.map(|(id, language)| (id.clone(), language.flags.words().to_vec())).collect()
    }

    fn compile_as(&self, source: &Path, role: Role) -> Result<Compiled> {
        self.toolchains.compile(
            source,
            &self.problem.build,
            role,
            self.problem.limits.processes,
            |_| {},
        )
    }

    /// Compiles a submission as `edit` changes it. Its files stay as they are.
    pub fn compile_edited(
        &self,
        source: &Path,
        edit: impl FnOnce(&mut Source),
    ) -> Result<Compiled> {
        let Problem { build, limits, .. } = self.problem;
        self.toolchains.compile(source, build, Role::Submission, limits.processes, edit)
    }

    /// Covers all that a verdict depends on, besides the submission and the test.
    pub fn identity(&self) -> Result<Digest> {
        let problem = self.problem;
        let rules = (
            (&problem.checker, &problem.interactor, problem.checks_interactor, problem.passes),
            (&problem.input_file, &problem.output_file, problem.testlib_points, problem.limits),
            (problem.is_scored, problem.needs_checker_score),
        );
        let mut key = Key::new("jury").part(host_stamp()).part(format!("{rules:?}"));
        for (role, path) in self.deciders() {
            key = key.part(self.program(role, path)?.identity.0);
        }
        Ok(key.finish())
    }

    /// The programs that rule on a run, with their roles.
    fn deciders(&self) -> impl Iterator<Item = (&'static str, &PathBuf)> {
        let first = match &self.problem.checker {
            Checker::Program(path, _) => Some(path),
            Checker::Builtin(_) => None,
        };
        let checkers = first.into_iter().chain(&self.problem.further_checkers);
        let interactor = self.problem.interactor.iter().map(|(path, _)| ("interactor", path));
        checkers.map(|path| ("checker", path)).chain(interactor)
    }

    pub fn helper_identity(&self, role: &str, path: &Path) -> Result<Digest> {
        Ok(self.program(role, path)?.identity)
    }

    /// In another tool's package, one that cannot be built here gives way to an accepted solution.
    pub fn reference(&self, path: &Path) -> Result<Arc<Program>> {
        let accepted = || self.problem.solutions.iter().filter(|solution| solution.is_model());
        let is_replaceable = self.problem.is_foreign && accepted().any(|own| own.source == path);
        self.program("reference", path).or_else(|error| {
            let find = || {
                let other =
                    accepted().find_map(|own| self.program("reference", &own.source).ok())?;
                let (path, other_path) = (path.display(), other.path.display());
                self.warn(format!(
                    "{path} cannot be built here, so {other_path} gives the answers"
                ));
                Some(other)
            };
            let can_stand_in = is_replaceable && error.kind != ErrorKind::Host;
            can_stand_in.then(|| self.stand_in.get_or_init(find).clone()).flatten().ok_or(error)
        })
    }

    /// A program's language and files.
    pub fn source(&self, path: &Path, role: Role) -> Result<(&str, Source)> {
        self.toolchains.source(path, &self.problem.build, role)
    }

    /// For an input that is no test of the package.
    pub fn case<'q>(&'q self, input: &'q [u8], answer: &'q [u8]) -> TestCase<'q> {
        TestCase { input, answer, settings: &self.problem.settings.run }
    }

    /// Compiles the package's programs side by side, so that a broken one shows at once.
    pub fn prepare<'r>(&self, generators: impl IntoIterator<Item = &'r PathBuf>) -> Result<()> {
        let mut wanted: Vec<(&str, &PathBuf)> = Vec::new();
        let reference = self.problem.reference.iter().filter(|_| !self.problem.is_foreign);
        wanted.extend(reference.map(|path| ("reference", path)));
        wanted.extend(
            self.problem
                .validator_programs()
                .filter(|path| self.is_available(path))
                .map(|path| ("validator", path)),
        );
        wanted.extend(self.deciders());
        for path in generators {
            if !wanted.contains(&("generator", path)) {
                wanted.push(("generator", path));
            }
        }
        self.host.progress.stage("compiling", Some(wanted.len()));
        let compile = |&(role, path): &(&str, &PathBuf)| {
            self.program(role, path).map(|_| self.host.progress.step())
        };
        parallel::try_map(self.host.jobs, &wanted, compile).map(drop)
    }

    /// Another tool's package was built by another compiler, and cannot be mended here.
    fn compile_own(&self, path: &Path, role: Role) -> Result<Compiled> {
        let (problem, compiled) = (self.problem, self.compile_as(path, role)?);
        if compiled.is_ok() || !problem.is_foreign {
            return Ok(compiled);
        }
        let lenient = self.toolchains.compile_leniently(
            path,
            &problem.build,
            role,
            problem.limits.processes,
        )?;
        let Some((program, flags)) = lenient else { return Ok(compiled) };
        self.warn(format!("{} only compiles here with `{flags}`", path.display()));
        Ok(Ok(program))
    }

    fn program(&self, role: &str, path: &Path) -> Result<Arc<Program>> {
        let mut programs = self.programs.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = programs.entry(path.to_owned()).or_default().clone();
        drop(programs);
        let kind = if role == "reference" { Role::Submission } else { Role::Helper };
        let build = || {
            let Problem { build, limits, .. } = self.problem;
            let wants_server =
                self.is_warm && ["generator", "validator", "reference"].contains(&role);
            let warm = || {
                self.toolchains
                    .compile(path, build, kind, limits.processes, |source| source.is_warm = true)
            };
            wants_server
                .then(warm)
                .filter(|warm| matches!(warm, Ok(Ok(_))))
                .unwrap_or_else(|| self.compile_own(path, kind))
        };
        let compile = || match build() {
            Ok(Ok(program)) => Ok(Arc::new(program)),
            Ok(Err(CompileError(said))) => Err(Error::package(format!(
                "the {role} {} does not compile:\n{}",
                path.display(),
                text::head(&said, 20)
            ))),
            Err(error) => {
                Err(error.in_package().context(format_args!("the {role} {}", path.display())))
            }
        };
        slot.get_or_init(compile).clone()
    }

    pub fn answer(&self, input: &[u8], caching: Caching) -> Result<Vec<u8>> {
        self.answer_within(input, &self.problem.settings, Duration::MAX, caching)
    }

    pub fn answer_within(
        &self,
        input: &[u8],
        settings: &TestSettings,
        time: Duration,
        caching: Caching,
    ) -> Result<Vec<u8>> {
        if !self.problem.has_reference_answers() && !self.problem.checks_interactor {
            return Ok(Vec::new());
        }
        let path =
            settings.reference.as_ref().or(self.problem.reference.as_ref()).ok_or_else(|| {
                Error::usage("there is no reference solution to give the answer")
                    .hint("name one with --ref SOURCE, or with `reference` in problem.toml")
            })?;
        let reference = self.reference(path)?;
        let mut limits = self.problem.limits.for_helper();
        (limits.cpu, limits.wall) = (limits.cpu.min(time), limits.wall.min(time));
        let case = TestCase { input, answer: b"", settings: &settings.run };
        if self.problem.checks_interactor {
            return self.interactor_answer(&reference, case, limits);
        }
        let files = self.files_for(case)?;
        let call = self.solution_call(case, &files, limits);
        self.remembered("reference", &reference, &call, caching, || {
            let run = self.run_solution(&reference, call)?;
            self.success("reference", &reference, run).map(|run| run.stdout)
        })
    }

    /// What a program prints, when it has to succeed.
    fn output(
        &self,
        role: &str,
        program: &Program,
        call: Call<'_>,
        caching: Caching,
    ) -> Result<Vec<u8>> {
        let once = || Ok(self.success(role, program, program.run(call)?)?.stdout);
        self.remembered(role, program, &call, caching, once)
    }

    fn remembered(
        &self,
        role: &str,
        program: &Program,
        call: &Call<'_>,
        caching: Caching,
        once: impl Fn() -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        let purpose = format!("{caching:?} {} {:?}", call.collect_files, self.problem.output_file);
        match caching {
            Caching::Quick => once(),
            Caching::Once => self.host.cache.get_or_make(program.key(&purpose, call), once),
            Caching::Lasting => self.host.cache.get_or_make(program.key(&purpose, call), || {
                let first = once()?;
                if once()? == first {
                    Ok(first)
                } else {
                    Err(not_deterministic(role, &program.path))
                }
            }),
        }
    }

    fn success(&self, role: &str, program: &Program, run: Run) -> Result<Run> {
        if run.end == End::Exited(0) { Ok(run) } else { Err(self.broken(role, program, &run)) }
    }

    fn broken(&self, role: &str, program: &Program, run: &Run) -> Error {
        let reason = program.reason(run, &self.problem.limits.for_helper());
        let message = format!(
            "the {role} {} {reason}\n{}",
            program.path.display(),
            text::tail(&run.stderr, 8)
        );
        let is_slow = matches!(run.end, End::Exceeded(Limit::Cpu));
        let help = "if it needs longer, raise --helper-time-limit, or `helper_time` under `limits`";
        let kind = if matches!(run.end, End::Exceeded(_)) {
            ErrorKind::TooSlow
        } else {
            ErrorKind::Package
        };
        Error::new(kind, message.trim_end()).help(is_slow.then(|| help.to_owned()))
    }
}

/// The files that come with a test.
fn read_files(settings: &RunSettings) -> Result<Vec<File>> {
    let read = |(name, path): &(String, PathBuf)| {
        Ok(File { name: name.clone(), bytes: files::read(path, limits::TEST_BYTES, "a test")? })
    };
    settings.files.iter().map(read).collect()
}

fn take_file(files: &mut Vec<File>, name: &str) -> Option<Vec<u8>> {
    files.iter().position(|file| file.name == name).map(|index| files.swap_remove(index).bytes)
}

fn not_deterministic(role: &str, path: &Path) -> Error {
    let path = path.display();
    Error::package(format!("the {role} {path} is not deterministic: two identical runs printed different bytes")).hint(
        "take all randomness from a fixed seed (a generator gets one as its last argument), and do not \
         print in the order of a hash table or of addresses",
    )
}
