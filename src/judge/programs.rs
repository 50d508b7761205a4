//! Compiling a package's programs, each once and when first needed, and running its helpers.
//!
//! When a helper fails the package is broken, and the error names the helper.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde::Serialize;

use super::outputs;
use super::own_files::OwnFiles;
use crate::formats::is_outputs;
use crate::host::{
    BuildSettings, CacheKey, Call, Compiled, End, File, Host, Limit, Program, ReadProgram, Role,
    Run, Template, Tier, Toolchains, host_stamp, take_file, tighter_host_limits,
};
use crate::problem::{Flags, Helper, JudgingRules, NamedFiles};
use crate::util::aliases;
use crate::util::{Digest, Error, ErrorKind, Result, text};

/// Older libraries' headers brought in more of the others, and each standard drops or takes some names.
const LENIENT_FLAGS: [&str; 4] = [
    "-include bits/stdc++.h",
    "-include bits/stdc++.h -std=gnu++17",
    "-include bits/stdc++.h -std=gnu++14",
    "-std=gnu++23",
];

/// What is done with a helper's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Caching {
    /// One run, for an input that will probably be thrown away.
    None,
    /// One run, kept in the cache.
    Once,
    /// Two runs that have to agree, kept in the cache.
    Confirmed,
}

#[derive(Serialize)]
struct Output<'a> {
    program: Digest,
    call: Digest,
    named_files: Option<&'a NamedFiles>,
    allows_own_files: bool,
    caching: Caching,
}

impl CacheKey for Output<'_> {
    /// The files that are wanted. Standard output has the empty name.
    type Value = Vec<File>;
}

/// A refusal is not cached, so this saves trying again without the flags.
#[derive(Serialize)]
struct NeededFlags<'a>(Digest, &'a Template, &'a ReadProgram);

impl CacheKey for NeededFlags<'_> {
    type Value = String;
}

pub enum Sources<'a> {
    OnDisk(&'a BuildSettings),
    /// Read on another machine, by their paths there.
    Received(BTreeMap<PathBuf, ReadProgram>),
}

type Slot = Arc<OnceLock<Result<Arc<Program>>>>;

pub struct Programs<'a> {
    pub host: &'a Host<'a>,
    pub rules: JudgingRules,
    /// With the flags of the rules.
    pub toolchains: Arc<Toolchains>,
    sources: Sources<'a>,
    helpers: Mutex<HashMap<PathBuf, Slot>>,
    /// For generators, validators and the reference, whose results are then only quick guesses.
    pub uses_fork_servers: bool,
    /// Set if warnings are for a report, and not to be shown at once.
    pub kept_warnings: Option<Mutex<Vec<String>>>,
    given_warnings: Mutex<HashSet<String>>,
    /// By the identity of the program.
    own_files: Mutex<HashMap<Digest, Option<Arc<OwnFiles>>>>,
}

impl<'a> Programs<'a> {
    pub fn new(rules: JudgingRules, sources: Sources<'a>, host: &'a Host<'a>) -> Result<Self> {
        host.progress.warn_all(&tighter_host_limits(&rules.solution_limits(rules.limits.time, 0)));
        if rules.kind.traits().processes > 1 && host.sandbox.tier() != Tier::Container {
            host.progress.warn(
                "outside the container sandbox, a solution's processes can see each other in /proc",
            );
        }
        let mut changed =
            rules.uses_icpc_settings.then(|| host.toolchains.table.with_icpc_settings());
        for (id, Flags { words, place }) in &rules.flags {
            let known = &host.toolchains.table;
            let language = known.get(id).map_err(|error| error.in_package().at(place.as_ref()))?;
            if language.flags.words() != words {
                let own =
                    changed.get_or_insert_with(|| known.clone()).0.entry(id.clone()).or_default();
                own.flags = Template::of_words(words.clone());
            }
        }
        let own =
            |table| Arc::new(Toolchains::new(table, host.sandbox.clone(), host.cache.clone()));
        let toolchains = changed.map_or_else(|| host.toolchains.clone(), own);
        let (helpers, uses_fork_servers, kept_warnings, given_warnings, own_files) =
            Default::default();
        Ok(Self {
            host,
            rules,
            toolchains,
            sources,
            helpers,
            uses_fork_servers,
            kept_warnings,
            given_warnings,
            own_files,
        })
    }

    pub fn warn(&self, warning: String) {
        match &self.kept_warnings {
            Some(kept) => kept.lock().push(warning),
            None => self.host.progress.warn(&warning),
        }
    }

    pub fn warn_once(&self, warning: String) {
        if self.given_warnings.lock().insert(warning.clone()) {
            self.warn(warning);
        }
    }

    /// The files that a solution names for its input and output, where the rules allow that.
    pub fn own_files(&self, program: &Program) -> Option<Arc<OwnFiles>> {
        if !self.rules.allows_own_files || !self.rules.kind.traits().is_one_plain_run {
            return None;
        }
        let find = || Some(OwnFiles::of(program)).filter(|own| !own.is_empty()).map(Arc::new);
        self.own_files.lock().entry(program.identity).or_insert_with(find).clone()
    }

    pub fn read(&self, path: &Path, role: Role) -> Result<ReadProgram> {
        match &self.sources {
            Sources::OnDisk(settings) => self.toolchains.read(&aliases::real(path), settings, role),
            Sources::Received(sent) => sent
                .get(path)
                .cloned()
                .ok_or_else(|| Error::package(format!("{} was not sent", path.display()))),
        }
    }

    pub fn read_submission(&self, path: &Path) -> Result<ReadProgram> {
        if self.rules.kind.takes_outputs() && is_outputs(&aliases::real(path)) {
            return outputs::read(&aliases::real(path));
        }
        let mut read = self.read(path, Role::Submission)?;
        read.source.is_sanitized = self.rules.sanitizes;
        Ok(read)
    }

    pub fn build(&self, read: ReadProgram, path: &Path) -> Result<Compiled> {
        self.toolchains.build(read, path, self.rules.limits.processes)
    }

    pub fn compile_submission(&self, path: &Path) -> Result<Compiled> {
        self.build(self.read_submission(path)?, path)
    }

    /// The programs that the rules name.
    pub fn read_rules_programs(&self) -> Result<BTreeMap<PathBuf, ReadProgram>> {
        let read = |(_, path): (_, &PathBuf)| Ok((path.clone(), self.read(path, Role::Helper)?));
        self.rules.programs().map(read).collect()
    }

    /// Covers the rules, the programs that they name as built here, and this host.
    pub fn rules_digest(&self) -> Result<Digest> {
        let identity = |(role, path): (Helper, &PathBuf)| match self.helper(role, path) {
            // A grader that does not compile is reported when it is needed.
            Err(_) if role == Helper::Grader => Ok(None),
            program => program.map(|program| Some(program.identity)),
        };
        let programs = self.rules.programs().map(identity).collect::<Result<Vec<_>>>()?;
        Ok(Digest::of_value(&(&self.rules, programs, host_stamp())))
    }

    pub fn helper(&self, role: Helper, path: &Path) -> Result<Arc<Program>> {
        let slot = self.helpers.lock().entry(path.to_owned()).or_default().clone();
        let name = || format!("the {role} {}", path.display());
        let compile = || match self.compile_helper(role, path) {
            Ok(Ok(program)) => Ok(Arc::new(program)),
            Ok(Err(error)) => Err(error.of(name(), 20)),
            Err(error) => Err(error.in_package().context(name())),
        };
        slot.get_or_init(compile).clone()
    }

    fn compile_helper(&self, role: Helper, path: &Path) -> Result<Compiled> {
        let is_solution = role == Helper::Reference;
        let read = self.read(path, if is_solution { Role::Submission } else { Role::Helper })?;
        if self.uses_fork_servers
            && matches!(role, Helper::Generator | Helper::Validator | Helper::Reference)
        {
            let mut served = read.clone();
            served.source.uses_fork_server = true;
            if let served @ Ok(Ok(_)) = self.build(served, path) {
                return served;
            }
        }
        let (compiled, flags) = self.build_leniently(&read, path)?;
        if !flags.is_empty() {
            self.warn(format!("{} only compiles here with `{flags}`", path.display()));
        }
        Ok(compiled)
    }

    /// Where the rules allow, it tries the flags that mimic other compilers, and says which it took.
    pub fn build_leniently(&self, read: &ReadProgram, path: &Path) -> Result<(Compiled, String)> {
        let build = |flags: &str| {
            let mut read = read.clone();
            read.source.flags.extend(flags.split_whitespace().map(String::from));
            self.build(read, path)
        };
        if !self.rules.retries_helpers || read.language != "cpp" {
            return Ok((build("")?, String::new()));
        }
        let compiler = self.toolchains.compiler(&read.language)?;
        let key = NeededFlags(compiler.identity(), &compiler.language.flags, read);
        if let Some(flags) = self.host.cache.get(&key)
            && let compiled @ Ok(_) = build(&flags)?
        {
            return Ok((compiled, flags));
        }
        let compiled = build("")?;
        for flags in LENIENT_FLAGS.into_iter().filter(|_| compiled.is_err()) {
            if let Ok(program) = build(flags)? {
                self.host.cache.put(&key, &flags.to_owned());
                return Ok((Ok(program), flags.to_owned()));
            }
        }
        Ok((compiled, String::new()))
    }

    pub fn helper_call<'c>(&self, stdin: &'c [u8], arguments: &'c [String]) -> Call<'c> {
        Call { arguments, ..Call::new(stdin, self.rules.limits.for_helper()) }
    }

    /// What a helper prints, when it has to succeed.
    pub fn output(
        &self,
        role: Helper,
        path: &Path,
        call: Call<'_>,
        caching: Caching,
    ) -> Result<Vec<u8>> {
        let program = self.helper(role, path)?;
        Ok(self.run_cached(role, &program, call, caching, || program.run(call))?.stdout)
    }

    /// The output and the files of a helper that has to succeed. `run` makes the `call`.
    pub fn run_cached(
        &self,
        role: Helper,
        program: &Program,
        call: Call<'_>,
        caching: Caching,
        run: impl Fn() -> Result<Run>,
    ) -> Result<Run> {
        let once = || match run()? {
            Run { end: End::Exited(0), stdout, mut files, .. } => {
                files.push(File { name: String::new(), bytes: stdout });
                Ok(files)
            }
            failed => Err(self.failure(role, program, &failed)),
        };
        let confirmed = || match once()? {
            first if caching == Caching::Once || once()? == first => Ok(first),
            _ => Err(not_deterministic(role, &program.path)),
        };
        let mut files = if caching == Caching::None {
            once()?
        } else {
            let (program, named_files) = (program.identity, self.rules.kind.named_files());
            let allows_own_files = self.rules.allows_own_files;
            let key =
                Output { program, call: call.digest(), named_files, allows_own_files, caching };
            self.host.cache.get_or_make(&key, confirmed)?
        };
        Ok(Run { stdout: take_file(&mut files, "").unwrap_or_default(), files, ..Run::default() })
    }

    pub fn failure(&self, role: Helper, program: &Program, run: &Run) -> Error {
        let (path, reason) =
            (program.path.display(), program.reason(run, &self.rules.limits.for_helper()));
        let message = format!("the {role} {path} {reason}\n{}", text::tail(&run.stderr, 8));
        let is_slow = matches!(run.end, End::Exceeded(Limit::Cpu));
        let help = "if it needs longer, raise --helper-time-limit, or `helper_time` under `limits`";
        let is_over = matches!(run.end, End::Exceeded(_));
        let kind = if is_over { ErrorKind::TooSlow } else { ErrorKind::Package };
        Error::new(kind, message.trim_end()).help(is_slow.then(|| help.to_owned()))
    }
}

pub fn not_deterministic(role: Helper, path: &Path) -> Error {
    let path = path.display();
    Error::package(format!("the {role} {path} is not deterministic: two identical runs printed different bytes")).hint(
        "take all randomness from a fixed seed (a generator gets one as its last argument), and do not \
         print in the order of a hash table or of addresses",
    )
}
