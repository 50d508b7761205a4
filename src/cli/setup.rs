//! From options and the environment to a workshop.

use std::env;
use std::path::PathBuf;
use std::sync::Arc;

use super::args::{Global, SandboxChoice};
use super::console::Console;
use crate::host::{Cache, Host, Table, Tier};
use crate::util::{Error, MIB, Result, TomlFile};

const USUAL_CACHE_MIB: u64 = 2048;

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Rinkside's folder under an XDG base folder.
fn user_folder(base: &str, under_home: &str) -> Option<PathBuf> {
    Some(variable(base).or_else(|| Some(env::home_dir()?.join(under_home)))?.join("rinkside"))
}

impl Global {
    pub fn host<'a>(&self, console: &'a Console) -> Result<Host<'a>> {
        Host::new(cache()?, self.tier(), self.table()?, self.jobs(), console)
    }

    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        )
    }

    pub fn tier(&self) -> Option<Tier> {
        match self.sandbox {
            SandboxChoice::Auto => None,
            SandboxChoice::Container => Some(Tier::Container),
            SandboxChoice::Landlock => Some(Tier::Landlock),
            SandboxChoice::None => Some(Tier::None),
        }
    }

    pub fn table(&self) -> Result<Table> {
        let own =
            user_folder("XDG_CONFIG_HOME", ".config").map(|folder| folder.join("languages.toml"));
        let paths = own.filter(|path| path.exists()).into_iter().chain(self.languages.clone());
        Table::load(&paths.map(|path| TomlFile::read(&path)).collect::<Result<Vec<_>>>()?)
    }
}

pub fn cache() -> Result<Arc<Cache>> {
    let root = variable("RINKSIDE_CACHE_DIR").or_else(|| user_folder("XDG_CACHE_HOME", ".cache"));
    let root = root.ok_or_else(|| {
        Error::host("there is no home folder for the cache").hint("set RINKSIDE_CACHE_DIR")
    })?;
    let capacity = match variable("RINKSIDE_CACHE_MIB") {
        None => USUAL_CACHE_MIB,
        Some(size) => size
            .to_string_lossy()
            .parse()
            .map_err(|_| Error::usage("RINKSIDE_CACHE_MIB is not a whole number"))?,
    };
    Cache::open(&root, capacity.saturating_mul(MIB)).map(Arc::new)
}
