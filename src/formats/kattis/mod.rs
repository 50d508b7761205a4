//! Loading a Kattis/ICPC package in place, in any version of the format.
//!
//! Real packages mix the versions' names and layouts, so each is read wherever it turns up. The
//! version decides only where they disagree. Whatever would change a verdict and is not supported
//! is refused by name.

mod addition;
mod data;
pub mod export;
mod generators;
mod groups;
mod programs;
mod resources;
mod settings;
mod submissions;
mod tree;
mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::links::{self, Boundary};
use crate::checkers::Builtin;
use crate::checkers::convention::Convention;
use crate::host::{BuildSettings, Role};
use crate::input::checktestdata;
use crate::problem::{Checker, Problem, Validator};
use crate::util::{Error, Result, files, text};
pub use addition::addition;
pub use export::{Destination, Target};
use yaml::Yaml;

pub const FILE: &str = "problem.yaml";
/// A package that DOMjudge wrote may have only this.
pub const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
const LEGACY_VERSIONS: usize = 2;
const VERSIONS: [&str; 7] =
    ["legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09", "draft"];
/// Those that bear on a verdict.
const KEYS: [&str; 7] = [
    "problem_format_version",
    "type",
    "limits",
    "validation",
    "validator_flags",
    "grading",
    "constants",
];
const KINDS: [&str; 7] =
    ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];

struct Loader<'a> {
    root: &'a Path,
    boundary: Boundary,
    config: Yaml,
    is_legacy: bool,
    /// The words of `type` and of `validation`.
    kinds: Vec<String>,
    problem: Problem,
}

pub fn load(root: &Path) -> Result<Problem> {
    let (boundary, path) = (Boundary::new(root)?, root.join(FILE));
    boundary.check(&path)?;
    let config = if path.symlink_metadata().is_ok() {
        Yaml::read(&path, &BuildSettings::default())?
    } else {
        Yaml::empty(&path)
    };
    let version = config.get("problem_format_version").choice(&VERSIONS)?;
    let mut loader = Loader {
        root,
        boundary,
        is_legacy: version.is_none_or(|version| version < LEGACY_VERSIONS),
        kinds: kinds(&config)?,
        problem: Problem {
            name: name(&config).unwrap_or_else(|| files::or_here(root).display().to_string()),
            credits: credits(&config),
            root: Some(root.to_owned()),
            is_foreign: true,
            validators_exit_with_42: true,
            ..Problem::default()
        },
        config,
    };
    if !loader.entries("static_validator").is_empty() {
        return Err(Error::package(format!(
            "{} is not supported",
            root.join("static_validator").display()
        )));
    }
    loader.problem.is_scored = loader.is("scoring");
    loader.problem.warnings.extend(loader.config.misspellings(&KEYS));
    loader.set_constants()?;
    loader.set_limits()?;
    loader.set_checker()?;
    loader.add_validators()?;
    loader.add_included_files()?;
    loader.add_tests()?;
    loader.add_submissions()?;
    Ok(loader.problem)
}

fn name(config: &Yaml) -> Option<String> {
    let given = &config.value["name"];
    let names = given.as_object().into_iter().flat_map(|names| names.values());
    [given, &given["en"]].into_iter().chain(names).find_map(|name| name.as_str()).map(String::from)
}

fn credits(config: &Yaml) -> BTreeMap<&'static str, String> {
    fn names(value: &serde_json::Value) -> Option<String> {
        match value.as_array() {
            Some(all) => Some(all.iter().filter_map(names).collect::<Vec<_>>().join(", ")),
            None => value.as_str().or(value["name"].as_str()).map(String::from),
        }
    }
    let all = &config.value;
    let places = [
        ("author", vec![&all["author"], &all["credits"], &all["credits"]["authors"]]),
        ("source", vec![&all["source"]]),
        ("source_url", vec![&all["source_url"], &all["source"]["url"]]),
        ("license", vec![&all["license"]]),
        ("rights_owner", vec![&all["rights_owner"]]),
    ];
    places
        .into_iter()
        .filter_map(|(key, values)| Some((key, values.into_iter().find_map(names)?)))
        .collect()
}

fn kinds(config: &Yaml) -> Result<Vec<String>> {
    let mut kinds = Vec::new();
    for key in ["type", "validation"] {
        for word in config.get(key).words()? {
            if !KINDS.contains(&word.as_str()) {
                let help = text::suggest(&word, KINDS).filter(|help| help.starts_with("did you"));
                return Err(config
                    .get(key)
                    .error(format!("a Kattis package with `{key}: {word}` is not supported"))
                    .help(help));
            }
            kinds.push(word);
        }
    }
    Ok(kinds)
}

impl Loader<'_> {
    fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|given| given == kind)
    }

    fn warn(&mut self, warning: String) {
        links::warn_once(&mut self.problem.warnings, warning);
    }

    fn entries(&mut self, folder: impl AsRef<Path>) -> Vec<PathBuf> {
        links::entries(&self.root.join(folder), &mut self.problem.warnings)
    }

    fn read_yaml(&self, path: &Path) -> Result<Option<Yaml>> {
        self.boundary.check(path)?;
        path.is_file().then(|| Yaml::read(path, &self.problem.build)).transpose()
    }

    fn set_constants(&mut self) -> Result<()> {
        for (name, constant) in self.config.get("constants").entries()? {
            let variants = if constant.value.is_object() {
                constant.entries()?
            } else {
                vec![("value".to_owned(), constant)]
            };
            for (variant, value) in variants {
                let (constants, value) =
                    (&mut self.problem.build.constants, value.text()?.unwrap_or_default());
                constants.extend((variant == "value").then(|| (name.clone(), value.clone())));
                constants.insert(format!("{name}.{variant}"), value);
            }
        }
        Ok(())
    }

    fn set_checker(&mut self) -> Result<()> {
        let folder = ["output_validator", "output_validators"]
            .into_iter()
            .find(|name| !self.entries(name).is_empty());
        let is_needed = ["custom", "interactive", "multi-pass"].iter().any(|kind| self.is(kind));
        self.problem.checker = Checker::Builtin(Builtin::Kattis(Default::default()));
        if !is_needed && (self.is_legacy || self.is("default") || folder.is_none()) {
            if let Some(unused) = folder.map(|name| self.root.join(name)) {
                self.warn(format!(
                    "{} is not used, since `validation` is not `custom`",
                    unused.display()
                ));
            }
            return Ok(());
        }
        let candidates = match folder {
            Some(name @ "output_validator") => vec![self.root.join(name)],
            _ => self.entries("output_validators"),
        };
        let programs =
            candidates.iter().filter_map(|path| self.program(path, Role::Helper).transpose());
        let mut programs = programs.collect::<Result<Vec<_>>>()?;
        let (stated, takes_one) = (
            self.config.any(&["validation", "type"]),
            self.is("interactive") || self.is("multi-pass"),
        );
        if programs.is_empty() || takes_one && programs.len() > 1 {
            let found = text::plural(programs.len(), "output validator");
            return Err(stated.error(format!("the package has {found}, and needs one")));
        }
        let first = programs.remove(0);
        self.problem.further_checkers = programs;
        self.problem.needs_checker_score =
            self.is("score") && self.is("scoring") && !self.is("multi-pass");
        if self.is("interactive") {
            self.problem.limits.is_interactive = true;
            self.problem.interactor = Some((first, Convention::Kattis));
        } else {
            self.problem.checker = Checker::Program(first, Some(Convention::Kattis));
        }
        Ok(())
    }

    fn add_validators(&mut self) -> Result<()> {
        for path in
            [self.entries("input_validators"), self.entries("input_format_validators")].concat()
        {
            let Some(path) = self.usable_program(&path, Role::Helper) else { continue };
            let parts = self.problem.build.notes(&path).map_or(&[][..], |notes| &notes.parts);
            let file = if let [(_, only)] = parts { only } else { &path };
            match file.extension().and_then(|extension| extension.to_str()) {
                Some("viva") => {
                    self.warn(format!("skipped {}: VIVA is not supported", path.display()))
                }
                Some(checktestdata::EXTENSION) => self
                    .problem
                    .validators
                    .push(Validator::checktestdata(file, &self.problem.build)?),
                _ => self.problem.validators.push(Validator::Program(path)),
            }
        }
        Ok(())
    }
}
