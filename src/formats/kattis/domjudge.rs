//! What DOMjudge adds to the format: its settings file, and the older layout with no folders.

use std::path::Path;

use super::data::Cases;
use super::loader::Loader;
use crate::formats::format::DOMJUDGE_FILE;
use crate::problem::Checker;
use crate::util::{Error, Place, Result, files, limits};

/// These have no bearing on a verdict.
const OTHER_KEYS: [&str; 9] = [
    "name",
    "probid",
    "externalid",
    "short-name",
    "shortname",
    "color",
    "points",
    "allow_submit",
    "allow_judge",
];

/// A line of `key = value`. The key of a bare value is empty.
pub struct Setting {
    pub key: String,
    pub value: String,
    pub place: Place,
}

impl Loader<'_> {
    /// None if the file is missing.
    pub fn settings_in(&self, name: &str) -> Result<Vec<Setting>> {
        let Some(path) = Some(self.root.join(name)).filter(|path| path.is_file()) else {
            return Ok(Vec::new());
        };
        self.boundary.check(&path)?;
        let bytes = files::read_clean(&path, limits::SOURCE_BYTES, "a list of settings")?;
        let (file, mut settings) =
            (Place { path, text: String::from_utf8_lossy(&bytes).into(), span: 0..0 }, Vec::new());
        let mut start = 0;
        for line in file.text.split_inclusive('\n') {
            let content = line.split(['#', ';']).next().unwrap_or_default().trim();
            let (key, value) = content.split_once('=').unwrap_or(("", content));
            let value =
                value.trim_matches(|c: char| c.is_whitespace() || "='\"".contains(c)).to_owned();
            let place = Place { span: start..start + line.trim_end().len(), ..file.clone() };
            if !content.is_empty() && !content.starts_with('[') {
                settings.push(Setting { key: key.trim().to_owned(), value, place });
            }
            start += line.len();
        }
        Ok(settings)
    }

    /// `special_compare` and `special_run` name programs that are kept on the server. An output
    /// validator in the package takes their place.
    pub fn check_domjudge_settings(&mut self) -> Result<()> {
        let rules = &self.problem.rules;
        let has_own =
            matches!(rules.checker, Checker::Program(..)) || rules.kind.interactor().is_some();
        for Setting { key, value, place } in self.settings_in(DOMJUDGE_FILE)? {
            let missing = Error::package(format!(
                "`{key}` names `{value}`, a program that is not in the package"
            ))
            .at(Some(&place));
            match (key.as_str(), value.as_str()) {
                ("timelimit", _)
                | ("special_compare", "" | "compare")
                | ("special_run", "" | "run") => {}
                ("special_compare" | "special_run", _) if has_own => {}
                ("special_compare", _) => {
                    let help = "name a checker with --checker, such as `float:1e-6`, or add an output validator";
                    self.problem.missing_checker = Some(missing.hint(help));
                }
                ("special_run", _) => {
                    return Err(missing.hint(
                        "add it as an output validator, with `validation: custom interactive`",
                    ));
                }
                (known, _) if OTHER_KEYS.contains(&known) => {}
                _ => self.warn(format!(
                    "{place}: `{}` is ignored",
                    if key.is_empty() { &value } else { &key }
                )),
            }
        }
        Ok(())
    }

    pub fn has_domjudge_file(&self) -> bool {
        self.root.join(DOMJUDGE_FILE).is_file()
    }

    /// `NAME.in` and `NAME.out` beside the settings file.
    pub fn add_flat_cases(&mut self, cases: &mut Cases) -> Result<()> {
        let (entries, mut unpaired) = (self.entries(""), Vec::new());
        for path in entries.into_iter().filter(|path| files::has_extension(path, &["in"])) {
            let name = format!("secret/{}", path.file_stem().unwrap_or_default().display());
            let mut case = self.stored_case(&name, &path)?;
            case.test.answer = case.test.answer.or(case.output.take());
            if case.test.answer.is_none() || cases.contains_key(Path::new(&name)) {
                unpaired.push(path);
            } else {
                cases.insert(name.into(), case);
            }
        }
        self.warn_of_files(&unpaired, "it has no answer beside it, or data/secret has its name");
        Ok(())
    }
}
