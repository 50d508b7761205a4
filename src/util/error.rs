//! Errors that stop a job. What a submission does wrong is a verdict, never an error.

use serde::{Deserialize, Serialize};

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub type Result<T> = std::result::Result<T, Error>;

/// Whose fault an error is, which decides the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorKind {
    /// A wrong command line, or a bad file named on it.
    Usage,
    /// The package, or one of its own programs, is broken.
    Package,
    /// One of the package's own programs ran out of time or memory.
    TooSlow,
    /// The package works, but something that it claims is false.
    FalseClaim,
    /// A language's tools are not installed, or do not work.
    Toolchain,
    Host,
}

/// A span of a text file, kept with the text so that it can be shown.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    pub path: PathBuf,
    pub text: Arc<str>,
    pub span: Range<usize>,
}

impl Place {
    /// All of a line, or of the last if there are fewer. Lines count from 1.
    pub fn of_line(path: &Path, text: &str, line: usize) -> Self {
        let lines = Vec::from_iter(text.split_inclusive('\n').take(line));
        let (last, before) = lines.split_last().unwrap_or((&"", &[]));
        let start = before.iter().map(|own| own.len()).sum();
        Self {
            path: path.to_owned(),
            text: text.into(),
            span: start..start + last.trim_end().len(),
        }
    }

    pub fn line(&self) -> usize {
        let before = self.text.bytes().take(self.span.start);
        before.filter(|&byte| byte == b'\n').count() + 1
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path.display(), self.line())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    pub help: Option<String>,

    pub place: Option<Box<Place>>,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), help: None, place: None }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub fn package(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Package, message)
    }

    pub fn host(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Host, message)
    }

    /// `action` completes "cannot …", as in "read".
    pub fn io(kind: ErrorKind, action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(kind, format!("cannot {action} {}: {cause}", path.display()))
    }

    pub fn help(mut self, help: impl Into<Option<String>>) -> Self {
        self.help = help.into().or(self.help);
        self
    }

    pub fn hint(self, help: &str) -> Self {
        self.help(help.to_owned())
    }

    /// Points at `place`, unless the error already points somewhere more exact.
    pub fn at(mut self, place: Option<&Place>) -> Self {
        self.place = self.place.or_else(|| place.cloned().map(Box::new));
        self
    }

    pub fn context(mut self, context: impl fmt::Display) -> Self {
        self.message = format!("{context}: {}", self.message);
        self
    }

    /// Makes bad input the package's fault. A failure of the host stays one.
    pub fn in_package(mut self) -> Self {
        if self.kind == ErrorKind::Usage {
            self.kind = ErrorKind::Package;
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.message)?;
        match &self.help {
            Some(help) => write!(f, "\nhelp: {help}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}
