//! What the user has chosen about the host, by options and in the environment.

use std::path::PathBuf;

use super::sandbox::Tier;
use super::toolchain::Table;
use crate::util::{Progress, Result, TomlFile, files};

pub struct HostSettings<'a> {
    /// How many programs run at once.
    pub jobs: usize,
    /// `None` is the strongest that works.
    pub tier: Option<Tier>,
    /// A table of languages to lay over the user's own.
    pub languages: Option<PathBuf>,
    pub progress: &'a dyn Progress,
}

impl HostSettings<'_> {
    pub fn with_progress<'p>(&self, progress: &'p dyn Progress) -> HostSettings<'p> {
        HostSettings {
            jobs: self.jobs,
            tier: self.tier,
            languages: self.languages.clone(),
            progress,
        }
    }

    pub fn table(&self) -> Result<Table> {
        let own =
            files::user_folder("XDG_CONFIG_HOME", ".config").map(|own| own.join("languages.toml"));
        let paths = own.filter(|path| path.exists()).into_iter().chain(self.languages.clone());
        Table::load(&paths.map(|path| TomlFile::read(&path)).collect::<Result<Vec<_>>>()?)
    }
}
