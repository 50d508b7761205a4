//! A solution's mutants, and the one program that holds most of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::mutation::{self, Choice, Language, Mutation, Switches};
use crate::host::{CacheKey, Compiled, File, Program, Role};
use crate::judge::Helpers;
use crate::util::{Digest, Error, Result};

/// Each compile that fails names more of the mutants that do not compile.
const MOST_COMPILES: usize = 5;

/// Those of one file.
#[derive(Clone)]
pub struct Mutants {
    pub path: PathBuf,
    pub file: Arc<File>,
    pub language: Language,
    pub all: Vec<Mutation>,
}

pub struct Switched {
    program: Program,
    /// For each mutant that is in the program.
    pub site_of: BTreeMap<usize, usize>,
}

/// Which mutants compiled together, by the digest of the source with all of them.
#[derive(Serialize)]
struct Compilable(Digest);

impl CacheKey for Compilable {
    type Value = Vec<usize>;
}

impl Mutants {
    /// For each of the solution's own files.
    pub fn of(helpers: &Helpers<'_>, path: &Path) -> Result<Vec<Self>> {
        let (id, source) =
            helpers.programs.toolchains.source(path, &helpers.problem.build, Role::Submission)?;
        let language = Language::of(id)
            .ok_or_else(|| Error::usage("only C, C++, Java, Python and Rust are"))?;
        let of_file = |file: &File| {
            let others = source.files.iter().filter(|other| other.name != file.name);
            let others = Vec::from_iter(others.map(|other| &other.bytes[..]));
            let all = mutation::mutations(language, &file.bytes, &others);
            Self { path: path.to_owned(), file: Arc::new(file.clone()), language, all }
        };
        let is_own = |file: &&File| source.units[source.included_count..].contains(&file.name);
        Ok(source.files.iter().filter(is_own).map(of_file).collect())
    }

    pub fn compile_alone(&self, helpers: &Helpers<'_>, index: usize) -> Result<Compiled> {
        self.compile(helpers, self.all[index].apply(&self.file.bytes), true, false)
    }

    fn compile(
        &self,
        helpers: &Helpers<'_>,
        bytes: Vec<u8>,
        is_one_of_many: bool,
        uses_fork_server: bool,
    ) -> Result<Compiled> {
        let mut read = helpers.programs.read_submission(&self.path)?;
        (read.source.is_one_of_many, read.source.uses_fork_server) =
            (is_one_of_many, uses_fork_server);
        // A copy of PyPy is slow to make, and has no time to warm up.
        if uses_fork_server
            && read.language == "pypy"
            && helpers.programs.toolchains.compiler("python").is_ok()
        {
            read.language = "python".to_owned();
        }
        if let Some(own) = read.source.files.iter_mut().find(|own| own.name == self.file.name) {
            own.bytes = bytes;
        }
        helpers.programs.build(read, &self.path)
    }

    /// `None` if no such program compiles. It is not the solution's own code, so a mutant's result in it
    /// may guide a search, and proves nothing.
    pub fn switch(
        &self,
        helpers: &Helpers<'_>,
        uses_fork_server: bool,
    ) -> Result<Option<Switched>> {
        // The choice of a mutant is an argument, where such a process looks for its own.
        if helpers.problem.rules.kind.traits().passes_arguments {
            return Ok(None);
        }
        let with =
            |wanted: &[usize]| Switches::new(self.language, &self.file.bytes, &self.all, wanted);
        let (cache, mut switches) = (&helpers.host.cache, with(&Vec::from_iter(0..self.all.len())));
        let key = Compilable(Digest::of(&switches.source));
        if let Some(known) = cache.get(&key) {
            switches = with(&known);
        }
        for _ in 0..MOST_COMPILES {
            let mut wanted = Vec::from_iter(switches.site_of.keys().copied());
            if wanted.is_empty() || helpers.host.progress.is_interrupted() {
                return Ok(None);
            }
            let message =
                match self.compile(helpers, switches.source.clone(), false, uses_fork_server)? {
                    Ok(program) => {
                        cache.put(&key, &wanted);
                        return Ok(Some(Switched { program, site_of: switches.site_of }));
                    }
                    Err(error) => String::from_utf8_lossy(&error.0).into_owned(),
                };
            let names = [self.path.to_string_lossy().as_ref(), &self.file.name]
                .map(|name| switches.blamed_by(&message, name));
            let blamed = names.concat();
            wanted.retain(|index| !blamed.is_empty() && !blamed.contains(index));
            switches = with(&wanted);
        }
        Ok(None)
    }
}

impl Switched {
    pub fn program(&self, choice: Choice<'_>, most_steps: Option<u64>) -> Program {
        self.program.with_first_argument(choice.argument(most_steps))
    }
}
