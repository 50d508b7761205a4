//! All of a problem that a verdict depends on, in a form that needs no package and no generator.
//!
//! Its hash tells whether a saved result still holds, and it is what a worker judges by.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::checkers::Builtin;
use crate::checkers::convention::{Convention, Points};
use crate::host::{ReadProgram, Table, Template};
use crate::judge::{Jury, Test, TestSet};
use crate::problem::{
    Checker, Data, Group, Input, PlannedTest, Problem, ProblemLimits, RunSettings, Storage,
    TestSettings,
};
use crate::util::{Digest, Error, Place, Result, files, limits, parallel};

/// Names some bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blob {
    pub hash: Digest,
    pub size: u64,
}

impl Blob {
    pub fn of(bytes: &[u8]) -> Self {
        Self { hash: Digest::of(bytes), size: bytes.len() as u64 }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    pub runs_every_test: bool,
    pub helpers: BTreeMap<PathBuf, ReadProgram>,
    flags: BTreeMap<String, Vec<String>>,
    limits: ProblemLimits,
    checkers: (Checker, Vec<PathBuf>),
    interactor: (Option<(PathBuf, Convention)>, bool, usize),
    streams: (Option<String>, Option<String>),
    groups: Vec<Group>,
    scoring: (bool, bool, bool, Points),
    is_foreign: bool,
    tests: Vec<PaperTest>,
    /// If only some tests are to be run, the group of each that the package has.
    all_groups: Option<Vec<Option<String>>>,
}

#[derive(Serialize, Deserialize)]
struct PaperTest {
    name: String,
    group: Option<String>,
    points: Option<f64>,
    arguments: Vec<String>,
    checker_arguments: Vec<String>,
    builtin: Option<Builtin>,
    file_names: Vec<String>,
    /// The input, the answer, and then the files.
    data: Vec<Blob>,
}

/// In the order of `PaperTest::data`.
pub fn data_of(set: &TestSet, test: &Test) -> Result<Vec<Vec<u8>>> {
    let files = test
        .plan
        .settings
        .run
        .files
        .iter()
        .map(|(_, path)| files::read(path, limits::TEST_BYTES, "a test"));
    [set.input(test), set.answer(test)]
        .into_iter()
        .map(|bytes| Ok(bytes?.into_owned()))
        .chain(files)
        .collect()
}

impl Snapshot {
    pub fn new(jury: &Jury<'_>, set: &TestSet, runs_every_test: bool) -> Result<Self> {
        // Every field is named, so that a new one cannot be forgotten here.
        let Problem {
            limits,
            checker,
            further_checkers,
            interactor,
            checks_interactor,
            passes,
            input_file,
            output_file,
            groups,
            is_scored,
            is_lower_better,
            needs_checker_score,
            testlib_points,
            is_foreign,
            tests: planned,
            name: _,
            credits: _,
            root: _,
            archive: _,
            lock: _,
            build: _,
            seed: _,
            reference: _,
            validators: _,
            validators_exit_with_42: _,
            settings: _,
            time_rule: _,
            flags: _,
            checks: _,
            solutions: _,
            stress: _,
            visualizer: _,
            sanitizes: _,
            warnings: _,
        } = jury.problem;
        let test = |test: &Test| {
            let RunSettings { arguments, files, checker_arguments, builtin } =
                test.plan.settings.run.clone();
            Ok(PaperTest {
                name: test.plan.name.clone(),
                group: test.plan.group.clone(),
                points: test.plan.points,
                arguments,
                checker_arguments,
                builtin,
                file_names: files.into_iter().map(|(name, _)| name).collect(),
                data: data_of(set, test)?.iter().map(|bytes| Blob::of(bytes)).collect(),
            })
        };
        Ok(Self {
            runs_every_test,
            helpers: jury.read_helpers()?,
            flags: jury.flags(),
            limits: *limits,
            checkers: (checker.clone(), further_checkers.clone()),
            interactor: (interactor.clone(), *checks_interactor, *passes),
            streams: (input_file.clone(), output_file.clone()),
            groups: groups.clone(),
            scoring: (*is_scored, *is_lower_better, *needs_checker_score, *testlib_points),
            is_foreign: *is_foreign,
            tests: parallel::try_map(jury.host.jobs, &set.tests, test)?,
            all_groups: (!set.is_whole)
                .then(|| planned.iter().map(|plan| plan.group.clone()).collect()),
        })
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        postcard::to_stdvec(self)
            .map_err(|_| Error::usage("the paths of a package's programs have to be UTF-8"))
    }

    /// For each test.
    pub fn blobs(&self) -> impl Iterator<Item = &[Blob]> {
        self.tests.iter().map(|test| &test.data[..])
    }

    /// `None` for one that `new` cannot have made. In particular it names no file of this machine.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let paper: Self = postcard::from_bytes(bytes).ok()?;
        let ProblemLimits { time, helper_time, memory_mib, output_mib, .. } = paper.limits;
        let follows = |(index, group): (usize, &Group)| {
            group.parent.iter().chain(&group.requires).all(|&other| other < index)
        };
        let is_sound = time.max(helper_time.unwrap_or_default())
            <= Duration::from_secs_f64(limits::MAX_SECONDS)
            && memory_mib.max(output_mib.unwrap_or(0)) <= limits::MAX_MEMORY_MIB
            && paper.groups.iter().enumerate().all(follows)
            && paper.tests.iter().all(|test| test.data.len() == 2 + test.file_names.len())
            && paper.helpers.values().all(|helper| !helper.source.files.is_empty());
        is_sound.then_some(paper)
    }

    /// The tests' own files go into `folder`.
    pub fn unpack(
        self,
        table: &Table,
        folder: &Path,
        mut fetch: impl FnMut(Blob) -> Result<Vec<u8>>,
    ) -> Result<(Problem, TestSet)> {
        let planned = |name: &str, group| PlannedTest {
            group,
            ..PlannedTest::new(name, Input::Given(Data::text("")))
        };
        let test = |test: PaperTest| {
            let mut files = Vec::new();
            for (name, &blob) in test.file_names.into_iter().zip(&test.data[2..]) {
                let path = folder.join(blob.hash.to_string());
                files::publish(&path, &fetch(blob)?)?;
                files.push((name, path));
            }
            let run = RunSettings {
                arguments: test.arguments,
                files,
                checker_arguments: test.checker_arguments,
                builtin: test.builtin,
            };
            let settings = Arc::new(TestSettings { run, ..TestSettings::default() });
            let plan =
                PlannedTest { settings, points: test.points, ..planned(&test.name, test.group) };
            Ok((plan, fetch(test.data[0])?, fetch(test.data[1])?))
        };
        let set = TestSet::received(
            self.tests.into_iter().map(test),
            self.all_groups.is_none(),
            Storage::new(folder.to_owned()),
        )?;

        let mut problem = Problem {
            limits: self.limits,
            groups: self.groups,
            is_foreign: self.is_foreign,
            ..Problem::default()
        };
        (problem.checker, problem.further_checkers) = self.checkers;
        (problem.interactor, problem.checks_interactor, problem.passes) = self.interactor;
        (problem.input_file, problem.output_file) = self.streams;
        (
            problem.is_scored,
            problem.is_lower_better,
            problem.needs_checker_score,
            problem.testlib_points,
        ) = self.scoring;
        problem.tests =
            self.all_groups.into_iter().flatten().map(|group| planned("", group)).collect();
        problem.build.received = Some(self.helpers);
        let nowhere = Place { path: PathBuf::new(), text: "".into(), span: 0..0 };
        for (id, flags) in self.flags {
            if table.0.get(&id).is_some_and(|own| own.flags.words() != flags) {
                problem.flags.insert(id, (Template::of_words(flags), nowhere.clone()));
            }
        }
        Ok((problem, set))
    }
}
