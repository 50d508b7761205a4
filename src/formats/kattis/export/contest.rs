//! A contest's export: each problem's own, and the files that list them.

use std::io::Read;
use std::path::PathBuf;

use zip::ZipArchive;

use super::destination::{Destination, Target};
use super::exporter::quoted;
use super::writer::{MARK, PackageWriter};
use crate::formats::archive::has_archive_name;
use crate::formats::format::{KATTIS_CONTEST_FILE, KATTIS_PROBLEMS_FILE};
use crate::problem::{Contest, ContestProblem, ProblemLimits, Schedule};
use crate::util::{Error, ErrorKind, Progress, Result};

/// DOMjudge needs a start, and shows the problems from then on.
const FAR_START: &str = "2099-01-01T10:00:00+00:00";
const USUAL_DURATION: &str = "5:00:00";

pub struct ContestExport<'a> {
    contest: &'a Contest,
    target: Target,
    writer: PackageWriter<'a>,
    /// The text of `problems.yaml`.
    list: String,
}

impl<'a> ContestExport<'a> {
    pub fn new(
        contest: &'a Contest,
        destination: &Destination<'_>,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let (Destination { target, path, force, .. }, is_zip) =
            (*destination, has_archive_name(destination.path));
        PackageWriter::check(path, is_zip, force, Some(&contest.root), false)?;
        for problem in &contest.problems {
            PackageWriter::check(path, is_zip, force, Some(&problem.path), true)?;
        }
        let writer = PackageWriter::new(path, is_zip.then(String::new), progress)?;
        Ok(Self { contest, target, writer, list: String::new() })
    }

    /// Where the problem's own export has to go.
    pub fn draft_for(&self, entry: &ContestProblem) -> PathBuf {
        self.writer.scratch(&format!("{}.zip", entry.id))
    }

    /// DOMjudge's script `import-contest` takes folders, and its web pages take zip files.
    pub fn add(
        &mut self,
        entry: &ContestProblem,
        title: &str,
        limits: ProblemLimits,
    ) -> Result<()> {
        let (draft, ContestProblem { id, letter, color, .. }) = (self.draft_for(entry), entry);
        let failed = |cause: std::io::Error| Error::io(ErrorKind::Host, "read", &draft, cause);
        let zipped = std::fs::read(&draft).map_err(failed)?;
        let mut archive =
            ZipArchive::new(std::io::Cursor::new(&zipped)).map_err(|cause| failed(cause.into()))?;
        let folder = if self.target == Target::Domjudge { format!("{id}/") } else { String::new() };
        for index in 0..archive.len() {
            let mut read = || -> std::io::Result<_> {
                let (mut file, mut bytes) = (archive.by_index(index)?, Vec::new());
                file.read_to_end(&mut bytes)?;
                Ok((format!("{folder}{}", file.name()?), bytes))
            };
            match read().map_err(failed)? {
                (name, _) if name.ends_with('/') => self.writer.add_folder(&name)?,
                (name, bytes) => self.writer.add(&name, bytes)?,
            }
        }
        if self.target == Target::Domjudge {
            self.writer.add(&format!("{id}.zip"), &zipped)?;
        }
        let [id, letter, title] = [id, letter, title].map(quoted);
        self.list += &format!("- id: {id}\n  label: {letter}\n  name: {title}\n");
        self.list.extend(color.iter().map(|color| format!("  rgb: {}\n", quoted(color))));
        if self.target == Target::Domjudge {
            self.list += &format!("  time_limit: {}\n", limits.time.as_secs_f64());
        }
        std::fs::remove_file(&draft).map_err(failed)
    }

    /// Returns warnings about what had to be made up.
    pub fn finish(mut self, is_scored: bool, booklet: Option<Vec<u8>>) -> Result<Vec<String>> {
        let Contest { id, title, schedule: Schedule { start, duration, freeze, penalty }, .. } =
            self.contest;
        let (mut config, mut warnings) = (MARK.to_owned(), Vec::new());
        let mut required = |key: &str, given: &Option<String>, made_up: &str| {
            if given.is_none() && self.target == Target::Domjudge {
                warnings.push(format!("the contest has no `{key}`, so the export's is {made_up}"));
                return Some(made_up.to_owned());
            }
            given.clone()
        };
        let values = [
            ("id", Some(id.clone())),
            ("name", Some(title.clone())),
            ("start_time", required("start", start, FAR_START)),
            ("duration", required("duration", duration, USUAL_DURATION)),
            ("scoreboard_freeze_duration", freeze.clone()),
            ("scoreboard_type", is_scored.then(|| "score".to_owned())),
        ];
        for (key, value) in values {
            config.extend(value.map(|value| format!("{key}: {}\n", quoted(&value))));
        }
        config.extend(penalty.map(|minutes| format!("penalty_time: {minutes}\n")));
        self.writer.add(KATTIS_CONTEST_FILE, config)?;
        self.writer.add(KATTIS_PROBLEMS_FILE, &self.list)?;
        booklet.iter().try_for_each(|pdf| self.writer.add("problemset.pdf", pdf))?;
        self.writer.finish().map(|()| warnings)
    }
}
