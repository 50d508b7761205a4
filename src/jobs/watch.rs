//! Noticing a save, and remembering which tests to run first after it.
//!
//! Files are polled, since no notification comes from a network or WSL drive.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use crate::formats::is_code;
use crate::host::{Compiled, file_stamp};
use crate::judge::{Depth, Judge, Judgement};
use crate::util::{Result, Verdict, files};

const POLLING: Duration = Duration::from_millis(100);
const DEEPEST_FOLDER: usize = 8;
/// Beside a loose source there may be a whole home folder.
const ENTRIES_BESIDE: usize = 2000;
const DATA: [&str; 7] = ["toml", "yaml", "ini", "spec", "in", "ans", "out"];

#[derive(Default)]
pub struct Watched {
    /// All the code and data under these, but no log or report that lands there.
    pub folders: BTreeSet<PathBuf>,
    /// These, and the headers near them.
    pub files: BTreeSet<PathBuf>,
    pub header_extensions: Vec<String>,
}

pub type Snapshot = BTreeMap<PathBuf, Option<String>>;

fn under(folder: &Path, most: usize, is_wanted: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
    let (mut found, mut level, mut seen) = (Vec::new(), vec![folder.to_owned()], 0);
    for _ in 0..DEEPEST_FOLDER {
        let entries = level.iter().flat_map(|folder| files::entries(folder).unwrap_or_default());
        let entries =
            Vec::from_iter(entries.filter(|path| !files::is_hidden(path)).take(most - seen));
        seen += entries.len();
        let (folders, others): (_, Vec<_>) = entries.into_iter().partition(|path| path.is_dir());
        found.extend(others.into_iter().filter(|path| is_wanted(path)));
        level = folders;
    }
    found
}

impl Watched {
    pub fn snapshot(&self) -> Snapshot {
        let ends_in =
            |path: &Path, extension: &str| path.extension().is_some_and(|own| own == extension);
        let is_header =
            |path: &Path| self.header_extensions.iter().any(|extension| ends_in(path, extension));
        let is_part = |path: &Path| {
            let is_named = ["problem.xml", "build", "run"].iter().any(|name| path.ends_with(name));
            is_named
                || is_code(path)
                || is_header(path)
                || DATA.iter().any(|extension| ends_in(path, extension))
        };
        let homes = BTreeSet::from_iter(
            self.files.iter().filter(|path| is_code(path)).map(|path| files::folder_of(path)),
        );
        let headers =
            homes.into_iter().flat_map(|folder| under(folder, ENTRIES_BESIDE, &is_header));
        let parts = self.folders.iter().flat_map(|folder| under(folder, usize::MAX, &is_part));
        let stamped = |path: PathBuf| (path.clone(), file_stamp(&path).map(|(stamp, _)| stamp));
        headers.chain(parts).chain(self.files.iter().cloned()).map(stamped).collect()
    }

    /// Returns a file that differs from `before`, once the saving is over.
    pub fn wait(&self, before: &Snapshot) -> PathBuf {
        let mut last = before.clone();
        loop {
            let started = Instant::now();
            let now = self.snapshot();
            let changed =
                now.keys().chain(before.keys()).find(|path| now.get(*path) != before.get(*path));
            if let Some(path) = changed.filter(|_| now == last) {
                return path.clone();
            }
            last = now;
            thread::sleep(POLLING.max(10 * started.elapsed()));
        }
    }
}

/// The tests that each source failed when it last ran.
#[derive(Default)]
pub struct Failures(BTreeMap<PathBuf, Vec<String>>);

impl Failures {
    pub fn has(&self, source: &Path) -> bool {
        self.0.contains_key(source)
    }

    /// A source that did not compile keeps its tests.
    pub fn note(&mut self, judgement: &Judgement) {
        let failed = judgement.tests.iter().filter(|result| result.verdict != Verdict::Accepted);
        match Vec::from_iter(failed.map(|result| result.name.clone())) {
            _ if judgement.tests.is_empty() => {}
            none if none.is_empty() => _ = self.0.remove(&judgement.source),
            names => _ = self.0.insert(judgement.source.clone(), names),
        }
    }

    /// Runs just those tests, and returns the judgement if one still fails.
    pub fn retry(
        &self,
        judge: &Judge<'_>,
        source: &Path,
        compiled: &Result<Compiled>,
    ) -> Option<Judgement> {
        let part = judge.set.part(self.0.get(source)?)?;
        let judgement = Judge { set: &part, ..*judge }.judge(source, compiled, Depth::Decisive);
        judgement
            .tests
            .iter()
            .any(|result| result.verdict != Verdict::Accepted)
            .then_some(judgement)
    }
}
