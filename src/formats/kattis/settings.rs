//! `testdata.yaml`, `test_group.yaml` and a test's own YAML file, and what is inherited from them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::loader::Loader;
use crate::checkers::{Builtin, KattisFlags};
use crate::formats::yaml::Yaml;
use crate::problem::{Checker, TestSettings};
use crate::util::Result;

pub const FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

pub const KEYS: [&str; 23] = [
    "accept_score",
    "args",
    "description",
    "full_feedback",
    "grader_flags",
    "grading",
    "hint",
    "input_validator_args",
    "input_validator_flags",
    "input_visualizer_args",
    "max_score",
    "on_reject",
    "output_validator_args",
    "output_validator_flags",
    "output_visualizer_args",
    "range",
    "reject_score",
    "require_pass",
    "score_aggregation",
    "scoring",
    "static_validation_score",
    "static_validator_args",
    "answer_validator_args",
];

/// By the name of a test or a folder under `data/`, which is itself the empty name.
#[derive(Default)]
pub struct Settings(pub BTreeMap<String, Yaml>);

/// `name`, its folder, and so on up to the empty name.
pub fn lineage(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| (!name.is_empty()).then(|| folder_of(name)))
}

pub fn folder_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

impl Settings {
    pub fn own(&self, name: &str) -> Yaml {
        self.0.get(name).cloned().unwrap_or_else(|| Yaml::empty(Path::new(name)))
    }

    /// From the nearest file that has one of the keys, even if it leaves it empty.
    pub fn inherited(&self, name: &str, keys: &[&str]) -> Yaml {
        let mut files = lineage(name).filter_map(|name| self.0.get(name));
        let nearest = files.find(|file| keys.iter().any(|key| file.value.get(key).is_some()));
        nearest.map_or_else(|| Yaml::empty(Path::new(name)), |file| file.any(keys))
    }

    pub fn mention(&self, keys: &[&str]) -> bool {
        self.0.values().any(|file| file.any(keys).is_given())
    }
}

impl Loader<'_> {
    pub fn test_settings(&mut self, settings: &Settings, name: &str) -> Result<TestSettings> {
        let mut test_settings = TestSettings::default();
        let given = settings.inherited(name, &["input_validator_args", "input_validator_flags"]);
        if given.value.is_object() {
            let named = given.get("name").text()?.map(|name| vec![(name, given.get("flags"))]);
            for (validator, arguments) in named.map_or_else(|| given.entries(), Ok)? {
                let is_meant = |path: &&PathBuf| {
                    [path.file_name(), path.file_stem()].contains(&Some(validator.as_ref()))
                };
                let arguments = arguments.words()?;
                let meant =
                    Vec::from_iter(self.problem.validator_programs().filter(is_meant).cloned());
                if meant.is_empty() && !arguments.is_empty() {
                    self.warn(format!("{}: no validator program is called `{validator}`, so its arguments are ignored", given.place()));
                }
                test_settings
                    .arguments_by_validator
                    .extend(meant.into_iter().map(|path| (path, arguments.clone())));
            }
        } else {
            test_settings.validator_arguments = given.words()?;
        }
        let mut own =
            settings.inherited(name, &["output_validator_args", "output_validator_flags"]);
        if own.value.is_object() {
            if !self.problem.rules.further_checkers.is_empty() {
                return Err(own.error("choosing one of several output validators is not supported"));
            }
            own = own.get("flags");
        }
        let shared = self.config.get("validator_flags");
        test_settings.run.checker_arguments = [shared.words()?, own.words()?].concat();
        if matches!(self.problem.rules.checker, Checker::Builtin(_))
            && self.problem.rules.kind.interactor().is_none()
        {
            KattisFlags::parse(&shared.words()?).map_err(|why| shared.error(why))?;
            let flags = KattisFlags::parse(&test_settings.run.checker_arguments)
                .map_err(|why| own.error(why))?;
            test_settings.run.builtin = Some(Builtin::Kattis(flags));
        }
        test_settings.run.arguments = settings.inherited(name, &["args"]).words()?;
        Ok(test_settings)
    }
}
