//! Noticing a save, and remembering which tests to run first after it.
//!
//! Files are polled, since no notification comes from a network or WSL drive.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use super::options::PackageOptions;
use crate::formats::{is_code, is_marker};
use crate::host::{Compiled, FileStamp, HostSettings, file_stamp};
use crate::judge::{Depth, Judge, Judgement};
use crate::util::{Found, Result, files};

const POLLING: Duration = Duration::from_millis(100);
const DEEPEST_FOLDER: usize = 8;
/// Beside a loose source there may be a whole home folder.
const ENTRIES_BESIDE: usize = 2000;
const DATA: [&str; 7] = ["toml", "yaml", "ini", "spec", "in", "ans", "out"];

pub struct Watched {
    /// All the code and data under these, but no log or report that lands there.
    pub folders: BTreeSet<PathBuf>,
    /// These, and the headers near them.
    pub files: BTreeSet<PathBuf>,
    pub header_extensions: Vec<String>,
}

pub type Stamps = BTreeMap<PathBuf, Option<FileStamp>>;

fn files_under(folder: &Path, deepest: usize) -> impl Iterator<Item = Found> {
    files::walk(folder, files::is_hidden, move |found| found.depth < deepest).flatten()
}

impl Watched {
    /// `packages` are those that the command names besides the one in `options`.
    pub fn new(
        settings: &HostSettings<'_>,
        options: &PackageOptions,
        packages: &[PathBuf],
        sources: &[PathBuf],
    ) -> Self {
        let named = sources.iter().chain(&settings.languages).chain(&options.reference);
        let mut named = Vec::from_iter(named.chain(&options.validators).cloned());
        let (roots, _) = options.all_packages(packages).unwrap_or_default();
        // A contest that cannot be read has no packages, and still has to be watched.
        named.extend(packages.iter().chain(&options.package).cloned());
        for root in roots {
            if let Ok(problem) = options.problem_at(&root) {
                let (programs, others) = problem.named_files();
                named.extend(programs.into_iter().chain(others).map(PathBuf::from));
                named.extend(problem.contest_file.clone());
                named.extend(problem.stress.iter().filter_map(|recipe| recipe.program().cloned()));
            }
            named.push(root);
        }
        let (folders, files) = named.into_iter().partition(|path| files::or_here(path).is_dir());
        let languages = settings.table().map(|table| table.0).unwrap_or_default().into_values();
        Self { folders, files, header_extensions: languages.flat_map(|own| own.headers).collect() }
    }

    pub fn stamps(&self) -> Stamps {
        let is_header = |path: &PathBuf| files::has_extension(path, &self.header_extensions);
        let is_part = |path: &PathBuf| {
            let is_named =
                is_marker(path) || ["build", "run"].iter().any(|own| path.ends_with(own));
            is_named || is_code(path) || is_header(path) || files::has_extension(path, &DATA)
        };
        let sources = self.files.iter().filter(|path| is_code(path));
        let homes = BTreeSet::from_iter(sources.map(|path| files::folder_of(path)));
        let nearest = homes.into_iter().flat_map(|home| {
            let at =
                move |depth| files_under(home, depth).filter(move |found| found.depth == depth);
            (1..=DEEPEST_FOLDER).flat_map(at).take(ENTRIES_BESIDE)
        });
        let file = |found: Found| (!found.is_folder).then_some(found.path);
        let inside = self.folders.iter().flat_map(|folder| files_under(folder, DEEPEST_FOLDER));
        let watched = nearest
            .filter_map(file)
            .filter(is_header)
            .chain(inside.filter_map(file).filter(is_part));
        watched
            .chain(self.files.iter().cloned())
            .map(|path| (path.clone(), file_stamp(&path)))
            .collect()
    }

    /// Returns a file that differs from `before`, once the saving is over.
    pub fn wait(&self, before: &Stamps) -> PathBuf {
        let mut last = before.clone();
        loop {
            let started = Instant::now();
            let now = self.stamps();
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

type OnJudgement<'a> = &'a dyn Fn(&Judgement) -> Result<()>;

/// The tests that each source failed when it last ran. The default remembers none.
#[derive(Default)]
pub struct Failures<'a> {
    tests: BTreeMap<PathBuf, Vec<String>>,
    on_still_failing: Option<OnJudgement<'a>>,
}

impl<'a> Failures<'a> {
    pub fn new(on_still_failing: OnJudgement<'a>) -> Self {
        Self { tests: BTreeMap::new(), on_still_failing: Some(on_still_failing) }
    }

    pub fn has(&self, source: &Path) -> bool {
        self.tests.contains_key(source)
    }

    /// A source that did not compile keeps its tests.
    pub fn note(&mut self, judgement: &Judgement) {
        match Vec::from_iter(judgement.failed_tests().map(|result| result.name.clone())) {
            _ if judgement.tests.is_empty() || self.on_still_failing.is_none() => {}
            none if none.is_empty() => _ = self.tests.remove(&judgement.source),
            names => _ = self.tests.insert(judgement.source.clone(), names),
        }
    }

    /// Runs just those tests. If one still fails, it reports the judgement and returns it.
    pub fn retry(
        &self,
        judge: &Judge<'_>,
        source: &Path,
        compiled: &Result<Compiled>,
    ) -> Result<Option<Judgement>> {
        let part = self.tests.get(source).and_then(|names| judge.set.part(names));
        let again = part
            .map(|part| Judge { set: &part, ..*judge }.judge(source, compiled, Depth::Decisive));
        let again = again.filter(|again| again.failed_tests().next().is_some());
        again.iter().zip(self.on_still_failing).try_for_each(|(again, report)| report(again))?;
        Ok(again)
    }
}
