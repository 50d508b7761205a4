//! A problem's validators and its checker.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::checkers::convention::Convention;
use crate::checkers::{self, Builtin};
use crate::host::BuildSettings;
use crate::input::checktestdata;
use crate::input::spec::{self, Spec};
use crate::util::{Error, Result, files, limits, text};

#[derive(Clone, Debug)]
pub enum Validator {
    Spec(Arc<Spec>),
    Checktestdata(Arc<checktestdata::Script>),
    Program(PathBuf),
}

impl Validator {
    pub fn load(path: PathBuf) -> Result<Self> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(spec::EXTENSION))
        {
            return Ok(Self::Spec(Arc::new(Spec::load(&path)?)));
        }
        if path.extension().is_some_and(|extension| extension == checktestdata::EXTENSION) {
            return Self::checktestdata(&path, &BuildSettings::default());
        }
        Ok(Self::Program(path))
    }

    pub fn checktestdata(path: &Path, build: &BuildSettings) -> Result<Self> {
        let bytes = build.fill(files::read_clean(path, limits::SOURCE_BYTES, "a source")?);
        let script = checktestdata::Script::parse(path, String::from_utf8_lossy(&bytes).into())?;
        Ok(Self::Checktestdata(Arc::new(script)))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Checker {
    Builtin(Builtin),
    /// Without a convention, the judge finds out which one it follows.
    Program(PathBuf, Option<Convention>),
}

impl Default for Checker {
    fn default() -> Self {
        Self::Builtin(Builtin::default())
    }
}

impl Checker {
    /// `find` resolves the path of a program.
    pub fn parse(text: &str, find: impl FnOnce(&Path) -> Result<PathBuf>) -> Result<Self> {
        if let Some(builtin) = Builtin::parse(text) {
            return builtin.map(Self::Builtin).map_err(Error::usage);
        }
        let (convention, path) = Convention::split(text);
        if Path::new(path).extension().is_none() {
            let help = text::suggest(text, checkers::NAMES);
            return Err(Error::usage(format!("unknown checker `{text}`")).help(help));
        }
        Ok(Self::Program(find(Path::new(path))?, convention))
    }
}

/// What a program of the package is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Helper {
    Generator,
    Validator,
    Reference,
    Checker,
    Interactor,
    Manager,
    Grader,
    Visualizer,
}

impl fmt::Display for Helper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
