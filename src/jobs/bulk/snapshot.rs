//! All of a problem that a verdict depends on, in a form that needs no package and no generator.
//!
//! Its hash tells whether a saved result still holds, and it is what a worker judges by.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::host::{Host, MAX_PROCESSES, ReadProgram};
use crate::judge::{Evaluator, Programs, Sources};
use crate::problem::{
    Data, Flags, Group, Hashes, Input, JudgingRules, PlannedTest, ProblemLimits, RunSettings,
    Storage, Test, TestCase, TestSet, TestSettings,
};
use crate::util::{Digest, Error, Result, files, limits, parallel};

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
    /// With the flags of every language, as the user and the package have set them.
    pub rules: JudgingRules,
    /// Those that the rules name.
    pub programs: BTreeMap<PathBuf, ReadProgram>,
    pub runs_every_test: bool,
    pub tests: Vec<SnapshotTest>,
    pub is_whole: bool,
    planned_sizes: BTreeMap<String, usize>,
}

#[derive(Serialize, Deserialize)]
pub struct SnapshotTest {
    pub name: String,
    pub group: Option<String>,
    pub also_in: Vec<String>,
    pub points: Option<f64>,
    /// Its files have names, and no paths.
    pub settings: RunSettings,
    /// The input, the answer, and then the files.
    pub data: Vec<Blob>,
}

/// In the order of `SnapshotTest::data`.
pub fn data_of(set: &TestSet, test: &Test) -> Result<Vec<Vec<u8>>> {
    let TestCase { input, answer, settings } = set.case(test)?;
    let files = settings.read_files()?.into_iter().map(|file| file.bytes);
    Ok([input.into(), answer.into()].into_iter().chain(files).collect())
}

impl Snapshot {
    pub fn new(programs: &Programs<'_>, set: &TestSet, runs_every_test: bool) -> Result<Self> {
        let test = |test: &Test| {
            let PlannedTest { name, group, also_in, points, settings, .. } = test.plan.clone();
            let mut settings = settings.run.clone();
            settings.files.iter_mut().for_each(|(_, path)| path.clear());
            let data = data_of(set, test)?.iter().map(|bytes| Blob::of(bytes)).collect();
            Ok(SnapshotTest { name, group, also_in, points, settings, data })
        };
        let flags = programs.toolchains.table.0.iter().map(|(id, language)| {
            (id.clone(), Flags { words: language.flags.words().to_vec(), place: None })
        });
        Ok(Self {
            rules: JudgingRules { flags: flags.collect(), ..programs.rules.clone() },
            programs: programs.read_rules_programs()?,
            runs_every_test,
            tests: parallel::try_map(programs.host.jobs, &set.tests, test)?,
            is_whole: set.is_whole,
            planned_sizes: set.planned_sizes.clone(),
        })
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        postcard::to_stdvec(self)
            .map_err(|_| Error::usage("the paths of a package's programs have to be UTF-8"))
    }

    /// `None` for one that `new` cannot have made.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let snapshot: Self = postcard::from_bytes(bytes).ok()?;
        let ProblemLimits { time, helper_time, memory_mib, output_mib, .. } = snapshot.rules.limits;
        let follows = |(index, group): (usize, &Group)| {
            group.parent.iter().chain(&group.requires).all(|&other| other < index)
        };
        let is_sound = time.max(helper_time.unwrap_or_default()).as_secs_f64()
            <= limits::MAX_SECONDS
            && memory_mib.max(output_mib.unwrap_or(0)) <= limits::MAX_MEMORY_MIB
            && snapshot.rules.groups.iter().enumerate().all(follows)
            && snapshot.tests.iter().all(|test| test.data.len() == 2 + test.settings.files.len())
            && (1..=MAX_PROCESSES).contains(&snapshot.rules.kind.traits().processes)
            && snapshot.programs.values().all(|program| !program.source.files.is_empty());
        is_sound.then_some(snapshot)
    }

    /// The tests' own files go into `folder`. No path that was sent is ever opened.
    pub fn unpack<'a>(
        mut self,
        host: &'a Host<'a>,
        folder: &Path,
        mut fetch: impl FnMut(Blob) -> Result<Vec<u8>>,
    ) -> Result<(Evaluator<'a>, TestSet)> {
        let storage = Arc::new(Storage::new(folder.to_owned()));
        let test = |SnapshotTest { name, group, also_in, points, settings: mut run, data }| {
            for ((_, path), &blob) in run.files.iter_mut().zip(&data[2..]) {
                *path = folder.join(blob.hash.to_string());
                files::publish(path, &fetch(blob)?)?;
            }
            let settings = Arc::new(TestSettings { run, ..TestSettings::default() });
            let plan = PlannedTest {
                group,
                also_in,
                points,
                settings,
                ..PlannedTest::new(&name, Input::Given(Data::text("")))
            };
            let (input, answer) = (storage.hold(fetch(data[0])?)?, storage.hold(fetch(data[1])?)?);
            let hashes = Some(Hashes { input: data[0].hash, answer: data[1].hash });
            Ok(Test { plan, seed: None, input, answer, hashes })
        };
        let tests = self.tests.into_iter().map(test).collect::<Result<_>>()?;
        let Self { is_whole, planned_sizes, .. } = self;
        self.rules.flags.retain(|id, _| host.toolchains.table.0.contains_key(id));
        let programs = Programs::new(self.rules, Sources::Received(self.programs), host)?;
        let set = TestSet { tests, is_whole, planned_sizes, wrote_lock: false, storage };
        Ok((Evaluator::new(Arc::new(programs)), set))
    }
}
