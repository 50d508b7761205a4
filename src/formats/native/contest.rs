//! `contest.toml`. `docs/contest.md` describes each key.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor, value::MapAccessDeserializer};
use toml::Spanned;

use super::loader::Loader;
use super::schema::{LanguageFlags, Limits, Text};
use crate::formats::contest_values as values;
use crate::formats::format::CONTEST_FILE;
use crate::problem::{Contest, ContestProblem, Printing, Problem, Schedule};
use crate::util::{Error, Result, files};

/// How far above a package its contest is looked for.
const DEEPEST_PROBLEM: usize = 3;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ContestFile {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(alias = "name")]
    title: Option<String>,
    subtitle: Option<String>,
    id: Option<String>,
    start: Option<Spanned<toml::Value>>,
    duration: Option<Spanned<toml::Value>>,
    freeze: Option<Spanned<toml::Value>>,
    penalty: Option<u32>,
    language: Option<String>,
    paper: Option<Paper>,
    #[serde(default)]
    two_sided: bool,
    author: Option<String>,
    source: Option<String>,
    license: Option<String>,
    #[serde(default)]
    limits: Limits,
    #[serde(default)]
    languages: BTreeMap<Text, LanguageFlags>,
    problems: Option<Vec<Spanned<Listed>>>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Paper {
    #[serde(alias = "A4")]
    A4,
    #[serde(alias = "Letter")]
    Letter,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    path: String,
    #[serde(alias = "label")]
    letter: Option<Text>,
    #[serde(alias = "colour")]
    color: Option<Text>,
}

/// An entry, or only its path.
struct Listed(Entry);

impl<'de> Deserialize<'de> for Listed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Entry;
            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a string")
            }
            fn visit_str<E>(self, path: &str) -> std::result::Result<Entry, E> {
                Ok(Entry { path: path.to_owned(), ..Entry::default() })
            }
            fn visit_map<A: MapAccess<'de>>(self, map: A) -> std::result::Result<Entry, A::Error> {
                Entry::deserialize(MapAccessDeserializer::new(map))
            }
        }
        deserializer.deserialize_any(Either).map(Self)
    }
}

fn read(root: &Path) -> Result<(Loader<'_>, ContestFile)> {
    let loader = Loader::new(root, CONTEST_FILE).map_err(Error::in_package)?;
    let file = loader.file.parse().map_err(Error::in_package)?;
    Ok((loader, file))
}

/// With only what the file states.
pub fn read_contest(root: &Path) -> Result<Contest> {
    let (loader, file) = read(root)?;
    let time = |value: &Option<Spanned<toml::Value>>, parse: fn(&str) -> _| {
        let parse = |value: &Spanned<toml::Value>| {
            let own = value.get_ref();
            loader.checked(value, parse(&own.as_str().map_or_else(|| own.to_string(), From::from)))
        };
        value.as_ref().map(parse).transpose()
    };
    let schedule = Schedule {
        start: time(&file.start, values::start)?,
        duration: time(&file.duration, values::duration)?,
        freeze: time(&file.freeze, values::duration)?,
        penalty: file.penalty,
    };
    let is_letter_size = file.paper == Some(Paper::Letter);
    Ok(Contest {
        problems: loader.problems(&file)?,
        id: file.id.unwrap_or_default(),
        title: file.title.unwrap_or_default(),
        subtitle: file.subtitle,
        schedule,
        printing: Printing { is_letter_size, is_two_sided: file.two_sided },
        ..Contest::default()
    })
}

/// Whether the contest has settings that decide verdicts, which only a `problem.toml` can take.
pub fn shares_limits_or_flags(root: &Path) -> bool {
    read(root).is_ok_and(|(_, ContestFile { limits, languages, .. })| {
        limits != Limits::default() || !languages.is_empty()
    })
}

/// Gives a problem the settings of the contest that it is in, however it was named.
pub fn share_settings(package: &Path, problem: &mut Problem) -> Result<()> {
    let above = |folder: &PathBuf| match folder.file_name() {
        Some(_) => folder.parent().map(Path::to_owned),
        None => Some(folder.join("..")),
    };
    let mut folders =
        std::iter::successors(Some(package.to_owned()), above).skip(1).take(DEEPEST_PROBLEM);
    let Some(root) = folders.find(|folder| folder.join(CONTEST_FILE).is_file()) else {
        return Ok(());
    };
    let (loader, file) = read(&root)?;
    let is_it = |own: &ContestProblem| files::is_same(&own.path, files::or_here(package));
    if file.problems.is_some() && !loader.problems(&file)?.iter().any(is_it) {
        return Ok(());
    }
    problem.rules.limits = loader.limits(&file.limits, problem.rules.limits)?;
    loader.set_flags(&file.languages, problem);
    problem.set_credits([file.author, file.source, file.license]);
    (problem.language, problem.contest_file) = (file.language, Some(loader.file.path));
    Ok(())
}

/// Lists the new package in the contest beside it. Returns that contest's file, if it has a list.
pub fn add_to_contest(package: &Path) -> Result<Option<PathBuf>> {
    let root = package.parent().unwrap_or(package);
    let name = package.file_name().filter(|_| root.join(CONTEST_FILE).is_file());
    let Some(name) = name.map(|name| name.to_string_lossy()) else { return Ok(None) };
    let (loader, file) = read(root)?;
    if loader.problems(&file)?.iter().any(|own| files::is_same(&own.path, package)) {
        return Ok(None);
    }
    let parsed = loader.file.text.parse::<toml_edit::DocumentMut>();
    let mut document = parsed.map_err(|cause| Error::package(cause.to_string()))?;
    match document.get_mut("problems") {
        Some(toml_edit::Item::ArrayOfTables(tables)) => {
            tables.push([("path", &*name)].into_iter().collect())
        }
        Some(toml_edit::Item::Value(toml_edit::Value::Array(list))) => list.push(&*name),
        _ => return Ok(None),
    }
    files::replace(&loader.file.path, document.to_string().as_bytes())?;
    Ok(Some(loader.file.path))
}

impl Loader<'_> {
    fn checked<T, V>(&self, at: &Spanned<T>, value: std::result::Result<V, String>) -> Result<V> {
        value.map_err(|why| self.error(at, why).in_package())
    }

    fn problems(&self, file: &ContestFile) -> Result<Vec<ContestProblem>> {
        let problem = |listed: &Spanned<Listed>| {
            let Listed(Entry { path, letter, color }) = listed.get_ref();
            let value = |given: &Option<Text>, parse: fn(&str) -> _| {
                given.as_ref().map(|own| self.checked(own, parse(own.get_ref()))).transpose()
            };
            Ok(ContestProblem {
                path: self.checked(listed, values::problem_path(self.root, path))?,
                letter: value(letter, values::letter)?.unwrap_or_default(),
                color: value(color, values::color)?,
                ..ContestProblem::default()
            })
        };
        file.problems.iter().flatten().map(problem).collect()
    }
}
