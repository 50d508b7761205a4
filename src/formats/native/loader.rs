//! What the parts of the reader share: the file, for errors that point into it, and its paths.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;

use super::schema::{self, LanguageFlags, Text};
use crate::input::spec::Spec;
use crate::problem::{Flags, Problem, ProblemLimits, Recipe};
use crate::util::{Error, Result, TomlFile, files, limits};

const FORMAT: u32 = 1;

pub struct Loader<'a> {
    pub root: &'a Path,
    pub file: TomlFile,
    pub spec: Option<Arc<Spec>>,
    pub is_scored: bool,
}

impl<'a> Loader<'a> {
    /// Of the file `name` in `root`.
    pub fn new(root: &'a Path, name: &str) -> Result<Self> {
        let file = TomlFile::read(&root.join(name))?;
        let stated = file.parse::<schema::Version>()?.format;
        if let Some(format) = stated.filter(|format| *format.get_ref() != FORMAT) {
            let error = file
                .error(format.span(), format!("this version of Rinkside reads format {FORMAT}"));
            return Err(error.hint("a package in a newer format needs a newer Rinkside"));
        }
        Ok(Self { root, file, spec: None, is_scored: false })
    }

    pub fn set_flags(&self, languages: &BTreeMap<Text, LanguageFlags>, problem: &mut Problem) {
        for (id, language) in languages {
            let (words, place) =
                (language.flags.words().to_vec(), Some(self.file.place(id.span())));
            problem.rules.flags.insert(id.get_ref().clone(), Flags { words, place });
        }
    }

    pub fn error<T>(&self, at: &Spanned<T>, message: impl Into<String>) -> Error {
        self.file.error(at.span(), message)
    }

    pub fn at<T, V>(&self, value: &Spanned<T>, result: Result<V>) -> Result<V> {
        result.map_err(|error| error.at(Some(&self.file.place(value.span()))))
    }

    /// Packages made on Windows have backslashes.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        self.root.join(path.to_string_lossy().replace('\\', "/").trim_start_matches("./"))
    }

    pub fn source(&self, path: &Text) -> Result<PathBuf> {
        self.at(path, self.find_source(Path::new(path.get_ref())))
    }

    /// A source may be shared between packages, but a link must not dress another file up as one.
    pub fn find_source(&self, path: &Path) -> Result<PathBuf> {
        let path = self.resolve(path);
        files::checked_size(&path, limits::SOURCE_BYTES, "a source")?;
        if path.canonicalize().is_ok_and(|real| real.extension() != path.extension()) {
            return Err(Error::usage(format!(
                "{} is a link to another kind of file",
                path.display()
            )));
        }
        Ok(path)
    }

    pub fn recipe(&self, text: &Text) -> Result<Arc<Recipe>> {
        let find = |path: &Path| self.find_source(path);
        self.at(text, Recipe::parse(text.get_ref(), self.spec.as_ref(), find)).map(Arc::new)
    }

    pub fn limits(&self, given: &schema::Limits, usual: ProblemLimits) -> Result<ProblemLimits> {
        let time = |v: &Spanned<f64>| {
            ProblemLimits::seconds(*v.get_ref()).map_err(|why| self.error(v, why))
        };
        let seconds = |value: &Option<_>| value.as_ref().map(time).transpose();
        let size = |value: &Option<Spanned<u64>>, most| {
            let Some(v) = value else { return Ok(None) };
            ProblemLimits::mebibytes(*v.get_ref(), most).map(Some).map_err(|why| self.error(v, why))
        };

        Ok(ProblemLimits {
            time: seconds(&given.time)?.unwrap_or(usual.time),
            memory_mib: size(&given.memory, limits::MAX_MEMORY_MIB)?.unwrap_or(usual.memory_mib),
            output_mib: size(&given.output, limits::MAX_OUTPUT_MIB)?.or(usual.output_mib),
            helper_time: seconds(&given.helper_time)?.or(usual.helper_time),
            processes: given.processes || usual.processes,
            ..usual
        })
    }
}
