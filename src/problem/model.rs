//! A problem, as every reader gives it and every job takes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::helpers::Validator;
use super::planned::{Data, HelperCheck, Input, PlannedTest, TestSettings};
use super::recipe::{Generator, Recipe, SPEC};
use super::resources::TimeRule;
use super::rules::JudgingRules;
use super::solution::Solution;
use crate::host::{BuildSettings, Graders, Part};
use crate::input::spec::{Spec, Version};
use crate::util::{Result, Verdict, files};

#[derive(Debug, Default)]
pub struct Problem {
    pub name: String,
    /// By the code of their language.
    pub names: BTreeMap<String, String>,
    /// Of a statement that does not say its own, if not English.
    pub language: Option<String>,
    /// The file of the contest whose shared settings it has.
    pub contest_file: Option<PathBuf>,
    /// `author`, `source`, `license` and the like, as the legacy Kattis format calls them.
    pub credits: BTreeMap<&'static str, String>,
    /// `None` for loose files.
    pub root: Option<PathBuf>,
    /// The zip file that `root` was unpacked from, or the one file that holds the whole problem.
    pub archive: Option<PathBuf>,
    /// Keeps `root` in the cache.
    pub _archive_hold: Option<std::fs::File>,
    /// Where generated tests are pinned, if the package pins them.
    pub lock: Option<PathBuf>,
    pub stated_hashes: Option<StatedHashes>,
    pub rules: JudgingRules,
    /// Set while the time limit is still to be inferred.
    pub time_rule: Option<TimeRule>,
    pub policy: Policy,
    pub build: BuildSettings,
    pub seed: u64,
    pub spec_version: Version,
    pub reference: Option<PathBuf>,
    pub validators: Vec<Validator>,
    pub visualizer: Option<PathBuf>,
    pub tests: Vec<PlannedTest>,
    /// By the name of the sample, which need not be a test.
    pub shown_samples: BTreeMap<String, ShownSample>,
    /// For an input that is no test of the package.
    pub settings: Arc<TestSettings>,
    /// What the validators are told for a group, where a test can be in several.
    pub group_settings: BTreeMap<String, Arc<TestSettings>>,
    /// The groups that take every test which meets their bounds.
    pub open_groups: Vec<String>,
    /// What contestants get to try their solutions with.
    pub public_files: Vec<Part>,
    /// Those among them, if the package says which they are.
    pub public_graders: Option<Graders>,
    /// Where new tests go: the last group, which usually has the widest bounds.
    pub new_test_group: Option<String>,
    pub checks: Vec<HelperCheck>,
    pub solutions: Vec<Solution>,
    /// What `stress` draws from.
    pub stress: Vec<Arc<Recipe>>,
    pub warnings: Vec<String>,
    /// The package names a checker that it does not hold, so the user has to give one.
    pub missing_checker: Option<crate::util::Error>,
    /// It has only samples so far, which is an error for a job that is about its tests.
    pub unfinished: Option<crate::util::Error>,
}

/// What a statement shows in place of a sample's own files.
#[derive(Clone, Debug, Default)]
pub struct ShownSample {
    pub input: Option<Data>,
    pub answer: Option<Data>,
    /// Lines that start with `<` or `>`, and `---` between passes.
    pub interaction: Option<Data>,
}

/// What another tool has noted of the tests that it made.
#[derive(Debug)]
pub struct StatedHashes {
    pub path: PathBuf,
    /// The SHA-256 of each test's input and answer, in hexadecimal.
    pub tests: BTreeMap<String, [String; 2]>,
}

/// What a format's own tools allow. The default is the strictest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Policy {
    /// The reference is not held to the stored answers, and need not print the same bytes twice.
    /// If it cannot be built, another accepted solution gives the answers.
    pub answers_are_final: bool,
    /// A validator, generator or solution that cannot be used here is left out with a warning.
    pub skips_unusable_programs: bool,
    /// Otherwise a validator program may accept with 0 too.
    pub validators_exit_with_42: bool,
    /// Otherwise a test is described in a file `NAME.desc`.
    pub describes_tests_in_yaml: bool,
}

impl Policy {
    /// Of a format whose programs were written for other machines, and whose answers are given.
    pub const LENIENT: Self = Self {
        answers_are_final: true,
        skips_unusable_programs: true,
        validators_exit_with_42: false,
        describes_tests_in_yaml: false,
    };
}

impl Problem {
    /// Whether it has no name but its path.
    pub fn is_unnamed(&self) -> bool {
        self.root.as_deref().is_some_and(|root| files::or_here(root) == Path::new(&self.name))
    }

    /// Its name, on one line, or else that of its folder. A path must not get into what is handed on.
    pub fn title(&self) -> String {
        let folder = self.is_unnamed().then(|| Path::new(&self.name).canonicalize().ok()).flatten();
        let name = folder.as_deref().and_then(Path::file_name).map(|own| own.to_string_lossy());
        name.as_deref().unwrap_or(&self.name).replace(char::is_control, " ")
    }

    /// Sets those that are given of the author, the source and the licence.
    pub fn set_credits(&mut self, credits: [Option<String>; 3]) {
        let given = ["author", "source", "license"].into_iter().zip(credits);
        self.credits.extend(given.filter_map(|(key, value)| Some((key, value?))));
    }

    /// The zip file or the folder, as the user named it.
    pub fn location(&self) -> Option<&Path> {
        self.archive.as_deref().or(self.root.as_deref())
    }

    /// The reference comes first, unless it is listed.
    pub fn all_solutions(&self) -> Vec<Solution> {
        let is_listed = |path: &PathBuf| {
            let mut same = self.solutions.iter().filter(|solution| solution.source == *path);
            same.any(|own| own.expect == [Verdict::Accepted] || own.tolerates.is_some())
        };
        let reference = self.reference.clone().filter(|path| !is_listed(path));
        reference.map(Solution::accepted).into_iter().chain(self.solutions.clone()).collect()
    }

    pub fn change_settings(&mut self, change: impl Fn(&mut TestSettings)) {
        let tests =
            self.tests.iter_mut().chain(self.checks.iter_mut().map(|check| &mut check.test));
        let shared = self.group_settings.values_mut().chain([&mut self.settings]);
        for settings in tests.map(|test| &mut test.settings).chain(shared) {
            change(Arc::make_mut(settings));
        }
    }

    /// The spec that inputs are generated from and shrunk by.
    pub fn spec(&self) -> Option<&Arc<Spec>> {
        self.validators.iter().find_map(|validator| match validator {
            Validator::Spec(spec) => Some(spec),
            _ => None,
        })
    }

    /// Adds the spec, if there is one, to what `stress` draws from.
    pub fn stress_with_spec(&mut self) -> Result<()> {
        let recipe =
            self.spec().map(|spec| Recipe::parse(SPEC, Some(spec), |path| Ok(path.to_owned())));
        self.stress.extend(recipe.transpose()?.map(Arc::new));
        Ok(())
    }

    pub fn validator_programs(&self) -> impl Iterator<Item = &PathBuf> {
        self.validators.iter().filter_map(|validator| match validator {
            Validator::Program(path) => Some(path),
            _ => None,
        })
    }

    /// The programs that it names, and the other files.
    pub fn named_files(&self) -> (Vec<&Path>, Vec<&Path>) {
        let mut programs = Vec::from_iter(
            self.reference.iter().chain(self.solutions.iter().map(|solution| &solution.source)),
        );
        let mut others = Vec::new();
        let graders = self.build.graders.iter().chain(&self.public_graders);
        others.extend(graders.flat_map(|own| own.sources.iter().chain(&own.headers)));
        programs.extend(self.rules.programs().map(|(_, path)| path));
        for validator in &self.validators {
            match validator {
                Validator::Program(path) => programs.push(path),
                Validator::Spec(spec) => others.push(&spec.path),
                Validator::Checktestdata(_) => {}
            }
        }
        for test in &self.tests {
            let given = if let Input::Given(data) = &test.input { Some(data) } else { None };
            others.extend(given.into_iter().chain(&test.answer).filter_map(Data::path));
            let Input::Generated(draw) = &test.input else { continue };
            match &draw.recipe.generator {
                Generator::Program(path) => programs.push(path),
                Generator::Spec(spec, _) => others.push(&spec.path),
                Generator::Family(..) | Generator::Auto => {}
            }
        }
        (
            programs.into_iter().map(PathBuf::as_path).collect(),
            others.into_iter().map(PathBuf::as_path).collect(),
        )
    }
}
