//! The programs of a Polygon package, and what their tags say of the solutions.

use std::path::{Path, PathBuf};

use super::loader::Loader;
use super::xml::Element;
use crate::formats::links;
use crate::problem::Solution;
use crate::util::Verdict::{self, *};
use crate::util::{Result, files, limits};

const TAGS: [(&str, &[Verdict]); 9] = [
    ("main", &[Accepted]),
    ("accepted", &[Accepted]),
    ("wrong-answer", &[WrongAnswer]),
    ("presentation-error", &[WrongAnswer]),
    ("time-limit-exceeded", &[TimeLimit]),
    ("memory-limit-exceeded", &[MemoryLimit]),
    ("time-limit-exceeded-or-accepted", &[TimeLimit, Accepted]),
    ("time-limit-exceeded-or-memory-limit-exceeded", &[TimeLimit, MemoryLimit]),
    ("rejected", &[WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError]),
];

fn verdicts(tagged: Element<'_>) -> Option<Vec<Verdict>> {
    TAGS.iter()
        .find(|(tag, _)| tagged.get("tag") == Some(tag))
        .map(|(_, verdicts)| verdicts.to_vec())
}

impl Loader<'_> {
    fn path(&mut self, element: Element<'_>) -> Result<PathBuf> {
        let path = self.root.join(element.need("path")?.replace('\\', "/"));
        let checked = self
            .boundary
            .check_code(&path, &mut self.problem.warnings)
            .and_then(|()| files::checked_size(&path, limits::PROGRAM_BYTES, "a source"));
        checked.map(|_| path).map_err(|error| error.at(Some(&element.place())))
    }

    /// Notes what the source's `type` says beyond its file name.
    pub fn source(&mut self, program: Element<'_>) -> Result<PathBuf> {
        let source = program.child("source")?;
        let (path, kind) = (self.path(source)?, source.get("type").unwrap_or_default());
        let notes = self.problem.build.of_program_mut(&path);
        match kind.split_once('.') {
            Some(("python", "2" | "pypy2")) => notes.language = Some("python2".to_owned()),
            Some(("python", version)) if version.starts_with("pypy3") => notes.prefers_pypy = true,
            Some(("cpp", version)) => {
                // Later standards take names that older sources use.
                let is_new = ["++20", "++23", "gcc11", "gcc13", "gcc14"]
                    .iter()
                    .any(|new| version.contains(new));
                let standard = if version.contains("17") { "-std=gnu++17" } else { "-std=gnu++14" };
                notes.language = Some("cpp".to_owned());
                notes.flags = Vec::from_iter((!is_new).then(|| standard.to_owned()));
            }
            _ => {}
        }
        Ok(path)
    }

    /// A resource can be compiled into every solution, as a grader is.
    pub fn add_resources(&mut self) -> Result<()> {
        self.problem.build.header_folder = Some(self.root.join("files"));
        let neighbours = ["files", "solutions"]
            .map(|folder| links::entries(&self.root.join(folder), &mut self.problem.warnings));
        for path in neighbours.iter().flatten().filter(|path| links::is_code(path)) {
            // One that leads to anything but code is refused if it is ever used.
            let _ = self.boundary.check_code(path, &mut self.problem.warnings);
        }
        for file in self.xml.all("files/resources/file") {
            if file.all("assets/asset").iter().all(|asset| asset.get("name") != Some("solution")) {
                continue;
            }
            let types = file.get("for-types").unwrap_or("cpp.*");
            if !types.split(';').all(|kind| kind.trim().starts_with("cpp.")) {
                return Err(file.error(format!(
                    "a resource for solutions of type `{types}` is not supported"
                )));
            }
            let path = self.path(file)?;
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            self.problem.build.included.entry("cpp".to_owned()).or_default().push((name, path));
        }
        Ok(())
    }

    /// A command names its generator without an extension.
    pub fn generator(&mut self, name: &str, test: Element<'_>) -> Result<PathBuf> {
        let is_named = |program: &Element<'_>| {
            let path = program.first("source").and_then(|source| source.get("path"));
            let path = Path::new(path.unwrap_or_default());
            [path.file_stem(), path.file_name()].contains(&Some(name.as_ref()))
        };
        let program = self.xml.all("files/executables/executable").into_iter().find(is_named);
        self.source(program.ok_or_else(|| test.error(format!("no executable is called `{name}`")))?)
    }

    pub fn add_solutions(&mut self, testset: Element<'_>) -> Result<()> {
        for entry in self.xml.all("assets/solutions/solution") {
            let (tag, source) = (entry.get("tag").unwrap_or_default(), self.source(entry));
            let (source, expect) = match (source, verdicts(entry)) {
                (Err(error), _) if tag == "main" => return Err(error),
                (Ok(source), Some(expect)) => (source, expect),
                (Ok(source), None) => {
                    self.problem
                        .warnings
                        .push(format!("skipped {}: it is tagged `{tag}`", source.display()));
                    continue;
                }
                (Err(error), _) => {
                    self.problem.warnings.push(format!("skipped: {}", error.message));
                    continue;
                }
            };
            if tag == "main" {
                self.problem.reference = Some(source.clone());
            }
            let applies = |extra: &&Element<'_>| {
                extra.get("testset").is_none_or(|name| Some(name) == testset.get("name"))
            };
            let extras = entry.all("extra-tags/extra-tag");
            let (mut groups, place) = (Vec::new(), Some(entry.place()));
            for &extra in extras.iter().filter(applies) {
                match extra.get("group").zip(verdicts(extra)) {
                    Some((group, verdicts)) => groups.push((group.to_owned(), verdicts)),
                    None => self.problem.warnings.push(format!(
                        "{}: this tag is ignored, since it is not a verdict for one group",
                        extra.place()
                    )),
                }
            }
            self.problem.solutions.push(Solution {
                expect,
                tolerates: Some(Vec::new()),
                groups,
                place,
                ..Solution::accepted(source)
            });
        }
        Ok(())
    }
}
