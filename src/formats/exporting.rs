//! Exporting a problem or a contest, in the way of the system that it is for.

use std::io::Read;
use std::path::PathBuf;

use zip::ZipArchive;

use super::archive::has_archive_name;
use super::export::{Destination, ExportedProblem, PackageWriter, ProgramFacts, Target};
use super::format::Format;
use super::{cms, kattis};
use crate::problem::{Contest, ContestProblem, Problem, TestSet};
use crate::util::{Error, ErrorKind, Progress, Result};

/// Refuses what cannot be done, before any work is.
pub fn check_export(problem: &Problem, destination: &Destination<'_>) -> Result<()> {
    let Destination { target, path, force, .. } = *destination;
    match target {
        Target::Cms => cms::check_export(problem)?,
        _ => kattis::check_export(problem, target)?,
    }
    PackageWriter::check(
        path,
        destination.is_zip(),
        force,
        problem.location(),
        Format::is_foreign(problem),
    )
}

/// Returns warnings about what the export lacks.
pub fn write_export(
    problem: &Problem,
    set: &TestSet,
    facts: &dyn ProgramFacts,
    destination: &Destination<'_>,
    progress: &dyn Progress,
) -> Result<Vec<String>> {
    let write =
        if destination.target == Target::Cms { cms::write_export } else { kattis::write_export };
    write(problem, set, facts, destination, progress)
}

pub struct ContestExport<'a> {
    contest: &'a Contest,
    target: Target,
    writer: PackageWriter<'a>,
    problems: Vec<ExportedProblem>,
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
        Ok(Self { contest, target, writer, problems: Vec::new() })
    }

    /// Where the problem's own export has to go.
    pub fn draft_for(&self, entry: &ContestProblem) -> PathBuf {
        self.writer.scratch(&format!("{}.zip", entry.id))
    }

    /// DOMjudge's script `import-contest` takes folders, and its web pages take zip files.
    pub fn add(&mut self, problem: ExportedProblem) -> Result<()> {
        let (draft, id) = (self.draft_for(&problem.entry), &problem.entry.id);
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
        self.problems.push(problem);
        std::fs::remove_file(&draft).map_err(failed)
    }

    /// Returns warnings about what had to be made up.
    pub fn finish(mut self, is_scored: bool, booklet: Option<Vec<u8>>) -> Result<Vec<String>> {
        let (Self { contest, target, problems, .. }, mut warnings) = (&self, Vec::new());
        let files = match target {
            Target::Cms => cms::contest_files(contest, problems, &mut warnings)?,
            _ => kattis::contest_files(contest, problems, (*target, is_scored), &mut warnings),
        };
        files.into_iter().try_for_each(|(name, text)| self.writer.add(name, text))?;
        booklet.iter().try_for_each(|pdf| self.writer.add("problemset.pdf", pdf))?;
        self.writer.finish().map(|()| warnings)
    }
}
