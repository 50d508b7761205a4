//! The table of languages, and users' changes to it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::template::Template;
use crate::util::{Error, Result, TomlFile, files, text};

/// One entry. `docs/languages.md` describes the keys.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    pub headers: Vec<String>,
    pub tools: Vec<String>,
    pub install: Option<String>,
    pub locate: Template,
    pub locate_label: String,
    pub version: Option<Template>,
    pub expose: Vec<String>,
    pub library: Vec<String>,
    pub library_variable: Option<String>,
    pub parts: Vec<String>,
    pub uses: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub source: Option<String>,
    pub interpreted: bool,
    pub precompile: Template,
    pub warm: Server,
    pub compile: Template,
    pub flags: Template,
    pub supported: Vec<Vec<String>>,
    pub run: Template,
    pub probe: Option<String>,
    pub processes: bool,
    pub runtime_memory: u32,
    pub out_of_memory: Vec<String>,
    pub stack_overflow: Vec<String>,
    pub not_found: Vec<String>,
    pub logs_gc: bool,
    pub allocation_failed: Vec<String>,
    pub crashed: Vec<String>,
    pub sanitize: Option<Sanitize>,
    pub icpc: Icpc,
    #[serde(skip_deserializing)]
    pub id: String,
    #[serde(skip_deserializing)]
    pub is_sanitized: bool,
}

/// How a debug build differs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sanitize {
    flags: Template,
    without: Vec<String>,
    env: BTreeMap<String, String>,
}

/// How contest systems that read the Kattis format differ.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Icpc {
    /// Tried before the first list of `supported`.
    standard: Option<String>,
    /// In MiB. Overflowing it is then a crash, and has nothing to do with the memory limit.
    stack: Option<u32>,
}

impl Language {
    pub fn sanitized(&self) -> Option<Self> {
        let Sanitize { flags, without, env } = self.sanitize.clone()?;
        let mut language = Self { is_sanitized: true, warm: Server::None, ..self.clone() };
        let flags = [self.flags.words(), flags.words()].concat().into_iter();
        language.name += " with --sanitize";
        language.flags = Template::of_words(flags.filter(|flag| !without.contains(flag)).collect());
        language
            .supported
            .iter_mut()
            .for_each(|flags| flags.retain(|flag| !without.contains(flag)));
        language.env.extend(env);
        Some(language)
    }

    fn use_library(&mut self) -> Result<()> {
        if self.library.is_empty() {
            return Ok(());
        }
        let variable = self.library_variable.clone().ok_or_else(|| {
            Error::usage(format!("{} has no `library_variable` to find a `library` by", self.name))
                .hint("list the folder under `expose`, and name it in `flags`")
        })?;
        let folders = self.library.iter().cloned().chain(self.env.remove(&variable));
        self.env.insert(variable, Vec::from_iter(folders).join(":"));
        self.expose.extend(self.library.clone());
        Ok(())
    }

    /// PyPy and Python 2 also take `.py` files, though those are Python 3 unless a package says otherwise.
    pub fn takes(&self, name: &str) -> bool {
        let usual = self.source.as_ref().and_then(|own| Path::new(own).extension());
        files::has_extension(name, &self.extensions)
            || usual.is_some() && Path::new(name).extension() == usual
    }

    pub fn names_files_by_class(&self) -> bool {
        self.source.as_ref().is_some_and(|name| name.contains("{public_class}"))
    }

    pub fn keeps_source(&self) -> bool {
        self.interpreted || self.compile.is_empty()
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Table(pub BTreeMap<String, Language>);

impl Table {
    /// The built-in table with each file's keys laid over it, later files over earlier ones.
    pub fn load(overrides: &[TomlFile]) -> Result<Self> {
        let builtin =
            TomlFile { path: "languages.toml".into(), text: include_str!("languages.toml").into() };
        let mut merged: BTreeMap<String, toml::Table> = BTreeMap::new();
        let mut table: BTreeMap<String, Language> = BTreeMap::new();
        for file in std::iter::once(&builtin).chain(overrides) {
            // Parsing each file alone first puts a mistake at its line.
            for (id, given) in file.parse::<BTreeMap<String, Language>>()? {
                // An extension belongs to the language that claimed it last.
                for (_, other) in merged.iter_mut().filter(|(other, _)| **other != id) {
                    if let Some(toml::Value::Array(claimed)) = other.get_mut("extensions") {
                        claimed.retain(|claim| {
                            !given.extensions.iter().any(|e| claim.as_str() == Some(e))
                        });
                    }
                }
            }
            for (id, mut keys) in file.parse::<BTreeMap<Spanned<String>, toml::Table>>()? {
                let library = keys.get_mut("library").and_then(toml::Value::as_array_mut);
                for folder in library.into_iter().flatten() {
                    *folder = whole_path(folder.as_str().unwrap_or_default(), &file.path).into();
                }
                let required = ["extensions", "tools", "run"];
                if !merged.contains_key(id.get_ref())
                    && let Some(missing) = required.iter().find(|&&key| !keys.contains_key(key))
                {
                    let message = format!("the new language `{}` needs `{missing}`", id.get_ref());
                    return Err(file
                        .error(id.span(), message)
                        .help(text::suggest(id.get_ref(), merged.keys())));
                }
                merged.entry(id.into_inner()).or_default().extend(keys);
            }
        }
        for (id, keys) in merged {
            let mut language: Language =
                keys.try_into().map_err(|error| Error::usage(format!("{error}")))?;
            if language.name.is_empty() {
                language.name.clone_from(&id);
            }
            language.use_library()?;
            table.insert(id.clone(), Language { id, ..language });
        }
        Ok(Self(table))
    }

    pub fn with_icpc_settings(&self) -> Self {
        let mut table = self.clone();
        for language in table.0.values_mut() {
            let Icpc { standard, stack } = language.icpc.clone();
            if let Some((standard, choices)) = standard.zip(language.supported.first_mut()) {
                choices.insert(0, standard);
            }
            if let Some(mib) = stack {
                language.run = language.run.fill("stack_kib", &(u64::from(mib) << 10).to_string());
                language.stack_overflow.clear();
            }
        }
        table
    }

    pub fn get(&self, id: &str) -> Result<&Language> {
        let help = || text::suggest(id, self.0.keys());
        self.0.get(id).ok_or_else(|| Error::usage(format!("unknown language `{id}`")).help(help()))
    }

    pub fn is_header(&self, path: &Path) -> bool {
        self.0.values().any(|language| files::has_extension(path, &language.headers))
    }

    /// The language of a source, by its extension. Case matters first, since `.C` is C++.
    pub fn identify(&self, source: &Path) -> Result<(&str, &Language)> {
        let extension = source.extension().unwrap_or_default().to_string_lossy();
        let claiming = |extension: &str| {
            self.0.iter().find(|(_, l)| l.extensions.iter().any(|e| e == extension))
        };
        let found = claiming(&extension).or_else(|| claiming(&extension.to_lowercase()));
        found.map(|(id, language)| (id.as_str(), language)).ok_or_else(|| {
            let known: Vec<&str> =
                self.0.values().flat_map(|l| &l.extensions).map(String::as_str).collect();
            Error::usage(format!("{} is in no known language", source.display()))
                .help(format!("a source ends in .{}; --languages FILE adds more", known.join(" .")))
        })
    }
}

/// A path starts from the home folder after `~/`, and otherwise from the file that names it.
fn whole_path(written: &str, file: &Path) -> String {
    let in_home = written.strip_prefix("~/").zip(std::env::home_dir());
    let path = in_home
        .map_or_else(|| files::folder_of(file).join(written), |(rest, home)| home.join(rest));
    path.canonicalize().unwrap_or(path).to_string_lossy().into_owned()
}

/// How a language starts its runs from a fork server.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Server {
    #[default]
    None,
    /// A constructor that is linked in.
    C,
    /// A script that runs the source.
    Python,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(text: &str) -> Result<Table> {
        Table::load(&[TomlFile { path: "mine.toml".into(), text: text.into() }])
    }

    #[test]
    fn an_override_changes_only_its_own_keys() {
        let table = load("[cpp]\nflags = '-O3 -DX'").unwrap();
        assert_eq!(table.0["cpp"].flags.words(), ["-O3", "-DX"]);
        assert_eq!(table.identify(Path::new("a.C")).unwrap().0, "cpp");
        assert_eq!(table.identify(Path::new("A.PY")).unwrap().0, "python");
    }

    #[test]
    fn a_new_language_can_take_over_an_extension() {
        let table =
            load("[z]\nextensions = ['py']\ntools = ['pypy3']\nrun = '{tool} {source}'").unwrap();
        assert_eq!(table.identify(Path::new("a.py")).unwrap().0, "z");
    }

    #[test]
    fn mistakes_are_shown_at_their_line() {
        for (text, expected) in [
            (
                "\n[pyhton]\nflags = ''",
                "mine.toml:2: the new language `pyhton` needs `extensions`\nhelp: did you mean `python`?",
            ),
            ("[c]\nflag = ''", "mine.toml:2: unknown key `flag`\nhelp: did you mean `flags`?"),
            (
                "[c]\nrun = '{programm}/main'",
                "mine.toml:2: unknown placeholder {programm}; did you mean `program`?",
            ),
        ] {
            let error = load(text).unwrap_err().to_string();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
