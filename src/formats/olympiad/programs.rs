//! A task as it is being read, and its programs.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::checkers::Builtin;
use crate::formats::links::{self, Boundary};
use crate::formats::yaml::Yaml;
use crate::host::toolchain::python;
use crate::host::{Graders, MAX_PROCESSES, SCRIPT};
use crate::problem::{Checker, Flags, JudgingRules, Objective, Policy, Problem, ProblemLimits};
use crate::util::{Error, Result, files, limits, text};

const OUTPUT_MIB: u64 = 256;
const HELPER_TIME: Duration = Duration::from_secs(120);
const MOST_DECIMALS: f64 = 6.0;

pub struct TaskLoader<'a> {
    pub root: &'a Path,
    pub boundary: Boundary,
    pub problem: Problem,
}

/// `None` if no source is called one of `stems`.
pub fn graders_among(paths: &[PathBuf], stems: &[&str], module: &str) -> Option<Graders> {
    let is_grader = |path: &&PathBuf| links::source_rank(path).is_some() && has_stem(path, stems);
    let sources = Vec::from_iter(paths.iter().filter(is_grader).cloned());
    let is_header = |path: &&PathBuf| links::is_code(path) && links::source_rank(path).is_none();
    let headers = paths.iter().filter(is_header).cloned().collect();
    (!sources.is_empty()).then(|| Graders { module: module.to_owned(), sources, headers })
}

fn has_stem(path: &Path, stems: &[&str]) -> bool {
    stems.iter().any(|stem| path.file_stem().is_some_and(|own| own == *stem))
}

impl<'a> TaskLoader<'a> {
    /// With the rules of CMS, which judges both kinds of task.
    pub fn new(root: &'a Path) -> Result<Self> {
        let limits = ProblemLimits {
            output_mib: Some(OUTPUT_MIB),
            helper_time: Some(HELPER_TIME),
            allows_any_stderr: true,
            ..ProblemLimits::default()
        };
        let flags = Flags { words: ["-O2", "-DEVAL"].map(String::from).into(), place: None };
        let rules = JudgingRules {
            limits,
            checker: Checker::Builtin(Builtin::Lines),
            objective: Objective::Maximise,
            flags: ["c", "cpp"].map(|id| (id.to_owned(), flags.clone())).into(),
            retries_helpers: true,
            ..JudgingRules::default()
        };
        let (name, policy) = (files::or_here(root).display().to_string(), Policy::LENIENT);
        let problem =
            Problem { name, root: Some(root.to_owned()), policy, rules, ..Problem::default() };
        Ok(Self { root, boundary: Boundary::new(root)?, problem })
    }

    pub fn warn(&mut self, warning: String) {
        links::warn_once(&mut self.problem.warnings, warning);
    }

    /// A path that the task's files give.
    pub fn own_path(&self, written: &str) -> Result<PathBuf> {
        let inside = files::inside(Path::new(written));
        let outside = || Error::package(format!("`{written}` is outside the package"));
        let path = self.root.join(inside.ok_or_else(outside)?);
        self.boundary.check(&path).map(|()| path)
    }

    pub fn entries(&mut self, folder: &str) -> Vec<PathBuf> {
        links::entries(&self.root.join(folder), &mut self.problem.warnings)
    }

    /// `precision` is the format's own, for a task that states none.
    pub fn set_limits(&mut self, config: &Yaml, precision: u8) -> Result<()> {
        let (time, memory) =
            (config.any(&["time_limit", "timeout"]), config.any(&["memory_limit", "memlimit"]));
        let rules = &mut self.problem.rules;
        if let Some(seconds) = time.positive()? {
            rules.limits.time = ProblemLimits::seconds(seconds).map_err(|why| time.error(why))?;
        }
        if let Some(mib) = memory.positive()? {
            rules.limits.memory_mib = ProblemLimits::mebibytes(mib as u64, limits::MAX_MEMORY_MIB)
                .map_err(|why| memory.error(why))?;
        }
        let decimals = config.get("score_precision").number()?;
        rules.score_precision =
            Some(decimals.map_or(precision, |own| own.min(MOST_DECIMALS) as u8));
        if !(time.is_given() && memory.is_given() || rules.kind.takes_outputs()) {
            let (seconds, mib) = (rules.limits.time.as_secs_f64(), rules.limits.memory_mib);
            self.warn(format!(
                "the task lacks a limit, and is judged with {seconds} s and {mib} MiB"
            ));
        }
        Ok(())
    }

    pub fn process_count(given: &Yaml) -> Result<usize> {
        match given.positive()?.map_or(1, |count| count as usize) {
            count @ 1..=MAX_PROCESSES => Ok(count),
            _ => {
                Err(given.error(format!("a solution can have from 1 to {MAX_PROCESSES} processes")))
            }
        }
    }

    /// The source that is called one of `stems`, or else such a file with no ending, which is run as it is.
    pub fn find(&mut self, folders: &[&str], stems: &[&str]) -> Result<Option<PathBuf>> {
        let mut found = Vec::from_iter(folders.iter().flat_map(|folder| self.entries(folder)));
        found.retain(|path| has_stem(path, stems) && path.is_file());
        let sources =
            Vec::from_iter(found.iter().filter(|path| links::source_rank(path).is_some()));
        match sources[..] {
            [] => found
                .iter()
                .find(|path| path.extension().is_none())
                .map(|path| self.helper(path))
                .transpose(),
            [only] => self.helper(only).map(Some),
            [a, b, ..] => Err(Error::package(format!(
                "{} and {} have the same role",
                a.display(),
                b.display()
            ))
            .hint("remove one of them")),
        }
    }

    /// `name` may lack its ending.
    pub fn needed(&mut self, folder: &str, name: &str) -> Result<PathBuf> {
        let path = self.root.join(folder).join(files::inside(Path::new(name)).unwrap_or_default());
        if path.is_file() && links::source_rank(&path).is_some() {
            return self.helper(&path);
        }
        let missing = || Error::package(format!("there is no program {}", path.display()));
        self.find(&[folder], &[name.trim_start_matches("./").trim_end_matches(".exe")])?
            .ok_or_else(missing)
    }

    /// A script gets the modules beside it.
    fn helper(&mut self, path: &Path) -> Result<PathBuf> {
        let name =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if self.problem.build.of_program(path).is_some() {
            return Ok(path.to_owned());
        }
        // Some tasks link to `echo` for their generator.
        let is_system_program = path.canonicalize().is_ok_and(|real| {
            ["/bin", "/usr/bin"].iter().any(|folder| files::folder_of(&real) == Path::new(folder))
        }) && path.extension().is_none_or(|ending| ending == "sh");
        let path = if is_system_program { path.to_owned() } else { self.source(path)? };
        if files::has_extension(&path, &["py"]) {
            let mut beside = links::entries(files::folder_of(&path), &mut self.problem.warnings);
            beside.retain(|own| {
                files::has_extension(own, &["py"])
                    && self.boundary.check_code(own, &mut Vec::new()).is_ok()
            });
            let notes = self.problem.build.of_program_mut(&path);
            notes.entry = Some(name(&path));
            notes.parts = beside.into_iter().map(|own| (name(&own), own)).collect();
        } else if path.extension().is_none_or(|ending| ending == "sh") {
            let notes = self.problem.build.of_program_mut(&path);
            (notes.language, notes.parts) =
                (Some(SCRIPT.to_owned()), vec![("run".to_owned(), path.clone())]);
        }
        Ok(path)
    }

    /// Notes which Python a source is for.
    pub fn source(&mut self, path: &Path) -> Result<PathBuf> {
        self.boundary.check_code(path, &mut self.problem.warnings)?;
        if files::has_extension(path, &["py"]) {
            let source = text::clean(files::read(path, limits::SOURCE_BYTES, "a source")?);
            let is_old = !python::shebang_names(&source, &["python3", "pypy3"])
                && (python::shebang_names(&source, &["python2", "pypy"])
                    || python::looks_like_python_2(&source));
            let notes = self.problem.build.of_program_mut(path);
            notes.language = is_old.then(|| "python2".to_owned());
            notes.prefers_pypy = python::shebang_names(&source, &["pypy3"]);
        }
        Ok(path.to_owned())
    }

    pub fn set_graders(&mut self, paths: &[PathBuf], stems: &[&str], module: &str) -> Result<()> {
        let graders = graders_among(paths, stems, module);
        for path in graders.iter().flat_map(|own| own.sources.iter().chain(&own.headers)) {
            self.boundary.check_code(path, &mut self.problem.warnings)?;
        }
        if graders.is_some()
            && files::inside(Path::new(module)).is_none_or(|own| own.iter().count() != 1)
        {
            return Err(Error::package(format!("the task's name, `{module}`, cannot be a file's")));
        }
        self.problem.build.graders = graders;
        Ok(())
    }

    /// Its links to tests that are not built yet are passed over.
    pub fn set_public_files(&mut self, folder: &str) -> Result<()> {
        let mut parts = self.boundary.files_in(
            &self.root.join(folder),
            limits::PROGRAM_FILES,
            &mut Vec::new(),
        )?;
        parts.retain(|(_, path)| self.boundary.check_code(path, &mut Vec::new()).is_ok());
        self.problem.public_files = parts;
        Ok(())
    }
}
