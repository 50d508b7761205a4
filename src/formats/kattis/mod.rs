//! Loading a Kattis/ICPC package in place, in any version of the format.
//!
//! Real packages mix the versions' names and layouts, so each is read wherever it turns up. The
//! version decides only where they disagree. Whatever would change a verdict and is not supported
//! is refused by name.

mod addition;
mod contest;
mod data;
mod domjudge;
mod export;
mod generators;
mod groups;
mod ignored;
mod loader;
mod programs;
mod resources;
mod samples;
mod settings;
mod submissions;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::format::KATTIS_FILE;
use super::links::{self, Boundary};
use super::yaml::Yaml;
use crate::checkers::Builtin;
use crate::checkers::convention::Convention;
use crate::host::{BuildSettings, Role};
use crate::input::checktestdata;
use crate::problem::{
    Checker, Interactor, JudgingRules, Kind, NamedFiles, Objective, Policy, Problem, Validator,
};
use crate::util::{Error, Result, files, text};
pub use addition::add_to_kattis;
pub use contest::read_contest;
pub use export::{check_export, contest_files, write_export};
use loader::Loader;

const LEGACY_VERSIONS: usize = 2;
const VERSIONS: [&str; 7] =
    ["legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09", "draft"];

const KINDS: [&str; 8] = [
    "pass-fail",
    "scoring",
    "submit-answer",
    "interactive",
    "multi-pass",
    "default",
    "custom",
    "score",
];

pub fn load(root: &Path) -> Result<Problem> {
    let (boundary, path) = (Boundary::new(root)?, root.join(KATTIS_FILE));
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
        ignores_odd_names: version.is_some_and(|version| VERSIONS[version].starts_with("2025")),
        kinds: kinds(&config)?,
        problem: Problem {
            name: name(&config).unwrap_or_else(|| files::or_here(root).display().to_string()),
            names: names(&config),
            credits: credits(&config),
            root: Some(root.to_owned()),
            policy: Policy {
                validators_exit_with_42: true,
                describes_tests_in_yaml: version.is_some_and(|version| version >= LEGACY_VERSIONS),
                ..Policy::LENIENT
            },
            rules: JudgingRules {
                retries_helpers: true,
                uses_icpc_settings: true,
                ..JudgingRules::default()
            },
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
    if loader.is("scoring") {
        loader.problem.rules.objective = Objective::Maximise;
    }
    loader.warn_of_ignored_settings();
    loader.set_constants()?;
    loader.set_limits()?;
    loader.set_checker()?;
    if loader.is("submit-answer") {
        if !matches!(loader.problem.rules.kind, Kind::Batch) {
            let why = "`submit-answer` cannot go with `interactive` or `multi-pass`";
            return Err(loader.config.get("type").error(why));
        }
        loader.problem.rules.kind = Kind::OutputOnly;
    }
    loader.check_domjudge_settings()?;
    loader.add_validators()?;
    loader.add_included_files()?;
    loader.add_tests()?;
    loader.add_submissions()?;
    loader.warn_of_ignored_folders();
    loader.warn_of_misplaced_settings();
    Ok(loader.problem)
}

fn name(config: &Yaml) -> Option<String> {
    let given = &config.value["name"];
    let names = given.as_object().into_iter().flat_map(|names| names.values());
    [given, &given["en"]].into_iter().chain(names).find_map(|name| name.as_str()).map(String::from)
}

fn names(config: &Yaml) -> BTreeMap<String, String> {
    let names = config.value["name"].as_object().into_iter().flatten();
    names.filter_map(|(code, name)| Some((code.clone(), name.as_str()?.to_owned()))).collect()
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
        self.problem.rules.checker = Checker::Builtin(Builtin::Kattis(Default::default()));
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
        let is_known = |path: &PathBuf| path.is_dir() || links::source_rank(path).is_some();
        if programs.iter().any(is_known) {
            let unknown = Vec::from_iter(programs.extract_if(.., |path| !is_known(path)));
            self.warn_of_files(&unknown, "it is in no known language");
        }
        let (stated, takes_one) = (
            self.config.any(&["validation", "type"]),
            self.is("interactive") || self.is("multi-pass"),
        );
        if programs.is_empty() || takes_one && programs.len() > 1 {
            let found = text::plural(programs.len(), "output validator");
            return Err(stated.error(format!("the package has {found}, and needs one")));
        }
        let first = programs.remove(0);
        self.problem.rules.further_checkers = programs;
        self.problem.rules.needs_checker_score =
            self.is("score") && self.is("scoring") && !self.is("multi-pass");
        let (mut interactor, convention) = (None, Convention::Kattis);
        if self.is("interactive") {
            interactor = Some(Interactor { path: first, convention, is_checked: false });
        } else {
            self.problem.rules.checker = Checker::Program(first, Some(convention));
        }
        self.problem.rules.kind = Kind::of(interactor, self.passes()?, NamedFiles::default())?;
        Ok(())
    }

    fn add_validators(&mut self) -> Result<()> {
        for path in
            [self.entries("input_validators"), self.entries("input_format_validators")].concat()
        {
            let Some(path) = self.usable_program(&path, Role::Helper) else { continue };
            let parts = self.problem.build.of_program(&path).map_or(&[][..], |notes| &notes.parts);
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
