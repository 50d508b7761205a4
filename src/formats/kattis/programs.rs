//! The programs of a Kattis package, each a file or a folder, and the files that it adds to submissions.

use std::path::{Path, PathBuf};

use super::loader::Loader;
use crate::formats::links;
use crate::host::toolchain::python;
use crate::host::{ANY_LANGUAGE, Part, Role, SCRIPT, Table};
use crate::util::{Result, files, limits, text};

/// The format's codes that are not Rinkside's ids, with the usual one for an id first.
const CODES: [(&str, &str); 5] = [
    ("python3", "python"),
    ("default", ANY_LANGUAGE),
    ("python3numpy", "python"),
    ("cppgmp", "cpp"),
    ("cgmp", "c"),
];

const BY_PRIORITY: [(&str, &[&str]); 10] = [
    ("cpp", &["cpp", "cc", "cxx", "c++", "C"]),
    ("c", &["c"]),
    ("python", &["py", "py3", "cpy"]),
    ("java", &["java"]),
    ("csharp", &["cs"]),
    ("haskell", &["hs"]),
    ("rust", &["rs"]),
    ("javascript", &["js"]),
    ("go", &["go"]),
    ("kotlin", &["kt"]),
];

pub fn language_id(code: &str) -> &str {
    CODES.iter().find(|(known, _)| *known == code).map_or(code, |(_, id)| id)
}

pub fn language_code(id: &str) -> &str {
    CODES.iter().find(|(_, known)| *known == id).map_or(id, |(code, _)| code)
}

impl Loader<'_> {
    /// Notes what it takes to build the program. `None` for a stray file.
    pub fn program(&mut self, path: &Path, role: Role) -> Result<Option<PathBuf>> {
        let (warnings, is_folder) = (&mut self.problem.warnings, path.is_dir());
        let mut parts = if is_folder {
            self.boundary.parts_in(path, warnings)?
        } else if links::may_be_source(path) {
            self.boundary.check_code(path, warnings)?;
            vec![(String::new(), path.to_owned())]
        } else {
            return Ok(None);
        };
        self.drop_ignored_names(&mut parts);
        let is_scripted =
            role == Role::Helper && parts.iter().any(|(name, _)| name == "build" || name == "run");
        let mut language = is_scripted.then_some(SCRIPT);
        if !is_scripted && !parts.iter().any(|(_, path)| links::may_be_source(path)) {
            return Ok(None);
        }
        language = language.or_else(|| self.main_language(path, &parts));
        let may_be_python = language.is_none_or(|language| language == "python");
        for (_, source) in parts.iter().filter(|_| may_be_python) {
            match source.extension().and_then(|extension| extension.to_str()) {
                Some("py") if self.is_python_2(source)? => language = Some("python2"),
                Some("cpy") => language = Some("python"),
                _ => {}
            }
        }
        self.problem.build.of_program_mut(path).has_constants = true;
        if is_folder || language.is_some() {
            let notes = self.problem.build.of_program_mut(path);
            notes.language = language.map(String::from);
            notes.has_broken_link = files::entries(path)
                .is_ok_and(|entries| entries.iter().any(|entry| !entry.exists()));
            notes.parts = if is_folder { parts } else { Vec::new() };
        }
        Ok(Some(path.to_owned()))
    }

    /// A program that cannot be used gets a warning, and the others go on.
    pub fn usable_program(&mut self, path: &Path, role: Role) -> Option<PathBuf> {
        let program = self.program(path, role);
        if matches!(program, Ok(None)) && !links::is_remark(path) {
            self.warn(format!("skipped {}: it is no program", path.display()));
        }
        program.map_err(|error| self.warn(format!("skipped: {}", error.message))).ok().flatten()
    }

    /// Of a program that mixes languages: the one with the most files, as problemtools has it.
    fn main_language(&mut self, path: &Path, parts: &[Part]) -> Option<&'static str> {
        let count = |extensions| {
            parts.iter().filter(|(name, _)| files::has_extension(name, extensions)).count()
        };
        let counts = BY_PRIORITY.iter().rev().map(|&(id, extensions)| (id, count(extensions)));
        let present = Vec::from_iter(counts.filter(|(_, count)| *count > 0));
        let &(id, _) =
            present.iter().max_by_key(|(_, count)| count).filter(|_| present.len() > 1)?;
        self.warn(format!("{} mixes languages, and is built as `{id}`", path.display()));
        Some(id)
    }

    /// By its first line, or by what Python 3 no longer has.
    fn is_python_2(&mut self, path: &Path) -> Result<bool> {
        let source = files::read(path, limits::SOURCE_BYTES, "a source")?;
        if python::shebang_names(&source, &["python2", "pypy2", "python3", "pypy3"]) {
            return Ok(python::shebang_names(&source, &["python2", "pypy2"]));
        }
        let is_old = python::looks_like_python_2(&source);
        if is_old {
            self.warn(format!(
                "{} is taken for Python 2, though its first line does not say so",
                path.display()
            ));
        }
        Ok(is_old)
    }

    pub fn add_included_files(&mut self) -> Result<()> {
        self.problem.build.prefers_pypy = true;
        for folder in self.entries("include") {
            if !folder.is_dir() {
                if links::is_code(&folder) || !links::is_remark(&folder) {
                    self.warn_of_files(&[folder], "it is in no language's folder");
                }
                continue;
            }
            let code = folder.file_name().unwrap_or_default().to_string_lossy();
            let id = language_id(&code).to_owned();
            if self.problem.build.included.contains_key(&id) {
                self.warn_of_files(&[folder], "another folder there is for the same language");
                continue;
            }
            if id != ANY_LANGUAGE && Table::load(&[])?.get(&id).is_err() {
                let shown = folder.display();
                self.warn(format!("{shown} is used only if you add a language called `{id}`"));
            }
            let mut parts = self.boundary.parts_in(&folder, &mut self.problem.warnings)?;
            self.drop_ignored_names(&mut parts);
            for (_, path) in parts.iter().filter(|(_, path)| links::is_code(path)) {
                let driver = files::read(path, limits::PROGRAM_BYTES, "a program")?;
                self.problem.rules.limits.processes |= text::contains(&driver, "fork(");
            }
            self.problem.build.included.insert(id, parts);
        }
        Ok(())
    }
}
